//! The words of a path, as material for a name.

use super::clashes::{Candidate, LIST};
use super::nameless::{NameKind, Nameless};
use crate::base::names::{self, singular, snake};
use crate::base::words::{Words, endings, last_word};
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::operations::routes::is_key_word;
use crate::infer::procedure::Procedure;
use crate::infer::queries;
use crate::infer::rule::Inference;
use crate::infer::vocabulary::{AUDIENCE, FILLER, LISTING, ends_in_id};
use crate::openapi::normalise::{Api, Route, Segment};

pub struct Path<'d> {
    route: &'d Route,
    plain: Candidate,
    /// The places in the route of the plain name's first word, and of its nearest qualifier.
    place: usize,
    nearest: Option<usize>,
}

/// A word of a path, after its place.
type Placed = (usize, String);

impl<'d> Path<'d> {
    /// None for an action, which is named for its verb.
    pub fn new(inference: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Self> {
        let segments = &thing.at.route.0;
        let is_collection = |(place, word): &Placed| {
            let next = segments.get(place + 1);
            singular(word) != *word
                && matches!(next, Some(Segment::Parameter(id)) if ends_in_id(&snake(id)))
        };
        let counts = |word: &Placed| {
            (!FILLER.is(&word.1) || is_collection(word)) && !is_key_word(&thing.at.route, word.0)
        };
        if thing.kind == NameKind::Action {
            return None;
        }
        let route = &thing.at.route;
        let words = route.0.iter().enumerate();
        let (versions, mut words): (Vec<_>, Vec<_>) = words
            .filter_map(|(place, segment)| Some((place, snake(segment.literal()?))))
            .filter(|word| !word.1.is_empty() && counts(word))
            .partition(|(_, word)| names::is_version(word));
        // Only a resource shows that the last word of `/price-list` or `/system/info` is a verb.
        let is_resource = thing.kind == NameKind::Item;
        if let Some(procedure) =
            Procedure::of(thing.at).filter(|procedure| procedure.is_verb_first || is_resource)
        {
            words.retain(|(place, _)| *place < procedure.place);
            words.push((procedure.place, procedure.noun));
        }
        // `POST /pets/search` is `pets`, unless a GET has that name.
        let collection = queries::collection_key(thing.at)
            .filter(|key| thing.kind == NameKind::List && inference.api.get_at(key).is_none());
        if let Some((place, word)) =
            words.pop_if(|(_, word)| collection.is_some() && LISTING.ends(word))
        {
            words.extend(
                word.rsplit_once('_')
                    .map(|(noun, _)| (place, noun.to_owned())),
            );
        }
        let (mut place, last) = words.pop().unwrap_or_else(|| {
            let own = route.own_parameter().map(snake);
            (
                0,
                own.filter(|text| !text.is_empty()).unwrap_or("root".into()),
            )
        });
        let name = match thing.kind {
            NameKind::Singleton | NameKind::List => last.clone(),
            _ => singular(&last),
        };
        let mut name = divided(inference, name, thing.read);
        // In `/providers/ldap`, the last word is a kind of the one before.
        let is_plural = |word: &str| singular(word) != word;
        let is_kind_of = |(at, word): &mut Placed| *at + 1 == place && is_plural(word);
        if let Some((at, kind)) = words.pop_if(|word| is_kind_of(word) && !is_plural(&last)) {
            place = at;
            name = match thing.kind {
                NameKind::Singleton => format!("{kind}_{name}"),
                _ => format!("{}_{name}", singular(&kind)),
            };
        }
        let suffix = match route.0.last() {
            _ if thing.kind == NameKind::List => LIST.to_owned(),
            Some(Segment::Parameter(parameter)) => {
                let parameter = snake(parameter);
                let key = parameter.strip_prefix(&format!("{name}_"));
                snake(&format!("by_{}", key.unwrap_or(&parameter)))
            }
            _ => String::new(),
        };
        Some(Self {
            route,
            place,
            nearest: words.last().map(|(at, _)| *at),
            plain: Candidate {
                name,
                bare: None,
                qualifiers: words.iter().rev().map(|(_, word)| singular(word)).collect(),
                versions: versions.into_iter().rev().map(|(_, word)| word).collect(),
                suffix,
                is_minor: false,
            },
        })
    }

    pub fn candidate(self) -> Candidate {
        self.plain
    }

    pub fn noun(&self) -> &str {
        &self.plain.name
    }

    pub fn is(&self, nouns: &Words) -> bool {
        nouns.is(&singular(self.noun()))
    }

    /// The nearest qualifier and the segments from it to the noun, unless the noun has it already.
    fn nearest(&self) -> Option<(&str, &[Segment])> {
        let word = self.plain.qualifiers.first()?;
        let between = &self.route.0[self.nearest? + 1..self.place];
        let is_repeated = self
            .noun()
            .split('_')
            .any(|text| singular(text) == last_word(word));
        (!is_repeated).then_some((word, between))
    }

    /// The `team` of `/teams/{team}/members`.
    pub fn parent(&self) -> Option<&str> {
        let (word, between) = self.nearest()?;
        let is_item =
            !between.is_empty() && between.iter().all(|segment| segment.literal().is_none());
        is_item.then_some(word)
    }

    /// The `uptime` of `/uptime/checks`.
    pub fn group(&self, api: &Api) -> Option<&str> {
        let (word, between) = self.nearest()?;
        (between.is_empty() && !AUDIENCE.is(word) && !self.is_base(api, self.place)).then_some(word)
    }

    /// Whether other paths have another word in the noun's place, after the same word in the singular.
    pub fn has_alternatives(&self, api: &Api) -> bool {
        let Some(group) = self.nearest.and_then(|at| self.route.0[at].literal()) else {
            return false;
        };
        let start = self.route.key_of(self.place);
        let is_alternative = |other: &Route| {
            let word = other.0.get(self.place).and_then(Segment::literal);
            word.is_some()
                && word != self.route.0[self.place].literal()
                && other.key_of(self.place) == start
        };
        singular(group) == group
            && api
                .operations
                .iter()
                .any(|other| is_alternative(&other.route))
    }

    /// Whether every path of the API starts with the first `length` segments of this one.
    fn is_base(&self, api: &Api, length: usize) -> bool {
        let start = self.route.key_of(length);
        let mut operations = api.operations.iter();
        operations.all(|other| other.route.key_of(length) == start)
    }

    /// What another name for the thing has before the noun, as `ssh_key` has `ssh` before `key`.
    pub fn words_before_noun<'n>(&self, other: &'n str) -> Option<&'n str> {
        let (front, last) = other.rsplit_once('_')?;
        (singular(last) == singular(self.noun())).then_some(front)
    }

    /// Whether this is one of several words for the parent, which says more as a whole.
    pub fn has_in_parent(&self, word: &str) -> bool {
        self.parent()
            .is_some_and(|parent| parent.split('_').any(|text| text == word))
    }

    /// Whether each of these words comes before the noun, and after what all paths start with.
    pub fn has_all(&self, api: &Api, words: &str) -> bool {
        let has = |word: &str| {
            let segments = self.route.0[..self.place].iter().enumerate();
            let mut literals =
                segments.filter_map(|(at, segment)| Some((at, snake(segment.literal()?))));
            literals.any(|(at, literal)| {
                let is_parent = self.route.0[at + 1].literal().is_none();
                literal
                    .split('_')
                    .any(|text| singular(text) == singular(word))
                    && (is_parent || !self.is_base(api, at + 1))
            })
        };
        let says_something =
            |word: &str| !FILLER.is(word) && !AUDIENCE.is(word) && !names::is_version(word);
        words
            .split('_')
            .all(|word| says_something(word) && has(word))
    }

    /// The name with these words before it.
    pub fn qualified(&self, front: &str) -> Candidate {
        let mut candidate = self.plain.clone();
        candidate.qualifiers.retain(|word| word != front);
        candidate.name = snake(&format!("{front}_{}", self.noun()));
        candidate.bare = Some(self.noun().to_owned());
        candidate
    }
}

/// `configmap` is `config_map` if the read returns a `ConfigMap`.
fn divided<'d>(inference: &Inference<'d>, name: String, read: Option<Op<'d>>) -> String {
    let read = read.filter(|_| !name.contains('_'));
    let Some(words) = read.and_then(|read| schema_name(inference, read)) else {
        return name;
    };
    let one = singular(&name);
    let mut endings = [&*words].into_iter().chain(endings(&words));
    match endings.find(|ending| names::squash(ending) == one) {
        Some(ending) if name == one => ending.to_owned(),
        Some(ending) => names::plural(ending),
        None => name,
    }
}

/// The name, in snake_case, of the object that a read returns, alone or in a list.
pub fn schema_name<'d>(inference: &Inference<'d>, read: Op<'d>) -> Option<String> {
    let item = envelopes::list(inference, read).and_then(|list| list.value.element(inference.api));
    let body = item.or_else(|| Some(envelopes::object(inference, read)?.value))?;
    Some(snake(body.schema.name.as_ref()?.rsplit('.').next()?))
}
