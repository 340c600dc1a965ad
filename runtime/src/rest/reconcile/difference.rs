//! Lists that an update is not sent whole: it is told which elements come, and which go.

use std::collections::HashSet;

use super::meaning::digest;
use super::memory::NOTHING;
use super::shape::Shape;
use super::writable::writable;
use crate::rest::table::{Elements, Kind, Mode};
use crate::value::Value;

/// The elements that `list` gains or loses on the way from `prior` to `sent`. An element that is
/// edited is among both.
pub fn difference(list: Shape, prior: &Value, sent: &Value, half: Elements) -> Vec<Value> {
    let element = list.element();
    let held = prior.items().iter();
    let held: Vec<_> = held
        .filter_map(|item| writable(element, item, &NOTHING))
        .collect();
    let (these, others) = match half {
        Elements::Added => (sent.items(), &held[..]),
        Elements::Removed => (&held[..], sent.items()),
    };
    let others: HashSet<_> = others.iter().map(|item| digest(element, item)).collect();
    let is_alone = |item: &&Value| !others.contains(&digest(element, item));
    these.iter().filter(is_alone).cloned().collect()
}

/// Whether the server merges a list into the one that it holds, by the elements' keys.
pub fn is_merged(list: Shape) -> bool {
    let is_list = matches!(list.kind, Kind::List(_) | Kind::Set(_));
    is_list && list.field.null_removes_keys && !list.field.keyed_by.is_empty()
}

/// For each element of a merged list that is not among `kept`, the element that removes it: its
/// key, with null for its value.
pub fn removals(list: Shape, prior: &Value, kept: &[Value]) -> Vec<Value> {
    let (element, keys) = (list.element(), list.field.keyed_by);
    let key_of = |item: &Value| -> Vec<u64> {
        let part = |name: &&str| digest(element.child(name), item.get(name));
        keys.iter().map(part).collect()
    };
    let kept: HashSet<_> = kept.iter().map(key_of).collect();
    let removal = |item: &Value| {
        let arguments = element.fields().filter(|child| !child.is_computed());
        Value::object(arguments.filter_map(|child| {
            let (name, field) = (child.name(), child.field);
            let value = match keys.contains(&name) {
                false if field.nullable => Value::Null,
                false if field.mode != Mode::Required => return None,
                _ => writable(child, item.get(name), &NOTHING)?,
            };
            Some((name, value))
        }))
    };
    let lost = prior.items().iter();
    let lost = lost.filter(|item| !kept.contains(&key_of(item)));
    lost.map(removal).collect()
}
