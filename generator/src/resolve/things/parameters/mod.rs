//! What fills each parameter of a call, the key among them.

pub mod binding;
mod key;
pub mod requests;
