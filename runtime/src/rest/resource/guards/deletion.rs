//! Guards 3 and 8: a delete deleted, and a destroy says what stays.

use super::absence::Presence;
use super::marks;
use crate::provider::{Diagnostic, DiagnosticKind, Error, Result};
use crate::rest::attributes::quoted;
use crate::rest::progress::{self, Progress, progress};
use crate::rest::reconcile::{Shape, parse_time, same};
use crate::rest::resource::engine::{Engine, Found, Look};
use crate::rest::table::{Creation, ResourceTable};
use crate::rest::{answer, wire};
use crate::status_words::{self, is_among};
use crate::value::Value;

/// What the server said to a delete.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    NotFound,
    Done,
    UnderWay,
}

impl Answer {
    /// How many reads may still show the object, since reads lag: about two seconds' worth after a
    /// 404, and fifteen after a success.
    fn patience(self) -> u32 {
        match self {
            Self::NotFound => 4,
            Self::Done => 7,
            Self::UnderWay => u32::MAX,
        }
    }
}

/// What a read shows after a delete whose answer was lost.
pub enum LostDelete {
    Took,
    UnderWay,
    /// The same object is still there, so the delete can be sent again.
    Missed,
    Unclear,
}

/// The warning for a destroy of an object that the API cannot delete.
pub fn stays(table: &ResourceTable) -> Diagnostic {
    let name = table.name;
    Diagnostic::new(format!("Destroying the {name} removes it from state only")).detail(match table.creation {
        Creation::Adopt => "The provider has no way to delete the object, so it keeps its present values on the server. To leave other values there, apply them before you destroy the resource.",
        _ => "The provider has no way to delete the object, so it still exists on the server afterwards.",
    })
}

