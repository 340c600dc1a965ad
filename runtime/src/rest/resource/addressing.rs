//! The key that addresses an object, where state or a URL cannot hold it as it is.

use super::engine::Engine;
use super::key::has_key_segment;
use crate::provider::{Diagnostic, Error};
use crate::rest::attributes::parse_at;
use crate::rest::client::url;
use crate::rest::reconcile::Write;
use crate::rest::table::Operation;
use crate::rest::wire::nfc;
use crate::value::Value;

impl Engine<'_> {
    /// The key that finds the object whose state this is.
    pub fn key(&self, state: &Value) -> Option<String> {
        self.private.key.clone().or_else(|| self.key_in(state))
    }

    pub fn key_in(&self, object: &Value) -> Option<String> {
        object
            .at(self.table.key)
            .to_text()
            .filter(|key| !key.is_empty())
    }

    /// Keeps `key` if state will not. Terraform composes the Unicode of all that it stores.
    pub fn remember_key(&mut self, state: &Value, key: Option<String>) {
        let stored = self.key_in(state).map(|key| nfc(&key).into_owned());
        self.private.key = key.filter(|key| stored.as_ref() != Some(key));
    }

    /// `object` with `key` for its key, to take a request's parameters from.
    pub fn addressed(&self, object: &Value, key: Option<&str>) -> Value {
        let mut object = object.clone();
        if let Some(key) = key {
            let typed = parse_at(self.table.fields, self.table.key, key)
                .filter(|typed| typed.to_text().as_deref() == Some(key));
            object.set_at(self.table.key, typed.unwrap_or_else(|| key.into()));
        }
        object
    }

    /// Whether `operation` would have `.` or `..` in its path for this object's key.
    pub fn is_dotted(&self, operation: &Operation, address: &Value) -> bool {
        has_key_segment(self.table, operation)
            && self.key_in(address).is_some_and(|key| url::is_dots(&key))
    }

    /// The keys that the object may have after a call that changed some attributes, likeliest
    /// first. A new one is saved with `state` at once, so that no failure loses the object.
    pub async fn keys_after_update(
        &mut self,
        write: Write<'_>,
        is_changed: &(dyn Fn(&str) -> bool + Sync),
        old: Option<String>,
        state: &Value,
    ) -> Vec<Option<String>> {
        if state.is_null() {
            return vec![old];
        }
        let answered = self.key_in(write.written);
        let is_renamed = self.table.key.first().is_some_and(|name| is_changed(name));
        let renamed = (self.key_in(write.planned))
            .filter(|key| is_renamed && Some(key) != self.key_in(write.prior).as_ref());
        let mut keys = if renamed.is_some() {
            // The server may respell the new key, or pass it over.
            vec![answered, renamed]
        } else if self.table.key_follows.iter().any(|name| is_changed(name)) {
            match answered {
                Some(key) => vec![Some(key)],
                None => vec![self.newcomer(write.planned, None).await],
            }
        } else {
            // Only if the old key finds nothing is another in the answer taken for this object's.
            vec![old.clone(), answered]
        };
        keys.retain(Option::is_some);
        if !keys.contains(&old) {
            keys.push(old.clone());
        }
        keys.dedup();
        if keys[0] != old {
            self.private.key.clone_from(&keys[0]);
            self.context.save(self.finish(state.clone()));
        }
        keys
    }

    /// Warns of a key that changed although the plan said that it would not.
    pub fn note_new_key(&self, planned: &Value, old: Option<&str>, new: Option<&str>) {
        if new != old && self.key_in(planned).as_deref() == old.map(nfc).as_deref() {
            let (name, key) = (self.table.name, self.table.key.join("."));
            self.context.warn(Diagnostic::new(format!("The update changed the {name}'s `{key}`")).detail(format!(
                "State will have the new value after the next refresh. So that plans foresee this change, the provider's author can list the attributes that the key is derived from, with `key_follows` under `resources.{name}` in tfsmith.yaml."
            )));
        }
    }

    pub fn unaddressable(&self, address: &Value) -> Error {
        let key = self.key_in(address).unwrap_or_default();
        Error::new(format!("The {} {key:?} cannot be addressed", self.table.name)).detail(
            "In a URL, `.` and `..` refer to other paths, and the API does not return this object under the percent-encoded form either. Delete the object by other means, and then remove it from state.",
        )
    }
}
