//! What `explain` prints for people.

use std::fmt::Write;

use super::lines::Lines;
use crate::base::problem::{Problem, Result, suggest};
use crate::pipeline::Build;
use crate::resolve::resolver::decision::{Doubt, Record, Section};
use crate::resolve::whole::{SkipKind, Skipped};
use crate::spec::import_form;

const ABOUT: &str = "# Each line below may be changed and put in tfsmith.yaml. Its comment says where it came from.\n";

pub fn all(build: &Build) -> String {
    let findings = &build.findings;
    if build.document.is_none() {
        return "The input is a provider code specification, so nothing is inferred.\n".into();
    }
    let mut text = sections(findings.records.iter().collect(), false);
    for (index, skipped) in findings.skipped.iter().enumerate() {
        let Skipped {
            operation, reason, ..
        } = skipped;
        let title = if index == 0 { "\nleft out\n" } else { "" };
        let line = line_to_use(skipped);
        _ = writeln!(
            text,
            "{title}  {operation}\n      {reason}\n      to use it: {line}"
        );
    }
    text += &doubts(findings.doubts.iter());
    text + "\n`tfsmith explain NAME` adds one resource's parameters and attributes.\n"
}

pub fn one(build: &Build, name: &str) -> Result<String> {
    let mut records = named(build, name)?;
    // A data source of the same name would list much the same.
    if records
        .iter()
        .any(|record| record.section == Section::Resources)
    {
        records.retain(|record| record.section != Section::DataSources);
    }
    let is_shown = |name: &str| {
        records
            .iter()
            .any(|record| record.section == Section::Resources && record.name == name)
    };
    let mut ending = String::new();
    for resource in build
        .spec
        .resources
        .iter()
        .filter(|resource| is_shown(&resource.name))
    {
        let form = import_form(&resource.import_id);
        let form = if form.is_empty() { "any text" } else { &form };
        _ = writeln!(ending, "\nimport id: {form}");
    }
    ending += &doubts(build.findings.doubts.iter().filter(|doubt| {
        records.iter().any(|record| {
            doubt.is_about(&record.name) || doubt.is_about(&format!("data.{}", record.name))
        })
    }));
    Ok(sections(records, true) + &ending)
}

/// The records of all that has this name, with or without the provider's or `data.` before it.
pub fn named<'a>(build: &'a Build, name: &str) -> Result<Vec<&'a Record>> {
    let records = build
        .findings
        .records
        .iter()
        .filter(|record| record.section != Section::Provider);
    let provider = &build.spec.provider.name;
    let is_named = |record: &&Record| record.section.is_named(provider, &record.name, name);
    let found: Vec<_> = records.clone().filter(is_named).collect();
    if found.is_empty() {
        let remedy = suggest(
            name,
            records.map(|record| &record.name),
            "`tfsmith explain` lists the names",
        );
        return Err(Problem::new(
            "the command line",
            format!("nothing is named `{name}`"),
            remedy,
        )
        .into());
    }
    Ok(found)
}

fn sections(mut records: Vec<&Record>, is_detailed: bool) -> String {
    records.sort_by_key(|record| record.section);
    let mut lines = Lines(ABOUT.into());
    for group in records.chunk_by(|a, b| a.section == b.section) {
        lines.line(0, &format!("\n{}:", group[0].section.key()), "");
        for record in group {
            match record.section {
                Section::Provider => lines.decisions(1, record.decisions.iter()),
                _ => lines.record(1, record, is_detailed),
            }
        }
    }
    lines.0
}

fn doubts<'a>(doubts: impl Iterator<Item = &'a Doubt>) -> String {
    let mut text = String::new();
    for doubt in doubts {
        if text.is_empty() {
            text += "\ndoubts, worst first\n";
        }
        _ = writeln!(text, "  {}: {}", doubt.resource, doubt.doubt);
        if !doubt.also.is_empty() {
            _ = writeln!(text, "      the same holds for: {}", doubt.also.join(", "));
        }
        _ = writeln!(text, "      to settle it: {}", doubt.remedy);
    }
    text
}

fn line_to_use(skipped: &Skipped) -> String {
    let operation = &skipped.operation;
    let quoted = serde_json::Value::from(operation.as_str());
    match operation.split(' ').next().unwrap_or_default() {
        _ if skipped.kind == SkipKind::Incidental => {
            format!(
                "data_sources: {{ NAME: {{ read: {quoted} }} }}, or `include: {{ names: [\"*\"] }}` for all that is left out so"
            )
        }
        _ if skipped.is_filtered() => "change `include` or `exclude`".into(),
        _ if skipped.kind == SkipKind::UnsupportedBody => {
            "resources: { NAME: { create: none, read: \"GET ...\" } }, with a `create` hook".into()
        }
        "GET" => format!("data_sources: {{ NAME: {{ read: {quoted} }} }}"),
        "POST" => format!(
            "actions: {{ NAME: {{ invoke: {quoted} }} }}, or resources: {{ NAME: {{ create: {quoted}, read: \"GET ...\" }} }}"
        ),
        "PUT" | "PATCH" => format!("resources: {{ NAME: {{ update: {quoted} }} }}"),
        "DELETE" => format!("resources: {{ NAME: {{ delete: {quoted} }} }}"),
        _ => "call it from a hook".into(),
    }
}
