//! Guard 5: a write took. `reconcile::echo` judges each value; this judges the write as a whole.

use crate::provider::{Diagnostic, Error, Result};
use crate::rest::progress::{self, Progress, progress};
use crate::rest::reconcile::{Write, is_withheld};
use crate::rest::resource::engine::{Engine, Found};
use crate::text::squash;

const FAILURES: [&str; 2] = ["failed", "failure"];
/// The stems of the words for a write's own work, as in `create_failed`.
const WORK: [&str; 9] = [
    "creat",
    "updat",
    "provision",
    "deploy",
    "install",
    "build",
    "launch",
    "start",
    "init",
];

impl Engine<'_> {
    /// After an update whose job was never seen to end, only the object can show that it was made.
    /// `is_stored` says that no value was seen to be ignored.
    pub fn require_job_shown(
        &self,
        write: Write,
        found: &Found,
        is_stored: bool,
        is_changed: &dyn Fn(&str) -> bool,
    ) -> Result<()> {
        let mut changed = self
            .shape()
            .fields()
            .map(|field| field.name())
            .filter(|name| is_changed(name));
        let is_visible = |name: &str| {
            !is_withheld(found.object.get(name)) || !is_withheld(write.before.get(name))
        };
        if is_stored && changed.any(is_visible) {
            return Ok(());
        }
        let name = self.table.name;
        Err(Error::new(format!("The update of the {name} was never seen to succeed"))
            .detail("The API named a job for the update and then said that there is no such job, and the object does not show the change. State keeps the old values, so the next apply sends the change again.")
            .detail(format!("If jobs are read at another path, the provider's author can give that path with `job` under `resources.{name}` in tfsmith.yaml.")))
    }

    /// Fails if the write left the object with a status of failure that the tables do not know.
    pub fn require_no_failure(&self, found: &Found) -> Result<()> {
        let Some((property, status)) = progress::usual_status(&found.json) else {
            return Ok(());
        };
        if self.old_failure.as_deref() == Some(status) || self.is_configured(property) {
            return Ok(());
        }
        let name = self.table.name;
        let remedy = format!(
            "If that status does not mean that the request failed, the provider's author can list it under `done` in `wait`, under `resources.{name}` in tfsmith.yaml."
        );
        let word = squash(status);
        let subject = (FAILURES.iter())
            .find_map(|failure| word.strip_prefix(failure).or(word.strip_suffix(failure)));
        if subject.is_some_and(|subject| {
            subject.is_empty() || WORK.iter().any(|stem| subject.contains(stem))
        }) {
            return Err(self.failed(found, status).detail(remedy));
        }
        // `error` or `verification_failed` may only be about something that the object watches.
        if subject.is_some() || matches!(progress(&found.json, None), Some(Progress::Failed(_))) {
            let warning: Diagnostic = self.failed(found, status);
            self.context.warn(warning.detail(remedy));
        }
        Ok(())
    }
}
