//! Which operations together manage one kind of object.

pub mod completion;
pub mod discovery;
pub mod found;
pub mod intent;
mod item;
mod keyless;
pub mod lookups;
pub mod routes;
mod unworkable;
pub mod update;
