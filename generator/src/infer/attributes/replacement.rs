//! Which changes can only be made by replacing the object.

use super::case::{Case, Table};
use super::writing::is_only_in_create;
use crate::base::memo::Memo;
use crate::infer::field_behaviour::opens_with;
use crate::infer::fields::field::Use;
use crate::infer::prose::{sentences, tells_of_erasing};
use crate::infer::rule::rule;
use crate::infer::vocabulary::{CHANGES_IT, IMMUTABLE, KEY, ends_in_id};
use crate::spec::{Mode, Type};

pub const FORCES_REPLACEMENT: Table = &[
    rule!(
        key_is_renamed,
        "the attribute is the key, and an operation accepts a new key"
    ),
    rule!(
        addresses_the_object,
        "another value would identify another object",
        evident
    ),
    rule!(
        key_is_not_renamed,
        "the attribute is the key, and no update renames the object"
    ),
    rule!(
        key_under_untyped_patch,
        "the attribute is named like the key, and the document does not say that the patch accepts it"
    ),
    rule!(marked_create_only, keyword "x-ms-mutability", "only a create can set the attribute"),
    rule!(
        said_to_be_immutable,
        "the attribute's description starts by calling it immutable"
    ),
    rule!(
        only_in_create,
        "the create accepts the attribute, and no update does"
    ),
    rule!(
        said_to_erase,
        "the document says that changing the attribute erases data, which a plan must show"
    ),
];

/// The `name` in `/labels/{name}`, where the update takes `new_name`.
fn key_is_renamed(Case { field, .. }: &Case) -> Option<bool> {
    let is_renamed = field.is_key() && field.has(Use::Placed) && !field.has(Use::FindsObject);
    is_renamed.then_some(false)
}

/// A parent's parameter, or a key by which the update's body finds the object.
fn addresses_the_object(Case { field, mode, .. }: &Case) -> Option<bool> {
    let addresses = [Use::Addresses, Use::FindsObject, Use::LastSegment]
        .into_iter()
        .any(|part| field.has(part));
    (addresses && *mode != Mode::Computed).then_some(true)
}

/// An id, a key inside `metadata`, or the `name` in `PUT /pets/{name}`.
fn key_is_not_renamed(Case { field, mode, .. }: &Case) -> Option<bool> {
    let is_fixed = |part: &Use| match *part {
        Use::Key {
            is_chosen,
            is_nested,
        } => is_chosen || is_nested || field.name.ends_with("id") && ends_in_id(&field.name),
        _ => false,
    };
    (*mode != Mode::Computed && field.uses.iter().any(is_fixed)).then_some(true)
}

/// The `key` in `/flags/{key}`, where the update is any JSON Patch. A `name` there may well be renamed.
fn key_under_untyped_patch(Case { field, mode, .. }: &Case) -> Option<bool> {
    let is_fixed = field.has(Use::KeyInUntypedPatch) && KEY.ends(&field.word);
    (is_fixed && *mode != Mode::Computed).then_some(true)
}

/// `x-ms-mutability: [read, create]`.
fn marked_create_only(Case { field, .. }: &Case) -> Option<bool> {
    field.request()?.create_only.then_some(true)
}

/// "Required. Immutable. The region of the disk."
fn said_to_be_immutable(Case { field, mode, .. }: &Case) -> Option<bool> {
    let created = field
        .sides
        .create
        .as_ref()
        .filter(|_| *mode != Mode::Computed)?;
    opens_with(created.description, &IMMUTABLE).then_some(true)
}

/// `POST /pets` takes `species`, and `PATCH /pets/{id}` does not.
fn only_in_create(case: &Case) -> Option<bool> {
    is_only_in_create(case.field).then_some(true)
}

/// "Changing this erases all data on the disk."
pub fn said_to_erase(Case { field, mode, .. }: &Case) -> Option<bool> {
    let updated = field.sides.update.as_ref()?;
    // A switch that is described so only chooses what some other change does.
    if *mode == Mode::Computed || field.sides.create.is_none() || field.r#type == Type::Bool {
        return None;
    }
    thread_local!(static KNOWN: Memo<bool> = Memo::new(warns_of_erasing));
    let is_said = field.has(Use::ErasesData) || KNOWN.with(|known| known.get(updated.description));
    is_said.then_some(true)
}

fn warns_of_erasing(description: &str) -> bool {
    sentences(description).any(|text| CHANGES_IT.occurs_in(text) && tells_of_erasing(text))
}
