//! Sending one call of an update.

use std::collections::BTreeSet;

use super::calls::Call;
use super::removals;
use crate::provider::{Diagnostic, Error, Result};
use crate::rest::hooks::Stage;
use crate::rest::reconcile::undeclared::{self, Limits, UNDECLARED};
use crate::rest::reconcile::{self, Fate, Held, Sending, Shape, Write};
use crate::rest::resource::engine::{Engine, Found, Sent};
use crate::rest::table::{Operation, Place, Source, UpdateStyle};
use crate::rest::{Request, Response, wire};
use crate::value::Value;

/// How often an update is rebuilt when the object changes between our read and our write.
const CONFLICTS: u32 = 3;
/// How many refusals may each name undeclared properties, before all of those are left out.
const REFUSALS: u32 = 8;

/// The undeclared properties that the server would not take back, whatever its document allows.
#[derive(Default)]
struct Refused {
    names: BTreeSet<String>,
    times: u32,
    /// Those that were left out although no refusal named them.
    unnamed: BTreeSet<String>,
}

impl Refused {
    fn learn(&mut self, sent: BTreeSet<String>, refusal: &Response) {
        let text = refusal.text();
        let is_part_of_a_name = |c: char| c.is_alphanumeric() || c == '_';
        let is_named = |name: &&String| {
            text.match_indices(*name).any(|(start, _)| {
                !text[..start].ends_with(is_part_of_a_name)
                    && !text[start + name.len()..].starts_with(is_part_of_a_name)
            })
        };
        let named: Vec<_> = sent.iter().filter(is_named).cloned().collect();
        self.times += 1;
        if named.is_empty() || self.times > REFUSALS {
            self.names.extend(sent.iter().cloned());
            self.unnamed = sent;
        } else {
            self.names.extend(named);
        }
    }

    fn warning(&self, operation: &Operation) -> Option<Diagnostic> {
        let names: Vec<_> = self.unnamed.iter().map(String::as_str).collect();
        (!names.is_empty()).then(|| {
            Diagnostic::new("The update left out properties that the API does not describe")
                .detail(format!("{operation} was refused when it sent back `{}` as the API had returned them, and accepted without them. If the API stores those properties, their values may be lost.", names.join("`, `")))
                .detail("If the API never accepts such properties, the provider's author can give the request's schema `additionalProperties: false` in an overlay.")
        })
    }
}

