//! `samples`: values that the server accepts, put in the terms of a resource's attributes.

use serde_json::{Map, Value as Json};

use super::config::ConfigFile;
use crate::base::problem::suggest;
use crate::spec::{Attribute, Flag, Mode, Names, Resource, Source, Spec, Type};

/// One for a create, and one for an update.
const MOST_SAMPLES: usize = 2;

/// Gives each resource its samples. What does not fit is recorded in `file` as an error.
pub fn apply(file: &ConfigFile, spec: &mut Spec) {
    for (operation, samples) in &file.config.samples {
        let steps = vec!["samples".to_owned(), operation.clone()];
        let owners: Vec<_> = (0..spec.resources.len())
            .filter(|index| key_of(&spec.resources[*index]).as_ref() == Some(operation))
            .collect();
        if owners.is_empty() {
            let known = spec.resources.iter().filter_map(key_of);
            file.reject(
                &["samples", operation],
                format!("no resource is read by `{operation}`"),
                suggest(
                    operation,
                    known,
                    "`tfsmith explain NAME` shows a resource's read",
                ),
            );
        }
        if samples.is_empty() || samples.len() > MOST_SAMPLES {
            file.reject(
                &["samples", operation],
                format!("`{operation}` has {} samples", samples.len()),
                "give one sample for a create, and optionally one for an update",
            );
        }
        for index in owners {
            let mut reader = Reader {
                file,
                spec,
                steps: steps.clone(),
            };
            let resource = &spec.resources[index];
            let texts = samples.iter().enumerate().map(|(position, sample)| {
                let values = reader.under(position, |reader| reader.sample(resource, sample));
                values.to_string()
            });
            spec.resources[index].samples = texts.collect();
        }
    }
}

/// A resource that nothing reads goes by its create.
pub fn key_of(resource: &Resource) -> Option<String> {
    let operation = resource.identity().or(resource.create.as_ref())?;
    Some(operation.to_string())
}

struct Reader<'a> {
    file: &'a ConfigFile,
    spec: &'a Spec,
    /// The keys that lead to the value that is being read.
    steps: Names,
}

impl<'a> Reader<'a> {
    fn under<T>(&mut self, step: impl ToString, read: impl FnOnce(&mut Self) -> T) -> T {
        self.steps.push(step.to_string());
        let outcome = read(self);
        self.steps.pop();
        outcome
    }

    fn reject(&self, message: impl ToString, remedy: impl ToString) {
        let steps: Vec<_> = self.steps.iter().map(String::as_str).collect();
        self.file.reject(&steps, message, remedy);
    }

