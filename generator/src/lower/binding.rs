//! Binds every parameter of a resource's operations to an attribute, adding those that no body has.

use std::collections::HashMap;

use super::attributes::{self, Sides};
use super::key::{self, Sought};
use super::{Inputs, dotted, evident, overrides, plain_text};
use crate::discover::{Family, Op, bodies, paging};
use crate::names::{self, Taken, squash};
use crate::normalise::{Api, Form, Parameter, Segment};
use crate::spec::{self, Attribute, Flag, Mode, Names, Place, Source, Type};

/// Where each parameter gets its value, by operation and name.
#[derive(Default)]
pub struct Binding {
    sources: HashMap<(String, Place, String), Source>,
    pub key: Names,
    pub import_id: Vec<Names>,
}

impl Binding {
    pub fn set(&mut self, operation: Op, parameter: &Parameter, source: Source) {
        self.sources
            .entry((
                operation.to_string(),
                parameter.place,
                parameter.name.to_owned(),
            ))
            .or_insert(source);
    }

    fn get(&self, operation: Op, parameter: &Parameter) -> Option<&Source> {
        self.sources.get(&(
            operation.to_string(),
            parameter.place,
            parameter.name.to_owned(),
        ))
    }

    pub fn parameters(&self, operation: Op) -> Vec<spec::Parameter> {
        let bound = operation.parameters.iter().filter_map(|parameter| {
            Some(spec::Parameter {
                name: parameter.name.to_owned(),
                place: parameter.place,
                source: self.get(operation, parameter)?.clone(),
                separator: parameter
                    .separator
                    .filter(|_| parameter.place == Place::Query)
                    .map(str::to_owned),
            })
        });
        bound.collect()
    }
}

pub struct Binder<'a, 'd> {
    pub inputs: Inputs<'d>,
    pub attributes: &'a mut Vec<Attribute>,
    pub binding: Binding,
}

fn in_path<'d>(operation: Op<'d>) -> impl DoubleEndedIterator<Item = &'d Parameter<'d>> + Clone {
    operation
        .parameters
        .iter()
        .filter(|parameter| parameter.place == Place::Path)
}

