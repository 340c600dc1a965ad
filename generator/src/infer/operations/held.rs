//! Objects that no GET of their own shows, and that their parent lists.

use super::found::Found;
use super::routes::{Routes, noun};
use crate::base::names::{singular, snake};
use crate::base::words::endings;
use crate::infer::body::Body;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op};
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::Method;

type Finds = for<'d> fn(&Inference<'d>, Op<'d>, Op<'d>) -> Option<Body<'d>>;

const ROWS: &[Rule<Finds>] = &[rule!(
    list_in_parent,
    "the object has no GET, and its parent's read lists it"
)];

/// The array in the answer to `read` that holds the family's objects.
pub fn rows<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    read: Op<'d>,
) -> Option<Proposal<Body<'d>>> {
    let item = family.delete?;
    inference.first(ROWS, |rule| rule(inference, item, read))
}

/// Gives its parent's GET to a family that has no read.
pub fn family<'d>(routes: &Routes<'_, 'd>, found: &Found<'d>) -> Option<Found<'d>> {
    let family = found.family();
    let (create, item) = family.create.zip(family.delete)?;
    let parent = item.route.key_of(item.route.0.len().checked_sub(2)?);
    let read = routes.on(&parent, Method::Get)?;
    if read.route.own_parameter().is_none()
        || !family
            .operations()
            .all(|operation| routes.is_free(operation))
    {
        return None;
    }
    let rows = rows(routes.inference, &family, read)?;
    let row = rows.value.element(routes.inference.api)?;
    let is_workable =
        is_key_known(routes, create, item, &row) && !is_set_by_parent(routes, read, &rows.value);
    is_workable.then(|| Found {
        read: Some(rows.with(read)),
        search: true,
        is_held: true,
        ..*found
    })
}

/// `users: [{name}]` in `GET /databases/{id}`, for `DELETE /databases/{id}/users/{name}`.
fn list_in_parent<'d>(inference: &Inference<'d>, item: Op<'d>, read: Op<'d>) -> Option<Body<'d>> {
    let (api, own) = (inference.api, noun(item));
    let children = envelopes::object(inference, read)?.value.children(api);
    let mut lists = children.into_iter().filter(|(name, child)| {
        singular(&snake(name)) == own && child.element(api).is_some_and(|row| row.is_object())
    });
    Some(lists.next()?.1)
}

/// Whether the create is given the property that the item's path ends in, or answers with a row.
fn is_key_known<'d>(routes: &Routes<'_, 'd>, create: Op<'d>, item: Op<'d>, row: &Body<'d>) -> bool {
    let api = routes.inference.api;
    let parameter = snake(item.route.own_parameter().unwrap_or_default());
    let is_key = |name: &str| {
        let mut spellings = [&*parameter].into_iter().chain(endings(&parameter));
        spellings.any(|spelling| spelling == snake(name)) && row.property(api, name).is_some()
    };
    let sent = Body::request(api, create).unwrap_or_default();
    sent.required().any(|name| is_key(name)) || routes.returned(create) == Some(row.schema.identity)
}

/// Whether a write of the parent takes the whole list, and so would undo each change to it.
fn is_set_by_parent<'d>(routes: &Routes<'_, 'd>, read: Op<'d>, rows: &Body<'d>) -> bool {
    let api = routes.inference.api;
    let name = rows.envelope.last().map_or("", |step| step.as_str());
    let own = [Method::Post, Method::Put, Method::Patch]
        .map(|method| routes.on(&read.route.key(), method));
    let create = routes.on(&read.route.parent_key(), Method::Post);
    own.into_iter().chain([create]).flatten().any(|write| {
        let body = Body::request(api, write).unwrap_or_default();
        let list =
            envelopes::unwrapped_by_name(api, body, write.route.last_literal()).property(api, name);
        list.is_some_and(|list| !list.schema.read_only)
    })
}
