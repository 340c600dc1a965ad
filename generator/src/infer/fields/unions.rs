//! The alternatives of a union, as each side has them.

use std::collections::HashSet;
use std::rc::Rc;

use super::properties;
use super::sides::{Side, Sides};
use crate::base::names::squash;
use crate::infer::rule::Inference;
use crate::openapi::normalise::{Api, Schema, Variant};

/// The squashed names of the properties that tell the variants apart.
pub fn tag_names<'a>(variants: &'a [Variant]) -> impl Iterator<Item = String> + 'a {
    variants
        .iter()
        .filter_map(|variant| Some(squash(&variant.tag.as_ref()?.0)))
}

/// The squashed names of the properties that belong inside variants. At the root, outputs that
/// every variant has stay outside, since the key is likely to be one of them.
pub fn left_to_variants<'d>(
    inference: &Inference<'d>,
    sides: &Sides<'d>,
    variants: &[Variant<'d>],
    is_root: bool,
) -> HashSet<String> {
    let api = inference.api;
    let mut names: HashSet<_> = tag_names(variants).collect();
    for side in Side::ALL.into_iter().filter(|_| !variants.is_empty()) {
        let Some(object) = sides[side].as_ref().and_then(|schema| schema.object()) else {
            continue;
        };
        let members: Vec<_> = object
            .variants
            .iter()
            .map(|variant| properties::of(inference, &api.schema(&variant.schema)))
            .collect();
        for (name, handle) in members.iter().flat_map(|member| member.iter()) {
            let is_output = side.is_response() || api.schema(handle).read_only || *name == "id";
            let is_common =
                is_root && is_output && members.iter().all(|member| member.contains_key(name));
            if !is_common && !object.properties.contains_key(name) {
                names.insert(squash(name));
            }
        }
    }
    names
}

/// The variant of `union` that is most like this one: by its tag, its name, then its properties.
pub fn counterpart<'d>(
    api: &Api<'d>,
    variant: &Variant<'d>,
    union: &Schema<'d>,
) -> Option<Rc<Schema<'d>>> {
    let others = &union.object()?.variants;
    let properties = |variant: &Variant<'d>| api.all_properties(&api.schema(&variant.schema));
    let exact = others
        .iter()
        .find(|other| other.name == variant.name && other.tag == variant.tag);
    let nearest = || {
        let own = properties(variant);
        others.iter().rev().max_by_key(|other| {
            let theirs = properties(other);
            let shared = theirs.keys().filter(|name| own.contains_key(*name));
            (
                variant.tag.is_some() && other.tag == variant.tag,
                other.name == variant.name,
                shared.count(),
            )
        })
    };
    Some(api.schema(&exact.or_else(nearest)?.schema))
}
