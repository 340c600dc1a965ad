//! The engine's guards. Most of these tests drive a provider in this process, which is quick;
//! `plans` has those that depend on what the CLIs do with a plan.

mod deleting;
mod lists;
mod objects;
mod plans;
pub mod support;
mod writes;
mod wrong_facts;
