//! The key that addresses an object, where state or a URL cannot hold it as it is.

use super::engine::Engine;
use crate::provider::{Diagnostic, Error, Plan, Result};
use crate::rest::attributes::{field_at, parse_at};
use crate::rest::client::url;
use crate::rest::reconcile::{Write, loosely};
use crate::rest::table::{Creation, Mode, Names, Operation, Place, ResourceTable, Source};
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
                "State has the new one after the next refresh. To have plans foresee this, the provider's author can list what it is made from, with `key_follows` under `resources.{name}` in tfsmith.yaml."
            )));
        }
    }

    pub fn unaddressable(&self, address: &Value) -> Error {
        let key = self.key_in(address).unwrap_or_default();
        Error::new(format!("The {} {key:?} cannot be addressed", self.table.name)).detail(
            "A URL takes `.` and `..` for folders, and the API does not show this object under the encoded form either. Delete it by other means, and then remove it from state.",
        )
    }
}

/// The arguments in the object's body that say which of the objects with one key is meant, as a
/// filter of the read or of the delete does.
pub fn scopes(table: &ResourceTable) -> impl Iterator<Item = Names> {
    let is_chosen = field_at(table.fields, table.key).is_some_and(|key| key.mode != Mode::Computed);
    let operations = [&table.read, &table.delete].into_iter().flatten();
    let parameters = operations.flat_map(|operation| operation.parameters);
    parameters.filter_map(move |parameter| {
        let Source::Attribute(names) = parameter.source else {
            return None;
        };
        let field = field_at(table.fields, names)?;
        let is_in_body = field.in_create && !field.parameter && !field.unread;
        (is_chosen && parameter.place == Place::Query && is_in_body && names != table.key)
            .then_some(names)
    })
}

/// What tells an object from every other of this provider.
pub fn identity(table: &ResourceTable, object: &Value) -> String {
    let parts = (table.import_id.iter().copied())
        .chain(scopes(table))
        .chain([table.key]);
    let parts: Vec<_> = parts.map(|names| object.at(names).to_text()).collect();
    format!("{} {parts:?}", table.name)
}

/// Whether the configuration says where the new object will be, so that it can be read beforehand.
pub fn is_chosen(table: &ResourceTable, planned: &Value) -> bool {
    let mut parts = table.import_id.iter().chain([&table.key]);
    parts.all(|names| {
        names.is_empty()
            || planned
                .at(names)
                .to_text()
                .is_some_and(|text| !text.is_empty())
    })
}

/// The values by which the list finds a new object, loosely spelled.
pub fn unique_name(table: &ResourceTable, object: &Value) -> Option<Vec<String>> {
    let parts = table.unique_by.iter();
    let parts = parts.map(|name| Some(loosely(&object.get(name).to_text()?)));
    parts
        .collect::<Option<Vec<_>>>()
        .filter(|parts| !parts.is_empty())
}

/// What a create looks for before it is sent, if another create could take that in the meantime.
pub fn contested_name(table: &ResourceTable, planned: &Value) -> Option<String> {
    match table.creation {
        Creation::ReplaceAll => Some(table.name.to_owned()),
        _ if is_chosen(table, planned) => Some(identity(table, planned).to_lowercase()),
        _ => Some(format!("{} {:?}", table.name, unique_name(table, planned)?)),
    }
}

/// Whether the key is a whole segment of the operation's path.
fn has_key_segment(table: &ResourceTable, operation: &Operation) -> bool {
    operation.parameters.iter().any(|parameter| {
        let slot = format!("{{{}}}", parameter.name);
        parameter.place == Place::Path
            && parameter.source == Source::Attribute(table.key)
            && operation.path.split('/').any(|segment| segment == slot)
    })
}

/// Leaves the key unknown in a plan that changes what it is made from.
pub fn plan_change(table: &ResourceTable, plan: &mut Plan) {
    let is_computed = field_at(table.fields, table.key).is_some_and(|f| f.mode == Mode::Computed);
    let is_changed = |name: &&str| plan.planned.get(name) != plan.prior.get(name);
    if is_computed && !plan.prior.is_null() && table.key_follows.iter().any(is_changed) {
        plan.planned.set_at(table.key, Value::Unknown);
    }
}

/// Refuses to give an object a key under which it might never be found again.
pub fn check_planned(table: &ResourceTable, plan: &Plan) -> Result<()> {
    let key = plan.planned.at(table.key);
    let mut operations = [&table.read, &table.update, &table.delete]
        .into_iter()
        .flatten();
    let is_refused = key.as_str().is_some_and(url::is_dots)
        && key != plan.prior.at(table.key)
        && operations.any(|operation| has_key_segment(table, operation));
    match table.key.first() {
        Some(name) if is_refused => Err(Error::new(format!(
            "`{}` cannot be `.` or `..`",
            table.key.join(".")
        ))
        .detail(
            "It goes into the object's URL, which takes these for folders. Choose another value.",
        )
        .at(*name)),
        _ => Ok(()),
    }
}
