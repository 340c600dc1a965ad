//! Terraform's values: null, unknown or known, with exact numbers.

pub mod json;
pub mod msgpack;
mod number;
mod path;
mod types;
mod view;

use std::collections::BTreeMap;

pub use number::{Number, ParseNumberError};
pub use path::{Path, Step};
pub use types::Type;
pub use view::{Attr, Maybe, Typed, View};

/// A value in a configuration, a plan or state.
///
/// Its [`Type`] is kept apart, in the schema, so one variant serves lists, sets and tuples, and
/// one serves maps and objects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Not set.
    #[default]
    Null,
    /// Known only after apply.
    Unknown,
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(Number),
    /// Text.
    String(String),
    /// A list, set or tuple.
    List(Vec<Value>),
    /// An object or map. An attribute that is left out of an object is null.
    Object(BTreeMap<String, Value>),
    /// The content of a `dynamic` slot, with the type that it was given.
    Dynamic(Box<(Type, Value)>),
    /// A long list on its way out of a generated data source.
    #[doc(hidden)]
    Packed(msgpack::PackedList),
}

pub(crate) static NULL: Value = Value::Null;

impl Value {
    /// An object or map with these entries.
    pub fn object<K: Into<String>>(entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        // `collect` would sort, and compile 5 kB of sorting code for each caller's iterator.
        let mut object = BTreeMap::new();
        for (key, value) in entries {
            object.insert(key.into(), value);
        }
        Self::Object(object)
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self.content(), Self::Null)
    }

    /// Whether this value itself is unknown. See also [`Self::has_unknown`].
    pub fn is_unknown(&self) -> bool {
        matches!(self.content(), Self::Unknown)
    }

    /// What a `dynamic` slot holds. Any other value is its own content.
    pub(crate) fn content(&self) -> &Self {
        match self {
            Self::Dynamic(typed) => &typed.1,
            other => other,
        }
    }

    /// This value with the content of each `dynamic` slot in the slot's place.
    pub(crate) fn without_types(&self) -> Self {
        match self.content() {
            Self::List(items) => items.iter().map(Self::without_types).collect(),
            Self::Object(entries) => {
                Self::object(entries.iter().map(|(k, v)| (k, v.without_types())))
            }
            other => other.clone(),
        }
    }

    /// Whether anything in this value is unknown, at any depth.
    pub fn has_unknown(&self) -> bool {
        match self {
            Self::Unknown => true,
            Self::List(items) => items.iter().any(Self::has_unknown),
            Self::Object(entries) => entries.values().any(Self::has_unknown),
            Self::Dynamic(typed) => typed.1.has_unknown(),
            _ => false,
        }
    }

    /// This value with null for each unknown, as state needs it.
    pub fn without_unknowns(self) -> Self {
        match self {
            Self::Unknown => Self::Null,
            Self::List(items) => items.into_iter().map(Self::without_unknowns).collect(),
            Self::Object(entries) => {
                Self::object(entries.into_iter().map(|(k, v)| (k, v.without_unknowns())))
            }
            Self::Dynamic(typed) => Self::Dynamic(Box::new((typed.0, typed.1.without_unknowns()))),
            known => known,
        }
    }

    /// The text, if this is a known string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The boolean, if this is a known one.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The number, if this is a known one.
    pub fn as_number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A string, number or boolean as text.
    pub fn to_text(&self) -> Option<String> {
        match self {
            Self::String(text) => Some(text.clone()),
            Self::Number(number) => Some(number.to_string()),
            Self::Bool(flag) => Some(flag.to_string()),
            _ => None,
        }
    }

    /// The elements of a list; none for any other value.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of an object or map; none for any other value.
    pub fn entries(&self) -> &BTreeMap<String, Value> {
        static EMPTY: BTreeMap<String, Value> = BTreeMap::new();
        match self {
            Self::Object(entries) => entries,
            _ => &EMPTY,
        }
    }

    /// An attribute or map entry: null if there is none, unknown if this value is unknown.
    pub fn get(&self, name: &str) -> &Value {
        match self {
            Self::Unknown => self,
            _ => self.entries().get(name).unwrap_or(&NULL),
        }
    }

    /// The value reached through nested attributes.
    pub fn at(&self, names: &[&str]) -> &Value {
        names.iter().fold(self, |value, name| value.get(name))
    }

    /// Sets an attribute or map entry, first making this an object if it is not one.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.set_at(&[name], value);
    }

    /// Sets a value through nested attributes, making the objects on the way.
    pub fn set_at(&mut self, names: &[&str], value: impl Into<Value>) {
        let Some((name, rest)) = names.split_first() else {
            *self = value.into();
            return;
        };
        let mut entries = match std::mem::take(self) {
            Self::Object(entries) => entries,
            _ => BTreeMap::new(),
        };
        let entry = entries.entry((*name).to_owned()).or_default();
        entry.set_at(rest, value);
        *self = Self::Object(entries);
    }
}

/// A value that does not fit its type, or bytes that hold no value.
#[derive(Debug)]
pub struct CodecError {
    path: Vec<Step>,
    message: String,
}

impl CodecError {
    fn new(message: impl ToString) -> Self {
        Self {
            path: Vec::new(),
            message: message.to_string(),
        }
    }

    fn mismatch(expected: &Type) -> Self {
        Self::new(format!("expected a value of type {}", expected.to_json()))
    }

    fn within(mut self, step: Step) -> Self {
        self.path.insert(0, step);
        self
    }
}

impl std::fmt::Display for CodecError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.iter().cloned().collect::<Path>())?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for CodecError {}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}
