//! Changing an object, and settling state after any write.

use super::Engine;
use super::read::Found;
use crate::provider::{Diagnostic, Error, Result};
use crate::rest::client::retry::backoff;
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::reconcile::{self, Ignored, Sending, Shape, Write};
use crate::rest::table::{Body, Operation, Place, Source, UpdateStyle};
use crate::value::{NULL, Value};

/// Reads that an apparently ignored write gets, since a read may lag: about a second's worth, or a
/// minute's if the server said that it was busy.
const SETTLING_READS: u32 = 4;
const BUSY_SETTLING_READS: u32 = 14;
/// How often an update is rebuilt when the object changes between our read and our write.
const CONFLICTS: u32 = 3;

/// What the server said to a write.
#[derive(Default)]
pub struct Sent {
    pub written: Value,
    /// The keys that the object may now have, likeliest first.
    pub keys: Vec<Option<String>>,
    pub busy: bool,
}

impl Engine<'_> {
    pub async fn update(
        &mut self,
        config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Result<Value> {
        let (old_key, memory) = (self.key(prior), self.private.memory.clone());
        let before = self.current(prior, old_key.as_deref()).await?;
        let write = Write {
            config,
            planned,
            prior,
            memory: &memory,
            before: &before.object,
            written: &NULL,
            answer: &NULL,
        };
        let root = self.shape();
        let is_changed = |name: &str| {
            let twins = root
                .child(name)
                .field
                .twins
                .filter(|_| !root.child(name).fixed);
            if twins.is_some_and(|(_, version)| planned.get(version) != prior.get(version)) {
                return true;
            }
            let (
                field,
                Write {
                    config,
                    planned,
                    prior,
                    memory,
                    ..
                },
            ) = (root.child(name), write.child(name));
            let asked = if config.is_null() {
                planned.is_unknown() || field.field.variant
            } else {
                planned != prior
            };
            asked && !field.fixed && reconcile::changes(field, config, prior, memory)
        };
        let outcome = self
            .caller
            .hooks
            .update(self.caller.client, planned, prior)
            .await?;
        let is_generated = matches!(outcome, Outcome::Generated);
        let mut sent = match outcome {
            Outcome::Done(()) => Sent::default(),
            Outcome::Generated => self
                .send_updates(write, &before, old_key.as_deref(), &is_changed)
                .await?
                .unwrap_or_default(),
        };
        // After a rename the object is under its new key, unless the server passed that over.
        let renamed = self
            .key_in(planned)
            .filter(|key| Some(key) != self.key_in(prior).as_ref());
        sent.keys = match renamed {
            Some(key) if self.table.key.first().is_some_and(|name| is_changed(name)) => {
                vec![
                    self.key_in(&sent.written).or(Some(key.clone())),
                    Some(key),
                    old_key,
                ]
            }
            _ => vec![old_key],
        };
        sent.keys.dedup();
        if sent.keys.len() > 1 {
            self.private.key.clone_from(&sent.keys[0]);
            self.context.save(self.finish(prior.clone()));
        }
        let (mut found, key) = self.await_object(planned, &sent.keys, sent.busy).await?;
        sent.keys = vec![key.clone()];
        // Many a PUT keeps what it is not sent.
        let is_put = self
            .table
            .update
            .is_some_and(|update| update.method == "PUT")
            && self.table.update_style == UpdateStyle::Full;
        let ignored = || {
            reconcile::after_write(
                self.shape(),
                Write {
                    answer: &found.object,
                    ..write
                },
            )
            .2
        };
        if is_generated && is_put && !sent.busy && ignored().iter().any(|ignored| ignored.removed) {
            self.restates = true;
            // The server may refuse an empty value. The warning then says what remains.
            if let Ok(Some(again)) = self
                .send_updates(write, &found, key.as_deref(), &is_changed)
                .await
            {
                found = self.await_object(planned, &sent.keys, again.busy).await?.0;
            }
        }
        self.settle(
            Write {
                written: &sent.written,
                ..write
            },
            found,
            &sent,
        )
        .await
    }

    async fn current(&self, state: &Value, key: Option<&str>) -> Result<Found> {
        self.fetch(&self.addressed(state, key))
            .await?
            .ok_or_else(|| {
                Error::new(format!("The {} no longer exists", self.table.name))
                    .detail("It was deleted after the plan was made. Plan again to create it anew.")
            })
    }

    /// Sends the calls that cover the `wanted` top-level attributes. `None` if none does.
    pub async fn send_updates(
        &self,
        write: Write<'_>,
        before: &Found,
        key: Option<&str>,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Option<Sent>> {
        let mut sent = None;
        let address = self.addressed(write.planned, key);
        // Extra calls go first, as the main one may change the key.
        for extra in self
            .table
            .extras
            .iter()
            .filter(|extra| extra.attributes.iter().any(|name| wanted(name)))
        {
            let Some(operation) = &extra.write else {
                continue;
            };
            let covered = |field: Shape| extra.attributes.contains(&field.name());
            let busy = self
                .send_update(
                    operation,
                    UpdateStyle::Configured,
                    write,
                    before,
                    &address,
                    [&covered, &covered],
                )
                .await?
                .busy;
            sent = Some(Sent {
                busy,
                ..Sent::default()
            });
        }
        let Some(operation) = &self.table.update else {
            return Ok(sent);
        };
        let is_parameter = |name| {
            operation.parameters.iter().any(|p| {
                p.place != Place::Path
                    && matches!(p.source, Source::Attribute([only]) if *only == name)
            })
        };
        if self.shape().fields().any(|field| {
            (field.field.in_update || is_parameter(field.name())) && wanted(field.name())
        }) {
            let style = self.table.update_style;
            let covered = |field: Shape| {
                field.field.in_update
                    && (style != UpdateStyle::Changed
                        || field.field.always_sent
                        || wanted(field.name()))
            };
            sent = Some(
                self.send_update(
                    operation,
                    style,
                    write,
                    before,
                    &address,
                    [&covered, &|field| covered(field) && wanted(field.name())],
                )
                .await?,
            );
        }
        Ok(sent)
    }

    /// `covered` chooses the attributes of the body, and `changed` those of an update mask.
    async fn send_update(
        &self,
        operation: &Operation,
        style: UpdateStyle,
        write: Write<'_>,
        before: &Found,
        address: &Value,
        [covered, changed]: [&(dyn Fn(Shape) -> bool + Sync); 2],
    ) -> Result<Sent> {
        let how = match (operation.body, style) {
            (_, UpdateStyle::Full) if operation.method == "PUT" && !self.restates => {
                Sending::Replace
            }
            (_, UpdateStyle::Full) => Sending::Restate,
            (Some(Body::MergePatch | Body::Form | Body::IndexedForm), _) => Sending::Merge,
            _ => Sending::Patch,
        };
        let conditional = operation
            .parameters
            .iter()
            .any(|parameter| parameter.source == Source::EntityTag);
        let (mut newer, mut conflicts) = (None, 0);
        loop {
            let before: &Found = newer.as_ref().unwrap_or(before);
            let body = reconcile::outgoing(
                self.shape(),
                Write {
                    before: &before.object,
                    ..write
                },
                how,
                covered,
            );
            let mut request =
                self.caller
                    .request(operation, address, &body, before.entity_tag.as_deref())?;
            if let Some(mask) = operation
                .parameters
                .iter()
                .find(|parameter| parameter.source == Source::UpdateMask)
            {
                let fields = self.shape().fields().filter(|field| changed(*field));
                let properties = fields.flat_map(|field| {
                    if field.field.variant {
                        field.fields().collect()
                    } else {
                        vec![field]
                    }
                });
                let names = properties
                    .map(|field| field.field.wire)
                    .collect::<Vec<_>>()
                    .join(",");
                match mask.place {
                    Place::Header => request.set_header(mask.name, &names),
                    _ => request.set_query(mask.name, &names),
                }
            }
            // Documents often leave out that the server wants the tag back.
            if let Some(tag) = before
                .entity_tag
                .as_ref()
                .filter(|_| conflicts > 0 && !conditional)
            {
                request.set_header("if-match", tag);
            }
            let response = self
                .caller
                .exchange(Stage::Update, write.planned, request.clone())
                .await?;
            if matches!(response.status(), 412 | 428)
                && before.entity_tag.is_some()
                && conflicts < CONFLICTS
            {
                conflicts += 1;
                newer = Some(self.current(address, None).await?);
                continue;
            }
            let response = response.or_error()?;
            let is_job = self.jobs().request(&request, &response)?.is_some();
            let written = if is_job {
                Value::Null
            } else {
                self.written(operation, &response)
            };
            return Ok(Sent {
                written,
                keys: Vec::new(),
                busy: self.await_write(&request, &response).await?,
            });
        }
    }

    /// Makes the new state from a write and the read after it, and warns of what was ignored.
    pub async fn settle(
        &mut self,
        write: Write<'_>,
        mut found: Found,
        sent: &Sent,
    ) -> Result<Value> {
        let most = if sent.busy {
            BUSY_SETTLING_READS
        } else {
            SETTLING_READS
        };
        let mut reads = 1;
        loop {
            let (state, memory, ignored) = reconcile::after_write(
                self.shape(),
                Write {
                    answer: &found.object,
                    ..write
                },
            );
            if !ignored.is_empty()
                && reads < most
                && self
                    .caller
                    .client
                    .pause(backoff(reads), "a later read")
                    .await
                    .is_ok()
            {
                found = self.await_object(write.planned, &sent.keys, false).await?.0;
                reads += 1;
                continue;
            }
            ignored
                .into_iter()
                .for_each(|ignored| self.context.warn(warning(ignored)));
            self.private.memory = memory;
            self.remember_key(&state, sent.keys.first().cloned().flatten());
            return Ok(state);
        }
    }
}

fn warning(Ignored { path, held, .. }: Ignored) -> Diagnostic {
    let held = match held {
        Some(held) => crate::provider::secrets::redact(&serde_json::Value::from(&held).to_string())
            .chars()
            .take(500)
            .collect(),
        None => "another value, which is sensitive".to_owned(),
    };
    Diagnostic::new(format!("The API did not store `{path}` as configured"))
        .detail(format!("It accepted the request, but holds {held}. The next plan will show the difference."))
        .detail("If that is the API's way of spelling or defaulting the value, write the same in the configuration.")
        .at(path)
}