    /// A body's properties, with the create's parameters among them.
    fn sample(&mut self, resource: &'a Resource, sample: &Map<String, Json>) -> Json {
        let mut properties = sample.clone();
        let mut parameters = Map::new();
        for parameter in resource.create.iter().flat_map(|create| &create.parameters) {
            if let Source::Attribute(names) = &parameter.source
                && let [name] = &names[..]
                && let Some(attribute) = self.spec.attribute_at(&resource.attributes, names)
                && let Some(value) = properties.shift_remove(&parameter.name)
            {
                let read = |reader: &mut Self| reader.value(&attribute.r#type, &value);
                parameters.insert(name.clone(), self.under(&parameter.name, read));
            }
        }
        parameters.extend(self.object(&resource.attributes, &properties));
        parameters.into()
    }

    fn object(
        &mut self,
        attributes: &'a [Attribute],
        properties: &Map<String, Json>,
    ) -> Map<String, Json> {
        let variant = self.variant(attributes, properties);
        let further = attributes
            .iter()
            .find(|a| a.has(Flag::Rest) && a.mode != Mode::Computed);
        let (mut values, mut rest) = (Map::new(), Map::new());
        for (property, value) in properties {
            let tag = variant.and_then(|variant| variant.tag.as_ref());
            match named(attributes, property) {
                Some(attribute) if attribute.mode != Mode::Computed => {
                    let read = |reader: &mut Self| reader.value(&attribute.r#type, value);
                    values.insert(attribute.name.clone(), self.under(property, read));
                }
                _ if tag.is_some_and(|tag| tag.property == *property) => {}
                _ if variant.is_some() => _ = rest.insert(property.clone(), value.clone()),
                _ => match further.filter(|map| !map.withheld.contains(property)) {
                    Some(map) => {
                        let of = map.r#type.element().unwrap_or(&Type::Json);
                        values.entry(&map.name).or_insert(Json::Null)[property] =
                            self.under(property, |reader| reader.value(of, value));
                    }
                    None => self.under(property, |reader| reader.refuse(attributes, property)),
                },
            }
        }
        if let Some(variant) = variant {
            let inner = self.object(self.spec.attributes_of(&variant.r#type), &rest);
            values.insert(variant.name.clone(), inner.into());
        }
        values
    }

    /// The variant that has these properties' tag, or else the most of them.
    fn variant(
        &self,
        attributes: &'a [Attribute],
        properties: &Map<String, Json>,
    ) -> Option<&'a Attribute> {
        let object = Json::from(properties.clone());
        let likeness = |variant: &Attribute| {
            let inner = self.spec.attributes_of(&variant.r#type);
            let known = properties.keys().filter(|key| named(inner, key).is_some());
            let is_tagged = variant.tag.as_ref().is_some_and(|tag| tag.marks(&object));
            (is_tagged, known.count())
        };
        let variants = attributes.iter().filter(|a| a.has(Flag::Variant));
        variants
            .rev()
            .max_by_key(|variant| likeness(variant))
            .filter(|variant| likeness(variant) != (false, 0))
    }

    fn refuse(&self, attributes: &[Attribute], property: &str) {
        if named(attributes, property).is_some() {
            return self.reject(
                format!("`{property}` is set by the server"),
                "leave it out of the sample",
            );
        }
        let inputs = attributes.iter().filter(|a| a.mode != Mode::Computed);
        self.reject(
            format!("the resource accepts no property `{property}` here"),
            suggest(
                property,
                inputs.map(Attribute::wire_name),
                "use the document's names, without any envelope",
            ),
        );
    }

    fn value(&mut self, of: &'a Type, value: &Json) -> Json {
        match (of, value) {
            (_, Json::Null) | (Type::Json | Type::Dynamic, _) => value.clone(),
            (Type::List(element) | Type::Set(element), Json::Array(items)) => items
                .iter()
                .enumerate()
                .map(|(index, item)| self.under(index, |reader| reader.value(element, item)))
                .collect(),
            (Type::Map(element), Json::Object(entries)) => entries
                .iter()
                .map(|(key, entry)| (key, self.under(key, |reader| reader.value(element, entry))))
                .collect(),
            (Type::Object(_) | Type::Shape(_), Json::Object(properties)) => {
                self.object(self.spec.attributes_of(of), properties).into()
            }
            (_, Json::String(_)) if of.in_terraform() == "string" => value.clone(),
            (_, Json::Number(_)) if of.in_terraform() == "number" => value.clone(),
            (Type::Bool, Json::Bool(_)) => value.clone(),
            // YAML's `1.10` would not stay as written, so only whole numbers are taken for text.
            (Type::String, Json::Number(number)) if number.is_u64() => number.as_str().into(),
            _ => {
                self.reject(
                    format!("this value should be of type {}", of.in_terraform()),
                    "correct the value, and put quotes around a string",
                );
                Json::Null
            }
        }
    }
}

fn named<'a>(attributes: &'a [Attribute], property: &str) -> Option<&'a Attribute> {
    let is_property = |attribute: &&Attribute| {
        ![Flag::Variant, Flag::Rest, Flag::WriteOnly, Flag::Local]
            .iter()
            .any(|flag| attribute.has(*flag))
    };
    attributes
        .iter()
        .filter(is_property)
        .find(|attribute| attribute.wire_name() == property)
}
