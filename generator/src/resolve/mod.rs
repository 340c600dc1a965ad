//! Weighs what is configured, published and observed against what the rules propose, and makes the
//! provider code specification of the result.
//!
//! This may use `base`, `spec`, `openapi`, `facts`, `history` and `infer`.

mod attributes;
pub mod crate_keys;
mod doubts;
mod provider;
mod published;
pub mod resolver;
mod selection;
mod sharing;
mod tags;
mod things;
pub mod whole;
