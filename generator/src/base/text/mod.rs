//! From JSON and YAML as people save them to trees, and to tfsmith's own formats.

pub mod format;
pub mod markdown;
mod parse;
mod pointer;
mod source;
mod spaces;
mod spelling;
mod tree;
pub mod wrap;

pub use parse::Parsed;
pub use pointer::{follow, target};
pub use source::{Location, Text};
pub use tfsmith_runtime::text::{escape_step, unescape_step};

/// Stages recurse as deep as a tree nests, which is more than Windows gives a main thread.
pub const STACK: usize = 64 << 20;
