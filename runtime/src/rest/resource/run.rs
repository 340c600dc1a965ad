//! What the resources of one provider share during one run of Terraform.

use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::OwnedMutexGuard;

use super::allowed::AllowedReplacements;
use super::claims::Claims;
use super::key;
use super::locks::Locks;
use super::readings::Readings;
use crate::provider::Result;
use crate::rest::settings::Settings;
use crate::rest::table::{ProviderTable, ResourceTable};
use crate::value::Value;

/// Made anew each time that the provider is configured.
pub struct Run {
    locks: Locks,
    pub(super) claims: Claims,
    pub(super) readings: Readings,
    pub(super) allowed_replacements: AllowedReplacements,
    pub(super) repeats_creates: bool,
    has_written: AtomicBool,
    has_refreshed: AtomicBool,
}

impl Run {
    pub fn new(
        provider: &ProviderTable,
        settings: &Settings,
        repeats_creates: bool,
    ) -> Result<Self> {
        Ok(Self {
            locks: Locks::default(),
            claims: Claims::default(),
            readings: Readings::default(),
            allowed_replacements: AllowedReplacements::new(provider, settings)?,
            repeats_creates,
            has_written: AtomicBool::new(false),
            has_refreshed: AtomicBool::new(false),
        })
    }

    /// Waits for the turn of a write to `object`, which lasts until the result is dropped.
    pub(super) async fn start_write(
        &self,
        table: &ResourceTable,
        object: &Value,
        creates: bool,
    ) -> Vec<OwnedMutexGuard<()>> {
        self.has_written.store(true, Ordering::SeqCst);
        let name = creates
            .then(|| key::contested_name(table, object))
            .flatten();
        self.locks.take(table, object, name).await
    }

    pub(super) fn note_refresh(&self) {
        self.has_refreshed.store(true, Ordering::SeqCst);
    }

    /// Whether any object has been refreshed, which the CLIs do only while they plan.
    pub(super) fn has_refreshed(&self) -> bool {
        self.has_refreshed.load(Ordering::SeqCst)
    }

    /// Whether a create, update or delete has begun, so that an earlier reading may be out of date.
    pub(super) fn has_written(&self) -> bool {
        self.has_written.load(Ordering::SeqCst)
    }
}
