//! Calls that put one object in another's care, and take it out again.

pub mod member;
pub mod pairs;
pub mod showing;
pub mod site;
