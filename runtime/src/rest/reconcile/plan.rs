//! Rule 7: with no change the plan is the prior state. In an update, `quiet` then makes known what
//! is left unknown here.

use super::meaning::{digest, is_default, is_unset, parse, same};
use super::memory::{Memory, NOTHING};
use super::pairing::Pairs;
use super::shape::{Form, Shape};
use crate::value::{NULL, Value};

/// The planned state. `prior` is null in a create.
pub fn plan(root: Shape, config: &Value, prior: &Value, memory: &Memory) -> Value {
    if !differs(root, config, prior, memory) {
        return prior.clone();
    }
    planned(root, config, prior, memory)
}

/// Whether an attribute is set to something new, or removed.
pub fn changes(field: Shape, config: &Value, prior: &Value, memory: &Memory) -> bool {
    if config.is_null() && (!field.field.variant || field.is_computed()) {
        return is_removed(field, prior, memory);
    }
    differs(field, config, prior, memory)
}

/// Whether the configuration asks for something other than `prior`.
pub(super) fn differs(shape: Shape, config: &Value, prior: &Value, memory: &Memory) -> bool {
    if config.is_null() || config.is_unknown() || prior.is_null() {
        return config != prior;
    }
    match shape.form(config) {
        Form::Json if config.has_unknown() => true,
        // Digits that the user changes are sent, however far behind the point they are.
        Form::Leaf | Form::Json if memory.is_configured() => {
            config != prior && digest(shape, config) != digest(shape, prior)
        }
        Form::Leaf => !same(shape, config, prior),
        Form::Json => {
            let [config, prior] = [config, prior].map(|value| parse(shape, value));
            !same(shape.element(), &config, &without_unset(&prior, &config))
        }
        Form::Object => shape.fields().any(|child| {
            changes(
                child,
                config.get(child.name()),
                prior.get(child.name()),
                memory.child(child.name()),
            )
        }),
        Form::Map => {
            !config.entries().keys().eq(prior.entries().keys())
                || config.entries().iter().any(|(key, entry)| {
                    differs(shape.element(), entry, prior.get(key), memory.child(key))
                })
        }
        Form::List => {
            let (wanted, held) = (config.items(), prior.items());
            let differ = |i: usize, p: usize| {
                differs(shape.element(), &wanted[i], &held[p], memory.element(p))
            };
            let in_any_order = || {
                let pairs = Pairs::certain(shape, wanted, held);
                (0..wanted.len()).any(|i| pairs.position(i).is_none_or(|p| differ(i, p)))
            };
            let is_ordered =
                !(shape.is_unordered() || memory.unordered || has_servers_order(shape, memory));
            wanted.len() != held.len()
                || (0..wanted.len()).any(|i| differ(i, i)) && (is_ordered || in_any_order())
        }
    }
}

/// An imported free-form value, without the nulls and blanks that `config` does not have.
fn without_unset(prior: &Value, config: &Value) -> Value {
    match (prior, config) {
        (Value::Object(held), Value::Object(wanted)) => {
            let nulls = wanted.iter().filter(|(_, entry)| entry.is_null());
            let kept = held.iter().filter_map(|(key, entry)| {
                let wanted = config.get(key);
                (!wanted.is_null() || !is_unset(entry)).then(|| (key, without_unset(entry, wanted)))
            });
            Value::object(nulls.map(|(key, _)| (key, Value::Null)).chain(kept))
        }
        (Value::List(held), Value::List(wanted)) if held.len() == wanted.len() => {
            let pairs = held.iter().zip(wanted);
            pairs
                .map(|(held, wanted)| without_unset(held, wanted))
                .collect()
        }
        _ => prior.clone(),
    }
}

/// After an import, the order of a unique list in state is no choice of the user's.
fn has_servers_order(list: Shape, memory: &Memory) -> bool {
    list.field.unique && !memory.is_configured()
}

/// Whether an attribute that the configuration leaves out has a value of the user's to clear.
pub(super) fn is_removed(field: Shape, prior: &Value, memory: &Memory) -> bool {
    memory.is_configured()
        && !prior.is_null()
        && !field.is_computed()
        && !field.fixed
        && !is_default(field, prior)
}

fn planned(shape: Shape, config: &Value, prior: &Value, memory: &Memory) -> Value {
    if config.is_null() || config.is_unknown() {
        return config.clone();
    }
    // The user's order must be in state before a later one can be told from it.
    let takes_order = has_servers_order(shape, memory) && !shape.is_unordered();
    let unchanged = || !takes_order && !differs(shape, config, prior, memory);
    match shape.form(config) {
        // Terraform accepts a plain value only as configured or as it was, never a mixture.
        _ if !shape.has_attributes() => if unchanged() { prior } else { config }.clone(),
        Form::Map => Value::object(config.entries().iter().map(|(key, entry)| {
            (
                key,
                planned(shape.element(), entry, prior.get(key), memory.child(key)),
            )
        })),
        Form::List => {
            let unchanged = unchanged();
            if unchanged && (shape.is_unordered() || memory.unordered) {
                return prior.clone();
            }
            // Terraform compares by position, so nothing prior is carried into a changed list.
            let items = config
                .items()
                .iter()
                .enumerate()
                .map(|(index, item)| match unchanged {
                    true => planned(
                        shape.element(),
                        item,
                        &prior.items()[index],
                        memory.element(index),
                    ),
                    false => planned(shape.element(), item, &NULL, &NOTHING),
                });
            items.collect()
        }
        _ => Value::object(shape.fields().map(|child| {
            let name = child.name();
            let value = match config.get(name) {
                Value::Null if child.field.variant && !child.is_computed() || child.field.local => {
                    Value::Null
                }
                Value::Null if prior.is_null() => Value::Unknown,
                Value::Null => unconfigured(child, prior.get(name), memory.child(name)),
                configured => planned(child, configured, prior.get(name), memory.child(name)),
            };
            (name, value)
        })),
    }
}

/// What an update is certain to leave in an attribute that the configuration does not set.
pub(super) fn unconfigured(field: Shape, prior: &Value, memory: &Memory) -> Value {
    if field.field.local {
        return Value::Null;
    }
    if is_removed(field, prior, memory) {
        return Value::Unknown;
    }
    let shown_once = memory.is_shown_once() && memory.echo.is_some();
    if field.field.stable
        || field.field.unread
        || field.field.parameter
        || shown_once
        || (field.fixed && !field.is_computed())
    {
        return prior.clone();
    }
    // An object stays known around a key or a value shown once.
    let inner = field.fields().map(|child| {
        let (prior, memory) = (prior.get(child.name()), memory.child(child.name()));
        (
            child.name(),
            if child.field.variant && prior.is_null() {
                Value::Null
            } else {
                unconfigured(child, prior, memory)
            },
        )
    });
    let inner = Value::object(inner.filter(|_| !prior.is_null()));
    if inner
        .entries()
        .values()
        .any(|value| !value.is_unknown() && !value.is_null())
    {
        inner
    } else {
        Value::Unknown
    }
}
