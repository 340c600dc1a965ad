//! Makes writes that could disturb each other take turns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::OwnedMutexGuard;

use crate::rest::table::ResourceTable;
use crate::value::Value;

type Lock = Arc<tokio::sync::Mutex<()>>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Configured(&'static str),
    /// The key of either end of an attachment. Two objects with one key only wait needlessly.
    Object(String),
    /// What a create looks for before it sends its request.
    Contested(String),
}

/// The locks of one provider.
#[derive(Default)]
pub struct Locks(Mutex<BTreeMap<Name, Lock>>);

impl Locks {
    /// Waits for all that a write to `object` needs. Many servers lose one of two changes to a
    /// parent's members, or refuse an attach while either end is busy with another. Two creates of
    /// one `contested` name would each find it free.
    pub async fn take(
        &self,
        table: &ResourceTable,
        object: &Value,
        contested: Option<String>,
    ) -> Vec<OwnedMutexGuard<()>> {
        let parts = table.import_id.iter().rev();
        let ends = parts.take(2).filter(|_| table.attachment.is_some());
        let ends = ends.filter_map(|names| object.at(names).to_text().map(Name::Object));
        // Everyone takes them in one order, so no two wait for each other.
        let others = [
            table.lock.map(Name::Configured),
            contested.map(Name::Contested),
        ];
        let names: BTreeSet<_> = ends.chain(others.into_iter().flatten()).collect();
        let mut turns = Vec::new();
        for name in names {
            turns.push(self.named(name).lock_owned().await);
        }
        turns
    }

    fn named(&self, name: Name) -> Lock {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry(name).or_default().clone()
    }
}
