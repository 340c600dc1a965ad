use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tfsmith_runtime::Number;

use super::record::{Names, Seq, Text, owned_form, record};

macro_rules! flag_enum {
    ($(#[$doc:meta] $flag:ident $(=> $member:ident $((key $key:ident))?)?,)*) => {
        owned_form! {
            /// A boolean fact of an attribute.
            #[derive(PartialOrd, Ord)]
            enum Flag { $(#[$doc] $flag,)* }
        }
    };
}

tfsmith_runtime::attribute_records!(owned_form);
tfsmith_runtime::attribute_flags!(flag_enum);

record! {
    Tag {
        property: String,
        /// As JSON text.
        value: String,
    }
}

impl Tag {
    pub fn marks(&self, object: &serde_json::Value) -> bool {
        let found = object[&self.property].to_string();
        found == self.value
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    #[default]
    String,
    DateTime,
    Integer,
    Number,
    Float32,
    Float64,
    Bool,
    /// A string of JSON in Terraform, and that JSON in the API.
    Json,
    /// Any value, with the type that it is written in. No list, set or map may be above it.
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(Vec<Attribute>),
    /// An object whose attributes are under this name in `shapes`.
    Shape(String),
}

/// Numbers are decimal text, which keeps them exact.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Validator {
    OneOf(Vec<String>),
    AtLeast(String),
    AtMost(String),
    Above(String),
    Below(String),
    MinLength(u64),
    MaxLength(u64),
    Pattern(String),
    ExactlyOneOf(Names),
    AtLeastOneOf(Names),
    AtMostOneOf(Names),
    AllOrNoneOf(Names),
    /// Rules for each element of a list or map.
    Each(Vec<Validator>),
}

impl Attribute {
    pub fn new(name: &str, of: Type, mode: Mode) -> Self {
        Self {
            name: name.to_owned(),
            r#type: of,
            mode,
            ..Self::default()
        }
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub fn set(&mut self, flag: Flag, on: bool) {
        match on {
            true => self.flags.insert(flag),
            false => self.flags.remove(&flag),
        };
    }

    pub fn wire_name(&self) -> &str {
        self.wire.as_deref().unwrap_or(&self.name)
    }

    /// Its type as users of the provider know it, with what a string of JSON may also be.
    pub fn described_type(&self) -> String {
        let described = self.r#type.in_terraform();
        match self.has(Flag::TakesText) {
            true => described.replace("JSON string", "text or JSON string"),
            false => described,
        }
    }

    pub fn twin_names(&self) -> [String; 2] {
        ["wo", "wo_version"].map(|suffix| format!("{}_{suffix}", self.name))
    }

    /// Changes the name in Terraform, and not the one in the API.
    pub fn rename(&mut self, name: String) {
        let old = std::mem::replace(&mut self.name, name);
        self.wire = self
            .wire
            .take()
            .or(Some(old))
            .filter(|wire| *wire != self.name && !self.flags.contains(&Flag::Variant));
    }

    /// The attributes inside, as long as no shapes have been drawn out.
    pub fn children(&self) -> &[Attribute] {
        match self.r#type.innermost() {
            Type::Object(attributes) => attributes,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Attribute>> {
        match self.r#type.innermost_mut() {
            Type::Object(attributes) => Some(attributes),
            _ => None,
        }
    }
}

impl Type {
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The type inside any collections.
    pub fn innermost(&self) -> &Self {
        self.element().map_or(self, Self::innermost)
    }

    pub fn innermost_mut(&mut self) -> &mut Self {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                element.innermost_mut()
            }
            other => other,
        }
    }

    /// The attributes of an object, or of the objects in a collection.
    pub fn attributes<'a>(
        &'a self,
        shapes: &'a BTreeMap<String, Vec<Attribute>>,
    ) -> &'a [Attribute] {
        match self.innermost() {
            Self::Object(attributes) => attributes,
            Self::Shape(name) => shapes.get(name).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    /// The type as users of the provider know it.
    pub fn in_terraform(&self) -> String {
        match self {
            Self::List(element) => format!("list of {}", element.in_terraform()),
            Self::Set(element) => format!("set of {}", element.in_terraform()),
            Self::Map(element) => format!("map of {}", element.in_terraform()),
            Self::Object(_) | Self::Shape(_) => "object".into(),
            Self::Json => "JSON string".into(),
            Self::Dynamic => "dynamic".into(),
            Self::String | Self::DateTime => "string".into(),
            Self::Integer | Self::Number | Self::Float32 | Self::Float64 => "number".into(),
            Self::Bool => "bool".into(),
        }
    }

    /// Whether its values may be any JSON, in either of the forms that Terraform has for that.
    pub fn is_free_form(&self) -> bool {
        matches!(self, Self::Json | Self::Dynamic)
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Shape(_))
    }

    /// Whether a value of this type can stand in a URL as an identifier.
    pub fn can_be_key(&self) -> bool {
        matches!(
            self,
            Self::String | Self::Integer | Self::Number | Self::Float64
        )
    }
}

impl Validator {
    /// The attributes that a rule about an object names.
    pub fn names_mut(&mut self) -> Vec<&mut Names> {
        match self {
            Self::ExactlyOneOf(names)
            | Self::AtLeastOneOf(names)
            | Self::AtMostOneOf(names)
            | Self::AllOrNoneOf(names) => vec![names],
            Self::Each(rules) => rules.iter_mut().flat_map(Self::names_mut).collect(),
            _ => Vec::new(),
        }
    }
}

/// Compares two decimal texts exactly, since a limit such as 2^63 - 1 is beyond a float's precision.
pub fn compare_numbers(a: &str, b: &str) -> Option<Ordering> {
    Some(a.parse::<Number>().ok()?.cmp(&b.parse().ok()?))
}
