//! Secrets that are given through their write-only twin, `NAME_wo`.
//!
//! `NAME_wo_version` is then set in state, which is how a refresh, with no configuration to go by,
//! knows to keep the server's copy of the secret out.

use super::shape::{Form, Shape};
use crate::value::Value;

/// Visits each field that has twins, with the object that it is in and the twins' names.
fn each_secret(
    shape: Shape,
    value: &mut Value,
    visit: &mut impl FnMut(Shape, &mut Value, (&str, &str)),
) {
    if !shape.has_attributes() || value.is_null() || value.is_unknown() {
        return;
    }
    match (shape.form(value), value) {
        (Form::Object, object) => {
            for field in shape.fields() {
                match (field.field.twins, &mut *object) {
                    (Some(twins), object) => visit(field, object, twins),
                    (None, Value::Object(entries)) => entries
                        .get_mut(field.name())
                        .into_iter()
                        .for_each(|entry| each_secret(field, entry, visit)),
                    _ => {}
                }
            }
        }
        (_, Value::List(items)) => items
            .iter_mut()
            .for_each(|item| each_secret(shape.element(), item, visit)),
        (_, Value::Object(entries)) => entries
            .values_mut()
            .for_each(|entry| each_secret(shape.element(), entry, visit)),
        _ => {}
    }
}

/// A write-only value that is configured without a version has version 0.
pub fn default_versions(root: Shape, config: &mut Value) {
    each_secret(root, config, &mut |_, object, (twin, version)| {
        if !object.get(twin).is_null() && object.get(version).is_null() {
            object.set(version, 0);
        }
    });
}

/// `prior` covers an element of a list that a refresh could not pair with its earlier self.
pub fn hide_write_only(root: Shape, state: &mut Value, prior: &Value) {
    let (mut hidden, mut shown) = (Vec::new(), Vec::new());
    each_secret(
        root,
        &mut prior.clone(),
        &mut |field, object, (_, version)| match object.get(version).is_null() {
            true => shown.push(object.get(field.name()).clone()),
            false => hidden.push(field.name()),
        },
    );
    each_secret(root, state, &mut |field, object, (_, version)| {
        if !object.get(version).is_null()
            || hidden.contains(&field.name()) && !shown.contains(object.get(field.name()))
        {
            object.set(field.name(), Value::Null);
        }
    });
}
