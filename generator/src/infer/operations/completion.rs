//! What follows from a family's operations, whoever chose them.

use super::intent::{Intent, intent};
use super::item;
use super::place::Item;
use super::routes::Routes;
use crate::infer::family::{Family, Op, Role, required_count};
use crate::infer::parameters::paths::is_named_then_assigned;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::{envelopes, overwriting};
use crate::openapi::normalise::{Api, Method};
use crate::spec::Creation;

type Creates = for<'d> fn(&Api<'d>, &Family<'d>) -> Option<Creation>;

const CREATION: &[Rule<Creates>] = &[
    rule!(
        attached_already,
        "someone else may have attached the member, so the provider reads first"
    ),
    rule!(
        written_at_own_path,
        "the create would overwrite an existing object, so the provider reads first"
    ),
    rule!(
        set_until_deleted,
        "there is at most one such object, and it can be deleted, so the provider reads first"
    ),
    rule!(
        exists_already,
        "there is exactly one such object, and it already exists"
    ),
    rule!(
        replaces_collection,
        "the create replaces every object of its collection"
    ),
    rule!(
        said_to_overwrite,
        "the create may overwrite or return an object of the same name, so the provider checks first"
    ),
    rule!(
        made_by_server,
        "the server either refuses a duplicate or creates another object",
        evident
    ),
];

type Tests = for<'d> fn(&Inference<'d>, &Family<'d>) -> bool;

const SEARCH: &[Rule<Tests>] = &[rule!(
    list_without_key,
    "the read returns a list, and lacks a parameter that the other operations have"
)];

pub fn creation<'d>(inference: &Inference<'d>, family: &Family<'d>) -> Option<Proposal<Creation>> {
    // What is addressed by a new id overwrites nothing, though its create's path looks like its own.
    let is_assigned = is_named_then_assigned(family);
    inference.first(CREATION, |rule| {
        rule(inference.api, family).filter(|found| !is_assigned || *found == Creation::New)
    })
}

pub fn search<'d>(inference: &Inference<'d>, family: &Family<'d>) -> Option<Proposal<bool>> {
    inference.first(SEARCH, |rule| rule(inference, family).then_some(true))
}

/// The update or delete for a create and a read that the rules did not pair.
pub fn missing<'d>(
    routes: &Routes<'_, 'd>,
    create: Op<'d>,
    read: Op<'d>,
    role: Role,
) -> Option<Proposal<Op<'d>>> {
    let items = format!("{}/{{}}", read.route.key());
    // Beside a list's GET, a DELETE or a PUT is about the whole collection.
    let at = match read.route.own_parameter().is_none() && routes.is_list(read) {
        true => routes.paths().find(|other| other.route.key() == items)?,
        false => read,
    };
    let rules = match role {
        Role::Update => item::UPDATE,
        Role::Delete => item::DELETE,
        Role::Create | Role::Read => return None,
    };
    let found = Item::new(routes, at, Some(create)).find(rules)?;
    // Above a path with no id lies another object, and not this one's collection.
    let is_own = found.value.route.key().starts_with(&at.route.key());
    (is_own || at.route.own_parameter().is_some()).then_some(found)
}

/// An attach, which many servers let pass for a member that is attached already.
fn attached_already(_: &Api, family: &Family) -> Option<Creation> {
    family.is_attachment.then_some(Creation::Upsert)
}

/// `PUT /pets/{name}`, or `POST /pets/{name}` where the item is read or deleted.
fn written_at_own_path(_: &Api, family: &Family) -> Option<Creation> {
    let create = family
        .create
        .filter(|_| family.creation != Creation::Adopt)?;
    create.route.own_parameter()?;
    let mut items = [family.read.filter(|_| !family.search), family.delete].into_iter();
    let is_own = items.any(|item| item.is_some_and(|item| item.route.key() == create.route.key()));
    (create.method == Method::Put || create.method == Method::Post && is_own)
        .then_some(Creation::Upsert)
}

/// `PUT /sso` beside `DELETE /sso`. A destroy would delete whatever the create had taken over.
fn set_until_deleted(api: &Api, family: &Family) -> Option<Creation> {
    family.delete?;
    exists_already(api, family).map(|_| Creation::Upsert)
}

/// A singleton, or another object's settings, whose create is its update.
fn exists_already(_: &Api, family: &Family) -> Option<Creation> {
    let create = family.create?;
    let is_write =
        matches!(create.method, Method::Put | Method::Patch) || family.creation == Creation::Adopt;
    let is_keyless = |operation: Op| operation.route.own_parameter().is_none();
    let is_only_one =
        family.creation == Creation::Adopt || is_keyless(create) && is_keyless(family.item()?);
    (is_write && is_only_one).then_some(Creation::Adopt)
}

/// `POST /records` with an array, "Replace all records".
fn replaces_collection<'d>(api: &Api<'d>, family: &Family<'d>) -> Option<Creation> {
    overwriting::replaces_collection(api, family.create?).then_some(Creation::ReplaceAll)
}

/// `POST /pets`, "Create or update a pet"; or `POST /vaults/{id}/encryption`, "Set the encryption".
fn said_to_overwrite(_: &Api, family: &Family) -> Option<Creation> {
    let create = family.create?;
    let sets_only_one = family.is_singleton() && intent(create) == Intent::OnlyChanges;
    (overwriting::may_overwrite(create) || sets_only_one).then_some(Creation::Upsert)
}

/// Any other create.
fn made_by_server(_: &Api, family: &Family) -> Option<Creation> {
    family.create.map(|_| Creation::New)
}

/// `GET /pets` as the read, beside `DELETE /pets/{id}`.
fn list_without_key<'d>(inference: &Inference<'d>, family: &Family<'d>) -> bool {
    family
        .read
        .is_some_and(|read| takes_less(read, family) && envelopes::list(inference, read).is_some())
}

/// Whether the delete or the update needs more to find the object than the read is given.
pub fn takes_less(read: Op, family: &Family) -> bool {
    let mut others = [family.delete, family.update].into_iter().flatten();
    others.any(|other| required_count(other) > required_count(read))
}
