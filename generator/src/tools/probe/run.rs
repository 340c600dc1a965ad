//! Goes through the resources, and leaves nothing behind.

use std::collections::BTreeMap;

use super::lab::Lab;
use super::plan::{self, Item, Plan};
use super::reading;
use super::subject::Subject;
use super::trial::{Trial, UNMADE};
use super::values::Fixtures;
use crate::facts::observed::Facts;
use crate::spec::Spec;

pub use super::cleanup::clean_up;

/// What came of one resource.
pub struct Outcome {
    pub name: String,
    pub read: String,
    pub is_wanted: bool,
    /// What it was seen to need. None if too little worked to be sure of anything.
    pub facts: Option<Facts>,
    /// Why it does not work, with the server's words.
    pub error: Option<String>,
    /// It was not tried in full, for a reason that no sample of its own would mend.
    pub is_blocked: bool,
    pub requests: usize,
    /// How many doubts there were, and how many are left.
    pub doubts: [usize; 2],
}

pub struct Run<'a, 'd> {
    pub lab: &'a Lab<'d>,
    pub spec: &'a Spec,
    /// The facts that each resource starts from, by its read.
    pub start: &'a BTreeMap<String, Facts>,
    pub is_read_only: bool,
}

impl Run<'_, '_> {
    /// `announce` is told of each resource before it is probed.
    pub fn all(&self, plan: &Plan, announce: impl Fn(usize, &str)) -> Vec<Outcome> {
        let (mut fixtures, mut outcomes) = (Fixtures::new(), Vec::new());
        for (position, item) in plan.items.iter().enumerate() {
            if self.lab.tap.halt().is_none() {
                announce(position, &self.spec.resources[item.index].name);
            }
            outcomes.push(self.one(item, &mut fixtures));
        }
        outcomes
    }

    fn one(&self, item: &Item, fixtures: &mut Fixtures) -> Outcome {
        let resource = &self.spec.resources[item.index];
        let sent = self.lab.tap.state().sent;
        let mut outcome = Outcome {
            name: resource.name.clone(),
            read: item.read.clone(),
            is_wanted: item.is_wanted,
            facts: None,
            error: None,
            is_blocked: true,
            requests: 0,
            doubts: [0; 2],
        };
        let start = self.start.get(&item.read).cloned().unwrap_or_default();
        let halted = || {
            self.lab
                .tap
                .halt()
                .map_or(Ok(()), |reason| Err(reason.to_owned()))
        };
        let mut subject = match halted().and_then(|()| Subject::open(self.lab, &item.read, start)) {
            Ok(subject) => subject,
            Err(error) => {
                return Outcome {
                    error: Some(error),
                    ..outcome
                };
            }
        };
        let doubts = subject.doubts.len();
        let trial = Trial {
            spec: self.spec,
            index: item.index,
            fixtures,
            is_needed: item.is_needed,
        };
        let mut kept = None;
        let verdict = match (self.is_read_only, plan::is_singleton(resource)) {
            (true, _) => reading::existing(&mut subject),
            (false, true) => trial.run_on_singleton(&mut subject),
            (false, false) => trial.run(&mut subject, &mut kept),
        };
        // A second object shows that the facts so far are enough to make and read one.
        let is_sure = (verdict.is_ok() || kept.is_some()) && halted().is_ok();
        fixtures.extend(kept.map(|state| (resource.name.clone(), state)));
        outcome.error = verdict.and(halted()).err();
        outcome.is_blocked = halted().is_err()
            || self.lab.tap.has_failed_to_reach()
            || outcome.error.as_deref() == Some(UNMADE);
        outcome.doubts = [
            doubts,
            if is_sure {
                subject.doubts.len()
            } else {
                doubts
            },
        ];
        outcome.facts = is_sure.then_some(subject.facts);
        outcome.requests = self.lab.tap.state().sent - sent;
        outcome
    }
}
