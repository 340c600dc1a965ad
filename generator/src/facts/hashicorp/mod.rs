//! The files of HashiCorp's generator: its configuration, and its Provider Code Specification 0.1.

mod config;
mod export;
mod import;

pub use config::{config, is_config};
pub use export::export;
pub use import::import;
