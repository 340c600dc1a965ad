//! What became of each operation, for programs and for people.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::base::problem::Problem;
use crate::discover::LeftOut;
use crate::openapi::normalise::Api;
use crate::spec::{Operation, Spec};

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub operation: String,
    pub reason: String,
}

/// The operations that nothing in `spec` calls.
pub fn skipped(api: &Api, spec: &mut Spec, left_out: &LeftOut) -> Vec<Skipped> {
    let used: HashSet<_> = spec
        .operations_mut()
        .map(|operation| operation.to_string())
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
        json!({ "name": r.name, "create": text(&r.create), "read": text(&r.read), "update": text(&r.update), "delete": text(&r.delete), "list": r.list.as_ref().map(|list| list.read.to_string()) })
    });
    let sources = spec
        .data_sources
        .iter()
        .map(|source| json!({ "name": source.name, "read": text(&source.read) }));
    let leases = spec.ephemeral_resources.iter().map(|e| json!({ "name": e.name, "open": e.open.to_string(), "renew": text(&e.renew), "close": text(&e.close) }));
    let actions = spec
        .actions
        .iter()
        .map(|a| json!({ "name": a.name, "invoke": a.invoke.to_string() }));
    json!({
        "resources": resources.collect::<Json>(),
        "data_sources": sources.collect::<Json>(),
        "ephemeral_resources": leases.collect::<Json>(),
        "actions": actions.collect::<Json>(),
        "skipped": skipped,
        "warnings": warnings,
    })
}
