//! What `explain NAME` and `explain --all` print.

use std::fmt::Write;

use super::left_out;
use super::lines::{Lines, WIDTH};
use super::outline;
use crate::base::problem::{Problem, Result, suggest};
use crate::base::text::wrap::hanging;
use crate::pipeline::Build;
use crate::resolve::resolver::decision::{Doubt, Record, Section};
use crate::resolve::whole::{Documented, Skipped};
use crate::spec::import_form;

const ABOUT: &str = "# Each line below may be changed and put in tfsmith.yaml. Its comment says where it came from.";

pub fn all(build: &Build) -> String {
    let findings = &build.findings;
    if build.document.is_none() {
        return "The input is a provider code specification, so nothing is inferred.\n".into();
    }
    let parts = [
        doubts(findings.doubts.iter()),
        sections(findings.records.iter().collect(), false),
        skipped(findings.skipped.iter()),
        "`tfsmith explain NAME` adds one resource's parameters and attributes.\n".into(),
    ];
    paragraphs(parts)
}

/// A resource or data source, or else the operations that `name` may stand for.
pub fn one(build: &Build, name: &str) -> Result<String> {
    let mut records = match named(build, name) {
        Ok(records) => records,
        Err(problem) => return operations(build, name).ok_or(problem),
    };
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
    let mut import = String::new();
    for resource in build
        .spec
        .resources
        .iter()
        .filter(|resource| is_shown(&resource.name))
    {
        let form = import_form(&resource.import_id);
        let form = if form.is_empty() { "any text" } else { &form };
        _ = writeln!(import, "import id: {form}");
    }
    let doubts = doubts(build.findings.doubts.iter().filter(|doubt| {
        let mut subjects = records
            .iter()
            .map(|record| outline::subject(record.section, &record.name));
        subjects.any(|subject| doubt.is_about(&subject))
    }));
    // The doubts come last, where a terminal leaves them in sight.
    Ok(paragraphs([sections(records, true), import, doubts]))
}

/// What became of the operations that `name` stands for. None if there are none.
fn operations(build: &Build, name: &str) -> Option<String> {
    let findings = &build.findings;
    let mut meant: Vec<_> = (findings.operations.iter())
        .filter(|documented| is_called(documented, name))
        .map(|documented| documented.operation.as_str())
        .collect();
    let mut heading = String::new();
    if meant.is_empty() {
        meant = left_out::called(build, name);
        heading = format!("`{name}` is not in the provider.\n");
    }
    if meant.is_empty() {
        return None;
    }
    let mut uses = String::new();
    for entry in outline::entries(build) {
        for call in entry
            .calls
            .iter()
            .filter(|call| meant.contains(&&*call.operation))
        {
            let (noun, name) = (entry.section.noun(), entry.name);
            _ = writeln!(
                uses,
                "{} is the {} operation of the {noun} `{name}`",
                call.operation, call.role
            );
        }
    }
    let unused = findings.skipped.iter();
    let unused = unused.filter(|skipped| meant.contains(&&*skipped.operation));
    let doubted = findings.doubts.iter();
    let doubted = doubted.filter(|doubt| {
        meant
            .iter()
            .any(|operation| doubt.is_about(left_out::path(operation)))
    });
    Some(paragraphs([
        heading,
        uses,
        skipped(unused),
        doubts(doubted),
    ]))
}

/// Whether `name` is the operation's id, its path, or its method and path.
fn is_called(Documented { operation, id, .. }: &Documented, name: &str) -> bool {
    let is_id = !id.is_empty() && name == id;
    is_id || name == left_out::path(operation) || name.eq_ignore_ascii_case(operation)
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
            "`tfsmith explain --all` lists the names",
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
    let mut lines = Lines::wrapped();
    lines.line(0, ABOUT, "");
    for group in records.chunk_by(|a, b| a.section == b.section) {
        lines.line(0, &format!("\n{}:", group[0].section.key()), "");
        for record in group {
            match record.section {
                Section::Provider => lines.decisions(1, record.decisions.iter()),
                _ => lines.record(1, record, is_detailed),
            }
        }
    }
    lines.text
}

fn doubts<'a>(doubts: impl Iterator<Item = &'a Doubt>) -> String {
    let mut text = String::new();
    for doubt in doubts {
        if text.is_empty() {
            text += "doubts, worst first\n";
        }
        text += &hanging(&format!("{}: {}", doubt.resource, doubt.doubt), 2, WIDTH);
        if !doubt.also.is_empty() {
            text += &hanging(
                &format!("the same holds for: {}", doubt.also.join(", ")),
                6,
                WIDTH,
            );
        }
        text += &hanging(&format!("remedy: {}", doubt.remedy), 6, WIDTH);
    }
    text
}

fn skipped<'a>(all: impl Iterator<Item = &'a Skipped>) -> String {
    let mut text = String::new();
    for skipped in all {
        if text.is_empty() {
            text += "left out\n";
        }
        _ = writeln!(text, "  {}", skipped.operation);
        text += &hanging(&skipped.reason, 6, WIDTH);
        text += &hanging(
            &format!("to use it: {}", left_out::remedy(skipped)),
            6,
            WIDTH,
        );
    }
    text
}

/// The parts that are not empty, with a blank line between them.
fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("\n")
}
