//! What every stage shares: problems, text, names, words and the HTTP client. It uses no other module.

pub mod http;
pub(crate) mod memo;
pub(crate) mod names;
pub mod problem;
pub(crate) mod text;
pub(crate) mod words;
