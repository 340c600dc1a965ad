//! Reads the API's JSON as attributes. Responses are read leniently.

use std::borrow::Cow;

use serde_json::Value as Json;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::reconcile::Shape;
use super::table::{Field, Kind, Mode, Operation};
use crate::provider::secrets;
use crate::value::Value;

/// The most values in one object, or in one row of a list.
pub const MOST_VALUES: usize = 250_000;

/// What [`nulls`] has for an attribute that the read shows as null.
pub static SHOWN_AS_NULL: Value = Value::Bool(true);

/// A property whose value cannot be taken for its documented type.
pub struct Misfit {
    pub field: &'static Field,
    pub expected: &'static str,
    pub found: &'static str,
}

/// Reads an answer. Where several variants of a union fit equally well, all are filled in, and
/// reconciling chooses among them.
pub fn decode(shape: Shape, json: &Json, misfits: &mut Vec<Misfit>) -> Value {
    let value = match (shape.kind, json) {
        (_, Json::Null) => Some(Value::Null),
        (Kind::Json, Json::String(text)) if shape.field.takes_text && literal(text) == *json => {
            Some(text.as_str().into())
        }
        (kind, Json::String(path)) if shape.field.last_segment => {
            scalar(kind, &path.rsplit('/').next().into())
        }
        (Kind::Dynamic, _) => Some(tree(json)),
        (Kind::Json | Kind::Any, _) => Some(sorted(json.clone()).to_string().into()),
        (Kind::Object(_), Json::Object(_)) => Some(object(shape, json, misfits)),
        (Kind::Map(_), Json::Object(entries)) => {
            Some(Value::object(entries.iter().map(|(key, entry)| {
                (nfc(key), decode(shape.element(), entry, misfits))
            })))
        }
        (Kind::List(_) | Kind::Set(_), Json::Array(items)) => Some(
            items
                .iter()
                .map(|item| decode(shape.element(), item, misfits))
                .collect(),
        ),
        (Kind::Object(_) | Kind::Map(_) | Kind::List(_) | Kind::Set(_), _) => None,
        (kind, Json::Object(properties)) => {
            let mut names = shape.field.reference.into_iter().chain(["id"]);
            names.find_map(|name| scalar(kind, properties.get(name)?))
        }
        (kind, _) => scalar(kind, json),
    };
    if shape.sensitive {
        value.iter().for_each(secrets::conceal_value);
    }
    value.unwrap_or_else(|| {
        // Some languages cannot tell one kind of nothing from another.
        if !is_blank(json) {
            misfits.push(Misfit {
                field: shape.field,
                expected: kind_name(shape.kind),
                found: type_name(json),
            });
        }
        Value::Null
    })
}

/// A value of no declared type. Terraform would not find a key that is in another normal form.
pub fn tree(json: &Json) -> Value {
    match json {
        Json::Array(items) => items.iter().map(tree).collect(),
        Json::Object(entries) => {
            Value::object(entries.iter().map(|(key, entry)| (nfc(key), tree(entry))))
        }
        _ => json.into(),
    }
}

/// A tree like the decoded object's, with `true` for each attribute that `json` shows as null.
pub fn nulls(shape: Shape, json: &Json) -> Value {
    match (shape.kind, json) {
        _ if shape.kind.fields().is_empty() => Value::Null,
        (Kind::Object(_), _) => Value::object(shape.fields().filter_map(|child| {
            let (last, path) = child
                .field
                .read_as
                .split_last()
                .unwrap_or((&child.field.wire, &[]));
            let inner = match at(json, path).get(last) {
                _ if child.field.variant => nulls(child, json),
                Some(Json::Null) => SHOWN_AS_NULL.clone(),
                inner => nulls(child, inner?),
            };
            Some((child.name(), inner))
        })),
        (_, Json::Array(items)) => items
            .iter()
            .map(|item| nulls(shape.element(), item))
            .collect(),
        (_, Json::Object(entries)) => Value::object(
            entries
                .iter()
                .map(|(key, entry)| (nfc(key), nulls(shape.element(), entry))),
        ),
        _ => Value::Null,
    }
}

pub fn scalar(kind: Kind, json: &Json) -> Option<Value> {
    let text = text(json)?;
    match kind {
        Kind::Bool => match text.to_ascii_lowercase().as_str() {
            "true" | "1" => Some(true.into()),
            "false" | "0" => Some(false.into()),
            _ => None,
        },
        Kind::Integer | Kind::Number | Kind::Float32 | Kind::Float64 => {
            text.trim().parse().ok().map(Value::Number)
        }
        _ => Some(text.into()),
    }
}

fn object(shape: Shape, json: &Json, misfits: &mut Vec<Misfit>) -> Value {
    let variants = || shape.fields().filter(|child| child.field.variant);
    let best = variants().filter_map(|variant| fit(variant, json)).max();
    Value::object(shape.fields().map(|child| {
        let value = match child.field {
            Field { variant: true, .. } if best.is_some() && fit(child, json) == best => {
                object(child, json, misfits)
            }
            Field { variant: true, .. }
            | Field {
                parameter: true, ..
            } => Value::Null,
            Field { rest: true, .. } => rest(shape, child, json),
            field => decode(child, property(field, json), misfits),
        };
        (child.name(), value)
    }))
}

