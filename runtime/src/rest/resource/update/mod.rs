//! Changing an object, and settling state after any write.

mod calls;
pub mod removals;
mod send;
mod turns;

use super::Engine;
use super::read::Found;
use crate::provider::{Diagnostic, Error, Result};
use crate::rest::client::retry::backoff;
use crate::rest::hooks::Outcome;
use crate::rest::reconcile::{self, Fate, Ignored, Removals, Sending, Shape, Write};
use crate::rest::table::UpdateStyle;
use crate::value::{NULL, Value};

/// Reads that an apparently ignored write gets, since a read may lag: about a second's worth, or a
/// minute's if the server said that it was busy.
const SETTLING_READS: u32 = 4;
const BUSY_SETTLING_READS: u32 = 14;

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
        let removals = removals::find(self.table, config, prior, &self.private.memory);
        let (old_key, memory) = (self.key(prior), removals.released(&self.private.memory));
        let before = self.current(prior, old_key.as_deref()).await?;
        self.note_old_failure(&before);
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
        let is_changed = |name: &str| is_changed(root, write, name);
        let outcome = self
            .caller
            .hooks
            .update(self.caller.client, planned, prior)
            .await?;
        let is_generated = matches!(outcome, Outcome::Generated);
        let sent = match outcome {
            Outcome::Done(()) => None,
            Outcome::Generated => {
                (self.send_updates(write, &before, old_key.as_deref(), &is_changed)).await?
            }
        };
        let mut sent = match sent {
            Some(sent) => sent,
            None => Sent {
                keys: (self.keys_after_update(write, &is_changed, old_key.clone(), prior)).await,
                ..Sent::default()
            },
        };
        let (mut found, key) = self.await_update(write, &before, &sent).await?;
        self.note_new_key(planned, old_key.as_deref(), key.as_deref());
        sent.keys = vec![key.clone()];
        if is_generated
            && !sent.busy
            && self.should_restate(write, &found, &removals)
            && let Some(mut call) = calls::main_call(self.table, &is_changed)
        {
            call.how = Sending::Restate;
            // The object has its new name by now.
            (call.covered).retain(|name| !root.child(name).field.sent_if_changed);
            let address = self.addressed(planned, key.as_deref());
            match self.send(&call, write, &found, &address).await {
                Ok(again) => found = self.await_object(planned, &sent.keys, again.busy).await?.0,
                // The rest of the update is done, so state must have it.
                Err(error) => self.context.warn(
                    Diagnostic::new("A second request, to clear what the first left, failed")
                        .detail(error.to_string()),
                ),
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

    /// Many a PUT keeps what it is not sent, and there may be another way to clear that.
    fn should_restate(&self, write: Write, found: &Found, removals: &Removals) -> bool {
        let is_put = self.table.update_style == UpdateStyle::Full
            && (self.table.update).is_some_and(|update| update.method == "PUT");
        let write = Write {
            answer: &found.object,
            ..write
        };
        let has_other_way = |ignored: &Ignored| {
            matches!(
                removals.fate(&ignored.path),
                Some(Fate::Cleared | Fate::Emptied)
            )
        };
        is_put
            && reconcile::after_write(self.shape(), write)
                .2
                .iter()
                .any(has_other_way)
    }

    async fn current(&self, state: &Value, key: Option<&str>) -> Result<Found> {
        self.fetch(&self.addressed(state, key))
            .await?
            .ok_or_else(|| {
                Error::new(format!("The {} no longer exists", self.table.name))
                    .detail("It was deleted after the plan was made. Plan again to create it anew.")
            })
    }

    /// Reads again for a while, as long as a write that `counts` seems to have been ignored.
    async fn await_stored(
        &mut self,
        write: Write<'_>,
        mut found: Found,
        keys: &[Option<String>],
        busy: bool,
        counts: &(dyn Fn(&Ignored) -> bool + Sync),
    ) -> Result<Found> {
        let most = match busy {
            true => BUSY_SETTLING_READS,
            false => SETTLING_READS,
        };
        for reads in 1..most {
            let answer = &found.object;
            let (_, _, ignored) = reconcile::after_write(self.shape(), Write { answer, ..write });
            let pause = self.caller.client.pause(backoff(reads), "a later read");
            if !ignored.iter().any(counts) || pause.await.is_err() {
                break;
            }
            found = self.await_object(write.planned, keys, false).await?.0;
        }
        Ok(found)
    }

    /// Makes the new state from a write and the read after it, and warns of what was ignored.
    pub async fn settle(&mut self, write: Write<'_>, found: Found, sent: &Sent) -> Result<Value> {
        let found = (self.await_stored(write, found, &sent.keys, sent.busy, &|_| true)).await?;
        let answer = &found.object;
        let (state, mut memory, ignored) =
            reconcile::after_write(self.shape(), Write { answer, ..write });
        let removals = removals::find(self.table, write.config, write.prior, write.memory);
        for ignored in ignored {
            // Trying again would do no better, so the value is the server's from now on.
            let is_final = matches!(
                removals.fate(&ignored.path),
                Some(Fate::LeftOut | Fate::Emptied)
            );
            if is_final {
                memory.release(ignored.path.steps());
            }
            self.context.warn(warning(ignored, is_final));
        }
        self.private.memory = memory;
        self.remember_key(&state, sent.keys.first().cloned().flatten());
        Ok(state)
    }
}

/// Whether the plan asks for something new in the top-level attribute `name`.
fn is_changed(root: Shape, write: Write, name: &str) -> bool {
    let field = root.child(name);
    let is_new_version = |(_, version)| write.planned.get(version) != write.prior.get(version);
    let own = write.child(name);
    let is_asked = own.planned != own.prior || own.config.is_null() && field.field.variant;
    !field.fixed
        && (field.field.twins.is_some_and(is_new_version)
            || is_asked && reconcile::changes(field, own.config, own.prior, own.memory))
}

fn warning(
    Ignored {
        path,
        held,
        removed,
    }: Ignored,
    is_final: bool,
) -> Diagnostic {
    let held = match held {
        Some(held) => crate::provider::secrets::redact(&serde_json::Value::from(&held).to_string())
            .chars()
            .take(500)
            .collect(),
        None => "another value, which is sensitive".to_owned(),
    };
    if is_final {
        return Diagnostic::new(format!("`{path}` was removed, but keeps its value"))
            .detail(format!("The API still holds {held}. Either that is its default, or it keeps what an update leaves out. To change it, set it to the value that you want."))
            .detail(removals::REMEDY)
            .at(path);
    }
    let remedy = match removed {
        true => removals::REMEDY,
        false => {
            "The provider's author can set its `equivalence` or `unordered` in tfsmith.yaml, or `forces_replacement` if no update can change it."
        }
    };
    Diagnostic::new(format!("The API did not store `{path}` as configured"))
        .detail(format!("It accepted the request, but holds {held}. The next plan will show the difference."))
        .detail("If that is the API's way of spelling or defaulting the value, write the same in the configuration.")
        .detail(remedy)
        .at(path)
}
