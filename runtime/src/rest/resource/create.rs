//! Creating an object. From the moment that it has a key it is in state, whatever fails next.

use tokio::time::Instant;

use super::engine::{Engine, Found, Sent, Work};
use super::guards::repeats::Dropped;
use super::guards::takeover::Before;
use crate::provider::{Diagnostic, DiagnosticKind, Error, Result};
use crate::rest::call::missing_operation;
use crate::rest::client::url;
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::jobs::Started;
use crate::rest::reconcile::{self, Sending, Write};
use crate::rest::table::{Operation, Source};
use crate::rest::wire::content;
use crate::rest::{Request, Response, lifted, wire};
use crate::value::Value;

const UNKNOWN_OUTCOME: &str = "The request may have taken effect, so it was not sent again. \
    Look for the object on the server: if it is there, import it before you apply again.";

/// How a create's request ended, if it made an object.
enum Delivery {
    Answered {
        response: Box<Response>,
        is_repeat: bool,
    },
    /// No response names the object, which was found by its name.
    Found { key: String },
}

/// The response that a create's request got.
struct Answer {
    response: Response,
    /// What was there before the first request, if the create had to be repeated.
    before_repeat: Option<Before>,
}

impl Engine<'_> {
    pub async fn create(&mut self, config: &Value, planned: &Value) -> Result<Value> {
        self.private.imported = false;
        let write = Write::create(config, planned);
        let made = self.make(write).await;
        // State must not hold someone else's object, since the next apply would destroy it.
        if let Err(error) = &made
            && matches!(
                error.kind(),
                DiagnosticKind::Occupied | DiagnosticKind::NotOurs
            )
        {
            self.context.outcome().saved = None;
        }
        let (mut sent, address, mut found) = made?;
        let write = Write {
            written: &sent.written,
            ..write
        };
        let root = self.shape();
        let is_left = |name: &str| {
            let field = root.child(name).field;
            let mut names = [name].into_iter().chain(field.twins.map(|(twin, _)| twin));
            let mut parameters = self
                .table
                .create
                .iter()
                .flat_map(|create| create.parameters);
            let is_parameter = parameters.any(
                |parameter| matches!(parameter.source, Source::Attribute([only]) if *only == name),
            );
            !field.in_create && !is_parameter && names.any(|name| !config.get(name).is_null())
        };
        let left: Vec<_> = root
            .fields()
            .map(|field| field.name())
            .filter(|name| is_left(name))
            .collect();
        let key = sent.keys[0].clone();
        let is_left = |name: &str| left.contains(&name);
        if let Some(followed) = self
            .send_updates(write, &found, key.as_deref(), &is_left)
            .await?
        {
            found = self
                .await_object(&address, &sent.keys, followed.work)
                .await?
                .0;
            sent.work = followed.work;
        }
        self.settle(write, found, &sent).await
    }

    /// Sends the create, and reads until the object is ready and known to be the new one. Gives
    /// what the server said, the object's address, and that read.
    async fn make(&mut self, write: Write<'_>) -> Result<(Sent, Value, Found)> {
        let planned = write.planned;
        let (mut sent, answer) = match self
            .caller
            .hooks
            .create(self.caller.client, planned)
            .await?
        {
            Outcome::Done(written) => {
                let keys = vec![self.key_in(&written)];
                (
                    Sent {
                        keys,
                        written,
                        work: Work::Done,
                    },
                    None,
                )
            }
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
        let address = self.checkpoint(
            Write {
                written: &sent.written,
                ..write
            },
            key,
        );
        self.claim(planned, &address)?;
        // This comes after the claim, since other creates are waiting to learn whose the object is.
        if let Some(answer) = &answer
            && let Some(before) = &answer.before_repeat
        {
            self.check_repeat(planned, before, &sent).await;
        }
        let (found, key) = self.await_object(&address, &sent.keys, sent.work).await?;
        let response = answer.as_ref().map(|answer| &answer.response);
        self.require_created(planned, &sent.written, response, &found)?;
        self.private.unconfirmed = false;
        self.save(&address, key.clone());
        sent.keys = vec![key];
        Ok((sent, address, found))
    }

    /// Gives the create's response too, if there was one.
    async fn send_create(&mut self, write: Write<'_>) -> Result<(Sent, Option<Answer>)> {
        let operation = self
            .table
            .create
            .as_ref()
            .ok_or_else(|| missing_operation(self.table.name, "create"))?;
        let before = self.look_before_create(operation, write.planned).await?;
        if let Before::Adopted(existing) = &before
            && self.table.update.is_some()
        {
            let root = self.shape();
            let is_in_create = |name: &str| root.child(name).field.in_create;
            self.require_secrets_kept(write, existing, &is_in_create)?;
            let sent = self
                .send_updates(write, existing, None, &is_in_create)
                .await?;
            return Ok((sent.unwrap_or_default(), None));
        }
        let body = reconcile::outgoing(self.shape(), write, Sending::Create, &|field| {
            field.field.in_create
        });
        let mut request = self.caller.request(operation, write.planned, &body, None)?;
        request.creates = true;
        let (response, is_repeat) = match self.deliver(&request, write.planned, &before).await? {
            Delivery::Answered {
                response,
                is_repeat,
            } => (*response, is_repeat),
            Delivery::Found { key } => {
                let keys = vec![Some(key)];
                return Ok((
                    Sent {
                        keys,
                        ..Sent::default()
                    },
                    None,
                ));
            }
        };
        let started = self.jobs().started(&request, &response)?;
        let mut sent = match &started {
            Some(started) if started.is_the_answer => Sent::default(),
            _ => self.created(operation, &response, write.planned),
        };
        self.require_new(operation, &response, write.planned, &sent, &before)?;
        if let Some(started) = started {
            sent = self
                .await_creation(write, &started, &response, sent)
                .await?;
            self.require_new(operation, &response, write.planned, &sent, &before)?;
        }
        if sent.keys.iter().all(Option::is_none)
            && self.key_in(write.planned).is_none()
            && let Before::Listed(earlier) = &before
        {
            sent.keys = vec![self.newcomer(write.planned, Some(earlier)).await];
        }
        let answer = Answer {
            response,
            before_repeat: is_repeat.then_some(before),
        };
        Ok((sent, Some(answer)))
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
            work: Work::after(response),
        }
    }

    /// Sends the create. If that may have taken effect although it failed, looks for the object, and
    /// sends the create again only on proof that there is none.
    async fn deliver(
        &self,
        request: &Request,
        planned: &Value,
        before: &Before,
    ) -> Result<Delivery> {
        // The client has already retried a request that is safe to repeat.
        let may_repeat = self.run.repeats_creates && !request.is_repeatable();
        let mut repeats = 0;
        loop {
            let outcome = (self.caller)
                .exchange(Stage::Create, planned, request.clone())
                .await;
            let (failed, dropped) = (Instant::now(), Dropped::of(&outcome));
            let error = match outcome.and_then(Response::or_error) {
                Ok(response) => {
                    return Ok(Delivery::Answered {
                        response: response.into(),
                        is_repeat: repeats > 0,
                    });
                }
                Err(error) => error,
            };
            let is_open = matches!(
                error.kind(),
                DiagnosticKind::UnknownOutcome | DiagnosticKind::Unanswered
            );
            // A repeat may be refused because an earlier request took effect after all.
            if !is_open && repeats == 0 {
                return Err(error);
            }
            if let Some(key) = self.lost_object(planned, before).await {
                self.warn_of_lost_answer(&error);
                return Ok(Delivery::Found { key });
            }
            if !is_open {
                return Err(error.detail("This request was a retry. An earlier request failed, and the API showed no new object after it."));
            }
            let Some(Dropped {
                most_repeats,
                pause,
            }) = dropped.filter(|_| may_repeat)
            else {
                return Err(error.detail(UNKNOWN_OUTCOME));
            };
            let pause = pause.saturating_sub(failed.elapsed());
            if !self.made_nothing(planned, before, pause).await {
                return Err(error.detail(UNKNOWN_OUTCOME));
            }
            let api = self.caller.client.api;
            if repeats >= api.max_retries.unwrap_or(most_repeats) {
                return Err(error.detail(format!(
                    "The API shows no new {}, so it is safe to apply again. The provider's `{}` sets how often a create is repeated; here that was {repeats}.",
                    self.table.name,
                    api.settings.controls.name("max_retries"),
                )));
            }
            repeats += 1;
            (self.context).progress(&format!(
                "{} created nothing, and is sent again",
                request.label
            ));
        }
    }

    fn warn_of_lost_answer(&self, error: &Error) {
        self.context.warn(
            Diagnostic::new(format!("The new {} was found by its name", self.table.name))
                .detail(error.to_string().trim_end())
                .detail("No object had that name before the request, and one has it now. Any value that the API returns only in its response to a create is lost; if you need such a value, apply with `-replace`."),
        );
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
            work: Work::Done,
        })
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
    fn checkpoint(&mut self, write: Write, key: Option<String>) -> Value {
        let (state, _, _) = reconcile::after_write(self.shape(), write);
        let answer = &state;
        self.private.memory = reconcile::after_write(self.shape(), Write { answer, ..write }).1;
        self.private.unconfirmed = true;
        self.save(&state, key);
        state
    }

    fn save(&mut self, state: &Value, key: Option<String>) {
        self.remember_key(state, key);
        self.context.save(self.finish(state.clone()));
    }

    pub fn keyless(&self) -> Error {
        Error::new(format!("The {} was created, but the API did not return its id", self.table.name)).detail(format!(
            "No `{}` is in the response's body or Location header, so Terraform cannot manage the object. Remove this resource from state if it is there, then find the object on the server and import it.",
            self.table.key.join(".")
        ))
        .detail("If the list shows a name that identifies the new object, the provider's author can say so with `unique_by` in tfsmith.yaml.")
        .of_kind(DiagnosticKind::Unreadable)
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
