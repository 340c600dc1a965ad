//! For a provider's own tests, which need neither Terraform nor OpenTofu.

mod harness;
mod snapshot;

pub use harness::{Harness, Object};
pub use snapshot::assert_schema;
