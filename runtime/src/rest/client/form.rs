//! Nested JSON as the flat pairs of a form or a query.

use serde_json::Value as Json;

use crate::rest::table::{Part, PartKind};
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

/// A list's elements, or an object's keys and values, as one text.
///
/// An element that holds the separator is refused, since the server would store it as two.
pub fn join(name: &str, json: &Json, separator: &str) -> Result<String, String> {
    let text = |value: &Json| wire::text(value).unwrap_or_else(|| value.to_string());
    let pieces: Vec<String> = match json {
        Json::Null => Vec::new(),
        Json::Array(items) => items
            .iter()
            .filter(|item| !item.is_null())
            .map(text)
            .collect(),
        Json::Object(properties) => properties
            .iter()
            .filter(|(_, value)| !value.is_null())
            .flat_map(|(key, value)| [key.clone(), text(value)])
            .collect(),
        _ => return Ok(text(json)),
    };
    if pieces.iter().any(|piece| piece.contains(separator)) {
        return Err(format!(
            "An element of `{name}` contains {separator:?}, which the API uses to separate elements. Remove that character."
        ));
    }
    Ok(pieces.join(separator))
}

/// Each element of a list goes under the list's name, and each property of an object under its own.
pub fn explode(name: &str, json: &Json, pairs: &mut Vec<(String, String)>) {
    flatten(if json.is_object() { "" } else { name }, json, false, pairs);
}

pub fn encode(parts: &[Part], json: &Json, indexed: bool) -> Result<String, String> {
    let mut pairs = Vec::new();
    for (name, value) in json.as_object().into_iter().flatten() {
        let part = parts.iter().find(|part| part.name == name);
        match part.map(|part| part.kind) {
            Some(PartKind::Joined(separator)) => {
                pairs.push((name.clone(), join(name, value, separator)?));
            }
            Some(PartKind::Exploded) => explode(name, value, &mut pairs),
            Some(PartKind::Json) if !value.is_null() => {
                pairs.push((name.clone(), value.to_string()))
            }
            _ => flatten(name, value, indexed, &mut pairs),
        }
    }
    if !json.is_object() {
        flatten("", json, indexed, &mut pairs);
    }
    let mut form = form_urlencoded::Serializer::new(String::new());
    Ok(form.extend_pairs(pairs).finish())
}
