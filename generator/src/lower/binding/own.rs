//! Binds the parameter that tells an object from its siblings.

use super::{Binder, in_path, parameter_name};
use crate::base::names::{self, Taken};
use crate::discover::{Family, Op, bodies};
use crate::lower::key::{self, Sought};
use crate::lower::overrides;
use crate::openapi::normalise::Parameter;
use crate::spec::{Attribute, Flag, Mode, Names, Place, Source, Type};

impl<'d> Binder<'_, 'd> {
    pub(super) fn bind_key(
        &mut self,
        family: &mut Family<'d>,
        item: Op<'d>,
        own: &'d Parameter<'d>,
    ) -> Result<(), String> {
        let api = self.inputs.api;
        let is_chosen = family.create.is_some_and(|create| {
            create.route.key() == item.route.key() && own.place == Place::Path
        });
        let is_link = is_chosen
            && family.create.is_some_and(|create| create.request.is_none())
            && !family.search;
        let is_scope = |p: &Parameter| {
            p.place == Place::Query
                && family.create.is_some_and(|create| {
                    create
                        .parameters
                        .iter()
                        .any(|c| c.required && c.name == p.name)
                })
        };
        let sought = Sought {
            parameter: own.name,
            noun: item.route.last_literal(),
            form: &api.schema(&own.schema).form,
            is_scoped: item.parameters.iter().any(is_scope),
            is_chosen: is_chosen && !family.search,
        };
        let configured = match (
            family.config.and_then(|config| config.key.as_deref()),
            self.binding.get(item, own),
        ) {
            (Some(path), _) => {
                Some(self.configured_path(&["resources", &family.name, "key"], path))
            }
            (None, Some(Source::Attribute(names))) => Some(names.clone()),
            _ => None,
        };
        let found = configured.map(|names| (names, "configured".to_owned()));
        let found = found
            .or_else(|| key::find(self.attributes, &sought).filter(|_| !is_link))
            .or_else(|| self.key_from_variants(&sought));
        let (names, reason) = match found {
            Some((names, reason)) if is_chosen && names.len() == 1 => {
                (vec![self.argument(&names[0], own, true, false)], reason)
            }
            Some(found) => found,
            None if is_chosen && (!family.search || self.attributes.is_empty()) => (
                vec![self.argument(&parameter_name(item, own), own, true, true)],
                format!("no body has `{{{}}}`, so it is an argument", own.name),
            ),
            None if family.search => {
                return Err(format!(
                    "the items of its list have nothing that `{{{}}}` could be",
                    own.name
                ));
            }
            None => {
                let mut taken: Taken = self
                    .attributes
                    .iter()
                    .map(|attribute| &attribute.name)
                    .collect();
                let name = taken.claim(
                    &Some(names::attribute(own.name))
                        .filter(|name| !name.ends_with("id"))
                        .unwrap_or("id".into()),
                );
                self.attributes.insert(
                    0,
                    Attribute {
                        flags: [Flag::Unread].into(),
                        ..Attribute::new(&name, Type::String, Mode::Computed)
                    },
                );
                (
                    vec![name],
                    format!(
                        "no body is documented to have `{{{}}}`, so it is taken from the create's Location header or body",
                        own.name
                    ),
                )
            }
        };
        if let Some(attribute) = overrides::attribute_at(self.attributes, &names) {
            // One that only the update's body has is the server's, quoted back to it.
            if attribute.mode == Mode::Optional
                && attribute.has(Flag::NotInCreate)
                && !attribute.has(Flag::NotInUpdate)
            {
                (attribute.mode, attribute.validators) = (Mode::Computed, Vec::new());
                attribute.flags.insert(Flag::AlwaysSent);
            }
            attribute.set(Flag::Stable, attribute.mode != Mode::Required);
            // An id is not renamed, and nor is a key that the update's own path would have to change.
            if attribute.mode != Mode::Computed
                && (is_chosen || attribute.name.ends_with("id") || names.len() > 1)
            {
                attribute.flags.insert(Flag::ForcesReplacement);
            }
            if family.search && attribute.has(Flag::Unread) && !is_chosen {
                return Err(format!(
                    "the items of its list do not show the `{}` that finds the object",
                    attribute.name
                ));
            }
            let is_told = family.create.is_none_or(|create| {
                create.response.is_some() && bodies::list(api, create).is_none()
                    || !create.response_headers.is_empty()
            });
            if family.search && attribute.mode == Mode::Computed && !is_told {
                return Err(format!(
                    "its create is not documented to return the `{}` that finds the object",
                    attribute.name
                ));
            }
        }
        family.reasons.insert("key", reason);
        self.binding
            .set(item, own, Source::Attribute(names.clone()));
        self.binding.key = names;
        Ok(())
    }

    /// A key that each variant of a root union has gets an output beside them.
    fn key_from_variants(&mut self, sought: &Sought) -> Option<(Names, String)> {
        let variant = self
            .attributes
            .iter()
            .find(|attribute| attribute.has(Flag::Variant))?;
        let (names, reason) =
            key::find(variant.children(), sought).filter(|(names, _)| names.len() == 1)?;
        let inner = variant
            .children()
            .iter()
            .find(|attribute| attribute.name == names[0])?;
        let mut copy = Attribute {
            wire: inner.wire.clone(),
            read_as: inner.read_as.clone(),
            ..Attribute::new(&inner.name, inner.r#type.clone(), Mode::Computed)
        };
        copy.rename(
            self.attributes
                .iter()
                .map(|attribute| &attribute.name)
                .collect::<Taken>()
                .claim(&copy.name),
        );
        self.attributes.insert(0, copy);
        Some((vec![self.attributes[0].name.clone()], reason))
    }
}

/// The parameter that tells the object from its siblings: the path's last, or one in the query.
pub(super) fn own_parameter<'d>(family: &Family<'d>, item: Op<'d>) -> Option<&'d Parameter<'d>> {
    let is_custom_verb = item.method == "POST"
        && item.route.parameter_count()
            > family
                .create
                .map_or(0, |create| create.route.parameter_count());
    if item.route.own_parameter().is_some() || is_custom_verb {
        return in_path(item).next_back();
    }
    let create = family.create.filter(|create| create.method == "POST")?;
    if item.route.parameter_count() > create.route.parameter_count() {
        return in_path(item).next_back();
    }
    let is_new = |p: &&Parameter| create.parameters.iter().all(|other| other.name != p.name);
    item.parameters
        .iter()
        .filter(|p| p.required && p.place == Place::Query)
        .rfind(is_new)
}
