//! Which attributes are kept out of plans and logs.

use super::case::{Case, Table};
use crate::infer::fields::field::{Field, Kind, Use};
use crate::infer::rule::rule;
use crate::infer::vocabulary::{SHOWN_ONCE, is_secret};
use crate::openapi::normalise::Schema;
use crate::spec::Type;

pub const SENSITIVE: Table = &[
    rule!(
        issued_credential,
        "it is the credential that the call issues"
    ),
    rule!(marked_write_only, keyword "writeOnly", "responses never show it"),
    rule!(password_format, keyword "format", "its format is `password`"),
    rule!(named_as_secret, "its name is that of a secret"),
    rule!(
        shown_once,
        "only the create's response shows it, and it is named like a key"
    ),
];

/// Whether its own name and schemas say what it holds. What stands in a path is logged anyway.
fn speaks_for_itself(field: &Field) -> bool {
    match field.kind {
        Kind::Property(_) | Kind::Body { .. } | Kind::Value => true,
        Kind::Parameter(parameter) => !parameter.is_in_path,
        _ => false,
    }
}

fn is_password(schema: &Schema) -> bool {
    schema.format.as_deref() == Some("password")
}

/// `POST /login`, which answers `{session}`.
fn issued_credential(case: &Case) -> Option<bool> {
    case.field.has(Use::Credential).then_some(true)
}

/// `writeOnly: true`.
fn marked_write_only(Case { field, .. }: &Case) -> Option<bool> {
    let is_marked = field.sides.schemas().any(|schema| schema.write_only);
    (is_marked && speaks_for_itself(field)).then_some(true)
}

/// `format: password`, on it or on its elements.
fn password_format(Case { field, .. }: &Case) -> Option<bool> {
    let elements = field.elements.iter().filter_map(|sides| sides.lead());
    let mut schemas = field.sides.schemas().chain(elements);
    (schemas.any(|schema| is_password(schema)) && speaks_for_itself(field)).then_some(true)
}

/// `client_secret`, or `value` in a secret; but not `token_url`, nor a choice among fixed words.
fn named_as_secret(Case { field, .. }: &Case) -> Option<bool> {
    let is_free_text = matches!(field.r#type.innermost(), Type::String | Type::Json)
        && field.sides.schemas().all(|own| own.choices.is_empty());
    (is_free_text && speaks_for_itself(field) && is_secret(&field.word, &field.owner))
        .then_some(true)
}

/// `POST /keys` answers `{id, key}`, and `GET /keys/{id}` only `{id}`.
fn shown_once(Case { field, .. }: &Case) -> Option<bool> {
    let is_unread = field.presence()?.around.read && field.sides.read.is_none();
    let is_text_output = !field.is_input() && field.r#type == Type::String;
    (is_unread && is_text_output && SHOWN_ONCE.ends(&field.word)).then_some(true)
}
