//! Tells apart the things that would have one name.

use std::collections::BTreeMap;

use crate::base::names::{self, Taken, snake};

pub(super) const LIST: &str = "list";

/// A name, and the words that may be put before it, nearest first.
#[derive(Clone)]
pub struct Candidate {
    pub(super) name: String,
    /// What the name was before words were put in front to say what the thing is.
    pub(super) bare: Option<String>,
    pub(super) qualifiers: Vec<String>,
    /// As qualifiers, but only for names that nothing else tells apart.
    pub(super) versions: Vec<String>,
    /// Ends the name if nothing in the path tells it from another.
    pub(super) suffix: String,
    /// It leaves the plain name to another thing, as an attachment or a deprecated version does.
    pub(super) is_minor: bool,
}

impl Candidate {
    pub fn settled(name: String, suffix: &str) -> Self {
        Self {
            name,
            bare: None,
            qualifiers: Vec::new(),
            versions: Vec::new(),
            suffix: suffix.to_owned(),
            is_minor: false,
        }
    }
}

/// One name for each candidate, none of them among `taken`.
pub fn distinct(mut candidates: Vec<Candidate>, mut taken: Taken) -> Vec<String> {
    yield_to_own_names(&mut candidates);
    qualify_leftovers(&mut candidates);
    while qualify_clashes(&mut candidates, &taken) {}
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by_key(|&index| {
        let Candidate {
            suffix, is_minor, ..
        } = &candidates[index];
        (*is_minor, suffix == LIST, suffix.len())
    });
    let mut chosen = vec![String::new(); candidates.len()];
    for index in order {
        let Candidate { name, suffix, .. } = &candidates[index];
        chosen[index] = match taken.contains(name) && !suffix.is_empty() {
            true => taken.claim(&snake(&format!("{name}_{suffix}"))),
            false => taken.claim(&snake(name)),
        };
    }
    chosen
}

/// `/teams/{team}/members` leaves `team_member` to `/team_members`.
fn yield_to_own_names(candidates: &mut [Candidate]) {
    let plain = candidates
        .iter()
        .filter(|candidate| candidate.bare.is_none() && !candidate.is_minor);
    let plain: Taken = plain.map(|candidate| candidate.name.clone()).collect();
    for own in candidates
        .iter_mut()
        .filter(|candidate| plain.contains(&candidate.name))
    {
        if let Some(bare) = own.bare.take() {
            own.name = bare;
        }
    }
}

/// Beside a `team_member`, the member of something else is not plain `member`.
fn qualify_leftovers(candidates: &mut [Candidate]) {
    let shared: Taken = candidates
        .iter()
        .filter_map(|candidate| candidate.bare.clone())
        .collect();
    for own in candidates {
        if own.bare.is_none() && shared.contains(&own.name) && !own.qualifiers.is_empty() {
            own.name = snake(&format!("{}_{}", own.qualifiers.remove(0), own.name));
        }
    }
}

/// Spends one qualifier of each candidate whose name clashes. False once none has any left.
fn qualify_clashes(candidates: &mut [Candidate], taken: &Taken) -> bool {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for candidate in candidates {
        let name = candidate.name.clone();
        groups.entry(name).or_default().push(candidate);
    }
    groups.retain(|name, group| group.len() > 1 || taken.contains(name));
    let mut changed = false;
    for (name, mut group) in groups {
        let mains = group.iter().filter(|one| !one.is_minor).count();
        let has_owner = mains == 1 && !taken.contains(&name);
        if group.iter().all(|one| one.qualifiers.is_empty()) {
            for candidate in &mut group {
                candidate.qualifiers = std::mem::take(&mut candidate.versions);
            }
        }
        // A word that the whole group has would tell none of them apart.
        let first = group[0].qualifiers.first();
        let is_shared = group.len() > 1 && group.iter().all(|one| one.qualifiers.first() == first);
        for candidate in group.into_iter().filter(|one| !one.qualifiers.is_empty()) {
            let word = candidate.qualifiers.remove(0);
            changed = true;
            let keeps_name = has_owner && !candidate.is_minor;
            if !is_shared && !keeps_name && !name.starts_with(&format!("{word}_")) {
                candidate.name = match names::is_version(&word) {
                    true => snake(&format!("{name}_{word}")),
                    false => snake(&format!("{word}_{name}")),
                };
            }
        }
    }
    changed
}
