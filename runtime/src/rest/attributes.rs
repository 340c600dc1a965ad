//! The Terraform schema that a table of fields stands for.

use super::table::{Field, Kind, Mode, Validator};
use crate::schema::{Attribute, Nesting, Schema};
use crate::value::{Type, Value};

const DEPRECATED: &str = "The API's description marks this as deprecated.";

/// Whether the server fills in optional attributes that the configuration leaves out.
#[derive(Clone, Copy, PartialEq)]
pub enum Unset {
    ServerDecides,
    StaysNull,
}

pub fn schema(
    fields: &[Field],
    unset: Unset,
    description: &'static str,
    deprecated: bool,
) -> Schema {
    let mut schema =
        Schema::new(fields.iter().map(|field| attribute(field, unset))).describe(description);
    schema.deprecation = deprecated.then(|| deprecation(description).into());
    schema
}

pub fn attribute(field: &Field, unset: Unset) -> Attribute {
    let nested = |nesting| {
        Attribute::nested(
            field.name,
            nesting,
            field.kind.fields().iter().map(|f| attribute(f, unset)),
        )
    };
    let mut attribute = match field.kind {
        Kind::Object(_) => nested(Nesting::Single),
        Kind::List(Kind::Object(_)) => nested(Nesting::List),
        Kind::Set(Kind::Object(_)) => nested(Nesting::Set),
        Kind::Map(Kind::Object(_)) => nested(Nesting::Map),
        kind => Attribute::new(field.name, value_type(kind)),
    };
    attribute = match field.mode {
        Mode::Required => attribute.required(),
        Mode::Computed => attribute.computed(),
        Mode::Optional if field.variant || field.write_only || unset == Unset::StaysNull => {
            attribute
        }
        Mode::Optional => attribute.optional_computed(),
    };
    attribute.description = field.description.into();
    attribute.sensitive = field.sensitive;
    attribute.write_only = field.write_only;
    attribute.stable = field.stable;
    attribute.forces_replacement = field.forces_replacement;
    attribute.deprecation = (field.deprecated).then(|| deprecation(field.description).into());
    attribute.validators = implied_rule(field.kind)
        .filter(|_| !field.takes_text)
        .into_iter()
        .chain(field.validators.iter().copied())
        .collect();
    attribute
}

/// The message for what is deprecated, with the sentences of its description that say what to do.
fn deprecation(description: &str) -> String {
    let is_advice = |sentence: &&str| {
        let sentence = sentence.to_lowercase();
        let words = [
            "deprecat",
            "instead",
            "replaced by",
            "superseded",
            "in favo",
        ];
        words.iter().any(|word| sentence.contains(word))
    };
    let sentences = description
        .lines()
        .flat_map(|line| line.split_inclusive(". "));
    let advice = sentences.filter(is_advice).map(str::trim);
    Vec::from_iter([DEPRECATED].into_iter().chain(advice)).join(" ")
}

fn value_type(kind: Kind) -> Type {
    match kind {
        Kind::String | Kind::DateTime | Kind::Json | Kind::Any => Type::String,
        Kind::Integer | Kind::Number | Kind::Float32 | Kind::Float64 => Type::Number,
        Kind::Bool => Type::Bool,
        Kind::Dynamic => Type::Dynamic,
        Kind::List(element) => Type::list(value_type(*element)),
        Kind::Set(element) => Type::set(value_type(*element)),
        Kind::Map(element) => Type::map(value_type(*element)),
        Kind::Object(fields) => Type::Object(
            fields
                .iter()
                .map(|f| (f.name.to_owned(), value_type(f.kind)))
                .collect(),
        ),
    }
}

/// What the kind asks of a value beyond its Terraform type.
fn implied_rule(kind: Kind) -> Option<Validator> {
    match kind {
        Kind::Integer => Some(Validator::Integer),
        Kind::Json => Some(Validator::Json),
        Kind::Dynamic => Some(Validator::Custom(is_no_plain_string)),
        Kind::List(element) | Kind::Set(element) | Kind::Map(element) => match element {
            Kind::Integer => Some(Validator::Each(&[Validator::Integer])),
            Kind::Json => Some(Validator::Each(&[Validator::Json])),
            _ => None,
        },
        _ => None,
    }
}

fn is_no_plain_string(value: &Value) -> Result<(), String> {
    let parsed = value
        .content()
        .as_str()
        .map(str::parse::<serde_json::Value>);
    match parsed {
        Some(Err(error)) => Err(format!(
            "cannot be a plain string. Write the value itself, such as `{{ key = \"value\" }}`, or valid JSON ({error})"
        )),
        Some(Ok(serde_json::Value::Null)) => Err(
            "cannot be the JSON text `null`. Write `null` itself, without quotes or `jsonencode`"
                .into(),
        ),
        _ => Ok(()),
    }
}

/// The field that `names` lead to.
pub fn field_at(fields: &'static [Field], names: &[&str]) -> Option<&'static Field> {
    let (name, rest) = names.split_first()?;
    let field = fields.iter().find(|field| field.name == *name)?;
    if rest.is_empty() {
        Some(field)
    } else {
        field_at(field.kind.fields(), rest)
    }
}

/// Text from a URL or an import id as a value of the attribute that `names` lead to.
pub fn parse_at(fields: &'static [Field], names: &[&str], text: &str) -> Option<Value> {
    super::wire::scalar(field_at(fields, names)?.kind, &text.into())
}

/// What stands in for an argument when nothing sets it.
pub fn fallback(field: &Field) -> Option<Value> {
    super::wire::scalar(field.kind, &field.fallback?.into())
}

/// A value as a message shows it: as JSON, with no secret, and cut short if it is long.
pub fn quoted(value: &Value) -> String {
    let text = crate::provider::secrets::redact(&serde_json::Value::from(value).to_string());
    text.chars().take(500).collect()
}
