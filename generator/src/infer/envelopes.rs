//! What one body holds once its envelope is taken off: an object, or a list of them.

use std::collections::HashSet;

use super::body::{Body, Step};
use super::family::Op;
use super::paging::is_paging_parameter;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{ABOUT_A_PAGE, ASIDE, WRAPPER};
use crate::base::names::{self, squash};
use crate::openapi::normalise::{Api, Method};

/// The most that a list's envelope holds besides what is about the page or the call.
const MOST_PAYLOADS: usize = 3;

type Finds = for<'d> fn(&'d Api<'d>, Op<'d>) -> Option<Body<'d>>;

const LIST: &[Rule<Finds>] = &[
    rule!(
        array_beside_paging,
        "the response has an array, and its other properties only describe the page"
    ),
    rule!(
        array_of_items,
        "of the arrays in the response, this one holds the collection's own objects"
    ),
];

const OBJECT: &[Rule<Finds>] = &[
    rule!(
        named_as_envelope,
        "this property holds the object, and the rest of the response is metadata"
    ),
    rule!(
        whole_response,
        "no property of the response is named like an envelope",
        evident
    ),
];

/// The array in a response that is a list and not one object.
pub fn list<'d>(inference: &Inference<'d>, operation: Op<'d>) -> Option<Proposal<Body<'d>>> {
    inference.first(LIST, |rule| rule(inference.api, operation))
}

/// The object in a response, judged by names alone.
pub fn object<'d>(inference: &Inference<'d>, operation: Op<'d>) -> Option<Proposal<Body<'d>>> {
    inference.first(OBJECT, |rule| rule(inference.api, operation))
}

/// `[...]`, or `{items: [...], total: 9, next_page: 2}`.
fn array_beside_paging<'d>(api: &Api<'d>, operation: Op<'d>) -> Option<Body<'d>> {
    let noun = squash(operation.route.last_literal());
    let mut parameters = operation.parameters.iter();
    // Under an item's path, a property that happens to be an array is still the item's.
    let is_item = operation.route.own_parameter().is_some();
    if is_item && !parameters.any(|parameter| is_paging_parameter(parameter.name)) {
        return None;
    }
    let found = array_within(api, Body::response(api, operation)?, &noun)?;
    let is_wrapped = found
        .envelope
        .first()
        .is_none_or(|step| WRAPPER.is(step.as_str()));
    (!is_item || is_wrapped).then_some(found)
}

/// `{users: [User], roles: [Role]}` at `/accounts`, where `GET /accounts/{id}` gives a `User`.
fn array_of_items<'d>(api: &'d Api<'d>, operation: Op<'d>) -> Option<Body<'d>> {
    let item = api.get_at(&format!("{}/{{}}", operation.route.key()))?;
    let body = Body::response(api, operation)
        .filter(|body| operation.method == Method::Get && !body.has_id(api))?;
    let shown = unwrapped_by_name(api, Body::response(api, item)?, item.route.last_literal());
    let names = shown.names(api);
    let arrays = body
        .children(api)
        .into_iter()
        .filter_map(|(_, array)| Some((array.element(api).filter(Body::is_object)?, array)));
    let (same, others): (Vec<_>, Vec<_>) =
        arrays.partition(|(row, _)| row.schema.identity == shown.schema.identity);
    // A list often abridges its objects.
    let is_abridged = |(row, _): &(Body<'d>, Body<'d>)| row.names(api).is_subset(&names);
    let mut fitting = match same.is_empty() {
        true => others.into_iter().filter(is_abridged).collect(),
        false => same,
    };
    fitting
        .pop()
        .filter(|_| fitting.is_empty())
        .map(|(_, array)| array)
}

/// `{data: {...}, meta: {...}}`, `{server: {...}}`, or an item's GET that gives an array of one.
fn named_as_envelope<'d>(api: &Api<'d>, operation: Op<'d>) -> Option<Body<'d>> {
    let body = Body::response(api, operation)?;
    let sole = body
        .element(api)
        .filter(|item| item.is_object() && operation.route.own_parameter().is_some());
    let inner = unwrapped_by_name(api, sole.unwrap_or(body), operation.route.last_literal());
    (!inner.envelope.is_empty()).then_some(inner)
}

/// Any other response.
fn whole_response<'d>(api: &Api<'d>, operation: Op<'d>) -> Option<Body<'d>> {
    Body::response(api, operation)
}

