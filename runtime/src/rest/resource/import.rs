//! Import ids: the parameters that address an object, joined by `/`.

use unicode_normalization::UnicodeNormalization;

use super::engine::Engine;
use crate::provider::{Error, Result};
use crate::rest::attributes::parse_at;
use crate::rest::client::url;
use crate::rest::hooks::Outcome;
use crate::value::Value;

impl Engine<'_> {
    pub async fn import(&mut self, id: &str) -> Result<Value> {
        if let Outcome::Done(state) = self.caller.hooks.import(self.caller.client, id).await? {
            return Ok(state);
        }
        let attributes = self.table.import_id;
        let form: Vec<_> = attributes
            .iter()
            .map(|names| names.join(".").to_uppercase())
            .collect();
        let invalid = |fault: String| {
            Error::new(format!("{id:?} is not an import id of a {}", self.table.name))
                .detail(format!("{fault} The form is {}, with any `/` inside a part written %2F and any `%` written %25.", form.join("/")))
        };
        // With one part there is nothing to separate, so a bare `/` can only belong to it.
        let parts: Vec<_> = if attributes.len() == 1 {
            vec![id]
        } else {
            id.split('/').collect()
        };
        if !attributes.is_empty() && (parts.len() != attributes.len() || parts.contains(&"")) {
            return Err(invalid(format!(
                "The id needs {} parts, none of them empty.",
                attributes.len()
            )));
        }
        let mut state = Value::object::<&str>([]);
        for ((names, part), name) in attributes.iter().zip(parts).zip(&form) {
            let value = parse_at(self.table.fields, names, &url::decode(part));
            state.set_at(
                names,
                value.ok_or_else(|| invalid(format!("{name} must be a number.")))?,
            );
        }
        self.respelled(state).await
    }

    /// Finds the key as the server spells it, which the user may not know. Terraform composes
    /// Unicode, and the server may not.
    pub async fn respelled(&mut self, state: Value) -> Result<Value> {
        let mut key = self.key_in(&state);
        let decomposed = key.as_ref().map(|key| key.nfd().collect::<String>());
        if self.table.read.is_some_and(|read| read.paging.is_some()) {
            self.may_be_respelled = true;
            let found = self.fetch_as(&state, self.usual_look()).await?;
            key = found.and_then(|found| self.key_in(&found.object)).or(key);
        } else if decomposed != key && self.fetch(&state).await?.is_none() {
            key = decomposed;
        } else {
            self.remember_key(&state, key);
            return Ok(state);
        }
        let state = self.addressed(&state, key.as_deref());
        self.remember_key(&state, key);
        Ok(state)
    }

    pub fn import_id(&self, object: &Value) -> String {
        let parts = self
            .table
            .import_id
            .iter()
            .map(|names| object.at(names).to_text().unwrap_or_default());
        parts
            .map(|part| part.replace('%', "%25").replace('/', "%2F"))
            .collect::<Vec<_>>()
            .join("/")
    }
}
