//! Makes attributes of fields, deciding each fact about each of them once.

mod flags;
mod hidden;
pub mod inherited;
mod naming;
pub mod outcome;
pub mod owner;
mod places;
mod statements;
pub mod twins;
mod types;
mod values;
pub mod walk;
