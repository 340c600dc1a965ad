//! Which attributes are kept out of plans and logs.

use super::case::{Case, Table};
use crate::infer::fields::field::{Field, FieldKind, Use};
use crate::infer::rule::rule;
use crate::infer::secrecy::{self, Named};
use crate::infer::vocabulary::{
    AMOUNT, NOT_SECRET, PUBLIC_KEY, SHOWN_ONCE, UNMISTAKABLE_SECRET, is_secret, mentions_secret,
};
use crate::openapi::normalise::{Form, Schema};
use crate::spec::Type;

pub const SENSITIVE: Table = &[
    rule!(
        issued_credential,
        "the attribute is the credential that the operation issues"
    ),
    rule!(password_format, keyword "format", "the attribute's format is `password`"),
    rule!(
        marked_by_extension,
        "an extension in the document marks the attribute as a secret"
    ),
    rule!(
        switch_or_choice,
        "the attribute is a boolean or an enum, so it holds no secret",
        evident
    ),
    rule!(
        count_of_tokens,
        "the attribute counts tokens, and is not itself a token"
    ),
    rule!(public_half, "the attribute is a public key"),
    rule!(
        plain_although_unread,
        "responses never contain the attribute, but its name does not suggest a secret"
    ),
    rule!(marked_write_only, keyword "writeOnly", "responses never contain the attribute"),
    rule!(named_as_secret, "the attribute is named like a secret"),
    rule!(
        shown_once,
        "only the create response contains the attribute, and it is named like a key"
    ),
    rule!(
        named_as_credential,
        "the attribute is named like a key, code, file or address that gives access"
    ),
    rule!(
        connection_address,
        "the attribute is a connection address, which may contain a password"
    ),
    rule!(
        described_as_secret,
        "the attribute's description calls it a secret"
    ),
    rule!(
        example_is_secret,
        "the attribute's example contains a password or a private key, or is masked"
    ),
    rule!(
        secret_inside_json,
        "the attribute's JSON may contain a secret"
    ),
];

/// Whether its own name and schemas say what it holds. What stands in a path is logged anyway.
fn speaks_for_itself(field: &Field) -> bool {
    match field.kind {
        FieldKind::Property(_)
        | FieldKind::Body { .. }
        | FieldKind::Value
        | FieldKind::DeleteArgument => true,
        FieldKind::Parameter(parameter) => !parameter.is_in_path,
        _ => false,
    }
}

fn is_free_text(field: &Field) -> bool {
    matches!(
        field.r#type.innermost(),
        Type::String | Type::Json | Type::Dynamic
    ) && field
        .sides
        .schemas()
        .all(|schema| schema.choices.is_empty())
}

/// Whether a sign shows in any of its schemas. A hint is no reason to hide what addresses the object.
fn shows(field: &Field, sign: fn(&Named) -> bool) -> Option<bool> {
    let addresses = field.is_key() || field.has(Use::Addresses);
    let named = |schema| Named {
        name: &field.word,
        owner: &field.owner,
        schema,
    };
    let is_candidate = is_free_text(field) && speaks_for_itself(field) && !addresses;
    (is_candidate && schemas(field).any(|schema| sign(&named(schema)))).then_some(true)
}

/// Its schemas on every side, and those of its elements.
fn schemas<'a, 'd>(field: &'a Field<'d>) -> impl Iterator<Item = &'a Schema<'d>> {
    let all = field.levels().flat_map(|sides| sides.schemas());
    all.map(|schema| &**schema)
}

fn is_write_only(field: &Field) -> bool {
    speaks_for_itself(field) && field.sides.schemas().any(|schema| schema.write_only)
}

fn has_secret_name(field: &Field) -> bool {
    is_free_text(field) && speaks_for_itself(field) && is_secret(&field.word, &field.owner)
}

/// `POST /login`, which answers `{session}`.
fn issued_credential(case: &Case) -> Option<bool> {
    case.field.has(Use::Credential).then_some(true)
}

