//! Bodies that hold an object's properties elsewhere than its create does, or not at all.

use serde_json::{Value as Json, json};

use tfsmith_runtime::rest::judgement::is_blank;

use super::view::{at, put};
use crate::spec::{Attribute, Elements, Flag, Move, Operation, Resource, Spec};

/// Whether a body is of the kind of action that `operation` stands for.
pub fn is_meant(operation: &Operation, body: &Json) -> bool {
    let body = at(body, &operation.request_envelope);
    let mut constants = operation.constants.iter();
    // One call may take both halves of a change to a list.
    let is_given = |moved: &Move| !is_blank(at(body, &moved.to));
    if operation.elements.is_some() && !operation.moves.iter().all(is_given) {
        return false;
    }
    // Each kind of action may be a property of the body, which holds its arguments.
    let mut kinds = operation
        .moves
        .iter()
        .filter(|moved| moved.to.len() > 1)
        .peekable();
    constants.all(|constant| constant.value.parse().ok().as_ref() == Some(at(body, &constant.at)))
        && (kinds.peek().is_none() || kinds.any(|moved| !body[&moved.to[0]].is_null()))
}

/// `sent`, as the create's body would say the same.
pub fn as_created(spec: &Spec, resource: &Resource, operation: &Operation, mut sent: Json) -> Json {
    let body = sent.clone();
    for Move { to, .. } in &operation.moves {
        remove(&mut sent, to);
    }
    for Move { from, to } in &operation.moves {
        let mut attributes = resource.attributes.iter();
        let Some(attribute) = attributes.find(|attribute| {
            from.first()
                .is_some_and(|name| name == attribute.wire_name())
        }) else {
            continue;
        };
        if let Some(index) = to.iter().position(|name| name == "0") {
            let items = at(&body, &to[..index]).as_array();
            if let Some(items) = items {
                let unwrapped = items.iter().map(|item| at(item, &to[index + 1..]).clone());
                put(&mut sent, from, unwrapped.collect());
            }
            continue;
        }
        match (at(&body, to), &from[1..]) {
            (Json::Null, []) if is_sent(&body, to) => put(&mut sent, from, Json::Null),
            (Json::Null, _) => {}
            (Json::Object(_), []) if to.is_empty() && attribute.r#type.is_object() => {
                put(&mut sent, from, gathered(spec, attribute, &body));
            }
            (Json::Array(ids), [key]) => {
                put(
                    &mut sent,
                    &from[..1],
                    ids.iter().map(|id| json!({ key: id })).collect(),
                );
            }
            (value, _) => put(&mut sent, from, value.clone()),
        }
    }
    let is_own = |write: &Operation| std::ptr::eq(write, operation);
    let mut extras = resource.extras.iter();
    let Some(extra) = extras.find(|extra| extra.write.as_ref().is_some_and(is_own)) else {
        return sent;
    };
    // An extra call changes only what it carries, whatever else it is sent.
    let carried = resource
        .attributes
        .iter()
        .filter(|attribute| extra.attributes.contains(&attribute.name));
    let values = carried.filter_map(|attribute| {
        let value = match &operation.sets {
            Some(json) => json.parse().ok()?,
            None => sent.get(attribute.wire_name())?.clone(),
        };
        Some((attribute.wire_name(), value))
    });
    values.collect()
}

/// Removes the value at a place, and the objects that this leaves empty.
fn remove(json: &mut Json, place: &[String]) {
    let Some(((name, inside), properties)) = place.split_first().zip(json.as_object_mut()) else {
        return;
    };
    let Some(value) = properties.get_mut(name) else {
        return;
    };
    remove(value, inside);
    if inside.is_empty() || value.as_object().is_none_or(|rest| rest.is_empty()) {
        properties.shift_remove(name);
    }
}

fn is_sent(body: &Json, place: &[String]) -> bool {
    let found = place.split_last();
    found.is_some_and(|(name, around)| at(body, around).get(name).is_some())
}

/// Gives `sent` the whole new value of each attribute of which it only says how that changes.
pub fn against(resource: &Resource, operation: &Operation, held: &Json, sent: &mut Json) {
    let mut writes = resource
        .extras
        .iter()
        .filter_map(|extra| extra.write.as_ref());
    let is_opposite = |other: &Operation| {
        other.to_string() == operation.to_string()
            && other.constants == operation.constants
            && other.sets != operation.sets
    };
    let is_toggle = operation.sets.is_some() && writes.any(is_opposite);
    for attribute in &resource.attributes {
        let name = attribute.wire_name();
        let Some(value) = sent.get_mut(name) else {
            continue;
        };
        let Some(items) = value.as_array() else {
            if is_toggle {
                *value = (held[name] != true).into();
            }
            continue;
        };
        let old = held[name].as_array().into_iter().flatten();
        let key = attribute
            .keyed_by
            .first()
            .filter(|_| attribute.has(Flag::NullRemovesKeys));
        *value = match (operation.elements, key) {
            (Some(Elements::Added), _) => old.chain(items).cloned().collect(),
            (Some(Elements::Removed), _) => {
                let stays = |element: &&Json| !items.iter().any(|item| is_part_of(item, element));
                old.filter(stays).cloned().collect()
            }
            (None, Some(key)) => {
                let stays = |element: &&Json| items.iter().all(|item| item[key] != element[key]);
                let is_removal = |item: &&Json| {
                    item.as_object()
                        .is_some_and(|all| all.values().any(Json::is_null))
                };
                let new = items.iter().filter(|item| !is_removal(item));
                old.filter(stays).chain(new).cloned().collect()
            }
            (None, None) => continue,
        };
    }
}

/// An element that is removed may be named by its id alone.
fn is_part_of(part: &Json, whole: &Json) -> bool {
    match part.as_object() {
        Some(properties) => properties.iter().all(|(name, value)| whole[name] == *value),
        None => part == whole,
    }
}

/// The properties of an object that lie directly in `body`.
fn gathered(spec: &Spec, object: &Attribute, body: &Json) -> Json {
    let names = spec
        .attributes_of(&object.r#type)
        .iter()
        .map(Attribute::wire_name);
    names
        .filter_map(|name| Some((name, body.get(name)?.clone())))
        .collect()
}

/// The steps of a JSON Patch, with each `op` as the standard spells it.
pub fn steps(operation: &Operation, body: &Json) -> Json {
    let mut steps = at(body, &operation.steps_at).clone();
    for step in steps.as_array_mut().into_iter().flatten() {
        if let Some(Json::String(op)) = step.get_mut("op") {
            op.make_ascii_lowercase();
        }
    }
    steps
}
