//! Which write changes the object.

use super::companions::is_gate;
use super::updating::{Changed, Updater};
use crate::spec::{Attribute, Flag};

impl Updater<'_, '_, '_> {
    /// Changes all that is thought to be changeable. If the update changes nothing, another may.
    pub fn find_update(&mut self) -> Result<Changed, String> {
        let start = self.subject.facts.clone();
        let mut changed = self.try_changeable(|_| true)?;
        if self.has_working_update(&changed) {
            return Ok(changed);
        }
        // What was noted on the way to no change at all was not seen to work.
        let facts = match changed.stored.is_empty() {
            true => start,
            false => self.subject.facts.clone(),
        };
        let is_accepted = changed.accepted.iter().any(|name| self.is_by_update(name));
        let is_faulty = !is_accepted && changed.error.is_some() && self.is_create_again();
        for candidate in self.other_updates() {
            self.subject.facts.clone_from(&facts);
            self.subject
                .learn("update", candidate, "it changes the object in place");
            self.look_if_learnt()?;
            let other = self.try_changeable(|own| !changed.stored.contains_key(&own.name))?;
            if other.stored.keys().any(|name| self.is_by_update(name)) {
                changed.absorb(other);
                return Ok(changed);
            }
        }
        self.subject.facts = facts;
        if is_faulty {
            let seen = "the create's call refuses an object that exists";
            self.subject.learn("update", "none", seen);
        }
        self.look_if_learnt()?;
        // An update that never worked says nothing about any one argument.
        changed.refused.retain(|_, _| is_accepted);
        Ok(changed)
    }

    /// Gates go last, since one that is switched off makes the server ignore its settings.
    fn try_changeable(&mut self, fits: impl Fn(&Attribute) -> bool) -> Result<Changed, String> {
        let is_tried = |own: &Attribute| !own.has(Flag::ForcesReplacement) && fits(own);
        let mut changed = self.try_all(self.changes(|own| is_tried(own) && !is_gate(own)))?;
        self.look_if_learnt()?;
        self.find_companions(&mut changed)?;
        let gates = self.try_all(self.changes(|own| is_tried(own) && is_gate(own)))?;
        let has_opened = gates.stored.values().any(|value| *value == true);
        changed.absorb(gates);
        if has_opened {
            let again = self.changes(|own| changed.ignored.contains_key(&own.name));
            changed.absorb(self.try_all(again)?);
        }
        Ok(changed)
    }

    /// It has changed something, or else nothing that it was sent is known to have failed.
    fn has_working_update(&self, changed: &Changed) -> bool {
        let is_own = |name: &String| self.is_by_update(name);
        let has_failed = changed.ignored.keys().any(is_own)
            || changed.error.is_some() && !changed.accepted.iter().any(is_own);
        changed.stored.keys().any(is_own) || self.subject.resource().update.is_some() && !has_failed
    }

    /// The other writes on the object's own path.
    fn other_updates(&self) -> Vec<String> {
        let resource = self.subject.resource();
        let item = resource
            .read
            .as_ref()
            .filter(|own| own.paging.is_none())
            .or(resource.delete.as_ref());
        let used = resource.update.as_ref().map(ToString::to_string);
        let writes = ["PATCH", "PUT", "POST"].into_iter().filter_map(|method| {
            let mut all = self.subject.lab.api.operations.iter();
            let found = all.find(|own| {
                own.method.as_str() == method && item.is_some_and(|item| item.path == own.path)
            })?;
            found.request.as_ref()?.encoding.map(|_| found.to_string())
        });
        writes
            .filter(|own| Some(own) != used.as_ref() && !resource.key.is_empty())
            .collect()
    }
}
