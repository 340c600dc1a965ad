//! What responses say of an attribute, and whether an update changes it.

use super::case::{Case, Table};
use crate::base::words::{Words, endings};
use crate::infer::fields::field::{Field, FieldKind, Use};
use crate::infer::fields::sides::Sides;
use crate::infer::rule::rule;
use crate::infer::vocabulary::{
    CHANGE, CHANGED, DIGEST, EDITION, GLOBAL_ID, ID, STATUS, TALLY, TIME, is_creation_time,
};
use crate::openapi::normalise::Form;
use crate::spec::{Mode, Type};

pub const READABLE: Table = &[rule!(
    other_kind_in_response,
    "responses have a value of another kind under this name, so the two cannot be compared"
)];

pub const RETURNED: Table = &[rule!(
    absent_from_read,
    "the document does not say that the read returns the attribute",
    evident
)];

pub const LAST_SEGMENT: Table = &[rule!(
    end_of_whole_name,
    "the value is the last segment of the object's name, which is a whole path"
)];

pub const STABLE: Table = &[
    rule!(key_stays, "the attribute is the key", evident),
    rule!(parent_stays, "the attribute identifies a parent", evident),
    rule!(
        identifier_or_birth,
        "the attribute is an identifier of the object, or the time of its creation"
    ),
    rule!(
        follows_updates,
        "the attribute is a time of change, a version, a digest, a count or a status"
    ),
];

/// `tags: "a,b"` in the request, and `tags: [{name}]` in the response.
fn other_kind_in_response(Case { field, .. }: &Case) -> Option<bool> {
    field.request()?;
    // A free-form value can be anything.
    let typed = field.elements.len() + usize::from(!field.r#type.innermost().is_free_form());
    let fits = field.levels().take(typed).all(|level| agree(field, level));
    (!fits).then_some(false)
}

fn agree(field: &Field, level: &Sides) -> bool {
    let Some((lead, read)) = level.lead().zip(level.response()) else {
        return true;
    };
    let is_choice_of_words = matches!(read.form, Form::String) && !read.choices.is_empty();
    match (&lead.form, &read.form) {
        (_, Form::Any | Form::Mixed(_))
        | (Form::Object(_) | Form::Map(_), Form::Object(_) | Form::Map(_))
        | (Form::Array(_), Form::Array(_)) => true,
        (Form::Mixed(_), _) => read.is_scalar(),
        _ if !lead.is_scalar() => false,
        _ if field.reference.is_some() => true,
        _ => read.is_scalar() && (*field.r#type.innermost() == Type::String || !is_choice_of_words),
    }
}

/// A property that only requests have, or a parameter that no response repeats.
fn absent_from_read(Case { field, .. }: &Case) -> Option<bool> {
    let is_absent = match (&field.kind, field.carried()) {
        // What addresses the object is never taken from a response.
        _ if field.has(Use::Addresses) => false,
        (_, Some(carried)) => !carried.is_read,
        (FieldKind::Property(presence), _) => presence.around.read && field.sides.read.is_none(),
        (FieldKind::Body { .. }, _) => field.sides.read.is_none(),
        (FieldKind::Parameter(parameter), _) => !parameter.is_shown,
        (FieldKind::AssignedKey | FieldKind::DeleteArgument, _) => true,
        _ => false,
    };
    is_absent.then_some(false)
}

/// `book_id`, beside a `name` such as `shelves/1/books/2`.
fn end_of_whole_name(case: &Case) -> Option<bool> {
    case.field.has(Use::LastSegment).then_some(true)
}

/// The `id` in `/pets/{id}`.
fn key_stays(case: &Case) -> Option<bool> {
    (case.field.is_key() && case.mode != Mode::Required).then_some(true)
}

/// `POST /pets` answers `{shop_id}`, which `GET /shops/{shop_id}/pets/{id}` needs.
fn parent_stays(case: &Case) -> Option<bool> {
    case.field.has(Use::ChosenParent).then_some(true)
}

/// `uuid`, `arn`, `created_at`, or `pet_id` in a pet.
fn identifier_or_birth(case: &Case) -> Option<bool> {
    let field = case.field;
    let is_own = field.has(Use::OwnFact) && !field.has(Use::Addresses);
    if !is_own || case.mode == Mode::Required || field.r#type.element().is_some() {
        return None;
    }
    let is_thing = |noun| case.thing == noun || endings(case.thing).any(|ending| ending == noun);
    let is_identifier = field.has(Use::WholeName)
        || ID.is(&field.name)
        || GLOBAL_ID.is(&field.name)
        || field.name.strip_suffix("_id").is_some_and(is_thing);
    (is_identifier || is_creation_time(&field.name)).then_some(true)
}

/// `updated_at`, `revision`, `etag`, `member_count` or `status`.
fn follows_updates(Case { field, mode, .. }: &Case) -> Option<bool> {
    let name = &*field.word;
    let has = |words: &Words| name.split('_').any(|word| words.is(word));
    let follows = match mode {
        Mode::Required => false,
        // A schema for both directions often fails to say that these are read-only.
        Mode::Optional => field.r#type == Type::DateTime && has(&CHANGED),
        Mode::Computed => {
            has(&CHANGED)
                || has(&CHANGE) && has(&TIME)
                || EDITION.is(name)
                || DIGEST.ends(name)
                || has(&TALLY)
                || STATUS.ends(name)
        }
    };
    follows.then_some(false)
}
