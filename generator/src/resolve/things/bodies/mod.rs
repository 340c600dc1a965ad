//! Where requests and responses hold an object, and how its attributes are laid out.

pub mod files;
pub mod layout;
pub mod unwrapping;
pub mod wrapping;
