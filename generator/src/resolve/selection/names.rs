//! Names the things of one section: as configured, else as published, else by the rules.

use std::collections::{HashMap, HashSet};

use super::filter::has_name;
use crate::base::names::{is_type_name, snake};
use crate::base::problem::suggest;
use crate::history::Published;
use crate::infer::family::Op;
use crate::infer::naming::{self, Candidate, Nameless};
use crate::infer::rule::Proposal;
use crate::resolve::resolver::decision::Name;
use crate::resolve::resolver::decision::{Origin, Section};
use crate::resolve::resolver::inputs::{Fault, Inputs};

pub struct Unnamed<'a, 'd> {
    /// The operation that a published name stays with.
    pub operation: Option<Op<'d>>,
    pub nameless: Option<Nameless<'a, 'd>>,
    pub configured: Option<&'a str>,

    /// Its resource is adopted.
    pub is_adopted: bool,
}

pub fn name_all<'d>(
    inputs: &Inputs<'d>,
    section: Section,
    things: &[Unnamed<'_, 'd>],
) -> Vec<Name> {
    let propose = |thing: &Unnamed<'_, 'd>| naming::candidate(&inputs.inference, &thing.nameless?);
    let candidates: Vec<_> = things.iter().map(propose).collect();
    let configured: Vec<_> = things.iter().map(|thing| thing.configured).collect();
    let fresh = complete(&candidates, &configured);
    let published = published_names(inputs, section, things, &fresh);
    let mut names: Vec<_> = (0..things.len())
        .map(|index| {
            let known = published[index].into_iter().chain([&*fresh[index]]);
            Name {
                text: String::new(),
                origin: candidates[index]
                    .as_ref()
                    .map_or(Origin::Unfound, |proposal| Origin::of(proposal.ground)),
                better: None,
                is_adopted: things[index].is_adopted
                    || known.into_iter().any(|name| inputs.adopts(section, name)),
                published: published[index].map(str::to_owned),
                operation: things[index].operation.map(ToString::to_string),
            }
        })
        .collect();

    let mut pins = configured.clone();
    let mut taken: HashSet<_> = configured.iter().flatten().copied().collect();
    for (index, name) in names.iter_mut().enumerate() {
        let kept = published[index].filter(|text| !name.is_adopted && !taken.contains(text));
        // A hook or a filter keeps the name that it uses, even if that is adopted or was never published.
        let earlier = published[index]
            .or_else(|| excluded_name(inputs, section, name, (&fresh[index], &fresh)));
        let earlier =
            earlier.filter(|old| !taken.contains(old) && mention(inputs, &fresh[index]).is_none());
        if let Some(own) = configured[index] {
            name.origin = Origin::Configured(vec![section.key().into(), own.into()]);
        } else if let Some(kept) = kept {
            pins[index] = Some(kept);
            if kept != fresh[index] {
                (name.origin, name.better) = (Origin::Published, Some(fresh[index].clone()));
            }
        } else if let Some(key) = earlier.and_then(|old| mention(inputs, old)) {
            (pins[index], name.origin) = (earlier, Origin::Configured(vec![key.into()]));
        }
        taken.extend(pins[index]);
    }
    let texts = match pins == configured {
        true => fresh.clone(),
        false => complete(&candidates, &pins),
    };
    for (name, text) in names.iter_mut().zip(texts) {
        name.text = text;
    }
    names
}

/// The name by which `exclude` left a thing out. Locks before version 3 do not record it, so it is
/// taken to be an excluded name that nothing has now, and that the `inferred` one ends in.
fn excluded_name<'d>(
    inputs: &Inputs<'d>,
    section: Section,
    name: &Name,
    (inferred, all): (&str, &[String]),
) -> Option<&'d str> {
    let lock = inputs.facts.lock;
    if (1..3).contains(&lock.version) {
        let mut excluded = inputs.config.exclude.names.iter().map(String::as_str);
        return excluded.find(|old| {
            inferred.ends_with(&format!("_{old}")) && all.iter().all(|other| other != old)
        });
    }
    let recorded = lock.excluded.get(section.key())?;
    recorded.get(name.operation.as_ref()?).map(String::as_str)
}

/// The key of a hook or a filter that names this.
fn mention(inputs: &Inputs, name: &str) -> Option<&'static str> {
    let config = inputs.config;
    let is_hooked = (config.hooks.iter()).any(|hook| hook.rsplit('.').next() == Some(name));
    let mut filters = [("include", &config.include), ("exclude", &config.exclude)].into_iter();
    let filter = filters.find(|(_, filter)| has_name(filter, name));
    is_hooked.then_some("hooks").or(filter.map(|(key, _)| key))
}

