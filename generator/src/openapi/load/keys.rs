//! Tells a keyword from a name, and a schema from data, without knowing where a file is used.

use serde_json::{Map, Value as Json};

/// What the keys of an object are. A property may be called `mapping` or `example`.
#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    Keywords,
    Names,
    /// At the top of a file, which may hold one schema or several by name.
    Either,
    Discriminator,
    Mapping,
}

impl Keys {
    /// Nothing is made from data, so what looks like a reference in it is none.
    pub fn is_data(self, key: &str, object: &Map<String, Json>) -> bool {
        matches!(self, Self::Keywords | Self::Discriminator)
            && match key {
                "example" | "examples" => true,
                "default" | "const" => object.get("type").is_some_and(|name| !name.is_object()),
                "enum" => object[key].is_array(),
                other => other.starts_with("x-"),
            }
    }

    pub fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::Names, _) => Self::Keywords,
            (Self::Discriminator, "mapping") => Self::Mapping,
            (_, "discriminator") => Self::Discriminator,
            (
                _,
                "$defs"
                | "definitions"
                | "headers"
                | "mediaTypes"
                | "parameters"
                | "pathItems"
                | "patternProperties"
                | "properties"
                | "requestBodies"
                | "responses"
                | "schemas"
                | "securityDefinitions"
                | "securitySchemes",
            ) => Self::Names,
            _ => Self::Keywords,
        }
    }
}
