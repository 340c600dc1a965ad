//! Which requests carry an attribute, and what they may say of it.

use serde_json::Value as Json;

use super::case::{Case, Table};
use super::mode::needs_value;
use super::protocol::is_revision;
use super::secrets::SENSITIVE;
use crate::infer::fields::field::{Field, FieldKind, Use};
use crate::infer::prose::tells_of_merging;
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::{MERGE_KEY, REVISION};
use crate::openapi::normalise::{Form, Schema};
use crate::spec::{Mode, Type, Undeclared};

pub const IN_CREATE: Table = &[rule!(
    absent_from_create,
    "the create request does not have the property",
    evident
)];

pub const IN_UPDATE: Table = &[rule!(
    absent_from_update,
    "the update request does not have the property",
    evident
)];

pub const ALWAYS_SEND: Table = &[
    rule!(
        finds_the_object,
        "the update finds the object by this property"
    ),
    rule!(required_by_write, keyword "required", "a write requires the property, even if it has not changed"),
    rule!(
        revision_to_quote,
        "the property tells the server which version of the object an update is based on"
    ),
];

pub const SEND_IF_CHANGED: Table = &[rule!(
    takes_new_value,
    "the update accepts the property only as a new value"
)];

pub const NULLABLE: Table = &[rule!(takes_null, keyword "nullable", "the value may be null")];

pub const EMPTIABLE: Table = &[rule!(
    takes_empty_text,
    "the schema allows an empty string in place of the value",
    evident
)];

pub const NULL_REMOVES_KEYS: Table = &[
    rule!(entries_take_null, keyword "additionalProperties", "an update may set the map's entries to null"),
    rule!(
        merged_by_key,
        "the document says that an update merges the list, and that null removes an element"
    ),
];

pub const DEPRECATED: Table = &[
    rule!(marked_deprecated, keyword "deprecated", "the document marks the attribute as deprecated"),
];

type Defaults = for<'d> fn(&Field<'d>) -> Option<&'d Json>;

const DEFAULT: &[Rule<Defaults>] = &[
    rule!(stated_default, keyword "default", "the server uses this value when a request gives none"),
];

const KEYED_BY: &[Rule<fn(&Field) -> Option<String>>] = &[rule!(
    merge_key,
    "the document says that an update merges the list's elements by this property"
)];

/// The attribute that identifies an element of a list.
pub fn keyed_by(inference: &Inference, field: &Field) -> Option<Proposal<String>> {
    inference.first(KEYED_BY, |rule| rule(field))
}

pub fn server_default<'d>(inference: &Inference, field: &Field<'d>) -> Option<Proposal<&'d Json>> {
    inference.first(DEFAULT, |rule| rule(field))
}

/// What a request's schema forbids of the properties that it does not declare.
pub fn undeclared(request: &Schema) -> Option<Undeclared> {
    match request.others {
        _ if request.closed => Some(Undeclared::Forbidden),
        Some("string") => Some(Undeclared::Strings),
        Some("integer" | "number") => Some(Undeclared::Numbers),
        Some("boolean") => Some(Undeclared::Booleans),
        Some("array") => Some(Undeclared::Arrays),
        Some("object") => Some(Undeclared::Objects),
        _ => None,
    }
}

/// Whether the create's body has it and the update's does not. Inside an object that no update
/// has, the object's own facts say it all.
pub fn is_only_in_create(field: &Field) -> bool {
    let is_missing = field.is_input() && field.sides.update.is_none();
    match &field.kind {
        FieldKind::Property(presence) => {
            is_missing && (presence.around.update || presence.is_at_top)
        }
        FieldKind::Variant { is_at_top, .. } => is_missing && *is_at_top,
        FieldKind::Body { has_update } => !has_update,
        _ => false,
    }
}

/// A property of the update alone, or a parameter.
fn absent_from_create(Case { field, .. }: &Case) -> Option<bool> {
    let is_absent = match (&field.kind, field.carried()) {
        _ if !field.is_input() => false,
        (_, Some(carried)) => !carried.is_in_create,
        _ if field.has(Use::AfterCreate) => !field.has(Use::Addresses) && !field.is_key(),
        (FieldKind::Property(presence), _) => {
            presence.around.create && field.sides.create.is_none()
        }
        (kind, _) => matches!(kind, FieldKind::Parameter(_) | FieldKind::DeleteArgument),
    };
    is_absent.then_some(false)
}

