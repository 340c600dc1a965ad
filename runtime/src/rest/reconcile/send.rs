//! Rules 5 and 6: what a write sends. Removing an argument clears it, what the user never set is
//! preserved, and no mask goes back.

use super::clearing::{Clearing, clearing};
use super::difference::{difference, is_merged, removals};
use super::echo::Write;
use super::mask::{guarded, is_mask, is_mask_text, is_withheld, names_secret};
use super::meaning::{is_empty, parse, print, same};
use super::memory::NOTHING;
use super::pairing::Pairs;
use super::sending::Sending;
use super::shape::{Form, Shape};
use super::undeclared::UNDECLARED;
use super::writable::{needed_null, writable, writable_entry};
use crate::rest::table::Elements;
use crate::value::{NULL, Value};

/// The attributes to send among those that `include` accepts at the top level. An attribute that
/// is present and null is to be sent as null.
pub fn outgoing(root: Shape, write: Write, how: Sending, include: &dyn Fn(Shape) -> bool) -> Value {
    let fields = root.fields().filter(|field| include(*field));
    object(root, fields, write, how)
}

/// The value of a top-level attribute for a call that cannot do without it.
pub fn required(field: Shape, object: Write, how: Sending) -> Option<Value> {
    let Write {
        before,
        prior,
        memory,
        ..
    } = object.child(field.name());
    let held = || [before, prior].map(|held| writable(field, held, memory));
    member(field, object, how).or_else(|| held().into_iter().flatten().next())
}

/// The elements of a top-level list for a call that only adds, or only removes.
pub fn elements(list: Shape, object: Write, half: Elements) -> Vec<Value> {
    let prior = object.prior.get(list.name());
    let sent = member(list, object, Sending::Action);
    sent.map_or(Vec::new(), |sent| difference(list, prior, &sent, half))
}

fn object(shape: Shape, fields: impl Iterator<Item = Shape>, write: Write, how: Sending) -> Value {
    let members = fields.filter_map(|field| {
        let value = match changed_mirror(shape, field, write) {
            Some(mirror) if field.field.always_sent => member(mirror, write, how),
            Some(_) => None,
            None => member(field, write, how),
        };
        Some((field.name(), value?))
    });
    // What one variant left undeclared is no part of another.
    let variant = shape.variant_of(write.planned, &NULL);
    let is_same_variant = shape.variant_of(write.before, write.planned) == variant;
    let undeclared = Some(write.before.get(UNDECLARED))
        .filter(|text| !text.is_null() && how.may_lose() && is_same_variant)
        .map(|text| (UNDECLARED, text.clone()));
    Value::object(members.chain(undeclared))
}

/// The other name of an unset attribute, if the write has a value under it or clears it. The
/// server's old value under this name would contradict that.
fn changed_mirror(parent: Shape, field: Shape, object: Write) -> Option<Shape> {
    let mut mirrors = parent.fields().filter(|other| {
        field.field.mirrors == Some(other.name()) || other.field.mirrors == Some(field.name())
    });
    mirrors.find(|mirror| {
        let (this, other) = (object.child(field.name()), object.child(mirror.name()));
        let is_new = !other.config.is_null() && !same(*mirror, other.planned, other.before);
        this.config.is_null()
            && match this.removes(field) {
                true => !other.config.is_null(),
                false => is_new || other.removes(*mirror),
            }
    })
}

/// One attribute of `object`, from its write-only twin if that is in use.
fn member(field: Shape, object: Write, how: Sending) -> Option<Value> {
    let write = object.child(field.name());
    let Some((twin, version)) = field.field.twins.filter(|_| write.config.is_null()) else {
        return attribute(field, write, how);
    };
    let (secret, version) = (object.config.get(twin), object.child(version));
    // A server that shows the value gets it back as it is, lest a new one slip in unversioned.
    let is_needed = (how.may_lose() || field.field.always_sent) && is_withheld(write.before);
    match (secret.is_null(), version.planned.is_null()) {
        (false, _) if version.planned != version.prior || is_needed => Some(secret.clone()),
        (true, true) if !version.prior.is_null() => cleared(field, write, how),
        _ => attribute(field, write, how),
    }
}

fn attribute(field: Shape, write: Write, how: Sending) -> Option<Value> {
    let Write {
        config,
        planned,
        prior,
        ..
    } = write;
    let masked = planned != config && is_mask(guarded(field, write.memory), planned);
    let is_set = !config.is_null() && !planned.is_null() && !planned.is_unknown() && !masked;
    if is_set && let Some(sent) = value(field, write, how.inside(field)) {
        return Some(sent);
    }
    if how == Sending::Create {
        return needed_null(field);
    }
    if field.field.variant {
        let merges = matches!(how, Sending::Merge | Sending::Form);
        return (merges && !prior.is_null()).then_some(Value::Null);
    }
    if write.removes(field) {
        // A JSON Patch fails on removing what is not there.
        let is_absent = how == Sending::Steps && write.before.is_null() && is_empty(field, prior);
        return cleared(field, write, how).filter(|_| !is_absent);
    }
    if field.field.parameter && !prior.is_null() {
        return Some(prior.clone());
    }
    preserved(field, write, how)
}

