//! What bare `explain` prints: a row for each resource, in 80 columns.

use std::fmt::Write;

use indexmap::IndexMap;

use super::outline::{self, Entry};
use crate::base::text::wrap::wrap;
use crate::base::words::count;
use crate::pipeline::Build;
use crate::resolve::resolver::decision::{Doubt, Section};

const WIDTH: usize = 80;
/// A longer name is never cut, since the reader may type it. It has a line of its own.
const WIDEST_NAME: usize = 32;

const KEY: &str = "
calls    whether it has a create, a read, an update and a delete
args     its arguments; `replace` counts those whose change replaces the object
doubts   the kind of its worst doubt, and how many more it has

tfsmith explain NAME          one resource's decisions, and how to settle doubts
tfsmith explain --all         every doubt, data source and unused operation
tfsmith explain --html FILE   everything, on a web page that can be searched
";

pub fn table(build: &Build) -> String {
    let entries = outline::entries(build);
    let mut text = wrap(&totals(build, &entries), WIDTH).join("\n") + "\n";
    let resources = Vec::from_iter(entries.iter().filter(|entry| entry.resource.is_some()));
    let lengths = resources.iter().map(|entry| entry.name.len());
    let width = lengths
        .max()
        .unwrap_or(0)
        .clamp("resource".len(), WIDEST_NAME);
    if !resources.is_empty() {
        _ = writeln!(
            text,
            "\n{:width$}  calls  args  replace  secrets  doubts",
            "resource"
        );
    }
    for entry in &resources {
        let [arguments, replacements, secrets] =
            [entry.arguments(), entry.replacements(), entry.secrets()].map(|number| match number {
                0 => "-".to_owned(),
                _ => number.to_string(),
            });
        let (letters, doubts) = (entry.letters(), worst(&entry.doubts));
        let cells =
            format!("{letters:5}  {arguments:>4}  {replacements:>7}  {secrets:>7}  {doubts}");
        text += &row(entry.name, width, &cells);
    }

    let mut others = IndexMap::<_, Vec<_>>::new();
    for doubt in &build.findings.doubts {
        for subject in doubt.subjects() {
            if resources.iter().all(|entry| entry.name != subject) {
                others.entry(subject).or_default().push(doubt);
            }
        }
    }
    if !others.is_empty() {
        text += "\nDoubts about data sources and paths:\n";
    }
    let lengths = others.keys().map(|subject| subject.chars().count());
    let width = lengths.max().unwrap_or(0).min(WIDTH - 22);
    for (subject, doubts) in others {
        text += &row(subject, width, &worst(&doubts));
    }
    text + KEY
}

fn totals(build: &Build, entries: &[Entry]) -> String {
    let sections = entries.chunk_by(|a, b| a.section == b.section);
    let mut parts = Vec::from_iter(sections.map(|all| count(all.len(), &all[0].section.noun())));
    if build.spec.resources.is_empty() {
        parts.insert(0, count(0, &Section::Resources.noun()));
    }
    let contents = format!("{}: {}.", build.spec.provider.name, parts.join(", "));
    let findings = &build.findings;
    match findings.operations.len() {
        0 => contents + " The input is a provider code specification, so nothing is inferred.",
        all => format!(
            "{contents} The provider uses {} of the document's {}, and has {}.",
            all - findings.skipped.len(),
            count(all, "operation"),
            count(findings.doubts.len(), "doubt")
        ),
    }
}

fn row(name: &str, width: usize, cells: &str) -> String {
    let line = match name.chars().count() > width {
        true => format!("{name}\n{:width$}  {cells}", ""),
        false => format!("{name:width$}  {cells}"),
    };
    format!("{}\n", line.trim_end())
}

fn worst(doubts: &[&Doubt]) -> String {
    match doubts {
        [] => String::new(),
        [only] => only.kind.title().to_owned(),
        [first, rest @ ..] => format!("{} +{}", first.kind.title(), rest.len()),
    }
}
