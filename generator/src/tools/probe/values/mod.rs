//! Chooses the values that the probe sends: recognisable, harmless, and never a guessed id.

pub mod arguments;
pub mod harmless;
pub mod maker;
pub mod references;
