//! The generator behind the `tfsmith` command. It goes one way, with I/O only at the two ends:
//!
//! ```text
//! load -> normalise -> discover -> lower -> provider code specification -> emit -> write
//! ```
//!
//! The command line is the supported interface. This library is public for it and for the tests.

mod base;
pub mod cli;
mod discover;
mod facts;
mod history;
mod lower;
mod openapi;
mod output;
pub mod pipeline;
mod project;
pub mod spec;
mod tools;

pub use base::{http, problem};
pub use cli as commands;
pub use facts::config;
pub use openapi::load;
pub use output::emit;
pub use tools::serve;

const VERSION: &str = env!("CARGO_PKG_VERSION");
