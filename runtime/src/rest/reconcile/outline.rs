//! Digests of only the parts that an element of a list sets, by which its partner is found.

use std::collections::BTreeMap;

use super::meaning::{
    ABSENT, digest, hash, in_any_order, is_empty, loosely, mix, parse, rounded_digest,
};
use super::shape::{Form, Shape};
use crate::value::Value;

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
            return self.add(shape.element(), &parse(shape, value));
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
            (Form::Json, _) => self.digest(shape.element(), &parse(shape, value), loose),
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
