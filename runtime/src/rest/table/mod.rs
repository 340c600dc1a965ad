//! The static tables that generated code consists of.
//!
//! They are no stable API: a generated crate and its runtime always come from one tfsmith. The
//! generator derives its own forms of these records from the same declarations. See `declare.rs`.
#![allow(missing_docs)]

mod declare;
#[macro_use]
mod static_form;

mod field;
mod flags;
mod operation;
mod provider;
mod resource;
mod upgrade;

pub use field::*;
pub use operation::*;
pub use provider::*;
pub use resource::*;
pub use upgrade::*;

pub use crate::schema::Validator;

pub type Text = &'static str;
pub type Seq<T> = &'static [T];
pub type Map<T> = Seq<(Text, T)>;

/// Names that lead into nested objects.
pub type Names = Seq<Text>;

/// Alternatives, each a list of security schemes that must all be satisfied.
pub type Security = Seq<Names>;

/// A schema version, which the plugin protocol sends as a signed number.
type Version = i64;
