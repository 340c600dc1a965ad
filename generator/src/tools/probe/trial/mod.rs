//! The experiments on one resource, in order.

pub mod existing;
pub mod findings;
pub mod new_objects;
