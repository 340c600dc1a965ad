//! Properties that a request has to carry, although a shared schema marks them `readOnly`.

use std::rc::Rc;

use super::sides::Sides;
use crate::base::names::{singular, snake};
use crate::base::words::is_same_name;
use crate::infer::body::Body;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{KIND_OF_OBJECT, REFERS};
use crate::openapi::normalise::{Api, Method, Operation, Schema};

/// A property of a request that is marked `readOnly`.
pub struct Marked<'a, 'd> {
    pub api: &'d Api<'d>,
    /// The object that has it.
    pub object: &'a Schema<'d>,
    /// The name of the property that holds that object.
    pub owner: &'a str,
    pub wire: &'a str,
    pub is_nested: bool,
}

const WRITABLE: &[Rule<fn(&Marked) -> bool>] = &[
    rule!(
        id_of_reference,
        "the enclosing object only refers to another object, and would be empty without this property"
    ),
    rule!(
        part_of_bare_reference,
        "the enclosing object has only an id and a type, so it refers to another object"
    ),
    rule!(
        id_of_other_object,
        "the enclosing object is created and read at its own path, so this id refers to it"
    ),
    rule!(
        kind_restated,
        "only a base schema marks the property `readOnly`, and this schema lists its values"
    ),
];

/// Takes the mark off the property's schemas in requests, if a rule says that it does not hold.
pub fn overrule<'d>(
    inference: &Inference<'d>,
    marked: &Marked<'_, 'd>,
    sides: &mut Sides<'d>,
) -> Option<Proposal<()>> {
    sides.request().filter(|schema| schema.read_only)?;
    let found = inference.first(WRITABLE, |rule| rule(marked).then_some(()))?;
    for schema in [&mut sides.create, &mut sides.update].into_iter().flatten() {
        Rc::make_mut(schema).read_only = false;
    }
    Some(found)
}

/// `owner: {id, type, url}` in a request, where all is `readOnly` and yet `id` is required, or
/// `type` alone is not. Not `audit: {id, time}`, which is simply an output.
fn id_of_reference(marked: &Marked) -> bool {
    let Marked { api, object, .. } = marked;
    if !is_same_name(marked.wire, "id") {
        return false;
    }
    let properties = api.all_properties(object);
    let writable = properties
        .iter()
        .filter(|(_, handle)| !api.schema(handle).read_only);
    let (kinds, others): (Vec<_>, Vec<_>) = writable.partition(|(name, _)| KIND_OF_OBJECT.is(name));
    let is_required = (object.object()).is_some_and(|object| object.required.contains(marked.wire));
    let is_named = object.name.as_deref().is_some_and(|text| REFERS.ends(text));
    others.is_empty() && (is_named || marked.is_nested && (is_required || !kinds.is_empty()))
}

/// `team: {id, type}` in a request, where both are `readOnly` and `team` is not.
fn part_of_bare_reference(marked: &Marked) -> bool {
    let properties = marked.api.all_properties(marked.object);
    marked.is_nested
        && properties.len() == 2
        && properties.keys().any(|name| is_same_name(name, "id"))
        && properties.keys().any(|name| KIND_OF_OBJECT.is(name))
}

/// `pool: Pool` in a request, where `GET /pools/{id}` gives a `Pool` and `POST /pools` takes
/// something else. A schema that requires anything would describe a new pool.
fn id_of_other_object(marked: &Marked) -> bool {
    let Marked { api, object, .. } = marked;
    let requires_nothing = object
        .object()
        .is_some_and(|object| object.required.is_empty());
    if !is_same_name(marked.wire, "id") || !marked.is_nested || !requires_nothing {
        return false;
    }
    let is_it = |body: Body| object.identity != 0 && body.schema.identity == object.identity;
    let owner = snake(marked.owner);
    let is_its_collection = |post: &&Operation| {
        post.method == Method::Post
            && format!("_{}", singular(&snake(post.route.last_literal())))
                .ends_with(&format!("_{owner}"))
    };
    api.operations.iter().filter(is_its_collection).any(|post| {
        let read = api.get_at(&format!("{}/{{}}", post.route.key()));
        read.and_then(|read| Body::response(api, read))
            .is_some_and(is_it)
            && !Body::request(api, post).is_some_and(is_it)
    })
}

/// `allOf: [{type: {readOnly: true}}, {type: {enum: [team]}}]`.
fn kind_restated(marked: &Marked) -> bool {
    let properties = marked.api.all_properties(marked.object);
    let parts = properties.get(marked.wire).map(|handle| handle.nodes());
    KIND_OF_OBJECT.is(marked.wire)
        && (parts.into_iter().flatten())
            .any(|part| part["enum"].is_array() && part.get("readOnly").is_none())
}
