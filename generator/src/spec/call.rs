//! What a provider offers besides resources and data sources.

use std::collections::BTreeMap;

use super::{Attribute, Job, Names, Operation, Validator, record};

record! {
    Ephemeral {
        name: String,
        attributes: Vec<Attribute>,
        open: Operation,
        ; optional
        description: String,
        /// The heading that its page is listed under.
        category: String,
        deprecated: bool,
        hooks: bool,
        rules: Vec<Validator>,
        renew: Option<Operation>,
        close: Option<Operation>,
        /// The attribute with which `renew` and `close` authenticate.
        credential: Names,
        /// The attribute that says for how many seconds, or until when, the value lasts.
        lifetime: Names,
    }
}

record! {
    Action {
        name: String,
        attributes: Vec<Attribute>,
        invoke: Operation,
        ; optional
        description: String,
        /// The heading that its page is listed under.
        category: String,
        deprecated: bool,
        hooks: bool,
        rules: Vec<Validator>,
        job: Option<Job>,
        /// The properties of its answer that are not shown.
        secrets: Names,
    }
}

record! {
    /// How `terraform query` finds a resource's objects.
    List {
        read: Operation,
        ; optional
        arguments: Vec<Attribute>,
        /// The arguments that every object has as an attribute, each with that attribute.
        carries: BTreeMap<String, Names>,
    }
}
