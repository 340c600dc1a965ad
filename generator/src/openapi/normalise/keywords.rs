//! One schema object's own keywords in their OpenAPI 3.0 form, without its subschemas.

use std::cmp::Ordering;

use openapiv3::AnySchema;
use serde_json::{Number, Value as Json};

use super::loose::{self, is_set, number};

pub struct Keywords {
    pub plain: AnySchema,
    /// Without `null`.
    pub types: Vec<String>,
    pub nullable: bool,
    /// `AnySchema`'s floats would lose digits.
    pub minimum: Bound,
    pub maximum: Bound,
}

impl Keywords {
    /// A keyword that cannot be read is left out, and costs nothing else.
    pub fn read(node: &Json) -> Self {
        let text = |value: &Json| loose::text(value).map(str::to_owned);
        let mut plain = AnySchema::default();
        for (keyword, value) in node.as_object().into_iter().flatten() {
            match keyword.as_str() {
                "format" => plain.format = text(value),
                "pattern" => plain.pattern = text(value),
                "const" => plain.enumeration = vec![value.clone()],
                "enum" if plain.enumeration.is_empty() => {
                    plain.enumeration = value.as_array().cloned().unwrap_or_default();
                }
                // As a flag, it is about the property whose schema this is.
                "required" if loose::flag(value).is_none() => {
                    plain.required = loose::listed(value).iter().filter_map(text).collect();
                }
                "minLength" => plain.min_length = count(value),
                "maxLength" => plain.max_length = count(value),
                "minItems" => plain.min_items = count(value),
                "maxItems" => plain.max_items = count(value),
                "minProperties" => plain.min_properties = count(value),
                "maxProperties" => plain.max_properties = count(value),
                _ => {}
            }
        }
        let written = node.get("type").map(loose::listed);
        // Unquoted in YAML, the type `null` is a null.
        let mut types: Vec<_> = written
            .unwrap_or_default()
            .iter()
            .map(|name| name.to_string().trim_matches('"').to_lowercase())
            .collect();
        let nullable = is_set(&node["nullable"])
            || is_set(&node["x-nullable"])
            || types.iter().any(|name| name == "null");
        types.retain(|name| name != "null");
        Self {
            plain,
            types,
            nullable,
            minimum: bound(node, "minimum", "exclusiveMinimum", Ordering::Greater),
            maximum: bound(node, "maximum", "exclusiveMaximum", Ordering::Less),
        }
    }
}

/// A number's exact text, and whether the number itself is excluded.
type Bound = Option<(String, bool)>;

/// The exclusive keyword is a flag in 3.0 and a bound of its own in 3.1.
fn bound(node: &Json, inclusive: &str, exclusive: &str, inward: Ordering) -> Bound {
    let limit = |key: &str| number(&node[key]).as_ref().map(number_text);
    let open = limit(exclusive).map(|limit| (limit, true));
    let is_flagged = open.is_none() && is_set(&node[exclusive]);
    tighter(
        open,
        limit(inclusive).map(|limit| (limit, is_flagged)),
        inward,
    )
}

/// The bound that allows less. `inward` is how it compares with the other.
pub fn tighter(a: Bound, b: Bound, inward: Ordering) -> Bound {
    let (Some((first, _)), Some((second, is_open))) = (&a, &b) else {
        return a.or(b);
    };
    let order = crate::spec::compare_numbers(second, first);
    let is_tighter = order == Some(inward) || order == Some(Ordering::Equal) && *is_open;
    if is_tighter { b } else { a }
}

/// Some exporters write every number with a point.
fn count(json: &Json) -> Option<usize> {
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

/// Whether one schema object describes bytes, and not text that encodes them.
pub(super) fn says_binary(node: &Json) -> bool {
    let is_raw = node
        .get("contentEncoding")
        .is_none_or(|name| name == "binary");
    let media = node["contentMediaType"].as_str();
    node["type"] == "file"
        || node["format"] == "binary"
        || is_raw && media.is_some_and(|media| !media.contains("json"))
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
