//! Operations that manage an object, and that no resource uses or can use safely.

use super::review::Review;
use crate::infer::doubts::paths::unmanaged;
use crate::infer::family::{Family, Op, Role};
use crate::openapi::normalise::Method;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::resolve::resolver::inputs::{Inputs, NONE};
use crate::spec::{Attribute, Creation, Mode, Spec};

/// A create that may overwrite, where the provider has no way to look first.
pub fn check_create(review: &Review) {
    let resource = review.resource;
    let is_key = |attribute: &&Attribute| resource.key == [attribute.name.clone()];
    let key = resource.attributes.iter().find(is_key);
    let is_blind = resource.creation == Creation::Upsert
        && key.is_some_and(|key| key.mode == Mode::Computed)
        && resource.unique_by.is_empty();
    if let Some(create) = review.family.create
        && is_blind
        && !review.is_settled("creation")
    {
        let doubt = Doubt::new(
            Risk::Overwrite,
            format!(
                "`{create}` may overwrite an existing object, and there is no list in which to check first"
            ),
            "add a `list` and `unique_by: [ATTRIBUTE]` so that the provider checks first, or `creation: new` if the create never overwrites",
        );
        review
            .resolver
            .doubt(doubt.caused_by(create.route.last_literal()));
    }
}

pub fn check_delete(review: &Review) {
    let family = review.family;
    if family.delete.is_some() || review.is_settled("delete") {
        return;
    }
    let Some(item) = family.item() else {
        return;
    };
    // `DELETE /disks/{id}/{revision}` is the item's too.
    let is_on_item = |other: &Op| {
        let tail = other.route.below(&item.route);
        let is_keyed = item.route.own_parameter().is_some();
        other.method == Method::Delete
            && tail.is_some_and(|tail| {
                tail.is_empty() || is_keyed && tail.iter().all(|step| step.literal().is_none())
            })
    };
    let below = review.api().at_and_below(&item.route);
    if let Some(delete) = below.into_iter().find(is_on_item) {
        let doubt = Doubt::new(
            Risk::UnusedDelete,
            format!(
                "a destroy only removes the object from state, although the API has `{delete}`"
            ),
            format!(
                "add `delete: {delete}` if that operation removes only this object, or else `delete: none`"
            ),
        );
        review.resolver.doubt(doubt.caused_by("no create"));
    }
}

/// `unused` are the operations that nothing calls, and that no filter leaves out.
pub fn missing_resources<'d>(inputs: &Inputs<'d>, spec: &Spec, unused: &[Op<'d>]) -> Vec<Doubt> {
    // HashiCorp's configuration lists all that its author wants.
    if inputs.is_hashicorp() {
        return Vec::new();
    }
    let reads = spec.resources.iter().flat_map(|resource| &resource.read);
    let reads: Vec<_> = reads
        .filter_map(|read| inputs.operation(&read.to_string()))
        .collect();
    let mut doubts = Vec::new();
    for family in unmanaged(&inputs.inference, unused) {
        let Some(read) = family.read.filter(|read| !reads.contains(read)) else {
            continue;
        };
        doubts.push(Doubt {
            resource: read.path.to_owned(),
            ..missing_resource(family)
        });
    }
    doubts
}

fn missing_resource(family: Family) -> Doubt {
    let section = |family: Family, rest: &str| {
        let lines = Role::ALL.map(|role| match family.get(role) {
            Some(call) => format!("{}: \"{call}\"", role.key()),
            None => format!("{}: {NONE}", role.key()),
        });
        let lines = lines.join(", ");
        format!(
            "to manage the object, add `{{ {lines}{rest} }}` under a new name; otherwise list its path under `exclude.paths`"
        )
    };
    if family.create.is_some() {
        let doubt = "this object can be created, read and written, but did not become a resource";
        return Doubt::new(Risk::MissingResource, doubt, section(family, ""));
    }
    // The update takes over an object that exists, which the resource then must not delete.
    let adopting = Family {
        create: family.update,
        delete: None,
        ..family
    };
    let doubt = "this object can be read and changed, but did not become a resource, since no create was found";
    Doubt::new(
        Risk::MissingResource,
        doubt,
        section(adopting, ", creation: adopt"),
    )
    .caused_by("no create")
}
