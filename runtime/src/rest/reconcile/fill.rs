//! Rule 1: known planned values go into state as planned; unknown ones come from the responses.

use super::mask::is_withheld;
use super::memory::{Memory, NOTHING};
use super::pairing::Pairs;
use super::shape::{Form, Shape};
use crate::value::{NULL, Value};

/// Where an unknown value may come from, best first.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub answer: &'a Value,
    pub written: &'a Value,
    /// Used only for what `memory` says was shown once.
    pub prior: &'a Value,
    pub memory: &'a Memory,
}

impl Sources<'_> {
    fn child(self, name: &str) -> Self {
        Self {
            answer: self.answer.get(name),
            written: self.written.get(name),
            prior: self.prior.get(name),
            memory: self.memory.child(name),
        }
    }
}

pub fn fill(shape: Shape, planned: &Value, sources: Sources) -> Value {
    match planned {
        Value::Unknown => best(shape, sources),
        Value::Object(entries) if planned.has_unknown() => Value::object(
            entries
                .iter()
                .map(|(name, entry)| (name, fill(shape.child(name), entry, sources.child(name)))),
        ),
        Value::List(items) if planned.has_unknown() => {
            each_element(shape, items, sources, |item, sources| {
                fill(shape.element(), item, sources)
            })
        }
        known => known.clone(),
    }
}

/// The answer, with what it withholds taken from the write's response or from earlier state.
fn best(shape: Shape, sources: Sources) -> Value {
    let Sources {
        answer,
        written,
        prior,
        memory,
    } = sources;
    if is_withheld(answer) {
        let kept = if memory.is_shown_once() { prior } else { &NULL };
        let known = [written, kept]
            .into_iter()
            .find(|value| !is_withheld(value));
        return one_variant(shape, known.unwrap_or(answer));
    }
    match shape.form(answer) {
        Form::Object => {
            let variant = shape.variant_of(answer, prior);
            Value::object(shape.fields().map(|child| {
                match child.field.variant && variant != Some(child.name()) {
                    true => (child.name(), Value::Null),
                    false => (child.name(), best(child, sources.child(child.name()))),
                }
            }))
        }
        Form::Map => Value::object(
            answer
                .entries()
                .keys()
                .map(|key| (key, best(shape.element(), sources.child(key)))),
        ),
        Form::List if shape.has_attributes() => {
            each_element(shape, answer.items(), sources, |_, sources| {
                best(shape.element(), sources)
            })
        }
        _ => answer.clone(),
    }
}

fn each_element(
    list: Shape,
    items: &[Value],
    sources: Sources,
    make: impl Fn(&Value, Sources) -> Value,
) -> Value {
    let answer = Pairs::likely(list, items, sources.answer.items());
    let written = Pairs::likely(list, items, sources.written.items());
    let prior = Pairs::certain(list, items, sources.prior.items());
    let elements = items.iter().enumerate().map(|(index, item)| {
        let memory = prior
            .position(index)
            .map_or(&NOTHING, |position| sources.memory.element(position));
        make(
            item,
            Sources {
                answer: answer.partner(index),
                written: written.partner(index),
                prior: prior.partner(index),
                memory,
            },
        )
    });
    elements.collect()
}

/// An answer as state may hold it: where several variants fit, the first.
pub fn one_variant(shape: Shape, answer: &Value) -> Value {
    match answer {
        Value::Object(_) if shape.form(answer) == Form::Object => {
            let variant = shape.variant_of(answer, &NULL);
            Value::object(shape.fields().map(|child| {
                match child.field.variant && variant != Some(child.name()) {
                    true => (child.name(), Value::Null),
                    false => (child.name(), one_variant(child, answer.get(child.name()))),
                }
            }))
        }
        Value::Object(entries) => Value::object(
            entries
                .iter()
                .map(|(key, entry)| (key, one_variant(shape.element(), entry))),
        ),
        Value::List(items) => items
            .iter()
            .map(|item| one_variant(shape.element(), item))
            .collect(),
        _ => answer.clone(),
    }
}