impl Engine<'_> {
    pub(super) async fn send(
        &self,
        call: &Call,
        write: Write<'_>,
        before: &Found,
        address: &Value,
    ) -> Result<Sent> {
        let operation = call.operation;
        let (mut newer, mut conflicts, mut refused) = (None, 0, Refused::default());
        loop {
            let before: &Found = newer.as_ref().unwrap_or(before);
            let held = self.with_undeclared(call, before, &refused.names)?;
            let write = Write {
                before: &held,
                ..write
            };
            let body = self.body(call, write);
            let tag = before.entity_tag.as_deref();
            let request = self.request(call, address, &body, before, conflicts > 0)?;
            let response = self
                .caller
                .exchange(Stage::Update, write.planned, request.clone())
                .await?;
            if matches!(response.status(), 412 | 428) && tag.is_some() && conflicts < CONFLICTS {
                conflicts += 1;
                newer = Some(self.current(address, None).await?);
                continue;
            }
            if matches!(response.status(), 400 | 422) {
                let sent = undeclared::names(self.shape(), &body);
                if !sent.is_subset(&refused.names) {
                    refused.learn(sent, &response);
                    continue;
                }
                return (response.or_error().map(|_| Sent::default()))
                    .map_err(|error| self.with_removals(error, write));
            }
            let response = response.or_error()?;
            if let Some(warning) = refused.warning(operation) {
                self.context.warn(warning);
            }
            let started = self.jobs().started(&request, &response)?;
            let written = if started.is_some_and(|job| job.is_the_answer) {
                Value::Null
            } else {
                self.written(operation, &response)
            };
            return Ok(Sent {
                written,
                keys: Vec::new(),
                work: self.await_write(&request, &response).await?,
            });
        }
    }

    pub fn body(&self, call: &Call, write: Write) -> Value {
        let is_covered = |field: Shape| call.covered.contains(&field.name());
        let mut body = reconcile::outgoing(self.shape(), write, call.how, &is_covered);
        // A patch keeps what it leaves out, so it restates no value that lacks a masked secret.
        let is_patch = call.how == Sending::Patch
            || call.how == Sending::Restate && call.operation.method == "PATCH";
        if is_patch {
            let object = Held {
                shown: write.before,
                sent: &body,
                prior: write.prior,
                memory: write.memory,
            };
            let is_spared = |name: &str| {
                !call.changed.contains(&name)
                    && !self.shape().child(name).field.always_sent
                    && !reconcile::dropped_secrets(self.shape(), object, call.how, &[name])
                        .is_empty()
            };
            let mut entries = body.entries().clone();
            entries.retain(|name, _| !is_spared(name.as_str()));
            body = Value::Object(entries);
        }
        if let (Some(half), [name]) = (call.operation.elements, &call.covered[..]) {
            let list = self.shape().child(name);
            body.set(name, Value::List(reconcile::elements(list, write, half)));
        }
        for name in call.operation.sends {
            if let Some(value) = reconcile::required(self.shape().child(name), write, call.how) {
                body.set(name, value);
            }
        }
        body
    }

    fn request(
        &self,
        call: &Call,
        address: &Value,
        body: &Value,
        before: &Found,
        has_conflicted: bool,
    ) -> Result<Request> {
        let parameter = |source| {
            let mut parameters = call.operation.parameters.iter();
            parameters.find(|parameter| parameter.source == source)
        };
        let entity_tag = before.entity_tag.as_deref();
        let mut request = (self.caller).request_against(
            call.operation,
            address,
            body,
            entity_tag,
            &before.json,
        )?;
        if let Some(mask) = parameter(Source::UpdateMask) {
            let changed = call
                .changed
                .iter()
                .filter(|name| call.covered.contains(name));
            let fields = changed.map(|name| self.shape().child(name));
            let properties = fields.flat_map(|field| match field.field.variant {
                true => field.fields().collect(),
                false => vec![field],
            });
            let mut names = Vec::new();
            for field in properties {
                let maps = [body, &before.object].map(|object| object.get(field.name()).entries());
                let keys = maps
                    .into_iter()
                    .flat_map(|map| map.keys().map(String::as_str));
                match field.field.rest {
                    true => names.extend(keys.collect::<BTreeSet<_>>()),
                    false => names.push(field.field.wire),
                }
            }
            match mask.place {
                Place::Header => request.set_header(mask.name, &names.join(",")),
                Place::Body => request.set_property(mask.name, names.join(",").into()),
                _ => request.set_query(mask.name, &names.join(",")),
            }
        }
        // Documents often leave out that the server wants the tag back.
        if let Some(tag) = entity_tag
            && has_conflicted
            && parameter(Source::EntityTag).is_none()
        {
            request.set_header("if-match", tag);
        }
        Ok(request)
    }

    /// The object as it was read, with the undeclared properties that this call may send back.
    fn with_undeclared(
        &self,
        call: &Call,
        found: &Found,
        refused: &BTreeSet<String>,
    ) -> Result<Value> {
        let is_bare = (self.table.read.as_ref()).is_some_and(|read| read.returns_only.is_some());
        if !found.json.is_object() || is_bare {
            return Ok(found.object.clone());
        }
        // Decoded anew, since a hook's transform may have reordered a list.
        let mut object = wire::decode(self.shape(), &found.json, &mut Vec::new());
        let limits = Limits {
            allowed: call.operation.undeclared,
            withheld: call.operation.withheld,
            moves: call.operation.moves,
        };
        undeclared::attach(self.shape(), &mut object, &found.json, limits, refused);
        (self.caller.hooks.transforms()).inward(self.shape(), &mut object)?;
        let read_apart = self.table.extras.iter().filter(|e| e.read.is_some());
        for name in read_apart.flat_map(|extra| extra.attributes) {
            object.set(name, found.object.get(name).clone());
        }
        if !call.is_main || self.table.update_style != UpdateStyle::Full {
            object.set(UNDECLARED, Value::Null);
        }
        Ok(object)
    }

    /// A refusal may be of a value that the user did not write, so it says which those were.
    fn with_removals(&self, error: Error, write: Write) -> Error {
        let found = removals::find(self.table, write.config, write.prior, write.memory);
        let cleared: Vec<_> = (found.0.iter())
            .filter(|removal| !matches!(removal.fate, Fate::Done | Fate::Stays | Fate::Fixed))
            .map(|removal| removal.path.to_string())
            .collect();
        match cleared.join("`, `") {
            names if names.is_empty() => error,
            names => error.detail(format!(
                "The update also tried to clear `{names}`. If that is what the API refuses, set a value instead. {}",
                removals::REMEDY
            )),
        }
    }
}
