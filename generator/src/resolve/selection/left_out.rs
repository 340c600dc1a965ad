//! Why operations are in nothing that is generated.

use std::collections::HashMap;

use crate::infer::family::Op;
use crate::openapi::normalise::Method;

#[derive(Default)]
pub struct LeftOut<'d>(HashMap<Op<'d>, String>);

impl<'d> LeftOut<'d> {
    /// The first reason given for an operation stands.
    pub fn add(&mut self, operations: impl IntoIterator<Item = Op<'d>>, reason: &str) {
        for operation in operations {
            self.0.entry(operation).or_insert_with(|| reason.to_owned());
        }
    }

    pub fn reason(&self, operation: Op<'d>) -> &str {
        let usual = match operation.method {
            Method::Post => {
                "it acts on no one item, or creates something that cannot be read back and removed"
            }
            Method::Put | Method::Patch => {
                "no read that returns what it changes was found, or the resource has another update"
            }
            Method::Delete => "no operation that creates what it deletes was found",
            _ => "its method has no counterpart in Terraform",
        };
        self.0.get(operation).map_or(usual, String::as_str)
    }
}
