//! `tfsmith export`: from the objects of an account to a root module that imports them.
//!
//! The provider's own program lists, reads and plans, so hooks run as they do under Terraform.

mod account;
mod block;
mod checking;
pub mod choice;
mod cycles;
mod files;
mod labels;
mod linking;
mod neighbours;
mod omissions;
mod overlaps;
mod provider;
mod references;
mod secrets;
mod sources;
pub mod state;
mod walk;

use std::collections::BTreeMap;
use std::path::Path;

pub use account::Outcome;

use crate::base::problem::{Problem, Problems, Result};
use crate::facts::config::matches;
use crate::output::sample::Links;
use crate::spec::{Flag, Mode, Resource, Spec, Validator};
use account::{Account, Object};
use checking::Draft;
use choice::Choice;
use overlaps::Overlaps;
use provider::Provider;
use references::Targets;
use sources::Sources;

pub struct Export {
    /// By name. There are none if no object was exported.
    pub files: BTreeMap<String, String>,
    /// The names of the variables, each of which needs a value.
    pub variables: Vec<String>,
    pub rows: Vec<Row>,
}

/// What became of one resource.
pub struct Row {
    pub name: String,
    pub exported: usize,
    /// How many objects were left out because a state holds them.
    pub managed: usize,
    pub outcome: Outcome,
}

/// `program` is the provider of `spec`.
pub fn run(
    spec: &Spec,
    program: &Path,
    choice: &Choice,
    progress: &dyn Fn(&str),
) -> Result<Export> {
    let links = Links::new(spec);
    let mut sources = Sources::new(spec, &links, &choice.values);
    let resources = chosen_resources(spec, &mut sources, choice)?;
    let mut provider = Provider::start(program, progress)?;
    let offered = provider.configure()?;
    let mut account = walk::read(spec, &resources, &sources, choice, &mut provider)?;
    require_parents(&account, choice)?;

    let objects = resources
        .iter()
        .flat_map(|it| account.outcomes[*it].objects.clone());
    let objects = objects.filter(|object| is_chosen(&account, choice, &account.objects[*object]));
    let (managed, new): (Vec<_>, Vec<_>) = objects.partition(|object| {
        let object = &account.objects[*object];
        choice.managed.has(spec, object.resource, &object.state)
    });
    let targets = Targets::new(&account, &links);
    let overlaps = overlaps::find(&account, &targets, &resources);
    let drafts = drafts(&account, &overlaps, new);
    let labels = labels::all(&account, &targets, &choice.managed);
    let mut checked = checking::blocks(&account, &targets, &labels, drafts, &mut provider)?;
    let cut = linking::link(&account, &targets, &labels, &mut checked.blocks);
    for (resource, note) in checked.notes.into_iter().chain(cut) {
        account.outcomes[resource].notes.insert(note);
    }
    for (resource, reason) in overlaps.resources {
        account.outcomes[resource].skipped = Some(reason);
    }
    for (resource, failure) in checked.failures {
        account.outcomes[resource].failures.push(failure);
    }

    let exported = tally(&account, checked.blocks.iter().map(|block| block.object));
    let managed = tally(&account, managed.into_iter());
    let (files, variables) = match checked.blocks.is_empty() {
        true => (BTreeMap::new(), Vec::new()),
        false => files::all(&account, &labels, checked.blocks)?,
    };
    let mut rows = Vec::new();
    for (position, mut outcome) in account.outcomes.into_iter().enumerate() {
        let resource = &spec.resources[position];
        if exported[position] > 0 {
            outcome.notes.extend(unreadable(resource));
        }
        if choice.resources.contains(&position) && sources.of(position).is_err() {
            outcome.failures.extend(outcome.skipped.take());
        }
        if resources.contains(&position) || !outcome.failures.is_empty() {
            rows.push(Row {
                name: resource.name.clone(),
                exported: exported[position],
                managed: managed[position],
                outcome,
            });
        }
    }
    if choice.resources.is_empty() && choice.parents.is_empty() {
        rows.extend(never_exported(spec, offered));
    }
    rows.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Export {
        files,
        variables,
        rows,
    })
}

