//! Paths that can be read and written, and are no resource.

use std::collections::HashMap;

use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op};
use crate::infer::rule::Inference;
use crate::openapi::normalise::{Api, Method};

/// The `unused` writes that, with a GET on their path or on its items, look like a resource's.
pub fn unmanaged<'d>(inference: &Inference<'d>, unused: &[Op<'d>]) -> Vec<Family<'d>> {
    let by_path: HashMap<_, _> = (unused.iter())
        .filter(|write| !write.deprecated)
        .map(|write| ((write.route.key(), write.method.as_str()), *write))
        .collect();
    let on = |key: &str, method: Method| by_path.get(&(key.to_owned(), method.as_str())).copied();
    let reads = inference.api.operations.iter();
    let reads = reads.filter(|read| read.method == Method::Get && !read.deprecated);
    let family_of = |read: Op<'d>| {
        let key = read.route.key();
        let collection = match read.route.own_parameter() {
            Some(_) => read.route.parent_key(),
            None => key.clone(),
        };
        let sets = |write: &Op<'d>| sets_what_is_read(inference, write, read);
        let update = on(&key, Method::Put).or(on(&key, Method::Patch));
        let family = Family {
            create: on(&collection, Method::Post).filter(sets),
            read: Some(read),
            update: update.filter(sets),
            delete: on(&key, Method::Delete),
            ..Family::default()
        };
        // What can be made and neither changed nor removed is a record of work, such as an export.
        let is_managed = family.update.is_some() || family.create.and(family.delete).is_some();
        (is_managed && !shows_its_parent(inference.api, read)).then_some(family)
    };
    reads.filter_map(family_of).collect()
}

/// `GET /pets/{id}/status`, which returns the whole pet.
fn shows_its_parent<'d>(api: &'d Api<'d>, read: Op<'d>) -> bool {
    let identity = |read| Some(Body::response(api, read)?.schema.identity);
    let parent = api.get_at(&read.route.parent_key());
    parent.is_some_and(|parent| identity(parent) == identity(read))
}

/// Whether the read returns one object, which has at least half of the write's properties.
fn sets_what_is_read<'d>(inference: &Inference<'d>, write: Op<'d>, read: Op<'d>) -> bool {
    let api = inference.api;
    let (Some(sent), Some(shown)) = (
        Body::request(api, write),
        envelopes::object(inference, read),
    ) else {
        return false;
    };
    let is_list =
        read.route.own_parameter().is_none() && envelopes::list(inference, read).is_some();
    let known = shown.value.names(api);
    let parts = sent.children(api).into_iter().map(|(_, part)| part);
    let is_alike = |body: &Body<'d>| {
        let overlap = body.overlap(api, &known);
        overlap > 0 && 2 * overlap >= body.names(api).len()
    };
    !is_list && parts.chain([sent.clone()]).any(|body| is_alike(&body))
}
