//! Attributes as the runtime's `Field`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tfsmith_runtime::rest::table::*;

use super::code::{Code, Fact, Made, collect};
use crate::spec::{self, Attribute, Flag, Type};

/// Formats in which the empty string is valid.
const FREE_FORMATS: [&str; 14] = [
    "base64",
    "binary",
    "byte",
    "html",
    "iri-reference",
    "json-pointer",
    "markdown",
    "password",
    "regex",
    "string",
    "text",
    "textarea",
    "uri-reference",
    "uri-template",
];

tfsmith_runtime::attribute_records!(printed_form);

/// Makes fields, and each shared shape once.
pub struct Fields<'a> {
    defined: &'a BTreeMap<String, Vec<Attribute>>,
    shapes: BTreeMap<String, (&'static [Field], Vec<Code>)>,
}

impl<'a> Fields<'a> {
    pub fn new(defined: &'a BTreeMap<String, Vec<Attribute>>) -> Self {
        Self {
            defined,
            shapes: BTreeMap::new(),
        }
    }

    /// The fields of every shape, by its name.
    pub fn into_shapes(mut self) -> BTreeMap<String, Vec<Code>> {
        for name in self.defined.keys() {
            self.shape(name);
        }
        let shapes = self.shapes.into_iter();
        shapes.map(|(name, (_, codes))| (name, codes)).collect()
    }

    /// The attributes of a resource or the like.
    pub fn top(&mut self, attributes: &[Attribute]) -> Made<&'static [Field]> {
        self.named("fields", "", attributes)
    }

    pub fn named(
        &mut self,
        name: &'static str,
        prefix: &'static str,
        attributes: &[Attribute],
    ) -> Made<&'static [Field]> {
        let (value, fields) = self.all(attributes);
        let code = Code::Fields {
            name,
            prefix,
            fields,
        };
        Made { value, code }
    }

    fn all(&mut self, attributes: &[Attribute]) -> (&'static [Field], Vec<Code>) {
        collect(attributes.iter().map(|attribute| self.field(attribute)))
    }

    fn shape(&mut self, name: &str) -> &'static [Field] {
        if !self.shapes.contains_key(name) {
            let made = self.all(self.defined.get(name).map_or(&[], Vec::as_slice));
            self.shapes.insert(name.to_owned(), made);
        }
        self.shapes[name].0
    }

    pub fn field(&mut self, attribute: &Attribute) -> Made<Field> {
        let (name, kind) = (
            &attribute.name,
            self.kind(&attribute.name, &attribute.r#type),
        );
        let field = match attribute.mode {
            spec::Mode::Required => make!(Field::required(name, kind)),
            spec::Mode::Optional => make!(Field::optional(name, kind)),
            spec::Mode::Computed => make!(Field::computed(name, kind)),
        };
        let mut attribute = Cow::Borrowed(attribute);
        // The API never sees these attributes, so they have no name in it.
        if attribute.has(Flag::WriteOnly) || attribute.has(Flag::Local) {
            attribute.to_mut().wire = None;
        }
        if attribute.links_to.as_deref() == Some("") {
            attribute.to_mut().links_to = None;
        }
        attribute.with_setters(field)
    }

    fn kind(&mut self, attribute: &str, of: &Type) -> Made<Kind> {
        match of {
            Type::String => make!(Kind::String),
            Type::DateTime => make!(Kind::DateTime),
            Type::Integer => make!(Kind::Integer),
            Type::Number => make!(Kind::Number),
            Type::Float32 => make!(Kind::Float32),
            Type::Float64 => make!(Kind::Float64),
            Type::Bool => make!(Kind::Bool),
            Type::Json => make!(Kind::Json),
            Type::Dynamic => make!(Kind::Dynamic),
            Type::List(element) => make!(Kind::List(self.kind(attribute, element).reference())),
            Type::Set(element) => make!(Kind::Set(self.kind(attribute, element).reference())),
            Type::Map(element) => make!(Kind::Map(self.kind(attribute, element).reference())),
            Type::Object(attributes) => {
                let (value, fields) = self.all(attributes);
                let code = match fields.is_empty() {
                    true => Code::Slice(fields),
                    false => Code::Nested(attribute.to_owned(), fields),
                };
                make!(Kind::Object(Made { value, code }))
            }
            Type::Shape(name) => {
                let (value, code) = (self.shape(name), Code::Shape(name.clone()));
                make!(Kind::Object(Made { value, code }))
            }
        }
    }
}

