//! The family of a path that ends in a parameter.

use super::create::CREATE;
use super::found::Found;
use super::intent::{Intent, intent, says};
use super::place::{Finds, Item};
use super::routes::Routes;
use super::update::widest;
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::lists;
use crate::infer::queries;
use crate::infer::rule::{Rule, rule};
use crate::infer::vocabulary::{CHANGES, DELETE_VERB, REPLACES, STARTS, UPDATE_VERB, WRITES};
use crate::openapi::normalise::Method;

pub(super) const DELETE: &[Rule<Finds>] = &[
    rule!(delete_on_item, "DELETE on the item's path", evident),
    rule!(
        delete_verb,
        "a POST named for deleting, below the item's path"
    ),
];

const READ: &[Rule<Finds>] = &[
    rule!(get_on_item, "GET on the item's path", evident),
    rule!(
        get_on_namesake,
        "a GET on another path with the same name and schema"
    ),
];

const SEARCH: &[Rule<Finds>] = &[
    rule!(
        list_of_collection,
        "the item has no GET, so the provider searches its collection's list"
    ),
    rule!(
        list_at_plural,
        "the item has no GET, so the provider searches the list at the plural of its path"
    ),
    rule!(
        list_above_keys,
        "the item has no GET, so the provider searches the list above its two keys"
    ),
    rule!(
        list_by_post,
        "the item has no GET, so the provider searches the list that a POST returns"
    ),
];

pub(super) const UPDATE: &[Rule<Finds>] = &[
    rule!(
        widest_write,
        "of the writes on the item's path, this one can change the most properties",
        evident
    ),
    rule!(
        post_again,
        "the POST that creates the object also updates it"
    ),
    rule!(
        put_on_collection,
        "a PUT on the collection that accepts one object"
    ),
];

pub fn family<'d>(routes: &Routes<'_, 'd>, at: Op<'d>) -> Option<Found<'d>> {
    let mut item = Item::new(routes, at, None);
    if item
        .own(Method::Get)
        .is_some_and(|get| !routes.is_free(get))
    {
        return None;
    }
    let delete = item.find(DELETE);
    item.can_delete = delete.is_some();
    let create = item.find(CREATE)?;
    item.create = Some(create.value);
    let read = item.find(READ);
    Some(Found {
        create: Some(create),
        search: read.is_none(),
        read: read.or_else(|| item.find(SEARCH)),
        update: item.find(UPDATE),
        delete,
        ..Found::default()
    })
}

/// `DELETE /pets/{id}`.
fn delete_on_item<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.own(Method::Delete)
}

/// `POST /pets/{id}/delete`.
fn delete_verb<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.routes.verb(&item.key, &DELETE_VERB)
}

/// `GET /pets/{id}`.
fn get_on_item<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.own(Method::Get)
}

/// `GET /pets/{id}` for `DELETE /shops/{shop}/pets/{id}`.
fn get_on_namesake<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let made = item.routes.returned(item.create?)?;
    item.routes.namesakes(item.at, Method::Get).find(|get| {
        get.route.own_parameter().is_some()
            && get.route.parameter_count() <= item.at.route.parameter_count()
            && item.routes.returned(get) == Some(made)
    })
}

/// `GET /pets`, which gives a list.
fn list_of_collection<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let get = item.routes.on(&item.collection, Method::Get)?;
    item.routes.is_list(get).then_some(get)
}

/// `GET /pets`, beside `DELETE /pet/{id}`.
fn list_at_plural<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let get = item.routes.on(&lists::plural_key(item.at)?, Method::Get)?;
    item.routes.is_list(get).then_some(get)
}

/// `GET /rules`, beside `DELETE /rules/{address}/{mask}`.
fn list_above_keys<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let get = item
        .routes
        .on(&item.at.route.collection_key(), Method::Get)?;
    item.routes.is_list(get).then_some(get)
}

/// `POST /pets/search`.
fn list_by_post<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let list = queries::of_collection(item.routes.inference, &item.collection)?;
    // The configuration may have left it out.
    item.routes.on(&list.route.key(), list.method.clone())
}

/// PATCH, PUT or POST on `/pets/{id}`, or `POST /pets/{id}/update`.
fn widest_write<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let candidates = [
        item.own(Method::Patch),
        item.own(Method::Put),
        item.own(Method::Post)
            .filter(|post| Some(*post) != item.create),
        item.routes.verb(&item.key, &UPDATE_VERB),
    ];
    let write = widest(item.routes.inference.api, candidates)?;
    // A POST with a few values in its query changes less than a PUT of the whole object.
    let is_narrow = write.method == Method::Post && write.request.is_none();
    (!is_narrow || put_on_collection(item).is_none()).then_some(write)
}

/// `POST /pets/{name}`, unless it is said only to create.
fn post_again<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let post = item
        .own(Method::Post)
        .filter(|post| Some(*post) == item.create)?;
    let changes = intent(post) != Intent::Creates
        || [&CHANGES, &REPLACES, &WRITES]
            .iter()
            .any(|words| says(post, words));
    (changes && post.request.is_some() && !says(post, &STARTS)).then_some(post)
}

/// `PUT /pets`, whose body has the id.
fn put_on_collection<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let put = item.routes.on(&item.collection, Method::Put)?;
    let body = Body::request(item.routes.inference.api, put)?;
    body.is_object().then_some(put)
}
