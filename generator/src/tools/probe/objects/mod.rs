//! Creates objects, proves that they are the probe's own, and removes them.

mod absence;
mod addressing;
mod claiming;
pub mod cleanup;
pub mod creating;
pub mod deleting;
pub mod envelopes;
pub mod locating;
mod mending;
pub mod object;
pub mod ownership;
pub mod parameters;
pub mod restoring;
pub mod shape;
