//! Signs that a list comes in pages.

use crate::base::names::words;
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::prose::mentions;
use crate::infer::vocabulary::{LEADS_ON, PAGE_SIZE};
use crate::openapi::normalise::Api;
use crate::spec::Place;

/// How deep in a response a cursor is looked for, as in `meta.paging.next`.
const DEEPEST: usize = 3;

/// The name of a property or parameter which shows that one response may not hold the whole list.
pub fn sign_of_pages<'d>(api: &Api<'d>, list: Op<'d>) -> Option<String> {
    let mut texts = list
        .parameters
        .iter()
        .map(|parameter| parameter.description);
    if list.response_headers.iter().any(|name| name == "link")
        || texts.any(|text| mentions(text, "link_header"))
    {
        return None;
    }
    let response = Body::response(api, list);
    let in_response = response.and_then(|body| property_that_leads_on(api, &body));
    let parameters = list.parameters.iter();
    let parameters = parameters.filter(|parameter| parameter.place != Place::Path);
    let names: Vec<_> = parameters.map(|parameter| parameter.name).collect();
    let leading = names.iter().find(|name| leads_on(name));
    let parameter = leading.or(names.iter().find(|name| PAGE_SIZE.is(name)));
    in_response.or(parameter.map(|name| (*name).to_owned()))
}

fn property_that_leads_on<'d>(api: &Api<'d>, body: &Body<'d>) -> Option<String> {
    let mut children = body.children(api).into_iter();
    children.find_map(|(name, child)| match child.is_object() {
        true if child.envelope.len() < DEEPEST => property_that_leads_on(api, &child),
        _ => (child.schema.is_scalar() && leads_on(name)).then(|| child.way().join(".")),
    })
}

/// `next_key` and `last_marker`, but not `utc_offset_seconds`.
fn leads_on(name: &str) -> bool {
    let words = words(name);
    let mut ends = words.first().into_iter().chain(words.last());
    ends.any(|word| LEADS_ON.is(word))
}
