//! The family of a path that ends in a parameter.

use super::found::Found;
use super::intent::{Intent, intent, is_search};
use super::routes::Routes;
use super::update::widest;
use crate::base::names::{singular, snake};
use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::rule::{Proposal, Rule, rule};
use crate::infer::vocabulary::{CREATE_VERB, DELETE_VERB, UPDATE_VERB};
use crate::openapi::normalise::{Form, Method};
use crate::spec::Place;

type Finds = for<'d> fn(&Item<'_, 'd>) -> Option<Op<'d>>;

pub(super) const DELETE: &[Rule<Finds>] = &[
    rule!(delete_on_item, "DELETE on the item's path"),
    rule!(
        delete_verb,
        "a POST named for deleting, below the item's path"
    ),
];

const CREATE: &[Rule<Finds>] = &[
    rule!(post_on_collection, "POST on the item's collection"),
    rule!(
        create_verb,
        "a POST named for creating, beside the item's path"
    ),
    rule!(
        post_said_to_create,
        "a POST on the item's path that is described as creating it"
    ),
    rule!(
        put_said_to_create,
        "a PUT on the item's path that is described as creating it"
    ),
    rule!(
        post_on_namesake,
        "a POST on a collection of the same name, which returns the same schema"
    ),
    rule!(only_a_put, "a PUT on an item that nothing else creates"),
    rule!(only_a_post, "a POST on an item that nothing else creates"),
];

const READ: &[Rule<Finds>] = &[
    rule!(get_on_item, "GET on the item's path"),
    rule!(
        get_on_namesake,
        "a GET on another path with the same name and schema"
    ),
];

const SEARCH: &[Rule<Finds>] = &[rule!(
    list_of_collection,
    "the item has no GET, so its collection's list is searched"
)];

pub(super) const UPDATE: &[Rule<Finds>] = &[
    rule!(
        widest_write,
        "of the writes on the item's path, it can change most"
    ),
    rule!(
        put_on_collection,
        "a PUT on the collection that takes one object"
    ),
];

/// An item's path, with what has been found for it so far.
pub struct Item<'a, 'd> {
    routes: &'a Routes<'a, 'd>,
    /// Any operation on the path.
    at: Op<'d>,
    key: String,
    collection: String,
    can_delete: bool,
    create: Option<Op<'d>>,
}

impl<'a, 'd> Item<'a, 'd> {
    pub fn new(routes: &'a Routes<'a, 'd>, at: Op<'d>, create: Option<Op<'d>>) -> Self {
        Self {
            routes,
            at,
            key: at.route.key(),
            collection: at.route.parent_key(),
            can_delete: false,
            create,
        }
    }

    pub fn find(&self, rules: &'static [Rule<Finds>]) -> Option<Proposal<Op<'d>>> {
        self.routes.inference.first(rules, |rule| rule(self))
    }

    fn own(&self, method: Method) -> Option<Op<'d>> {
        self.routes.on(&self.key, method)
    }
}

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

/// `POST /pets`, unless it searches, or only changes what no GET shows.
fn post_on_collection<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let post = item.routes.on(&item.collection, Method::Post)?;
    let may_create = item.own(Method::Get).is_some() || intent(post) != Intent::OnlyChanges;
    (item.routes.is_free(post) && !is_search(post) && may_create).then_some(post)
}

/// `POST /pets/create`.
fn create_verb<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.routes.verb(&item.collection, &CREATE_VERB)
}

/// `POST /pets/{name}`, "Create a pet".
fn post_said_to_create<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.own(Method::Post)
        .filter(|post| intent(post) == Intent::Creates && item.can_delete)
}

/// `PUT /pets/{name}`, "Create or replace a pet".
fn put_said_to_create<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.own(Method::Put)
        .filter(|put| intent(put) == Intent::Creates)
}

/// `POST /shops/{shop}/pets` for `GET /pets/{id}`.
fn post_on_namesake<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let (routes, inference) = (item.routes, item.routes.inference);
    let api = inference.api;
    let shown = envelopes::object(inference, item.own(Method::Get)?)?.value;
    let names = shown.names(api);
    let returns_it = |post: &Op<'d>| match envelopes::object(inference, post) {
        Some(Proposal { value: made, .. }) => {
            made.schema.identity == shown.schema.identity
                || 10 * made.overlap(api, &names) > 8 * names.len()
        }
        None => {
            post.answers("201")
                && Body::request(api, post)
                    .is_some_and(|sent| 2 * sent.overlap(api, &names) > sent.names(api).len())
        }
    };
    let has_own_items = |post: &Op<'d>| {
        let items = format!("{}/{{}}", post.route.key());
        routes.on(&items, Method::Get).is_some() || routes.on(&items, Method::Delete).is_some()
    };
    let is_collection = |post: &Op<'d>| {
        let word = snake(post.route.last_literal());
        post.route.own_parameter().is_none()
            && (singular(&word) != word || intent(post) == Intent::Creates)
    };
    // The best supplies the item's other parameters, by the shortest path.
    let supplies =
        |post: &Op<'d>| post.route.parameter_count() + 1 >= item.at.route.parameter_count();
    routes
        .namesakes(item.at, Method::Post)
        .filter(|post| is_collection(post) && !has_own_items(post) && returns_it(post))
        .min_by_key(|post| (!supplies(post), post.deprecated, post.route.0.len()))
}

/// `PUT /pets/{name}` beside a DELETE, or a bodiless PUT that links two things. A client does not
/// choose a number, so `PUT /pets/{number}` only updates.
fn only_a_put<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let put = item.own(Method::Put).filter(|_| item.can_delete)?;
    let own = put.parameters.iter().rfind(|own| own.place == Place::Path);
    let api = item.routes.inference.api;
    let is_numbered = own.is_some_and(|own| matches!(api.schema(&own.schema).form, Form::Integer));
    let is_link = put.request.is_none() && put.route.parameter_count() > 1;
    (is_link || intent(put) == Intent::Unstated && !is_numbered).then_some(put)
}

/// `POST /pets/{name}` beside a DELETE, where a PUT does the updating or there is nothing to send.
fn only_a_post<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.own(Method::Post).filter(|post| {
        intent(post) == Intent::Unstated
            && item.can_delete
            && (item.own(Method::Put).is_some() || post.request.is_none())
    })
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

/// PATCH, PUT or POST on `/pets/{id}`, or `POST /pets/{id}/update`.
fn widest_write<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let candidates = [
        item.own(Method::Patch),
        item.own(Method::Put),
        item.own(Method::Post)
            .filter(|post| Some(*post) != item.create),
        item.routes.verb(&item.key, &UPDATE_VERB),
    ];
    widest(item.routes.inference.api, candidates)
}

/// `PUT /pets`, whose body has the id.
fn put_on_collection<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let put = item.routes.on(&item.collection, Method::Put)?;
    let body = Body::request(item.routes.inference.api, put)?;
    body.is_object().then_some(put)
}
