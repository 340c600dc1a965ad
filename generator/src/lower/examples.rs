//! Hands the parts of a body's example to the attributes that they are for.

use serde_json::Value as Json;

use crate::spec::{Attribute, Flag, Mode, Type};

/// A longer one would bury the rest of an example.
const LONGEST: usize = 2_000;

pub fn spread(attributes: &mut [Attribute], example: &Json) {
    for attribute in attributes
        .iter_mut()
        .filter(|attribute| attribute.mode != Mode::Computed)
    {
        let is_other_variant = attribute
            .tag
            .as_ref()
            .is_some_and(|tag| !tag.marks(example));
        match attribute.has(Flag::Variant) {
            true if is_other_variant => {}
            true => attribute
                .children_mut()
                .into_iter()
                .for_each(|children| spread(children, example)),
            false => give(attribute, &example[attribute.wire_name()]),
        }
    }
}

pub fn give(attribute: &mut Attribute, example: &Json) {
    if example.is_null() {
        return;
    }
    let first = match &attribute.r#type {
        Type::List(_) | Type::Set(_) => example.get(0),
        Type::Map(_) => example
            .as_object()
            .and_then(|entries| entries.values().next()),
        _ => Some(example),
    };
    attribute.example = match (attribute.children_mut(), first) {
        (Some(children), Some(first)) => {
            spread(children, first);
            // Its parts hold the values. This only says that the example has it.
            Some("{}".into())
        }
        (Some(_), None) => None,
        (None, _) => Some(example.to_string()).filter(|text| text.len() <= LONGEST),
    };
}
