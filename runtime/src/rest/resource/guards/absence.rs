//! Guard 4: an object is gone only on proof. `rest::paging` sees to it that a list is whole.

use crate::provider::{Diagnostic, DiagnosticKind, Error, Result};
use crate::rest::reconcile::same;
use crate::rest::resource::engine::{Engine, Found, Look};
use crate::rest::table::{Gone, Mode};
use crate::rest::{Response, answer};
use crate::value::Value;

/// Whether there is an object at some address.
pub enum Presence {
    /// It may be marked as deleted.
    Present(Found),
    Absent,
    Unknown(Error),
}

impl Engine<'_> {
    /// Some APIs refuse a read of what does not exist, so the list is asked where the read is refused.
    pub async fn presence(&self, address: &Value, look: Look) -> Presence {
        let found = match self.fetch_even_if_marked(address, look).await {
            Err(error)
                if matches!(
                    error.kind(),
                    DiagnosticKind::Refused(_) | DiagnosticKind::MaybeGone
                ) =>
            {
                match self.find_in_other_list(address, look).await {
                    Some(Ok(found)) => Ok(found),
                    Some(Err(_)) | None => Err(error),
                }
            }
            found => found,
        };
        match found {
            // Some APIs show an object with nothing in it for one that does not exist.
            Ok(Some(found))
                if found.json.is_object()
                    && answer::is_hollow(&found.json)
                    && self
                        .shown_arguments()
                        .any(|argument| argument.field.mode == Mode::Required) =>
            {
                Presence::Absent
            }
            Ok(Some(found)) => Presence::Present(found),
            Ok(None) => Presence::Absent,
            Err(error) => Presence::Unknown(error),
        }
    }

    /// `None` if the resource has no list besides its read.
    async fn find_in_other_list(
        &self,
        address: &Value,
        look: Look,
    ) -> Option<Result<Option<Found>>> {
        self.table.read.filter(|read| read.paging.is_none())?;
        Some(
            self.search(&self.collection(address, &[])?, address, look)
                .await,
        )
    }

    /// Fails if `response` means gone only because the tables say so, and the list has the object.
    pub async fn check_against_list(&self, address: &Value, response: &Response) -> Result<()> {
        if matches!(response.status(), 404 | 410) {
            return Ok(());
        }
        let listed = self.find_in_other_list(address, Look::FOR_NOTHING).await;
        let Some(Ok(Some(found))) = listed else {
            return Ok(());
        };
        if answer::is_tombstone(&found.json, self.table.gone) {
            return Ok(());
        }
        let name = self.table.name;
        let error = response
            .error()
            .unwrap_or_else(|| response.unexpected("The response does not contain the object."));
        Err(error.detail(format!(
            "The provider is configured to treat this response as meaning that a {name} does not exist, but the API's list still has {:?}. State is unchanged. The provider's author can correct `gone` under `resources.{name}` in tfsmith.yaml, or add `list: none` if the list shows deleted objects.",
            self.import_id(address)
        )))
    }

    /// An object that no read has ever shown may only be at another address than we think.
    pub fn warn_if_never_read(&self, address: &Value) {
        let name = self.table.name;
        if self.private.unconfirmed {
            self.context.warn(
                Diagnostic::new(format!("The {name} {:?} may still exist", self.import_id(address)))
                    .detail("The create succeeded, but no read has ever found the object, so it is removed from state. Look for it on the server before you apply again.")
                    .of_kind(DiagnosticKind::Unreadable),
            );
        }
    }

    /// Whether the user has set the top-level property `wire`.
    pub fn is_configured(&self, wire: &str) -> bool {
        self.shape().fields().any(|field| {
            let name = field.name();
            field.field.wire == wire
                && (!self.context.config().get(name).is_null()
                    || self.private.memory.child(name).is_configured())
        })
    }

    /// Whether `found` is marked as deleted. A mark that the user configured is just a value.
    pub fn is_marked_gone(&self, ours: &Value, found: &Found) -> bool {
        let is_configured = |sign: &Gone| {
            let (Gone::Field([wire], _) | Gone::Set([wire])) = sign else {
                return false;
            };
            let mut arguments = self.shown_arguments();
            arguments
                .find(|argument| argument.field.wire == *wire)
                .is_some_and(|argument| {
                    let name = argument.name();
                    self.is_configured(wire)
                        && same(argument, ours.get(name), found.object.get(name))
                })
        };
        let mut signs = self.table.gone.iter();
        signs.any(|sign| {
            answer::is_tombstone(&found.json, std::slice::from_ref(sign)) && !is_configured(sign)
        })
    }
}
