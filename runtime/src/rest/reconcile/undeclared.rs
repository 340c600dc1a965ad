//! Rule 6: the properties that are no attributes, which a write that replaces must send back.
//!
//! They ride on the read before the write, in each object that has any, as JSON text under a name
//! that no attribute can have. So they follow their object when list elements are paired.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};

use super::mask::{is_mask_text, names_secret};
use super::shape::Shape;
use crate::rest::table::{Field, Kind, Names, Undeclared};
use crate::rest::{lifted, wire};
use crate::value::Value;

pub const UNDECLARED: &str = "";

/// What a request's schema says of the undeclared properties of one object.
#[derive(Clone, Copy)]
pub struct Limits {
    pub allowed: Undeclared,
    pub withheld: Names,
    /// Where the request holds properties that are not at its top.
    pub moves: &'static [(Names, Names)],
}

impl Limits {
    fn of(field: &Field) -> Self {
        Self {
            allowed: field.undeclared,
            withheld: field.withheld,
            moves: &[],
        }
    }

    fn allow(self, name: &str, value: &Json) -> bool {
        !self.withheld.contains(&name)
            && match self.allowed {
                Undeclared::Allowed => true,
                Undeclared::Forbidden => false,
                Undeclared::Strings => value.is_string(),
                Undeclared::Numbers => value.is_number(),
                Undeclared::Booleans => value.is_boolean(),
                Undeclared::Arrays => value.is_array(),
                Undeclared::Objects => value.is_object(),
            }
    }
}

/// Adds to `object` the undeclared properties of `json`, from which it was decoded, except for
/// those that the server has `refused`.
pub fn attach(
    shape: Shape,
    object: &mut Value,
    json: &Json,
    limits: Limits,
    refused: &BTreeSet<String>,
) {
    let Some(properties) = json.as_object() else {
        return;
    };
    let left_behind = lifted::left_behind(shape.kind.fields(), limits.moves, json);
    let variants = shape
        .fields()
        .filter(|child| child.field.variant && !object.get(child.name()).is_null());
    let limits: Vec<_> = variants
        .map(|variant| Limits::of(variant.field))
        .chain([limits])
        .collect();
    let mut declared = BTreeSet::new();
    declare(shape.kind.fields(), &mut declared);
    for map in shape.fields().filter(|child| child.field.rest) {
        declared.extend(
            object
                .get(map.name())
                .entries()
                .keys()
                .map(|name| caseless(name)),
        );
    }

    let kept: Map<_, _> = properties
        .iter()
        .filter(|(name, _)| !declared.contains(&caseless(name)))
        .chain(&left_behind)
        .filter(|(name, _)| !refused.contains(*name))
        .filter(|(name, value)| limits.iter().all(|limits| limits.allow(name, value)))
        .filter_map(|(name, value)| {
            let is_secret = shape.sensitive || names_secret(name);
            Some((name.clone(), unmasked(value, is_secret)?))
        })
        .collect();
    attach_to_fields(shape, object, json, refused);
    if !kept.is_empty() {
        object.set(UNDECLARED, Json::Object(kept).to_string());
    }
}

/// The undeclared properties of `json` that hide a secret, and that an update could hold.
pub fn masked(shape: Shape, json: &Json, limits: Limits) -> Vec<&str> {
    let mut declared = BTreeSet::new();
    declare(shape.kind.fields(), &mut declared);
    let properties = json.as_object().into_iter().flatten();
    let masked = properties.filter(|(name, value)| {
        !declared.contains(&caseless(name))
            && limits.allow(name, value)
            && unmasked(value, names_secret(name)).as_ref() != Some(value)
    });
    masked.map(|(name, _)| name.as_str()).collect()
}

fn attach_to_fields(shape: Shape, object: &mut Value, json: &Json, refused: &BTreeSet<String>) {
    let Value::Object(entries) = object else {
        return;
    };
    for child in shape.fields() {
        match entries.get_mut(child.name()) {
            Some(variant) if child.field.variant => attach_to_fields(child, variant, json, refused),
            Some(map) if child.field.rest => attach_within(child, map, json, refused),
            Some(value) => attach_within(child, value, wire::property(child.field, json), refused),
            None => {}
        }
    }
}

fn attach_within(shape: Shape, value: &mut Value, json: &Json, refused: &BTreeSet<String>) {
    match (shape.kind, value) {
        _ if shape.kind.fields().is_empty() => {}
        (Kind::Object(_), object @ Value::Object(_)) => {
            attach(shape, object, json, Limits::of(shape.field), refused);
        }
        (_, Value::Object(entries)) => {
            for (key, entry) in entries {
                attach_within(shape.element(), entry, &json[key], refused);
            }
        }
        (_, Value::List(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                attach_within(shape.element(), item, &json[index], refused);
            }
        }
        _ => {}
    }
}

/// The properties that the fields stand for. One that is only spelled otherwise is most likely a
/// copy, which would contradict a new value.
fn declare(fields: &[Field], names: &mut BTreeSet<String>) {
    for field in fields {
        if field.variant {
            names.extend(field.tag.map(|(name, _)| caseless(name)));
            declare(field.kind.fields(), names);
        } else {
            names.insert(caseless(field.wire));
            names.extend(field.read_as.first().map(|name| caseless(name)));
        }
    }
}

/// A name in a form that is the same in snake case, kebab case and camel case. Other marks stay,
/// since `@type` is no copy of `type` and must be sent back.
fn caseless(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

fn unmasked(json: &Json, is_secret: bool) -> Option<Json> {
    match json {
        Json::String(text) if is_mask_text(text, is_secret) => None,
        Json::Array(items) => items.iter().map(|item| unmasked(item, is_secret)).collect(),
        Json::Object(properties) => {
            let kept = properties.iter().filter_map(|(name, value)| {
                Some((name, unmasked(value, is_secret || names_secret(name))?))
            });
            Some(kept.collect())
        }
        _ => Some(json.clone()),
    }
}

/// The undeclared properties that ride on one object.
pub fn properties(object: &Value) -> Map<String, Json> {
    let text = object.get(UNDECLARED).as_str();
    text.and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default()
}

/// The names of those in `value`, at any depth.
pub fn names(shape: Shape, value: &Value) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    if matches!(shape.kind, Kind::Object(_)) {
        found.extend(properties(value).into_iter().map(|(name, _)| name));
    }
    let items = value.items().iter().map(|item| (shape.element(), item));
    let entries = value.entries().iter();
    for (shape, part) in items.chain(entries.map(|(name, entry)| (shape.child(name), entry))) {
        found.extend(names(shape, part));
    }
    found
}