/// `format: password`, on it or on its elements.
fn password_format(Case { field, .. }: &Case) -> Option<bool> {
    (speaks_for_itself(field) && schemas(field).any(secrecy::is_password)).then_some(true)
}

/// `x-sensitive: true`, or `x-acme-secret: true`.
fn marked_by_extension(Case { field, .. }: &Case) -> Option<bool> {
    (speaks_for_itself(field) && schemas(field).any(secrecy::is_marked)).then_some(true)
}

/// `send_invite: {type: boolean, writeOnly: true}`.
fn switch_or_choice(Case { field, .. }: &Case) -> Option<bool> {
    let is_fixed =
        |schema: &Schema| matches!(schema.form, Form::Boolean) || !schema.choices.is_empty();
    (is_write_only(field) && schemas(field).any(is_fixed)).then_some(false)
}

/// `total_tokens: {type: string, format: uint64}`, or `price_per_token`.
fn count_of_tokens(Case { field, .. }: &Case) -> Option<bool> {
    let is_amount = is_free_text(field) && secrecy::counts_tokens(&field.word, schemas(field));
    (is_amount && has_secret_name(field)).then_some(false)
}

/// `ssh_public_key`, although it is write-only or shown once.
fn public_half(case: &Case) -> Option<bool> {
    let is_hidden = is_write_only(case.field) || shown_once(case).is_some();
    (is_hidden && PUBLIC_KEY.ends(&case.field.word)).then_some(false)
}

/// `ip_address` or `retry_count`, with `writeOnly: true`; but not `secret_id`.
fn plain_although_unread(case: &Case) -> Option<bool> {
    let (field, name) = (case.field, &case.field.word);
    let is_plain = is_write_only(field)
        && !field.r#type.innermost().is_object()
        && (NOT_SECRET.ends(name) || AMOUNT.ends(name))
        && !mentions_secret(name)
        && !UNMISTAKABLE_SECRET.occurs_in(field.description);
    let signs = [connection_address, example_is_secret, secret_inside_json];
    (is_plain && signs.iter().all(|sign| sign(case).is_none())).then_some(false)
}

/// `writeOnly: true`.
fn marked_write_only(Case { field, .. }: &Case) -> Option<bool> {
    is_write_only(field).then_some(true)
}

/// `client_secret`, or `value` in a secret; but not `token_url`, nor a choice among fixed words.
fn named_as_secret(Case { field, .. }: &Case) -> Option<bool> {
    has_secret_name(field).then_some(true)
}

/// `POST /keys` answers `{id, key}`, and `GET /keys/{id}` only `{id}`.
fn shown_once(Case { field, .. }: &Case) -> Option<bool> {
    let is_unread = field.presence()?.around.read && field.sides.read.is_none();
    let is_text_output = !field.is_input() && field.r#type == Type::String;
    (is_unread && is_text_output && SHOWN_ONCE.ends(&field.word)).then_some(true)
}

/// `kubeconfig`, `bind_pw`, `sas_url`, or `key` in a setup key.
fn named_as_credential(case: &Case) -> Option<bool> {
    shows(case.field, secrecy::is_credential)
}

/// `uri` in `connection`, or a `url` that is described as a connection string.
fn connection_address(case: &Case) -> Option<bool> {
    shows(case.field, secrecy::is_connection)
}

/// `key`, described as "The private key, in PEM."
fn described_as_secret(case: &Case) -> Option<bool> {
    shows(case.field, secrecy::is_described)
}

/// `example: postgres://admin:hunter2@db/main`.
fn example_is_secret(case: &Case) -> Option<bool> {
    shows(case.field, secrecy::has_secret_example)
}

/// `oneOf: [{type: string}, {properties: {password}}]`, at any depth.
fn secret_inside_json(case: &Case) -> Option<bool> {
    let field = case.field;
    if !field.r#type.innermost().is_free_form() || !speaks_for_itself(field) {
        return None;
    }
    let mut all = field.sides.schemas();
    all.any(|schema| secrecy::holds_secret(case.inference, schema, field.is_input()))
        .then_some(true)
}
