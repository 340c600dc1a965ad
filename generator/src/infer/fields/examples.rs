//! Hands the parts of an example to the fields that they are for.

use serde_json::Value as Json;

use super::field::Field;
use crate::openapi::normalise::{Api, Form};
use crate::spec::Type;

/// A longer one would bury the rest of an example.
const LONGEST: usize = 2_000;

/// Takes the example and the format from an input's own schemas.
pub fn take_own<'d>(api: &Api<'d>, field: &mut Field<'d>) {
    let Some(request) = field.sides.request() else {
        return;
    };
    let element = match &request.form {
        Form::Array(items) => api.schema(items),
        _ => request.clone(),
    };
    let of_element = element
        .example
        .filter(|_| field.r#type.element().is_some())
        .map(|example| Json::Array(vec![example.clone()]));
    let own = field.sides.schemas().find_map(|schema| schema.example);
    if let Some(example) = own.or(of_element.as_ref()) {
        give(field, example);
    }
    if *field.r#type.innermost() == Type::String {
        field.format.clone_from(&element.format);
    }
}

pub fn spread(fields: &mut [Field], example: &Json) {
    for field in fields.iter_mut().filter(|field| field.is_input()) {
        if !field.is_variant() {
            give(field, &example[&field.wire]);
        } else if field.tag().is_none_or(|tag| tag.marks(example)) {
            spread(&mut field.children, example);
        }
    }
}

fn give(field: &mut Field, example: &Json) {
    if example.is_null() {
        return;
    }
    if !field.r#type.innermost().is_object() {
        field.example = Some(example.to_string()).filter(|text| text.len() <= LONGEST);
        return;
    }
    let first = match &field.r#type {
        Type::List(_) | Type::Set(_) => example.get(0),
        Type::Map(_) => example.as_object().and_then(|all| all.values().next()),
        _ => Some(example),
    };
    if let Some(first) = first {
        spread(&mut field.children, first);
    }
    // Its parts hold the values. This only says that the example has it.
    field.example = first.map(|_| "{}".into());
}
