//! Changing an object, and settling state after any write.

pub mod calls;
pub mod change;
pub mod removals;
mod send;
mod settle;
mod turns;
