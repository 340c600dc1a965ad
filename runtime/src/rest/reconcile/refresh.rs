//! Rule 3: an answer that equals the echo, or means the same as state, is no drift.

use super::fill::one_variant;
use super::mask::{is_withheld, looks_masked};
use super::meaning::{ABSENT, from_text, is_echo, is_unset, parse, print, same};
use super::memory::{Memory, NOTHING};
use super::pairing::Pairs;
use super::shape::{Form, Shape};
use super::writable::drop_forbidden_blanks;
use crate::rest::table::Kind;
use crate::value::Value;

/// The refreshed state, and what to remember with it.
pub fn refresh(shape: Shape, state: &Value, answer: &Value, memory: &Memory) -> (Value, Memory) {
    if state.is_null() {
        let is_filled_in = memory.echo.is_some_and(|echo| is_echo(shape, echo, answer))
            || matches!(shape.kind, Kind::Any) && is_unset(answer);
        let mut value = one_variant(shape, answer);
        drop_forbidden_blanks(shape, &mut value);
        return match is_filled_in && memory.is_configured() {
            true => (Value::Null, memory.clone()),
            false if memory.echo.is_some() => (value, Memory::default()),
            false => (value, memory.without_parts()),
        };
    }
    let (value, memory) = match shape.form_against(state, answer) {
        Form::Object => object(shape, state, answer, memory),
        Form::Json if memory.is_configured() && !looks_masked(&parse(shape, answer)) => {
            let (tree, memory) = refresh(
                shape.element(),
                &parse(shape, state),
                &parse(shape, answer),
                memory,
            );
            (print(shape, &tree, state), memory)
        }
        Form::Map if *memory != NOTHING => map(shape, state, answer, memory),
        Form::List if *memory != NOTHING => list(shape, state, answer, memory),
        _ => return whole(shape, state, answer, memory),
    };
    if answer.is_null() && value != *state && !memory.is_shown_once() {
        return (Value::Null, memory.without_parts());
    }
    (value, memory)
}

fn whole(shape: Shape, state: &Value, answer: &Value, memory: &Memory) -> (Value, Memory) {
    if same(shape, state, answer) {
        return (
            state.clone(),
            Memory {
                echo: None,
                ..memory.clone()
            },
        );
    }
    let is_echoed = memory.echo.is_some_and(|echo| is_echo(shape, echo, answer));
    if is_echoed || memory.is_shown_once() && is_withheld(answer) {
        return (state.clone(), memory.clone());
    }
    let memory = Memory {
        masked: memory.masked,
        ..Memory::owned_by(memory.owner)
    };
    (one_variant(shape, answer), memory)
}

fn object(shape: Shape, state: &Value, answer: &Value, memory: &Memory) -> (Value, Memory) {
    let variant = shape.variant_of(answer, state);
    let mut remembered = memory.without_parts();
    let attributes = shape.fields().map(|child| {
        let (name, field) = (child.name(), child.field);
        let (state, answer, memory) = (state.get(name), answer.get(name), memory.child(name));
        // A value that only a replacement could change has not changed because a read omits it.
        let may_be_omitted = match memory.is_configured() {
            true => field.unread || child.fixed,
            false => field.unread || field.stable,
        };
        let (value, memory) = if field.variant && variant.is_some_and(|variant| variant != name) {
            (Value::Null, Memory::default())
        } else if field.parameter || answer.is_null() && may_be_omitted {
            (state.clone(), memory.clone())
        } else {
            refresh(child, state, answer, memory)
        };
        remembered.set_child(name, memory);
        (name, value)
    });
    (Value::object(attributes), remembered)
}

fn map(shape: Shape, state: &Value, answer: &Value, memory: &Memory) -> (Value, Memory) {
    let mut remembered = memory.without_parts();
    let mut entries = std::collections::BTreeMap::new();
    for (key, entry) in state.entries() {
        let (value, child) = refresh(shape.element(), entry, answer.get(key), memory.child(key));
        if !value.is_null() || entry.is_null() || answer.entries().contains_key(key) {
            remembered.set_child(
                key,
                if value == *entry && entry.is_null() {
                    memory.child(key).clone()
                } else {
                    child
                },
            );
            entries.insert(key.clone(), value);
        }
    }
    for (key, entry) in answer.entries() {
        // Some APIs show every key that is defined, whether or not this object has a value for it.
        let is_only_defined = match shape.element().kind {
            Kind::Any => is_unset(entry),
            Kind::Json => is_unset(&from_text(entry)),
            _ => entry.is_null(),
        };
        if !state.entries().contains_key(key)
            && !memory.server_keys.contains(key)
            && !is_only_defined
        {
            // A key that outlived its removal is still the user's. Any other is a stranger's.
            remembered.set_child(key, memory.children.get(key).cloned().unwrap_or_default());
            entries.insert(key.clone(), one_variant(shape.element(), entry));
        }
    }
    let length = entries.len();
    (Value::Object(entries), remembered.compact(length))
}

fn list(shape: Shape, state: &Value, answer: &Value, memory: &Memory) -> (Value, Memory) {
    let wanted = memory.configured_part(state);
    let pairs = Pairs::likely(shape, wanted.items(), answer.items());
    let mut remembered = memory.without_parts();
    let mut elements = Vec::new();
    let mut place = 0;
    // An element that the server respells seems to be dropped, and its new spelling to be added.
    // Once the added ones have changed, there is no telling which of those elements are left.
    let broken = memory
        .echo
        .filter(|echo| pairs.spare_digest() != Some(*echo));
    let is_unshown = |index: usize| memory.element(index).echo == Some(ABSENT);
    if let Some(echo) = broken.filter(|_| memory.is_configured()) {
        remembered.former = Some(pairs.respelling_digest(echo, is_unshown));
    }
    for (index, item) in state.items().iter().enumerate() {
        let known = memory.element(index);
        if let Some(position) = pairs.position(index) {
            place = position;
            elements.push((
                place,
                refresh(shape.element(), item, pairs.partner(index), known),
            ));
        } else if is_unshown(index) && broken.is_none() {
            elements.push((place, (item.clone(), known.clone())));
        }
    }
    if pairs.spare_digest() == memory.echo {
        remembered.echo = memory.echo;
    } else {
        let added = |position: usize| {
            (
                one_variant(shape.element(), &answer.items()[position]),
                Memory::default(),
            )
        };
        elements.extend(pairs.spare().map(|position| (position, added(position))));
    }
    if !shape.may_be_permuted() && !memory.unordered {
        elements.sort_by_key(|(place, _)| *place);
    }
    let items: Vec<_>;
    (items, remembered.elements) = elements.into_iter().map(|(_, element)| element).unzip();
    let length = items.len();
    (Value::List(items), remembered.compact(length))
}
