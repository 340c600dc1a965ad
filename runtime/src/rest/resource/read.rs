//! Finding an object on the server, and refreshing state from it.

use serde_json::Value as Json;

use super::engine::{Engine, Found, Look};
use super::guards::replacement;
use super::key;
use crate::provider::Result;
use crate::rest::call::missing_operation;
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::reconcile;
use crate::rest::table::{Gone, Mode, Operation};
use crate::rest::wire::content;
use crate::rest::{Response, answer, wire};
use crate::value::Value;

impl Engine<'_> {
    pub async fn refresh(&mut self, mut state: Value) -> Result<Option<Value>> {
        if !self.resume_job(&mut state).await? {
            return Ok(None);
        }
        let key = self.key(&state);
        let address = self.addressed(&state, key.as_deref());
        let Some(found) = self.fetch_as(&address, self.usual_look()).await? else {
            self.warn_if_never_read(&address);
            self.run.claims.release(key::identity(self.table, &state));
            return Ok(None);
        };
        Ok(Some(self.refreshed(state, key, &found)))
    }

    /// `prior`, with what the read of the object at `key` has `found`.
    pub fn refreshed(&mut self, prior: Value, key: Option<String>, found: &Found) -> Value {
        self.private.unconfirmed = false;
        let (mut state, memory) =
            reconcile::refresh(self.shape(), &prior, &found.object, &self.private.memory);
        self.private.keep_carried(&mut state, &prior);
        // With no update at all, a replacement is the only way to undo any change.
        let can_update =
            self.has_hooks || self.table.update.is_some() || !self.table.extras.is_empty();
        replacement::note_drift(
            self.shape(),
            [&prior, &state],
            can_update,
            &mut self.private,
        );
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
        state
    }

    /// Until this run writes something, one reading of a list serves all of its objects.
    pub fn usual_look(&self) -> Look {
        Look {
            is_shared: !self.run.has_written(),
            expects_nothing: false,
        }
    }

    /// Our object as it is now, or `None` if it is gone.
    pub async fn fetch(&self, address: &Value) -> Result<Option<Found>> {
        self.fetch_as(address, Look::NOW).await
    }

    pub async fn fetch_as(&self, address: &Value, look: Look) -> Result<Option<Found>> {
        let found = self.fetch_even_if_marked(address, look).await?;
        let Some(mut found) = found.filter(|found| !self.is_marked_gone(address, found)) else {
            return Ok(None);
        };
        for extra in self.table.extras {
            let Some(read) = extra.read.as_ref().filter(|_| !found.is_from_hook) else {
                continue;
            };
            let part = self
                .fetch_by(read, address, look)
                .await?
                .unwrap_or_default();
            extra
                .attributes
                .iter()
                .for_each(|name| found.object.set(name, part.object.get(name).clone()));
        }
        Ok(Some(found))
    }

    /// What the resource's own read shows, which may be an object that is marked as deleted.
    pub async fn fetch_even_if_marked(&self, address: &Value, look: Look) -> Result<Option<Found>> {
        if let Outcome::Done(object) = self.caller.hooks.read(self.caller.client, address).await? {
            return Ok(object.map(|object| Found {
                object,
                is_from_hook: true,
                ..Found::default()
            }));
        }
        let operation = self
            .table
            .read
            .as_ref()
            .ok_or_else(|| missing_operation(self.table.name, "read"))?;
        let found = self.fetch_by(operation, address, look).await?;
        if self.is_dotted(operation, address) && operation.paging.is_none() {
            // The server may have resolved the dots, and answered for some other path.
            let shown = found.as_ref().and_then(|found| self.key_in(&found.object));
            if shown != self.key_in(address) {
                return Err(self.unaddressable(address));
            }
        }
        if let Some(found) = &found {
            self.require_ours(address, &found.object)?;
        }
        Ok(found)
    }

    async fn fetch_by(
        &self,
        operation: &'static Operation,
        address: &Value,
        look: Look,
    ) -> Result<Option<Found>> {
        match operation.paging {
            Some(_) => {
                self.search(&self.searched_list(operation, address), address, look)
                    .await
            }
            None => self.fetch_item(operation, address).await,
        }
    }

    async fn fetch_item(
        &self,
        operation: &'static Operation,
        address: &Value,
    ) -> Result<Option<Found>> {
        let mut was_empty = false;
        loop {
            let request = self
                .caller
                .request(operation, address, &Value::Null, None)?;
            let response = self.caller.exchange(Stage::Read, address, request).await?;
            if self.is_gone(&response)? {
                self.check_against_list(address, &response).await?;
                return Ok(None);
            }
            let entity_tag = response.header("etag").map(str::to_owned);
            if !operation.returns_object {
                return Ok(Some(Found {
                    object: Value::object::<&str>([]),
                    entity_tag,
                    ..Found::default()
                }));
            }
            let body = response.json()?;
            // A server that fails may answer with nothing too, so it is asked twice.
            let Some(json) = self.object_in(operation, &response, &body, address)? else {
                if std::mem::replace(&mut was_empty, true) {
                    return Ok(None);
                }
                continue;
            };
            let object = self.caller.attributes(operation, &response, &json);
            let object = object.map_err(|error| match wire::is_blank(&json) {
                true => answer::advice(error, &response, self.table),
                false => error,
            })?;
            return Ok(Some(Found {
                object,
                json,
                entity_tag,
                is_from_hook: false,
            }));
        }
    }

    /// The object in a read's body, or `None` if the body says that there is none.
    fn object_in(
        &self,
        operation: &'static Operation,
        response: &Response,
        body: &Json,
        address: &Value,
    ) -> Result<Option<Json>> {
        let json = content(operation, body);
        let is_sign = |gone: &Gone| match gone {
            Gone::Empty => wire::is_blank(json),
            Gone::Blank(names) => {
                !wire::at(json, names).is_null() && wire::is_blank(wire::at(json, names))
            }
            _ => false,
        };
        let is_empty = self.table.gone.iter().any(is_sign) && answer::detour(response).is_none();
        if is_empty || answer::matches_nothing(operation, response, body) {
            return Ok(None);
        }
        // A read that gives its object as a list of one is a search, which may match others too.
        let rows = match operation.response_envelope.split_last() {
            Some((&"0", path)) if operation.returns_only.is_none() => {
                wire::at(body, path).as_array()
            }
            _ => None,
        };
        let has_key = |row: &Json| self.key_in(&self.roughly(row)).is_some();
        match rows {
            Some(rows) if rows.len() > 1 || rows.iter().all(has_key) && !self.is_bare(address) => {
                self.only_match(rows.clone(), address, &[])
            }
            _ => Ok(Some(json.clone())),
        }
    }

    /// Whether an answer proves that the object is gone. Any other failure is an error.
    pub fn is_gone(&self, response: &Response) -> Result<bool> {
        if answer::says_gone(response, self.table.gone) {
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
