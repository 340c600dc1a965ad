//! The generator behind the `tfsmith` command. It goes one way:
//!
//! ```text
//! openapi -> infer -> resolve -> provider_code_spec.json -> output
//! ```
//!
//! The command line is the supported interface. This library is public for it and for the tests.

mod base;
pub mod cli;
mod facts;
mod history;
mod infer;
mod openapi;
mod output;
pub mod pipeline;
mod project;
mod resolve;
pub mod spec;
mod tools;

pub use base::{http, problem};
pub use facts::config;
pub use openapi::load;
pub use output::emit;
pub use tools::serve;

const VERSION: &str = env!("CARGO_PKG_VERSION");