impl Engine<'_> {
    /// Reads until the object is gone. The delete's own answer proves nothing.
    pub async fn require_deleted(&self, ours: &Value, mut answer: Answer) -> Result<()> {
        let status = self.table.wait.as_ref();
        let (mut waiting, mut was_sound) = (self.waiting("to be deleted"), false);
        loop {
            let found = match self.presence(ours, Look::FOR_NOTHING).await {
                Presence::Present(found) if !self.shows_deletion(ours, &found) => found,
                Presence::Present(_) | Presence::Absent => return Ok(()),
                Presence::Unknown(error) => return self.judge_unseen(error, answer),
            };
            if answer != Answer::NotFound {
                // Where ids are positions in a list, the next object has moved up.
                if self.is_named_otherwise(ours, &found.object) {
                    return Ok(());
                }
                if self.is_set_aside(ours, &found) {
                    return Ok(());
                }
            }
            match progress(&found.json, status).filter(|_| status.is_some()) {
                // An object that had failed may say so until it goes.
                Some(Progress::Failed(word))
                    if was_sound || word.to_lowercase().contains("delet") =>
                {
                    return Err(self
                        .failed(&found, &word)
                        .of_kind(DiagnosticKind::NotDeleted));
                }
                Some(Progress::Failed(_)) => {}
                _ => was_sound = true,
            }
            let is_at_work = progress::usual_status(&found.json).is_some_and(|(name, status)| {
                is_among(status, &[status_words::BEING_CHANGED]) && self.is_new(name, ours, &found)
            });
            if progress::is_going(&found.json) || is_at_work {
                answer = Answer::UnderWay;
            }
            if waiting.tries >= answer.patience() {
                return Err(self.still_there(
                    Error::new(format!("The {} was not deleted", self.table.name)),
                    ours,
                    &found,
                    answer,
                ));
            }
            let paused = waiting.pause(&progress::summary(&found.json, status)).await;
            paused.map_err(|error| self.still_there(error, ours, &found, answer))?;
        }
    }

    /// A key may be a position or be given out again, so a second delete could reach another object.
    pub async fn judge_lost_delete(&self, ours: &Value) -> LostDelete {
        let found = match self.presence(ours, Look::FOR_NOTHING).await {
            Presence::Present(found) => found,
            Presence::Absent => return LostDelete::Took,
            Presence::Unknown(_) => return LostDelete::Unclear,
        };
        let has_changed = |argument: Shape| self.has_changed(argument.name(), ours, &found);
        if self.shows_deletion(ours, &found) || self.is_named_otherwise(ours, &found.object) {
            LostDelete::Took
        } else if progress::is_going(&found.json) {
            LostDelete::UnderWay
        } else if self.shown_arguments().any(has_changed) {
            LostDelete::Unclear
        } else {
            LostDelete::Missed
        }
    }

    /// Whether an object that can still be read has been deleted all the same.
    fn shows_deletion(&self, ours: &Value, found: &Found) -> bool {
        // The delete of an object that always exists gives it its defaults back.
        let is_reset = self.table.key.is_empty()
            && (self.table.creation == Creation::Adopt
                || self.is_vacant(found)
                || self
                    .shown_arguments()
                    .any(|argument| self.has_changed(argument.name(), ours, found)));
        is_reset
            || answer::is_tombstone(&found.json, self.table.gone)
            || marks::of_deletion(&found.json)
                .any(|name| self.is_new(name, ours, found) || !self.is_configured(name))
    }

    /// Whether the delete has put the object out of use, which is all that some APIs do. It warns.
    fn is_set_aside(&self, ours: &Value, found: &Found) -> bool {
        // The call before a delete may have done that, and the one after it does the rest.
        let mut marks =
            marks::of_disuse(&found.json).filter(|_| self.table.before_delete.is_none());
        let Some(mark) = marks.find(|name| self.is_new(name, ours, found)) else {
            return false;
        };
        if self.table.after_delete.is_none() {
            let name = self.table.name;
            self.context.warn(
                Diagnostic::new(format!("The API keeps the deleted {name}"))
                    .detail(format!("The delete set the object's `{mark}` to {}, and the object can still be read. It was removed from state.", found.json[mark]))
                    .detail(format!("If that is how the API shows a deleted {name}, the provider's author can say so with `gone` under `resources.{name}` in tfsmith.yaml."))
                    .of_kind(DiagnosticKind::NotDeleted),
            );
        }
        true
    }

    /// Whether state shows that the property `wire` had another value before the delete.
    fn is_new(&self, wire: &str, ours: &Value, found: &Found) -> bool {
        self.shape().fields().any(|field| {
            let [old, new] = [ours, &found.object].map(|object| object.get(field.name()));
            field.field.wire == wire && !same(field, old, new)
        })
    }

    fn has_changed(&self, name: &str, ours: &Value, found: &Found) -> bool {
        let (field, memory) = (self.shape().child(name), self.private.memory.child(name));
        let (old, new) = (ours.get(name), found.object.get(name));
        crate::rest::reconcile::refresh(field, old, new, memory).0 != *old
    }

    /// After a delete, the read failed and no list could tell.
    fn judge_unseen(&self, error: Error, answer: Answer) -> Result<()> {
        let name = self.table.name;
        let may_be_gone = match error.kind() {
            // Another object has its key already.
            DiagnosticKind::NotOurs => return Ok(()),
            // The right to read an object often goes with it, as may the provider's own token.
            DiagnosticKind::MaybeGone | DiagnosticKind::Refused(400 | 401 | 403 | 422) => {
                answer != Answer::NotFound
            }
            // Some servers fail whenever they are asked for what does not exist.
            DiagnosticKind::Refused(500) => answer == Answer::Done,
            _ => false,
        };
        if may_be_gone {
            let mut warning = Diagnostic::new(format!("The delete of the {name} could not be confirmed"))
                .detail(format!("The API accepted the delete, so the {name} was removed from state. The read that followed did not confirm that the object is gone:"))
                .detail(error.to_string().trim_end());
            if let DiagnosticKind::Refused(status @ (400 | 422 | 500)) = error.kind() {
                warning = warning.detail(format!("If that is how the API shows that a {name} does not exist, the provider's author can say so with `gone: {{ statuses: [{status}] }}` under `resources.{name}` in tfsmith.yaml."));
            }
            self.context
                .warn(warning.of_kind(DiagnosticKind::NotDeleted));
            return Ok(());
        }
        let advice = self.gone_advice(&error);
        Err(error
            .detail(format!("The delete was sent, but no read shows whether it took effect, so the {name} stays in state. {advice}"))
            .of_kind(DiagnosticKind::NotDeleted))
    }

    fn still_there(&self, error: Error, ours: &Value, found: &Found, answer: Answer) -> Error {
        let (name, id) = (self.table.name, self.import_id(ours));
        let said = match answer {
            Answer::NotFound => "responded to the delete as if there were no such object",
            Answer::Done | Answer::UnderWay => "accepted the delete",
        };
        let error = error
            .detail(format!("The API {said}, but still shows the {name} {id:?}. The object stays in state. Check that the credentials are allowed to delete it."))
            .of_kind(DiagnosticKind::NotDeleted);
        // What the delete changed is likely to be how the API marks a deleted object.
        let mark = self.shape().fields().find(|field| {
            let shown = wire::property(field.field, &found.json);
            let is_word = shown.is_boolean()
                || shown
                    .as_str()
                    .is_some_and(|text| parse_time(text).is_none());
            is_word
                && !field.sensitive
                && !ours.get(field.name()).is_null()
                && self.has_changed(field.name(), ours, found)
        });
        error.detail(match mark {
            Some(field) => format!(
                "If this is how the API shows a deleted {name}, the provider's author can say so with `gone: {{ fields: {{ {}: {} }} }}` under `resources.{name}` in tfsmith.yaml.",
                field.field.wire,
                quoted(found.object.get(field.name()))
            ),
            None => format!(
                "Under `resources.{name}` in tfsmith.yaml, the provider's author can name the attribute that the delete needs with `key`, say how a deleted object looks with `gone: {{ fields: {{ NAME: VALUE }} }}`, or add `wait_until_gone: true` if the API is slow."
            ),
        })
    }
}
