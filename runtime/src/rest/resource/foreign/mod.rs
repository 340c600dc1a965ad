//! State that another provider wrote. See `docs/moving.md`.
//!
//! It arrives through a `moved` block or as an upgrade. Neither call can reach the API, and an
//! upgrade can store no private data. So `convert` only rewrites the state, and the first read,
//! which sees that the private data is not ours, checks it in `arrival`.

mod address;
mod arrival;
mod convert;
mod source;
mod url;

pub use arrival::not_read_yet;
pub use convert::{convert, is_ours};
