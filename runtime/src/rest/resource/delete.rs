//! Destroying an object, and waiting until it is gone where the server takes its time.

use super::Engine;
use crate::provider::{Diagnostic, Result};
use crate::rest::client::retry::backoff;
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::table::{Creation, Source};
use crate::value::Value;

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
        let mut tries = 0;
        while (busy || self.table.wait_until_gone) && self.fetch(&address).await?.is_some() {
            tries += 1;
            self.caller
                .client
                .pause(
                    backoff(tries),
                    &format!("the {} to be deleted", self.table.name),
                )
                .await?;
        }
        Ok(())
    }

    /// Says whether the server is still at work on it.
    async fn send_delete(&self, address: &Value) -> Result<bool> {
        let Some(operation) = &self.table.delete else {
            return Ok(false);
        };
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
            } else if self.says_gone(&response) {
                return Ok(false);
            } else {
                return self.await_write(&request, &response.or_error()?).await;
            }
        }
    }
}