fn cleared(field: Shape, write: Write, how: Sending) -> Option<Value> {
    match clearing(field, write.prior, write.memory, how) {
        Clearing::Send(value) => Some(value),
        Clearing::LeaveOut => None,
        Clearing::Impossible => preserved(field, write, how),
    }
}

/// The server's own value, if the write needs it or could lose it.
fn preserved(field: Shape, write: Write, how: Sending) -> Option<Value> {
    let is_needed = field.field.always_sent;
    if field.field.sent_if_set || !is_needed && (!how.may_lose() || field.is_computed()) {
        return None;
    }
    let is_hidden = write.before.is_null() || is_mask(guarded(field, write.memory), write.before);
    let held = match write {
        _ if !is_hidden => write.before,
        Write { memory, prior, .. } if memory.is_shown_once() => prior,
        // Reads need not show a key. The plan has it, or else the answer to the create.
        Write { planned, .. } if is_needed && !planned.has_unknown() => planned,
        Write { written, .. } if is_needed => written,
        _ => write.before,
    };
    // A server that shows unset text as empty may not take that back.
    let is_unset = held.as_str() == Some("") && !is_needed && field.field.default.is_none();
    match writable(field, held, write.memory) {
        Some(value) if !is_unset => Some(value),
        // Null in the place of a mask would wipe what the mask hides.
        _ => needed_null(field).filter(|_| is_empty(field, write.before)),
    }
}

fn is_sent(field: Shape, how: Sending) -> bool {
    if how == Sending::Create {
        field.field.in_create
    } else {
        field.field.in_update
    }
}

/// Whether the plan holds a mask that came from the server, as it does under `ignore_changes` or
/// with a configuration that was generated from an import.
fn is_copied_mask(shape: Shape, write: Write) -> bool {
    let planned = write.planned;
    let (is_prior, is_shown) = (planned == write.prior, planned == write.before);
    if planned != write.config {
        return (is_prior || is_shown) && is_mask(guarded(shape, write.memory), planned);
    }
    if !write.memory.is_configured() {
        return is_prior && is_mask(shape, planned);
    }
    // The user's own text may look like one: a password with `xxxx`, or a filter's `[REDACTED]`.
    let is_plain_mask = planned
        .as_str()
        .is_some_and(|text| is_mask_text(text, false));
    is_shown && shape.sensitive && is_plain_mask
}

/// `None` for a mask, and for a list that would have a gap in the place of one.
fn value(shape: Shape, write: Write, how: Sending) -> Option<Value> {
    let Write {
        planned,
        prior,
        before,
        memory,
        ..
    } = write;
    Some(match shape.form(planned) {
        _ if planned.is_null() => Value::Null,
        Form::Leaf if is_copied_mask(shape, write) => return None,
        Form::Leaf => planned.clone(),
        Form::Json => {
            let [config, tree, prior, before] =
                [write.config, planned, prior, before].map(|value| parse(shape, value));
            let inner = Write {
                config: &config,
                planned: &tree,
                prior: &prior,
                before: &before,
                ..write
            };
            print(shape, &value(shape.element(), inner, how)?, planned)
        }
        Form::Object => {
            let fields = shape.fields().filter(|field| is_sent(*field, how));
            object(shape, fields, write, how)
        }
        Form::Map => {
            let mut entries = std::collections::BTreeMap::new();
            if how.removes_keys_by_null(shape) {
                entries.extend(prior.entries().keys().map(|key| (key.clone(), Value::Null)));
            } else {
                let kept = memory
                    .server_keys
                    .iter()
                    .map(|key| Some((key.clone(), writable_entry(shape, before, key, memory)?)));
                entries.extend(kept.flatten());
            }
            for (key, entry) in planned.entries() {
                let inner = write.child(key);
                let config = if inner.config.is_null() && shape.has_attributes() {
                    entry
                } else {
                    inner.config
                };
                let element = Shape {
                    sensitive: shape.sensitive || names_secret(key),
                    ..shape.element()
                };
                match value(element, Write { config, ..inner }, how) {
                    Some(sent) => entries.insert(key.clone(), sent),
                    // In a merge, the null that is there would remove the secret.
                    None => entries.remove(key),
                };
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
                    config: if configs[index].is_null() && shape.has_attributes() {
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
                    nulls: &NULL,
                };
                value(shape.element(), inner, how)
            });
            let mut items = items.collect::<Option<Vec<_>>>()?;
            if is_merged(shape) && how != Sending::Create {
                items.extend(removals(shape, prior, &items));
            }
            Value::List(items)
        }
    })
}
