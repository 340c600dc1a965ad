//! Writes attributes as the API's JSON.

use serde_json::Value as Json;

use super::reconcile::{Shape, undeclared};
use super::table::{Kind, Mode};
use super::{lifted, wire};
use crate::value::Value;

/// Writes what [`super::reconcile::outgoing`] chose to send.
pub fn encode(shape: Shape, value: &Value) -> Json {
    match (shape.kind, value) {
        (Kind::Json, Value::String(text)) => wire::literal(text),
        (Kind::Object(_), Value::Object(entries)) => {
            let mut properties = undeclared::properties(value);
            let present = shape
                .fields()
                .filter_map(|child| Some((child, entries.get(child.name())?)));
            for (child, value) in present {
                if child.field.rest {
                    let is_further = |name: &String| !child.field.withheld.contains(&&**name);
                    if let Json::Object(further) = encode(child, value) {
                        properties.extend(further.into_iter().filter(|(name, _)| is_further(name)));
                    }
                } else if !child.field.variant {
                    lifted::place(&mut properties, child.field, encode(child, value));
                } else if let Json::Object(inner) = encode(child, value) {
                    properties.extend(inner);
                    properties.extend(
                        child
                            .field
                            .tag
                            .map(|(name, tag)| (name.to_owned(), wire::literal(tag))),
                    );
                } else {
                    // The variant that a merge leaves behind.
                    for field in child.kind.fields().iter().filter(|field| {
                        field.mode != Mode::Computed && !field.write_only && !field.local
                    }) {
                        properties.entry(field.wire).or_insert(Json::Null);
                    }
                }
            }
            Json::Object(properties)
        }
        (_, Value::Object(entries)) => entries
            .iter()
            .map(|(key, entry)| (key, encode(shape.element(), entry)))
            .collect(),
        (_, Value::List(items)) => items
            .iter()
            .map(|item| encode(shape.element(), item))
            .collect(),
        _ => value.into(),
    }
}
