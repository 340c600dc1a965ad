//! Runs the provider's engine on one resource under some facts, and limits and records its requests.

pub mod context;
pub mod driver;
pub mod exchange;
pub mod guard;
pub mod json;
pub mod limits;
pub mod refusal;
pub mod results;
pub mod switches;