/// The properties that are left for a map. The server's own extras may be of any type, and those
/// that do not fit it stay undeclared.
fn rest(parent: Shape, map: Shape, json: &Json) -> Value {
    let is_further =
        |name: &str| !map.field.withheld.contains(&name) && !declares(parent.kind.fields(), name);
    let properties = json.as_object().into_iter().flatten();
    let entries = properties.filter_map(|(name, json)| {
        let fits = match map.element().kind {
            Kind::String | Kind::DateTime => json.is_string(),
            _ => true,
        };
        let value =
            (fits && is_further(name)).then(|| decode(map.element(), json, &mut Vec::new()));
        Some((nfc(name), value.filter(|value| !value.is_null())?))
    });
    let further = Value::object(entries);
    if further.entries().is_empty() {
        Value::Null
    } else {
        further
    }
}

pub fn property<'a>(field: &Field, json: &'a Json) -> &'a Json {
    if field.read_as.is_empty() {
        &json[field.wire]
    } else {
        at(json, field.read_as)
    }
}

/// How well a variant explains an object: by its tag, then by the properties that it knows.
fn fit(variant: Shape, json: &Json) -> Option<(bool, bool, usize)> {
    let tag = variant
        .field
        .tag
        .and_then(|(name, tag)| Some((text(&json[name])?, text(&literal(tag))?)));
    if tag
        .as_ref()
        .is_some_and(|(found, tag)| !found.eq_ignore_ascii_case(tag))
    {
        return None;
    }
    let present = |field: &Field| !property(field, json).is_null();
    let fields = variant.kind.fields();
    let complete = fields
        .iter()
        .all(|f| f.mode != Mode::Required || f.unread || f.variant || present(f));
    let known = fields.iter().filter(|field| present(field)).count();
    (tag.is_some() || known > 0).then_some((tag.is_some(), complete, known))
}

/// Whether the fields know a property of this name.
pub fn declares(fields: &[Field], name: &str) -> bool {
    fields.iter().any(|field| match field.variant {
        true => {
            field.tag.is_some_and(|(tag, _)| tag == name) || declares(field.kind.fields(), name)
        }
        false => *field.read_as.first().unwrap_or(&field.wire) == name,
    })
}

/// About how many values JSON text has within `deepest` levels, found without parsing it.
pub fn count_values(text: &[u8], deepest: usize) -> usize {
    let (mut count, mut depth, mut in_string, mut is_escaped) = (0, 0_usize, false, false);
    for byte in text {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => {
                depth += 1;
                count += usize::from(depth <= deepest);
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => count += usize::from(depth <= deepest),
            _ => {}
        }
    }
    count
}

/// A parsed value takes up to hundreds of bytes, however short its text.
pub fn has_too_many_values(text: &[u8]) -> bool {
    text.len() > MOST_VALUES && count_values(text, usize::MAX) > MOST_VALUES
}

pub fn too_many_values() -> String {
    format!("The response is too large. The limit is {MOST_VALUES} values in one object.")
}

/// With the keys of each object in order. They always are in a built provider, but where tfsmith
/// serves one, serde_json keeps them as they came, and the two must behave alike.
pub fn sorted(mut json: Json) -> Json {
    json.sort_all_objects();
    json
}

/// JSON from its text. Text that is not JSON is a string.
pub fn literal(text: &str) -> Json {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

/// The value that `names` lead to, or null. A number steps into an array.
pub fn at<'a>(json: &'a Json, names: &[&str]) -> &'a Json {
    names
        .iter()
        .fold(json, |json, name| match name.parse::<usize>() {
            Ok(index) if json.is_array() => &json[index],
            _ => &json[*name],
        })
}

/// A response's body without its envelope. A server that sends none is taken as it is.
pub fn content<'a>(operation: &Operation, body: &'a Json) -> &'a Json {
    match operation.response_envelope.first() {
        Some(name) if body.get(name).is_some() || (*name == "0" && body.is_array()) => {
            at(body, operation.response_envelope)
        }
        _ => body,
    }
}

/// Text in the Unicode normal form in which Terraform keeps all strings.
pub fn nfc(text: &str) -> Cow<'_, str> {
    if is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

pub fn text(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}

/// Whether a value is null, or an empty string, array or object.
pub fn is_blank(json: &Json) -> bool {
    match json {
        Json::Null => true,
        Json::String(text) => text.is_empty(),
        Json::Array(items) => items.is_empty(),
        Json::Object(properties) => properties.is_empty(),
        _ => false,
    }
}

pub fn type_name(json: &Json) -> &'static str {
    match json {
        Json::Null => "nothing",
        Json::Bool(_) => "a boolean",
        Json::Number(_) => "a number",
        Json::String(_) => "a string",
        Json::Array(_) => "an array",
        Json::Object(_) => "an object",
    }
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "a boolean",
        Kind::Integer | Kind::Number | Kind::Float32 | Kind::Float64 => "a number",
        Kind::List(_) | Kind::Set(_) => "an array",
        Kind::Map(_) | Kind::Object(_) => "an object",
        _ => "a string",
    }
}
