//! Destroying an object, and waiting until it is gone where the server takes its time.

use super::Engine;
use crate::provider::{Diagnostic, Result};
use crate::rest::call::content;
use crate::rest::client::retry::backoff;
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::table::{Creation, Operation, Source};
use crate::rest::{Response, progress};
use crate::value::Value;

/// Reads that a delete with an unclear answer gets, since a read may lag: about five seconds' worth.
const CONFIRMING_READS: u32 = 5;

impl Engine<'_> {
    pub async fn delete(&mut self, mut state: Value) -> Result<()> {
        if !self.resume_job(&mut state).await? {
            return Ok(());
        }
        let address = self.addressed(&state, self.key(&state).as_deref());
        let busy = match self
            .caller
            .hooks
            .delete(self.caller.client, &address)
            .await?
        {
            Outcome::Done(()) => false,
            Outcome::Generated if self.table.delete.is_none() => {
                if self.table.creation != Creation::Adopt {
                    let summary = format!("The {} was removed from state only", self.table.name);
                    self.context.warn(Diagnostic::new(summary).detail(
                        "The provider has no way to delete it, so it still exists on the server.",
                    ));
                }
                return Ok(());
            }
            Outcome::Generated => self.send_delete(&address).await?,
        };
        if busy || self.table.wait_until_gone {
            self.await_absence(&address).await?;
        }
        Ok(())
    }

    /// Says whether the server is still at work on it.
    async fn send_delete(&self, address: &Value) -> Result<bool> {
        let Some(operation) = &self.table.delete else {
            return Ok(false);
        };
        // Documents often describe their 404 only for the read.
        let described = self.table.read.filter(|_| operation.not_found.is_none());
        let operation = &described.map_or(*operation, |read| Operation {
            not_found: read.not_found,
            not_found_has: read.not_found_has,
            ..*operation
        });
        let is_dotted = self.is_dotted(operation, address);
        if is_dotted {
            // Only a read can show that the path leads to the object, and not to its parent.
            self.table
                .read
                .filter(|read| self.is_dotted(read, address))
                .ok_or_else(|| self.unaddressable(address))?;
            self.fetch(address).await?;
        }
        // This detach takes out whichever member is there, and that may be a successor.
        let is_single = (self.table.attachment.as_ref()).is_some_and(|own| own.is_single);
        if is_single && self.fetch(address).await?.is_none() {
            return Ok(false);
        }
        self.prepare_delete(address).await?;
        let mut conditional = operation
            .parameters
            .iter()
            .any(|parameter| parameter.source == Source::EntityTag);
        loop {
            let entity_tag = match conditional {
                true => match self.fetch(address).await? {
                    Some(found) => found.entity_tag,
                    None => return Ok(false),
                },
                false => None,
            };
            let mut request = self.caller.request_from(operation, address, &|field| {
                operation.sends.contains(&field.name())
            })?;
            entity_tag.inspect(|tag| request.set_header("if-match", tag));
            let response = self
                .caller
                .exchange(Stage::Delete, address, request.clone())
                .await?;
            if response.status() == 428 && !conditional {
                conditional = true;
                continue;
            }
            if self.is_detached(address, &response).await || self.is_gone(&response)? {
                return Ok(false);
            }
            let is_going =
                (response.json()).is_ok_and(|body| progress::is_going(content(operation, &body)));
            let busy = self.await_write(&request, &response).await? || is_going;
            let expected = self.caller.expected(Stage::Delete, operation);
            if !busy && !is_dotted && !self.table.wait_until_gone && !expected.confirms(&response) {
                self.require_gone(address, &response).await?;
            }
            return Ok(busy && !is_dotted);
        }
    }

    /// Makes the call that the delete needs first. If the object is gone, or is as the call would
    /// leave it, many servers refuse; so a refusal is left for the delete to confirm.
    async fn prepare_delete(&self, address: &Value) -> Result<()> {
        let Some(operation) = &self.table.before_delete else {
            return Ok(());
        };
        let request = self.caller.request_from(operation, address, &|_| false)?;
        let response = (self.caller)
            .exchange(Stage::Delete, address, request.clone())
            .await?;
        if !matches!(response.status(), 400 | 403..=405 | 409 | 410 | 412 | 422) {
            self.await_write(&request, &response.or_error()?).await?;
        }
        Ok(())
    }

    /// Whether a detach was refused only because the member is not attached.
    async fn is_detached(&self, address: &Value, response: &Response) -> bool {
        self.table.attachment.is_some()
            && matches!(response.status(), 400 | 409 | 412 | 422)
            && matches!(self.fetch(address).await, Ok(None))
    }

    /// Settles by reading an answer that says neither that the object was deleted nor that it was not.
    async fn require_gone(&self, address: &Value, response: &Response) -> Result<()> {
        for tries in 1..=CONFIRMING_READS {
            if self.fetch(address).await?.is_none() {
                return Ok(());
            }
            let awaited = format!("the {} to be deleted", self.table.name);
            self.caller.client.pause(backoff(tries), &awaited).await?;
        }
        let name = self.table.name;
        Err(response
            .unexpected("It does not say that the object was deleted, and the object can still be read.")
            .detail(format!(
                "If the API keeps deleted objects readable, the provider's author can say how they look with `gone: {{ fields: {{ NAME: VALUE }} }}` under `resources.{name}` in tfsmith.yaml. If it is slow to delete them, with `wait_until_gone: true`."
            )))
    }
}
