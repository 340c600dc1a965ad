//! Makes each resource, data source, ephemeral resource and action.

pub mod action;
pub mod attachment;
mod behaviour;
mod binding;
mod bodies;
mod by_name;
mod call;
mod carrying;
pub mod data_source;
mod doubts;
pub mod ephemeral;
mod extras;
mod files;
mod filters;
mod inheritance;
mod jobs;
mod key;
mod labels;
mod lifecycle;
mod list;
mod member;
mod paging;
mod placing;
mod requests;
pub mod resource;
mod shaping;
mod updates;
