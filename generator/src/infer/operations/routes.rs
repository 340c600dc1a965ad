//! The operations by path, and which of them a family has claimed.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::base::names::{is_version, singular, snake};
use crate::base::words::{Words, last_word};
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::rule::Inference;
use crate::infer::vocabulary::KIND_OF_KEY;
use crate::openapi::normalise::{Method, Route, Segment};

pub struct Routes<'a, 'd> {
    pub inference: &'a Inference<'d>,
    by_key: IndexMap<String, Vec<Op<'d>>>,
    by_noun: HashMap<String, Vec<Op<'d>>>,
    /// By their path without its version, the operations that no other version has a twin of.
    across_versions: HashMap<String, Vec<Op<'d>>>,
    claimed: HashSet<Op<'d>>,
}

/// `pets/{}`, for `v2/pets/{}`.
fn without_version(key: &str) -> Option<&str> {
    let (first, rest) = key.split_once('/')?;
    is_version(first).then_some(rest)
}

/// Some APIs give each operation a version of its own: `POST /v1/pets` and `GET /v2/pets/{id}`.
/// Where one operation has two versions, though, each version has its own objects.
fn across_versions<'d>(operations: &[Op<'d>]) -> HashMap<String, Vec<Op<'d>>> {
    let mut groups = HashMap::<_, Vec<Op>>::new();
    let mut doubled = HashSet::new();
    let collection = |key: &str| key.trim_end_matches("/{}").to_owned();
    for &operation in operations {
        if let Some(key) = without_version(&operation.route.key()) {
            let group = groups.entry(key.to_owned()).or_default();
            if group.iter().any(|other| other.method == operation.method) {
                doubled.insert(collection(key));
            }
            group.push(operation);
        }
    }
    groups.retain(|key, _| !doubled.contains(&collection(key)));
    groups
}

/// The singular of the last word in an operation's path.
pub fn noun(operation: Op) -> String {
    singular(&snake(operation.route.last_literal()))
}

/// Whether the word at this place only says which key follows, as in `/groups/id/{id}` and
/// `/groups/by-name/{group_name}`.
pub fn is_key_word(route: &Route, place: usize) -> bool {
    let [
        Segment::Literal(_),
        Segment::Literal(word),
        Segment::Parameter(key),
        ..,
    ] = &route.0[place.saturating_sub(1)..]
    else {
        return false;
    };
    let word = snake(word);
    let word = word.strip_prefix("by_").unwrap_or(&word);
    place > 0 && KIND_OF_KEY.is(word) && last_word(&snake(key)) == word
}

impl<'a, 'd> Routes<'a, 'd> {
    pub fn new(inference: &'a Inference<'d>, operations: &[Op<'d>]) -> Self {
        let mut by_key = IndexMap::<_, Vec<_>>::new();
        let mut by_noun = HashMap::<_, Vec<_>>::new();
        for &operation in operations {
            let key = operation.route.key();
            by_key.entry(key).or_default().push(operation);
            by_noun.entry(noun(operation)).or_default().push(operation);
        }
        Self {
            inference,
            by_key,
            by_noun,
            across_versions: across_versions(operations),
            claimed: HashSet::new(),
        }
    }

    /// One operation for each path.
    pub fn paths(&self) -> impl Iterator<Item = Op<'d>> {
        let firsts = self
            .by_key
            .keys()
            .filter_map(|key| Some((key, self.at(key)?[0])));
        firsts.filter_map(|(key, first)| (first.route.key() == *key).then_some(first))
    }

    fn at(&self, key: &str) -> Option<&Vec<Op<'d>>> {
        let joined = without_version(key).and_then(|key| self.across_versions.get(key));
        joined.or_else(|| self.by_key.get(key))
    }

    pub fn all(&self) -> impl Iterator<Item = Op<'d>> {
        self.by_key.values().flatten().copied()
    }

    pub fn has(&self, key: &str) -> bool {
        self.by_key.contains_key(key)
    }

    pub fn on(&self, key: &str, method: Method) -> Option<Op<'d>> {
        let here = self.at(key)?.iter().copied();
        here.filter(|operation| operation.method == method)
            .min_by_key(|operation| operation.deprecated)
    }

    /// The operations whose paths go on from `key`.
    pub fn below(&self, key: &str) -> impl Iterator<Item = Op<'d>> {
        let is_below = move |other: &str| {
            let rest = other.strip_prefix(key);
            rest.is_some_and(|rest| rest.starts_with('/'))
        };
        self.by_key
            .iter()
            .filter(move |(other, _)| is_below(other))
            .flat_map(|(_, here)| here.iter().copied())
    }

    /// A POST on a path that goes on from `key` with one of these verbs.
    pub fn verb(&self, key: &str, verbs: &Words) -> Option<Op<'d>> {
        verbs
            .iter()
            .find_map(|verb| self.on(&format!("{key}/{verb}"), Method::Post))
    }

    /// The free operations on paths that end in the same noun.
    pub fn namesakes(&self, at: Op<'d>, method: Method) -> impl Iterator<Item = Op<'d>> {
        let others = self.by_noun.get(&noun(at)).into_iter().flatten().copied();
        others.filter(move |other| other.method == method && self.is_free(other))
    }

    pub fn is_free(&self, operation: Op<'d>) -> bool {
        !self.claimed.contains(operation)
    }

    pub fn claim(&mut self, operations: impl Iterator<Item = Op<'d>>) {
        self.claimed.extend(operations);
    }

    pub fn is_list(&self, operation: Op<'d>) -> bool {
        envelopes::list(self.inference, operation).is_some()
    }

    /// The definition that an operation's response is, if it is one.
    pub fn returned(&self, operation: Op<'d>) -> Option<usize> {
        let body = envelopes::object(self.inference, operation)?.value;
        Some(body.schema.identity).filter(|identity| *identity != 0)
    }
}
