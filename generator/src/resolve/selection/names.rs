//! Names the things of one section: as configured, else as published, else by the rules.

use std::collections::{HashMap, HashSet};

use crate::base::names::{is_type_name, snake};
use crate::base::problem::suggest;
use crate::facts::config::matches;
use crate::infer::family::Op;
use crate::infer::naming::{self, Candidate, Nameless};
use crate::infer::rule::{Hold, Proposal};
use crate::resolve::resolver::decision::{Origin, Section};
use crate::resolve::resolver::inputs::Inputs;
use crate::resolve::resolver::published::Name;

pub struct Unnamed<'a, 'd> {
    /// The operation that a published name stays with.
    pub operation: Option<Op<'d>>,
    pub nameless: Option<Nameless<'a, 'd>>,
    pub configured: Option<&'a str>,
    /// What earlier releases called the owner in `nameless`, if that differs.
    pub former_owner: Option<&'a str>,
    /// Its resource is adopted.
    pub is_adopted: bool,
}

pub fn name_all<'d>(
    inputs: &Inputs<'d>,
    section: Section,
    things: &[Unnamed<'_, 'd>],
) -> Vec<Name> {
    let inference = &inputs.inference;
    let propose = |is_former: bool| {
        let each = |thing: &Unnamed<'_, 'd>| {
            let mut nameless = thing.nameless?;
            let former = thing.former_owner.filter(|_| is_former);
            nameless.owner = nameless.owner.map(|owner| former.unwrap_or(owner));
            naming::candidate(inference, &nameless)
        };
        things.iter().map(each).collect::<Vec<_>>()
    };
    let (candidates, met) = inference.holding(Hold::Nothing, || propose(false));
    let configured: Vec<_> = things.iter().map(|thing| thing.configured).collect();
    let fresh = complete(&candidates, &configured);
    let former = match met.is_empty() && things.iter().all(|own| own.former_owner.is_none()) {
        true => fresh.clone(),
        false => complete(
            &inference.holding(Hold::Everything, || propose(true)).0,
            &configured,
        ),
    };
    let published = published_names(inputs, section, things);
    let mut names: Vec<_> = (0..things.len())
        .map(|index| {
            let known = published[index].into_iter().chain([&*fresh[index]]);
            Name {
                text: String::new(),
                origin: candidates[index]
                    .as_ref()
                    .map_or(Origin::Unfound, |own| Origin::of(own.ground)),
                better: None,
                former: Some(former[index].clone()).filter(|own| *own != fresh[index]),
                is_adopted: things[index].is_adopted
                    || known.into_iter().any(|name| inputs.adopts(section, name)),
                published: published[index].map(str::to_owned),
            }
        })
        .collect();

    let mut pins = configured.clone();
    let mut taken: HashSet<_> = configured.iter().flatten().copied().collect();
    for (index, name) in names.iter_mut().enumerate() {
        let kept = published[index].filter(|own| !name.is_adopted && !taken.contains(own));
        // A hook or a filter that was written for an earlier release keeps the name that it uses.
        let mentioned = mention(inputs, &former[index]).filter(|_| {
            mention(inputs, &fresh[index]).is_none() && !taken.contains(&*former[index])
        });
        if let Some(own) = configured[index] {
            name.origin = Origin::Configured(vec![section.key().into(), own.into()]);
        } else if let Some(kept) = kept {
            pins[index] = Some(kept);
            if kept != fresh[index] {
                (name.origin, name.better) = (Origin::Published, Some(fresh[index].clone()));
            }
        } else if let Some(steps) = mentioned {
            (pins[index], name.origin) = (Some(&*former[index]), Origin::Configured(steps));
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

/// For each thing, the name under which its operation was published.
fn published_names<'d>(
    inputs: &Inputs<'d>,
    section: Section,
    things: &[Unnamed],
) -> Vec<Option<&'d str>> {
    let entries = section.published(inputs.facts.lock).into_iter().flatten();
    let entries: Vec<_> = entries.filter(|(name, _)| is_type_name(name)).collect();
    let configured: HashSet<_> = things.iter().filter_map(|own| own.configured).collect();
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
    let each = |thing: &Unnamed| {
        let same = thing.configured.and_then(|name| names.get(name).copied());
        same.or_else(|| {
            by_operation
                .get_mut(&thing.operation.map(ToString::to_string))?
                .pop()
        })
    };
    things.iter().map(each).collect()
}

/// The keys of a hook or a filter that names this.
fn mention(inputs: &Inputs, name: &str) -> Option<Vec<String>> {
    let config = inputs.config;
    let is_hooked = config
        .hooks
        .iter()
        .any(|own| own.rsplit('.').next() == Some(name));
    let filters = [("include", &config.include), ("exclude", &config.exclude)];
    let mut filters = filters.into_iter();
    let filter = filters.find(|(_, own)| own.names.iter().any(|pattern| matches(pattern, name)));
    let key = is_hooked
        .then_some("hooks")
        .or(filter.map(|(key, _)| key))?;
    Some(vec![key.to_owned()])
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
        names.position(|own| pick(own).is_some_and(|text| text == name))
    };
    by(|own| Some(&own.text))
        .or_else(|| by(|own| own.published.as_ref()))
        .or_else(|| by(|own| own.better.as_ref()))
        .or_else(|| by(|own| own.former.as_ref()))
}

/// Refuses a section that is about nothing. `needed` names the keys that would add it.
pub fn reject_unknown(
    inputs: &Inputs,
    section: Section,
    name: &str,
    inferred: &[Name],
    needed: &str,
) {
    let otherwise =
        format!("to add one, give its {needed}; `tfsmith explain` lists those that were found");
    inputs.facts.file.reject(
        &[section.key(), name],
        format!("no {} is named `{name}`", section.noun()),
        suggest(name, inferred.iter().map(|own| &own.text), &otherwise),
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
