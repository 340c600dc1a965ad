//! What came of probing one resource.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::facts::observed::Facts;
use crate::spec::Names;
use crate::tools::probe::failure::Failure;
use crate::tools::probe::life::Life;

#[derive(Default)]
pub struct Findings {
    pub life: Life,
    /// Why the experiments ended early.
    pub failure: Option<Failure>,
    /// The facts that are worth keeping. None if too little worked to be sure of anything.
    pub facts: Option<Facts>,
    /// The arguments that were left as the server made them, by their names in the API.
    pub unvaried: BTreeSet<String>,
    /// What the author should know, and no fact says.
    pub notes: Vec<String>,
    /// Some request got no verdict, so an experiment may have been lost.
    pub is_disturbed: bool,
    pub requests: usize,
    pub parent: Option<Parent>,
}

/// An object that is kept for other resources to refer to.
#[derive(Clone)]
pub struct Parent {
    pub state: Json,
    /// The attribute that its URL was seen to take.
    pub key: Names,
}

impl Findings {
    /// The resource's facts from now on. An earlier fact goes only if this probe could have learnt
    /// it again, and did not.
    pub fn merged_with(&self, earlier: &Facts) -> Facts {
        let Some(facts) = &self.facts else {
            return earlier.clone();
        };
        let is_inconclusive =
            self.is_disturbed || self.life.steps().iter().any(|(_, step)| step.is_failed());
        let is_untested = |key: &str| {
            let Some((path, fact)) = key
                .strip_prefix("attributes.")
                .and_then(|rest| rest.rsplit_once('.'))
            else {
                return false;
            };
            let is_about = |name: &String| path == name || path.starts_with(&format!("{name}."));
            fact != "server_default" && self.unvaried.iter().any(is_about)
        };
        let mut merged = earlier.clone();
        merged.retain(|key, _| is_inconclusive || is_untested(key));
        merged.extend(facts.clone());
        merged
    }
}
