//! Whether the server has sorted a list.

use std::cmp::Ordering;

use super::shape::{Form, Shape};
use crate::value::Value;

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
