//! Rule 5: the ways to restore the server's default. None of them invents a value.

use super::difference::{is_merged, removals};
use super::meaning::{default_of, parse};
use super::memory::Memory;
use super::sending::Sending;
use super::shape::{Form, Shape};
use super::writable::{is_valid, writable};
use crate::rest::table::{Kind, Mode};
use crate::value::Value;

/// What a write does about a removed argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Clearing {
    Send(Value),
    LeaveOut,
    Impossible,
}

pub fn clearing(field: Shape, prior: &Value, memory: &Memory, how: Sending) -> Clearing {
    let default = default_of(field)
        .and_then(|default| writable(field, &default, memory))
        .filter(|default| is_valid(field, default));
    let may_be_left_out = how.may_lose() && !field.field.always_sent;
    // A merge would add an object to what is there, and not put it in its place.
    let is_mergeable = |default: &Value| field.form(default) == Form::Leaf;
    match default {
        _ if field.field.only_to.is_some() => Clearing::Impossible,
        _ if is_merged(field) => Clearing::Send(Value::List(removals(field, prior, &[]))),
        // Further properties have no name in common, so each has to go by itself.
        _ if field.field.rest => empty(field, prior, memory, how)
            .filter(|_| how.may_lose() || how.removes_keys_by_null(field))
            .map_or(Clearing::Impossible, Clearing::Send),
        _ if how == Sending::Steps => Clearing::Send(Value::Null),
        None if how == Sending::Action => match field.kind {
            Kind::List(_) | Kind::Set(_) | Kind::Map(_) => {
                empty(field, prior, memory, how).map_or(Clearing::Impossible, Clearing::Send)
            }
            _ => Clearing::Impossible,
        },
        _ if field.field.sent_if_set && how != Sending::Merge => Clearing::LeaveOut,
        // Null is surer than leaving it out, where null is allowed.
        None if field.field.nullable => Clearing::Send(Value::Null),
        _ if how == Sending::Replace && may_be_left_out => Clearing::LeaveOut,
        Some(default) if how != Sending::Merge || is_mergeable(&default) => Clearing::Send(default),
        // A merge patch's media type makes null the way to remove anything.
        _ if how == Sending::Merge => Clearing::Send(Value::Null),
        _ => match empty(field, prior, memory, how) {
            Some(empty) => Clearing::Send(empty),
            None if may_be_left_out => Clearing::LeaveOut,
            None => Clearing::Impossible,
        },
    }
}

/// The empty text or collection of a field's type, if the document allows it.
fn empty(field: Shape, prior: &Value, memory: &Memory, how: Sending) -> Option<Value> {
    // Only a form has no better way to say that a number or a list is empty.
    if field.field.emptiable && (how == Sending::Form || matches!(field.kind, Kind::String)) {
        return Some("".into());
    }
    let empty = match (field.kind, parse(field, prior)) {
        (Kind::String, _) if !field.field.formatted => "".into(),
        (Kind::List(_) | Kind::Set(_), _) => Value::List(Vec::new()),
        (Kind::Json, Value::List(_)) => "[]".into(),
        (Kind::Json, Value::Object(_)) => "{}".into(),
        (Kind::Dynamic, Value::List(_)) => Value::List(Vec::new()),
        (Kind::Map(_), _) | (Kind::Dynamic, Value::Object(_)) => {
            let keys = prior.entries().keys();
            let nulls = keys.filter(|_| how.removes_keys_by_null(field));
            return is_valid(field, &Value::object::<&str>([]))
                .then(|| Value::object(nulls.map(|key| (key, Value::Null))));
        }
        (Kind::Object(_), _) => emptied_object(field, prior, memory, how.inside(field))?,
        _ => return None,
    };
    is_valid(field, &empty).then_some(empty)
}

/// An object that clears what was configured in it, in case the server merges.
fn emptied_object(object: Shape, prior: &Value, memory: &Memory, how: Sending) -> Option<Value> {
    let is_needed = |child: Shape| {
        let field = child.field;
        field.variant || field.always_sent || field.mode == Mode::Required
    };
    if object.fields().any(is_needed) {
        return None;
    }
    let cleared = object.fields().filter_map(|child| {
        let (prior, memory) = (prior.get(child.name()), memory.child(child.name()));
        if !memory.is_configured() || !child.field.in_update {
            return None;
        }
        match clearing(child, prior, memory, how) {
            Clearing::Send(value) => Some((child.name(), value)),
            Clearing::LeaveOut | Clearing::Impossible => None,
        }
    });
    Some(Value::object(cleared))
}
