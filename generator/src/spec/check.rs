//! Reads a specification that came from a file. Its names become paths and Rust identifiers, so
//! nothing in it is trusted.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value as Json;

use super::{Attribute, FORMAT_VERSION, Operation, Section, Source, Spec, Type};
use crate::base::names;
use crate::base::problem::{Problem, Problems, Result};
use crate::base::text::format::{check_version, deserialize};
use crate::base::text::{Location, Text};

/// The specification in a crate. A served provider reads it at each start, so the tree that
/// places an error is built only for a file that has one.
pub fn load(path: &Path) -> Result<Spec> {
    let text = Text::read(&Location::File(path.to_owned()))?;
    match serde_json::from_str::<Spec>(&text.content) {
        Ok(spec) if spec.version == FORMAT_VERSION => spec.check(&text).map(|()| spec),
        _ => read(&text, &text.parse(&mut Vec::new())?),
    }
}

pub fn read(text: &Text, tree: &Json) -> Result<Spec> {
    check_version(text, tree, FORMAT_VERSION)?;
    let spec: Spec = deserialize(text, tree)?;
    spec.check(text)?;
    Ok(spec)
}

impl Spec {
    pub(crate) fn check(&self, text: &Text) -> Result<()> {
        let mut checker = Checker {
            spec: self,
            faults: Vec::new(),
            searched: HashSet::new(),
        };
        checker
            .faults
            .extend(names::provider_name_fault(&self.provider.name));
        let settings = self.provider.attributes();
        checker.attributes("the provider", &settings, &names::RESERVED_IN_PROVIDER);
        let things: Vec<_> = self.hookables().collect();
        for section in things.chunk_by(|a, b| a.section == b.section) {
            let owner = format!("{}s", section[0].section.noun());
            checker.names(
                &owner,
                section.iter().map(|thing| thing.name),
                names::is_type_name,
            );
        }
        checker.names(
            "shapes",
            self.shapes.keys().map(String::as_str),
            names::is_type_name,
        );
        for (name, attributes) in &self.shapes {
            checker.attributes(name, attributes, &[]);
        }
        let mut finite = HashSet::new();
        if let Some(name) = self
            .shapes
            .keys()
            .find(|name| !self.is_finite(name, &mut Vec::new(), &mut finite))
        {
            checker
                .faults
                .push(format!("the shape `{name}` contains itself"));
        }
        for thing in self.things() {
            let reserved = match thing.section {
                Section::Resources => &names::RESERVED_IN_RESOURCE,
                Section::DataSources | Section::Ephemeral => names::reserved_in_data_source(),
                _ => &[],
            };
            checker.attributes(thing.name, thing.attributes, reserved);
            checker.dynamics(thing.name, thing.attributes, false);
            for operation in thing.calls {
                checker.operation(thing.attributes, operation);
            }
        }
        for resource in &self.resources {
            let named = resource.unique_by.iter().chain(&resource.key_follows);
            let named = named.chain(
                resource
                    .attachment
                    .iter()
                    .filter_map(|attachment| attachment.shown.first()),
            );
            checker.mentions(&resource.name, &resource.attributes, named);
        }
        for source in &self.data_sources {
            if let Some(lookup) = &source.lookup {
                checker.mentions(
                    &source.name,
                    &source.attributes,
                    [&lookup.by, &lookup.key, &lookup.shown_as],
                );
            }
        }
        Problems::check(
            checker
                .faults
                .into_iter()
                .map(|fault| {
                    Problem::new(
                        &text.location,
                        fault,
                        "correct it, or generate the specification again",
                    )
                })
                .collect(),
        )
    }

    fn is_finite<'a>(
        &'a self,
        shape: &'a str,
        within: &mut Vec<&'a str>,
        finite: &mut HashSet<&'a str>,
    ) -> bool {
        fn used<'a>(attributes: &'a [Attribute], found: &mut Vec<&'a str>) {
            for attribute in attributes {
                match attribute.r#type.innermost() {
                    Type::Shape(name) => found.push(name),
                    _ => used(attribute.children(), found),
                }
            }
        }
        if finite.contains(shape) || within.contains(&shape) || within.len() > 128 {
            return finite.contains(shape);
        }
        let mut inner = Vec::new();
        used(
            self.shapes.get(shape).map_or(&[], Vec::as_slice),
            &mut inner,
        );
        within.push(shape);
        let ends = inner
            .into_iter()
            .all(|name| self.is_finite(name, within, finite));
        within.pop();
        ends && { finite.insert(shape) }
    }
}

struct Checker<'a> {
    spec: &'a Spec,
    faults: Vec<String>,
    /// The shapes that were searched for dynamic attributes, each in a collection or outside one.
    searched: HashSet<(String, bool)>,
}

impl Checker<'_> {
    /// The CLIs would convert the dynamic values in a collection to one type.
    fn dynamics(&mut self, owner: &str, attributes: &[Attribute], is_in_collection: bool) {
        for Attribute { name, r#type, .. } in attributes {
            let is_nested = is_in_collection || r#type.element().is_some();
            match r#type.innermost() {
                Type::Dynamic if is_nested => self.faults.push(format!(
                    "{owner}.{name} cannot be dynamic, as it is in a list, a set or a map"
                )),
                Type::Shape(shape) if !self.searched.insert((shape.clone(), is_nested)) => {}
                of if of.is_object() => {
                    self.dynamics(
                        &format!("{owner}.{name}"),
                        self.spec.attributes_of(of),
                        is_nested,
                    );
                }
                _ => {}
            }
        }
    }

    fn names<'n>(
        &mut self,
        owner: &str,
        names: impl Iterator<Item = &'n str>,
        is_valid: impl Fn(&str) -> bool,
    ) {
        let mut seen = HashSet::new();
        for name in names {
            if !is_valid(name) {
                self.faults.push(format!(
                    "`{name}` cannot be a name in {owner}: it is reserved, or not in snake_case"
                ));
            } else if !seen.insert(name) {
                self.faults
                    .push(format!("`{name}` is used twice in {owner}"));
            }
        }
    }

    fn attributes(&mut self, owner: &str, attributes: &[Attribute], reserved: &[&str]) {
        self.names(
            owner,
            attributes.iter().map(|attribute| attribute.name.as_str()),
            |name| names::is_attribute_name(name) && !reserved.contains(&name),
        );
        for attribute in attributes {
            let owner = format!("{owner}.{}", attribute.name);
            match attribute.r#type.innermost() {
                Type::Shape(name) if !self.spec.shapes.contains_key(name) => self.faults.push(
                    format!("{owner} has the shape `{name}`, which is not defined"),
                ),
                _ => self.attributes(&owner, attribute.children(), &[]),
            }
        }
    }

    fn mentions<'n>(
        &mut self,
        owner: &str,
        attributes: &[Attribute],
        names: impl IntoIterator<Item = &'n String>,
    ) {
        for name in names {
            if attributes.iter().all(|attribute| attribute.name != *name) {
                self.faults
                    .push(format!("{owner} has no attribute `{name}`"));
            }
        }
    }

    fn operation(&mut self, attributes: &[Attribute], operation: &Operation) {
        for parameter in &operation.parameters {
            let Source::Attribute(names) = &parameter.source else {
                continue;
            };
            if self.spec.attributes_along(attributes, names).count() < names.len() {
                self.faults.push(format!(
                    "{operation} takes `{}` from `{}`, which is not an attribute",
                    parameter.name,
                    names.join(".")
                ));
            }
        }
    }
}
