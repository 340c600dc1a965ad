//! The experiments. Each proposes facts, and keeps those that are seen to work.

pub mod archives;
pub mod batches;
pub mod clearing;
pub mod companions;
pub mod comparing;
pub mod creates;
pub mod fixed;
pub mod immutable;
pub mod omitting;
pub mod paging;
pub mod update_call;
pub mod waiting;
