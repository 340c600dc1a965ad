//! Which operation creates the objects at an item's path.

use super::intent::{Intent, intent, is_search, says};
use super::place::{Finds, Item};
use super::routes::{is_key_word, noun};
use crate::base::names::{singular, snake, squash};
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::parameters::name::property_names;
use crate::infer::rule::{Proposal, Rule, rule};
use crate::infer::vocabulary::{CHOSEN_KEY, CREATE_VERB, EVERY, NAME};
use crate::infer::{bulk, envelopes};
use crate::openapi::normalise::{Form, Method, Segment};
use crate::spec::Place;

pub const CREATE: &[Rule<Finds>] = &[
    rule!(
        single_beside_bulk,
        "this operation creates one object, whereas the collection's POST creates many"
    ),
    rule!(
        post_beside_empty_post,
        "a POST on the item's path, since the collection's POST accepts and returns nothing"
    ),
    rule!(
        post_beside_post_for_others,
        "a POST on the item's path, since the POST above that path is for other objects"
    ),
    rule!(post_on_collection, "POST on the item's collection", evident),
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
    rule!(
        post_above_two_keys,
        "a POST whose body has the parameters that the item's path ends in"
    ),
    rule!(
        only_a_put,
        "a PUT on an item that no other operation creates"
    ),
    rule!(
        only_a_post,
        "a POST on an item that no other operation creates"
    ),
    rule!(
        post_above_key_word,
        "a POST on the collection, above a segment that only names the key, as in /groups/id/ID"
    ),
    rule!(
        post_on_own_path,
        "a POST on a path that also has GET and DELETE"
    ),
    rule!(
        create_verb_of_source,
        "a POST below another item that is named for creating this object"
    ),
];

/// `PUT /pets/{name}` or `POST /pet`, beside a `POST /pets` that takes a list.
fn single_beside_bulk<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let is_bulk = |write| bulk::takes_many(item.routes.inference.api, write);
    post_on_collection(item).filter(|post| is_bulk(post))?;
    let others: [Finds; 4] = [
        create_verb,
        post_said_to_create,
        put_said_to_create,
        post_on_namesake,
    ];
    let mut others = others.into_iter().filter_map(|rule| rule(item));
    others.find(|other| other.request.is_some() && !is_bulk(other))
}

/// `POST /pets/{name}` with a body, beside a `POST /pets` that could not be told the name.
fn post_beside_empty_post<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let bare = post_on_collection(item)?;
    let is_empty = bare.request.is_none() && bare.response.is_none() && !bare.gives_location();
    post_on_own_path(item).filter(|post| is_empty && post.request.is_some() && has_chosen_key(post))
}

/// `POST /logs/{name}`, beside a `POST /logs` that updates them all; or `POST /plugins/{type}/{name}`,
/// beside `POST /plugins/{name}`.
fn post_beside_post_for_others<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let above = item.routes.on(&item.collection, Method::Post)?;
    let is_for_all = intent(above) == Intent::OnlyChanges && says(above, &EVERY);
    post_on_own_path(item)
        .filter(|post| has_chosen_key(post) && (is_for_all || has_chosen_key(above)))
}

/// `POST /groups`, for `/groups/id/{id}`.
fn post_above_key_word<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let route = &item.at.route;
    let place = route.0.len().checked_sub(2)?;
    let post = item.routes.on(&route.key_of(place), Method::Post)?;
    let is_assigned = is_key_word(route, place) && !has_chosen_key(item.at);
    (is_assigned && item.routes.is_free(post) && !is_search(post)).then_some(post)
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
    // A create may answer with less than a read shows, as a list does.
    let is_abridged = |made: &Body<'d>, post| {
        let is_within = |body: &Body<'d>, tenths| {
            10 * body.overlap(api, &names) > tenths * body.names(api).len()
        };
        made.has_id(api)
            && is_within(made, 8)
            && intent(post) == Intent::Creates
            && Body::request(api, post).is_some_and(|sent| is_within(&sent, 5))
    };
    let returns_it = |post: &Op<'d>| match envelopes::object(inference, post) {
        Some(Proposal { value: made, .. }) => {
            made.schema.identity == shown.schema.identity
                || 10 * made.overlap(api, &names) > 8 * names.len()
                || is_abridged(&made, post)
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
    let is_link = put.request.is_none() && put.route.parameter_count() > 1;
    (is_link || intent(put) == Intent::Unstated && !is_numbered(item, put)).then_some(put)
}