/// A property of the create alone, a parameter, or what an extra call carries.
fn absent_from_update(Case { field, .. }: &Case) -> Option<bool> {
    let is_absent = match &field.kind {
        _ if field.has(Use::FindsObject) => false,
        _ if field.carried().is_some() => field.is_input(),
        _ if field.has(Use::Placed) => false,
        FieldKind::Parameter(parameter) => !parameter.is_sent_in_update,
        FieldKind::DeleteArgument => true,
        _ => is_only_in_create(field),
    };
    is_absent.then_some(false)
}

/// `PUT /pets` with `{id, name}`, or a key that only the update's body has.
fn finds_the_object(Case { field, mode, .. }: &Case) -> Option<bool> {
    let is_quoted = field.is_key() && field.is_input() && *mode == Mode::Computed;
    (field.has(Use::FindsObject) || is_quoted).then_some(true)
}

/// `required: [name]`, where the configuration or the kind of update could leave it out.
fn required_by_write(case: &Case) -> Option<bool> {
    let field = case.field;
    let is_needed = match &field.kind {
        _ if field.has(Use::RequiredInChanges) => true,
        FieldKind::Parameter(parameter) => parameter.is_sent_in_update,
        _ if field.carried().is_some() => needs_value(field),
        FieldKind::Property(_) if !field.is_input() => false,
        FieldKind::Property(presence) if needs_value(field) => {
            field.has(Use::Exists) || presence.is_required_in_update && case.affirms(SENSITIVE)
        }
        FieldKind::Property(presence) => presence.is_required || presence.is_required_in_update,
        _ => false,
    };
    is_needed.then_some(true)
}

/// `resourceVersion`, described as "Read-only." and yet in the update's body.
fn revision_to_quote(Case { field, .. }: &Case) -> Option<bool> {
    (field.presence()?.is_quoted_in_update && REVISION.ends(&field.word) || is_revision(field))
        .then_some(true)
}

/// `new_name`, which may not be the name that the object has.
fn takes_new_value(Case { field, .. }: &Case) -> Option<bool> {
    field.has(Use::NewValue).then_some(true)
}

/// `nullable: true`, or `type: [string, "null"]`.
fn takes_null(case: &Case) -> Option<bool> {
    case.field.latest_request()?.nullable.then_some(true)
}

/// `anyOf: [{type: integer}, {enum: [""]}]`.
fn takes_empty_text(case: &Case) -> Option<bool> {
    case.field.latest_request()?.emptiable.then_some(true)
}

/// `additionalProperties: {type: string, nullable: true}` in the update.
fn entries_take_null(Case { field, .. }: &Case) -> Option<bool> {
    field.request()?;
    let is_map = |lead: &Schema| matches!(lead.form, Form::Map(_));
    let mut levels = field.levels().zip(&field.elements);
    let (_, entries) = levels.find(|(level, _)| level.lead().is_some_and(|lead| is_map(lead)))?;
    entries.update.as_ref()?.nullable.then_some(true)
}

/// `[{name, value}]`, with "Entries are merged by name. A null value removes one."
fn merge_key(field: &Field) -> Option<String> {
    let list = field.sides.update.as_ref()?;
    if !matches!(field.r#type, Type::List(_)) {
        return None;
    }
    let children = || field.children.iter().filter(|child| child.is_input());
    let key = children().find(|child| MERGE_KEY.is(&child.word) && child.r#type.can_be_key())?;
    let values = children().filter(|child| child.name != key.name);
    let values =
        values.filter_map(|child| child.sides.update.as_ref().filter(|schema| schema.nullable));
    let about_values: Vec<_> = values.map(|schema| schema.description).collect();
    let texts = about_values
        .iter()
        .copied()
        .chain([list.description, field.description]);
    let is_merged = field.has(Use::Merged) || tells_of_merging(texts);
    (is_merged && !about_values.is_empty()).then(|| key.name.clone())
}

/// The same list.
fn merged_by_key(Case { field, .. }: &Case) -> Option<bool> {
    merge_key(field).map(|_| true)
}

/// `deprecated: true`.
fn marked_deprecated(case: &Case) -> Option<bool> {
    case.field.request()?.deprecated.then_some(true)
}

/// `default: 3`, on any side.
fn stated_default<'d>(field: &Field<'d>) -> Option<&'d Json> {
    field.request()?;
    field.sides.schemas().find_map(|schema| schema.default)
}
