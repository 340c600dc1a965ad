//! The latest reading of each list, which the objects in that list share.
//!
//! A plan reads a list once. After a write, only a reading that started later will do, and the
//! writes that wait at the same time share that one.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value as Json;
use tokio::sync::OwnedMutexGuard;

use crate::provider::Result;
use crate::rest::paging::Listing;
use crate::rest::reconcile::loosely;

/// A place in the order of this run's events.
pub type Moment = u64;
/// The latest reading of one list, or the error that it ended in.
pub type Latest = Option<Result<Arc<Reading>>>;

#[derive(Default)]
pub struct Readings {
    clock: AtomicU64,
    lists: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Latest>>>>,
}

impl Readings {
    pub fn now(&self) -> Moment {
        self.clock.fetch_add(1, Ordering::SeqCst) + 1
    }

    /// Waits until no one else is reading this list.
    pub async fn latest(&self, list: String) -> OwnedMutexGuard<Latest> {
        let slot = {
            let mut lists = self.lists.lock().unwrap_or_else(PoisonError::into_inner);
            lists.entry(list).or_default().clone()
        };
        slot.lock_owned().await
    }
}

/// A list's rows, with an index of their keys.
pub struct Reading {
    pub listing: Listing,
    pub started: Moment,
    /// A second reading has lost no row of the first, so what it lacks does not exist.
    pub is_confirmed: bool,
    pub has_keyless_row: bool,
    /// The positions of the rows, by each loose spelling of a key.
    index: HashMap<String, Vec<usize>>,
}

impl Reading {
    /// `keys` gives what a row can be found by.
    pub fn new(
        listing: Listing,
        started: Moment,
        is_confirmed: bool,
        keys: impl Fn(&Json) -> Vec<String>,
    ) -> Self {
        let (mut index, mut has_keyless_row) = (HashMap::<_, Vec<_>>::new(), false);
        for (position, row) in listing.rows.iter().enumerate() {
            let keys = keys(&row);
            has_keyless_row |= keys.is_empty();
            for key in keys {
                index.entry(loosely(&key)).or_default().push(position);
            }
        }
        Self {
            listing,
            started,
            is_confirmed,
            has_keyless_row,
            index,
        }
    }

    pub fn has_keys(&self) -> bool {
        !self.index.is_empty()
    }

    /// The rows that have this key, in any spelling. A row that was served twice comes once.
    pub fn rows_with(&self, key: &str) -> Vec<Json> {
        let mut rows = Vec::new();
        for position in self.index.get(&loosely(key)).into_iter().flatten() {
            let row = self.listing.rows.get(*position);
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        rows
    }
}