/// `POST /pets/{name}` beside a DELETE, where a PUT does the updating or there is nothing to send.
fn only_a_post<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    item.own(Method::Post).filter(|post| {
        intent(post) == Intent::Unstated
            && item.can_delete
            && (item.own(Method::Put).is_some() || post.request.is_none())
    })
}

/// `POST /packages`, which takes `{owner, name}`, for `/packages/{owner}/{name}`.
fn post_above_two_keys<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let (routes, route) = (item.routes, &item.at.route);
    let post = routes.on(&route.collection_key(), Method::Post)?;
    let api = routes.inference.api;
    let body = Body::request(api, post)?;
    let sent = envelopes::unwrapped_by_name(api, body, route.last_literal()).names(api);
    let keys = route.last_parameters();
    let (_, first_keys) = keys.split_last()?;
    let is_sent = |key: &&str| {
        property_names(key)
            .iter()
            .any(|name| sent.contains(&squash(name)))
    };
    let takes_them = !first_keys.is_empty() && first_keys.iter().all(is_sent);
    let is_managed = item.own(Method::Get).is_some() || item.can_delete;
    (takes_them && is_managed && routes.is_free(post) && !is_search(post)).then_some(post)
}

/// `POST /pets/{name}` beside GET and DELETE. One that is said only to update must take a key that
/// a client could choose.
fn post_on_own_path<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let post = item.own(Method::Post).filter(|post| !is_search(post))?;
    let may_create = match intent(post) {
        Intent::OnlyChanges => has_chosen_key(post),
        Intent::Creates => !is_numbered(item, post),
        Intent::Unstated => !is_numbered(item, post) && !takes_something_else(item, post),
    };
    (may_create && item.can_delete && item.own(Method::Get).is_some()).then_some(post)
}

/// Whether a POST's body has no property in common with the object or with its update. Such a POST
/// uses an object that exists, as one that sends a message through a webhook does.
fn takes_something_else<'d>(item: &Item<'_, 'd>, post: Op<'d>) -> bool {
    let (inference, api) = (item.routes.inference, item.routes.inference.api);
    let shown = item.own(Method::Get);
    let shown = shown.and_then(|read| envelopes::object(inference, read));
    let changed = item.own(Method::Patch).or(item.own(Method::Put));
    let changed = changed.and_then(|update| Body::request(api, update));
    let (Some(shown), Some(changed), Some(sent)) = (shown, changed, Body::request(api, post))
    else {
        return false;
    };
    let sent = sent.names(api);
    !sent.is_empty() && shown.value.overlap(api, &sent) + changed.overlap(api, &sent) == 0
}

/// `POST /disks/{id}/create-snapshot`, for `/disk-snapshots/{id}` or else `/snapshots/{id}`.
fn create_verb_of_source<'d>(item: &Item<'_, 'd>) -> Option<Op<'d>> {
    let routes = item.routes;
    item.own(Method::Get).filter(|_| item.can_delete)?;
    let own = noun(item.at);
    let mut posts = routes
        .all()
        .filter(|post| post.method == Method::Post && routes.is_free(post));
    posts.find(|post| {
        let [
            ..,
            Segment::Literal(source),
            Segment::Parameter(_),
            Segment::Literal(call),
        ] = &post.route.0[..]
        else {
            return false;
        };
        let call = snake(call);
        let Some((_, made)) = call
            .split_once('_')
            .filter(|(verb, _)| CREATE_VERB.is(verb))
        else {
            return false;
        };
        let qualified = format!("{}_{made}", singular(&snake(source)));
        own == qualified || own == made && routes.paths().all(|other| noun(other) != qualified)
    })
}

fn has_chosen_key(write: Op) -> bool {
    let own = write.route.own_parameter();
    own.is_some_and(|text| NAME.ends(text) || CHOSEN_KEY.ends(text))
}

fn is_numbered<'d>(item: &Item<'_, 'd>, write: Op<'d>) -> bool {
    let own = write
        .parameters
        .iter()
        .rfind(|parameter| parameter.place == Place::Path);
    let api = item.routes.inference.api;
    own.is_some_and(|parameter| matches!(api.schema(&parameter.schema).form, Form::Integer))
}
