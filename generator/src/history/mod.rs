//! What was published before, how a new specification differs from it, and what follows for state.

mod compare;
mod lock;
mod pairing;
mod upgrade;

pub use compare::{Difference, compare};
pub use lock::{FILE_NAME, Lock, Published};
pub use upgrade::carry_over;