fn tag_and_flags(attribute: &Attribute, mut field: Made<Field>) -> Made<Field> {
    if let Some(spec::Tag { property, value }) = &attribute.tag {
        call!(field.tagged(property, value));
    }
    let in_no_body = attribute.has(Flag::NotInCreate) && attribute.has(Flag::NotInUpdate);
    for flag in &attribute.flags {
        match flag {
            Flag::Variant => call!(field.variant() if attribute.tag.is_none()),
            Flag::Opaque => call!(field.opaque()),
            Flag::NotInCreate if in_no_body => call!(field.not_in_body()),
            Flag::NotInCreate => call!(field.not_in_create()),
            Flag::NotInUpdate => call!(field.not_in_update() if !in_no_body),
            Flag::WriteOnly => call!(field.write_only()),
            Flag::Local => call!(field.local()),
            other => field = with_declared_setter(field, *other),
        }
    }
    field
}

macro_rules! declared_setters {
    ($(#[$doc:meta] $flag:ident $(=> $setter:ident $((key $key:ident))?)?,)*) => {
        /// Adds the call that the flag's declaration names, if it names one.
        fn with_declared_setter(mut field: Made<Field>, flag: Flag) -> Made<Field> {
            match flag {
                $(Flag::$flag => { $(call!(field.$setter()))? })*
            }
            field
        }
    };
}

tfsmith_runtime::attribute_flags!(declared_setters);

fn twins(attribute: &Attribute, mut field: Made<Field>) -> Made<Field> {
    if attribute.has(Flag::HasTwins) {
        let [value, version] = &attribute.twin_names();
        call!(field.twins(value, version));
    }
    field
}

fn formatted(attribute: &Attribute, mut field: Made<Field>) -> Made<Field> {
    let is_formatted = attribute.mode == spec::Mode::Optional
        && attribute.r#type == Type::String
        && (attribute.format.as_deref()).is_some_and(|format| !FREE_FORMATS.contains(&format));
    call!(field.formatted() if is_formatted);
    field
}

fn defaults(attribute: &Attribute, mut field: Made<Field>) -> Made<Field> {
    set!(field.server_default(&attribute.server_default));
    set!(field.default_from(&attribute.default_from));
    field
}

impl Fact for spec::Validator {
    type Value = Validator;

    fn made(&self) -> Made<Validator> {
        match self {
            Self::OneOf(choices) => make!(Validator::OneOf(choices)),
            Self::AtLeast(bound) => make!(Validator::AtLeast(bound)),
            Self::AtMost(bound) => make!(Validator::AtMost(bound)),
            Self::Above(bound) => make!(Validator::Above(bound)),
            Self::Below(bound) => make!(Validator::Below(bound)),
            Self::MinLength(length) => make!(Validator::MinLength(length)),
            Self::MaxLength(length) => make!(Validator::MaxLength(length)),
            Self::Pattern(pattern) => make!(Validator::Pattern(pattern)),
            Self::ExactlyOneOf(members) => make!(Validator::ExactlyOneOf(members)),
            Self::AtLeastOneOf(members) => make!(Validator::AtLeastOneOf(members)),
            Self::AtMostOneOf(members) => make!(Validator::AtMostOneOf(members)),
            Self::AllOrNoneOf(members) => make!(Validator::AllOrNoneOf(members)),
            Self::Each(rules) => make!(Validator::Each(rules)),
        }
    }
}
