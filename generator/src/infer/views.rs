//! Finds a resource's object inside each of its request and response bodies.

use std::collections::HashSet;

use super::body::Body;
use super::bulk;
use super::envelopes::{self, unwrapped_by_name, unwrapped_to_match};
use super::family::Op;
use super::rule::{Inference, Proposal, Rule, rule};
use super::shapes::parts;
use super::updates::is_json_patch;
use super::vocabulary::WRAPPER;
use super::work::is_job;
use crate::base::names::squash;
use crate::openapi::normalise::{Api, Form, Method};

/// The object in each body, once its envelope is decided.
#[derive(Default)]
pub struct Views<'d> {
    pub create: Option<Body<'d>>,
    pub update: Option<Body<'d>>,
    /// For a search, one element of the list.
    pub read: Option<Body<'d>>,
}

/// A body, and the squashed names that the object is known to have.
struct Wrapped<'a, 'd> {
    api: &'a Api<'d>,
    operation: Op<'d>,
    body: Body<'d>,
    known: &'a HashSet<String>,
    noun: &'a str,
}

type Unwraps = for<'d> fn(&Wrapped<'_, 'd>) -> Option<Body<'d>>;

const REQUEST: &[Rule<Unwraps>] = &[
    rule!(
        single_of_two,
        "the body can create one object or several, and the resource needs one"
    ),
    rule!(
        sole_part_is_read,
        "the body's only part has the properties that the read returns"
    ),
    rule!(
        named_part_is_read,
        "a part that is named like an envelope has properties that the read returns"
    ),
    rule!(
        one_of_many,
        "the create accepts a list of objects, so the provider sends a list of one"
    ),
    rule!(whole_request, "the body is the object itself", evident),
];

const WRITTEN: &[Rule<Unwraps>] = &[
    rule!(
        single_in_answer,
        "the response may hold one object or several, and the provider creates one"
    ),
    rule!(
        first_of_list,
        "the response is a list that holds the one object that was created"
    ),
    rule!(
        like_the_object,
        "this part of the response has the object's properties",
        evident
    ),
    rule!(just_an_id, "this part of the response has an id"),
];

type Reads = for<'d> fn(&Api<'d>, &Reading<'_, 'd>) -> Option<Body<'d>>;

/// A read's response, whole and as its names alone would unwrap it, and the request beside it.
struct Reading<'a, 'd> {
    whole: Body<'d>,
    by_name: &'a Body<'d>,
    request: &'a Body<'d>,
    noun: &'a str,
    /// The parameter that the read's path ends in.
    key: Option<&'a str>,
}

const READ: &[Rule<Reads>] = &[
    rule!(
        wrapped_as_request,
        "the request has the object's properties under the same name"
    ),
    rule!(
        part_like_request,
        "this part of the response has the request's properties"
    ),
    rule!(
        rows_like_request,
        "the response lists the objects that have this key"
    ),
];

const UNDOCUMENTED: &[Rule<fn(Op) -> bool>] = &[rule!(
    wrapped_like_read,
    "the response is not documented, so it is assumed to have the read's envelope"
)];

type Lacks = for<'d> fn(Op<'d>, &Body<'d>) -> bool;

const UNSHOWN: &[Rule<Lacks>] = &[rule!(
    read_without_schema,
    "the read response has no schema, so it is assumed to hold what was sent"
)];

type Patches = for<'d> fn(&Inference<'d>, Op<'d>, &Body<'d>) -> bool;

const PATCH: &[Rule<Patches>] = &[rule!(
    patch_without_properties,
    "a patch that names no properties is assumed to change whatever a create can set"
)];

/// The object in a read's response.
pub fn read<'d>(
    inference: &Inference<'d>,
    operation: Op<'d>,
    request: Option<&Body<'d>>,
    noun: &str,
) -> Option<Proposal<Body<'d>>> {
    let by_name = envelopes::object(inference, operation)?;
    let Some(request) = request.filter(|request| request.is_object()) else {
        return Some(by_name);
    };
    let reading = Reading {
        whole: Body::response(inference.api, operation)?,
        by_name: &by_name.value,
        request,
        noun,
        key: operation.route.own_parameter(),
    };
    let matched = inference.first(READ, |rule| rule(inference.api, &reading));
    Some(matched.unwrap_or(by_name))
}

