//! Data sources, and what they share with the list of a resource.

mod by_name;
pub mod data_source;
pub mod filters;
pub mod inheritance;
pub mod paging;
