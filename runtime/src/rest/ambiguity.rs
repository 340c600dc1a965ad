//! Strings that may not be sent as their writer meant, where a value may be a string or JSON.
//!
//! Terraform gives a string of JSON the same text for `true`, `"true"` and `jsonencode(true)`.
//! Only values that are new are checked, so a configuration that has been applied stays quiet.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::table::{Field, Kind};
use super::wire;
use crate::provider::{Context, Diagnostic};
use crate::value::{Number, Path, Step, Value};

/// Reports the strings of `config` that are ambiguous, and that `prior` does not have.
pub fn check(context: &Context, fields: &'static [Field], config: &Value, prior: &Value) {
    let applied = strings(fields, prior).into_iter();
    let applied: HashSet<_> = applied.map(|old| (old.field.name, old.text)).collect();
    for found in strings(fields, config) {
        if !applied.contains(&(found.field.name, found.text)) {
            found.report(context);
        }
    }
}

/// A string in an attribute that takes both plain strings and other values.
struct Found<'a> {
    field: &'static Field,
    path: Path,
    text: &'a str,
}

impl Found<'_> {
    /// The messages quote no value, as it may be a secret.
    fn report(&self, context: &Context) {
        let Self { field, path, text } = self;
        let json = wire::literal(text);
        let about = |summary: &str, detail: String| {
            Diagnostic::new(summary).detail(detail).at(path.clone())
        };
        if matches!(field.kind, Kind::Dynamic) {
            if json.is_object() || json.is_array() {
                context.warn(about(
                    "JSON text is sent as a string",
                    format!("`{path}` can be a string, so its text is not decoded. To send {}, write the value without `jsonencode`.", wire::type_name(&json)),
                ));
            }
            return;
        }
        let sent = match &json {
            Json::Null => "null",
            Json::Bool(_) | Json::Number(_) => wire::type_name(&json),
            _ => return,
        };
        // Neither a number in HCL nor `jsonencode` gives text such as `1.10` or `1e3`.
        let is_respelled =
            (text.trim().parse::<Number>()).is_ok_and(|n| n.to_string() != text.trim());
        // Outside a collection the attribute is a string only to keep its published behaviour.
        let is_in_collection =
            (path.steps().iter()).any(|step| !matches!(step, Step::Attribute(_)));
        if is_respelled && is_in_collection {
            context.error(about(
                "A string would be sent as a number with other digits",
                format!("`{path}` is a string of JSON, and its text reads as a number. To send a string, put `jsonencode` around it, as in `jsonencode(\"1.10\")`. To send a number, leave out the quotes."),
            ));
        } else {
            context.warn(about(
                "A string of JSON is not sent as a string",
                format!("`{path}` is sent as {sent}. If that is meant, nothing needs to change. To send a string, put `jsonencode` around it, as in `jsonencode(\"true\")`."),
            ));
        }
    }
}

fn strings<'a>(fields: &'static [Field], object: &'a Value) -> Vec<Found<'a>> {
    let mut found = Vec::new();
    in_object(fields, object, &Path::ROOT, &mut found);
    found
}

fn in_object<'a>(
    fields: &'static [Field],
    object: &'a Value,
    path: &Path,
    found: &mut Vec<Found<'a>>,
) {
    // A URL carries no types, and no state says whether a write-only value is new.
    let checked = fields.iter().filter(|field| {
        (field.takes_text || !field.kind.fields().is_empty())
            && !field.parameter
            && !field.write_only
    });
    for field in checked {
        let path = path.attribute(field.name);
        in_value(field, field.kind, object.get(field.name), path, found);
    }
}

fn in_value<'a>(
    field: &'static Field,
    kind: Kind,
    value: &'a Value,
    path: Path,
    found: &mut Vec<Found<'a>>,
) {
    match (kind, value) {
        (Kind::Json | Kind::Dynamic, Value::String(text)) => {
            found.push(Found { field, path, text })
        }
        (Kind::Object(fields), Value::Object(_)) => in_object(fields, value, &path, found),
        (Kind::List(element) | Kind::Set(element), Value::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                in_value(field, *element, item, path.index(index), found);
            }
        }
        (Kind::Map(element), Value::Object(entries)) => {
            for (key, entry) in entries {
                in_value(field, *element, entry, path.key(key), found);
            }
        }
        _ => {}
    }
}
