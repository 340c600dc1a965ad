//! From binaries to what users install from: archives, mirrors, registries and lock files.

mod address;
mod archive;
pub mod build;
mod constraint;
pub mod engines;
pub mod executable;
pub mod lock_file;
pub mod mirror;
pub mod oci;
pub mod publish;
pub mod requirements;
pub mod sign;

pub use address::{Address, Platform, Source};
pub use archive::Archive;
pub use constraint::Constraints;
