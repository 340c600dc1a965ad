//! Several calls in one update: each is awaited, and state follows what is done.

use super::calls::{self, Call, Wanted};
use crate::provider::Result;
use crate::rest::reconcile::{self, Write};
use crate::rest::resource::engine::{Engine, Found, Sent};
use crate::rest::resource::key;
use crate::value::Value;

impl Engine<'_> {
    /// Sends the calls that cover the `wanted` top-level attributes, and waits for all but the
    /// last to take effect. `None` if none is needed.
    pub async fn send_updates(
        &mut self,
        write: Write<'_>,
        before: &Found,
        key: Option<&str>,
        wanted: Wanted<'_>,
    ) -> Result<Option<Sent>> {
        let now = Write {
            before: &before.object,
            ..write
        };
        let calls = calls::due(self.table, now, wanted);
        let mut switched = None;
        let sent = (self.send_in_turn(&calls, write, before, key, &mut switched)).await;
        let (error, name) = match (sent, switched) {
            (Err(error), Some(name)) => (error, name),
            (sent, _) => return sent,
        };
        // The object was switched off for the update alone, and must not stay out of use.
        let Some(back) = calls::way_back(self.table, name, before.object.get(name)) else {
            return Err(error);
        };
        let address = self.addressed(write.planned, self.updated_key.as_deref().or(key));
        match self.send(&back, write, before, &address).await {
            Ok(_) => Err(error),
            Err(_) => Err(error.detail(format!(
                "`{name}` was changed for the update, and {} failed to change it back. Set `{name}` in the configuration, and apply again.",
                back.operation
            ))),
        }
    }

    /// `switched` names the attribute that has a value for the sake of a later call alone.
    async fn send_in_turn(
        &mut self,
        calls: &[Call],
        write: Write<'_>,
        before: &Found,
        key: Option<&str>,
        switched: &mut Option<&'static str>,
    ) -> Result<Option<Sent>> {
        let (mut key, mut state) = (key.map(str::to_owned), write.prior.clone());
        let (mut newer, mut written) = (None, Value::Null);
        let mut last: Option<(&Call, Sent)> = None;
        let mut is_awaited = true;
        for call in calls {
            if let Some((done, sent)) = last.as_ref().filter(|_| !is_awaited) {
                let write = Write {
                    written: &sent.written,
                    ..write
                };
                let found;
                (found, key) = self.await_call(done, write, sent).await?;
                state = self.record(done, write, state, &found, key.clone());
                (newer, is_awaited) = (Some(found), true);
            }
            let before: &Found = newer.as_ref().unwrap_or(before);
            let now = Write {
                before: &before.object,
                ..write
            };
            if call.is_needless(self.shape(), now) {
                continue;
            }
            let mut address = self.addressed(write.planned, key.as_deref());
            // The object is still in its old scope, although this call may move it to another.
            for scope in key::scopes(self.table).filter(|scope| !before.object.at(scope).is_null())
            {
                address.set_at(scope, before.object.at(scope).clone());
            }
            let mut sent = self.send(call, write, before, &address).await?;
            self.updated_key.clone_from(&key);
            if call.switches_off() {
                *switched = call.changed.first().copied();
            }
            let answered = Write {
                written: &sent.written,
                ..write
            };
            let is_changed = |name: &str| call.changed.contains(&name);
            sent.keys = (self.keys_after_update(answered, &is_changed, key.clone(), &state)).await;
            if call.is_main {
                written = sent.written.clone();
            }
            (last, is_awaited) = (Some((call, sent)), false);
        }
        Ok(last.map(|(_, sent)| Sent { written, ..sent }))
    }

    /// Reads until the object is ready and shows what `call` changed, as the next call must not
    /// send an old value back.
    async fn await_call(
        &mut self,
        call: &Call,
        write: Write<'_>,
        sent: &Sent,
    ) -> Result<(Found, Option<String>)> {
        let is_own = |name: &str| call.changed.contains(&name);
        let (found, key) = (self.await_object(write.planned, &sent.keys, sent.work)).await?;
        let keys = std::slice::from_ref(&key);
        if call.is_interim {
            let found = self.await_switch(call, write, found, (keys, sent.work));
            return Ok((found.await?, key));
        }
        let found = (self.await_stored(write, found, (keys, sent.work), &is_own)).await?;
        Ok((found, key))
    }

    /// Saves `state` with what `call` has changed, for a later call may fail. A create has saved
    /// its own.
    fn record(
        &mut self,
        call: &Call,
        write: Write,
        mut state: Value,
        found: &Found,
        key: Option<String>,
    ) -> Value {
        if state.is_null() {
            return state;
        }
        let (root, answer) = (self.shape(), &found.object);
        let (whole, memory, _) = self.judge(write, found);
        for name in call.changed.iter().filter(|_| !call.is_interim) {
            let version = root.child(name).field.twins.map(|(_, version)| version);
            for name in version.into_iter().chain([*name]) {
                state.set(name, whole.get(name).clone());
                self.private.memory.copy_child(name, &memory);
            }
        }
        (state, self.private.memory) =
            reconcile::refresh(root, &state, answer, &self.private.memory);
        self.remember_key(&state, key);
        self.context.save(self.finish(state.clone()));
        state
    }
}
