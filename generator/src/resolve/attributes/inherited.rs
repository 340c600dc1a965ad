//! Facts are about an object, so what is stated for a resource holds wherever its objects are read.

use crate::facts::config::{AttributeConfig, PagingConfig};
use crate::infer::body::{Body, Envelope};
use crate::infer::family::Op;
use crate::openapi::normalise::Api;
use crate::resolve::resolver::decision::{Decided, Origin};
use crate::spec::{Gone, Names};

/// The facts about a resource that its data sources and its list inherit.
#[derive(Clone, Default)]
pub struct ResourceFacts {
    pub attributes: Vec<InheritedFact>,
    pub envelope: Option<StatedEnvelope>,
    pub gone: Vec<Gone>,
    /// With the list that it is about, as `METHOD /path`.
    pub paging: Option<(String, Decided<PagingConfig>)>,
}

/// One fact about one attribute.
#[derive(Clone)]
pub struct InheritedFact {
    /// In the API's names.
    pub path: Names,
    pub says: AttributeConfig,
    pub origin: Origin,
    /// It fills a parameter, so a list has it as an argument too.
    pub addresses: bool,
}

/// An envelope that is stated for one response, or for all.
#[derive(Clone)]
pub struct StatedEnvelope {
    pub envelope: Envelope,
    pub origin: Origin,
    /// The read that it was stated for, as `METHOD /path`.
    pub read: Option<String>,
    /// The document describes the objects, and leaves out what the server wraps them in.
    pub is_undocumented: bool,
}

impl StatedEnvelope {
    /// The payload of a response, where the rules have found it at `proposed`. None if the
    /// envelope says nothing about this one.
    pub fn payload<'d>(
        &self,
        api: &Api<'d>,
        read: Op<'d>,
        proposed: &Body<'d>,
    ) -> Option<Body<'d>> {
        let whole = Body::response(api, read).unwrap_or_default();
        let is_same_read = self.read.as_ref() == Some(&read.to_string());
        match whole.at(api, &self.envelope) {
            Some(inner) if is_same_read => Some(inner),
            Some(_) if proposed.envelope.starts_with(&self.envelope) => None,
            Some(inner) => (inner.is_array() || !proposed.is_array()).then_some(inner),
            None => (is_same_read || self.is_undocumented && proposed.envelope.is_empty())
                .then(|| whole.within(self.envelope.clone())),
        }
    }
}
