//! Creating an object. From the moment that it has a key it is in state, whatever fails next.

use super::Engine;
use super::namesakes::Namesakes;
use super::read::Found;
use super::update::Sent;
use crate::provider::{Diagnostic, Error, Result};
use crate::rest::call::{content, missing_operation};
use crate::rest::client::{UNKNOWN_CREATE, url};
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::jobs::Started;
use crate::rest::reconcile::{self, Memory, Sending, Write};
use crate::rest::table::{Creation, Operation};
use crate::rest::{Response, lifted, wire};
use crate::value::{NULL, Value};

impl Engine<'_> {
    pub async fn create(&mut self, config: &Value, planned: &Value) -> Result<Value> {
        self.private.imported = false;
        let nothing = Memory::default();
        let mut write = Write {
            config,
            planned,
            prior: &NULL,
            memory: &nothing,
            before: &NULL,
            written: &NULL,
            answer: &NULL,
        };
        let mut sent = match self
            .caller
            .hooks
            .create(self.caller.client, planned)
            .await?
        {
            Outcome::Done(written) => Sent {
                keys: vec![self.key_in(&written)],
                written,
                busy: false,
            },
            Outcome::Generated => self.send_create(write).await?,
        };
        sent.keys.push(self.key_in(planned));
        sent.keys
            .retain(|key| key.is_some() || self.table.key.is_empty());
        sent.keys.dedup();
        let key = sent.keys.first().ok_or_else(|| self.keyless())?.clone();
        if self.key_in(&sent.written).is_none() {
            sent.written = self.addressed(&sent.written, key.as_deref());
        }
        write.written = &sent.written;
        self.checkpoint(write, key);

        let (mut found, key) = self.await_object(planned, &sent.keys, sent.busy).await?;
        sent.keys = vec![key.clone()];
        let root = self.shape();
        let is_left = |name: &str| {
            let field = root.child(name).field;
            !field.in_create
                && [name]
                    .into_iter()
                    .chain(field.twins.map(|(twin, _)| twin))
                    .any(|name| !config.get(name).is_null())
        };
        if let Some(followed) = self
            .send_updates(write, &found, key.as_deref(), &is_left)
            .await?
        {
            found = self
                .await_object(planned, &sent.keys, followed.busy)
                .await?
                .0;
        }
        self.settle(write, found, &sent).await
    }

    async fn send_create(&mut self, write: Write<'_>) -> Result<Sent> {
        let operation = self
            .table
            .create
            .as_ref()
            .ok_or_else(|| missing_operation(self.table.name, "create"))?;
        let existing = match self.table.creation {
            Creation::New | Creation::ReplaceAll => None,
            Creation::Upsert if operation.method == "POST" && self.table.attachment.is_none() => {
                self.occupant(write.planned).await?
            }
            Creation::Upsert | Creation::Adopt => self.fetch(write.planned).await?,
        };
        if let Some(existing) = existing {
            if self.table.creation == Creation::Upsert {
                let harm = match self.table.attachment {
                    Some(_) => "Someone else may depend on it, and a destroy would undo it".into(),
                    None => format!("{operation} would overwrite it"),
                };
                return Err(
                    Error::new(format!("This {} already exists", self.table.name)).detail(format!(
                        "{harm}. To manage it as it is, import it with the id {:?}.",
                        self.import_id(write.planned)
                    )),
                );
            }
            if self.table.update.is_some() {
                let root = self.shape();
                return Ok(self
                    .send_updates(write, &existing, None, &|name| {
                        root.child(name).field.in_create
                    })
                    .await?
                    .unwrap_or_default());
            }
        }
        let body = reconcile::outgoing(self.shape(), write, Sending::Create, &|field| {
            field.field.in_create
        });
        let mut request = self.caller.request(operation, write.planned, &body, None)?;
        request.creates = true;
        let earlier = self.earlier_namesakes(operation, write.planned).await;
        let answered = (self.caller).exchange(Stage::Create, write.planned, request.clone());
        let response = match answered.await.and_then(Response::or_error) {
            Ok(response) => response,
            Err(error) => return self.recover(error, write.planned, earlier.as_ref()).await,
        };
        let started = self.jobs().started(&request, &response)?;
        let mut sent = match &started {
            Some(started) if started.is_the_answer => Sent::default(),
            _ => self.created(operation, &response, write.planned),
        };
        if let Some(started) = started {
            sent = self
                .await_creation(write, &started, &response, sent)
                .await?;
        }
        if sent.keys.iter().all(Option::is_none) && self.key_in(write.planned).is_none() {
            sent.keys = vec![self.newcomer(write.planned, earlier.as_ref()).await];
        }
        Ok(sent)
    }

    /// What a create's answer says of the object.
    fn created(&self, operation: &Operation, response: &Response, planned: &Value) -> Sent {
        let written = self.written(operation, response);
        let location = response
            .header("location")
            .or(response.header("content-location"))
            .filter(|_| self.table.attachment.is_none());
        let mut keys = vec![
            location.and_then(|link| self.key_in_url(link)),
            self.key_in(&written),
        ];
        let is_ambiguous = (response.json()).is_ok_and(|body| lists_several(operation, &body));
        if keys.iter().all(Option::is_none) && self.key_in(planned).is_none() && !is_ambiguous {
            keys = vec![self.key_beside(operation, response)];
        }
        Sent {
            written,
            keys,
            busy: response.status() == 202,
        }
    }

    /// Looks for the object of a create that may have taken effect, although it ended in `error`.
    async fn recover(
        &self,
        mut error: Error,
        planned: &Value,
        earlier: Option<&Namesakes>,
    ) -> Result<Sent> {
        let is_taken = earlier.is_some_and(|keys| !keys.is_empty());
        if is_taken || !error.detail.contains(UNKNOWN_CREATE) {
            return Err(error);
        }
        let Some(key) = self.newcomer(planned, earlier).await else {
            return Err(error);
        };
        error.detail = error.detail.replace(UNKNOWN_CREATE, "");
        self.context.warn(
            Diagnostic::new(format!("The new {} was found by its name", self.table.name))
                .detail(error.to_string().trim_end())
                .detail("No object had that name before the request, and one has it now. A value that the API shows only in its answer to a create is lost; if you need one, apply with `-replace`."),
        );
        Ok(Sent {
            keys: vec![Some(key)],
            ..Sent::default()
        })
    }

    /// Waits for a create's jobs. `sent` is what its answer held besides them.
    async fn await_creation(
        &mut self,
        write: Write<'_>,
        started: &Started,
        response: &Response,
        sent: Sent,
    ) -> Result<Sent> {
        let beside = sent.keys.iter().flatten().next().cloned();
        let early = beside.clone().or_else(|| self.key_from_job(response));
        let known = early.clone().or_else(|| self.key_in(write.planned));
        self.private.job =
            (known.is_none() && !self.table.key.is_empty()).then(|| started.first.url());
        self.checkpoint(
            Write {
                written: &self.addressed(&sent.written, known.as_deref()),
                ..write
            },
            known.clone(),
        );
        let outcome = self.jobs().finish(started, response).await?;
        let key = outcome
            .as_ref()
            .ok()
            .and_then(|last| self.key_from_job(last));
        // A job that names no object stays in state unless it failed, so that none is made twice.
        if known.is_none() && outcome.is_err() {
            self.context.outcome().saved = None;
        }
        outcome?;
        self.private.job = None;
        Ok(Sent {
            written: sent.written,
            keys: match beside {
                Some(_) => sent.keys,
                None => vec![key.or(early)],
            },
            busy: false,
        })
    }

    /// The object that a POST on its own path would overwrite.
    async fn occupant(&mut self, planned: &Value) -> Result<Option<Found>> {
        self.expects_nothing = true;
        let found = self.fetch(planned).await;
        self.expects_nothing = false;
        found
    }

    /// The object in a write's response. The write is done, so a bad body is no reason to stop.
    pub fn written(&self, operation: &Operation, response: &Response) -> Value {
        let Ok(body) = response.json() else {
            return Value::Null;
        };
        let object = (operation.returns_object && !lists_several(operation, &body))
            .then(|| content(operation, &body).clone());
        let content = &lifted::with_issued(self.table.fields, object.unwrap_or_default(), &body);
        if content.is_null() {
            return Value::Null;
        }
        self.caller
            .attributes(operation, response, content)
            .unwrap_or_else(|_| wire::decode(self.shape(), content, &mut Vec::new()))
    }

    /// A key that is neither in the object's URL nor its documented property.
    fn key_beside(&self, operation: &Operation, response: &Response) -> Option<String> {
        if self.table.key.is_empty() {
            return None;
        }
        let location = response.header("location");
        let in_body = match response.json() {
            Ok(body) if body.is_object() => self.key_from_job(response).or_else(|| {
                let content = content(operation, &body);
                let wanted = [self.table.key.last()?.replace('_', ""), "id".into()];
                let named = |wanted: &String| {
                    content
                        .as_object()?
                        .iter()
                        .find(|(name, _)| name.replace('_', "").eq_ignore_ascii_case(wanted))
                };
                wire::text(wanted.iter().find_map(named)?.1)
            }),
            Ok(body) => wire::text(&body).filter(|_| !body.is_boolean()),
            Err(_) => String::from_utf8(response.bytes().trim_ascii().to_vec())
                .ok()
                .filter(|text| text.len() <= 128 && !text.contains([' ', '<', '{', '\n'])),
        };
        location
            .and_then(url::last_segment)
            .filter(|_| response.status() == 201 && in_body.is_none())
            .or(in_body)
    }

    /// Makes the object part of state as far as it is known, in case nothing more is learnt.
    fn checkpoint(&mut self, write: Write, key: Option<String>) {
        let (state, _, _) = reconcile::after_write(self.shape(), write);
        self.private.memory = reconcile::after_write(
            self.shape(),
            Write {
                answer: &state,
                ..write
            },
        )
        .1;
        self.remember_key(&state, key);
        self.context.save(self.finish(state));
    }

    pub fn keyless(&self) -> Error {
        Error::new(format!("The {} was created, but the API did not say with what id", self.table.name)).detail(format!(
            "No `{}` is in the response's body or Location header, so Terraform cannot manage the object. Find it on the server and import it, after removing from state whatever stands in its place.",
            self.table.key.join(".")
        ))
        .detail("If its list shows a name that tells it from the others, the provider's author can say so with `unique_by` in tfsmith.yaml.")
    }
}

/// Whether an answer that should list the one object written lists others too. Its first may then
/// be someone else's.
fn lists_several(operation: &Operation, body: &serde_json::Value) -> bool {
    let envelope = operation.response_envelope;
    let list = envelope.iter().position(|step| *step == "0");
    let list = list.and_then(|depth| wire::at(body, &envelope[..depth]).as_array());
    list.is_some_and(|items| items.len() > 1)
}
