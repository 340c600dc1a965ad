//! Nested JSON as the flat pairs of a form or a query.

use serde_json::Value as Json;

use crate::rest::wire;

/// Objects become `name[key]`. Null and an empty list become an empty value, which is how a form
/// clears one.
pub fn flatten(name: &str, json: &Json, indexed: bool, pairs: &mut Vec<(String, String)>) {
    match json {
        Json::Object(properties) => {
            for (key, value) in properties {
                let name = if name.is_empty() {
                    key.clone()
                } else {
                    format!("{name}[{key}]")
                };
                flatten(&name, value, indexed, pairs);
            }
        }
        Json::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                match indexed || item.is_object() || item.is_array() {
                    true => flatten(&format!("{name}[{index}]"), item, indexed, pairs),
                    false => flatten(name, item, indexed, pairs),
                }
            }
        }
        _ => pairs.push((name.to_owned(), wire::text(json).unwrap_or_default())),
    }
}

pub fn encode(json: &Json, indexed: bool) -> String {
    let mut pairs = Vec::new();
    flatten("", json, indexed, &mut pairs);
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish()
}
