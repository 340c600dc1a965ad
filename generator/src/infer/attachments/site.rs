//! What the path and the verb of an attach say.

use serde_json::Value as Json;

use crate::base::names::{singular, snake};
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::vocabulary::{ACTIONS, DIRECTION, JOINING, Joining};
use crate::openapi::normalise::{Api, Segment};

pub struct Site {
    /// The key of the parent's route.
    pub parent: String,
    /// What the parent is, in the singular.
    pub owner: String,
    /// The key of the route without its verb and its member: `hosts/{}/disks`.
    pub collection: String,
    /// What the path calls a member, in the singular.
    pub noun: Option<String>,
    /// The word before that, if the members are not the parent's own: `limit` in `/limits/users`.
    pub part: Option<String>,
}

impl Site {
    /// None for a path with no parent in it.
    pub fn of(attach: Op) -> Option<Self> {
        let route = &attach.route;
        let end = route.0.len() - usize::from(route.own_parameter().is_some());
        let is_parameter = |segment: &Segment| segment.literal().is_none();
        let start = route.0[..end].iter().rposition(is_parameter)? + 1;
        let mut nouns = (start..end).filter_map(|at| Some((at, noun_in(route.0[at].literal()?)?)));
        let (last, noun) = nouns.next_back().unzip();
        let owner = route.0[..start].iter().rev().find_map(Segment::literal)?;
        (start < end).then(|| Self {
            parent: route.key_of(start),
            owner: singular(&snake(owner)),
            collection: route.key_of(last.map_or(start, |at| at + 1)),
            noun,
            part: nouns.next_back().map(|(_, noun)| noun),
        })
    }
}

/// `source` in `add-sources`, and nothing in `attach` or `actions`.
fn noun_in(literal: &str) -> Option<String> {
    let words = snake(literal);
    let is_verb = |word: &str| JOINING.iter().any(|joining| joining.verb == word);
    let mut rest: Vec<_> = words.split('_').collect();
    if let Some(verb) = rest.iter().position(|word| is_verb(word)) {
        // `link` in `short_link` is a noun.
        if verb == 0 || !JOINING.iter().any(|joining| joining.result == rest[verb]) {
            rest.remove(verb);
            rest.retain(|word| !DIRECTION.is(word));
        }
    }
    Some(singular(&rest.join("_"))).filter(|noun| !noun.is_empty() && !ACTIONS.is(noun))
}

/// The verb of joining in a name, and the names that would undo it.
pub fn opposites(name: &str) -> Option<(&'static Joining, Vec<String>)> {
    let name = snake(name);
    let has_verb = |joining: &&Joining| name.split('_').any(|word| word == joining.verb);
    let joining = JOINING.iter().find(has_verb)?;
    let undo = |opposite: &&str| {
        let words = name.split('_').map(|word| match word {
            _ if word == joining.verb => *opposite,
            "to" => "from",
            other => other,
        });
        words.collect::<Vec<_>>().join("_")
    };
    Some((joining, joining.opposites.iter().map(undo).collect()))
}

/// A property whose values tell an attach from a detach, where one call does both.
pub struct Kinds {
    pub property: String,
    pub attach: String,
    pub detach: String,
}

pub fn kinds<'d>(api: &Api<'d>, write: Op<'d>) -> Option<Kinds> {
    let body = Body::request(api, write)?;
    let variants = body.schema.object()?.variants.iter();
    let mut values: Vec<(String, Json)> =
        variants.filter_map(|variant| variant.tag.clone()).collect();
    for (name, child) in body.children(api) {
        values.extend((child.schema.choices.iter()).map(|value| (name.to_owned(), value.clone())));
    }
    values.iter().find_map(|(property, attach)| {
        let (_, undoing) = opposites(attach.as_str()?)?;
        let others = values.iter().filter(|(other, _)| other == property);
        let mut others = others.filter_map(|(_, value)| value.as_str());
        Some(Kinds {
            detach: others
                .find(|other| undoing.contains(&snake(other)))?
                .to_owned(),
            attach: attach.as_str()?.to_owned(),
            property: property.clone(),
        })
    })
}

/// What the result of an attach is called: a `disk`, or where the path does not say, an `attachment`.
pub fn result<'d>(api: &Api<'d>, attach: Op<'d>, site: &Site) -> String {
    let verb =
        kinds(api, attach).map_or(attach.route.last_literal().to_owned(), |kinds| kinds.attach);
    let usual = opposites(&verb).map_or(JOINING[0].result, |(joining, _)| joining.result);
    let noun = site.noun.as_deref().unwrap_or(usual);
    match site.part.as_ref().filter(|part| !noun.starts_with(*part)) {
        Some(part) => format!("{part}_{noun}"),
        None => noun.to_owned(),
    }
}
