//! What came of probing one resource.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::facts::observed::Facts;
use crate::spec::{Flag, Names};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::failure::Failure;
use crate::tools::probe::learn::batches::Changed;
use crate::tools::probe::life::Life;
use crate::tools::probe::values::arguments::sample;

#[derive(Default)]
pub struct Findings {
    pub life: Life,
    /// Why the experiments ended early.
    pub failure: Option<Failure>,
    /// The facts that are worth keeping. None if too little worked to be sure of anything.
    pub facts: Option<Facts>,
    /// The arguments that were left as the server made them, by their names in the API.
    pub unvaried: BTreeSet<String>,
    /// A change that a sample asks for did not take effect.
    pub has_missed_sample: bool,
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
    /// Notes the changes that did not take effect, where no fact explains that.
    pub fn note_unchanged(&mut self, driver: &Driver, changed: &Changed) {
        let mut made_up = Vec::new();
        for attribute in driver.attributes() {
            let name = &attribute.name;
            if attribute.has(Flag::ForcesReplacement) || changed.stored.is_empty() {
                continue;
            }
            let is_asked_for = sample(driver.resource(), 1).contains_key(name);
            let note = match changed.errors.get(name) {
                Some(error) if is_asked_for => format!("an update of `{name}` failed: {error}"),
                _ if changed.ignored.contains_key(name) => {
                    format!(
                        "an update of `{name}` was accepted, and the read did not show the change"
                    )
                }
                error => {
                    made_up.extend(error.map(|_| attribute.wire_name()));
                    continue;
                }
            };
            self.has_missed_sample |= is_asked_for;
            self.notes.push(note);
        }
        if !made_up.is_empty() {
            let names = made_up.join(", ");
            (self.notes).push(format!(
                "not changed, since the probe's value was refused: {names}"
            ));
        }
    }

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
