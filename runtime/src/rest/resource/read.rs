//! Finding an object on the server, and refreshing state from it.

use std::time::Duration;

use serde_json::Value as Json;
use tokio::time::Instant;

use super::Engine;
use crate::provider::{Error, Result};
use crate::rest::attributes::{field_at, parse_at};
use crate::rest::call::{content, missing_operation};
use crate::rest::client::retry::backoff;
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::jobs::{Progress, progress};
use crate::rest::reconcile::{self, loosely};
use crate::rest::table::{Gone, Mode, Operation};
use crate::rest::{Response, paging, wire};
use crate::value::Value;

/// How long a written object may take to become readable, when the server has not said it is busy.
const APPEARANCE: Duration = Duration::from_secs(60);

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

    pub fn remember_key(&mut self, state: &Value, key: Option<String>) {
        self.private.key = key.filter(|key| self.key_in(state).as_ref() != Some(key));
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
        let is_marked_gone = |gone: &Gone| matches!(gone, Gone::Field(names, text) if wire::text(wire::at(&found.json, names)).as_deref() == Some(text));
        if self.table.gone.iter().any(is_marked_gone) {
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
        if let Some(paging) = operation.paging {
            let (items, response) =
                paging::all_items(self.caller, operation, paging, address, usize::MAX).await?;
            return if self.says_gone(&response) {
                Ok(None)
            } else {
                self.search(operation, &response.or_error()?, items, address)
            };
        }
        let request = self
            .caller
            .request(operation, address, &Value::Null, None)?;
        let response = self.caller.exchange(Stage::Read, address, request).await?;
        if self.says_gone(&response) {
            return Ok(None);
        }
        let response = response.or_error()?;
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
        let sole_element = operation.response_envelope.last() == Some(&"0");
        if wire::is_blank(json)
            && (sole_element
                || self
                    .table
                    .gone
                    .iter()
                    .any(|gone| matches!(gone, Gone::Empty)))
        {
            return Ok(None);
        }
        let object = self.caller.attributes(operation, &response, json)?;
        // An object whose every value is empty may be `{}`, but not one that has a key to show.
        let shows_key = field_at(self.table.fields, self.table.key)
            .is_some_and(|key| !key.unread && !key.parameter);
        let is_main = self
            .table
            .read
            .as_ref()
            .is_some_and(|read| std::ptr::eq(read, operation));
        if is_main
            && shows_key
            && operation.returns_only.is_none()
            && !wire::is_recognisable(self.table.fields, json)
        {
            return Err(response.unexpected("It has none of the object's properties.").detail(
                "If this is how the API shows a deleted object, the provider's author can say so with `gone` in tfsmith.yaml.",
            ));
        }
        Ok(Some(Found {
            object,
            json: json.clone(),
            entity_tag,
        }))
    }

    /// One item of a list as attributes. A list of links may hold nothing but the keys.
    pub fn listed(&self, operation: &Operation, response: &Response, item: &Json) -> Result<Value> {
        match wire::text(item) {
            Some(key) => Ok(self.addressed(&Value::Null, Some(&key))),
            None => self.caller.attributes(operation, response, item),
        }
    }

    /// The item of a list that has the wanted key, spelled exactly or else loosely.
    fn search(
        &self,
        operation: &Operation,
        response: &Response,
        items: Vec<Json>,
        address: &Value,
    ) -> Result<Option<Found>> {
        let wanted = self.key_in(address).unwrap_or_default();
        let mut alike = Vec::new();
        for json in items {
            let object = self.listed(operation, response, &json)?;
            match self.key_in(&object) {
                Some(key) if key == wanted => {
                    return Ok(Some(Found {
                        object,
                        json,
                        entity_tag: None,
                    }));
                }
                Some(key) if loosely(&key) == loosely(&wanted) => alike.push(Found {
                    object,
                    json,
                    entity_tag: None,
                }),
                Some(_) => {}
                None => {
                    return Err(response.unexpected(&format!(
                        "An item in it has no `{}`.",
                        self.table.key.join(".")
                    )));
                }
            }
        }
        // Once the server's spelling is known, a look-alike is another object.
        Ok(alike
            .pop()
            .filter(|_| alike.is_empty() && self.may_be_respelled))
    }

    pub fn says_gone(&self, response: &Response) -> bool {
        matches!(response.status(), 404 | 410)
            || self.table.gone.iter().any(|gone| match gone {
                Gone::Status(status) => response.status() == *status,
                Gone::Message(text) => {
                    !response.is_success()
                        && String::from_utf8_lossy(response.bytes()).contains(text)
                }
                Gone::Empty | Gone::Field(..) => false,
            })
    }

    /// Reads an object after a write, under the first of `keys` that finds it, until it is there
    /// and ready. `busy` says that the server accepted the write without finishing it.
    pub async fn await_object(
        &mut self,
        object: &Value,
        keys: &[Option<String>],
        busy: bool,
    ) -> Result<(Found, Option<String>)> {
        self.may_be_respelled = true;
        let started = Instant::now();
        for tries in 1.. {
            let mut seen = None;
            for key in keys {
                if let Some(found) = self.fetch(&self.addressed(object, key.as_deref())).await? {
                    seen = Some((found, key.clone()));
                    break;
                }
            }
            let awaited = match seen {
                Some((found, key)) => {
                    let watched = busy || self.table.wait.is_some();
                    match progress(&found.json, self.table.wait.as_ref()).filter(|_| watched) {
                        Some(Progress::Running) => "to be ready",
                        Some(Progress::Failed(status)) => {
                            return Err(Error::new(format!(
                                "The {} has the status {status:?}",
                                self.table.name
                            )));
                        }
                        _ if self.table.read.is_some_and(|read| read.paging.is_some()) => {
                            let key = self.key_in(&found.object).or(key);
                            return Ok((found, key));
                        }
                        _ => return Ok((found, key)),
                    }
                }
                None if !busy && started.elapsed() > APPEARANCE => break,
                None => "to become readable",
            };
            self.caller
                .client
                .pause(
                    backoff(tries),
                    &format!("the {} {awaited}", self.table.name),
                )
                .await?;
        }
        Err(Error::new(format!("The {} was written but cannot be read", self.table.name)).detail(format!(
            "For a minute the API said that it does not exist. `{}` may not be the attribute that its URL needs; the provider's author can choose another with `key` in tfsmith.yaml.",
            self.table.key.join(".")
        )))
    }
}
