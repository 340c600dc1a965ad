//! The state after a write, and the warnings for what the server did not store.

use super::calls::{Call, is_json};
use super::change::is_changed;
use super::removals;
use crate::provider::{Diagnostic, DiagnosticKind, Result};
use crate::rest::client::retry::backoff;
use crate::rest::reconcile::{self, Fate, Ignored, Memory, Write};
use crate::rest::resource::engine::{Engine, Found, Sent, Work};
use crate::rest::resource::guards::replacement;
use crate::rest::wire;
use crate::value::{Step, Value};

/// Reads that an apparently ignored write gets, since a read may lag: about a second's worth, or a
/// minute's if the server said that it was busy.
const SETTLING_READS: u32 = 4;
const BUSY_SETTLING_READS: u32 = 14;

fn most_reads(work: Work) -> u32 {
    match work {
        Work::Done => SETTLING_READS,
        Work::UnderWay | Work::Unseen => BUSY_SETTLING_READS,
    }
}

impl Engine<'_> {
    /// The state that a write and the read after it give, its memory, and what was ignored.
    pub(super) fn judge(&self, write: Write, found: &Found) -> (Value, Memory, Vec<Ignored>) {
        let nulls = &wire::nulls(self.shape(), &found.json);
        reconcile::after_write(
            self.shape(),
            Write {
                answer: &found.object,
                nulls,
                ..write
            },
        )
    }

    /// Reads again for a while, as long as the write of an attribute that `counts` seems to have
    /// been ignored.
    pub(super) async fn await_stored(
        &mut self,
        write: Write<'_>,
        mut found: Found,
        (keys, work): (&[Option<String>], Work),
        counts: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Found> {
        let is_counted = |ignored: &Ignored| matches!(ignored.path.steps().first(), Some(Step::Attribute(name)) if counts(name));
        let mut reads = 1;
        let is_stored = loop {
            let is_stored = !self.judge(write, &found).2.iter().any(is_counted);
            let pause = self.caller.client.pause(backoff(reads), "a later read");
            if is_stored || reads == most_reads(work) || pause.await.is_err() {
                break is_stored;
            }
            found = self.await_object(write.planned, keys, Work::Done).await?.0;
            reads += 1;
        };
        if work == Work::Unseen && !write.prior.is_null() {
            let is_asked = |name: &str| counts(name) && is_changed(self.shape(), write, name);
            self.require_job_shown(write, &found, is_stored, &is_asked)?;
        }
        Ok(found)
    }

    /// Reads again for a while, until the object shows the value that `call` sets, if it sets one.
    pub(super) async fn await_switch(
        &mut self,
        call: &Call,
        write: Write<'_>,
        mut found: Found,
        (keys, work): (&[Option<String>], Work),
    ) -> Result<Found> {
        let (Some(json), [name]) = (call.operation.sets, &call.changed[..]) else {
            return Ok(found);
        };
        for reads in 1..most_reads(work) {
            if is_json(self.shape().child(name), found.object.get(name), json) {
                break;
            }
            (self.caller.client.pause(backoff(reads), "a later read")).await?;
            found = self.await_object(write.planned, keys, Work::Done).await?.0;
        }
        Ok(found)
    }

    /// Makes the new state from a write and the read after it, and warns of what was ignored.
    pub async fn settle(&mut self, write: Write<'_>, found: Found, sent: &Sent) -> Result<Value> {
        let found = (self.await_stored(write, found, (&sent.keys, sent.work), &|_| true)).await?;
        let (state, mut memory, ignored) = self.judge(write, &found);
        let removals = removals::find(self.table, write.config, write.prior, write.memory);
        let has_ignored = !ignored.is_empty();
        for ignored in ignored {
            // Trying again would do no better, so the value is the server's from now on.
            let is_final = matches!(
                removals.fate(&ignored.path),
                Some(Fate::LeftOut | Fate::Emptied)
            );
            if is_final {
                memory.release(ignored.path.steps());
            }
            self.context
                .warn(warning(ignored, is_final).of_kind(DiagnosticKind::IgnoredWrite));
        }
        self.private.memory = memory;
        if write.prior.is_null() && has_ignored {
            // Another create would be given the same values, so a replacement could never settle.
            let shown =
                reconcile::refresh(self.shape(), &state, &found.object, &self.private.memory).0;
            replacement::note_drift(self.shape(), [&state, &shown], true, &mut self.private);
        }
        self.remember_key(&state, sent.keys.first().cloned().flatten());
        Ok(state)
    }
}

fn warning(
    Ignored {
        path,
        held,
        dropped,
        removed,
    }: Ignored,
    is_final: bool,
) -> Diagnostic {
    let held = held
        .as_deref()
        .unwrap_or("another value, which is sensitive");
    if is_final {
        return Diagnostic::new(format!("`{path}` was removed, but keeps its value"))
            .detail(format!("The API still holds {held}. Either that is the API's default, or the API keeps what an update omits. To change it, set the attribute to the value that you want."))
            .detail(removals::REMEDY)
            .at(path);
    }
    let remedy = match (removed, dropped) {
        (true, _) => removals::REMEDY,
        (false, true) => {
            "If the API stores the value and never returns it, the provider's author can give the attribute `returned: false` in tfsmith.yaml."
        }
        (false, false) => {
            "The provider's author can set the attribute's `equivalence` or `unordered` in tfsmith.yaml, or `forces_replacement` if no update can change it."
        }
    };
    Diagnostic::new(format!("The API did not store `{path}` as configured"))
        .detail(format!("The API accepted the request, but holds {held}. The next plan will show the difference."))
        .detail("If that is the API's way of spelling or defaulting the value, write the API's value in the configuration.")
        .detail(remedy)
        .at(path)
}
