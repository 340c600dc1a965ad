//! The generator behind the `tfsmith` command. It goes one way, with I/O only at the two ends:
//!
//! ```text
//! load -> normalise -> discover -> lower -> provider code specification -> emit -> write
//! ```
//!
//! The command line is the supported interface. This library is public for it and for the tests.

mod acceptance;
pub mod commands;
pub mod config;
mod discover;
mod docs;
pub mod emit;
mod hashicorp;
mod history;
pub mod http;
pub mod load;
mod lower;
mod mock;
mod names;
mod normalise;
pub mod pipeline;
pub mod problem;
mod project;
mod release;
mod report;
mod sample;
pub mod spec;
mod write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
