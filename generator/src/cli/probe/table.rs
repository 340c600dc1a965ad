//! What `probe` says when it is done.

use std::fmt::Write;

use crate::facts::observed::Facts;
use crate::infer::vocabulary::UPLOAD_REFUSAL;
use crate::spec::{Attribute, Flag, Mode, Resource, Source, Spec, Type};
use crate::tools::probe::failure::{Failure, FailureKind};
use crate::tools::probe::journal;
use crate::tools::probe::life::{Life, StepResult};
use crate::tools::probe::objects::cleanup::Leftover;
use crate::tools::probe::plan::{Item, Plan};
use crate::tools::probe::trial::findings::Findings;

const DEEPEST_BLANK: usize = 4;

pub struct Row<'a> {
    pub resource: &'a Resource,
    pub item: &'a Item,
    pub findings: &'a Findings,
}

/// Where the API was not reached, no sample would help.
pub fn table(spec: &Spec, plan: &Plan, rows: &[Row], is_reached: bool) -> String {
    let names = rows.iter().map(|row| row.resource.name.len());
    let width = names.max().unwrap_or(0).max("resource".len());
    let headings = Life::default().steps().map(|(name, _)| format!("{name:6}"));
    let mut text = format!(
        "\n{:width$}  result   {}  requests  learnt\n",
        "resource",
        headings.join("  ")
    );
    for Row {
        resource, findings, ..
    } in rows
    {
        let cells = findings.life.steps().map(|(_, result)| match result {
            StepResult::Passed => "yes   ",
            StepResult::Failed(_) => "NO    ",
            StepResult::Untried => "?     ",
            StepResult::NotApplicable => "-     ",
        });
        let (name, result, requests) = (&resource.name, result(findings), findings.requests);
        let learnt = findings.facts.as_ref().map(learnt).unwrap_or_default();
        let line = format!(
            "{name:width$}  {result:7}  {}  {requests:8}  {learnt}",
            cells.join("  ")
        );
        _ = writeln!(text, "{}", line.trim_end());
    }
    text += "A step is marked ? if it was not tried, and - if the resource has no such step.\n";
    for row in rows {
        let lines = remarks(spec, row, is_reached);
        if !lines.is_empty() {
            _ = writeln!(text, "\n{}:", row.resource.name);
        }
        for line in lines {
            _ = writeln!(
                text,
                "  {}",
                line.trim().replace("\n\n", "\n").replace('\n', "\n    ")
            );
        }
    }
    if !plan.left_out.is_empty() {
        text += "\nLeft out:\n";
    }
    for (name, reason) in &plan.left_out {
        _ = writeln!(text, "  {name}: {reason}");
    }
    text
}

fn result(findings: &Findings) -> &'static str {
    let steps = findings.life.steps().map(|(_, result)| result);
    match &findings.failure {
        Some(failure) if failure.kind == FailureKind::Skipped => "skipped",
        Some(_) => "fails",
        None if steps.iter().any(|step| step.is_failed()) => "fails",
        None if steps.contains(&&StepResult::Untried) || findings.has_missed_sample => "partly",
        None => "works",
    }
}

fn remarks(spec: &Spec, row: &Row, is_reached: bool) -> Vec<String> {
    let (findings, mut lines) = (row.findings, Vec::new());
    for (name, result) in findings.life.steps() {
        if let StepResult::Failed(reason) = result {
            lines.push(format!("{name}: {reason}"));
        }
    }
    if let Some(failure) = &findings.failure {
        if !findings.life.create.is_failed() {
            lines.push(failure.message.clone());
        }
        lines.extend(upload_advice(failure, &row.resource.name));
        if is_reached && !failure.needs_samples.is_empty() {
            let line = sample_line(spec, row, &failure.needs_samples);
            lines.push(format!(
                "If the resource needs values that the probe cannot guess, add them to tfsmith.yaml:\n{line}"
            ));
        }
    }
    lines.extend(findings.notes.iter().cloned());
    if !findings.unvaried.is_empty() && findings.life.update != StepResult::NotApplicable {
        let names = Vec::from_iter(findings.unvaried.iter().map(String::as_str)).join(", ");
        lines.push(format!(
            "not changed, since the probe may change these only with a second sample: {names}"
        ));
    }
    lines
}

