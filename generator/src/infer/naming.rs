//! Names for resources and the rest: the shortest that tell them apart.

use std::collections::BTreeMap;

use super::attachments::site::{self, Site};
use super::envelopes;
use super::family::Op;
use super::operations::routes::noun;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{ACTIONS, FILLER, SIGN_IN};
use crate::base::names::{self, Taken, singular, snake};
use crate::openapi::normalise::Segment;

/// Something to be named.
pub struct Nameless<'a, 'd> {
    /// The operation whose path names it.
    pub at: Op<'d>,
    /// The operation whose response may show where its words divide.
    pub read: Option<Op<'d>>,
    pub kind: Kind,
    /// The name of the resource that it reads, or acts on.
    pub owner: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// One of a collection.
    Item,
    /// The only one, whose path says whether it is plural.
    Singleton,
    List,
    Lease,
    Action,
    /// One member of a parent. It is named by its attach.
    Attachment,
}

type Names = for<'d> fn(&Inference<'d>, &Nameless<'_, 'd>) -> Option<Candidate>;

const NAME: &[Rule<Names>] = &[
    rule!(named_for_verb, "what it acts on, and the verb in its path"),
    rule!(
        named_for_both_ends,
        "its parent, and what is attached to that"
    ),
    rule!(named_for_resource, "the name of its resource"),
    rule!(named_for_sign_in, "signing in gives a token"),
    rule!(
        named_for_path,
        "the last word of its path, and earlier ones as needed to be unique"
    ),
];

pub fn candidate<'d>(
    inference: &Inference<'d>,
    thing: &Nameless<'_, 'd>,
) -> Option<Proposal<Candidate>> {
    inference.first(NAME, |rule| rule(inference, thing))
}

/// `POST /servers/{id}/actions/reboot` is `server_reboot`.
fn named_for_verb<'d>(_: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    if thing.kind != Kind::Action {
        return None;
    }
    let segments = &thing.at.route.0;
    let item = segments.iter().rposition(|own| own.literal().is_none())?;
    let words: Vec<_> = segments[item + 1..]
        .iter()
        .filter_map(|segment| Some(snake(segment.literal()?)))
        .collect();
    let verb = match &words[..] {
        [verb] => singular(verb),
        [group, verb] if ACTIONS.is(group) => verb.clone(),
        [group, verb] => format!("{group}_{verb}"),
        _ => return None,
    };
    let collection = segments[..item].iter().rev().find_map(Segment::literal);
    let owner = match thing.owner {
        Some(owner) => owner.to_owned(),
        None => singular(&snake(collection?)),
    };
    let name = snake(&format!("{owner}_{verb}"));
    (!name.is_empty()).then(|| Candidate::settled(name, ""))
}

/// `POST /hosts/{id}/disks/attach` is `host_disk`, and `POST /disks/{id}/attach` is `disk_attachment`.
fn named_for_both_ends<'d>(
    inference: &Inference<'d>,
    thing: &Nameless<'_, 'd>,
) -> Option<Candidate> {
    let site = Site::of(thing.at).filter(|_| thing.kind == Kind::Attachment)?;
    let result = site::result(inference.api, thing.at, &site);
    let name = match result.starts_with(&format!("{}_", site.owner)) {
        true => result,
        false => format!("{}_{result}", site.owner),
    };
    let words = thing.at.route.0.iter().rev().filter_map(Segment::literal);
    let words = words.map(|word| singular(&snake(word)));
    let is_new = |word: &String| {
        !format!("_{name}_").contains(&format!("_{word}_"))
            && !FILLER.is(word)
            && site::opposites(word).is_none()
    };
    let (versions, qualifiers) = words
        .filter(is_new)
        .partition(|word| names::is_version(word));
    Some(Candidate {
        qualifiers,
        versions,
        ..Candidate::settled(snake(&name), "attachment")
    })
}

/// The data sources of `pet` are `pet` and `pets`.
fn named_for_resource<'d>(_: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    match thing.kind {
        Kind::Action => None,
        Kind::List => Some(Candidate::settled(names::plural(thing.owner?), LIST)),
        _ => Some(Candidate::settled(thing.owner?.to_owned(), "")),
    }
}

