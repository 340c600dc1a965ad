//! Lists that are read by POST, with their filters and their paging in the body.

use super::envelopes;
use super::family::Op;
use super::operations::intent::{Intent, intent, says};
use super::paging::{is_paging_parameter, read_parameters};
use super::parameters::name::ungrouped;
use super::procedure::{Procedure, Verb};
use super::rule::Inference;
use super::vocabulary::{ADDS_OR_REMOVES, LISTING, READS};
use crate::openapi::normalise::Method;

/// `POST /pets/search`, `POST /pets:search` or `POST /ListPets`, which gives a list of objects; or
/// the method QUERY. Every plan sends it, so nothing about it may suggest a write.
pub fn reads_list<'d>(inference: &Inference<'d>, operation: Op<'d>) -> bool {
    let is_safe = operation.method.as_str() == "QUERY";
    let is_sendable = operation.request.iter().all(|body| body.encoding.is_some());
    if !is_safe && operation.method != Method::Post || !is_sendable {
        return false;
    }
    let is_procedure = Procedure::of(operation)
        .is_some_and(|procedure| procedure.verb == Verb::List && procedure.is_verb_first);
    if !is_safe && !is_procedure && collection_key(operation).is_none() {
        return false;
    }
    let api = inference.api;
    let rows = envelopes::list(inference, operation).and_then(|list| list.value.element(api));
    let may_write = intent(operation) != Intent::Unstated
        || operation.answers("202")
        || says(operation, &ADDS_OR_REMOVES);
    let is_paged = || {
        let mut names = read_parameters(api, operation).map(|parameter| ungrouped(parameter.name));
        names.any(is_paging_parameter)
    };
    rows.is_some_and(|row| row.is_object())
        && (is_safe || !may_write && (is_procedure || says(operation, &READS) || is_paged()))
}

/// The key of `/pets`, for `POST /pets/search` and `POST /pets:search`.
pub fn collection_key(list: Op) -> Option<String> {
    let key = list.route.key();
    let (collection, verb) = key.rsplit_once(['/', ':', '.'])?;
    (list.method == Method::Post && LISTING.is(verb)).then(|| collection.to_owned())
}

/// The one that lists the collection with this key.
pub fn of_collection<'d>(inference: &Inference<'d>, key: &str) -> Option<Op<'d>> {
    let candidates = inference.api.passing(|operation| match operation.method {
        Method::Post => LISTING.ends(operation.route.last_literal()),
        Method::Other(_) => true,
        _ => false,
    });
    candidates.into_iter().find(|operation| {
        let listed = match operation.method {
            Method::Post => collection_key(operation),
            _ => Some(operation.route.key()),
        };
        listed.as_deref() == Some(key) && reads_list(inference, operation)
    })
}
