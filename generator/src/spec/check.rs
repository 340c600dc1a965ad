//! Reads a specification that came from a file. Its names become paths and Rust identifiers, so
//! nothing in it is trusted.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value as Json;

use super::{Attribute, FORMAT_VERSION, Operation, Source, Spec, Type};
use crate::base::names;
use crate::base::problem::{Problem, Problems, Result};
use crate::base::text::format::deserialize;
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
    if tree["version"] != FORMAT_VERSION {
        let message = format!(
            "has format version {}, and this tfsmith reads {FORMAT_VERSION}",
            tree["version"]
        );
        return Err(Problem::new(
            text.place(&["version"]),
            message,
            "use the tfsmith that wrote it, or a newer one",
        )
        .into());
    }
    let spec: Spec = deserialize(text, tree)?;
    spec.check(text)?;
    Ok(spec)
}

impl Spec {
    pub(crate) fn check(&self, text: &Text) -> Result<()> {
        let mut checker = Checker {
            spec: self,
            faults: Vec::new(),
        };
        checker
            .faults
            .extend(names::provider_name_fault(&self.provider.name));
        let settings: Vec<_> = self
            .provider
            .settings
            .iter()
            .map(|setting| setting.attribute.clone())
            .collect();
        checker.attributes("the provider", &settings, &names::RESERVED_IN_PROVIDER);
        checker.names(
            "resources",
            self.resources.iter().map(|resource| &resource.name),
            names::is_type_name,
        );
        checker.names(
            "data sources",
            self.data_sources.iter().map(|source| &source.name),
            names::is_type_name,
        );
        checker.names("shapes", self.shapes.keys(), names::is_type_name);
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
        for resource in &self.resources {
            checker.attributes(
                &resource.name,
                &resource.attributes,
                &names::RESERVED_IN_RESOURCE,
            );
            let operations = [
                &resource.create,
                &resource.read,
                &resource.update,
                &resource.delete,
                &resource.before_delete,
                &resource.after_delete,
            ];
            operations
                .into_iter()
                .flatten()
                .for_each(|operation| checker.operation(&resource.attributes, operation));
            let named = resource.unique_by.iter().chain(&resource.key_follows);
            let named = named.chain(
                resource
                    .attachment
                    .iter()
                    .filter_map(|attachment| attachment.shown.first()),
            );
            checker.mentions(&resource.name, &resource.attributes, named);
        }
        for list in self
            .resources
            .iter()
            .filter_map(|resource| resource.list.as_ref())
        {
            checker.attributes(&list.read.to_string(), &list.arguments, &[]);
            checker.operation(&list.arguments, &list.read);
        }
        checker.names(
            "ephemeral resources",
            self.ephemeral_resources.iter().map(|lease| &lease.name),
            names::is_type_name,
        );
        for lease in &self.ephemeral_resources {
            checker.attributes(
                &lease.name,
                &lease.attributes,
                names::reserved_in_data_source(),
            );
            [&lease.open]
                .into_iter()
                .chain(&lease.renew)
                .chain(&lease.close)
                .for_each(|operation| checker.operation(&lease.attributes, operation));
        }
        checker.names(
            "actions",
            self.actions.iter().map(|action| &action.name),
            names::is_type_name,
        );
        for action in &self.actions {
            checker.attributes(&action.name, &action.attributes, &[]);
            checker.operation(&action.attributes, &action.invoke);
        }
        for source in &self.data_sources {
            checker.attributes(
                &source.name,
                &source.attributes,
                names::reserved_in_data_source(),
            );
            source
                .read
                .iter()
                .for_each(|operation| checker.operation(&source.attributes, operation));
            if let Some(lookup) = &source.lookup {
                checker.operation(&source.attributes, &lookup.list);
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
}

impl Checker<'_> {
    fn names<'n>(
        &mut self,
        owner: &str,
        names: impl Iterator<Item = &'n String>,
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
            attributes.iter().map(|attribute| &attribute.name),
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
            let step = |within: &'_ [Attribute], name: &String| {
                within.iter().position(|attribute| attribute.name == *name)
            };
            let found = names.iter().try_fold(attributes, |within, name| {
                Some(self.spec.attributes_of(&within[step(within, name)?].r#type))
            });
            if found.is_none() {
                self.faults.push(format!(
                    "{operation} takes `{}` from `{}`, which is not an attribute",
                    parameter.name,
                    names.join(".")
                ));
            }
        }
    }
}