/// `POST /login` is `token`.
fn named_for_sign_in<'d>(_: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    let signs_in = thing.kind == Kind::Lease && SIGN_IN.is(thing.at.route.last_literal());
    signs_in.then(|| Candidate::settled("token".into(), &noun(thing.at)))
}

/// `/v1/teams/{team}/members/{id}` is `member`, or `team_member`, or `team_member_v1`.
fn named_for_path<'d>(inference: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    if thing.kind == Kind::Action {
        return None;
    }
    let route = &thing.at.route;
    let words = route.0.iter().enumerate();
    let (versions, mut words): (Vec<_>, Vec<_>) = words
        .filter_map(|(place, segment)| Some((place, snake(segment.literal()?))))
        .filter(|(_, word)| !word.is_empty() && !FILLER.is(word))
        .partition(|(_, word)| names::is_version(word));
    let (place, last) = words.pop().unwrap_or_else(|| {
        let own = route.own_parameter().map(snake);
        (
            0,
            own.filter(|own| !own.is_empty()).unwrap_or("root".into()),
        )
    });
    let name = match thing.kind {
        Kind::Singleton | Kind::List => last.clone(),
        _ => singular(&last),
    };
    let mut name = divided(inference, name, thing.read);
    // In `/providers/ldap`, the last word is a kind of the one before.
    let is_plural = |word: &str| singular(word) != word;
    let is_kind_of = |(at, word): &mut (usize, String)| *at + 1 == place && is_plural(word);
    if let Some((_, kind)) = words.pop_if(|word| is_kind_of(word) && !is_plural(&last)) {
        name = match thing.kind {
            Kind::Singleton => format!("{kind}_{name}"),
            _ => format!("{}_{name}", singular(&kind)),
        };
    }
    let suffix = match route.0.last() {
        _ if thing.kind == Kind::List => LIST.to_owned(),
        Some(Segment::Parameter(parameter)) => snake(&format!("by_{parameter}")),
        _ => String::new(),
    };
    Some(Candidate {
        name,
        qualifiers: words.iter().rev().map(|(_, word)| singular(word)).collect(),
        versions: versions.into_iter().rev().map(|(_, word)| word).collect(),
        suffix,
    })
}

/// `configmap` is `config_map` if the read returns a `ConfigMap`.
fn divided<'d>(inference: &Inference<'d>, name: String, read: Option<Op<'d>>) -> String {
    let read = read.filter(|_| !name.contains('_'));
    let Some(schema) = read.and_then(|read| schema_name(inference, read)) else {
        return name;
    };
    let (words, one) = (
        snake(schema.rsplit('.').next().unwrap_or_default()),
        singular(&name),
    );
    let mut endings = [&*words]
        .into_iter()
        .chain(crate::base::words::endings(&words));
    match endings.find(|ending| names::squash(ending) == one) {
        Some(ending) if name == one => ending.to_owned(),
        Some(ending) => names::plural(ending),
        None => name,
    }
}

/// The name of the object that a read returns, alone or in a list.
fn schema_name<'d>(inference: &Inference<'d>, read: Op<'d>) -> Option<String> {
    let item = envelopes::list(inference, read).and_then(|list| list.value.element(inference.api));
    let body = item.or_else(|| Some(envelopes::object(inference, read)?.value))?;
    body.schema.name.clone()
}

const LIST: &str = "list";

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

impl Candidate {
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
    while qualify_clashes(&mut candidates, &taken) {}
    let mut order: Vec<_> = (0..candidates.len()).collect();
    order.sort_by_key(|&index| {
        let suffix = &candidates[index].suffix;
        (suffix == LIST, suffix.len())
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
            if !is_shared && !name.starts_with(&format!("{word}_")) {
                candidate.name = match names::is_version(&word) {
                    true => snake(&format!("{name}_{word}")),
                    false => snake(&format!("{word}_{name}")),
                };
            }
        }
    }
    changed
}
