//! Rule 5: what a write sends. Removing an argument clears it, what the user never set is
//! preserved, and no mask goes back.

use super::echo::Write;
use super::fill::one_variant;
use super::meaning::{default_of, is_mask, is_withheld, parse, print};
use super::memory::{Memory, NOTHING};
use super::pairing::Pairs;
use super::plan::is_removed;
use super::shape::{Form, Shape};
use crate::rest::table::Kind;
use crate::value::{NULL, Path, Value};

/// How the server treats the object that it is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sending {
    Create,
    /// What is left out is lost.
    Replace,
    /// What is left out may be lost or kept, so everything is sent and removals are spelled out.
    Restate,
    /// What is left out at the top is kept. Deeper down it may be kept or lost.
    Patch,
    /// What is left out is kept at any depth, and null removes.
    Merge,
}

/// The attributes to send among those that `include` accepts at the top level. An attribute that
/// is present and null is to be sent as null.
pub fn outgoing(root: Shape, write: Write, how: Sending, include: &dyn Fn(Shape) -> bool) -> Value {
    let preserve = matches!(how, Sending::Replace | Sending::Restate);
    let fields = root.fields().filter(|field| include(*field));
    Value::object(
        fields.filter_map(|field| Some((field.name(), member(field, write, how, preserve)?))),
    )
}

/// One attribute of `object`, from its write-only twin if that is in use.
fn member(field: Shape, object: Write, how: Sending, preserve: bool) -> Option<Value> {
    let write = object.child(field.name());
    let Some((twin, version)) = field.field.twins.filter(|_| write.config.is_null()) else {
        return attribute(field, write, how, preserve);
    };
    let (secret, version) = (object.config.get(twin), object.child(version));
    // A server that shows the value gets it back as it is, lest a new one slip in unversioned.
    let is_needed = (preserve || field.field.always_sent) && is_withheld(write.before);
    match (secret.is_null(), version.planned.is_null()) {
        (false, _) if version.planned != version.prior || is_needed => Some(secret.clone()),
        (true, true) if !version.prior.is_null() => cleared(field, &NULL, write.memory, how),
        _ => attribute(field, write, how, preserve),
    }
}

fn attribute(field: Shape, write: Write, how: Sending, preserve: bool) -> Option<Value> {
    let Write {
        config,
        planned,
        prior,
        memory,
        before,
        ..
    } = write;
    let masked = is_mask(planned) && planned != config;
    if !config.is_null() && !planned.is_null() && !planned.is_unknown() && !masked {
        return Some(value(field, write, how));
    }
    let null = (field.field.always_sent && field.field.nullable).then_some(Value::Null);
    if how == Sending::Create {
        return null;
    }
    if field.field.variant {
        return (how == Sending::Merge && !prior.is_null()).then_some(Value::Null);
    }
    if config.is_null() && planned.is_unknown() && is_removed(field, prior, memory) {
        let how = if field.field.always_sent {
            Sending::Patch
        } else {
            how
        };
        return cleared(field, prior, memory, how);
    }
    if field.field.parameter && !prior.is_null() {
        return Some(prior.clone());
    }
    if field.field.always_sent || preserve && !field.is_computed() {
        let held = if is_withheld(before) && memory.is_shown_once() {
            prior
        } else {
            before
        };
        let blank = held.as_str() == Some("") && !field.field.always_sent;
        return writable(field, &one_variant(field, held))
            .filter(|_| !blank)
            .or(null);
    }
    None
}

fn is_sent(field: Shape, how: Sending) -> bool {
    if how == Sending::Create {
        field.field.in_create
    } else {
        field.field.in_update
    }
}

