//! Whether a property of some body stands for a field, and can be sent its value.

use serde_json::Value as Json;

use super::Placed;
use super::offers::{Slot, slots};
use crate::base::names::words;
use crate::base::words::is_same_name;
use crate::infer::fields::field::Field;
use crate::infer::vocabulary::{ID, NEW, REFERENCE};
use crate::openapi::normalise::{Api, Form, Schema};
use crate::spec::{Names, Type};

pub fn placed(field: &Field, at: &[String]) -> Placed {
    Placed {
        field: vec![field.name.clone()],
        at: at.to_vec(),
    }
}

/// `new_name`, as `name`.
pub fn without_new(name: &str) -> Option<&str> {
    let (first, rest) = name.split_once('_')?;
    NEW.is(first).then_some(rest)
}

/// Where `slot` holds the field, if its name says that it does.
pub fn by_name<'d>(api: &Api<'d>, field: &Field<'d>, slot: &Slot<'d>) -> Option<Placed> {
    let mut names = [&*slot.name].into_iter().chain(without_new(&slot.name));
    names.find_map(|name| {
        let (own, other) = (words(&field.word), words(name));
        if is_same_name(&field.word, name) {
            holding(api, field, slot)
        } else if without_id(&other) == Some(&own[..]) {
            as_id(api, field, slot)
        } else if without_id(&own) == Some(&other[..]) {
            holding(api, field, slot).or_else(|| as_object(api, field, slot))
        } else {
            None
        }
    })
}

fn without_id(words: &[String]) -> Option<&[String]> {
    let (last, rest) = words.split_last()?;
    ID.is(last).then_some(rest)
}

/// Where `slot` holds the field, given that it stands for it.
pub fn holding<'d>(api: &Api<'d>, field: &Field<'d>, slot: &Slot<'d>) -> Option<Placed> {
    match fits(api, field, &slot.schema) {
        true => Some(placed(field, &slot.at)),
        false => as_id(api, field, slot).or_else(|| as_objects(api, field, slot)),
    }
}

/// The create takes `{id}`, or a list of those, and this body the id alone.
fn as_id<'d>(api: &Api<'d>, field: &Field<'d>, slot: &Slot<'d>) -> Option<Placed> {
    let schema = match (&field.r#type, &slot.schema.form) {
        (Type::List(_) | Type::Set(_), Form::Array(items)) => api.schema(items),
        (Type::Object(_), _) => slot.schema.clone(),
        _ => return None,
    };
    let children = field.children.iter();
    let children = children.flat_map(|field| match field.is_variant() {
        true => &field.children[..],
        false => std::slice::from_ref(field),
    });
    let keys = children.filter(|field| field.is_input() && field.r#type.can_be_key());
    let keys: Vec<_> = keys.filter(|field| fits(api, field, &schema)).collect();
    let is_id = without_id(&words(&slot.name)).is_some();
    let mut names = REFERENCE.iter().filter(|name| !is_id || ID.is(name));
    let key = names.find_map(|name| keys.iter().find(|field| field.word == name))?;
    Some(Placed {
        field: vec![field.name.clone(), key.wire.clone()],
        at: slot.at.clone(),
    })
}

/// The create takes `plan_id`, and this body `plan: {id}`.
fn as_object<'d>(api: &Api<'d>, field: &Field<'d>, slot: &Slot<'d>) -> Option<Placed> {
    let object = slot.schema.object()?;
    let (name, id) = object.properties.iter().find(|(name, _)| ID.is(name))?;
    let at: Names = [&slot.at[..], &[(*name).to_owned()]].concat();
    let is_enough = object.required.iter().all(|text| text == name);
    (is_enough && fits(api, field, &api.schema(id))).then(|| placed(field, &at))
}

/// The create takes `["a"]`, and this body `[{name: "a"}]`.
fn as_objects<'d>(api: &Api<'d>, field: &Field<'d>, slot: &Slot<'d>) -> Option<Placed> {
    let (Type::List(element) | Type::Set(element), Form::Array(items)) =
        (&field.r#type, &slot.schema.form)
    else {
        return None;
    };
    let slots = slots(api, &api.schema(items), &[]);
    let required: Vec<_> = slots.iter().filter(|inner| inner.is_required).collect();
    let only = match (&required[..], &slots[..]) {
        (&[only], _) | ([], [only]) => only,
        _ => return None,
    };
    let at = [&slot.at[..], &["0".to_owned()], &only.at].concat();
    let is_it = element.can_be_key() && is_of(api, element, &[], &only.schema);
    // An id is no name, although both may be strings.
    let is_id = |name: &str| words(name).last().is_some_and(|word| ID.is(word));
    (is_it && is_id(&only.name) == is_id(&field.word)).then(|| placed(field, &at))
}

/// Whether a value of the field's type is of the kind that `schema` describes.
pub fn fits<'d>(api: &Api<'d>, field: &Field<'d>, schema: &Schema<'d>) -> bool {
    is_of(api, &field.r#type, &field.children, schema) && !has_other_choices(field, schema)
}

/// A `type` of `warm` or `cold` is not the `type` whose example is `small`.
fn has_other_choices(field: &Field, schema: &Schema) -> bool {
    let example = field
        .example
        .as_ref()
        .and_then(|text| text.parse::<Json>().ok());
    let choices = field.sides.schemas().flat_map(|side| &side.choices);
    let known: Vec<_> = choices
        .chain(&example)
        .filter(|value| !value.is_null())
        .collect();
    !schema.choices.is_empty()
        && !known.is_empty()
        && !known.iter().any(|value| schema.choices.contains(value))
}

/// The same for a response, which may require more than the field has.
pub fn shows<'d>(api: &Api<'d>, field: &Field<'d>, schema: &Schema<'d>) -> bool {
    let is_known = |name: &&str| has_child(&field.children, name);
    match (&field.r#type, &schema.form) {
        (Type::Object(_), _) => api.all_properties(schema).keys().any(is_known),
        (Type::List(element), Form::Array(items)) if element.is_object() => {
            api.all_properties(&api.schema(items)).keys().any(is_known)
        }
        _ => fits(api, field, schema),
    }
}

fn is_of<'d>(api: &Api<'d>, of: &Type, children: &[Field<'d>], schema: &Schema<'d>) -> bool {
    let is_number = matches!(
        of,
        Type::Integer | Type::Number | Type::Float32 | Type::Float64
    );
    match (of, &schema.form) {
        (Type::Json, _) | (_, Form::Any) => true,
        (_, Form::Mixed(members)) => {
            (members.iter()).any(|member| is_of(api, of, children, &api.schema(member)))
        }
        (Type::String | Type::DateTime, Form::String) | (Type::Bool, Form::Boolean) => true,
        (_, Form::Integer | Form::Number) => is_number,
        (Type::List(element) | Type::Set(element), Form::Array(inner))
        | (Type::Map(element), Form::Map(inner)) => {
            is_of(api, element, children, &api.schema(inner))
        }
        (Type::Object(_), Form::Map(_)) => true,
        (Type::Object(_), Form::Object(object)) => {
            let has = |name: &str| has_child(children, name);
            object.required.iter().all(|name| has(name))
                && api.all_properties(schema).keys().any(|name| has(name))
        }
        _ => false,
    }
}

pub fn has_child(children: &[Field], wire: &str) -> bool {
    children.iter().any(|child| match child.is_variant() {
        true => {
            child.tag().is_some_and(|tag| tag.property == wire) || has_child(&child.children, wire)
        }
        false => child.wire == wire,
    })
}
