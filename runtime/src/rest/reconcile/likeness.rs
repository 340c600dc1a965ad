//! How far one element of a list is like another.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::meaning::{
    ABSENT, digest, hash, in_any_order, is_empty, is_respelling, loosely, mix, parse,
    rounded_digest, same,
};
use super::pairing::Pairs;
use super::shape::{Form, Shape};
use crate::value::Value;

/// Whether `found` has all that `wanted` sets. `loose` allows respellings.
pub fn is_within(shape: Shape, wanted: &Value, found: &Value, loose: bool) -> bool {
    match shape.form(wanted) {
        _ if wanted.is_null() || wanted.is_unknown() => true,
        _ if found.is_null() => !shape.field.variant && is_empty(shape, wanted),
        Form::Leaf | Form::Json => {
            same(shape, wanted, found) || loose && is_respelling(wanted, found)
        }
        Form::List => {
            wanted.items().len() == found.items().len()
                && Pairs::certain(shape, wanted.items(), found.items())
                    .lonely()
                    .next()
                    .is_none()
        }
        Form::Object | Form::Map => wanted.entries().iter().all(|(name, entry)| {
            !shape.shows(name) || is_within(shape.child(name), entry, found.get(name), loose)
        }),
    }
}

/// How many leaves agree, and how many more are on both sides than on one alone.
pub fn likeness(shape: Shape, wanted: &Value, found: &Value) -> (usize, isize) {
    let sum = |a: (usize, isize), b: (usize, isize)| (a.0 + b.0, a.1 + b.1);
    match (wanted.is_null() || wanted.is_unknown(), found.is_null()) {
        _ if shape.is_computed() => (0, 0),
        (true, true) => (0, 0),
        (true, false) | (false, true) => (0, -1),
        _ => {
            match shape.form(wanted) {
                Form::Leaf | Form::Json => (is_within(shape, wanted, found, true).into(), 1),
                Form::List => {
                    let pairs = Pairs::likely(shape, wanted.items(), found.items());
                    let each =
                        wanted.items().iter().enumerate().map(|(index, item)| {
                            likeness(shape.element(), item, pairs.partner(index))
                        });
                    each.fold((0, 1 - pairs.spare().count() as isize), sum)
                }
                Form::Object | Form::Map => {
                    let added = found
                        .entries()
                        .keys()
                        .filter(|name| !wanted.entries().contains_key(*name));
                    let each =
                        wanted.entries().keys().chain(added).map(|name| {
                            likeness(shape.child(name), wanted.get(name), found.get(name))
                        });
                    each.fold((0, 1), sum)
                }
            }
        }
    }
}

/// Whether elements are in ascending order: objects by any one attribute that users set.
pub fn is_sorted(element: Shape, items: &[Value]) -> bool {
    let mut attributes = element.fields().filter(|field| !field.is_computed());
    match element.form(&Value::Null) {
        Form::Object => attributes.any(|field| {
            let name = field.name();
            items
                .is_sorted_by(|a, b| order(field, a.get(name), b.get(name)) == Some(Ordering::Less))
        }),
        _ => items.is_sorted_by(|a, b| order(element, a, b).is_some_and(Ordering::is_le)),
    }
}

/// Lists and objects compare by their first parts that differ.
fn order(shape: Shape, a: &Value, b: &Value) -> Option<Ordering> {
    let differs = |order: &Option<Ordering>| *order != Some(Ordering::Equal);
    match (a, b) {
        _ if a == b => Some(Ordering::Equal),
        (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
        (Value::Number(a), Value::Number(b)) => Some(a.cmp(b)),
        (Value::List(a), Value::List(b)) => (a.iter().zip(b))
            .map(|(a, b)| order(shape.element(), a, b))
            .find(differs)
            .unwrap_or(Some(a.len().cmp(&b.len()))),
        (Value::Object(_), Value::Object(_)) => (shape.fields())
            .filter(|field| !field.is_computed())
            .map(|field| order(field, a.get(field.name()), b.get(field.name())))
            .find(differs)
            .unwrap_or(Some(Ordering::Equal)),
        _ => None,
    }
}

/// The attributes and keys that an element sets, with those of any lists in it merged.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outline(BTreeMap<String, Outline>);

impl Outline {
    pub fn of(shape: Shape, value: &Value) -> Self {
        let mut outline = Self::default();
        outline.add(shape, value);
        outline
    }

    fn add(&mut self, shape: Shape, value: &Value) {
        if shape.form(value) == Form::Json {
            return self.add(shape.element(), &parse(value));
        }
        value
            .items()
            .iter()
            .for_each(|item| self.add(shape.element(), item));
        for (name, entry) in value.entries() {
            if !entry.is_null() && !entry.is_unknown() && shape.shows(name) {
                self.0
                    .entry(name.clone())
                    .or_default()
                    .add(shape.child(name), entry);
            }
        }
    }

    pub fn size(&self) -> usize {
        self.0.values().map(|part| 1 + part.size()).sum()
    }

    /// A digest of the outlined parts alone. Inner lists count in any order.
    pub fn digest(&self, shape: Shape, value: &Value, loose: bool) -> u64 {
        match (shape.form(value), value) {
            _ if is_empty(shape, value) => ABSENT,
            (Form::Json, _) => self.digest(shape.element(), &parse(value), loose),
            (Form::Leaf, Value::String(text)) if loose => hash(&loosely(text)),
            // Large whole numbers that are close together are more likely different ids.
            (Form::Leaf, Value::Number(number)) if loose && !number.is_integer() => {
                rounded_digest(shape, value)
            }
            (Form::Leaf, _) => digest(shape, value),
            (Form::List, _) => in_any_order(
                value
                    .items()
                    .iter()
                    .map(|item| self.digest(shape.element(), item, loose)),
            ),
            (Form::Object | Form::Map, _) => {
                let parts = self.0.iter().map(|(name, part)| {
                    let (child, entry) = (shape.child(name), value.get(name));
                    let is_variant = shape.form(value) == Form::Object
                        && child.field.variant
                        && !entry.is_null();
                    match part.digest(child, entry, loose) {
                        ABSENT if !is_variant => ABSENT,
                        digest => mix(hash(name), digest),
                    }
                });
                parts.fold(ABSENT, u64::wrapping_add)
            }
        }
    }
}
