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

/// Either of the two, as discovery and lowering see it.
#[derive(Clone, Copy, Default)]
pub struct CallConfig<'a> {
    pub main: Option<&'a str>,
    pub renew: Option<&'a str>,
    pub close: Option<&'a str>,
    pub description: Option<&'a str>,
    pub credential: Option<&'a str>,
    pub lifetime: Option<&'a str>,
    pub job: Option<&'a JobConfig>,
    pub attributes: Option<&'a IndexMap<String, AttributeConfig>>,
}

impl<'a> From<&'a EphemeralConfig> for CallConfig<'a> {
    fn from(config: &'a EphemeralConfig) -> Self {
        Self {
            main: config.open.as_deref(),
            renew: config.renew.as_deref(),
            close: config.close.as_deref(),
            description: config.description.as_deref(),
            credential: config.credential.as_deref(),
            lifetime: config.lifetime.as_deref(),
            job: None,
            attributes: Some(&config.attributes),
        }
    }
}

impl<'a> From<&'a ActionConfig> for CallConfig<'a> {
    fn from(config: &'a ActionConfig) -> Self {
        Self {
            main: config.invoke.as_deref(),
            description: config.description.as_deref(),
            job: config.job.as_ref(),
            attributes: Some(&config.attributes),
            ..Self::default()
        }
    }
}
