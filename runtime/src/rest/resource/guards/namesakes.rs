//! Guard 2: finding a new object by its name, when its create gave no key or no answer.
//!
//! No object that was there before the create is ever taken, nor one that another resource holds.

use super::absence::Presence;
use super::takeover::Before;
use crate::rest::answer;
use crate::rest::reconcile::{is_default, is_empty, same};
use crate::rest::resource::engine::{Engine, Look};
use crate::rest::resource::key;
use crate::rest::resource::lists::ListOf;
use crate::rest::resource::readings::Reading;
use crate::text::squash;
use crate::value::Value;

/// Looks for a new object, since a list may lag: about five seconds' worth.
pub const LOOKS: u32 = 6;

impl Engine<'_> {
    /// The objects in `reading` that have the name of `object`.
    pub fn namesakes(&self, list: &ListOf, reading: &Reading, object: &Value) -> Vec<Value> {
        let wanted = key::unique_name(self.table, object);
        let parents = self
            .table
            .import_id
            .iter()
            .filter(|part| !list.asked.contains(part));
        let rows = reading.listing.rows.iter().filter(|row| {
            !answer::is_tombstone(row, self.table.gone)
                && parents
                    .clone()
                    .all(|part| *part == self.table.key || self.may_have(row, part, object))
        });
        let objects = rows.map(|row| self.roughly(&row));
        objects
            .filter(|other| wanted.is_some() && key::unique_name(self.table, other) == wanted)
            .collect()
    }

    /// Whether `shown` has another string, number or boolean for an argument that `planned` sets.
    pub fn contradicts(&self, planned: &Value, shown: &Value) -> bool {
        self.shown_arguments().any(|field| {
            let [ours, shown] = [planned, shown].map(|object| object.get(field.name()));
            let texts = ours.to_text().zip(shown.to_text());
            texts.is_some_and(|texts| {
                squash(&texts.0) != squash(&texts.1) && !same(field, ours, shown)
            })
        })
    }

    /// The key of the one object with the planned name, apart from those that `earlier` had.
    pub async fn newcomer(&self, planned: &Value, earlier: Option<&Reading>) -> Option<String> {
        self.key_in(&self.new_namesake(planned, earlier).await?)
    }

    async fn new_namesake(&self, planned: &Value, earlier: Option<&Reading>) -> Option<Value> {
        key::unique_name(self.table, planned)?;
        let list = self.collection(planned, self.table.unique_by)?;
        let is_new = |other: &Value| {
            self.key_in(other).is_some_and(|key| {
                let identity = key::identity(self.table, &self.addressed(planned, Some(&key)));
                earlier.is_none_or(|earlier| {
                    earlier.rows_with(&key).is_empty() && !self.run.claims.is_held(&identity)
                })
            })
        };
        let mut waiting = self.waiting("to be found by its name");
        loop {
            let reading = self.whole_reading(&list).await.ok()?;
            let mut found = self.namesakes(&list, &reading, planned);
            found.retain(is_new);
            match found.len() {
                0 if waiting.tries + 1 < LOOKS => waiting.pause("").await.ok()?,
                1 => return found.pop(),
                _ => return None,
            }
        }
    }

    /// The key of the object that a create made although its answer was lost. Someone else may have
    /// made a namesake at the same time, so it must have the planned values too, and no others.
    pub async fn lost_object(&self, planned: &Value, before: &Before) -> Option<String> {
        let found = match before {
            Before::Listed(earlier) if earlier.listing.is_to_the_end => {
                self.new_namesake(planned, Some(earlier)).await?
            }
            Before::Free => self.await_chosen_key(planned).await?,
            _ => return None,
        };
        self.key_in(&found)
            .or(self.key_in(planned))
            .filter(|_| !self.contradicts(planned, &found) && !self.has_extras(planned, &found))
    }

    /// Whether `shown` has a value for an argument that `planned` leaves unset, other than its known
    /// default. The server may have filled it in, and so may whoever else made the object.
    fn has_extras(&self, planned: &Value, shown: &Value) -> bool {
        self.shown_arguments().any(|field| {
            let [ours, shown] = [planned, shown].map(|object| object.get(field.name()));
            (ours.is_null() || ours.is_unknown())
                && self.table.key.first() != Some(&field.name())
                && !is_empty(field, shown)
                && !is_default(field, shown)
        })
    }

    async fn await_chosen_key(&self, planned: &Value) -> Option<Value> {
        self.key_in(planned)?;
        let mut waiting = self.waiting("to be found by its name");
        loop {
            match self.presence(planned, Look::FOR_NOTHING).await {
                Presence::Present(found) if !self.is_marked_gone(planned, &found) => {
                    return Some(found.object);
                }
                Presence::Unknown(_) => return None,
                _ if waiting.tries + 1 < LOOKS => waiting.pause("").await.ok()?,
                _ => return None,
            }
        }
    }
}
