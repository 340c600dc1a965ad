//! Merges what the create, the update and the responses say about an object into fields.

mod budget;
pub mod build;
mod details;
pub mod examples;
pub mod field;
pub mod flatten;
pub mod interned;
pub mod json_api;
mod marks;
mod pairing;
mod properties;
pub mod sides;
pub mod spelling;
pub mod types;
mod unions;
pub mod validators;
