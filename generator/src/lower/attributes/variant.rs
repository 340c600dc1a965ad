//! The alternatives of a union, each as one child.

use super::{Builder, DEEPEST, Scope, Sides};
use crate::base::names::{self, squash};
use crate::lower::evident;
use crate::openapi::normalise::{Schema, Variant};
use crate::spec::{Attribute, Flag, Mode, Tag, Type};
use std::collections::HashSet;
use std::rc::Rc;

impl<'d> Builder<'d> {
    /// The squashed names of the properties that belong inside variants. At the root, outputs that
    /// every variant has stay outside, since the key is likely to be one of them.
    pub(super) fn left_to_variants(
        &self,
        sides: &Sides<'d>,
        variants: &[Variant<'d>],
        is_root: bool,
    ) -> HashSet<String> {
        let mut names: HashSet<_> = variants
            .iter()
            .filter_map(|variant| Some(squash(&variant.tag.as_ref()?.0)))
            .collect();
        for (side, schema) in sides
            .all()
            .into_iter()
            .enumerate()
            .filter(|_| !variants.is_empty())
        {
            let Some(object) = schema.as_ref().and_then(|schema| schema.object()) else {
                continue;
            };
            let members: Vec<_> = object
                .variants
                .iter()
                .map(|variant| self.api.all_properties(&self.api.schema(&variant.schema)))
                .collect();
            for (name, handle) in members.iter().flat_map(|member| member.iter()) {
                let is_output = side >= 2 || self.api.schema(handle).read_only || *name == "id";
                let is_common =
                    is_root && is_output && members.iter().all(|member| member.contains_key(name));
                if !is_common && !object.properties.contains_key(name) {
                    names.insert(squash(name));
                }
            }
        }
        names
    }

    pub(super) fn variant(
        &mut self,
        sides: &Sides<'d>,
        variant: &Variant<'d>,
        elsewhere: &HashSet<String>,
    ) -> Attribute {
        let api = self.api;
        let own = api.all_properties(&api.schema(&variant.schema));
        let counterpart = |side: &Option<Rc<Schema<'d>>>| {
            let others = &side.as_ref()?.object()?.variants;
            let likeness = |other: &&Variant<'d>| {
                let shared = api
                    .all_properties(&api.schema(&other.schema))
                    .keys()
                    .filter(|name| own.contains_key(*name))
                    .count();
                (
                    variant.tag.is_some() && other.tag == variant.tag,
                    other.name == variant.name,
                    shared,
                )
            };
            let exact = others
                .iter()
                .find(|other| other.name == variant.name && other.tag == variant.tag);
            exact
                .or_else(|| others.iter().rev().max_by_key(likeness))
                .map(|other| api.schema(&other.schema))
        };
        let matched = sides.all().map(counterpart);
        let borrowed = std::array::from_fn(|side| matched[side].is_none());
        let inner = Sides::from_array(std::array::from_fn(|side| {
            matched[side].clone().or_else(|| sides.all()[side].clone())
        }));
        let name = names::attribute(&variant.name);
        let scope = Scope {
            elsewhere: elsewhere.clone(),
            borrowed,
            is_variant: true,
        };
        let is_input = sides.request().is_some();
        self.counts[usize::from(!is_input)] += 1;

        // A variant that is its own union again would never end.
        let identity = api.schema(&variant.schema).identity;
        let is_endless = self
            .within
            .iter()
            .filter(|other| **other == identity)
            .count()
            > 2
            || self.within.len() > 4 * DEEPEST;
        self.within.push(identity);
        let (children, validators) = if is_endless || self.must_stop(!is_input) {
            Default::default()
        } else {
            self.object(&name, &inner, &scope)
        };
        self.within.pop();
        let is_fixed = is_input && sides.update.is_none() && self.depth == 0;
        let fixed = [Flag::NotInUpdate, Flag::ForcesReplacement]
            .into_iter()
            .filter(|_| is_fixed);
        Attribute {
            flags: fixed.chain([Flag::Variant]).collect(),
            tag: variant.tag.as_ref().map(|(property, value)| Tag {
                property: property.clone(),
                value: value.to_string(),
            }),
            description: evident::description(api.schema(&variant.schema).description),
            validators,
            undeclared: inner.update.as_deref().and_then(super::undeclared),
            ..Attribute::new(
                &name,
                Type::Object(children),
                if is_input {
                    Mode::Optional
                } else {
                    Mode::Computed
                },
            )
        }
    }
}