fn array_within<'d>(api: &Api<'d>, body: Body<'d>, noun: &str) -> Option<Body<'d>> {
    if body.is_array() {
        return Some(body);
    }
    if body.envelope.len() >= 2 {
        return None;
    }
    let is_named = |name: &str| WRAPPER.is(name) || is_noun(name, noun);
    // One payload too many settles it, and an ordinary object has dozens.
    let payloads: Vec<_> = (body.child_names())
        .filter(|name| !ASIDE.is(name) && (is_named(name) || !ABOUT_A_PAGE.occurs_in(name)))
        .take(MOST_PAYLOADS + 1)
        .filter_map(|name| Some((name, body.property(api, name)?)))
        .collect();
    let count = payloads.len();
    let (name, inner) = payloads
        .into_iter()
        .min_by_key(|(name, child)| (!child.is_array(), !is_named(name)))?;
    let is_alone = count == 1 || is_named(name) && count <= MOST_PAYLOADS && !body.has_id(api);
    is_alone.then(|| array_within(api, inner, noun))?
}

/// Paths run words together, so either name may be the end of the other.
fn is_noun(name: &str, squashed_noun: &str) -> bool {
    let name = squash(name);
    name.ends_with(squashed_noun) || squashed_noun.ends_with(&name)
}

/// A body without an envelope that its names give away.
pub fn unwrapped_by_name<'d>(api: &Api<'d>, body: Body<'d>, noun: &str) -> Body<'d> {
    let second_payload = body.child_names().filter(|name| !ASIDE.is(name)).nth(1);
    if second_payload.is_some() {
        return body;
    }
    let (asides, payloads): (Vec<_>, Vec<_>) = body
        .children(api)
        .into_iter()
        .partition(|(name, _)| ASIDE.is(name));
    let [(name, inner)] = &payloads[..] else {
        return body;
    };
    let noun = squash(&names::singular(&names::snake(noun)));
    let is_wrapper = WRAPPER.is(name)
        || !noun.is_empty() && is_noun(name, &noun)
        || asides.is_empty() && body.envelope.is_empty();
    // `{metadata: {name}, spec: {...}}` is the object itself.
    let is_identified = asides
        .iter()
        .any(|(name, aside)| squash(name) == "metadata" && aside.names(api).contains("name"));
    match inner.is_object() && is_wrapper && !is_identified && body.envelope.len() < 2 {
        true => unwrapped_by_name(api, inner.clone(), &noun),
        false => body,
    }
}

/// The part of a body that has most in common with `others`, if any has anything.
pub fn unwrapped_to_match<'d>(
    api: &Api<'d>,
    body: &Body<'d>,
    others: &HashSet<String>,
) -> Option<Body<'d>> {
    let parts = |body: &Body<'d>| {
        // A body with an id of its own is the object, however much a part of it looks like one.
        if body.has_id(api) && body.overlap(api, others) > 0 {
            return Vec::new();
        }
        let children = body.children(api).into_iter().map(|(_, child)| child);
        let element = body.element(api).filter(|_| body.is_array());
        children.chain(element).collect()
    };
    let near = parts(body);
    // An array counts only as the whole body: deeper down it is a list, and no envelope.
    let far: Vec<_> = near
        .iter()
        .filter(|part| part.overlap(api, others) == 0)
        .flat_map(parts)
        .filter(|part| !part.envelope[body.envelope.len()..].contains(&Step::Element))
        .collect();
    [body.clone()]
        .into_iter()
        .chain(near)
        .chain(far)
        .map(|part| (part.overlap(api, others), part))
        .filter(|(score, _)| *score > 0)
        .min_by_key(|(score, _)| std::cmp::Reverse(*score))
        .map(|(_, part)| part)
}

/// Whether the document requires every step of this envelope in the response.
pub fn is_required<'d>(api: &Api<'d>, operation: Op<'d>, envelope: &[Step]) -> bool {
    let enter = |body: Body<'d>, step: &Step| {
        let is_required = body.required().any(|name| name == step.as_str());
        body.property(api, step.as_str()).filter(|_| is_required)
    };
    !envelope.is_empty()
        && Body::response(api, operation)
            .and_then(|whole| envelope.iter().try_fold(whole, enter))
            .is_some()
}
