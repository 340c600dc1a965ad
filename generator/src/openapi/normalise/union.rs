//! `oneOf`, `anyOf` and discriminators.

use std::mem::discriminant;
use std::rc::Rc;

use serde_json::Value as Json;

use super::loose::{is_set, listed};
use super::{Api, Form, Handle, Object, Schema, Variant};
use crate::openapi::load::{self, address};

const MOST_VARIANTS: usize = 512;

impl<'d> Api<'d> {
    /// A node's alternatives without those that stand for no value, and whether null is one.
    pub(super) fn alternatives(&self, node: &'d Json) -> (Vec<&'d Json>, bool) {
        let written = ["oneOf", "anyOf"]
            .iter()
            .find_map(|key| node.get(key)?.as_array());
        let mut nullable = false;
        let kept = written.into_iter().flatten().filter(|alternative| {
            let target = load::follow(&self.document.tree, alternative).unwrap_or(alternative);
            let only = |value: Json| {
                target["enum"]
                    .as_array()
                    .is_some_and(|choices| choices[..] == [value])
            };
            let is_null = target
                .get("type")
                .is_some_and(|name| name == "null" || name.is_null())
                || target.get("const").is_some_and(Json::is_null)
                || only(Json::Null)
                || is_set(&target["nullable"])
                    && target.as_object().is_some_and(|keys| keys.len() == 1);
            nullable |= is_null;
            // In a form, the empty string is how any type is unset.
            !is_null && !only("".into())
        });
        (kept.collect(), nullable)
    }

    pub(super) fn has_empty_alternative(&self, node: &'d Json) -> bool {
        ["oneOf", "anyOf"]
            .iter()
            .filter_map(|key| node.get(key)?.as_array())
            .flatten()
            .filter_map(|alternative| load::follow(&self.document.tree, alternative))
            .any(|target| {
                let mut choices = listed(&target["enum"]).iter().chain([&target["const"]]);
                choices.any(|choice| choice == "") || target["maxLength"] == 0
            })
    }

    /// Refines `schema` by the first union among its parts.
    pub(super) fn read_unions(&self, parts: &[&'d Json], schema: &mut Schema<'d>) {
        let is_part = |node: &Json| {
            load::follow(&self.document.tree, node)
                .is_some_and(|node| parts.iter().any(|part| std::ptr::eq(*part, node)))
        };
        let discriminator = parts.iter().find_map(|part| part.get("discriminator"));
        let unions = parts.iter().map(|part| match self.alternatives(part).0 {
            none if none.is_empty() => self.subtypes(part),
            some => some,
        });
        // A variant that inherits from its own union is that variant, not the union again.
        let mut unions =
            unions.filter(|nodes| nodes.len() > 1 && !nodes.iter().any(|node| is_part(node)));
        let Some(nodes) = unions.find(|nodes| !nodes.iter().all(|node| only_constrains(node)))
        else {
            return;
        };
        let members: Vec<_> = nodes
            .into_iter()
            .map(|node| (Handle::of(node), self.schema(&Handle::of(node))))
            .collect();
        schema.nullable |= members.iter().any(|(_, member)| member.nullable);

        let (scalars, others): (Vec<_>, Vec<_>) = members
            .iter()
            .map(|(_, member)| member)
            .partition(|member| member.is_scalar());
        let is_expansion =
            |member: &&Rc<Schema<'d>>| self.all_properties(member).contains_key("id");
        if others.iter().all(is_expansion)
            && let Some(form) = common_form(&scalars)
        {
            schema.form = form;
            schema.expands = (!others.is_empty()).then_some("id");
            if schema.choices.is_empty()
                && others.is_empty()
                && scalars.iter().all(|member| !member.choices.is_empty())
            {
                schema.choices = scalars
                    .iter()
                    .flat_map(|member| member.choices.iter().cloned())
                    .collect();
            }
        } else if members.iter().all(|(_, member)| member.object().is_some()) {
            let mut object = schema.object().cloned().unwrap_or_default();
            object.required.extend(
                parts
                    .iter()
                    .filter_map(|part| part["required"].as_array())
                    .flatten()
                    .filter_map(Json::as_str)
                    .map(str::to_owned),
            );
            object.variants = self.variants(&members, discriminator);
            schema.form = Form::Object(object);
        } else if members
            .iter()
            .all(|(_, member)| matches!(member.form, Form::Array(_)))
        {
            schema.form = Form::Array(Handle::default());
        } else if matches!(schema.form, Form::Any) {
            schema.form = Form::Mixed(members.into_iter().map(|(handle, _)| handle).collect());
        }
    }

    /// The definitions that extend a schema which has a discriminator but lists no alternatives.
    fn subtypes(&self, base: &'d Json) -> Vec<&'d Json> {
        let Some(discriminator) = base.get("discriminator") else {
            return Vec::new();
        };
        let tree = &self.document.tree;
        let mut found: Vec<_> = self
            .mapping(discriminator)
            .map(|(_, node)| node)
            .filter(|node| !std::ptr::eq(*node, base))
            .collect();
        if found.is_empty() {
            let is_base =
                |part| load::follow(tree, part).is_some_and(|part| std::ptr::eq(part, base));
            let extends = |node: &&'d Json| {
                node["allOf"]
                    .as_array()
                    .is_some_and(|parts| parts.iter().any(is_base))
            };
            found.extend(self.definitions().map(|(_, node)| node).filter(extends));
        }
        let mut seen = std::collections::HashSet::new();
        found.retain(|node| seen.insert(address(node)));
        found
    }

    fn mapping(&self, discriminator: &'d Json) -> impl Iterator<Item = (&'d String, &'d Json)> {
        discriminator["mapping"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(value, reference)| {
                let reference = reference.as_str()?;
                let node = load::target(&self.document.tree, reference)
                    .or_else(|| self.named_schema(reference))?;
                Some((value, load::follow(&self.document.tree, node)?))
            })
    }

    fn variants(
        &self,
        members: &[(Handle<'d>, Rc<Schema<'d>>)],
        discriminator: Option<&'d Json>,
    ) -> Vec<Variant<'d>> {
        let objects: Vec<_> = members
            .iter()
            .filter_map(|(_, member)| member.object())
            .collect();
        let declared = discriminator.and_then(|d| d.as_str().or(d["propertyName"].as_str()));
        let property = declared.or_else(|| self.evident_discriminator(&objects));
        let mapping: Vec<_> = discriminator
            .into_iter()
            .flat_map(|d| self.mapping(d))
            .collect();
        let mut variants = Vec::new();
        for (index, ((handle, member), object)) in members.iter().zip(&objects).enumerate() {
            if object.properties.is_empty() && !object.variants.is_empty() {
                variants.extend(object.variants.iter().cloned());
                continue;
            }
            let node = handle
                .node()
                .and_then(|node| load::follow(&self.document.tree, node));
            let is_member = |other: &Json| node.is_some_and(|node| std::ptr::eq(node, other));
            let name = handle
                .node()
                .and_then(|node| self.document.name_of(node["$ref"].as_str()?))
                .or_else(|| member.name.clone());
            let name = name.or_else(|| {
                self.definitions()
                    .find(|(_, other)| is_member(other))
                    .map(|(name, _)| name.clone())
            });

            let mut values: Vec<Json> = mapping
                .iter()
                .filter(|(_, other)| is_member(other))
                .map(|(value, _)| value.as_str().into())
                .collect();
            if let (true, Some(property)) = (values.is_empty(), property) {
                let implied = name.as_deref().filter(|_| declared.is_some());
                values.extend(self.unmapped_tag(object, property, implied));
            }
            let title = node
                .and_then(|node| node["title"].as_str())
                .map(str::to_owned);
            let name = name
                .or(title)
                .or_else(|| distinctive_property(object, &objects))
                .unwrap_or_else(|| format!("option_{}", index + 1));
            if values.is_empty() {
                variants.push(Variant {
                    name: name.clone(),
                    tag: None,
                    schema: handle.clone(),
                });
            }
            variants.extend(values.into_iter().map(|value| {
                Variant {
                    name: value
                        .as_str()
                        .map(str::to_owned)
                        .or_else(|| member.name.clone())
                        .unwrap_or_else(|| format!("{}_{value}", property.unwrap_or_default())),
                    tag: property.map(|property| (property.to_owned(), value)),
                    schema: handle.clone(),
                }
            }));
        }
        variants.truncate(MOST_VARIANTS);
        variants
    }

