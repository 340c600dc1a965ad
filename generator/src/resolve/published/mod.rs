//! The published origin: which decisions in `tfsmith.lock` stay, whatever the rules now propose.
//!
//! A decision stays if another would break users, unless the API has made it wrong. It is not
//! wrong while its part of the document has the recorded digest, or still supports it.

pub mod attributes;
pub mod baseline;
pub mod calls;
mod declarations;
pub mod digests;
pub mod fields;
