//! The family of a path that ends in a word: a singleton, or an item named in the query.

use super::found::Found;
use super::intent::{Intent, intent, says};
use super::routes::Routes;
use super::update::widest;
use crate::base::names::{singular, snake};
use crate::infer::body::Body;
use crate::infer::envelopes::{unwrapped_by_name, unwrapped_to_match};
use crate::infer::family::{Family, Op};
use crate::infer::rule::{Rule, rule};
use crate::infer::vocabulary::SETS;
use crate::openapi::normalise::Method;
use crate::spec::{Creation, Place};

type Finds = for<'d> fn(&Path<'_, 'd>) -> Option<Family<'d>>;

const FAMILY: &[Rule<Finds>] = &[
    rule!(
        post_get_and_delete,
        "POST, GET and DELETE share a path with no id"
    ),
    rule!(
        singleton,
        "a write changes what the GET on its path returns"
    ),
    rule!(
        part_of_parent,
        "the parent has at most one such object, which the POST on this path creates"
    ),
];

/// The free operations on one path.
struct Path<'a, 'd> {
    routes: &'a Routes<'a, 'd>,
    key: String,
    get: Op<'d>,
    is_list: bool,
}

impl<'d> Path<'_, 'd> {
    fn free(&self, method: Method) -> Option<Op<'d>> {
        let found = self.routes.on(&self.key, method);
        found.filter(|found| self.routes.is_free(found))
    }
}

pub fn family<'d>(routes: &Routes<'_, 'd>, at: Op<'d>) -> Option<Found<'d>> {
    let key = at.route.key();
    let get = routes.on(&key, Method::Get)?;
    let writes = [Method::Post, Method::Put, Method::Patch];
    if !routes.is_free(get) || writes.map(|write| routes.on(&key, write)) == [None; 3] {
        return None;
    }
    let path = Path {
        routes,
        key,
        get,
        is_list: routes.is_list(get),
    };
    routes
        .inference
        .first(FAMILY, |rule| rule(&path))
        .map(Found::of)
}

/// `POST /pets` and `DELETE /pets?name=`; or one thing that its parent may have or lack.
fn post_get_and_delete<'d>(path: &Path<'_, 'd>) -> Option<Family<'d>> {
    let (post, delete) = (path.free(Method::Post)?, path.free(Method::Delete)?);
    let required_in_query = |operation: Op| {
        let parameters = operation.parameters.iter();
        parameters
            .filter(|parameter| parameter.required && parameter.place == Place::Query)
            .count()
    };
    let is_keyed = required_in_query(delete) > required_in_query(post);
    let is_single = !path.is_list
        && !path.routes.has(&format!("{}/{{}}", path.key))
        && intent(post) != Intent::OnlyChanges;
    let writes = [path.free(Method::Patch), path.free(Method::Put)];
    (is_keyed || is_single).then(|| Family {
        create: Some(post),
        read: Some(path.get),
        update: widest(path.routes.inference.api, writes),
        delete: Some(delete),
        search: path.is_list && required_in_query(path.get) < required_in_query(delete),
        creation: Creation::New,
        ..Family::default()
    })
}

/// `GET /settings` and `PUT /settings`.
fn singleton<'d>(path: &Path<'_, 'd>) -> Option<Family<'d>> {
    let [post, put, patch, delete] =
        [Method::Post, Method::Put, Method::Patch, Method::Delete].map(|method| path.free(method));
    // A list that can be added to is a collection, and its PUT a bulk update.
    let can_add = path.routes.on(&path.key, Method::Post).is_some();
    if post.is_some() && delete.is_some() || path.is_list && (can_add || put.is_none()) {
        return None;
    }
    let setter = post.filter(|post| intent(post) == Intent::OnlyChanges);
    let writes = [patch.filter(|_| !path.is_list), put, setter];
    let update = widest(path.routes.inference.api, writes)?;
    if is_its_parent(path) || !changes_what_is_read(path, update) {
        return None;
    }
    // A DELETE may remove something far bigger than a setting, unless the PUT is known to make it.
    let may_be_absent = path.get.answers("404") && path.get.route.parameter_count() > 0;
    let maker = put.filter(|put| put.answers("201") || may_be_absent);
    Some(Family {
        create: maker.or(Some(update)),
        read: Some(path.get),
        update: Some(update),
        delete: delete.filter(|_| maker.is_some()),
        search: false,
        creation: Creation::Adopt,
        ..Family::default()
    })
}

/// `POST`, `GET` and `PUT /vaults/{id}/encryption`, where both writes take the same. With no PUT,
/// a POST that sets it serves twice, if it can be deleted and may be absent.
fn part_of_parent<'d>(path: &Path<'_, 'd>) -> Option<Family<'d>> {
    let (api, route) = (path.routes.inference.api, &path.get.route);
    let (post, delete) = (path.free(Method::Post)?, path.free(Method::Delete));
    let word = snake(route.last_literal());
    let is_collection = path.routes.has(&format!("{}/{{}}", path.key))
        || path.is_list && (singular(&word) != word || Body::response(api, path.get)?.is_array());
    if route.parameter_count() == 0 || is_collection || is_its_parent(path) {
        return None;
    }
    let sent = Body::request(api, post)?.names(api);
    let takes_same =
        |write: &Op<'d>| Body::request(api, write).is_some_and(|body| body.overlap(api, &sent) > 0);
    let writes = [Method::Patch, Method::Put].map(|method| path.free(method).filter(takes_same));
    let is_setter =
        says(post, &SETS) && delete.is_some() && path.get.answers("404") && !path.is_list;
    Some(Family {
        create: Some(post),
        read: Some(path.get),
        update: Some(widest(api, writes).or(is_setter.then_some(post))?),
        delete,
        ..Family::default()
    })
}

/// Whether the GET returns the object above it in the path, which is a resource already.
fn is_its_parent(path: &Path) -> bool {
    let routes = path.routes;
    let parent = routes.on(&path.get.route.parent_key(), Method::Get);
    parent.is_some_and(|parent| {
        !routes.is_free(parent)
            && routes.returned(path.get).is_some()
            && routes.returned(parent) == routes.returned(path.get)
    })
}

fn changes_what_is_read<'d>(path: &Path<'_, 'd>, update: Op<'d>) -> bool {
    let api = path.routes.inference.api;
    let (Some(sent), Some(read)) = (Body::request(api, update), Body::response(api, path.get))
    else {
        return false;
    };
    let mut parameters = path.get.parameters.iter();
    if read.is_array()
        && parameters.any(|parameter| parameter.place == Place::Query && !parameter.required)
    {
        return false;
    }
    if !sent.is_object() {
        let is_global_patch = update.method == Method::Patch && update.route.parameter_count() == 0;
        // `PUT [..]`, where the GET gives `{rules: [..]}`.
        let is_wrapped = sent.is_array() && path.is_list;
        return !read.is_object() || is_global_patch || is_wrapped;
    }
    let inner = unwrapped_by_name(api, sent.clone(), update.route.last_literal());
    [sent, inner]
        .iter()
        .any(|sent| unwrapped_to_match(api, &read, &sent.names(api)).is_some())
}
