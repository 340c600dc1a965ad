//! Whether users must, may or cannot set an attribute.

use super::protocol::is_revision;
use crate::infer::fields::field::{Field, FieldKind, Use};
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::is_assigned;
use crate::spec::Mode;

const MODE: &[Rule<fn(&Field) -> Option<Mode>>] = &[
    rule!(
        key_or_name,
        "users may find the object by either its key or its name"
    ),
    rule!(
        has_fallback,
        "the provider has a fallback value for the attribute"
    ),
    rule!(
        fills_required_parameter,
        "the attribute fills a required parameter",
        evident
    ),
    rule!(
        key_quoted_in_update,
        "the attribute is the key, and only the update request has it"
    ),
    rule!(
        revision_of_server,
        "the attribute is a revision, which an update only sends back"
    ),
    rule!(marked_read_only, keyword "readOnly", "the server sets the value"),
    rule!(only_in_responses, "no request can set the value", evident),
    rule!(
        carried_by_extra_call,
        "a separate operation sets the attribute, so it is optional unless the create request requires it"
    ),
    rule!(possible_body, "the operation may need no body at all"),
    rule!(
        whole_body,
        "the attribute is the whole request body",
        evident
    ),
    rule!(
        already_has_a_value,
        "the object always exists, so the server already has a value"
    ),
    rule!(
        assigned_by_server,
        "requests and responses share one schema, and the server assigns this value"
    ),
    rule!(listed_as_required, keyword "required", "the request requires the property"),
    rule!(
        any_other_input,
        "a request accepts the property, and does not require it",
        evident
    ),
];

pub fn propose(inference: &Inference, field: &Field) -> Option<Proposal<Mode>> {
    let mode = inference.first(MODE, |rule| rule(field))?;
    Some(
        field
            .unmarked_by
            .map_or(mode, |proposal| proposal.with(mode.value)),
    )
}

pub fn of(inference: &Inference, field: &Field) -> Mode {
    propose(inference, field).map_or(Mode::Optional, |mode| mode.value)
}

/// Whether its body must have it, and not as null, which Terraform could not require.
pub fn needs_value(field: &Field) -> bool {
    field
        .presence()
        .is_some_and(|presence| presence.is_required)
        && field.request().is_some_and(|request| !request.nullable)
}

/// `id` and `name` in the data source of `GET /pets/{id}`, where there is a list of pets.
fn key_or_name(field: &Field) -> Option<Mode> {
    field.has(Use::Finds).then_some(Mode::Optional)
}

/// `{mount}` in `/{mount}/roles`, with `default: main`.
fn has_fallback(field: &Field) -> Option<Mode> {
    field.fallback.as_ref().map(|_| Mode::Optional)
}

/// `POST /pets`, for which the document gives no body.
fn possible_body(field: &Field) -> Option<Mode> {
    field.has(Use::MayBeAbsent).then_some(Mode::Optional)
}

/// `{team}` in `/teams/{team}/members`.
fn fills_required_parameter(field: &Field) -> Option<Mode> {
    field.has(Use::FillsRequired).then_some(Mode::Required)
}

/// `PUT /pets/{id}` takes `{id, name}`, and `POST /pets` only `{name}`.
fn key_quoted_in_update(field: &Field) -> Option<Mode> {
    let is_only_in_update =
        field.presence()?.around.create && field.sides.create.is_none() && field.is_input();
    (field.is_key() && is_only_in_update && field.carried().is_none()).then_some(Mode::Computed)
}

/// `etag`; or `version`, "Must match the current version", which the create does not take.
fn revision_of_server(field: &Field) -> Option<Mode> {
    is_revision(field).then_some(Mode::Computed)
}

/// `readOnly: true`.
fn marked_read_only(field: &Field) -> Option<Mode> {
    let is_marked = field.sides.schemas().any(|schema| schema.read_only);
    (!field.is_input() && is_marked).then_some(Mode::Computed)
}

/// A property that no request has, or whose description says "Output only."
fn only_in_responses(field: &Field) -> Option<Mode> {
    (!field.is_input()).then_some(Mode::Computed)
}

/// `PUT /repos/{id}/topics`, whose body requires `names`.
fn carried_by_extra_call(field: &Field) -> Option<Mode> {
    Some(match field.carried()?.is_required_in_create {
        true => Mode::Required,
        false => Mode::Optional,
    })
}

/// `PUT /allowlist`, which takes a bare array.
fn whole_body(field: &Field) -> Option<Mode> {
    matches!(field.kind, FieldKind::Body { .. }).then_some(Mode::Required)
}

/// `PUT /settings`, which requires `theme`.
fn already_has_a_value(field: &Field) -> Option<Mode> {
    (field.has(Use::Exists) && needs_value(field)).then_some(Mode::Optional)
}

/// `Pet` requires `id`, and is the create's body too.
fn assigned_by_server(field: &Field) -> Option<Mode> {
    let is_required = field.has(Use::SharedSchema) && needs_value(field);
    (is_required && is_assigned(&field.name)).then_some(Mode::Optional)
}

/// `required: [name]`, in the body of the create or of the delete.
fn listed_as_required(field: &Field) -> Option<Mode> {
    (needs_value(field) || matches!(field.kind, FieldKind::DeleteArgument))
        .then_some(Mode::Required)
}

/// Any other property of a request.
fn any_other_input(_: &Field) -> Option<Mode> {
    Some(Mode::Optional)
}
