//! Which resources to test, and which others each brings along.

use std::path::{Path, PathBuf};

use super::{Case, Verdict};
use crate::base::problem::{Problem, Problems, Result};
use crate::facts::samples;
use crate::output::docs;
use crate::output::sample::{Example, Examples, Sample, Variable, hcl};
use crate::spec::{Creation, Mode, Section, Spec};

/// `others` are the files that the user adds to each module.
pub fn cases<'a>(
    spec: &'a Spec,
    folder: &Path,
    names: &[String],
    is_live: bool,
    others: &[PathBuf],
) -> Result<Vec<Case<'a>>> {
    let named = names.iter().map(|name| spec.position_of(name));
    let named = named.collect::<Result<Vec<_>, _>>()?;
    let examples = Examples::new(spec);
    let mut gathering = Gathering {
        spec,
        examples: &examples,
        folder,
        // One that cannot be read is reported when the CLI is set up.
        others: others.iter().flat_map(std::fs::read_to_string).collect(),
        within: Vec::new(),
        cases: Vec::new(),
    };
    let every = (0..spec.resources.len()).filter(|_| names.is_empty());
    for index in named.iter().copied().chain(every) {
        gathering.add(index)?;
    }
    let mut cases = gathering.cases;
    if is_live {
        hold_back(&mut cases, &examples, &named)?;
    }
    Ok(cases)
}

/// Skips what a real API should not be sent. It is an error if a named resource needs a guess.
fn hold_back(cases: &mut [Case], examples: &Examples, named: &[usize]) -> Result<()> {
    let mut problems = Vec::new();
    for index in 0..cases.len() {
        let case = &cases[index];
        let is_lasting =
            case.resource.creation == Creation::Adopt || case.resource.delete.is_none();
        let guessed = guessed(&examples.all[case.position], &case.example);
        let mut parents = case.parents.iter().map(|parent| &cases[*parent]);
        let reason = if !guessed.is_empty() {
            let message = format!(
                "the example has a made-up value for `{}`",
                guessed.join("`, `")
            );
            let remedy = format!(
                "give real values under `samples: {{\"{}\": [...]}}` in tfsmith.yaml, and run `tfsmith gen`",
                samples::key_of(case.resource).unwrap_or_default()
            );
            if !named.is_empty() {
                problems.push(Problem::new(&case.type_name, &message, &remedy));
            }
            format!("{message}; {remedy}")
        } else if is_lasting && !named.contains(&case.position) {
            "the test could not undo its changes; name the resource on the command line to test it anyway".into()
        } else if let Some(parent) = parents.find(|parent| parent.verdict != Verdict::Open) {
            format!("the example needs {}, which is skipped", parent.type_name)
        } else {
            continue;
        };
        cases[index].verdict = Verdict::Skipped(reason);
    }
    Problems::check(problems)
}

/// The made-up ids that are still in an example's text.
fn guessed<'e>(example: &'e Example, text: &str) -> Vec<&'e str> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let is_kept = |(name, sample): &(&str, &Sample)| {
        let value = hcl::expression(sample, 0);
        let start = squeezed(&format!(
            "{name}={}",
            value.lines().next().unwrap_or_default()
        ));
        text.lines().map(squeezed).any(|line| {
            let rest = line.strip_prefix(&start);
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        })
    };
    let guesses = example.guesses.iter();
    let named = guesses.filter_map(|(path, sample)| Some((path.last()?.as_str(), sample)));
    named.filter(is_kept).map(|(name, _)| name).collect()
}

struct Gathering<'g, 'a> {
    spec: &'a Spec,
    examples: &'g Examples<'a>,
    folder: &'g Path,
    /// The text of the user's other files.
    others: String,
    /// The resources that wait for the one being added. Edited examples may refer in a circle.
    within: Vec<usize>,
    cases: Vec<Case<'a>>,
}

