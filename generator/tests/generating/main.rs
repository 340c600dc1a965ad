//! The `tfsmith` command, from its input to the files that it writes.

mod configuration;
mod hashicorp;
mod input;
mod mock;
mod mutation;
mod packages;
mod regeneration;
mod released;
mod snapshots;
mod support;
