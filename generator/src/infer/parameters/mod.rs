//! Where each parameter of an operation gets its value.

pub mod fill;
pub mod lookups;
pub mod name;
pub mod others;
pub mod paths;
