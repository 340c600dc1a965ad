//! Binds the parameters of the other operations, once the item's path is bound.

use super::{Binder, constant, in_path, is_handled_elsewhere, paging_constant, parameter_name};
use crate::base::names::{self, squash};
use crate::discover::{Family, Op, paging};
use crate::lower::evident;
use crate::openapi::normalise::Parameter;
use crate::spec::{Flag, Mode, Place, Source};

impl<'d> Binder<'_, 'd> {
    /// Gives an operation's path parameters the values of their counterparts in the item's path.
    pub(super) fn bind_path_like(&mut self, operation: Op<'d>, item: Op<'d>) {
        let mut spare: Vec<_> = in_path(item).collect();
        let mut unmatched = Vec::new();
        for parameter in in_path(operation) {
            let position = operation.route.position(parameter.name);
            let same_place = |other: &&Parameter| {
                position.is_some_and(|p| {
                    item.route.position(other.name) == Some(p)
                        && operation.route.key_of(p) == item.route.key_of(p)
                })
            };
            let same_name = |other: &&Parameter| {
                parameter_name(item, other) == parameter_name(operation, parameter)
            };
            match spare
                .iter()
                .position(same_place)
                .or_else(|| spare.iter().position(same_name))
            {
                Some(index) => self.copy_source(item, spare.remove(index), operation, parameter),
                None => unmatched.push(parameter),
            }
        }
        // A create never takes the item's own parameter by elimination; other operations end in it.
        let is_item = operation.route.own_parameter().is_some();
        spare.retain(|other| is_item || item.route.own_parameter() != Some(other.name));
        for parameter in unmatched.into_iter().rev() {
            match spare.pop() {
                Some(other) => self.copy_source(item, other, operation, parameter),
                None if self.binding.get(operation, parameter).is_some() => {}
                None => {
                    let name =
                        self.argument(&parameter_name(operation, parameter), parameter, true, true);
                    self.read_from_parent(&name);
                    self.binding
                        .set(operation, parameter, Source::Attribute(vec![name]));
                }
            }
        }
    }

    /// A parent that is not in the item's path is not in an import id either. Responses may show
    /// it as an object, such as `organization` for `org`.
    fn read_from_parent(&mut self, name: &str) {
        let (stem, properties) = match name.strip_suffix("_id") {
            Some(stem) => (stem, &["id"][..]),
            None => (name, &["slug", "username", "login", "name", "key"][..]),
        };
        let mut parents = self.attributes.iter().filter(|other| {
            other.mode == Mode::Computed
                && other.r#type.is_object()
                && !other.has(Flag::Unread)
                && other.name.starts_with(stem)
        });
        let path = parents.find_map(|parent| {
            let key = properties.iter().find_map(|property| {
                parent
                    .children()
                    .iter()
                    .find(|child| child.name == *property && !child.has(Flag::Deprecated))
            })?;
            Some(vec![
                parent.wire_name().to_owned(),
                key.wire_name().to_owned(),
            ])
        });
        if let Some((attribute, path)) = self
            .attributes
            .iter_mut()
            .find(|attribute| attribute.name == name)
            .zip(path)
        {
            attribute.read_as = path;
        }
    }

    fn copy_source(&mut self, item: Op, from: &Parameter, operation: Op, to: &Parameter) {
        if let Some(source) = self.binding.get(item, from).cloned() {
            self.binding.set(operation, to, source);
        }
    }

    /// Query, header and cookie parameters.
    pub(super) fn bind_others(&mut self, family: &Family<'d>, operation: Op<'d>) {
        let is = |role: Option<Op>| role.is_some_and(|own| std::ptr::eq(own, operation));
        for parameter in operation
            .parameters
            .iter()
            .filter(|p| p.place != Place::Path)
        {
            if self.binding.get(operation, parameter).is_some()
                || is_handled_elsewhere(
                    self.inputs,
                    family.config.map(|c| [&c.query, &c.headers]),
                    parameter,
                )
            {
                continue;
            }
            let name = names::attribute(
                parameter
                    .name
                    .trim_start_matches("X-")
                    .trim_start_matches("x-"),
            );
            let has_it = |role: Option<Op<'d>>| {
                role.is_some_and(|own| {
                    own.parameters
                        .iter()
                        .any(|other| other.name == parameter.name)
                })
            };
            let is_plain_query =
                parameter.place == Place::Query && !evident::is_presentation(parameter.name);
            let is_scope = has_it(family.create)
                && has_it(family.item())
                && !std::ptr::eq(
                    family.create.unwrap_or(operation),
                    family.item().unwrap_or(operation),
                );
            let stands_for_body =
                operation.request.is_none() && (is(family.create) || is(family.update));
            let is_key = family.item().is_some_and(|item| {
                item.parameters.iter().any(|own| {
                    own.name == parameter.name
                        && self.binding.get(item, own)
                            == Some(&Source::Attribute(self.binding.key.clone()))
                })
            });
            let fixed_value = constant(self.inputs.api, parameter);
            let source = match &*squash(parameter.name) {
                "ifmatch" if operation.method != "GET" && !is(family.create) => Source::EntityTag,
                "ifmatch" | "ifnonematch" => continue,
                "idempotencykey" | "xidempotencykey" => Source::IdempotencyKey,
                "updatemask" | "fieldmask" if is(family.update) => Source::UpdateMask,
                _ if is_key && !is(family.create) => Source::Attribute(self.binding.key.clone()),
                _ if family.search
                    && is(family.read)
                    && paging::is_paging_parameter(parameter.name) =>
                {
                    match paging_constant(self.inputs.api, parameter) {
                        Some(constant) => constant,
                        None => continue,
                    }
                }
                _ if fixed_value.is_some() => fixed_value.unwrap_or_default(),
                _ if parameter.required || is_plain_query && (is_scope || stands_for_body) => {
                    let is_output = self.attributes.iter().any(|a| {
                        a.name == name && a.mode == Mode::Computed && a.r#type.can_be_key()
                    });
                    let fixed = if has_it(family.item()) {
                        is_scope || parameter.required
                    } else {
                        is(family.create) && !has_it(family.update)
                    };
                    // A version that a later call must quote is the server's to supply.
                    if is_output
                        && !has_it(family.create)
                        && !has_it(family.read)
                        && parameter.required
                    {
                        Source::Attribute(vec![name])
                    } else {
                        let required =
                            parameter.required && (is(family.create) || !stands_for_body);
                        Source::Attribute(vec![self.argument(&name, parameter, required, fixed)])
                    }
                }
                _ => continue,
            };
            self.binding.set(operation, parameter, source);
        }
    }
}
