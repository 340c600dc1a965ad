//! Which objects this run's resources hold, so that no two hold the same.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Each object is known by its resource's name and all that addresses it.
#[derive(Default)]
pub struct Claims(Mutex<Sets>);

#[derive(Default)]
struct Sets {
    held: HashSet<String>,
    deleted: HashSet<String>,
    /// The keys of the objects that this run has created, by their collection.
    made: HashMap<String, Vec<String>>,
}

impl Claims {
    /// Says whether no resource held the object until now.
    pub fn hold(&self, object: String) -> bool {
        self.sets().held.insert(object)
    }

    pub fn note_made(&self, collection: String, key: Option<String>) {
        self.sets().made.entry(collection).or_default().extend(key);
    }

    pub fn made_in(&self, collection: &str) -> Vec<String> {
        (self.sets().made.get(collection).cloned()).unwrap_or_default()
    }

    pub fn is_held(&self, object: &str) -> bool {
        self.sets().held.contains(object)
    }

    /// For an object that is gone, or is about to be deleted. Its key may be given out again.
    pub fn release(&self, object: String) {
        let mut sets = self.sets();
        sets.held.remove(&object);
        sets.deleted.insert(object);
    }

    pub fn was_released(&self, object: &str) -> bool {
        self.sets().deleted.contains(object)
    }

    /// A delete can take other objects with it, whose keys may then be given out again too.
    pub fn was_any_released(&self) -> bool {
        !self.sets().deleted.is_empty()
    }

    fn sets(&self) -> MutexGuard<'_, Sets> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
