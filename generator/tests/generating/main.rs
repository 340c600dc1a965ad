//! The `tfsmith` command, from its input to the files that it writes.

mod configuration;
mod differences;
mod documents;
mod examples;
mod first_steps;
mod hashicorp;
mod history;
mod input;
mod keys;
#[cfg(unix)]
mod launching;
mod manual;
mod mock;
mod mutation;
mod overwriting;
mod packages;
mod pages;
mod places;
mod reading;
mod refusals;
mod regeneration;
mod released;
mod renames;
mod reviewing;
mod snapshots;
mod support;
mod transport;
mod workflows;
