//! What resolving one thing has to say, besides its result.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::Value as Json;

use super::decision::{Decision, Doubt, Section};
use super::inputs::{Fault, Inputs};
use crate::openapi::normalise::Parameter;
use crate::resolve::published::baseline::Baseline;
use crate::spec::Names;

#[derive(Default)]
pub struct Notes<'d> {
    /// Each with the node of the document that it cites.
    pub decisions: Vec<(Decision, Option<&'d Json>)>,
    /// Each with the keys that lead to its line in `tfsmith.yaml`.
    pub errors: Vec<(Names, Fault)>,
    pub warnings: Vec<(Names, Fault)>,
    pub doubts: Vec<Doubt>,
    /// The parameter that the key fills, if the rule that chose the key was not sure, and its reason.
    pub unsure_key: Option<(&'d Parameter<'d>, &'static str)>,
    pub untyped: Vec<Untyped<'d>>,
    /// The attributes and keys that a configured or observed fact has decided.
    pub settled: HashSet<(Names, String)>,
    /// The attributes that the probe wrote, and found in no response.
    pub unseen: HashSet<Names>,
    /// The changes that `--adopt` would make.
    pub held_back: Vec<String>,
    /// The paths of the published attributes for which an update in place has turned out to be unsafe.
    pub unsafe_updates: Vec<String>,
}

/// A property that became a string of JSON, or dynamic.
pub struct Untyped<'d> {
    pub node: &'d Json,
    pub wire: String,
    pub cause: String,
    /// The cause is an error in its schema, which an overlay can correct.
    pub is_fault: bool,
    pub is_dynamic: bool,
}

/// The context in which one resource, data source and so on is resolved.
pub struct Resolver<'a, 'd> {
    pub inputs: &'a Inputs<'d>,
    pub section: Section,
    pub name: &'a str,
    /// What was published of it, if that is to be kept.
    pub baseline: Option<Baseline<'a, 'd>>,
    pub notes: RefCell<Notes<'d>>,
}

impl<'a, 'd> Resolver<'a, 'd> {
    pub fn new(inputs: &'a Inputs<'d>, section: Section, name: &'a str) -> Self {
        Self {
            inputs,
            section,
            name,
            baseline: None,
            notes: RefCell::default(),
        }
    }

    /// The keys that lead to this thing's section of `tfsmith.yaml`, and on by `rest`.
    pub fn steps(&self, rest: &[&str]) -> Names {
        let own = [self.section.key(), self.name].into_iter();
        let own = own.filter(|step| !step.is_empty());
        own.chain(rest.iter().copied()).map(str::to_owned).collect()
    }

    /// Refuses a line in this thing's section.
    pub fn reject(&self, rest: &[&str], fault: Fault) {
        let steps = self.steps(rest);
        self.notes.borrow_mut().errors.push((steps, fault));
    }

    /// Raises a doubt about this thing.
    pub fn doubt(&self, doubt: Doubt) {
        let resource = match self.section {
            Section::DataSources => format!("data.{}", self.name),
            _ => self.name.to_owned(),
        };
        let doubts = &mut self.notes.borrow_mut().doubts;
        doubts.push(Doubt { resource, ..doubt });
    }

    /// The baseline, while the thing still has the operations and the layout that were published.
    pub fn intact_baseline(&self) -> Option<&Baseline<'a, 'd>> {
        self.baseline
            .as_ref()
            .filter(|baseline| baseline.is_intact())
    }

    /// Notes that a published decision is not kept, so that those which rest on it are not either.
    pub fn leave_baseline(&self) {
        self.baseline.iter().for_each(Baseline::leave);
    }

    /// Notes a change that `--adopt` would make.
    pub fn hold_back(&self, change: String) {
        self.notes.borrow_mut().held_back.push(change);
    }

    pub fn is_settled(&self, attribute: &[String], key: &str) -> bool {
        let notes = self.notes.borrow();
        notes
            .settled
            .contains(&(attribute.to_vec(), key.to_owned()))
    }
}
