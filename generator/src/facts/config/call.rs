//! The sections of `tfsmith.yaml` for one ephemeral resource or action.

use indexmap::IndexMap;

use super::{AttributeConfig, JobConfig, section};

section! {
    /// Operations are written `METHOD /path`, as in the document, or `none`.
    EphemeralConfig {
        open: Option<String>,
        renew: Option<String>,
        close: Option<String>,
        description: Option<String>,
        /// The attribute with which `renew` and `close` authenticate.
        credential: Option<String>,
        /// The attribute that says for how many seconds, or until when, the value lasts.
        lifetime: Option<String>,
        /// By path, as inferred names joined by dots.
        attributes: IndexMap<String, AttributeConfig>,
    }
}

section! {
    ActionConfig {
        /// As `METHOD /path`.
        invoke: Option<String>,
        description: Option<String>,
        job: Option<JobConfig>,
        /// The properties of its answer that are not shown.
        secrets: Option<Vec<String>>,
        /// By path, as inferred names joined by dots.
        attributes: IndexMap<String, AttributeConfig>,
    }
}
