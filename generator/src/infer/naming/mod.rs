//! Names for resources and the rest: the shortest that say what they are.

mod clashes;
mod nameless;
mod path;

use clashes::LIST;
pub use clashes::{Candidate, distinct};
pub use nameless::{NameKind, Nameless};
use path::Path;

use super::attachments::site::{self, Site};
use super::envelopes;
use super::operations::routes::noun;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{ACTIONS, BELONGING, FILLER, PART, SCOPE, SIGN_IN, VAGUE_NOUN};
use crate::base::names::{self, singular, snake};
use crate::openapi::normalise::Segment;

type Names = for<'d> fn(&Inference<'d>, &Nameless<'_, 'd>) -> Option<Candidate>;

const NAME: &[Rule<Names>] = &[
    rule!(
        named_for_verb,
        "the name of the object that the action affects, and the verb in its path"
    ),
    rule!(
        named_for_both_ends,
        "the names of the parent and of the attached member"
    ),
    rule!(
        named_for_resource,
        "the name of the matching resource",
        evident
    ),
    rule!(named_for_sign_in, "signing in returns a token"),
    rule!(
        named_for_envelope,
        "the path's last word is vague, and the envelope's name is more exact"
    ),
    rule!(
        named_for_parent,
        "the path's last word is unclear without the parent's name"
    ),
    rule!(
        named_for_group,
        "the path's last word is unclear without the word before it"
    ),
    rule!(
        named_for_schema,
        "the schema has this name, and every word of it is in the path"
    ),
    rule!(
        named_for_path,
        "the last word of the path, with earlier words if the name would not be unique",
        evident
    ),
];

pub fn candidate<'d>(
    inference: &Inference<'d>,
    thing: &Nameless<'_, 'd>,
) -> Option<Proposal<Candidate>> {
    let mut found = inference.first(NAME, |rule| rule(inference, thing))?;
    found.value.is_minor = thing.kind == NameKind::Attachment || thing.at.deprecated;
    if thing.at.deprecated {
        found.value.suffix = "deprecated".into();
    }
    Some(found)
}

/// `POST /servers/{id}/actions/reboot` is `server_reboot`.
fn named_for_verb<'d>(_: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    if thing.kind != NameKind::Action {
        return None;
    }
    let segments = &thing.at.route.0;
    let item = segments
        .iter()
        .rposition(|segment| segment.literal().is_none())?;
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
    let site = Site::of(thing.at).filter(|_| thing.kind == NameKind::Attachment)?;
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
        NameKind::Action => None,
        NameKind::List => Some(Candidate::settled(plural_of(thing.owner?), LIST)),
        _ => Some(Candidate::settled(thing.owner?.to_owned(), "")),
    }
}

/// `pets`, `pets_v2` or `pets_by_name`.
fn plural_of(name: &str) -> String {
    let version = name
        .rfind('_')
        .filter(|at| names::is_version(&name[at + 1..]));
    let (noun, rest) = name.split_at(name.find("_by_").or(version).unwrap_or(name.len()));
    format!("{}{rest}", names::plural(noun))
}

/// `POST /login` is `token`.
fn named_for_sign_in<'d>(_: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    let signs_in = thing.kind == NameKind::Lease && SIGN_IN.is(thing.at.route.last_literal());
    signs_in.then(|| Candidate::settled("token".into(), &noun(thing.at)))
}

/// `/account/keys/{id}` is `ssh_key` if its read gives `{ssh_key: {..}}`.
fn named_for_envelope<'d>(
    inference: &Inference<'d>,
    thing: &Nameless<'_, 'd>,
) -> Option<Candidate> {
    let path = Path::new(inference, thing)?;
    let body = match thing.kind {
        NameKind::List => envelopes::list(inference, thing.read?)?,
        _ => envelopes::object(inference, thing.read?)?,
    };
    let envelope = snake(body.value.envelope.last()?.as_str());
    let front = path.words_before_noun(&envelope)?;
    let is_kind = !front.contains('_') && !FILLER.is(front) && !path.has_in_parent(front);
    (path.is(&VAGUE_NOUN) && is_kind).then(|| path.qualified(front))
}

/// `/teams/{team}/members/{id}` is `team_member`, and `/branches/{branch}/protection` is
/// `branch_protection`; but `/shops/{shop}/orders/{id}` is `order`.
fn named_for_parent<'d>(inference: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    let path = Path::new(inference, thing)?;
    let parent = path.parent()?;
    let is_aspect = thing.kind == NameKind::Singleton;
    // Nearly everything is in a project, so that says nothing of a secret.
    let is_needed = match SCOPE.is(parent) {
        true => is_aspect && !path.noun().contains('_'),
        false => is_aspect || path.is(&VAGUE_NOUN) || path.is(&PART),
    };
    (is_needed || path.is(&BELONGING)).then(|| path.qualified(parent))
}

/// `/uptime/checks/{id}` is `uptime_check`.
fn named_for_group<'d>(inference: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    let path = Path::new(inference, thing)?;
    let group = path.group(inference.api)?;
    // In `/clusters/{id}/export/datadog`, the last word only says which export is meant.
    let is_kind = thing.kind == NameKind::Singleton
        && thing.at.route.parameter_count() > 0
        && !path.noun().contains('_')
        && path.has_alternatives(inference.api);
    (path.is(&VAGUE_NOUN) || path.is(&BELONGING) || is_kind).then(|| path.qualified(group))
}

/// `/clusters/{cluster}/nodepools/{id}` is `cluster_nodepool` if its schema is a `ClusterNodepool`.
fn named_for_schema<'d>(inference: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    let path = Path::new(inference, thing)?;
    let schema = path::schema_name(inference, thing.read?)?;
    let front = path.words_before_noun(&schema)?;
    let words: Vec<_> = front.split('_').map(singular).collect();
    path.has_all(inference.api, front)
        .then(|| path.qualified(&words.join("_")))
}

/// `/v1/shops/{shop}/orders/{id}` is `order`, or `shop_order`, or `shop_order_v1`.
fn named_for_path<'d>(inference: &Inference<'d>, thing: &Nameless<'_, 'd>) -> Option<Candidate> {
    Some(Path::new(inference, thing)?.candidate())
}
