//! Guard 2: a create is sent again only on proof that it made nothing.
//!
//! The proof has two parts. The API has stopped working on the request, and a look some seconds
//! later, which is known to show new objects, finds none that the request can have made.

use std::time::Duration;

use serde_json::Value as Json;

use super::absence::Presence;
use super::namesakes::LOOKS;
use super::takeover::Before;
use crate::provider::{Diagnostic, DiagnosticKind, Result};
use crate::rest::Response;
use crate::rest::resource::engine::{Engine, Look, Sent};
use crate::rest::resource::key;
use crate::rest::resource::readings::Reading;
use crate::value::Value;

/// How long a new object is given to show, since reads and lists may lag.
const TIME_TO_SHOW: Duration = Duration::from_secs(5);
const MOST_REPEATS: u32 = 4;
/// Many APIs answer 500 to a mistake in the request, which no repeat mends.
const MOST_REPEATS_AFTER_500: u32 = 1;

/// A create that the API has stopped working on, and that may succeed another time.
pub struct Dropped {
    pub most_repeats: u32,
    /// The pause before the look.
    pub pause: Duration,
}

impl Dropped {
    pub fn of(outcome: &Result<Response>) -> Option<Self> {
        let most_repeats = match outcome {
            Ok(response) if response.is_late => return None,
            Ok(response) if response.status() == 500 => MOST_REPEATS_AFTER_500,
            Ok(response) if matches!(response.status(), 502 | 503) => MOST_REPEATS,
            Err(error) if error.kind() == DiagnosticKind::Unanswered => MOST_REPEATS,
            _ => return None,
        };
        let asked = outcome.as_ref().ok().and_then(Response::retry_after);
        Some(Self {
            most_repeats,
            pause: asked.unwrap_or_default().max(TIME_TO_SHOW),
        })
    }
}

impl Engine<'_> {
    /// Whether the API shows, after `pause`, that a create of `planned` has made nothing.
    pub async fn made_nothing(&self, planned: &Value, before: &Before, pause: Duration) -> bool {
        // The object of a job may show only when the job ends.
        if self.table.job.is_some() {
            return false;
        }
        let wait = self.caller.client.pause(pause, "a retry");
        match before {
            Before::Free => {
                wait.await.is_ok()
                    && matches!(
                        self.presence(planned, Look::FOR_NOTHING).await,
                        Presence::Absent
                    )
            }
            Before::Listed(earlier) if earlier.listing.is_to_the_end => {
                // A list may be capped, or hide what is new. Only this run's other new objects can
                // show that it would have this one.
                let siblings = self.await_siblings(planned).await;
                if siblings.is_empty() || wait.await.is_err() {
                    return false;
                }
                // A list that is filtered by name has no siblings, so they are looked for apart.
                let expected: &[String] = match self.table.unique_by {
                    [] => &siblings,
                    _ if self.lists_all(planned, &siblings).await => &[],
                    _ => return false,
                };
                (self.unexplained(planned, earlier, expected).await)
                    .is_some_and(|objects| objects.is_empty())
            }
            _ => false,
        }
    }

    /// The keys of the objects that this run has created beside `planned`. If there are none, some
    /// may be about to get their responses.
    async fn await_siblings(&self, planned: &Value) -> Vec<String> {
        let collection = key::identity(self.table, planned);
        let mut waiting = self.waiting("to be compared with other new objects");
        loop {
            let siblings = self.run.claims.made_in(&collection);
            let is_over = !siblings.is_empty() || waiting.tries + 1 == LOOKS;
            if is_over || waiting.pause("").await.is_err() {
                return siblings;
            }
        }
    }

    /// Whether the unfiltered list that would hold `planned` has each of `keys`.
    async fn lists_all(&self, planned: &Value, keys: &[String]) -> bool {
        let Some(list) = self.collection(planned, &[]) else {
            return false;
        };
        (self.whole_reading(&list).await)
            .is_ok_and(|now| keys.iter().all(|key| !now.rows_with(key).is_empty()))
    }

    /// After a repeat has made an object, warns if the list casts doubt on the proof.
    pub async fn check_repeat(&self, planned: &Value, before: &Before, sent: &Sent) {
        let (Before::Listed(earlier), Some(key)) = (before, sent.keys.iter().flatten().next())
        else {
            return;
        };
        let mut waiting = self.waiting("to be listed");
        let ours = std::slice::from_ref(key);
        let seen = loop {
            match self.unexplained(planned, earlier, ours).await {
                Some(objects) if objects.iter().all(|other| self.contradicts(planned, other)) => {
                    return;
                }
                Some(_) => break "The list now has another new object with the same values",
                None if waiting.tries + 1 < LOOKS && waiting.pause("").await.is_ok() => {}
                None => break "But the list does not show the object of the later request either",
            }
        };
        let name = self.table.name;
        self.context.warn(
            Diagnostic::new(format!("The {name} may have been created twice"))
                .detail(format!("A create failed, the list showed no new {name}, and the create was sent again. {seen}. State has {key:?}. Look on the server for a second one, and delete it.")),
        );
    }

    /// The objects that the list has gained since `earlier`, and that no resource of this run holds.
    /// `None` unless the list is whole and has each of the `expected` keys.
    async fn unexplained(
        &self,
        planned: &Value,
        earlier: &Reading,
        expected: &[String],
    ) -> Option<Vec<Value>> {
        let list = self.collection(planned, self.table.unique_by)?;
        let now = self.whole_reading(&list).await.ok()?;
        if expected.iter().any(|key| now.rows_with(key).is_empty()) {
            return None;
        }
        let claims = &self.run.claims;
        let mut gained = Vec::new();
        for row in now.listing.rows.iter() {
            let object = self.roughly(&row);
            let key = self.key_in(&object)?;
            let identity = key::identity(self.table, &self.addressed(planned, Some(&key)));
            // A new object may get the key of one that was deleted.
            let is_same = |old: &Json| !self.contradicts(&self.roughly(old), &object);
            let is_old =
                earlier.rows_with(&key).iter().any(is_same) && !claims.was_released(&identity);
            if !is_old && !expected.contains(&key) {
                gained.push((identity, object));
            }
        }
        // Other creates of this run may be about to get their responses.
        let mut waiting = self.waiting("to be distinguished from other new objects");
        loop {
            gained.retain(|(identity, _)| !claims.is_held(identity));
            if gained.is_empty() || waiting.tries + 1 == LOOKS {
                return Some(gained.into_iter().map(|(_, object)| object).collect());
            }
            waiting.pause("").await.ok()?;
        }
    }
}
