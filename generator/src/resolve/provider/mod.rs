//! The provider block, and the security schemes that its settings feed.

pub mod block;
mod requests;
mod security;
mod settings;