    /// The tag of a variant that no mapping lists: its only choice, or else the name that a
    /// discriminator implies.
    fn unmapped_tag(
        &self,
        object: &Object<'d>,
        property: &str,
        name: Option<&str>,
    ) -> Option<Json> {
        let mut choices = self.choices_of(object, property);
        if choices.len() == 1 {
            return choices.pop();
        }
        let name = Json::from(name?);
        (choices.is_empty() || choices.contains(&name)).then_some(name)
    }

    /// A property that every variant fixes to a value of its own.
    fn evident_discriminator(&self, objects: &[&Object<'d>]) -> Option<&'d str> {
        objects
            .first()?
            .properties
            .keys()
            .copied()
            .find(|property| {
                let values: Vec<_> = objects
                    .iter()
                    .map(|object| self.choices_of(object, property))
                    .collect();
                values
                    .iter()
                    .enumerate()
                    .all(|(index, list)| list.len() == 1 && !values[..index].contains(list))
            })
    }

    fn choices_of(&self, object: &Object<'d>, property: &str) -> Vec<Json> {
        object
            .properties
            .get(property)
            .map(|handle| self.schema(handle).choices.clone())
            .unwrap_or_default()
    }
}

/// An alternative such as `{required: [a]}`, which describes no value of its own.
fn only_constrains(node: &Json) -> bool {
    [
        "$ref",
        "properties",
        "items",
        "additionalProperties",
        "enum",
        "const",
        "allOf",
        "oneOf",
        "anyOf",
    ]
    .iter()
    .all(|key| node.get(key).is_none())
        && node.get("type").is_none_or(|name| name == "object")
}

fn common_form<'d>(scalars: &[&Rc<Schema<'d>>]) -> Option<Form<'d>> {
    let first = &scalars.first()?.form;
    if scalars
        .iter()
        .all(|member| discriminant(&member.form) == discriminant(first))
    {
        return Some(first.clone());
    }
    scalars
        .iter()
        .all(|member| matches!(member.form, Form::Integer | Form::Number))
        .then_some(Form::Number)
}

/// A property that no other variant has, preferably a required one.
fn distinctive_property(object: &Object, all: &[&Object]) -> Option<String> {
    let own = object.properties.keys().filter(|name| {
        all.iter()
            .filter(|other| other.properties.contains_key(**name))
            .count()
            == 1
    });
    own.min_by_key(|name| !object.required.contains(**name))
        .map(|name| (*name).to_owned())
}
