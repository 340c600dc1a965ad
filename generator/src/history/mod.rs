//! What was published before, how a new specification differs from it, and what follows for state.

mod compare;
pub mod hook;
mod lifting;
mod lock;
mod pairing;
pub mod place;
mod removed;
mod renames;
mod rules;
mod upgrade;

pub use compare::{Difference, Kind, breaks, compare};
pub use lock::{FILE_NAME, Lock, Published, Section};
pub use renames::keeping_names;
pub use upgrade::carry_over;
