//! Operations that manage an object, and that no resource uses or can use safely.

use super::review::Review;
use crate::infer::doubts::around_item;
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
                "`{create}` may overwrite an object that exists, and no list shows whether one does"
            ),
            "add a `list` and `unique_by: [ATTRIBUTE]` to look first, or `creation: new` if it never overwrites",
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
    let length = family.item().map(|item| item.route.0.len());
    let is_on_item =
        |other: &Op| other.method == Method::Delete && Some(other.route.0.len()) == length;
    if let Some(delete) = around_item(review.api(), family)
        .into_iter()
        .find(is_on_item)
    {
        let doubt = Doubt::new(
            Risk::UnusedDelete,
            format!("destroying only forgets the object, although there is `{delete}`"),
            format!(
                "add `delete: {delete}` if that removes no more than this, or else `delete: none`"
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
    let line = |role: Role| match family.get(role) {
        // A resource that did not make its object must not delete it.
        Some(call) if role != Role::Delete || family.create.is_some() => {
            format!("{}: \"{call}\"", role.key())
        }
        _ => format!("{}: {NONE}", role.key()),
    };
    let lines = Role::ALL.map(line).join(", ");
    let remedy = format!(
        "to manage it, add `{{ {lines} }}` under a new name; if not, list its path under `exclude.paths`"
    );
    match family.create {
        Some(_) => Doubt::new(
            Risk::MissingResource,
            "it can be created, read and written, but is no resource",
            remedy,
        ),
        None => Doubt::new(
            Risk::MissingResource,
            "it can be read and changed, but is no resource, since no create was found",
            remedy,
        )
        .caused_by("no create"),
    }
}
