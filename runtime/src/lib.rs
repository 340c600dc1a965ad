//! Everything that a tfsmith provider links: Terraform's plugin protocol, the traits of a
//! provider, and the engine that runs generated resources against a REST API.
//!
//! A provider written by hand implements [`Provider`] and [`Resource`], and calls [`serve`]:
//!
//! ```no_run
//! use tfsmith_runtime::*;
//!
//! struct Notes;
//!
//! #[async_trait]
//! impl Provider for Notes {
//!     fn name(&self) -> &str {
//!         "notes"
//!     }
//!     fn schema(&self) -> Schema {
//!         Schema::default()
//!     }
//!     fn register(&self, registry: &mut Registry) {
//!         registry.resource("note", Note);
//!     }
//!     async fn configure(&self, _: &Context, _: &Value) -> Result<()> {
//!         Ok(())
//!     }
//! }
//!
//! struct Note;
//!
//! fn file(note: &Value) -> &str {
//!     note.get("file").as_str().unwrap_or_default()
//! }
//!
//! #[async_trait]
//! impl Resource for Note {
//!     fn schema(&self) -> Schema {
//!         Schema::new([Attribute::string("file").required().forces_replacement()])
//!     }
//!     async fn create(&self, _: &Context, planned: Value) -> Result<Value> {
//!         std::fs::write(file(&planned), "")?;
//!         Ok(planned)
//!     }
//!     async fn read(&self, _: &Context, state: Value) -> Result<Option<Value>> {
//!         Ok(std::fs::exists(file(&state))?.then_some(state))
//!     }
//!     async fn delete(&self, _: &Context, state: Value) -> Result<()> {
//!         Ok(std::fs::remove_file(file(&state))?)
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     serve(Notes)
//! }
//! ```

mod duration;
mod plugin;
mod provider;
#[cfg(feature = "rest")]
pub mod rest;
mod schema;
#[doc(hidden)]
pub mod status_words;
pub mod testing;
#[doc(hidden)]
pub mod text;
mod value;

pub use async_trait::async_trait;
pub use log;
pub use serde_json::{self, Value as Json, json};

pub use plugin::serve;
pub use provider::{
    Action, Configured, Context, DataSource, Diagnostic, EphemeralResource, Error, Function,
    ListResource, Parameter, Plan, Provider, Registry, Resource, Result, Results, Signature,
};
#[doc(hidden)]
pub use provider::{DiagnosticKind, inspect, secrets::names as secret_names, session};
#[doc(hidden)]
pub use schema::pattern;
pub use schema::{Attribute, AttributePlan, Nesting, Schema, Validator};
pub use value::{Attr, Maybe, Number, ParseNumberError, Path, Step, Type, Typed, Value, View};

/// The value codecs, reachable for tests. Not part of the stable API.
#[doc(hidden)]
pub mod codec {
    pub use crate::value::{CodecError, json, msgpack};
}

// rustls deprecates ring for its lack of post-quantum key exchange. The alternative, aws-lc, would
// add a large C build to every provider and to every cross-compilation.
#[allow(deprecated)]
fn crypto() -> std::sync::Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}
