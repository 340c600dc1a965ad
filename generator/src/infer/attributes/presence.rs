//! What is sent for an attribute that the configuration leaves out.

use super::case::{Case, Table};
use super::mode::needs_value;
use super::secrets;
use crate::infer::fields::field::{Field, FieldKind, Use};
use crate::infer::prose::{sentences, tells_of_keeping};
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::Schema;
use crate::spec::{Type, plain_text};

pub const SEND_IF_SET: Table = &[
    rule!(
        selects_variant,
        "only some of the body's variants have the property"
    ),
    rule!(
        body_if_given,
        "the attribute is a request body that the operation may not need"
    ),
];

pub const KEPT_IF_OMITTED: Table = &[rule!(
    said_to_be_kept,
    "the document says that an update keeps the value if the request omits it"
)];

const OF_PARAMETER: &[Rule<fn(&Schema) -> Option<String>>] =
    &[rule!(default_in_path, keyword "default", "the attribute's parameter has this default")];

const OF_PROPERTY: &[Rule<fn(&Field) -> Option<String>>] =
    &[rule!(only_value, keyword "enum", "the property is required, and can have no other value")];

/// What stands in for a parameter in a path, which cannot be left out.
pub fn parameter_fallback(inference: &Inference, schema: &Schema) -> Option<Proposal<String>> {
    inference.first(OF_PARAMETER, |rule| rule(schema))
}

/// What stands in for a resource's top-level property.
pub fn property_fallback(inference: &Inference, field: &Field) -> Option<Proposal<String>> {
    inference.first(OF_PROPERTY, |rule| rule(field))
}

/// `tag`, in `oneOf: [{name, tag}, {name, target_ids}]`.
fn selects_variant(case: &Case) -> Option<bool> {
    case.field.has(Use::Selects).then_some(true)
}

/// `body`, for a `POST /pets` that the document gives none.
fn body_if_given(case: &Case) -> Option<bool> {
    case.field.has(Use::MayBeAbsent).then_some(true)
}

/// "Omit `password` to keep the current one", on the update or on the property.
fn said_to_be_kept(case: &Case) -> Option<bool> {
    let updated = case.field.sides.update.as_ref()?;
    // Only a secret reads back masked. Any other value is sent back as it was read.
    let is_said = case.affirms(secrets::SENSITIVE)
        && (case.field.has(Use::KeptIfOmitted)
            || sentences(updated.description).any(tells_of_keeping));
    is_said.then_some(true)
}

/// `{mount}` in `/{mount}/roles`, with `default: main`.
fn default_in_path(schema: &Schema) -> Option<String> {
    let text = plain_text(schema.default.filter(|_| schema.is_scalar())?);
    (!text.is_empty()).then_some(text)
}

/// `type: {enum: [team]}`, with `required: [type]`.
fn only_value(field: &Field) -> Option<String> {
    let is_text = field.r#type == Type::String && matches!(field.kind, FieldKind::Property(_));
    let is_open = is_text && needs_value(field) && !field.has(Use::Exists);
    let schema = field.request().filter(|_| is_open)?;
    match &schema.choices[..] {
        [only] if !schema.emptiable => Some(plain_text(only)),
        _ => None,
    }
}
