use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use tokio::sync::watch;

use super::{Diagnostic, secrets};
use crate::value::{NULL, Value};

/// One call from Terraform: what it carries besides its arguments, and what it has to report.
pub struct Context {
    config: OnceLock<Value>,
    stop: watch::Receiver<bool>,
    outcome: Mutex<Outcome>,
    pub(super) is_read_only: bool,
    pub(crate) listener: Option<Box<dyn Fn(String) + Send + Sync>>,
}

/// What a call leaves behind, even if it fails or panics.
#[derive(Default)]
pub(crate) struct Outcome {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub private: Vec<u8>,
    pub saved: Option<Value>,
    pub renew_at: Option<SystemTime>,
}

impl Context {
    pub(crate) fn new(private: Vec<u8>, stop: watch::Receiver<bool>) -> Self {
        Self {
            config: OnceLock::new(),
            stop,
            is_read_only: false,
            listener: None,
            outcome: Mutex::new(Outcome {
                private,
                ..Outcome::default()
            }),
        }
    }

    /// The resource's configuration in a plan, create or update; otherwise null.
    ///
    /// During apply `ignore_changes` is not applied to it, so build requests from the plan.
    pub fn config(&self) -> &Value {
        self.config.get().unwrap_or(&NULL)
    }

    /// Decoding it runs provider code, so a call sets it once it is guarded.
    pub(crate) fn set_config(&self, config: Value) {
        _ = self.config.set(config);
    }

    /// Whether `tfsmith export` made this call, which must then change nothing. The provider's
    /// client refuses to send a write in it.
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// Shows a warning.
    pub fn warn(&self, warning: Diagnostic) {
        self.outcome().warnings.push(warning);
    }

    /// Fails the call but carries on, so that several errors can be shown at once.
    pub fn error(&self, error: Diagnostic) {
        self.outcome().errors.push(error);
    }

    /// Tells how the work is going. An action's user sees it; elsewhere it is only logged.
    pub fn progress(&self, message: &str) {
        log::info!("{message}");
        self.listener
            .iter()
            .for_each(|listener| listener(secrets::redact(message)));
    }

    /// Asks, while opening or renewing an ephemeral resource, for a renewal after this long.
    pub fn renew_after(&self, delay: Duration) {
        self.outcome().renew_at = SystemTime::now().checked_add(delay);
    }

    /// Records the state to keep if the rest of this create or update fails, panics or is
    /// interrupted. Unknown values are stored as null.
    pub fn save(&self, state: Value) {
        self.outcome().saved = Some(state);
    }

    /// The bytes that Terraform stores beside this object for the provider's own use.
    pub fn private(&self) -> Vec<u8> {
        self.outcome().private.clone()
    }

    /// Replaces the private bytes. They are stored in the clear, so they are no place for secrets.
    pub fn set_private(&self, private: Vec<u8>) {
        self.outcome().private = private;
    }

    /// Keeps `secret` out of every later log line and diagnostic. The values of sensitive
    /// attributes are already kept out.
    pub fn conceal(&self, secret: &str) {
        secrets::conceal(secret);
    }

    /// Completes when the user interrupts the run. A call that is still running ten seconds later
    /// is dropped.
    pub async fn stopped(&self) {
        if self
            .stop
            .clone()
            .wait_for(|stopped| *stopped)
            .await
            .is_err()
        {
            std::future::pending().await
        }
    }

    pub(crate) fn finish(self) -> Outcome {
        self.outcome
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn outcome(&self) -> MutexGuard<'_, Outcome> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
