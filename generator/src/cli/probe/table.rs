//! What `probe` says before and after.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::cli::count;
use crate::facts::observed::{Facts, File};
use crate::output::sample::{Example, Examples};
use crate::spec::{Attribute, Flag, Mode, Source, Spec, Type};
use crate::tools::probe::journal;
use crate::tools::probe::lab::Lab;
use crate::tools::probe::plan::{self, Plan};
use crate::tools::probe::run::Outcome;

const DEEPEST_BLANK: usize = 4;

pub fn intent(lab: &Lab, endpoint: &str, spec: &Spec, plan: &Plan, is_read_only: bool) -> String {
    let mut text = format!("The API is at {endpoint}.\n");
    if is_read_only {
        return text + "The probe will only read.\n";
    }
    let earlier = lab.journal.borrow().entries().len();
    if earlier > 0 {
        _ = writeln!(
            text,
            "It will first remove {} that an earlier probe left.",
            count(earlier, "object")
        );
    }
    _ = writeln!(
        text,
        "The probe will make, change and delete objects named `{}...` of these resources:",
        lab.marker
    );
    for resource in plan.items.iter().map(|item| &spec.resources[item.index]) {
        let create = resource
            .create
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        let caution = match resource.delete {
            _ if plan::is_singleton(resource) => "  (the one that exists is changed, and put back)",
            None => "  (it has no delete, so they will stay)",
            Some(_) => "",
        };
        _ = writeln!(text, "  {:28} {create}{caution}", resource.name);
    }
    text
}

pub fn table(spec: &Spec, plan: &Plan, outcomes: &[Outcome], left: &[String]) -> String {
    let width = outcomes
        .iter()
        .map(|own| own.name.len())
        .max()
        .unwrap_or(0)
        .max(8);
    let mut text = format!(
        "\n{:width$}  result  requests  doubts settled  learnt\n",
        "resource"
    );
    for own in outcomes {
        let result = if own.error.is_none() {
            "works"
        } else {
            "fails"
        };
        let doubts = match own.doubts {
            [0, _] => "-".to_owned(),
            [before, after] => format!("{} of {before}", before.saturating_sub(after)),
        };
        let learnt = own.facts.as_ref().map(learnt).unwrap_or_default();
        _ = writeln!(
            text,
            "{:width$}  {result:6}  {:8}  {doubts:14}  {learnt}",
            own.name, own.requests
        );
    }
    let examples = Examples::new(spec);
    for (own, item) in outcomes.iter().zip(&plan.items) {
        if let Some(error) = &own.error {
            _ = writeln!(
                text,
                "\n{}: {}",
                own.name,
                error.trim().replace("\n\n", "\n").replace('\n', "\n  ")
            );
            if own.facts.is_none() && !own.is_blocked {
                let line = sample_line(spec, &examples.all[item.index], &own.read, error);
                _ = writeln!(
                    text,
                    "  If it needs values that cannot be guessed, add to tfsmith.yaml:\n    {line}"
                );
            }
        }
    }
    for (index, (name, reason)) in plan.left_out.iter().enumerate() {
        _ = writeln!(
            text,
            "{}  {name}: {reason}",
            if index == 0 { "\nLeft out:\n" } else { "" }
        );
    }
    if !left.is_empty() {
        let file = journal::FILE_NAME;
        _ = writeln!(
            text,
            "\nCould not be removed (the next probe tries again, unless you delete {file}):\n  {}",
            left.join("\n  ")
        );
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

/// A line with the arguments that are made up and needed, or that the error names.
fn sample_line(spec: &Spec, example: &Example, read: &str, error: &str) -> String {
    let resource = example.resource;
    let is_named = |name: &str| {
        let mut quoted = error.split('`').skip(1).step_by(2);
        quoted.any(|path| path.split('.').next() == Some(name))
    };
    let is_wanted = |own: &&Attribute| {
        let mut members = example.members.iter();
        let refers = members.any(|(name, sample)| *name == own.name && sample.refers());
        let is_needed = own.mode == Mode::Required && resource.key.first() != Some(&own.name);
        !refers && (is_needed || is_named(&own.name))
    };
    let parameters = resource.create.iter().flat_map(|own| &own.parameters);
    let entries = resource.attributes.iter().filter(is_wanted).map(|own| {
        let filled = parameters
            .clone()
            .find(|other| other.source == Source::Attribute(vec![own.name.clone()]));
        let name = filled
            .filter(|_| own.has(Flag::Parameter))
            .map_or(own.wire_name(), |other| &other.name);
        format!("{name}: {}", blank(spec, &own.r#type, DEEPEST_BLANK))
    });
    let entries = Some(entries.collect::<Vec<_>>().join(", "))
        .filter(|own| !own.is_empty())
        .unwrap_or("PROPERTY: VALUE".into());
    format!("samples: {{ {read:?}: [{{ {entries} }}] }}")
}

/// A value of this type, with `VALUE` for each part that it needs.
fn blank(spec: &Spec, of: &Type, depth: usize) -> String {
    let children = spec.attributes_of(of).iter();
    let needed = children.filter(|own| own.mode == Mode::Required && depth > 0);
    let entry = |own: &Attribute| {
        let value = blank(spec, &own.r#type, depth - 1);
        format!("{}: {value}", own.wire_name())
    };
    match of {
        Type::List(element) | Type::Set(element) => format!("[{}]", blank(spec, element, depth)),
        _ if of.is_object() && needed.clone().next().is_some() => {
            format!("{{ {} }}", needed.map(entry).collect::<Vec<_>>().join(", "))
        }
        _ => "VALUE".into(),
    }
}

/// How this probe differs from the recorded one.
pub fn changes(before: &File, after: &File, outcomes: &[Outcome]) -> Vec<String> {
    let (mut changes, none) = (Vec::new(), Facts::new());
    for outcome in outcomes.iter().filter(|own| own.is_wanted) {
        let [old, new] =
            [before, after].map(|file| file.resources.get(&outcome.read).unwrap_or(&none));
        let name = &outcome.name;
        if outcome.facts.is_none() && !old.is_empty() {
            changes.push(format!("`{name}` could be probed before, and now cannot"));
        }
        for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let [was, is] = [old, new].map(|facts| {
                facts
                    .get(key)
                    .map_or("not observed".into(), |fact| fact.is.to_string())
            });
            changes.extend(
                (was != is).then(|| format!("`{name}`: `{key}` was {was}, and now is {is}")),
            );
        }
    }
    changes
}