/// The positions of the resources to export, each with its source decided.
fn chosen_resources(spec: &Spec, sources: &mut Sources, choice: &Choice) -> Result<Vec<usize>> {
    let usage = |fault: String, remedy: &str| {
        Problems::usage(Problem::new("the command line", fault, remedy))
    };
    let is_chosen = |position: &usize| match choice.resources.is_empty() {
        true => !spec.resources[*position].deprecated,
        false => choice.resources.contains(position),
    };
    let mut resources: Vec<_> = (0..spec.resources.len()).filter(is_chosen).collect();
    resources
        .iter()
        .for_each(|resource| sources.decide(*resource));
    if let Some(unused) = sources.unused() {
        let fault = format!("no list that is needed has a parameter `{}`", unused.name);
        return Err(usage(
            fault,
            "without --set, the summary names the parameters that need it",
        ));
    }
    let is_below = |resource: &usize| {
        let mut parents = choice.parents.iter();
        parents.len() == 0 || parents.any(|(parent, _)| sources.is_below(*resource, *parent))
    };
    if let Some(stray) = choice.resources.iter().find(|resource| !is_below(resource)) {
        let name = &spec.resources[*stray].name;
        let fault = format!("`{name}` is not listed under a type that --parent names");
        return Err(usage(fault, "export it in a run of its own"));
    }
    resources.retain(is_below);
    Ok(resources)
}

fn require_parents(account: &Account, choice: &Choice) -> Result<(), Problem> {
    for (resource, wanted) in &choice.parents {
        let outcome = &account.outcomes[*resource];
        let is_it = |object: &Object| object.id == *wanted || object.name.as_ref() == Some(wanted);
        if !account.objects[outcome.objects.clone()].iter().any(is_it) {
            let name = &account.spec.resources[*resource].name;
            let reason = outcome.skipped.as_ref().or(outcome.failures.first());
            let remedy = reason.map_or("give its exact name, or its import id", String::as_str);
            return Err(Problem::new(
                "--parent",
                format!("no {name} {wanted:?} was found"),
                remedy,
            ));
        }
    }
    Ok(())
}

/// An object with no name of its own, such as an attachment, goes by its parent's.
fn is_chosen(account: &Account, choice: &Choice, object: &Object) -> bool {
    let ancestors = object.ancestors.iter().map(|at| &account.objects[*at]);
    let name = [object]
        .into_iter()
        .chain(ancestors)
        .find_map(|it| it.name.as_ref());
    let fits = |pattern: &String| matches(pattern, name.unwrap_or(&object.id));
    (choice.parents.is_empty() || object.is_under_parent)
        && (choice.names.is_empty() || choice.names.iter().any(fits))
}

/// The objects to write, without what another resource manages.
fn drafts(account: &Account, overlaps: &Overlaps, objects: Vec<usize>) -> Vec<Draft> {
    let drafts = objects.into_iter().filter_map(|object| {
        let resource = account.objects[object].resource;
        let arguments = overlaps.arguments.iter().filter(|(it, _)| *it == resource);
        let unusable = arguments
            .map(|(_, name)| vec![name.as_str().into()])
            .collect();
        let is_kept = overlaps.resources.iter().all(|(it, _)| *it != resource);
        is_kept.then_some(Draft { object, unusable })
    });
    drafts.collect()
}

/// How many of the objects each resource has.
fn tally(account: &Account, objects: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = vec![0; account.outcomes.len()];
    objects.for_each(|object| counts[account.objects[object].resource] += 1);
    counts
}

/// A note on the optional arguments that an object which is created again would lack.
fn unreadable(resource: &Resource) -> Option<String> {
    let is_needed = |name: &String| {
        let mut rules = resource.rules.iter();
        rules.any(|rule| matches!(rule, Validator::ExactlyOneOf(names) if names.contains(name)))
    };
    let unread = resource.attributes.iter().filter(|attribute| {
        attribute.has(Flag::Unread)
            && attribute.mode == Mode::Optional
            && omissions::is_argument(attribute)
            && !is_needed(&attribute.name)
    });
    let names: Vec<_> = unread.map(|attribute| &*attribute.name).collect();
    let note = format!(
        "The API is not documented to return these arguments, so a block may lack them: `{}`.",
        names.join("`, `")
    );
    (!names.is_empty()).then_some(note)
}

/// The provider's resources that are deprecated, or were added by a hook.
fn never_exported(spec: &Spec, offered: Vec<String>) -> impl Iterator<Item = Row> {
    offered.into_iter().filter_map(|name| {
        let reason = match spec.resources.iter().find(|resource| resource.name == name) {
            Some(resource) if resource.deprecated => "It is deprecated. Name it to export it.",
            None if !spec.removed_resources.contains_key(&name) => "It is written by hand.",
            _ => return None,
        };
        let outcome = Outcome {
            skipped: Some(reason.to_owned()),
            ..Outcome::default()
        };
        Some(Row {
            name,
            exported: 0,
            managed: 0,
            outcome,
        })
    })
}
