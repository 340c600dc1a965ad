//! A resource or an attachment as a whole.

mod assembly;
pub mod attachment;
mod behaviour;
pub mod labels;
mod lifecycle;
mod list;
mod member;