/// For each thing, the name under which its operation was published. If the API has moved that
/// operation, it is the name that the rules give.
fn published_names<'d>(
    inputs: &Inputs<'d>,
    section: Section,
    things: &[Unnamed],
    inferred: &[String],
) -> Vec<Option<&'d str>> {
    let published = inputs.facts.lock.entries(section);
    let entries: Vec<_> = published
        .iter()
        .filter(|(name, _)| is_type_name(name))
        .collect();
    let configured: HashSet<_> = things
        .iter()
        .filter_map(|unnamed| unnamed.configured)
        .collect();
    let mut by_operation = HashMap::<_, Vec<&str>>::new();
    for (name, entry) in entries.iter().rev() {
        if !configured.contains(name.as_str()) {
            by_operation
                .entry(entry.operation.clone())
                .or_default()
                .push(name);
        }
    }
    let names: HashSet<&str> = entries.iter().map(|(name, _)| name.as_str()).collect();
    let is_moved = |name: &&str| {
        let operation = published[*name].operation.as_ref();
        !configured.contains(name) && operation.is_some_and(|text| inputs.operation(text).is_none())
    };
    // Several things may be searched for in one list, so each first takes a name that has its item.
    let by_item = |thing: &Unnamed| {
        if let Some(same) = thing.configured.and_then(|name| names.get(name)) {
            return Some(*same);
        }
        let item = thing.nameless?.at.to_string();
        let sharing = by_operation.get_mut(&thing.operation.map(ToString::to_string))?;
        let has_item = |name: &&str| {
            let mut calls = published[*name].calls.iter();
            calls.any(|call| call.operation.to_string() == item)
        };
        Some(sharing.remove(sharing.iter().rposition(has_item)?))
    };
    let certain: Vec<_> = things.iter().map(by_item).collect();
    let each = |((thing, inferred), certain): ((&Unnamed, &String), Option<&'d str>)| {
        let operation = thing.operation.map(ToString::to_string);
        certain
            .or_else(|| by_operation.get_mut(&operation)?.pop())
            .or_else(|| names.get(&**inferred).copied().filter(is_moved))
    };
    things.iter().zip(inferred).zip(certain).map(each).collect()
}

/// The published main operations of a section that are among `operations`, and neither `inferred`
/// nor `configured`. What was published stays, although no rule finds it any more.
pub fn only_published<'d, 'c>(
    inputs: &Inputs<'d>,
    section: Section,
    operations: &[Op<'d>],
    inferred: impl Iterator<Item = Op<'d>>,
    configured: impl Iterator<Item = &'c Option<String>>,
) -> Vec<(Op<'d>, &'d Published)> {
    let configured = configured.filter_map(|text| inputs.operation(text.as_ref()?));
    let mut known: HashSet<_> = inferred.chain(configured).collect();
    let entries = inputs.facts.lock.entries(section).iter();
    let entries = entries.filter_map(|(_, entry)| {
        let main = entry.operation.clone().or(entry.operation_in("create"))?;
        Some((inputs.operation(&main)?, entry))
    });
    entries
        .filter(|(main, _)| known.insert(main) && operations.contains(main))
        .collect()
}

/// The pinned names, and the shortest distinct ones for the rest.
fn complete(candidates: &[Option<Proposal<Candidate>>], pins: &[Option<&str>]) -> Vec<String> {
    let open = candidates.iter().zip(pins).filter(|(_, pin)| pin.is_none());
    let open = open.map(|(candidate, _)| match candidate {
        Some(candidate) => candidate.value.clone(),
        None => Candidate::settled("resource".into(), ""),
    });
    let taken = pins.iter().flatten().copied().collect();
    let mut chosen = naming::distinct(open.collect(), taken).into_iter();
    let each = |pin: &Option<&str>| pin.map(str::to_owned).or_else(|| chosen.next());
    pins.iter().filter_map(each).collect()
}

/// The position of the thing that a section of `tfsmith.yaml` is about, judging by its name alone.
pub fn position(inferred: &[Name], name: &str) -> Option<usize> {
    let by = |pick: fn(&Name) -> Option<&String>| {
        let mut names = inferred.iter();
        names.position(|other| pick(other).is_some_and(|text| text == name))
    };
    by(|name| Some(&name.text))
        .or_else(|| by(|name| name.published.as_ref()))
        .or_else(|| by(|name| name.better.as_ref()))
}

/// What a section of `tfsmith.yaml` is about.
pub enum Target<'d> {
    /// The inferred thing at this position, which has the section's name.
    Inferred(usize),
    /// The thing with this main operation, whether or not it was inferred.
    Operation(Op<'d>),
}

/// None if the section is refused. `main` is the value of its `key` for the main operation.
pub fn target<'d>(
    inputs: &Inputs<'d>,
    section: Section,
    name: &str,
    (key, main): (&str, &Option<String>),
    inferred: &[Name],
) -> Option<Target<'d>> {
    if !check(inputs, section, name) {
        return None;
    }
    let Some(text) = main else {
        let index = position(inferred, name);
        if index.is_none() {
            reject_unknown(inputs, section, name, inferred, &format!("`{key}`"));
        }
        return index.map(Target::Inferred);
    };
    let operation = inputs.operation(text);
    if operation.is_none() {
        let fault = inputs.check_operation(text).err().unwrap_or_else(|| {
            let remedy = "to leave it out, name it under `exclude.names`";
            Fault::new(format!("`{key}: none` would have no effect"), remedy)
        });
        let steps = [section.key(), name, key];
        (inputs.facts.file).reject(&steps, fault.message, fault.remedy);
    }
    operation.map(Target::Operation)
}

/// Refuses a section that is about nothing. `needed` names the keys that would add it.
pub fn reject_unknown(
    inputs: &Inputs,
    section: Section,
    name: &str,
    inferred: &[Name],
    needed: &str,
) {
    let otherwise = format!(
        "to add one, give its {needed}; `tfsmith explain --all` lists those that were found"
    );
    inputs.facts.file.reject(
        &[section.key(), name],
        format!("no {} is named `{name}`", section.noun()),
        suggest(name, inferred.iter().map(|name| &name.text), &otherwise),
    );
}

pub fn check(inputs: &Inputs, section: Section, name: &str) -> bool {
    if !is_type_name(name) {
        inputs.facts.file.reject(
            &[section.key(), name],
            format!("`{name}` is not in snake_case"),
            format!("write it as `{}`", snake(name)),
        );
    }
    is_type_name(name)
}
