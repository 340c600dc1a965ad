//! Rules that read the document and propose what it means.
//!
//! This may use `base`, `spec` and `openapi`. It knows nothing of the configuration, the lock or
//! observations: `resolve` weighs those against the proposals.

#![expect(
    clippy::type_complexity,
    reason = "a table's type shows what its rules take and give, which an alias would hide"
)]

pub mod absence;
pub mod answers;
pub mod arguments;
pub mod attachments;
pub mod attributes;
pub mod beside_object;
pub mod body;
pub mod bulk;
pub mod calls;
pub mod changes;
pub mod deletion;
pub mod descriptions;
pub mod doubts;
pub mod endpoint;
pub mod envelopes;
pub mod family;
mod field_behaviour;
pub mod fields;
pub mod incidental;
pub mod jobs;
pub mod keys;
pub mod labels;
pub mod lists;
pub mod naming;
pub mod objects;
pub mod operations;
pub mod overwriting;
pub mod paging;
pub mod parameters;
pub mod patches;
pub mod procedure;
mod proposal;
pub mod prose;
pub mod queries;
pub mod requests;
pub mod resource_names;
pub mod rule;
pub mod scope;
pub mod secrecy;
pub mod security;
pub mod shapes;
pub mod statuses;
pub mod updates;
pub mod views;
pub mod vocabulary;
pub mod work;
