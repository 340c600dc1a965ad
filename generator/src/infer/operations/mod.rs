//! Which operations together manage one kind of object.

pub mod completion;
mod create;
pub mod discovery;
pub mod found;
pub mod held;
pub mod intent;
mod item;
mod keyless;
mod lookalikes;
pub mod lookups;
mod place;
mod procedures;
pub mod routes;
mod unworkable;
pub mod update;
