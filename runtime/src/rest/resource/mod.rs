//! A resource that runs from its table. `guards` has the checks that hold whatever the table says.

mod addressing;
mod allowed;
mod attachment;
mod claims;
mod create;
mod delete;
mod engine;
mod foreign;
mod guards;
mod import;
mod jobs;
mod key;
mod list;
mod lists;
mod locks;
mod private;
mod provider_calls;
mod read;
mod readings;
mod run;
mod search;
mod tags;
mod update;
mod upgrade;
mod wait;

pub use list::RestList;
pub use provider_calls::RestResource;
pub use run::Run;
