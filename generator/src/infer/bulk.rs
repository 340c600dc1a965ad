//! Calls that make many objects at once, and how to make just one.

use super::body::{Body, Step};
use super::family::Op;
use super::vocabulary::{ABOUT_A_PAGE, ASIDE, WRAPPER};
use crate::base::names::{plural, snake};
use crate::openapi::normalise::{Api, Variant};

/// The element in `[{..}]` or `{pets: [{..}]}`, with at most counts and the like beside the array.
pub fn sole_element<'d>(api: &Api<'d>, body: &Body<'d>) -> Option<Body<'d>> {
    let mut parts = body.children(api);
    parts.retain(|(name, part)| !ASIDE.is(name) && (part.is_array() || !ABOUT_A_PAGE.is(name)));
    let array = match &parts[..] {
        [(_, array)] => array,
        _ => body,
    };
    array.element(api).filter(Body::is_object)
}

/// Whether a write's body is a list of its collection's objects.
pub fn takes_many<'d>(api: &Api<'d>, write: Op<'d>) -> bool {
    let noun = snake(write.route.last_literal());
    let one = Body::request(api, write).and_then(|body| sole_element(api, &body));
    one.is_some_and(|one| match &one.envelope[..] {
        [Step::Property(name), ..] => snake(name) == noun || WRAPPER.is(name),
        _ => true,
    })
}

/// The variants of a body that is nothing but a union.
pub fn variants<'d>(api: &Api<'d>, body: &Body<'d>) -> Vec<Body<'d>> {
    let object = body
        .schema
        .object()
        .filter(|object| object.properties.is_empty());
    let variants = object.into_iter().flat_map(|object| &object.variants);
    let as_body = |variant: &Variant<'d>| Body {
        envelope: body.envelope.clone(),
        schema: api.schema(&variant.schema),
    };
    variants.map(as_body).collect()
}

/// Of a union of `{name, size}` and `{names: [..], size}`, the first.
pub fn single_variant<'d>(api: &Api<'d>, body: &Body<'d>) -> Option<Body<'d>> {
    let [a, b]: [Body<'d>; 2] = variants(api, body).try_into().ok()?;
    let is_single = |one: &Body<'d>, many: &Body<'d>| {
        let mut own = one.children(api);
        own.retain(|(name, _)| many.property(api, name).is_none());
        let is_listed = |name| {
            many.property(api, &plural(name))
                .is_some_and(|body| body.is_array())
        };
        !own.is_empty() && own.iter().all(|(name, _)| is_listed(name))
    };
    match (is_single(&a, &b), is_single(&b, &a)) {
        (true, _) => Some(a),
        (_, true) => Some(b),
        _ => None,
    }
}
