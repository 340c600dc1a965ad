//! The one place where origins are ranked, and what it keeps of each decision.

pub mod decision;
pub mod inputs;
pub mod notes;
pub mod outputs;
pub mod paths;
pub mod stated;
pub mod unused_keys;