/// The object in a write's request.
pub fn request<'d>(
    inference: &Inference<'d>,
    operation: Op<'d>,
    read: Option<&Body<'d>>,
    noun: &str,
) -> Option<Proposal<Body<'d>>> {
    let api = inference.api;
    let wrapped = Wrapped {
        api,
        operation,
        body: Body::request(api, operation)?,
        known: &read.map(|read| read.names(api)).unwrap_or_default(),
        noun,
    };
    inference.first(REQUEST, |rule| rule(&wrapped))
}

/// For an update that is a patch document, a body with the properties that it can change.
pub fn patched<'d>(
    inference: &Inference<'d>,
    update: Op<'d>,
    others: [&Option<Body<'d>>; 2],
) -> Option<Proposal<Body<'d>>> {
    let body = Body::request(inference.api, update)?;
    let found = inference.first(PATCH, |rule| rule(inference, update, &body).then_some(()))?;
    let typed = others.into_iter().flatten().find(|other| other.is_object());
    Some(found.with(Body {
        schema: typed.unwrap_or(&body).schema.clone(),
        envelope: Vec::new(),
    }))
}

/// The read's view, for a write whose response says nothing.
pub fn like_read<'d>(
    inference: &Inference<'d>,
    write: Op<'d>,
    read: &Body<'d>,
) -> Option<Proposal<Body<'d>>> {
    inference.first(UNDOCUMENTED, |rule| rule(write).then(|| read.clone()))
}

/// The request's properties, for a read whose response says nothing at `shown`.
pub fn like_request<'d>(
    inference: &Inference<'d>,
    read: Op<'d>,
    shown: &Body<'d>,
    request: &Body<'d>,
) -> Option<Proposal<Body<'d>>> {
    inference.first(UNSHOWN, |rule| {
        (request.is_object() && rule(read, shown)).then(|| request.within(shown.envelope.clone()))
    })
}

impl<'d> Views<'d> {
    /// The object in a write's response; `None` if the response is something else, or undocumented.
    pub fn written(&self, inference: &Inference<'d>, write: Op<'d>) -> Option<Proposal<Body<'d>>> {
        let api = inference.api;
        let views = [&self.read, &self.create].into_iter().flatten();
        let wrapped = Wrapped {
            api,
            operation: write,
            body: Body::response(api, write)?,
            known: &views.flat_map(|view| view.names(api)).collect(),
            noun: write.route.last_literal(),
        };
        let found = inference.first(WRITTEN, |rule| rule(&wrapped))?;
        let body = &found.value;
        let identity = self.read.as_ref().map(|read| read.schema.identity);
        let is_same = identity == Some(body.schema.identity);
        let is_alike =
            2 * body.overlap(api, wrapped.known) >= body.names(api).len() || body.has_id(api);
        (is_same || is_alike && !is_job(api, write, body)).then_some(found)
    }
}

/// `{pet: {name}}` or `[{name}]`, where the read gives `{id, name}`.
fn sole_part_is_read<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    let Wrapped {
        api, body, known, ..
    } = wrapped;
    let is_wrapper = body.is_array() || body.names(api).len() == 1;
    if !is_wrapper || body.overlap(api, known) > 0 {
        return None;
    }
    unwrapped_to_match(api, body, known)
        .filter(|inner| 2 * inner.overlap(api, known) > inner.names(api).len())
}

/// `{data: {name, password}, meta: {}}`, where the read gives `{id, name}`.
fn named_part_is_read<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    let Wrapped {
        api, body, known, ..
    } = wrapped;
    if body.overlap(api, known) > 0 {
        return None;
    }
    let inner = unwrapped_by_name(api, body.clone(), wrapped.noun);
    (inner.overlap(api, known) > 0).then_some(inner)
}

/// `oneOf: [{name, size}, {names: [..], size}]`.
fn single_of_two<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    bulk::single_variant(wrapped.api, &wrapped.body)
}

/// `POST /pets` takes `{pets: [{name}]}`, where the read gives `{id, name}`.
fn one_of_many<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    bulk::takes_many(wrapped.api, wrapped.operation).then(|| listed_object(wrapped))?
}

/// `oneOf: [{pet: {id}}, {pets: [{id}]}]`.
fn single_in_answer<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    let single = bulk::single_variant(wrapped.api, &wrapped.body)?;
    unwrapped_to_match(wrapped.api, &single, wrapped.known)
}

/// `{items: [{id, name}], total: 1}`.
fn first_of_list<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    listed_object(wrapped).filter(|_| wrapped.body.is_object())
}

/// The element of a POST's one list, if that is like the object and the body around it is not.
fn listed_object<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    let Wrapped {
        api, body, known, ..
    } = wrapped;
    let one = bulk::sole_element(api, body)?;
    let is_own_list = known.contains(&squash(one.envelope.first()?.as_str()));
    let is_alike = 2 * one.overlap(api, known) > one.names(api).len();
    (wrapped.operation.method == Method::Post && is_alike && !is_own_list).then_some(one)
}

