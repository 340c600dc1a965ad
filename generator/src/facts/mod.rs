//! What users state about an API, in `tfsmith.yaml` and in HashiCorp's files. It may use `base`,
//! `spec` and `openapi`.

pub mod config;
pub(crate) mod hashicorp;
pub(crate) mod samples;
