//! Makes each resource, data source, ephemeral resource and action.

mod bodies;
pub mod calls;
mod jobs;
mod parameters;
pub mod reads;
pub mod resource;
mod updates;
