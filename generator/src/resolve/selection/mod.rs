//! Which resources, data sources, ephemeral resources and actions there are, and their names.

pub mod calls;
pub mod filter;
pub mod left_out;
pub mod lookups;
mod names;
pub mod resources;
pub mod roles;
