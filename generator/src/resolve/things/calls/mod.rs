//! Actions and ephemeral resources, which are each one main call.

pub mod action;
pub mod ephemeral;
mod main_call;
