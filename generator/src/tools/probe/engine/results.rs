//! What calls of the engine come to.

use serde_json::Value as Json;
use tfsmith_runtime::session::Object;

use super::exchange::{Exchange, Verdict};
use crate::facts::observed::Facts;
use crate::spec::Operation;
use crate::tools::probe::failure::Attempt;

/// What one call of the engine came to.
pub struct Step {
    pub object: Object,
    /// The engine's error, with the server's words and no secret.
    pub error: Option<String>,
    pub exchanges: Vec<Exchange>,
}

/// An object as an import finds it.
#[derive(Clone)]
pub struct Snapshot {
    pub object: Object,
    /// By attribute name. It is null if the engine finds no object.
    pub state: Json,
    pub error: Option<String>,
    /// The read. For a search, its body is the one item that has the key.
    pub read: Option<Exchange>,
    /// The part of a successful read's body that the envelope leads to, in the API's names.
    pub shown: Json,
    /// The facts under which it was read.
    pub facts: Facts,
}

/// One reading of a resource's list.
pub struct Listing {
    pub pages: Vec<Vec<Json>>,
    pub first_body: Json,
    /// Why there may be more items than these.
    pub error: Option<String>,
}

impl Step {
    pub fn last_of(&self, operation: Option<&Operation>) -> Option<&Exchange> {
        let operation = operation?;
        self.exchanges.iter().rfind(|sent| sent.is_of(operation))
    }

    pub fn last_write(&self) -> Option<&Exchange> {
        self.exchanges.iter().rfind(|sent| sent.is_write())
    }

    /// Whether a write was sent, and the server took the last one.
    pub fn is_accepted(&self) -> bool {
        let is_taken =
            |write: &Exchange| self.error.is_none() || write.verdict() == Verdict::Accepted;
        self.last_write().is_some_and(is_taken)
    }

    /// The new state, or the engine's error.
    pub fn into_object(self) -> Attempt<Object> {
        self.error
            .map_or(Ok(self.object), |error| Err(error.into()))
    }
}

impl Snapshot {
    /// Whether the engine took the response to mean that there is no such object.
    pub fn is_absent(&self) -> bool {
        self.error.is_none() && self.state.is_null()
    }
}

impl Listing {
    pub fn items(&self) -> impl Iterator<Item = &Json> {
        self.pages.iter().flatten()
    }
}
