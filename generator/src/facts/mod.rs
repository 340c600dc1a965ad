//! What users state about an API, in `tfsmith.yaml` and in HashiCorp's files, and what was seen of it.
//! It may use `base`, `spec` and `openapi`.

pub mod config;
pub(crate) mod hashicorp;
pub(crate) mod observed;
pub(crate) mod samples;
