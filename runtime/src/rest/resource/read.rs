//! Finding an object on the server, and refreshing state from it.

use serde_json::Value as Json;

use super::Engine;
use crate::provider::Result;
use crate::rest::call::{content, missing_operation};
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::reconcile;
use crate::rest::table::{Gone, Mode, Operation};
use crate::rest::{Response, answer, wire};
use crate::value::Value;

/// An object as the server shows it.
#[derive(Default)]
pub struct Found {
    pub object: Value,
    pub json: Json,
    pub entity_tag: Option<String>,
}

impl Engine<'_> {
    pub async fn refresh(&mut self, mut state: Value) -> Result<Option<Value>> {
        if !self.resume_job(&mut state).await? {
            return Ok(None);
        }
        let key = self.key(&state);
        let Some(found) = self.fetch(&self.addressed(&state, key.as_deref())).await? else {
            return Ok(None);
        };
        let prior = state;
        let (mut state, memory) =
            reconcile::refresh(self.shape(), &prior, &found.object, &self.private.memory);
        // An import id lacks the parameters that only the create has.
        for field in self
            .table
            .fields
            .iter()
            .filter(|field| field.parameter && field.mode == Mode::Required && !field.in_create)
        {
            if state.get(field.name).is_null() {
                state.set(
                    field.name,
                    wire::scalar(field.kind, wire::property(field, &found.json)),
                );
            }
        }
        reconcile::hide_write_only(self.shape(), &mut state, &prior);
        self.private.memory = memory;
        self.remember_key(&state, key);
        Ok(Some(state))
    }

    /// The object, or `None` if it is gone.
    pub async fn fetch(&self, address: &Value) -> Result<Option<Found>> {
        if let Outcome::Done(object) = self.caller.hooks.read(self.caller.client, address).await? {
            return Ok(object.map(|object| Found {
                object,
                ..Found::default()
            }));
        }
        let operation = self
            .table
            .read
            .as_ref()
            .ok_or_else(|| missing_operation(self.table.name, "read"))?;
        let Some(mut found) = self.fetch_by(operation, address).await? else {
            return Ok(None);
        };
        if answer::is_tombstone(&found.json, self.table.gone) {
            return Ok(None);
        }
        for extra in self.table.extras {
            let Some(read) = &extra.read else { continue };
            let part = self.fetch_by(read, address).await?.unwrap_or_default();
            extra
                .attributes
                .iter()
                .for_each(|name| found.object.set(name, part.object.get(name).clone()));
        }
        Ok(Some(found))
    }

    async fn fetch_by(&self, operation: &Operation, address: &Value) -> Result<Option<Found>> {
        if operation.paging.is_some() {
            return self.search(operation, address).await;
        }
        let found = self.fetch_item(operation, address).await;
        if !self.is_dotted(operation, address) {
            return found;
        }
        // The server may have resolved the dots, and answered for some other path.
        let is_main = self
            .table
            .read
            .as_ref()
            .is_some_and(|read| std::ptr::eq(read, operation));
        match found? {
            Some(found) if self.key_in(&found.object) == self.key_in(address) => Ok(Some(found)),
            part if !is_main => Ok(part),
            _ => Err(self.unaddressable(address)),
        }
    }

    async fn fetch_item(&self, operation: &Operation, address: &Value) -> Result<Option<Found>> {
        let mut was_empty = false;
        loop {
            let request = self
                .caller
                .request(operation, address, &Value::Null, None)?;
            let response = self.caller.exchange(Stage::Read, address, request).await?;
            if self.is_gone(&response)? {
                return Ok(None);
            }
            let entity_tag = response.header("etag").map(str::to_owned);
            if !operation.returns_object {
                return Ok(Some(Found {
                    object: Value::object::<&str>([]),
                    json: Json::Null,
                    entity_tag,
                }));
            }
            let body = response.json()?;
            let json = content(operation, &body);
            let is_empty = wire::is_blank(json)
                && answer::detour(&response).is_none()
                && (self.table.gone.iter()).any(|gone| matches!(gone, Gone::Empty));
            // A server that fails may answer with nothing too, so it is asked twice.
            if is_empty || answer::matches_nothing(operation, &response, &body) {
                if std::mem::replace(&mut was_empty, true) {
                    return Ok(None);
                }
                continue;
            }
            let object = self.caller.attributes(operation, &response, json);
            let object = object.map_err(|error| match wire::is_blank(json) {
                true => answer::advice(error, &response, self.table),
                false => error,
            })?;
            return Ok(Some(Found {
                object,
                json: json.clone(),
                entity_tag,
            }));
        }
    }

    /// Whether an answer proves that the object is gone. Any other failure is an error.
    pub fn is_gone(&self, response: &Response) -> Result<bool> {
        let leniency: &[Gone] = match self.expects_nothing {
            true => &[Gone::Status(400), Gone::Status(422)],
            false => &[],
        };
        if answer::says_gone(response, self.table.gone) || answer::says_gone(response, leniency) {
            return Ok(true);
        }
        match response.error() {
            Some(error) if response.doubt.is_some() => {
                Err(answer::advice(error, response, self.table))
            }
            Some(error) => Err(error),
            // What a stranger is shown of an object is no ground for changing it.
            None => match answer::detour(response).filter(|_| response.is_elsewhere) {
                Some(detour) => Err(response.unexpected(&detour)),
                None => Ok(false),
            },
        }
    }
}
