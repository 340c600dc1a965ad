//! Which different answers mean the same as an attribute's value.

use super::case::{Case, Table};
use super::writing::DEPRECATED;
use crate::infer::fields::field::{Field, Use};
use crate::infer::prose::mentions;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{
    DECIMAL_FORMAT, DURATION, DURATION_FORMAT, MONEY, NO_ORDER, SUCCEEDS, UNIT,
};
use crate::openapi::normalise::Schema;
use crate::spec::{Equivalence, Type};

pub const UNIQUE: Table = &[
    rule!(unique_items, keyword "uniqueItems", "the elements are unique, so the server may reorder them"),
];

pub const UNORDERED: Table = &[
    rule!(
        said_to_have_no_order,
        "the list's description says that it has no order"
    ),
    rule!(
        changed_by_element,
        "operations add and remove the list's elements, and none sets their order"
    ),
];

const EQUIVALENCE: &[Rule<fn(&Field, &Schema) -> Option<Equivalence>>] = &[
    rule!(stated_format, keyword "format", "the string's format allows several spellings of one value"),
    rule!(pattern_of_decimal, keyword "pattern", "the string's pattern is that of a decimal number"),
    rule!(
        named_as_amount,
        "the attribute is named like a length of time, or a sum of money"
    ),
];

const MIRRORS: &[Rule<fn(&Field, &Field) -> bool>] = &[
    rule!(
        described_as_successor,
        "the attribute is deprecated, and a description names its successor"
    ),
    rule!(
        named_alike,
        "the attribute is deprecated, and another has the same name with a unit added"
    ),
];

pub fn equivalence(inference: &Inference, field: &Field) -> Option<Proposal<Equivalence>> {
    let is_text = *field.r#type.innermost() == Type::String && field.is_input();
    let sides = field.levels().last().filter(|_| is_text)?;
    inference.first(EQUIVALENCE, |rule| {
        sides.schemas().find_map(|schema| rule(field, schema))
    })
}

/// The name of the field that has taken a deprecated one's place.
pub fn mirrors<'d>(case: &Case<'_, 'd>, siblings: &[Field<'d>]) -> Option<Proposal<String>> {
    if !case.affirms(DEPRECATED) {
        return None;
    }
    let is_current = |other: &&Field| other.request().is_some_and(|schema| !schema.deprecated);
    case.inference.first(MIRRORS, |rule| {
        let mut found = siblings
            .iter()
            .filter(is_current)
            .filter(|other| rule(case.field, other));
        let only = found.next().filter(|_| found.next().is_none())?;
        Some(only.name.clone())
    })
}

/// `uniqueItems: true`.
fn unique_items(Case { field, .. }: &Case) -> Option<bool> {
    let is_list = matches!(field.r#type, Type::List(_)) && field.is_input();
    (is_list && field.sides.schemas().any(|schema| schema.unique_items)).then_some(true)
}

/// "In no particular order."
fn said_to_have_no_order(Case { field, .. }: &Case) -> Option<bool> {
    let is_list = matches!(field.r#type, Type::List(_)) && field.is_input();
    (is_list
        && NO_ORDER
            .iter()
            .any(|phrase| mentions(field.description, phrase)))
    .then_some(true)
}

/// `{addedTags, removedTags}`.
fn changed_by_element(Case { field, .. }: &Case) -> Option<bool> {
    (matches!(field.r#type, Type::List(_)) && field.has(Use::ChangedByElement)).then_some(true)
}

/// Whether a string's own schema says that it holds a decimal number.
pub fn is_decimal_text(field: &Field, schema: &Schema) -> bool {
    stated_format(field, schema).or_else(|| pattern_of_decimal(field, schema))
        == Some(Equivalence::Decimal)
}

/// `format: duration`, `format: decimal`.
fn stated_format(_: &Field, schema: &Schema) -> Option<Equivalence> {
    let format = schema.format.as_deref()?;
    match DURATION_FORMAT.ends(format) {
        true => Some(Equivalence::Duration),
        false => DECIMAL_FORMAT.is(format).then_some(Equivalence::Decimal),
    }
}

/// `^-?\d{0,8}(?:\.\d{0,2})?$`. A version's pattern has no sign, and its `1.10` is not `1.1`.
fn pattern_of_decimal(_: &Field, schema: &Schema) -> Option<Equivalence> {
    let pattern = schema.pattern.as_deref()?;
    let is_signed = ["-?", "[+-]?", "[-+]?"]
        .iter()
        .any(|sign| pattern.contains(sign));
    let has_letters = pattern
        .replace(r"\d", "")
        .contains(|c: char| c.is_alphabetic() && c != 'e' && c != 'E');
    (is_signed && pattern.contains(r"\.") && !has_letters).then_some(Equivalence::Decimal)
}

/// `max_ttl`, `timeout`, `price`. Text that reads as neither still compares exactly.
fn named_as_amount(field: &Field, schema: &Schema) -> Option<Equivalence> {
    match &field.word {
        _ if !schema.choices.is_empty() => None,
        name if DURATION.ends(name) => Some(Equivalence::Duration),
        name => MONEY.ends(name).then_some(Equivalence::Decimal),
    }
}

/// "Use `timeoutSeconds` instead.", or on the other, "Replaces `timeout`."
fn described_as_successor(old: &Field, new: &Field) -> bool {
    let names = |text: &str, other: &Field| {
        let mut sentences = text.split(". ").flat_map(str::lines);
        text.contains(&*other.wire)
            && sentences.any(|sentence| {
                let is_name = |token: &str| token == other.wire;
                let mut tokens =
                    sentence.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
                tokens.any(is_name) && SUCCEEDS.iter().any(|phrase| mentions(sentence, phrase))
            })
    };
    names(old.description, new) || names(new.description, old)
}

/// `timeout` and `timeout_seconds`, of one type.
fn named_alike(old: &Field, new: &Field) -> bool {
    let added = new
        .word
        .strip_prefix(&old.word)
        .and_then(|rest| rest.strip_prefix('_'));
    old.r#type == new.r#type && added.is_some_and(|word| UNIT.is(word))
}
