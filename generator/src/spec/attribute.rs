use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Names, record};

record! {
    Attribute {
        name: String,
        r#type: Type,
        mode: Mode,
        ; optional
        flags: BTreeSet<Flag>,
        /// The property's name in the API, if it is not `name`.
        wire: Option<String>,
        /// Where responses hold it, if not under the same name.
        read_as: Names,
        /// The objects that a request holds it in.
        within: Names,
        /// It is the id, or the ids, in a JSON:API relationship to objects of this type.
        links_to: Option<String>,
        /// Where the create's whole response holds it, outside the object.
        issued_at: Names,
        /// The text that stands in for it where the configuration is silent.
        fallback: Option<String>,
        /// Responses give a whole object, and this property of it is the value.
        reference: Option<String>,
        /// What tells this variant from the others.
        tag: Option<Tag>,
        /// As JSON text.
        server_default: Option<String>,
        /// The role of the provider setting that stands in for it.
        default_from: Option<String>,
        equivalence: Option<Equivalence>,
        /// The attribute beside it that holds the same value under another name.
        mirrors: Option<String>,
        /// The attributes that identify an element of this list.
        keyed_by: Names,
        /// What an update forbids of the properties that this object does not declare.
        undeclared: Option<Undeclared>,
        /// Properties of this object that are not attributes, and that no update may hold.
        withheld: Names,
        /// Why it may be wrong that a change replaces the object. The provider then refuses to.
        replacement_doubt: Option<String>,
        validators: Vec<Validator>,
        description: String,
        /// The document's example, as JSON text.
        example: Option<String>,
        /// The document's `format` for a string, to make an example from.
        format: Option<String>,
    }
}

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
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(Vec<Attribute>),
    /// An object whose attributes are under this name in `shapes`.
    Shape(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Required,
    /// The server decides where the configuration does not.
    #[default]
    Optional,
    Computed,
}

/// Each is emitted as the call of the same name on the runtime's `Field`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// One alternative of a union. Its properties lie directly in the parent's JSON.
    Variant,
    /// It addresses the object, and is never taken from a response.
    Parameter,
    /// Responses hold something under its name that cannot be compared with it.
    Opaque,
    NotInCreate,
    NotInUpdate,
    /// Every write needs it, changed or not.
    AlwaysSent,
    /// Not even an update of the whole object holds it while it is unchanged.
    SentIfChanged,
    /// Only a configured value is sent, and never the server's own.
    SentIfSet,
    /// A string of JSON in which text that is not JSON stands for itself.
    TakesText,
    /// Reads are not documented to return it.
    Unread,
    Nullable,
    /// The document offers the empty text in place of a value of its type.
    Emptiable,
    /// A map from which a patch removes an entry by sending null.
    NullRemovesKeys,
    /// A map of the object's further properties, which lie directly in its JSON. Its `withheld` has
    /// the names that the document declares.
    Rest,
    Unordered,
    /// A list that the server may permute, although the order that it is sent may count.
    Unique,
    ForcesReplacement,
    /// No update changes it, whatever else changes.
    Stable,
    /// Any update may change it, so it is unknown in the plan of one.
    Volatile,
    /// An update that replaces the object keeps this secret if the request leaves it out.
    KeptIfOmitted,
    Sensitive,
    /// `NAME_wo` may stand in for it, and `NAME_wo_version` says when to send that.
    HasTwins,
    /// It is in the configuration alone.
    WriteOnly,
    /// It is in the configuration and in state, and the API knows nothing of it.
    Local,
    Deprecated,
}

/// Which undeclared properties a request may hold, where it may not hold all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Undeclared {
    Forbidden,
    Strings,
    Numbers,
    Booleans,
    Arrays,
    Objects,
}

/// A further way in which two strings mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Equivalence {
    /// None: they must be the same text.
    Exact,
    /// They differ in case.
    Case,
    /// They differ in surrounding space or in line endings.
    Space,
    /// They differ in case, or in surrounding space or punctuation.
    Spelling,
    /// `1h`, `3600`, `PT1H` and `01:00:00`.
    Duration,
    /// `12.5` and `12.50`.
    Decimal,
    /// `1024Mi` and `1Gi`, or `0.5` and `500m`.
    Quantity,
    /// `10.0.0.1/32` and `10.0.0.1`, or `2001:DB8:0::1` and `2001:db8::1`.
    Address,
    /// They hold the same JSON.
    Json,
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
            Self::String | Self::DateTime => "string".into(),
            Self::Integer | Self::Number | Self::Float32 | Self::Float64 => "number".into(),
            Self::Bool => "bool".into(),
        }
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
