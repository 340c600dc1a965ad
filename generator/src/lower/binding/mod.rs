//! Binds every parameter of a resource's operations to an attribute, adding those that no body has.

mod others;
mod own;
mod parameter;

use std::collections::HashMap;

use super::attributes::{self, Sides};
use super::{Inputs, dotted, evident, overrides};
use crate::base::names::{self, Taken};
use crate::discover::{Family, Op};
use crate::openapi::normalise::Parameter;
use crate::spec::{self, Attribute, Flag, Mode, Names, Place, Source, Type};
use own::own_parameter;
pub use parameter::{constant, is_handled_elsewhere, paging_constant, parameter_name};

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
                let remedy = crate::base::problem::suggest(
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
                // The update's body needs it, although the create's does not.
                if old.has(Flag::AlwaysSent) && !old.has(Flag::NotInUpdate) {
                    self.attributes[index].set(Flag::NotInUpdate, false);
                    self.attributes[index].set(Flag::AlwaysSent, true);
                }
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
}
