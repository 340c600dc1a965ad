//! Attributes as decided, and what became of each field that others refer to.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::inherited::InheritedFact;
use crate::spec::{Attribute, Constant, Names, Source, Validator, plain_text};

#[derive(Default)]
pub struct Outcome {
    pub attributes: Vec<Attribute>,
    pub rules: Vec<Validator>,
    /// The fields that are not attributes under their inferred names, by path.
    pub fates: HashMap<Names, Fate>,
    pub in_create: Vec<Constant>,
    pub in_update: Vec<Constant>,
    /// Top-level properties that are not attributes, and that no update may hold.
    pub withheld: Names,
    pub inherited_facts: Vec<InheritedFact>,
}

pub enum Fate {
    Renamed(String),
    Ignored,
    Constant(Json),
}

impl Outcome {
    /// The path of the attribute that a field became, if it became one.
    pub fn path(&self, field: &[String]) -> Option<Names> {
        let name = |depth: usize| match self.fates.get(&field[..=depth]) {
            None => Some(field[depth].clone()),
            Some(Fate::Renamed(name)) => Some(name.clone()),
            Some(_) => None,
        };
        (0..field.len()).map(name).collect()
    }

    /// The name of a field among those at `parent`.
    pub fn name_in(&self, parent: &[String], field: &str) -> Option<String> {
        self.path(&[parent, &[field.to_owned()]].concat())?.pop()
    }

    pub fn name(&self, field: &str) -> Option<String> {
        self.name_in(&[], field)
    }

    /// The inferred name of a top-level attribute.
    pub fn field_name(&self, attribute: &str) -> String {
        let renamed = self
            .fates
            .iter()
            .find_map(|(path, fate)| match (&path[..], fate) {
                ([field], Fate::Renamed(name)) if name == attribute => Some(&**field),
                _ => None,
            });
        renamed.unwrap_or(attribute).to_owned()
    }

    pub fn names(&self, fields: &[String]) -> Names {
        fields.iter().filter_map(|field| self.name(field)).collect()
    }

    pub fn source(&self, source: &Source) -> Option<Source> {
        if let Source::Sent(field) = source {
            return self.path(field).map(Source::Sent);
        }
        let Source::Attribute(field) = source else {
            return Some(source.clone());
        };
        match self.fates.get(field) {
            Some(Fate::Constant(value)) => Some(Source::Constant(plain_text(value))),
            _ => self.path(field).map(Source::Attribute),
        }
    }

    /// Rules about the fields at `parent`, in the names of their attributes.
    pub fn rules_in(&self, parent: &[String], mut rules: Vec<Validator>) -> Vec<Validator> {
        for names in rules.iter_mut().flat_map(Validator::names_mut) {
            *names = names
                .iter()
                .filter_map(|name| self.name_in(parent, name))
                .collect();
        }
        rules
    }
}
