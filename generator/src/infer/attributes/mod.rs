//! What follows for an attribute from the evidence in its field. Each fact has one table of rules.

pub mod case;
pub mod meaning;
pub mod mode;
pub mod naming;
pub mod presence;
pub mod protocol;
pub mod reading;
pub mod replacement;
pub mod secrets;
pub mod text;
pub mod writing;
