//! Attributes as the runtime's `Field`.

use std::collections::BTreeMap;

use tfsmith_runtime::rest::table::*;

use super::code::{Code, Fact, Made, collect};
use crate::spec::{self, Attribute, Flag, Type};

/// Formats of which the empty text is an instance.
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

same_variants! {
    Equivalence { Exact, Case, Space, Spelling, Duration, Decimal, Quantity, Address, Json }
    Undeclared { Forbidden, Strings, Numbers, Booleans, Arrays, Objects }
}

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
        let Attribute {
            name,
            r#type,
            mode,
            flags,
            wire,
            read_as,
            within,
            links_to,
            issued_at,
            fallback,
            reference,
            tag,
            server_default,
            default_from,
            equivalence,
            mirrors,
            keyed_by,
            undeclared,
            withheld,
            replacement_doubt,
            validators,
            description,
            example: _,
            format,
        } = attribute;
        let kind = self.kind(name, r#type);
        let mut field = match mode {
            spec::Mode::Required => make!(Field::required(name, kind)),
            spec::Mode::Optional => make!(Field::optional(name, kind)),
            spec::Mode::Computed => make!(Field::computed(name, kind)),
        };
        if !attribute.has(Flag::WriteOnly) && !attribute.has(Flag::Local) {
            set!(field.wire(wire.as_ref()));
        }
        set!(field.read_as(read_as));
        set!(field.within(within));
        set!(field.links_to(links_to.as_ref().filter(|own| !own.is_empty())));
        set!(field.issued_at(issued_at));
        set!(field.fallback(fallback.as_ref()));
        set!(field.reference(reference.as_ref()));
        if let Some(spec::Tag { property, value }) = tag {
            call!(field.tagged(property, value));
        }
        for flag in flags {
            field = flagged(field, *flag, attribute);
        }
        set!(field.equivalence(equivalence.as_ref()));
        if attribute.has(Flag::HasTwins) {
            let [value, version] = &attribute.twin_names();
            call!(field.twins(value, version));
        }
        set!(field.mirrors(mirrors.as_ref()));
        set!(field.keyed_by(keyed_by));
        set!(field.undeclared(undeclared.as_ref()));
        set!(field.withheld(withheld));
        set!(field.replacement_doubt(replacement_doubt.as_ref()));
        let is_formatted = *mode == spec::Mode::Optional
            && *r#type == Type::String
            && (format.as_deref()).is_some_and(|format| !FREE_FORMATS.contains(&format));
        call!(field.formatted() if is_formatted);
        set!(field.server_default(server_default.as_ref()));
        set!(field.default_from(default_from.as_ref()));
        set!(field.validate(validators));
        set!(field.describe(description));
        field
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

fn flagged(mut field: Made<Field>, flag: Flag, attribute: &Attribute) -> Made<Field> {
    let in_no_body = attribute.has(Flag::NotInCreate) && attribute.has(Flag::NotInUpdate);
    match flag {
        Flag::Variant => call!(field.variant() if attribute.tag.is_none()),
        Flag::Parameter => call!(field.parameter()),
        Flag::Opaque => call!(field.opaque()),
        Flag::NotInCreate if in_no_body => call!(field.not_in_body()),
        Flag::NotInCreate => call!(field.not_in_create()),
        Flag::NotInUpdate => call!(field.not_in_update() if !in_no_body),
        Flag::AlwaysSent => call!(field.always_sent()),
        Flag::SentIfChanged => call!(field.sent_if_changed()),
        Flag::SentIfSet => call!(field.sent_if_set()),
        Flag::TakesText => call!(field.takes_text()),
        Flag::Unread => call!(field.unread()),
        Flag::Nullable => call!(field.nullable()),
        Flag::Emptiable => call!(field.emptiable()),
        Flag::NullRemovesKeys => call!(field.null_removes_keys()),
        Flag::Rest => call!(field.rest()),
        Flag::Unordered => call!(field.unordered()),
        Flag::Unique => call!(field.unique()),
        Flag::ForcesReplacement => call!(field.forces_replacement()),
        Flag::Stable => call!(field.stable()),
        Flag::Volatile => call!(field.volatile()),
        Flag::KeptIfOmitted => call!(field.kept_if_omitted()),
        Flag::Sensitive => call!(field.sensitive()),
        // Its call has arguments, and comes after those that have none.
        Flag::HasTwins => {}
        Flag::WriteOnly => call!(field.write_only()),
        Flag::Local => call!(field.local()),
        Flag::Deprecated => call!(field.deprecated()),
    }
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
