//! One update, from the read before it to the state after it.

use super::{calls, removals};
use crate::provider::{Diagnostic, DiagnosticKind, Error, Result};
use crate::rest::hooks::Outcome;
use crate::rest::reconcile::{self, Fate, Ignored, Removals, Sending, Shape, Write};
use crate::rest::resource::engine::{Engine, Found, Sent, Work};
use crate::rest::resource::key;
use crate::rest::table::UpdateStyle;
use crate::value::Value;

impl Engine<'_> {
    pub async fn update(
        &mut self,
        config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Result<Value> {
        let root = self.shape();
        let removals = removals::find(self.table, config, prior, &self.private.memory);
        let memory = &removals.released(&self.private.memory);
        let write = Write {
            prior,
            memory,
            ..Write::create(config, planned)
        };
        let mut open = reconcile::reopen(root, write);
        reconcile::hide_write_only(root, &mut open, &Value::Null);
        for scope in key::scopes(self.table).filter(|scope| !planned.at(scope).is_unknown()) {
            open.set_at(scope, planned.at(scope).clone());
        }
        let mut result = self
            .change(
                Write {
                    planned: &open,
                    ..write
                },
                &removals,
            )
            .await?;
        for tagging in &self.taggings {
            tagging.keep_planned(&mut result, planned, &self.private);
        }
        let (state, mut changed) = reconcile::keep_promises(root, planned, &result);
        // A key that changes has a warning of its own.
        changed.remove(&self.table.key.join("."));
        for path in &changed {
            let arguments = reconcile::changed_arguments(root, write).into_iter();
            let followed = self.private.followers.entry(path.clone()).or_default();
            followed.extend(arguments.map(str::to_owned));
        }
        if !changed.is_empty() {
            let (name, paths) = (self.table.name, Vec::from_iter(changed).join("`, `"));
            self.context.warn(
                Diagnostic::new(format!("The update also changed `{paths}`"))
                    .detail("The plan showed no change to that attribute, so state and whatever refers to the attribute keep the old value until the next apply. For this object, later plans will foresee the change.")
                    .detail(format!("If any update can change the attribute, the provider's author can give it `stable: false` under `resources.{name}` in tfsmith.yaml."))
                    .of_kind(DiagnosticKind::ChangedOutput),
            );
        }
        Ok(state)
    }

    async fn change(&mut self, write: Write<'_>, removals: &Removals) -> Result<Value> {
        let root = self.shape();
        let old_key = self.key(write.prior);
        let before = self.current(write.prior, old_key.as_deref()).await?;
        self.note_old_failure(&before);
        let mut objects = [write.config, write.prior, write.planned].map(Value::clone);
        for tagging in &self.taggings {
            tagging.rebase(&mut objects, &before.object, &self.private);
        }
        let [config, prior, planned] = &objects;
        let write = Write {
            config,
            planned,
            prior,
            before: &before.object,
            ..write
        };
        let is_changed = |name: &str| is_changed(root, write, name);
        let outcome = self
            .caller
            .hooks
            .update(self.caller.client, planned, prior)
            .await?;
        let is_generated = matches!(outcome, Outcome::Generated);
        let mut sent = None;
        if is_generated {
            self.require_free_key(write).await?;
            self.require_secrets_kept(write, &before, &is_changed)?;
            sent = self
                .send_updates(write, &before, old_key.as_deref(), &is_changed)
                .await?;
        }
        self.updated_key.clone_from(&old_key);
        let mut sent = match sent {
            Some(sent) => sent,
            None => Sent {
                keys: (self.keys_after_update(write, &is_changed, old_key.clone(), prior)).await,
                ..Sent::default()
            },
        };
        let (mut found, key) = self.await_update(write, &before, &sent).await?;
        self.note_moved(&before.object, &found.object);
        self.note_new_key(planned, old_key.as_deref(), key.as_deref());
        if key != old_key {
            self.run.claims.release(key::identity(self.table, prior));
        }
        sent.keys = vec![key.clone()];
        if is_generated
            && sent.work == Work::Done
            && self.should_restate(write, &found, removals)
            && let Some(mut call) = calls::main_call(self.table, &is_changed)
        {
            call.how = Sending::Restate;
            // The object has its new name by now.
            (call.covered).retain(|name| !root.child(name).field.sent_if_changed);
            let address = self.addressed(planned, key.as_deref());
            match self.send(&call, write, &found, &address).await {
                Ok(again) => found = self.await_object(planned, &sent.keys, again.work).await?.0,
                // The rest of the update is done, so state must have it.
                Err(error) => self.context.warn(
                    Diagnostic::new(
                        "A second request, to clear values that the first update left set, failed",
                    )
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
        let has_other_way = |ignored: &Ignored| {
            matches!(
                removals.fate(&ignored.path),
                Some(Fate::Cleared | Fate::Emptied)
            )
        };
        is_put && self.judge(write, found).2.iter().any(has_other_way)
    }

    pub(super) async fn current(&self, state: &Value, key: Option<&str>) -> Result<Found> {
        self.fetch(&self.addressed(state, key))
            .await?
            .ok_or_else(|| {
                Error::new(format!("The {} no longer exists", self.table.name))
                    .detail("The object was deleted after the plan was made. Plan again to create a new one.")
            })
    }
}

/// Whether the plan asks for something new in the top-level attribute `name`.
pub fn is_changed(root: Shape, write: Write, name: &str) -> bool {
    let field = root.child(name);
    let is_new_version = |(_, version)| write.planned.get(version) != write.prior.get(version);
    let inner = write.child(name);
    let is_asked = inner.planned != inner.prior || inner.config.is_null() && field.field.variant;
    !field.fixed
        && (field.field.twins.is_some_and(is_new_version)
            || is_asked && reconcile::changes(field, inner.config, inner.prior, inner.memory))
}
