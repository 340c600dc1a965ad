//! A finished resource, beside what it was made from.

use crate::base::names::words;
use crate::infer::family::Family;
use crate::infer::fields::field::Field;
use crate::infer::views::Views;
use crate::openapi::normalise::Api;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{Attribute, Flag, Mode, Resource};

pub struct Review<'a, 'd> {
    pub resolver: &'a Resolver<'a, 'd>,
    pub family: &'a Family<'d>,
    pub views: &'a Views<'d>,
    pub fields: &'a [Field<'d>],
    pub resource: &'a Resource,
    pub outcome: &'a Outcome,
    /// The read's shape is borrowed from the request.
    pub is_read_undocumented: bool,
}

impl<'d> Review<'_, 'd> {
    pub fn api(&self) -> &'d Api<'d> {
        self.resolver.inputs.api
    }

    /// The last word of the resource's name.
    pub fn noun(&self) -> String {
        words(&self.resource.name).pop().unwrap_or_default()
    }

    /// The attributes that users set and that a body holds.
    pub fn arguments(&self) -> impl Iterator<Item = &Attribute> + Clone {
        let is_argument = |attribute: &&Attribute| {
            let others = [Flag::Parameter, Flag::WriteOnly, Flag::Local];
            attribute.mode != Mode::Computed && !others.iter().any(|flag| attribute.has(*flag))
        };
        self.resource.attributes.iter().filter(is_argument)
    }

    /// What `tfsmith.yaml` calls a top-level attribute.
    pub fn field_name(&self, attribute: &Attribute) -> String {
        self.outcome.field_name(&attribute.name)
    }

    pub fn is_settled(&self, key: &str) -> bool {
        self.resolver.is_settled(&[], key)
    }

    pub fn is_settled_for(&self, attribute: &Attribute, key: &str) -> bool {
        self.resolver.is_settled(&[self.field_name(attribute)], key)
    }
}

/// The line of `tfsmith.yaml` that states these keys for an attribute.
pub fn line(field: &str, keys: &str) -> String {
    format!("`attributes: {{ {field}: {{ {keys} }} }}`")
}
