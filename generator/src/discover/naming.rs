//! Names for resources and data sources: the shortest that tell them apart.

use std::collections::BTreeMap;

use crate::base::names::{self, Taken, snake};
use crate::openapi::normalise::{Route, Segment};

/// A name, and the words that may be put before it, nearest first.
#[derive(Clone)]
pub struct Candidate {
    name: String,
    qualifiers: Vec<String>,
    /// As qualifiers, but only for names that nothing else tells apart.
    versions: Vec<String>,
    /// Ends the name if nothing in the path tells it from another.
    suffix: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    One,
    Many,
    AsWritten,
}

impl Candidate {
    /// `schema` is the name of what the route returns, which may show where its words divide.
    pub fn of(route: &Route, number: Number, schema: Option<&str>) -> Self {
        const VERBS: [&str; 4] = ["create", "new", "add", "get"];
        let words = route
            .0
            .iter()
            .enumerate()
            .filter_map(|(index, segment)| Some((index, snake(segment.literal()?))));
        let words = words.filter(|(_, word)| {
            !word.is_empty()
                && !VERBS.contains(&&**word)
                && !["api", "apis", "rest"].contains(&&**word)
        });
        let (versions, mut words): (Vec<_>, Vec<_>) =
            words.partition(|(_, word)| names::is_version(word));
        let (place, last) = words.pop().unwrap_or_else(|| {
            (
                0,
                route
                    .own_parameter()
                    .map(snake)
                    .filter(|name| !name.is_empty())
                    .unwrap_or("root".into()),
            )
        });
        let mut name = match number {
            Number::One => names::singular(&last),
            Number::Many | Number::AsWritten => last.clone(),
        };
        let divided = snake(
            schema
                .and_then(|schema| schema.rsplit('.').next())
                .unwrap_or_default(),
        );
        let mut endings = [0]
            .into_iter()
            .chain(divided.match_indices('_').map(|(index, _)| index + 1))
            .map(|index| &divided[index..]);
        if let Some(ending) = endings
            .find(|ending| !name.contains('_') && names::squash(ending) == names::singular(&name))
        {
            name = if name == names::singular(&name) {
                ending.to_owned()
            } else {
                names::plural(ending)
            };
        }
        // In `/providers/ldap`, the last word is a kind of the one before.
        let is_plural = |word: &str| names::singular(word) != word;
        if let Some((_, kind)) = words
            .pop_if(|(index, word)| *index + 1 == place && is_plural(word) && !is_plural(&last))
        {
            name = if number == Number::AsWritten {
                format!("{kind}_{name}")
            } else {
                format!("{}_{name}", names::singular(&kind))
            };
        }
        let qualifiers = words
            .into_iter()
            .rev()
            .map(|(_, word)| names::singular(&word));
        let versions = versions
            .into_iter()
            .rev()
            .map(|(_, version)| version)
            .collect();
        let suffix = match route.0.last() {
            _ if number == Number::Many => "list".to_owned(),
            Some(Segment::Parameter(parameter)) => snake(&format!("by_{parameter}")),
            _ => String::new(),
        };
        Self {
            name,
            qualifiers: qualifiers.collect(),
            versions,
            suffix,
        }
    }

    pub fn settled(name: String, suffix: &str) -> Self {
        Self {
            name,
            qualifiers: Vec::new(),
            versions: Vec::new(),
            suffix: suffix.to_owned(),
        }
    }
}

/// One name for each candidate, none of them among `taken`.
pub fn distinct(mut candidates: Vec<Candidate>, mut taken: Taken) -> Vec<String> {
    loop {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        candidates
            .iter()
            .enumerate()
            .for_each(|(index, candidate)| {
                groups
                    .entry(candidate.name.clone())
                    .or_default()
                    .push(index)
            });
        let mut changed = false;
        for (name, group) in groups
            .iter()
            .filter(|(name, group)| group.len() > 1 || taken.contains(name))
        {
            if group
                .iter()
                .all(|index| candidates[*index].qualifiers.is_empty())
            {
                group.iter().for_each(|index| {
                    candidates[*index].qualifiers = std::mem::take(&mut candidates[*index].versions)
                });
            }
            // A word that the whole group has would tell none of them apart.
            let next = |index: &usize| candidates[*index].qualifiers.first().cloned();
            let is_shared =
                group.len() > 1 && group.iter().all(|index| next(index) == next(&group[0]));
            for &index in group {
                let candidate = &mut candidates[index];
                if candidate.qualifiers.is_empty() {
                    continue;
                }
                let word = candidate.qualifiers.remove(0);
                changed = true;
                if !is_shared && !name.starts_with(&format!("{word}_")) {
                    candidate.name = snake(&if names::is_version(&word) {
                        format!("{name}_{word}")
                    } else {
                        format!("{word}_{name}")
                    });
                }
            }
        }
        if !changed {
            break;
        }
    }
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by_key(|&index| {
        (
            candidates[index].suffix == "list",
            candidates[index].suffix.len(),
        )
    });
    let mut chosen = vec![String::new(); candidates.len()];
    for index in order {
        let Candidate { name, suffix, .. } = &candidates[index];
        let name = if taken.contains(name) && !suffix.is_empty() {
            format!("{name}_{suffix}")
        } else {
            name.clone()
        };
        chosen[index] = taken.claim(&snake(&name));
    }
    chosen
}
