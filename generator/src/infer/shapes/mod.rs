//! Bodies that hold the same properties at different depths.
//!
//! Each body is given a schema with those properties at the top, so that fields are built as if the
//! bodies agreed. The place that a property came from is kept, for requests and reads to use.

pub mod parts;
pub mod shown;
pub mod wrappers;
