//! Whether what is thought to force replacement can be changed in place after all.

use serde_json::{Value as Json, json};

use super::subject::Arguments;
use super::updating::Updater;
use crate::infer::doubts;
use crate::infer::family::Family;
use crate::spec::{Attribute, Flag};

impl Updater<'_, '_, '_> {
    /// Tries the update on each such argument, and then any other write that takes it.
    pub fn try_fixed(&mut self) -> Result<(), String> {
        let is_fixed = |own: &Attribute| {
            own.has(Flag::ForcesReplacement) && own.has(Flag::NotInUpdate) && !own.has(Flag::Unread)
        };
        if self.subject.resource().update.is_some() {
            self.try_in_update(self.changes(is_fixed))?;
        }
        // A stated list of extra calls would take the place of those that are inferred.
        if self.subject.resource().extras.is_empty() {
            self.try_extra_calls(self.changes(is_fixed))?;
        }
        Ok(())
    }

    fn try_in_update(&mut self, changes: Arguments) -> Result<(), String> {
        let seen = "the update changes it, although the document does not say so";
        for name in changes.keys() {
            self.subject.learn_of(name, "in_update", true, seen);
        }
        for name in self.unproved(changes)? {
            let key = self.subject.key_of(&name, "in_update");
            self.subject.facts.remove(&key);
        }
        self.look_if_learnt()
    }

    fn try_extra_calls(&mut self, mut changes: Arguments) -> Result<(), String> {
        let api = self.subject.lab.api;
        let family = Family {
            read: api
                .operations
                .iter()
                .find(|own| own.to_string() == self.subject.read),
            ..Family::default()
        };
        let mut below = doubts::around_item(api, &family);
        below.retain(|own| {
            family
                .read
                .is_some_and(|read| own.route.0.len() > read.route.0.len())
        });
        let call = |name: &String| {
            let wire = self.subject.attribute(name)?.wire_name();
            let write = doubts::write_that_takes(api, &below, wire)?;
            Some((
                name.clone(),
                json!({ "write": write.to_string(), "attribute": wire }),
            ))
        };
        let mut calls: Arguments = changes.keys().filter_map(call).collect();
        changes.retain(|name, _| calls.contains_key(name));
        self.learn_calls(&calls);
        for name in self.unproved(changes)? {
            calls.shift_remove(&name);
        }
        self.learn_calls(&calls);
        self.look_if_learnt()
    }

    fn learn_calls(&mut self, calls: &Arguments) {
        self.subject.facts.remove("extra_calls");
        if !calls.is_empty() {
            let calls: Json = calls.values().cloned().collect();
            self.subject.learn(
                "extra_calls",
                calls,
                "each of these changes its attribute in place",
            );
        }
    }

    /// Makes the changes under the facts that are being tried, and names those that did not take.
    fn unproved(&mut self, changes: Arguments) -> Result<Vec<String>, String> {
        self.look_if_learnt()?;
        let before = self.specimen.arguments.clone();
        let stored = self.try_all(changes.clone())?.stored;
        let failed: Vec<_> = changes
            .into_iter()
            .map(|(name, _)| name)
            .filter(|name| !stored.contains_key(name))
            .collect();
        for name in &failed {
            match before.get(name) {
                Some(value) => self.specimen.arguments.insert(name.clone(), value.clone()),
                None => self.specimen.arguments.shift_remove(name),
            };
        }
        Ok(failed)
    }
}
