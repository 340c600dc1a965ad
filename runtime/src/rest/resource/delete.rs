//! Destroying an object. `guards::deletion` then makes sure that it is gone.

use super::engine::{Engine, Work};
use super::guards::deletion::{self, Answer, LostDelete};
use super::key;
use crate::provider::{DiagnosticKind, Result};
use crate::rest::hooks::{Outcome, Stage};
use crate::rest::table::{Operation, Source};
use crate::rest::wire::content;
use crate::rest::{Response, progress};
use crate::value::Value;

/// How often a delete whose answer was lost is sent again.
const MOST_REPEATS: u32 = 4;

impl Engine<'_> {
    pub async fn delete(&mut self, mut state: Value) -> Result<()> {
        if !self.resume_job(&mut state).await? {
            return Ok(());
        }
        let address = self.addressed(&state, self.key(&state).as_deref());
        // The key of an object that was never read may lead to someone else's.
        if self.private.unconfirmed && self.fetch(&address).await?.is_none() {
            self.warn_if_never_read(&address);
        }
        self.require_still_ours(&address).await?;
        self.run.claims.release(key::identity(self.table, &state));
        let outcome = self
            .caller
            .hooks
            .delete(self.caller.client, &address)
            .await?;
        let answer = match (outcome, &self.table.delete) {
            (Outcome::Done(()), _) => self.table.wait_until_gone.then_some(Answer::UnderWay),
            (Outcome::Generated, None) => {
                self.context.warn(deletion::stays(self.table));
                None
            }
            (Outcome::Generated, Some(operation)) => self.send_delete(operation, &address).await?,
        };
        if let Some(answer) = answer {
            self.require_deleted(&address, answer).await?;
        }
        self.purge(&address).await
    }

    /// Makes the call that removes what the delete has only archived.
    async fn purge(&self, address: &Value) -> Result<()> {
        let Some(operation) = &self.table.after_delete else {
            return Ok(());
        };
        let request = self.caller.request_from(operation, address, &|_| false)?;
        let response = (self.caller)
            .exchange(Stage::Delete, address, request.clone())
            .await?;
        if !response.is_missing() {
            self.await_write(&request, &response.or_error()?).await?;
        }
        Ok(())
    }

    /// `None` if no read afterwards could add anything.
    async fn send_delete(&self, operation: &Operation, address: &Value) -> Result<Option<Answer>> {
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
        let is_single =
            (self.table.attachment.as_ref()).is_some_and(|attachment| attachment.is_single);
        if is_single && self.fetch(address).await?.is_none() {
            return Ok(None);
        }
        self.prepare_delete(address).await?;
        let mut conditional = operation
            .parameters
            .iter()
            .any(|parameter| parameter.source == Source::EntityTag);
        let mut waiting = self.waiting("to be deleted");
        loop {
            let entity_tag = match conditional {
                true => match self.fetch(address).await? {
                    Some(found) => found.entity_tag,
                    None => return Ok(None),
                },
                false => None,
            };
            let mut request = self.caller.request_from(operation, address, &|field| {
                operation.sends.contains(&field.name())
            })?;
            entity_tag.inspect(|tag| request.set_header("if-match", tag));
            let most_repeats = self.caller.client.api.max_retries.unwrap_or(MOST_REPEATS);
            let may_repeat = request.leave_repeats_to_caller() && waiting.tries < most_repeats;
            let outcome = (self.caller)
                .exchange(Stage::Delete, address, request.clone())
                .await;
            let says_gone = |response| matches!(self.is_gone(response), Ok(true));
            if may_repeat && is_lost(&outcome) && !outcome.as_ref().is_ok_and(says_gone) {
                waiting.asked = outcome.as_ref().ok().and_then(Response::retry_after);
                if waiting.pause("").await.is_ok() {
                    match self.judge_lost_delete(address).await {
                        LostDelete::Took => return Ok(None),
                        LostDelete::UnderWay => return Ok(Some(Answer::UnderWay)),
                        LostDelete::Missed => continue,
                        LostDelete::Unclear => {}
                    }
                }
            }
            let response = outcome?;
            if response.status() == 428 && !conditional {
                conditional = true;
                continue;
            }
            if self.is_detached(address, &response).await {
                return Ok(None);
            }
            if self.is_gone(&response)? {
                return Ok((!is_dotted).then_some(Answer::NotFound));
            }
            let is_going =
                (response.json()).is_ok_and(|body| progress::is_going(content(operation, &body)));
            let answer = match self.await_write(&request, &response).await? {
                Work::Done if !is_going && !self.table.wait_until_gone => Answer::Done,
                _ => Answer::UnderWay,
            };
            return Ok((!is_dotted).then_some(answer));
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
}

/// Whether the request may have taken effect, although no answer says so.
fn is_lost(outcome: &Result<Response>) -> bool {
    match outcome {
        Ok(response) => matches!(response.status(), 408 | 500 | 502..=504),
        Err(error) => error.kind() == DiagnosticKind::UnknownOutcome,
    }
}
