//! Why operations are in nothing that is generated.

use std::collections::HashMap;

use crate::infer::family::Op;
use crate::openapi::normalise::Method;
use crate::spec::Section;

/// The kind of reason, for code that acts on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipKind {
    /// The configuration's `include` or `exclude` leaves the operation out.
    Filtered,
    /// A rule leaves it out, and `include` would bring it back.
    Incidental,
    /// The create of its resource takes a media type that providers cannot send.
    UnsupportedBody,
    Other,
}

#[derive(Default)]
pub struct LeftOut<'d> {
    reasons: HashMap<Op<'d>, (SkipKind, String)>,
    names: HashMap<Op<'d>, (Section, String)>,
}

impl<'d> LeftOut<'d> {
    /// The first reason given for an operation stands.
    pub fn add(
        &mut self,
        operations: impl IntoIterator<Item = Op<'d>>,
        kind: SkipKind,
        reason: &str,
    ) {
        for operation in operations {
            self.reasons
                .entry(operation)
                .or_insert_with(|| (kind, reason.to_owned()));
        }
    }

    /// Notes the resource or data source that these operations would have made. The first stands.
    pub fn add_name(&mut self, operations: &[Op<'d>], section: Section, name: &str) {
        for operation in operations {
            self.names
                .entry(operation)
                .or_insert_with(|| (section, name.to_owned()));
        }
    }

    pub fn name(&self, operation: Op<'d>) -> Option<&(Section, String)> {
        self.names.get(operation)
    }

    pub fn kind(&self, operation: Op<'d>) -> SkipKind {
        self.reasons
            .get(operation)
            .map_or(SkipKind::Other, |(kind, _)| *kind)
    }

    pub fn reason(&self, operation: Op<'d>) -> &str {
        let usual = match operation.method {
            Method::Post => {
                "the POST does not act on a single item, or creates something that cannot be read back and deleted"
            }
            Method::Put | Method::Patch => {
                "tfsmith found no read that returns what this operation changes, or the resource uses another update"
            }
            Method::Delete => "tfsmith found no operation that creates what this one deletes",
            _ => "the HTTP method has no counterpart in Terraform",
        };
        self.reasons
            .get(operation)
            .map_or(usual, |(_, reason)| reason)
    }
}
