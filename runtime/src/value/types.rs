use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::Value;

/// A Terraform type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// Text.
    String,
    /// A number.
    Number,
    /// A boolean.
    Bool,
    /// Whatever type the configuration gives.
    Dynamic,
    /// Ordered elements of one type.
    List(Box<Type>),
    /// Distinct, unordered elements of one type.
    Set(Box<Type>),
    /// Elements of one type under string keys.
    Map(Box<Type>),
    /// Named attributes, each with its type.
    Object(BTreeMap<String, Type>),
    /// A fixed number of elements, each with its type.
    Tuple(Vec<Type>),
}

impl Type {
    /// A list of `element`.
    pub fn list(element: Type) -> Self {
        Self::List(Box::new(element))
    }

    /// A set of `element`.
    pub fn set(element: Type) -> Self {
        Self::Set(Box::new(element))
    }

    /// A map of `element`.
    pub fn map(element: Type) -> Self {
        Self::Map(Box::new(element))
    }

    /// The type that Terraform would give this value if it were written as a literal.
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Null | Value::Unknown => Self::Dynamic,
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::List(items) => Self::Tuple(items.iter().map(Self::of).collect()),
            Value::Object(entries) => Self::Object(
                entries
                    .iter()
                    .map(|(k, v)| (k.clone(), Self::of(v)))
                    .collect(),
            ),
            Value::Dynamic(typed) => typed.0.clone(),
            Value::Packed(_) => Self::list(Self::Dynamic),
        }
    }

    pub(crate) fn element(&self, index: usize) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) => Some(element),
            Self::Tuple(elements) => elements.get(index),
            _ => None,
        }
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Type> {
        match self {
            Self::Map(element) => Some(element),
            Self::Object(attributes) => attributes.get(key),
            _ => None,
        }
    }

    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::String => json!("string"),
            Self::Number => json!("number"),
            Self::Bool => json!("bool"),
            Self::Dynamic => json!("dynamic"),
            Self::List(element) => json!(["list", element.to_json()]),
            Self::Set(element) => json!(["set", element.to_json()]),
            Self::Map(element) => json!(["map", element.to_json()]),
            Self::Object(attributes) => {
                let types: Json = attributes.iter().map(|(k, t)| (k, t.to_json())).collect();
                json!(["object", types])
            }
            Self::Tuple(elements) => {
                json!([
                    "tuple",
                    elements.iter().map(Self::to_json).collect::<Json>()
                ])
            }
        }
    }

    pub(crate) fn from_json(json: &Json) -> Option<Self> {
        let inner = &json[1];
        Some(match json.as_str().or(json[0].as_str())? {
            "string" => Self::String,
            "number" => Self::Number,
            "bool" => Self::Bool,
            "dynamic" => Self::Dynamic,
            "list" => Self::list(Self::from_json(inner)?),
            "set" => Self::set(Self::from_json(inner)?),
            "map" => Self::map(Self::from_json(inner)?),
            "object" => {
                let attributes = inner.as_object()?.iter();
                let attributes = attributes.map(|(k, t)| Some((k.clone(), Self::from_json(t)?)));
                Self::Object(attributes.collect::<Option<_>>()?)
            }
            "tuple" => Self::Tuple(
                inner
                    .as_array()?
                    .iter()
                    .map(Self::from_json)
                    .collect::<Option<_>>()?,
            ),
            _ => return None,
        })
    }
}
