//! Families that could work as resources, and are something else.

use std::collections::HashSet;

use super::found::Found;
use super::intent::{Intent, intent};
use super::routes::Routes;
use crate::base::names::{snake, squash};
use crate::infer::beside_object::is_undescribed;
use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op};
use crate::infer::rule::{Ground, Rule, rule};
use crate::infer::vocabulary::{CALLS_OFF, CREATES, PROCEDURES, REMOTE_CALL, ends_in_id};
use crate::openapi::normalise::Method;
use crate::spec::Place;

struct Suspect<'a, 'd> {
    routes: &'a Routes<'a, 'd>,
    family: &'a Family<'d>,
    create: Op<'d>,
    read: Op<'d>,
    /// The resources found so far, among them every item with a path above this one's.
    others: &'a [Found<'d>],
}

const LOOKALIKE: &[Rule<fn(&Suspect) -> bool>] = &[
    rule!(
        field_of_parent,
        "the path is one property of the object above it, whose update also sets that property"
    ),
    rule!(
        passed_on,
        "the operation forwards or runs a request, so it is a remote procedure call"
    ),
    rule!(
        call_without_object,
        "the POST creates nothing that the read returns, so it is a remote procedure call"
    ),
    rule!(
        only_cancelled,
        "the object cannot be deleted and its update only cancels it, so it is a task and not a resource"
    ),
    rule!(
        update_of_many,
        "the operation changes several objects, each of which has its own path"
    ),
    rule!(
        delete_of_one_among_many,
        "the DELETE needs an id and the GET accepts none, so the path does not hold one object"
    ),
];

/// Why a family is no resource.
pub fn fault<'d>(
    routes: &Routes<'_, 'd>,
    family: &Family<'d>,
    others: &[Found<'d>],
) -> Option<&'static Ground> {
    let suspect = Suspect {
        routes,
        family,
        create: family.create.filter(|_| !family.is_attachment)?,
        read: family.read?,
        others,
    };
    let found = (routes.inference).first(LOOKALIKE, |rule| rule(&suspect).then_some(()));
    Some(found?.ground)
}

impl<'d> Suspect<'_, 'd> {
    /// The squashed names of what a write takes, inside any envelope.
    fn taken(&self, write: Op<'d>) -> HashSet<String> {
        let api = self.routes.inference.api;
        let body = Body::request(api, write).unwrap_or_default();
        envelopes::unwrapped_by_name(api, body, write.route.last_literal()).names(api)
    }

    /// The same for the object, or the list's element, in a response.
    fn shown(&self, operation: Op<'d>) -> HashSet<String> {
        let inference = self.routes.inference;
        let row = envelopes::list(inference, operation)
            .and_then(|proposal| proposal.value.element(inference.api));
        let body = row.or_else(|| Some(envelopes::object(inference, operation)?.value));
        body.unwrap_or_default().names(inference.api)
    }
}

/// `/roles/{name}/period`, which takes `{period}`, as `POST /roles/{name}` does.
fn field_of_parent(suspect: &Suspect) -> bool {
    let route = &suspect.read.route;
    let own = suspect.taken(suspect.create);
    if !suspect.family.is_singleton() || !own.contains(&squash(route.last_literal())) {
        return false;
    }
    let above = route.parent_key();
    let mut updates = (suspect.others.iter()).filter_map(|other| other.family().update);
    updates.any(|update| update.route.key() == above && own.is_subset(&suspect.taken(update)))
}

/// `/rpc/set_quota`; or `/pods/{pod}/proxy/{path}`, which takes any body.
fn passed_on(suspect: &Suspect) -> bool {
    let route = &suspect.create.route;
    let mut words = route.0.iter().rev().filter_map(|segment| segment.literal());
    let is_last = words.next().is_some_and(|word| REMOTE_CALL.is(word));
    let is_function = route.own_parameter().is_none()
        && suspect.family.is_singleton()
        && words.next().is_some_and(|word| PROCEDURES.is(word));
    let is_in_place = route.key() == suspect.read.route.key();
    is_function || is_last && is_in_place && is_undescribed(suspect.create)
}

/// `POST /requests`, "Review requests", which takes `{ids, action}` and answers with nothing.
fn call_without_object(suspect: &Suspect) -> bool {
    let Suspect { family, create, .. } = suspect;
    let is_plain = create.method == Method::Post && create.route.own_parameter().is_none();
    if !is_plain || family.delete.is_some() || family.is_singleton() {
        return false;
    }
    let shown = suspect.shown(suspect.read);
    let is_alike = |names: HashSet<String>| 2 * names.intersection(&shown).count() > names.len();
    let says_nothing =
        create.request.is_none() && create.response.is_none() && !create.answers("201");
    let answer = suspect.shown(create);
    let is_about_it = shown.is_empty()
        || is_alike(suspect.taken(create))
        || !answer.is_empty()
        || !create.response_headers.is_empty();
    // In an id such as `review-grant-requests`, a word for creating may be a noun.
    let is_only_in_id = !create.summary.is_empty() && !CREATES.occurs_in(create.summary);
    let is_said_to_create =
        create.answers("201") || intent(create) == Intent::Creates && !is_only_in_id;
    says_nothing || !is_about_it && !is_said_to_create
}

/// `POST /sweeps`, and `PUT /sweeps/{id}`, which takes only `{cancel}`.
fn only_cancelled(suspect: &Suspect) -> bool {
    let Suspect { family, .. } = suspect;
    let taken = (family.update).map_or_else(HashSet::new, |update| suspect.taken(update));
    family.delete.is_none()
        && !family.is_singleton()
        && !taken.is_empty()
        && taken.iter().all(|name| CALLS_OFF.is(name))
}

/// `PUT /pets`, beside `GET` and `PUT /pets/{id}`, where pets are neither made nor deleted.
fn update_of_many(suspect: &Suspect) -> bool {
    let items = format!("{}/{{}}", suspect.read.route.key());
    let has = |method| suspect.routes.on(&items, method).is_some();
    suspect.family.is_singleton()
        && suspect.routes.is_list(suspect.read)
        && has(Method::Get)
        && (has(Method::Put) || has(Method::Patch))
        && !has(Method::Delete)
}

/// `POST`, `GET` and `DELETE /snapshots?snapshot_id=`, where nothing says which one is read.
fn delete_of_one_among_many(suspect: &Suspect) -> bool {
    let is_taken = |name: &str| {
        let mut parameters = suspect
            .read
            .parameters
            .iter()
            .chain(&suspect.create.parameters);
        parameters.any(|parameter| parameter.name == name)
            || suspect.shown(suspect.read).contains(&squash(name))
    };
    let mut parameters = suspect
        .family
        .delete
        .iter()
        .flat_map(|operation| &operation.parameters);
    suspect.family.is_singleton()
        && parameters.any(|parameter| {
            parameter.place == Place::Query
                && ends_in_id(&snake(parameter.name))
                && !is_taken(parameter.name)
        })
}
