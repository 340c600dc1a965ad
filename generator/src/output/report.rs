//! What became of each operation, for programs and for people.

use serde_json::{Value as Json, json};

use crate::base::problem::Problem;
use crate::resolve::whole::Findings;
use crate::spec::{Operation, Spec};

pub fn report(spec: &Spec, findings: &Findings, warnings: &[Problem]) -> Json {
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
        "skipped": findings.skipped,
        "doubts": findings.doubts,
        "rules": findings.rules,
        "waiting": findings.waiting,
        "warnings": warnings.iter().chain(&findings.untyped).collect::<Vec<_>>(),
    })
}
