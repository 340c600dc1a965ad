//! How a resource changes in place: by its update, and by extra calls.

mod carrying;
pub mod extras;
pub mod main_update;
pub mod placing;
