//! Reading an object after a write, until the server has caught up with it.

use std::time::Duration;

use tokio::time::Instant;

use super::engine::{Engine, Found, Sent, Work};
use crate::provider::{Diagnostic, DiagnosticKind, Error, Result};
use crate::rest::progress::{self, Progress, progress};
use crate::rest::reconcile::Write;
use crate::rest::waiting::Waiting;
use crate::value::Value;

/// How long a written object may take to become readable, when the server has not said it is busy.
const APPEARANCE: Duration = Duration::from_secs(60);
/// How long reads may go on showing the old object, after an update that answered with the new.
const PROVEN_LAG: Duration = Duration::from_secs(30);
/// The same after an update that showed nothing, and so may simply have been ignored.
const POSSIBLE_LAG: Duration = Duration::from_secs(6);

impl<'a> Engine<'a> {
    pub fn waiting(&self, aim: &str) -> Waiting<'a> {
        Waiting::new(self.caller.client, format!("the {} {aim}", self.table.name))
    }

    /// Reads an object after a write, under the first of `keys` that finds it, until it is there
    /// and ready.
    pub async fn await_object(
        &mut self,
        object: &Value,
        keys: &[Option<String>],
        work: Work,
    ) -> Result<(Found, Option<String>)> {
        let busy = work != Work::Done;
        self.may_be_respelled = true;
        let (mut started, status) = (Instant::now(), self.table.wait.as_ref());
        let (mut appearing, mut settling) = (
            self.waiting("to become readable"),
            self.waiting("to be ready"),
        );
        loop {
            let Some((found, key)) = self.fetch_under(object, keys).await? else {
                match (settling.tries > 0, started.elapsed() > APPEARANCE) {
                    (true, true) => return Err(self.vanished()),
                    (false, true) if !busy => return Err(self.unreadable(keys)),
                    _ => appearing.pause("").await?,
                }
                continue;
            };
            match progress(&found.json, status).filter(|_| busy || status.is_some()) {
                Some(Progress::Running) => {
                    self.old_failure = None;
                    let state = progress::summary(&found.json, status);
                    settling.pause(&state).await?;
                    started = Instant::now();
                }
                Some(Progress::Failed(word)) if self.old_failure.as_ref() != Some(&word) => {
                    return Err(self.failed(&found, &word));
                }
                Some(Progress::Done | Progress::Failed(_)) => return Ok((found, key)),
                Some(Progress::Other) | None => {
                    self.require_no_failure(&found)?;
                    return Ok((found, key));
                }
            }
        }
    }

    /// The object under the first of `keys` that finds it, and the key to use from now on.
    async fn fetch_under(
        &self,
        object: &Value,
        keys: &[Option<String>],
    ) -> Result<Option<(Found, Option<String>)>> {
        let is_searched = self.table.read.is_some_and(|read| read.paging.is_some());
        let mut stranger = None;
        for key in keys {
            match self.fetch(&self.addressed(object, key.as_deref())).await {
                Ok(Some(found)) => {
                    let listed = self.key_in(&found.object).filter(|_| is_searched);
                    return Ok(Some((found, listed.or(key.clone()))));
                }
                Ok(None) => {}
                Err(error) if error.kind() == DiagnosticKind::NotOurs => {
                    stranger = stranger.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        stranger.map_or(Ok(None), Err)
    }

    /// A failure that is older than an update is not the update's.
    pub fn note_old_failure(&mut self, before: &Found) {
        self.old_failure = match progress(&before.json, self.table.wait.as_ref()) {
            Some(Progress::Failed(word)) => Some(word),
            _ => progress::usual_status(&before.json).map(|(_, word)| word.to_owned()),
        };
    }

    /// As `await_object` after an update, which reads may take a while to show.
    pub async fn await_update(
        &mut self,
        write: Write<'_>,
        before: &Found,
        sent: &Sent,
    ) -> Result<(Found, Option<String>)> {
        let is_changed = |name: &&str| {
            let [planned, prior] = [write.planned, write.prior].map(|value| value.get(name));
            planned != prior && !planned.is_unknown() && planned != before.object.get(name)
        };
        let readable = self.table.fields.iter().filter(|field| !field.unread);
        let changed: Vec<_> = readable
            .map(|field| field.name)
            .filter(is_changed)
            .collect();
        let is_old = |object: &Value, name: &str| object.get(name) == before.object.get(name);
        let (shown, unshown): (Vec<&str>, _) = changed
            .iter()
            .partition(|name| !sent.written.get(name).is_null() && !is_old(&sent.written, name));
        // A secret is the same mask, or absent, before and after.
        let is_telling = |name: &&str| {
            !self.shape().child(name).sensitive && before.object.get(name) == write.prior.get(name)
        };
        let may_lag = sent.written.is_null() && unshown.iter().any(is_telling);
        let (started, mut waiting) = (Instant::now(), self.waiting("to show the update"));
        loop {
            let (found, key) = self
                .await_object(write.planned, &sent.keys, sent.work)
                .await?;
            let patience = if shown.is_empty() {
                (may_lag && found.object == before.object).then_some(POSSIBLE_LAG)
            } else {
                (shown.iter().all(|name| is_old(&found.object, name))).then_some(PROVEN_LAG)
            };
            let is_lagging = patience.is_some_and(|patience| started.elapsed() < patience);
            if !is_lagging || waiting.pause("").await.is_err() {
                if let Some(Progress::Failed(word)) =
                    progress(&found.json, self.table.wait.as_ref())
                    && self.table.wait.is_some()
                {
                    self.context.warn(Diagnostic::new(format!(
                        "The {} has the status {word:?}, as it had before the update",
                        self.table.name
                    )));
                }
                return Ok((found, key));
            }
        }
    }

    pub fn failed(&self, found: &Found, status: &str) -> Error {
        let error = Error::new(format!("The {} has the status {status:?}", self.table.name));
        match progress::reason(&found.json, self.table.wait.as_ref()) {
            Some(reason) => error.detail(reason),
            None => error,
        }
    }

    fn vanished(&self) -> Error {
        Error::new(format!(
            "The {} disappeared before it was ready",
            self.table.name
        ))
    }

    fn unreadable(&self, keys: &[Option<String>]) -> Error {
        let (name, attribute) = (self.table.name, self.table.key.join("."));
        let key = keys.iter().flatten().next().map_or("", String::as_str);
        let error = match &self.table.attachment {
            Some(attachment) => self.never_attached(attachment),
            None => Error::new(format!("The {name} was written but cannot be read"))
                .detail(format!("For a minute the API said that no {name} has the `{attribute}` {key:?}. The object is most likely on the server anyway, and the next plan will remove it from state, so look for it on the server."))
                .detail(format!("`{attribute}` may not be the attribute that the object's URL needs. The provider's author can choose another with `key` under `resources.{name}` in tfsmith.yaml.")),
        };
        error.of_kind(DiagnosticKind::Unreadable)
    }
}
