//! What became of each operation, for programs and for people.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::discover::LeftOut;
use crate::normalise::Api;
use crate::problem::Problem;
use crate::spec::{Operation, Spec};

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub operation: String,
    pub reason: String,
}

/// The operations that nothing in `spec` calls.
pub fn skipped(api: &Api, spec: &Spec, left_out: &LeftOut) -> Vec<Skipped> {
    let resources = spec.resources.iter().flat_map(|resource| {
        let extras = resource
            .extras
            .iter()
            .flat_map(|extra| [&extra.write, &extra.read]);
        [
            &resource.create,
            &resource.read,
            &resource.update,
            &resource.delete,
        ]
        .into_iter()
        .chain(extras)
    });
    let used: HashSet<_> = resources
        .chain(spec.data_sources.iter().map(|source| &source.read))
        .flatten()
        .map(ToString::to_string)
        .collect();
    let unused = api
        .operations
        .iter()
        .filter(|operation| !used.contains(&operation.to_string()));
    unused
        .map(|operation| Skipped {
            operation: operation.to_string(),
            reason: left_out.reason(operation).to_owned(),
        })
        .collect()
}

pub fn report(spec: &Spec, skipped: &[Skipped], warnings: &[Problem]) -> Json {
    let text = |operation: &Option<Operation>| operation.as_ref().map(ToString::to_string);
    let resources = spec.resources.iter().map(|r| {
        json!({ "name": r.name, "create": text(&r.create), "read": text(&r.read), "update": text(&r.update), "delete": text(&r.delete) })
    });
    let sources = spec
        .data_sources
        .iter()
        .map(|source| json!({ "name": source.name, "read": text(&source.read) }));
    json!({ "resources": resources.collect::<Json>(), "data_sources": sources.collect::<Json>(), "skipped": skipped, "warnings": warnings })
}
