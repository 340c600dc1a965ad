//! Keywords whose values have the wrong type. One whose meaning is plain is read, and any other is
//! warned of.

use serde_json::{Number, Value as Json};

use super::Api;
use crate::openapi::load;

/// What a keyword's value should be.
#[derive(Clone, Copy)]
enum Expected {
    Flag,
    Text,
    Number,
    Count,
    FlagOrNumber,
    List,
    Map,
    Schema,
    Names,
}

impl Expected {
    fn of(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "deprecated" | "explode" | "nullable" | "readOnly" | "uniqueItems" | "writeOnly"
            | "x-nullable" => Self::Flag,
            "$ref" | "description" | "format" | "operationId" | "pattern" | "style" | "summary" => {
                Self::Text
            }
            "maximum" | "minimum" => Self::Number,
            "maxItems" | "maxLength" | "maxProperties" | "minItems" | "minLength"
            | "minProperties" => Self::Count,
            "exclusiveMaximum" | "exclusiveMinimum" => Self::FlagOrNumber,
            "allOf" | "anyOf" | "enum" | "oneOf" | "parameters" | "security" | "tags" => Self::List,
            "content" | "patternProperties" | "properties" | "requestBody" | "responses" => {
                Self::Map
            }
            "additionalProperties" | "items" | "schema" => Self::Schema,
            "required" => Self::Names,
            _ => return None,
        })
    }

    fn admits(self, value: &Json) -> bool {
        match self {
            Self::Flag => flag(value).is_some(),
            Self::Text => text(value).is_some(),
            Self::Number => number(value).is_some(),
            Self::Count => number(value)
                .and_then(|number| number.as_f64())
                .is_some_and(|count| count >= 0.0 && count.fract() == 0.0),
            Self::FlagOrNumber => flag(value).is_some() || number(value).is_some(),
            Self::List => value.is_array(),
            Self::Map => value.is_object(),
            Self::Schema => value.is_object() || value.is_array() || value.is_boolean(),
            Self::Names => listed(value).iter().all(|name| text(name).is_some()),
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Flag => "true or false",
            Self::Text => "text",
            Self::Number | Self::FlagOrNumber => "a number",
            Self::Count => "a whole number from 0",
            Self::List => "a list",
            Self::Map => "an object",
            Self::Schema => "a schema",
            Self::Names => "a list of names",
        }
    }
}

impl<'d> Api<'d> {
    /// Warns of each keyword of `node` that cannot be read.
    pub(super) fn check_keywords(&self, node: &'d Json) {
        for (keyword, written) in node.as_object().into_iter().flatten() {
            let expected = match keyword.as_str() {
                // Swagger keeps its shared parameters at the top, by name.
                "parameters" if std::ptr::eq(node, &self.document.tree) => None,
                "required" if node["in"].is_string() => Some(Expected::Flag),
                _ => Expected::of(keyword),
            };
            let Some(expected) = expected else {
                continue;
            };
            let value = match expected {
                Expected::Text => load::follow(&self.document.tree, written),
                _ if keyword == "enum" => load::follow(&self.document.tree, written),
                _ => Some(written),
            };
            if !value.is_some_and(|value| is_nothing(value) || expected.admits(value)) {
                self.warn(
                    written,
                    format!(
                        "`{keyword}` is ignored, because it is not {}",
                        expected.in_words()
                    ),
                    "correct it, in an overlay if the document is not yours",
                );
            }
        }
    }
}

/// Exporters write an absent keyword in each of these ways.
fn is_nothing(value: &Json) -> bool {
    match value {
        Json::Null => true,
        Json::String(text) => text.is_empty(),
        Json::Array(items) => items.is_empty(),
        Json::Object(entries) => entries.is_empty(),
        _ => false,
    }
}

/// Also in quotes, as a digit, or in the words of YAML 1.1.
pub fn flag(value: &Json) -> Option<bool> {
    value
        .as_bool()
        .or_else(|| match &*text(value)?.trim().to_ascii_lowercase() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        })
}

pub fn is_set(value: &Json) -> bool {
    flag(value) == Some(true)
}

/// Any scalar, as it is spelled.
pub fn text(value: &Json) -> Option<&str> {
    match value {
        Json::String(text) => Some(text),
        Json::Number(number) => Some(number.as_str()),
        Json::Bool(true) => Some("true"),
        Json::Bool(false) => Some("false"),
        _ => None,
    }
}

/// Some exporters quote every number.
pub fn number(value: &Json) -> Option<Number> {
    value
        .as_number()
        .cloned()
        .or_else(|| value.as_str()?.trim().parse().ok())
}

/// A list's items, or a lone value as a list of one.
pub fn listed(value: &Json) -> &[Json] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}