/// No sample helps where the server wants a file and the document describes text.
fn upload_advice(failure: &Failure, name: &str) -> Option<String> {
    let is_upload =
        failure.kind == FailureKind::Refused && UPLOAD_REFUSAL.occurs_in(&failure.message);
    is_upload.then(|| format!("If the API expects a file upload, add `files: [PROPERTY]` under `resources.{name}` in tfsmith.yaml."))
}

/// `marked` are the deleted objects that can still be read.
pub fn leftovers(leftovers: &[Leftover], marked: &[String]) -> String {
    let mut text = String::new();
    for object in marked {
        _ = writeln!(
            text,
            "The probe deleted {object}, and the API still shows it, marked as deleted."
        );
    }
    if !leftovers.is_empty() {
        let file = journal::FILE_NAME;
        _ = writeln!(
            text,
            "\nThese objects may be left on the server. The next probe tries again to remove them, unless you delete {file}."
        );
    }
    for Leftover {
        resource,
        name,
        reason,
        remedy,
    } in leftovers
    {
        let reason = reason.trim().trim_end_matches('.').replace("\n\n", " ");
        _ = writeln!(text, "  {resource} {name}: {reason}. {remedy}");
    }
    text
}

/// The kinds of fact, each with how many attributes it is about.
fn learnt(facts: &Facts) -> String {
    let mut kinds = indexmap::IndexMap::<_, usize>::new();
    for key in facts.keys() {
        *kinds
            .entry(key.rsplit('.').next().unwrap_or(key))
            .or_default() += 1;
    }
    let each = |(kind, number): (&str, usize)| match number {
        1 => kind.to_owned(),
        _ => format!("{kind} ({number})"),
    };
    kinds.into_iter().map(each).collect::<Vec<_>>().join(", ")
}

/// The line of `samples` for these arguments.
fn sample_line(spec: &Spec, row: &Row, names: &[String]) -> String {
    let parameters = row
        .resource
        .create
        .iter()
        .flat_map(|create| &create.parameters);
    let entry = |attribute: &Attribute| {
        let source = Source::Attribute(vec![attribute.name.clone()]);
        let filled = parameters
            .clone()
            .find(|parameter| parameter.source == source);
        let filled = filled.filter(|_| attribute.has(Flag::Parameter));
        let name = filled.map_or(attribute.wire_name(), |parameter| &parameter.name);
        format!("{name}: {}", blank(spec, &attribute.r#type, DEEPEST_BLANK))
    };
    let wanted = row
        .resource
        .attributes
        .iter()
        .filter(|attribute| names.contains(&attribute.name));
    let entries = Vec::from_iter(wanted.map(entry)).join(", ");
    format!("samples: {{ {:?}: [{{ {entries} }}] }}", row.item.read)
}

/// A value of this type, with `VALUE` for each part that it needs.
fn blank(spec: &Spec, of: &Type, depth: usize) -> String {
    let children = spec.attributes_of(of).iter();
    let needed = children.filter(|child| child.mode == Mode::Required && depth > 0);
    let entry = |child: &Attribute| {
        let value = blank(spec, &child.r#type, depth - 1);
        format!("{}: {value}", child.wire_name())
    };
    match of {
        Type::List(element) | Type::Set(element) => format!("[{}]", blank(spec, element, depth)),
        _ if of.is_object() && needed.clone().next().is_some() => {
            format!("{{ {} }}", needed.map(entry).collect::<Vec<_>>().join(", "))
        }
        _ => "VALUE".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::{Failure, FailureKind, upload_advice};

    #[test]
    fn a_refused_upload_is_pointed_to_files() {
        let advice =
            |message: &str| upload_advice(&Failure::new(FailureKind::Refused, message), "logo");
        assert!(
            advice("The submitted data was not a file.").is_some_and(|it| it.contains("`files:"))
        );
        assert_eq!(advice("No such profile."), None);
    }
}
