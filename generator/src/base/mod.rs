//! What every stage shares: problems, names and the HTTP client. It uses no other module.

pub mod http;
pub(crate) mod names;
pub mod problem;
