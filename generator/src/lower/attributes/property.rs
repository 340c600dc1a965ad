//! One property: its name on each side, and who may write it.

use super::{Builder, Properties, Sides};
use crate::base::names::{self, squash};
use crate::lower::evident;
use crate::openapi::normalise::{Form, Handle, Schema};
use crate::spec::{Attribute, Flag, Mode, Type};
use std::collections::HashSet;
use std::rc::Rc;

impl<'d> Builder<'d> {
    /// The attribute for the property `wire`, which the side numbered `first` is the first to have.
    pub(super) fn property(
        &mut self,
        owner: &str,
        around: &Sides<'d>,
        properties: &[Properties<'d>; 4],
        first: usize,
        wire: &'d str,
        claimed: &mut HashSet<(usize, &'d str)>,
    ) -> Option<Attribute> {
        let api = self.api;
        let spellings: [Option<&'d str>; 4] = std::array::from_fn(|side| {
            let is_free = |name: &&'d str| !claimed.contains(&(side, *name));
            let exact = properties[side]
                .by_name
                .get_key_value(wire)
                .map(|(name, _)| *name);
            let other = || {
                self.other_spelling(wire, &properties[first], &properties[side])
                    .filter(|_| side >= 2 && first < 2)
            };
            exact
                .or_else(other)
                .filter(is_free)
                .filter(|_| side >= first)
        });
        let found: [_; 4] = std::array::from_fn(|side| {
            Some(api.schema(&properties[side].by_name[spellings[side]?]))
        });
        let request = found[..2].iter().flatten().next();
        // Of a boolean, "Read-only." may well say what it switches on.
        let is_stated_output = request.is_some_and(|schema| {
            !matches!(schema.form, Form::Boolean) && evident::is_stated_output(schema.description)
        }) && !properties[first].required.contains(wire);
        let is_read_only = is_stated_output || request.is_some_and(|schema| schema.read_only);
        let is_write_only = found.iter().flatten().any(|schema| schema.write_only);
        let [create, update, read, written] = found.clone();
        let is_writable = |schema: &Rc<Schema>| !is_read_only && !schema.read_only;
        let sides = Sides {
            read: read.filter(|_| !is_write_only).or_else(|| {
                found[first]
                    .clone()
                    .filter(|_| is_read_only && around.read.is_none())
            }),
            written: written
                .filter(|_| !is_write_only)
                .or_else(|| found[first].clone().filter(|_| is_read_only)),
            // An update that takes another kind of value under this name cannot be sent the create's.
            update: update.filter(|update| {
                is_writable(update)
                    && create
                        .as_ref()
                        .is_none_or(|create| is_same_kind(create, update))
            }),
            create: create.filter(is_writable),
        };
        sides.lead()?;

        let mut attribute = self.attribute(wire, owner, &sides);
        let read_name = spellings[2].or(spellings[3]).filter(|name| *name != wire);
        attribute.read_as = read_name
            .map(|name| vec![name.to_owned()])
            .unwrap_or_default();
        // An object that `site_id` refers to is worth having as an output too.
        let keeps_own = |side: usize| {
            side >= 2
                && attribute.reference.is_some()
                && spellings[side].is_some_and(|name| squash(name) != squash(wire))
        };
        claimed.extend(
            (0..4)
                .filter(|side| !keeps_own(*side))
                .filter_map(|side| Some((side, spellings[side]?))),
        );

        let is_required =
            |side: usize| properties[side].required.contains(wire) && found[side].is_some();
        if let Some(request) = sides.request() {
            let required = is_required(0) || around.create.is_none() && is_required(1);
            // Terraform cannot require an argument that may be null.
            attribute.mode = if required && !request.nullable {
                Mode::Required
            } else {
                Mode::Optional
            };
            attribute.set(
                Flag::AlwaysSent,
                required && request.nullable
                    || is_required(1)
                        && (attribute.mode != Mode::Required || attribute.has(Flag::Sensitive)),
            );
            attribute.set(
                Flag::NotInCreate,
                sides.create.is_none() && around.create.is_some(),
            );
            // Inside an object that no update has, the object's own flags say it all.
            if sides.update.is_none() && (around.update.is_some() || self.within.len() <= 1) {
                attribute
                    .flags
                    .extend([Flag::NotInUpdate, Flag::ForcesReplacement]);
            }
        }
        if is_stated_output && found[1].is_some() && evident::is_revision(&attribute.name) {
            attribute.flags.insert(Flag::AlwaysSent);
        }
        attribute.set(Flag::Unread, sides.read.is_none() && around.read.is_some());
        if attribute.mode == Mode::Computed
            && attribute.has(Flag::Unread)
            && attribute.r#type == Type::String
            && evident::is_secret_if_shown_once(&attribute.name)
        {
            attribute.flags.insert(Flag::Sensitive);
        }
        Some(attribute)
    }

    /// The name under which a response gives back what a request calls `wire`.
    fn other_spelling(
        &self,
        wire: &str,
        request: &Properties<'d>,
        response: &Properties<'d>,
    ) -> Option<&'d str> {
        let name = names::snake(wire);
        let referred = name
            .strip_suffix("_id")
            .map(str::to_owned)
            .or_else(|| name.strip_suffix("_ids").map(names::plural));
        let mut candidates = response
            .by_name
            .iter()
            .filter(|(other, _)| !request.by_name.contains_key(*other));
        let spelled = |wanted: &str| {
            candidates
                .clone()
                .find(|(other, _)| squash(other) == squash(wanted))
        };
        let has_id = |handle: &Handle<'d>| {
            let schema = self.api.schema(handle);
            let object = if let Form::Array(items) = &schema.form {
                self.api.schema(items)
            } else {
                schema
            };
            self.api.all_properties(&object).contains_key("id")
        };
        let is_plain_text = |handle: &Handle<'d>| {
            let schema = self.api.schema(handle);
            matches!(schema.form, Form::String) && !schema.write_only
        };
        let payload = || {
            let is_payload =
                |other: &str, handle| evident::is_payload(other) && is_plain_text(handle);
            candidates.clone().find(|(other, handle)| {
                is_payload(other, handle) && is_payload(wire, &request.by_name[wire])
            })
        };
        let found = spelled(&name)
            .or_else(|| spelled(&format!("is_{name}")))
            .or_else(payload);
        found
            .or_else(|| {
                candidates.find(|(other, handle)| {
                    referred
                        .as_ref()
                        .is_some_and(|referred| squash(other) == squash(referred))
                        && has_id(handle)
                })
            })
            .map(|(other, _)| *other)
    }
}

fn is_same_kind(a: &Schema, b: &Schema) -> bool {
    let kind = |schema: &Schema| match schema.form {
        Form::Any | Form::Mixed(_) => None,
        Form::Array(_) => Some(0),
        Form::Object(_) | Form::Map(_) => Some(1),
        _ => Some(2),
    };
    kind(a).zip(kind(b)).is_none_or(|(a, b)| a == b)
}
