//! One schema object's own keywords in their OpenAPI 3.0 form, without its subschemas.

use openapiv3::AnySchema;
use serde::Deserialize;
use serde_json::{Map, Number, Value as Json};

/// Keywords that mean the same in every version.
const UNCHANGED: [&str; 4] = ["format", "pattern", "enum", "required"];
const COUNTS: [&str; 6] = [
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
];

pub struct Keywords {
    pub plain: AnySchema,
    /// Without `null`.
    pub types: Vec<String>,
    pub nullable: bool,
    /// Each as its exact text, which `AnySchema`'s floats would lose, and whether it is exclusive.
    pub minimum: Option<(String, bool)>,
    pub maximum: Option<(String, bool)>,
}

impl Keywords {
    /// A keyword of the wrong type is dropped, and costs nothing else.
    pub fn read(node: &Json) -> Self {
        let mut own: Map<_, _> = UNCHANGED
            .iter()
            .filter_map(|key| Some(((*key).to_owned(), node.get(key)?.clone())))
            .collect();
        own.extend(
            COUNTS
                .iter()
                .filter_map(|key| Some(((*key).to_owned(), count(node.get(key)?)?.into()))),
        );
        if let Some(constant) = node.get("const") {
            own.insert("enum".into(), vec![constant.clone()].into());
        }
        let parse = |own: Map<_, _>| AnySchema::deserialize(Json::Object(own));
        let plain = if own.is_empty() {
            Ok(AnySchema::default())
        } else {
            parse(own.clone())
        }
        .unwrap_or_else(|_| {
            own.retain(|key, value| parse(Map::from_iter([(key.clone(), value.clone())])).is_ok());
            parse(own).unwrap_or_default()
        });
        let written = node.get("type").map(|written| {
            written
                .as_array()
                .map_or(std::slice::from_ref(written), Vec::as_slice)
        });
        // Unquoted in YAML, the type `null` is a null.
        let mut types: Vec<_> = written
            .unwrap_or_default()
            .iter()
            .map(|name| name.to_string().trim_matches('"').to_lowercase())
            .collect();
        let nullable = node["nullable"] == true
            || node["x-nullable"] == true
            || types.iter().any(|name| name == "null");
        types.retain(|name| name != "null");
        Self {
            plain,
            types,
            nullable,
            minimum: bound(node, "minimum", "exclusiveMinimum"),
            maximum: bound(node, "maximum", "exclusiveMaximum"),
        }
    }
}

/// The exclusive keyword is a flag in 3.0 and the bound itself in 3.1.
fn bound(node: &Json, inclusive: &str, exclusive: &str) -> Option<(String, bool)> {
    match number(&node[exclusive]) {
        Some(limit) => Some((number_text(&limit), true)),
        None => Some((
            number_text(&number(&node[inclusive])?),
            node[exclusive] == true,
        )),
    }
}

/// Some exporters quote every number.
fn number(json: &Json) -> Option<Number> {
    json.as_number()
        .cloned()
        .or_else(|| json.as_str()?.trim().parse().ok())
}

/// Others write every number with a point.
fn count(json: &Json) -> Option<u64> {
    number_text(&number(json)?).parse().ok()
}

/// One spelling, whether the number came as `1`, `1.0` or `1e0`.
fn number_text(number: &Number) -> String {
    match number.as_f64() {
        Some(float) if number.as_str().contains(['.', 'e', 'E']) && float.abs() < 1e21 => {
            float.to_string()
        }
        Some(float) if number.as_str().contains(['.', 'e', 'E']) => format!("{float:e}"),
        _ => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_count_however_their_numbers_are_written() {
        for limit in ["5", "5.0", "5e0", "\"5\"", "\"5.0\""] {
            let node = format!(
                r#"{{"minItems": {limit}, "maximum": {limit}, "exclusiveMinimum": {limit}}}"#
            );
            let keywords = Keywords::read(&node.parse().unwrap());
            assert_eq!(keywords.plain.min_items, Some(5), "{limit}");
            assert_eq!(keywords.maximum, Some(("5".into(), false)), "{limit}");
            assert_eq!(keywords.minimum, Some(("5".into(), true)), "{limit}");
        }
    }
}
