//! The GET with which `terraform query` finds a resource's objects.

use super::family::{Family, Op};
use super::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::Api;

type Finds = for<'d> fn(&'d Api<'d>, &Family<'d>) -> Option<Op<'d>>;

const LIST: &[Rule<Finds>] = &[
    rule!(searched_list, "it is the list that the read searches"),
    rule!(get_on_collection, "GET on the item's collection"),
    rule!(get_beside_create, "GET on the create's path"),
];

/// The first candidate that `serves`.
pub fn list<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    serves: impl Fn(Op<'d>) -> bool,
) -> Option<Proposal<Op<'d>>> {
    inference.first(LIST, |rule| {
        rule(inference.api, family).filter(|get| serves(get))
    })
}

/// `GET /pets`, where there is no `GET /pets/{id}`.
fn searched_list<'d>(_: &'d Api<'d>, family: &Family<'d>) -> Option<Op<'d>> {
    family.read.filter(|_| family.search)
}

/// `GET /pets`, above `/pets/{id}`.
fn get_on_collection<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Option<Op<'d>> {
    api.get_at(&family.item()?.route.parent_key())
}

/// `GET /shops/{shop}/pets`, where the items are at `/pets/{id}`.
fn get_beside_create<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Option<Op<'d>> {
    api.get_at(&family.create?.route.key())
}
