//! Rule 6: which of the server's own values may be sent back to it.

use super::mask::{guarded, is_mask, names_secret};
use super::meaning::{is_empty, parse, print};
use super::memory::{Memory, NOTHING};
use super::shape::{Form, Shape};
use super::undeclared::UNDECLARED;
use crate::rest::table::{Kind, Mode};
use crate::value::{NULL, Path, Value};

/// A value of the server's, without what may not be sent back to it.
pub fn writable(shape: Shape, held: &Value, memory: &Memory) -> Option<Value> {
    // Once an argument is removed, only the attribute remembers that a part of it is masked.
    let shape = match shape.form(held) {
        Form::Object | Form::Map if !memory.masked => shape,
        _ => guarded(shape, memory),
    };
    Some(match shape.form(held) {
        _ if held.is_null() => return None,
        _ if is_forbidden_blank(shape, held) => return None,
        Form::Json => print(
            shape,
            &writable(shape.element(), &parse(shape, held), &NOTHING)?,
            held,
        ),
        Form::Leaf if is_mask(shape, held) => return None,
        Form::Leaf => held.clone(),
        Form::Object => {
            let variant = shape.variant_of(held, &NULL);
            let fields = shape.fields().filter(|child| {
                let field = child.field;
                (field.always_sent || field.in_update && !child.is_computed())
                    && (!field.variant || variant == Some(field.name))
            });
            let members = fields.filter_map(|child| {
                let (name, held) = (child.name(), held.get(child.name()));
                let null = needed_null(child).filter(|_| is_empty(child, held));
                Some((name, writable(child, held, memory.child(name)).or(null)?))
            });
            let undeclared = held.entries().get(UNDECLARED);
            Value::object(members.chain(undeclared.map(|text| (UNDECLARED, text.clone()))))
        }
        Form::Map => Value::object(
            (held.entries().keys())
                .filter_map(|key| Some((key, writable_entry(shape, held, key, memory)?))),
        ),
        // A list with a gap in it would be a change, so one mask holds all of it back.
        Form::List => held
            .items()
            .iter()
            .map(|item| match item {
                Value::Null => Some(Value::Null),
                _ => writable(shape.element(), item, &NOTHING),
            })
            .collect::<Option<_>>()?,
    })
}

/// Whether this is how the server shows a value that is not set, in a form that it does not take.
fn is_forbidden_blank(shape: Shape, held: &Value) -> bool {
    // A field's rules are about its whole value, and not about an element.
    let is_whole = std::mem::discriminant(&shape.kind) == std::mem::discriminant(&shape.field.kind);
    let lacks = |child: Shape| {
        let (field, held) = (child.field, held.get(child.name()));
        (field.always_sent || field.mode == Mode::Required)
            && !field.nullable
            && writable(child, held, &NOTHING).is_none()
    };
    is_empty(shape, held)
        && match shape.kind {
            Kind::Object(_) => shape.fields().any(lacks),
            Kind::DateTime => !shape.field.emptiable,
            Kind::String if shape.field.emptiable => false,
            _ => is_whole && (shape.field.formatted || !is_valid(shape, held)),
        }
}

/// Makes each optional argument null that holds such a blank. Configuration that is generated from
/// the state of an import would not be valid with it.
pub fn drop_forbidden_blanks(shape: Shape, value: &mut Value) {
    let is_optional = shape.field.mode == Mode::Optional && !shape.field.variant;
    match is_optional && is_forbidden_blank(shape, value) {
        true => *value = Value::Null,
        false if shape.is_computed() => {}
        false => drop_blanks_inside(shape, value),
    }
}

fn drop_blanks_inside(shape: Shape, value: &mut Value) {
    match (shape.kind, value) {
        (Kind::Object(_), Value::Object(attributes)) => {
            for (name, attribute) in attributes {
                drop_forbidden_blanks(shape.child(name), attribute);
            }
        }
        (Kind::Map(_), Value::Object(entries)) => {
            (entries.values_mut()).for_each(|entry| drop_blanks_inside(shape.element(), entry));
        }
        (Kind::List(_) | Kind::Set(_), Value::List(items)) => {
            (items.iter_mut()).for_each(|item| drop_blanks_inside(shape.element(), item));
        }
        _ => {}
    }
}

pub fn writable_entry(map: Shape, held: &Value, key: &str, memory: &Memory) -> Option<Value> {
    let entry = Shape {
        sensitive: map.sensitive || names_secret(key),
        ..map.element()
    };
    writable(entry, held.get(key), memory.child(key))
}

/// Null, if every write needs the field and null is allowed for it.
pub fn needed_null(field: Shape) -> Option<Value> {
    (field.field.always_sent && field.field.nullable && !field.field.sent_if_set)
        .then_some(Value::Null)
}

pub fn is_valid(field: Shape, value: &Value) -> bool {
    let mut is_valid = true;
    for rule in field.field.validators {
        rule.check(value, &Path::ROOT, &mut |_, _| is_valid = false);
    }
    is_valid
}
