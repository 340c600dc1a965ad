//! Facts that were seen on the live API.

use std::collections::BTreeMap;

use super::config::ResourceConfig;

#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// By the resource's read, as `METHOD /path`.
    pub resources: BTreeMap<String, Observation>,
}

#[derive(Clone, Debug, Default)]
pub struct Observation {
    /// In the keys of `tfsmith.yaml`.
    pub facts: ResourceConfig,
    /// What showed each fact, by its key, which for an attribute is `attributes.PATH.KEY`.
    pub evidence: BTreeMap<String, String>,
}

impl Observation {
    /// `attribute` is empty for a fact about the resource itself.
    pub fn evidence(&self, attribute: &str, key: &str) -> String {
        let found = match attribute {
            "" => self.evidence.get(key),
            _ => self.evidence.get(&format!("attributes.{attribute}.{key}")),
        };
        found
            .cloned()
            .unwrap_or("it follows from another observation".into())
    }
}