impl<'d> Binder<'_, 'd> {
    /// Fails, with the reason, if the resource could not find its objects again.
    pub fn bind(&mut self, family: &mut Family<'d>, others: &[Op<'d>]) -> Result<(), String> {
        let Some(item) = family.item() else {
            return Ok(());
        };
        let operations: Vec<_> = family.operations().chain(others.iter().copied()).collect();
        self.bind_configured(family, &operations);
        let own = own_parameter(family, item);
        let parents: Vec<_> = in_path(item)
            .filter(|parameter| own.is_none_or(|own| !std::ptr::eq(own, *parameter)))
            .collect();
        for parameter in &parents {
            let source = match self.binding.get(item, parameter) {
                Some(_) => continue,
                None => self.parent(family, item, parameter),
            };
            self.binding.set(item, parameter, source);
        }
        if let Some(own) = own {
            self.bind_key(family, item, own)?;
        } else if let Some(path) = family.config.and_then(|config| config.key.as_deref()) {
            self.binding.key = self.configured_path(&["resources", &family.name, "key"], path);
        }
        for &operation in &operations {
            self.bind_path_like(operation, item);
        }
        for &operation in &operations {
            self.bind_others(family, operation);
        }

        let scopes = item
            .parameters
            .iter()
            .filter(|p| p.place != Place::Path && own.is_none_or(|own| own.name != p.name));
        let scopes = scopes.filter(|p| {
            p.required
                || family.create.is_some_and(|create| {
                    create
                        .parameters
                        .iter()
                        .any(|c| c.required && c.name == p.name)
                })
        });
        let sources = scopes
            .chain(parents)
            .chain(own)
            .filter_map(|parameter| self.binding.get(item, parameter));
        let mut import_id: Vec<_> = sources
            .filter_map(|source| {
                if let Source::Attribute(names) = source {
                    Some(names.clone())
                } else {
                    None
                }
            })
            .collect();
        let searched = family
            .read
            .filter(|_| family.search)
            .into_iter()
            .flat_map(|read| self.binding.parameters(read));
        let is_needed = |name: &str| {
            family
                .read
                .iter()
                .flat_map(|read| &read.parameters)
                .any(|p| p.required && p.name == name)
        };
        for parameter in searched
            .filter(|parameter| is_needed(&parameter.name))
            .rev()
        {
            if let Source::Attribute(names) = parameter.source
                && !import_id.contains(&names)
            {
                import_id.insert(0, names);
            }
        }
        if !self.binding.key.is_empty() && !import_id.contains(&self.binding.key) {
            import_id.push(self.binding.key.clone());
        }
        self.binding.import_id = import_id;
        Ok(())
    }

    fn configured_path(&self, steps: &[&str], path: &str) -> Names {
        overrides::resolve(self.attributes, &dotted(path)).unwrap_or_else(|remedy| {
            self.inputs
                .file
                .reject(steps, format!("there is no attribute `{path}`"), remedy);
            Vec::new()
        })
    }

    fn bind_configured(&mut self, family: &Family<'d>, operations: &[Op<'d>]) {
        let all = || {
            operations.iter().flat_map(|operation| {
                operation
                    .parameters
                    .iter()
                    .map(move |parameter| (*operation, parameter))
            })
        };
        for (name, path) in family.config.iter().flat_map(|config| &config.parameters) {
            let steps = ["resources", &family.name, "parameters", name];
            let Some((_, first)) = all().find(|(_, parameter)| parameter.name == name) else {
                let remedy = crate::problem::suggest(
                    name,
                    all().map(|(_, parameter)| parameter.name),
                    "`tfsmith explain` shows its operations",
                );
                self.inputs.file.reject(
                    &steps,
                    format!("none of this resource's operations has a parameter `{name}`"),
                    remedy,
                );
                continue;
            };
            // A plain new name makes a new argument.
            let names = match overrides::resolve(self.attributes, &dotted(path)) {
                Err(_) if names::is_attribute_name(path) => {
                    vec![self.argument(path, first, first.required, true)]
                }
                _ => self.configured_path(&steps, path),
            };
            all()
                .filter(|(_, p)| p.name == name)
                .for_each(|(operation, p)| {
                    self.binding
                        .set(operation, p, Source::Attribute(names.clone()))
                });
        }
    }

    /// A parameter of the item's path that names something around the object.
    fn parent(
        &mut self,
        family: &Family<'d>,
        item: Op<'d>,
        parameter: &'d Parameter<'d>,
    ) -> Source {
        if let Some(constant) = constant(self.inputs.api, parameter)
            .filter(|_| self.inputs.api.schema(&parameter.schema).choices.len() == 1)
        {
            return constant;
        }
        let name = parameter_name(item, parameter);
        let is_in_create = family.create.is_none_or(|create| {
            create.route.parameter_count() + 1 >= item.route.parameter_count()
        });
        let held = self
            .attributes
            .iter_mut()
            .find(|attribute| attribute.name == name && attribute.r#type.can_be_key());
        match held {
            // The server chooses it, as the create's path has no place for it.
            Some(attribute) if !is_in_create && attribute.mode == Mode::Computed => {
                attribute.flags.insert(Flag::Stable);
                Source::Attribute(vec![name])
            }
            _ => Source::Attribute(vec![self.argument(&name, parameter, true, true)]),
        }
    }

    /// Makes `name` an argument that fills `parameter`, in place of any output of that name.
    pub fn argument(
        &mut self,
        name: &str,
        parameter: &Parameter<'d>,
        required: bool,
        fixed: bool,
    ) -> String {
        let schema = self.inputs.api.schema(&parameter.schema);
        let mut new = attributes::of_value(
            self.inputs,
            name,
            &Sides {
                create: Some(schema),
                ..Sides::default()
            },
        );
        if new.r#type == Type::Json
            && (parameter.place == Place::Path || parameter.schema.node().is_none())
        {
            new.r#type = Type::String;
        }
        if !parameter.description.is_empty() {
            new.description = evident::description(parameter.description);
        }
        new.flags
            .retain(|flag| *flag == Flag::Sensitive && parameter.place != Place::Path);
        new.flags.extend([Flag::NotInCreate, Flag::NotInUpdate]);
        new.server_default = None;
        // An optional parameter's example would put a filter or a switch in ours.
        new.example = parameter
            .example
            .map(ToString::to_string)
            .or(new.example)
            .filter(|_| required);

        let namesake = self
            .attributes
            .iter()
            .position(|attribute| attribute.name == new.name);
        let index = match namesake {
            Some(index)
                if self.attributes[index].mode != Mode::Computed
                    && !self.attributes[index].r#type.is_object() =>
            {
                index
            }
            Some(index)
                if !self.attributes[index].r#type.innermost().is_object()
                    && self.attributes[index].r#type != Type::Json =>
            {
                let old = std::mem::replace(&mut self.attributes[index], new);
                (self.attributes[index].wire, self.attributes[index].read_as) =
                    (old.wire, old.read_as);
                index
            }
            _ => {
                let mut taken: Taken = self
                    .attributes
                    .iter()
                    .map(|attribute| &attribute.name)
                    .collect();
                namesake.into_iter().for_each(|index| {
                    self.attributes[index].rename(taken.claim(&format!("{}_details", new.name)))
                });
                new.flags.insert(Flag::Unread);
                let index = self
                    .attributes
                    .iter()
                    .take_while(|attribute| attribute.has(Flag::Parameter))
                    .count();
                self.attributes.insert(index, new);
                index
            }
        };
        let attribute = &mut self.attributes[index];
        if required {
            attribute.mode = Mode::Required;
        }
        if fixed {
            attribute
                .flags
                .extend([Flag::Parameter, Flag::ForcesReplacement]);
            attribute.flags.remove(&Flag::Unread);
        }
        attribute.name.clone()
    }

    fn bind_key(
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

    /// Gives an operation's path parameters the values of their counterparts in the item's path.
    fn bind_path_like(&mut self, operation: Op<'d>, item: Op<'d>) {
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
    fn bind_others(&mut self, family: &Family<'d>, operation: Op<'d>) {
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

/// The parameter that tells the object from its siblings: the path's last, or one in the query.
fn own_parameter<'d>(family: &Family<'d>, item: Op<'d>) -> Option<&'d Parameter<'d>> {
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

/// A parent's parameter as an attribute's name. `{id}` after `/teams` is `team_id`.
pub fn parameter_name(operation: Op, parameter: &Parameter) -> String {
    let name = names::attribute(parameter.name);
    let before = operation
        .route
        .position(parameter.name)
        .and_then(|position| operation.route.0.get(position.checked_sub(1)?));
    let is_last = operation.route.own_parameter() == Some(parameter.name);
    match before {
        Some(Segment::Literal(word))
            if !is_last
                && ["id", "uuid", "pk", "sid", "name", "key", "slug", "number"]
                    .contains(&&*name) =>
        {
            names::attribute(&format!("{}_{name}", names::singular(&names::snake(word))))
        }
        _ => name,
    }
}

/// The value of a required parameter that leaves no choice, or that has a default.
pub fn constant<'d>(api: &Api<'d>, parameter: &Parameter<'d>) -> Option<Source> {
    let schema = api.schema(&parameter.schema);
    let only = schema.choices.first().filter(|_| schema.choices.len() == 1);
    let default = schema
        .default
        .filter(|_| parameter.place == Place::Header || squash(parameter.name).contains("version"));
    only.or(default)
        .filter(|_| parameter.required)
        .map(|value| Source::Constant(plain_text(value)))
}

/// The first page's value for a paging parameter that may not be left out.
pub fn paging_constant<'d>(api: &Api<'d>, parameter: &Parameter<'d>) -> Option<Source> {
    let schema = api.schema(&parameter.schema);
    let (bound, usual) = match squash(parameter.name) {
        _ if paging::is_page_size(parameter.name) => (&schema.maximum, "100"),
        name if name.contains("page") && !name.contains("offset") => (&schema.minimum, "1"),
        _ => (&None, "0"),
    };
    let text = bound
        .as_ref()
        .map(|(limit, _)| limit.clone())
        .or_else(|| schema.default.map(plain_text));
    (parameter.required && !matches!(schema.form, Form::String))
        .then(|| Source::Constant(text.unwrap_or(usual.into())))
}

/// Whether the engine, a security scheme or a configured constant supplies this parameter.
pub fn is_handled_elsewhere(
    inputs: Inputs,
    constants: Option<[&indexmap::IndexMap<String, serde_json::Value>; 2]>,
    parameter: &Parameter,
) -> bool {
    let is_named = |name: &str| name.eq_ignore_ascii_case(parameter.name);
    let schemes = inputs.api.document.tree["components"]["securitySchemes"].as_object();
    parameter.place == Place::Header
        && [
            "accept",
            "content-type",
            "content-length",
            "authorization",
            "user-agent",
            "host",
        ]
        .into_iter()
        .any(is_named)
        || schemes
            .into_iter()
            .flatten()
            .any(|(_, scheme)| scheme["name"].as_str().is_some_and(is_named))
        || constants
            .into_iter()
            .flatten()
            .any(|constants| constants.keys().any(|name| is_named(name)))
}