/// Any other request.
fn whole_request<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    Some(wrapped.body.clone())
}

/// `{pet: {id, name}, action: {...}}`.
fn like_the_object<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    unwrapped_to_match(wrapped.api, &wrapped.body, wrapped.known)
}

/// `{id}`, where neither the request nor the read is documented to have one.
fn just_an_id<'d>(wrapped: &Wrapped<'_, 'd>) -> Option<Body<'d>> {
    let inner = unwrapped_by_name(wrapped.api, wrapped.body.clone(), wrapped.noun);
    (inner.has_id(wrapped.api) && !is_job(wrapped.api, wrapped.operation, &inner)).then_some(inner)
}

/// `{option: {id, data}}`, where the request is `{option: {data}}`. That `data` is no envelope.
fn wrapped_as_request<'d>(api: &Api<'d>, reading: &Reading<'_, 'd>) -> Option<Body<'d>> {
    let by_name = reading.by_name;
    let sent = reading.request.at(api, &by_name.envelope)?;
    let is_alike = !by_name.envelope.is_empty() && by_name.overlap(api, &sent.names(api)) > 0;
    (is_alike && part_like_request(api, reading).is_some()).then(|| by_name.clone())
}

/// `{thing: {name}, stats: {...}}`, where the request is `{name}`.
fn part_like_request<'d>(api: &Api<'d>, reading: &Reading<'_, 'd>) -> Option<Body<'d>> {
    let Reading {
        whole,
        by_name,
        request,
        noun,
        ..
    } = reading;
    let inner = unwrapped_by_name(api, (*request).clone(), noun);
    // Both may be wrapped alike, and then their envelopes are all that they have in common.
    let is_wrapped_alike =
        !by_name.envelope.is_empty() && by_name.overlap(api, &inner.names(api)) > 0;
    // In `{status, data: {id, name, status}}`, the outer `status` is the call's.
    let sent = request.names(api);
    let is_outweighed = |(name, part): &(&str, Body<'d>)| {
        WRAPPER.is(name)
            && part.has_id(api)
            && part.overlap(api, &sent) > 2 * by_name.overlap(api, &sent)
    };
    let is_object_itself =
        by_name.overlap(api, &sent) > 0 && !by_name.children(api).iter().any(is_outweighed);
    if is_wrapped_alike || is_object_itself {
        return None;
    }
    [*request, &inner]
        .into_iter()
        .find_map(|sent| unwrapped_to_match(api, whole, &sent.names(api)))
        .filter(|found| found.envelope.is_empty() || !by_name.has_id(api))
        // A key that lies beside that part makes the whole response the object.
        .filter(|found| {
            let has_key = |body: &Body<'d>| {
                let key = reading
                    .key
                    .and_then(|key| parts::property(api, &body.schema, key));
                key.is_some_and(|key| key.is_scalar())
            };
            found.envelope.is_empty() || !has_key(by_name) || has_key(found) || found.has_id(api)
        })
}

/// `GET /pets/{name}` gives `{pets: [{id, name}]}`, where the request is `{name}`.
fn rows_like_request<'d>(api: &Api<'d>, reading: &Reading<'_, 'd>) -> Option<Body<'d>> {
    let sent = reading.request.names(api);
    let row = bulk::sole_element(api, &reading.whole).filter(|_| reading.key.is_some())?;
    let is_object_itself = reading.whole.overlap(api, &sent) > 0 || reading.whole.has_id(api);
    (!is_object_itself && 2 * row.overlap(api, &sent) > sent.len()).then_some(row)
}

/// A write that answers `200` with no schema.
fn wrapped_like_read(write: Op) -> bool {
    write.response.is_none()
}

/// A GET that answers `200` with no schema, or with `{type: object}`; but not one that answers `204`.
fn read_without_schema<'d>(read: Op<'d>, shown: &Body<'d>) -> bool {
    match read.response {
        Some(_) => matches!(shown.schema.form, Form::Any | Form::Map(_)),
        None => read.answers("200") || !read.answers("204"),
    }
}

/// JSON Patch, or a PATCH whose body is any object.
fn patch_without_properties<'d>(
    inference: &Inference<'d>,
    update: Op<'d>,
    body: &Body<'d>,
) -> bool {
    is_json_patch(inference, update)
        || update.method == Method::Patch && matches!(body.schema.form, Form::Any | Form::Map(_))
}
