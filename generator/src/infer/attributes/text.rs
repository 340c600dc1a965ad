//! What a string stands for, where the API's type is not simply text.

use super::case::{Case, Table};
use super::meaning;
use crate::infer::fields::field::Field;
use crate::infer::fields::types::{allows_text, is_decimal};
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::QUANTITY;
use crate::openapi::normalise::{Api, Form, Schema};
use crate::spec::{Equivalence, Type};

pub const TAKES_TEXT: Table = &[
    rule!(
        text_or_other,
        "a string is one of the types that the value may have"
    ),
    rule!(
        any_value,
        "the value may have any type, including a string",
        evident
    ),
];

type Likens = for<'d> fn(&Api<'d>, &Field<'d>) -> Option<Equivalence>;

const HOLDS: &[Rule<Likens>] = &[
    rule!(json_in_a_string, keyword "format", "the string holds JSON"),
    rule!(
        named_as_quantity,
        "the value is a number or a string, and its schema is called a quantity"
    ),
    rule!(
        decimal_either_way,
        "the value is a number, or the same number as a string"
    ),
];

/// The equivalence that follows from what a string holds.
pub fn equivalence<'d>(
    inference: &Inference<'d>,
    field: &Field<'d>,
) -> Option<Proposal<Equivalence>> {
    let is_text = *field.r#type.innermost() == Type::String;
    is_text.then(|| inference.first(HOLDS, |rule| rule(inference.api, field)))?
}

/// The schema of the value, or of the elements of a collection.
fn innermost<'a, 'd>(field: &'a Field<'d>) -> Option<&'a Schema<'d>> {
    field.levels().last()?.lead().map(|schema| &**schema)
}

/// Whether the rules made a string of a field that may also be a number.
pub fn is_number_or_text<'d>(api: &Api<'d>, field: &Field<'d>) -> bool {
    *field.r#type.innermost() == Type::String
        && field.typed_by.is_some()
        && innermost(field).is_some_and(|schema| is_decimal(api, schema))
}

/// Whether the string that a number may also be is only another way to write it, as a price's is
/// and a duration's is not.
pub fn is_amount<'d>(inference: &Inference<'d>, field: &Field<'d>) -> bool {
    let api = inference.api;
    let Some(Form::Mixed(members)) = innermost(field).map(|schema| &schema.form) else {
        return false;
    };
    let read = field.levels().last().and_then(|sides| sides.response());
    match meaning::equivalence(inference, field) {
        _ if named_as_quantity(api, field).is_some() => true,
        Some(rule) => rule.value == Equivalence::Decimal,
        None => {
            read.is_some_and(|schema| matches!(schema.form, Form::String))
                || (members.iter())
                    .any(|member| meaning::is_decimal_text(field, &api.schema(member)))
        }
    }
}

/// `oneOf: [{type: string}, {type: array}]`.
fn text_or_other(case: &Case) -> Option<bool> {
    allows_text(case.inference.api, innermost(case.field)?).then_some(true)
}

/// `value: {}` in a request, alone or as an alternative; but not `{type: object}`.
fn any_value(
    Case {
        inference, field, ..
    }: &Case,
) -> Option<bool> {
    let is_open = |schema: &Schema| {
        matches!(schema.form, Form::Any) && schema.node.is_some() && !schema.is_for_objects
    };
    let schema = innermost(field).filter(|schema| field.is_input() && !schema.is_for_objects)?;
    let is_any = match &schema.form {
        Form::Mixed(members) => {
            (members.iter()).any(|member| is_open(&inference.api.schema(member)))
        }
        _ => is_open(schema),
    };
    is_any.then_some(true)
}

/// `{type: string, format: json}`, or `contentMediaType: application/json`.
fn json_in_a_string<'d>(_: &Api<'d>, field: &Field<'d>) -> Option<Equivalence> {
    let says_json = |schema: &Schema| {
        let node = schema
            .node
            .filter(|value| value.get("contentEncoding").is_none());
        let media = node.and_then(|value| value["contentMediaType"].as_str());
        let format = schema.format.as_deref().unwrap_or_default();
        matches!(format, "json" | "json-string" | "json_string")
            || media.is_some_and(|text| text.ends_with("json"))
    };
    let mut schemas = field.levels().last()?.schemas();
    schemas
        .any(|schema| says_json(schema))
        .then_some(Equivalence::Json)
}

/// `Quantity: {oneOf: [{type: string}, {type: number}]}`, whose text may have a unit.
fn named_as_quantity<'d>(api: &Api<'d>, field: &Field<'d>) -> Option<Equivalence> {
    let schema = innermost(field)?;
    let is_named = QUANTITY.ends(schema.name.as_deref()?);
    (is_named && is_decimal(api, schema)).then_some(Equivalence::Quantity)
}

/// `anyOf: [{type: number}, {type: string}]`.
fn decimal_either_way<'d>(api: &Api<'d>, field: &Field<'d>) -> Option<Equivalence> {
    is_decimal(api, innermost(field)?).then_some(Equivalence::Decimal)
}
