//! What the body of a write does to an object.

use json_patch::{Patch, PatchErrorKind};
use serde::Deserialize;
use serde_json::Value as Json;

use super::Refusal;
use super::view::{at, put};
use crate::spec::{Flag, Mode, Names, Resource};

/// RFC 6902: all of the steps, or none. `shown` is the object as clients see it, with its defaults.
pub fn steps(held: &mut Json, shown: &Json, steps: &Json) -> Result<(), Refusal> {
    let steps = Patch::deserialize(steps)
        .map_err(|error| (400, format!("the body is not a JSON Patch: {error}")))?;
    let mut whole = shown.clone();
    json_patch::merge(&mut whole, held);
    json_patch::patch(&mut whole, &steps).map_err(|error| {
        let is_conflict = matches!(error.kind, PatchErrorKind::TestFailed);
        (if is_conflict { 409 } else { 422 }, error.to_string())
    })?;
    if !whole.is_object() {
        return Err((422, "the patch leaves no object".into()));
    }
    *held = whole;
    Ok(())
}

/// RFC 7396, except that an object keeps its identity.
pub fn merge(held: &mut Json, sent: &Json, identity: &[Names]) {
    let before = held.clone();
    if !sent.is_null() {
        json_patch::merge(held, sent);
    }
    for path in identity.iter().filter(|path| at(sent, path).is_null()) {
        put(held, path, at(&before, path).clone());
    }
}

/// A PUT. What no update can carry is not the update's to take away.
pub fn replace(held: &mut Json, sent: &Json, identity: &[Names], resource: &Resource) {
    let before = held.clone();
    let writable = resource.attributes.iter();
    for attribute in writable.filter(|a| a.mode != Mode::Computed && !a.has(Flag::NotInUpdate)) {
        if let Some(entries) = held.as_object_mut() {
            entries.shift_remove(attribute.wire_name());
        }
    }
    for path in identity {
        put(held, path, at(&before, path).clone());
    }
    merge(held, sent, identity);
}