impl<'a> Gathering<'_, 'a> {
    /// Adds a resource after those that it needs, and gives its position among the cases.
    fn add(&mut self, position: usize) -> Result<usize> {
        if let Some(index) = self.cases.iter().position(|c| c.position == position) {
            return Ok(index);
        }
        let mut case = self.case(position)?;
        let links = case.links.iter().map(|(_, reference)| reference.as_str());
        let text = links.chain([&*case.example]).collect::<Vec<_>>().join("\n");
        self.within.push(position);
        for (other, type_name) in self.referred_to(&text) {
            let mut examples = case.parents.iter().map(|index| &self.cases[*index].example);
            let is_declared = declares(&case.example, &type_name)
                || examples.any(|example| declares(example, &type_name));
            if !is_declared && !self.within.contains(&other) {
                case.parents.push(self.add(other)?);
            }
        }
        self.within.pop();
        self.cases.push(case);
        Ok(self.cases.len() - 1)
    }

    fn case(&self, position: usize) -> Result<Case<'a>> {
        let ours = &self.examples.all[position];
        let type_name = format!("{}_{}", self.spec.provider.name, ours.resource.name);
        let path = self
            .folder
            .join(docs::example_path(Section::Resources, &type_name));
        let example = std::fs::read_to_string(&path).map_err(|error| {
            Problem::new(
                path.display(),
                format!("cannot be read: {error}"),
                "run `tfsmith gen` to write it",
            )
        })?;
        let example = with_values(&example, &self.examples.written(position).1, &self.others);
        let verdict = match declares(&example, &type_name) {
            true => Verdict::Open,
            false => {
                Verdict::Skipped("the example has no resource of this type named `example`".into())
            }
        };
        let assignment =
            |(name, sample): &(String, Sample)| (name.clone(), hcl::expression(sample, 1));
        let is_set = |name: &&str| {
            let mut assignments = example.lines().filter_map(|line| line.split_once('='));
            assignments.any(|(argument, _)| argument.trim() == *name)
        };
        let mut case = Case {
            attached: ours.attached.iter().copied().filter(is_set).collect(),
            resource: ours.resource,
            position,
            type_name,
            example,
            parents: Vec::new(),
            links: Vec::new(),
            update: ours.update.iter().map(assignment).collect(),
            verdict,
            cannot_drift: true,
        };
        // An edited example may have a placeholder where ours has a reference.
        if !case.stands_alone() && self.referred_to(&case.example).is_empty() {
            let is_needed = |(name, sample): &&(String, Sample)| {
                let mut attributes = ours.resource.attributes.iter();
                matches!(sample, Sample::Reference { .. })
                    && attributes.any(|attribute| {
                        attribute.name == *name && attribute.mode == Mode::Required
                    })
            };
            case.links = ours
                .members
                .iter()
                .filter(is_needed)
                .map(assignment)
                .collect();
        }
        Ok(case)
    }

    /// The resources whose `example` a text refers to, each with its full name.
    fn referred_to(&self, text: &str) -> Vec<(usize, String)> {
        let code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with(['#', '/']));
        let is_gap = |c: char| !c.is_alphanumeric() && !"_-.".contains(c);
        let mut found = Vec::new();
        for word in code.flat_map(|line| line.split(is_gap)) {
            let mut steps = word.split('.');
            if let (Some(type_name), Some("example")) = (steps.next(), steps.next())
                && let Some(name) = type_name.strip_prefix(&format!("{}_", self.spec.provider.name))
                && let Some(index) = self.spec.resources.iter().position(|r| r.name == name)
                && found.iter().all(|(other, _)| *other != index)
            {
                found.push((index, type_name.to_owned()));
            }
        }
        found
    }
}

/// An example with made-up values in the place of our variables, except those that the user declares.
fn with_values(example: &str, variables: &[Variable], others: &str) -> String {
    let is_declared = |variable: &&Variable| {
        let block = format!("variable \"{}\"", variable.name);
        example.contains(&block) || others.contains(&block)
    };
    let value = |line: &str| {
        let (start, name) = line.split_once("= var.")?;
        let mut ours = variables.iter().filter(|variable| !is_declared(variable));
        let variable = ours.find(|variable| variable.name == name.trim_end())?;
        Some(format!(
            "{start}= {}",
            hcl::expression(&variable.made_up, 1)
        ))
    };
    example
        .lines()
        .map(|line| value(line).unwrap_or(line.into()) + "\n")
        .collect()
}

fn declares(example: &str, type_name: &str) -> bool {
    example.contains(&format!("resource \"{type_name}\" \"example\""))
}

impl Case<'_> {
    /// Whether the user has given its example blocks of its own, which might clash with others'.
    pub(super) fn stands_alone(&self) -> bool {
        self.example
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic))
            .count()
            > 1
    }
}

/// The cases that share a module. An example with blocks of its own shares one only with those
/// that it is tied to by references.
pub(super) fn batches(cases: &[Case]) -> Vec<Vec<usize>> {
    let mut families: Vec<Vec<usize>> = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let has_parent = |family: &mut Vec<usize>| case.parents.iter().any(|p| family.contains(p));
        let mut family: Vec<_> = families.extract_if(.., has_parent).flatten().collect();
        family.push(index);
        families.push(family);
    }
    let is_plain = |family: &mut Vec<usize>| family.iter().all(|i| !cases[*i].stands_alone());
    let together = families.extract_if(.., is_plain).flatten().collect();
    families.insert(0, together);
    families
        .iter_mut()
        .for_each(|family| family.sort_unstable());
    families
}
