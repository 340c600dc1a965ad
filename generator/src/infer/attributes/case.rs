//! A field as the rules about attributes see it.

use super::mode;
use crate::infer::fields::field::Field;
use crate::infer::rule::{Inference, Proposal, Rule};
use crate::spec::Mode;

/// The rules for one yes or no about an attribute.
pub type Table = &'static [Rule<fn(&Case) -> Option<bool>>];

pub struct Case<'a, 'd> {
    pub inference: &'a Inference<'d>,
    pub field: &'a Field<'d>,
    /// The mode that the rules propose.
    pub mode: Mode,
    /// The name of the resource or data source, where it is known.
    pub thing: &'a str,
}

impl<'a, 'd> Case<'a, 'd> {
    pub fn new(inference: &'a Inference<'d>, field: &'a Field<'d>) -> Self {
        Self {
            inference,
            field,
            mode: mode::of(inference, field),
            thing: "",
        }
    }

    pub fn propose(&self, table: Table) -> Option<Proposal<bool>> {
        self.inference.first(table, |rule| rule(self))
    }

    /// Whether a rule of the table says yes.
    pub fn affirms(&self, table: Table) -> bool {
        self.propose(table).is_some_and(|said| said.value)
    }

    /// Whether a rule of the table says no.
    pub fn denies(&self, table: Table) -> bool {
        self.propose(table).is_some_and(|said| !said.value)
    }
}