fn value(shape: Shape, write: Write, how: Sending) -> Value {
    let Write {
        planned,
        prior,
        before,
        memory,
        ..
    } = write;
    match shape.form(planned) {
        _ if planned.is_null() => Value::Null,
        Form::Leaf => planned.clone(),
        Form::Json => {
            let [tree, prior, before] = [planned, prior, before].map(parse);
            let inner = Write {
                config: &tree,
                planned: &tree,
                prior: &prior,
                before: &before,
                ..write
            };
            print(&value(shape.element(), inner, how), planned)
        }
        Form::Object => {
            let preserve = matches!(how, Sending::Replace | Sending::Restate | Sending::Patch);
            let fields = shape.fields().filter(|field| is_sent(*field, how));
            Value::object(
                fields
                    .filter_map(|field| Some((field.name(), member(field, write, how, preserve)?))),
            )
        }
        Form::Map => {
            let mut entries = std::collections::BTreeMap::new();
            if how == Sending::Merge || how == Sending::Patch && shape.field.null_removes_keys {
                entries.extend(prior.entries().keys().map(|key| (key.clone(), Value::Null)));
            } else {
                let kept = memory
                    .server_keys
                    .iter()
                    .map(|key| Some((key.clone(), writable(shape.element(), before.get(key))?)));
                entries.extend(kept.flatten());
            }
            for (key, entry) in planned.entries() {
                let inner = write.child(key);
                let config = if inner.config.is_null() {
                    entry
                } else {
                    inner.config
                };
                entries.insert(
                    key.clone(),
                    value(shape.element(), Write { config, ..inner }, how),
                );
            }
            Value::Object(entries)
        }
        Form::List => {
            // No kind of patch reaches into a list.
            let how = if how == Sending::Create {
                how
            } else {
                Sending::Replace
            };
            let configs = write.configs(shape, planned.items());
            let earlier = Pairs::certain(shape, planned.items(), prior.items());
            let held = Pairs::certain(shape, planned.items(), before.items());
            let items = planned.items().iter().enumerate().map(|(index, item)| {
                let inner = Write {
                    config: if configs[index].is_null() {
                        item
                    } else {
                        configs[index]
                    },
                    planned: item,
                    prior: earlier.partner(index),
                    memory: earlier
                        .position(index)
                        .map_or(&NOTHING, |position| memory.element(position)),
                    before: held.partner(index),
                    written: &NULL,
                    answer: &NULL,
                };
                value(shape.element(), inner, how)
            });
            items.collect()
        }
    }
}

/// A value of the server's, without what may not be sent back to it.
fn writable(shape: Shape, held: &Value) -> Option<Value> {
    let entries = |keep: &dyn Fn(Shape) -> bool| {
        let kept = held
            .entries()
            .iter()
            .filter(|(name, _)| keep(shape.child(name)));
        Value::object(
            kept.filter_map(|(name, entry)| Some((name, writable(shape.child(name), entry)?))),
        )
    };
    Some(match shape.form(held) {
        _ if held.is_null() => return None,
        Form::Json => print(&writable(shape.element(), &parse(held))?, held),
        Form::Leaf if is_mask(held) => return None,
        Form::Leaf => held.clone(),
        Form::Object => entries(&|child| {
            child.field.always_sent || child.field.in_update && !child.is_computed()
        }),
        Form::Map => entries(&|_| true),
        // A list with a gap in it would be a change, so one mask holds all of it back.
        Form::List => held
            .items()
            .iter()
            .map(|item| {
                if item.is_null() {
                    Some(Value::Null)
                } else {
                    writable(shape.element(), item)
                }
            })
            .collect::<Option<_>>()?,
    })
}

/// What takes away the value of a removed argument.
fn cleared(field: Shape, prior: &Value, memory: &Memory, how: Sending) -> Option<Value> {
    let default = default_of(field);
    if how == Sending::Replace {
        // Null is surer than leaving it out, where null is allowed.
        return (field.field.nullable && default.is_none()).then_some(Value::Null);
    }
    if how == Sending::Merge || field.field.nullable && default.is_none() {
        return Some(Value::Null);
    }
    let empty = match (field.kind, parse(prior)) {
        _ if default.is_some() => return default.and_then(|default| writable(field, &default)),
        (Kind::String, _) => "".into(),
        (Kind::Integer | Kind::Number | Kind::Float32 | Kind::Float64, _) => 0.into(),
        (Kind::Bool, _) => false.into(),
        (Kind::List(_) | Kind::Set(_), _) => Value::List(Vec::new()),
        (Kind::Json, Value::List(_)) => "[]".into(),
        (Kind::Json, Value::Object(_)) => "{}".into(),
        (Kind::Map(_), _) => {
            let keys = prior
                .entries()
                .keys()
                .filter(|_| field.field.null_removes_keys);
            Value::object(keys.map(|key| (key, Value::Null)))
        }
        (Kind::Object(_), _) if field.fields().all(|child| !child.field.variant) => {
            let removed = field
                .fields()
                .filter(|child| memory.child(child.name()).is_configured());
            Value::object(removed.filter_map(|child| {
                Some((
                    child.name(),
                    cleared(
                        child,
                        prior.get(child.name()),
                        memory.child(child.name()),
                        how,
                    )?,
                ))
            }))
        }
        _ => Value::Null,
    };
    let mut allowed = true;
    field
        .field
        .validators
        .iter()
        .for_each(|rule| rule.check(&empty, &Path::ROOT, &mut |_, _| allowed = false));
    Some(if allowed { empty } else { Value::Null })
}
