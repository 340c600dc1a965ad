//! From the code specification to Rust, docs and examples, and onto the disk. It may use the stages
//! before it, but not `pipeline`, `project`, `tools` or `cli`.

pub(crate) mod docs;
pub mod emit;
pub(crate) mod parallel;
pub(crate) mod report;
pub(crate) mod sample;
pub(crate) mod tables;
pub(crate) mod workflows;
pub(crate) mod write;
