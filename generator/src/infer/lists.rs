//! The GET with which `terraform query` finds a resource's objects.

use super::family::{Family, Op};
use super::procedure;
use super::queries;
use super::rule::{Inference, Proposal, Rule, rule};
use crate::base::names::plural;
use crate::openapi::normalise::Api;

type Finds = for<'d> fn(&'d Api<'d>, &Family<'d>) -> Option<Op<'d>>;

const LIST: &[Rule<Finds>] = &[
    rule!(searched_list, "the read searches this list", evident),
    rule!(get_on_collection, "GET on the item's collection", evident),
    rule!(get_beside_create, "GET on the create's path"),
    rule!(get_on_plural, "GET on the plural of the item's path"),
    rule!(
        list_procedure,
        "the path has a verb for listing, and the resource's noun"
    ),
];

const POSTED: &[Rule<for<'d> fn(&Inference<'d>, &Family<'d>) -> Option<Op<'d>>>] = &[rule!(
    post_below_collection,
    "a POST that searches the item's collection"
)];

/// The first candidate that `serves`.
pub fn list<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    serves: impl Fn(Op<'d>) -> bool,
) -> Option<Proposal<Op<'d>>> {
    let by_get = inference.first(LIST, |rule| {
        rule(inference.api, family).filter(|get| serves(get))
    });
    by_get.or_else(|| {
        inference.first(POSTED, |rule| {
            rule(inference, family).filter(|post| serves(post))
        })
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

/// `GET /pets`, beside `/pet/{id}`.
fn get_on_plural<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Option<Op<'d>> {
    api.get_at(&plural_key(family.item()?)?)
}

/// `POST /pets/search`.
fn post_below_collection<'d>(inference: &Inference<'d>, family: &Family<'d>) -> Option<Op<'d>> {
    queries::of_collection(inference, &family.item()?.route.parent_key())
}

/// `GET /ListKeys`, beside `GET /GetKey?id=`.
fn list_procedure<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Option<Op<'d>> {
    procedure::list_beside(api, family.item()?)
}

/// The GET on an item's collection, or else on its plural.
pub fn above<'d>(api: &'d Api<'d>, item: Op<'d>) -> Option<Op<'d>> {
    let own = api.get_at(&item.route.parent_key());
    own.or_else(|| api.get_at(&plural_key(item)?))
}

/// The key of `/pets`, for `/pet/{id}`.
pub fn plural_key(item: Op) -> Option<String> {
    item.route.own_parameter()?;
    let collection = item.route.parent_key();
    let word = item.route.0.iter().rev().nth(1)?.literal()?;
    let many = format!("{}{}", collection.strip_suffix(word)?, plural(word));
    (many != collection).then_some(many)
}
