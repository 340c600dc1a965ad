//! Guard 5: a write took. `reconcile::echo` judges each value; this judges the write as a whole.

use crate::provider::{Diagnostic, Error, Result};
use crate::rest::progress::{self, Progress, progress};
use crate::rest::reconcile::{Write, is_withheld};
use crate::rest::resource::engine::{Engine, Found};
use crate::text::squash;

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
            .detail("The API named a job for it and then said that there is no such job, and the object does not show the change. State keeps the old values, so the next apply sends the change again.")
            .detail(format!("If jobs are read at another path, the provider's author can name it with `job` under `resources.{name}` in tfsmith.yaml.")))
    }

    /// Fails if the write left the object with a status of failure that the tables do not know.
    pub fn require_no_failure(&self, found: &Found) -> Result<()> {
        let Some((property, status)) = progress::usual_status(&found.json) else {
            return Ok(());
        };
        let is_set = |field: crate::rest::reconcile::Shape| {
            field.field.wire == property && !self.context.config().get(field.name()).is_null()
        };
        if self.old_failure.as_deref() == Some(status) || self.shape().fields().any(is_set) {
            return Ok(());
        }
        let name = self.table.name;
        let remedy = format!(
            "If that status is no failure of the request, the provider's author can list it under `done` in `wait`, under `resources.{name}` in tfsmith.yaml."
        );
        let word = squash(status);
        if ["failed", "failure"]
            .iter()
            .any(|failure| word.starts_with(failure) || word.ends_with(failure))
        {
            return Err(self.failed(found, status).detail(remedy));
        }
        // `error` may only be the health of something that the object watches or connects to.
        if let Some(Progress::Failed(_)) = progress(&found.json, None) {
            let warning: Diagnostic = self.failed(found, status);
            self.context.warn(warning.detail(remedy));
        }
        Ok(())
    }
}
