//! What one attempt at one thing has to say, besides its result.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::Value as Json;

use super::decision::{Decision, Doubt, Section};
use super::inputs::{Fault, Inputs};
use crate::spec::Names;

#[derive(Default)]
pub struct Notes<'d> {
    /// Each with the node of the document that it cites.
    pub decisions: Vec<(Decision, Option<&'d Json>)>,
    /// Each with the keys that lead to its line in `tfsmith.yaml`.
    pub errors: Vec<(Names, Fault)>,
    pub warnings: Vec<(Names, Fault)>,
    pub doubts: Vec<Doubt>,
    pub untyped: Vec<Untyped<'d>>,
    /// The attributes and keys that a configured or observed fact has decided.
    pub settled: HashSet<(Names, String)>,
    /// The attributes that the probe wrote, and found nowhere in an answer.
    pub unseen: HashSet<Names>,
    /// The attributes that keep a published name, each with the better one.
    pub better_names: Vec<(String, String)>,
}

/// A property that became a string of JSON.
pub struct Untyped<'d> {
    pub node: &'d Json,
    pub wire: String,
    pub cause: String,
    /// The cause is a fault in its schema, which someone can mend.
    pub is_fault: bool,
}

/// One attempt at one thing. An attempt that is given up leaves no trace.
pub struct Resolver<'a, 'd> {
    pub inputs: &'a Inputs<'d>,
    pub section: Section,
    pub name: &'a str,
    pub notes: RefCell<Notes<'d>>,
}

impl<'a, 'd> Resolver<'a, 'd> {
    pub fn new(inputs: &'a Inputs<'d>, section: Section, name: &'a str) -> Self {
        Self {
            inputs,
            section,
            name,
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

    pub fn is_settled(&self, attribute: &[String], key: &str) -> bool {
        let notes = self.notes.borrow();
        notes
            .settled
            .contains(&(attribute.to_vec(), key.to_owned()))
    }
}
