//! Learns from the live API. It runs the provider's own engine on objects that it makes itself, and
//! changes one fact at a time until the engine's predictions hold.
//!
//! `trial` has the order of the experiments on one resource, and `run` that of the resources.

mod choosing;
mod cleanup;
mod clearing;
mod companions;
mod comparing;
mod creating;
mod ending;
mod fixed;
pub mod journal;
pub mod lab;
mod making;
mod mending;
mod paging;
pub mod plan;
mod reading;
mod refusal;
pub mod run;
mod shape;
mod subject;
pub mod tap;
mod trial;
mod updating;
mod values;
mod waiting;
mod words;
