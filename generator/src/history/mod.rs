//! What was published before, how a new specification differs from it, and what follows for state.

mod compare;
pub mod hook;
mod lifting;
mod lock;
mod migration;
pub mod pairing;
pub mod place;
mod removed;
mod renames;
mod rules;
mod upgrade;

pub use compare::{Difference, DifferenceKind, compare, keeping_names};
pub use lock::{Call, Digests, Excluded, FILE_NAME, Lock, Published};
pub use rules::stricter;
pub use upgrade::carry_over;
