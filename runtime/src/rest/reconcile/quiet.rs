//! Rule 7: in an update, outputs and unset arguments keep their prior values unless there is
//! evidence that they change. An unknown output would replace whatever is made from it.
//!
//! The plan is a prediction, so the update itself works with those values unknown again
//! ([`reopen`]), and its result is then held to the plan ([`keep_promises`]).

use std::collections::{BTreeMap, BTreeSet};

use super::echo::Write;
use super::meaning::same;
use super::memory::{Memory, NOTHING};
use super::pairing::Pairs;
use super::plan::{changes, differs, is_removed, unconfigured};
use super::shape::{Form, Shape};
use crate::value::{NULL, Value};

/// Text that is shorter than this is found inside other text by chance.
const SHORTEST_PART: usize = 3;

/// For each output that has changed although the plan said otherwise, by its dotted path, the
/// top-level arguments that changed in those updates.
pub type Followers = BTreeMap<String, BTreeSet<String>>;

/// The top-level arguments that an update changes.
pub fn changed_arguments(root: Shape, write: Write) -> Vec<&'static str> {
    let changed = root
        .fields()
        .filter(|field| is_changed(*field, write.child(field.name())));
    changed.map(Shape::name).collect()
}

fn is_changed(field: Shape, write: Write) -> bool {
    changes(field, write.config, write.prior, write.memory)
}

/// The plan of `write`, with prior values in the place of unknown ones.
pub fn quieten(root: Shape, write: Write, followers: &Followers) -> Value {
    let changed = changed_arguments(root, write);
    let follows =
        |arguments: &BTreeSet<String>| changed.iter().any(|name| arguments.contains(*name));
    let seen = followers.iter().filter(|(_, arguments)| follows(arguments));
    let mut evidence = Evidence {
        seen: seen.map(|(path, _)| path.as_str()).collect(),
        ..Evidence::default()
    };
    evidence.gather(root, write);
    evidence.configured(root, write, "")
}

/// What suggests that a value will change. Its texts are as [`phrase`] spells them.
#[derive(Clone, Default)]
struct Evidence<'a> {
    /// The paths that have been seen to change with one of the arguments that change now.
    seen: Vec<&'a str>,
    /// The old values of the arguments that change.
    old: Vec<String>,
    /// The old elements of the collections that change.
    old_elements: Vec<String>,
    /// The values that stay.
    kept: Vec<String>,
}

impl Evidence<'_> {
    fn gather(&mut self, object: Shape, write: Write) {
        for field in object.fields() {
            let write = write.child(field.name());
            match (field.form(write.prior), is_changed(field, write)) {
                (Form::Object, _) => self.gather(field, write),
                (Form::Leaf, true) => self.old.extend(phrase(write.prior)),
                (Form::Leaf, false) if field.field.stable || !write.config.is_null() => {
                    self.kept.extend(phrase(write.prior));
                }
                (_, true) => {
                    let configured = write.memory.configured_part(write.prior);
                    self.old_elements.extend(phrases(&configured));
                }
                (_, false) => {}
            }
        }
    }

    /// Whether `value` holds the old value of an argument that changes.
    fn is_held_in(&self, value: &Value) -> bool {
        let holds = |text: &String, old: &String| {
            let is_found = text == old || old.trim().len() >= SHORTEST_PART && text.contains(old);
            // The `prod` in a URL may well be a part of the name `prod-db`, which stays.
            let explains = |kept: &String| kept.contains(old) && text.contains(kept);
            is_found && !self.kept.iter().any(explains)
        };
        (phrases(value).iter()).any(|text| self.old.iter().any(|old| holds(text, old)))
    }

    /// Whether a collection has an element of an argument that changes.
    fn shares_element(&self, collection: &Value) -> bool {
        let elements: BTreeSet<_> = phrases(collection).into_iter().collect();
        self.old_elements.iter().any(|old| elements.contains(old))
    }

    /// The plan for a value that the configuration sets.
    fn configured(&self, shape: Shape, write: Write, path: &str) -> Value {
        let planned = write.planned;
        if !planned.has_unknown() || planned.is_unknown() || write.prior.is_null() {
            return planned.clone();
        }
        match shape.form(planned) {
            Form::Object => Value::object(shape.fields().map(|child| {
                let (inner, path) = (write.child(child.name()), below(path, child));
                let value = match inner.config.is_null() {
                    false => self.configured(child, inner, &path),
                    true if stays_open(shape, child, write) => inner.planned.clone(),
                    true => self.unset(child, inner.planned, inner.prior, &path),
                };
                (child.name(), value)
            })),
            Form::Map if shape.has_attributes() => {
                let keys = planned.entries().keys();
                Value::object(keys.map(|key| (key, self.element(shape, write.child(key), path))))
            }
            Form::List if shape.has_attributes() => {
                let pairs = Pairs::certain(shape, write.config.items(), write.prior.items());
                let items = planned.items().iter().zip(write.config.items()).enumerate();
                let items = items.map(|(index, (planned, config))| {
                    let memory = pairs.position(index).map(|at| write.memory.element(at));
                    let element = Write {
                        prior: pairs.partner(index),
                        memory: memory.unwrap_or(&NOTHING),
                        ..Write::create(config, planned)
                    };
                    self.element(shape, element, path)
                });
                items.collect()
            }
            _ => planned.clone(),
        }
    }

    /// An element's outputs follow its own arguments, and not those of its neighbours.
    fn element(&self, collection: Shape, write: Write, path: &str) -> Value {
        let mut evidence = Evidence {
            seen: self.seen.clone(),
            old: self.old.clone(),
            old_elements: Vec::new(),
            kept: self.kept.clone(),
        };
        evidence.gather(collection.element(), write);
        evidence.configured(collection.element(), write, path)
    }

    /// The plan for a value that the configuration leaves to the server. `open` is what is certain.
    fn unset(&self, shape: Shape, open: &Value, prior: &Value, path: &str) -> Value {
        let is_evident = shape.field.volatile || self.seen.contains(&path);
        if !open.has_unknown() || is_evident {
            return open.clone();
        }
        let inner = |child: Shape, prior: &Value, path: &str| match child.field.stable {
            true => prior.clone(),
            false => self.unset(child, &Value::Unknown, prior, path),
        };
        match shape.form(prior) {
            _ if prior.is_null() => Value::Null,
            Form::Object => Value::object(shape.fields().map(|child| {
                let (prior, path) = (prior.get(child.name()), below(path, child));
                match open.entries().get(child.name()) {
                    _ if child.field.variant && prior.is_null() => (child.name(), Value::Null),
                    Some(open) => (child.name(), self.unset(child, open, prior, &path)),
                    None => (child.name(), inner(child, prior, &path)),
                }
            })),
            Form::List | Form::Map if self.shares_element(prior) => Value::Unknown,
            Form::List if shape.has_attributes() => (prior.items().iter())
                .map(|item| self.unset(shape.element(), &Value::Unknown, item, path))
                .collect(),
            Form::Map if shape.has_attributes() => {
                Value::object((prior.entries().iter()).map(|(key, entry)| {
                    (
                        key,
                        self.unset(shape.element(), &Value::Unknown, entry, path),
                    )
                }))
            }
            _ if self.is_held_in(prior) => Value::Unknown,
            _ => prior.clone(),
        }
    }
}

/// Whether an unset attribute is being cleared, or tells of an argument beside it that changes: as
/// its other name, or as `site_details` does of `site`.
fn stays_open(object: Shape, field: Shape, write: Write) -> bool {
    let is_about = |argument: Shape| {
        let suffix = field.name().strip_prefix(argument.name());
        field.field.mirrors == Some(argument.name())
            || argument.field.mirrors == Some(field.name())
            || field.is_computed() && suffix.is_some_and(|suffix| suffix.starts_with('_'))
    };
    let inner = write.child(field.name());
    let mut subjects = object.fields().filter(|argument| is_about(*argument));
    is_removed(field, inner.prior, inner.memory)
        || subjects.any(|argument| is_changed(argument, write.child(argument.name())))
}

fn below(path: &str, child: Shape) -> String {
    match path {
        "" => child.name().to_owned(),
        _ => format!("{path}.{}", child.name()),
    }
}

/// The words of a string or a number, in lower case, with a space before and after each.
fn phrase(value: &Value) -> Option<String> {
    let text = value
        .to_text()
        .filter(|_| value.as_bool().is_none())?
        .to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| format!(" {} ", words.join(" ")))
}

fn phrases(value: &Value) -> Vec<String> {
    let parts = value.items().iter().chain(value.entries().values());
    phrase(value)
        .into_iter()
        .chain(parts.flat_map(phrases))
        .collect()
}

/// The plan of `write`, with what [`quieten`] only predicted unknown again.
pub fn reopen(shape: Shape, write: Write) -> Value {
    let planned = write.planned;
    if write.config.is_null()
        || planned.is_null()
        || planned.is_unknown()
        || !shape.has_attributes()
    {
        return planned.clone();
    }
    match shape.form(planned) {
        Form::Object => Value::object(shape.fields().map(|child| {
            let Write {
                config,
                planned,
                prior,
                memory,
                ..
            } = write.child(child.name());
            let is_never_open = child.field.variant && !child.is_computed() || child.field.local;
            let value = match config.is_null() {
                false => reopen(child, write.child(child.name())),
                true if is_never_open || is_removed(child, prior, memory) => planned.clone(),
                true if write.prior.is_null() || planned.is_unknown() => Value::Unknown,
                // A hook may have planned a value of its own.
                true if !is_part_of(planned, prior) => planned.clone(),
                true => unconfigured(child, prior, memory),
            };
            (child.name(), value)
        })),
        Form::Map => {
            let keys = planned.entries().keys();
            Value::object(keys.map(|key| (key, reopen(shape.element(), write.child(key)))))
        }
        _ => {
            let is_changed = differs(shape, write.config, write.prior, write.memory);
            if planned == write.prior && (shape.is_unordered() || write.memory.unordered) {
                return planned.clone();
            }
            let configs = write.configs(shape, planned.items());
            let items = planned.items().iter().enumerate().map(|(index, item)| {
                let prior = write.prior.items().get(index).filter(|_| !is_changed);
                let memory: Option<&Memory> = prior.map(|_| write.memory.element(index));
                let element = Write {
                    prior: prior.unwrap_or(&NULL),
                    memory: memory.unwrap_or(&NOTHING),
                    ..Write::create(configs[index], item)
                };
                reopen(shape.element(), element)
            });
            items.collect()
        }
    }
}

/// Whether `prior` has every value that `planned` knows.
fn is_part_of(planned: &Value, prior: &Value) -> bool {
    match planned {
        Value::Unknown => true,
        Value::Object(entries) => {
            (entries.iter()).all(|(name, entry)| is_part_of(entry, prior.get(name)))
        }
        Value::List(items) => {
            items.len() == prior.items().len()
                && (items.iter().zip(prior.items())).all(|(item, prior)| is_part_of(item, prior))
        }
        _ => planned == prior,
    }
}

/// The state that Terraform accepts for `planned`, and the paths at which `result` differs from it.
pub fn keep_promises(root: Shape, planned: &Value, result: &Value) -> (Value, BTreeSet<String>) {
    let mut broken = BTreeSet::new();
    (promised(root, planned, result, "", &mut broken), broken)
}

fn promised(
    shape: Shape,
    planned: &Value,
    result: &Value,
    path: &str,
    broken: &mut BTreeSet<String>,
) -> Value {
    let has_parts = shape.has_attributes();
    match planned {
        Value::Unknown => result.clone(),
        _ if planned == result => planned.clone(),
        Value::Object(entries) if shape.form(planned) == Form::Object => {
            Value::object(entries.iter().map(|(name, entry)| {
                let child = shape.child(name);
                (
                    name,
                    promised(child, entry, result.get(name), &below(path, child), broken),
                )
            }))
        }
        Value::Object(entries) if has_parts => {
            if !entries.keys().eq(result.entries().keys()) {
                broken.insert(path.to_owned());
            }
            Value::object((entries.iter()).map(|(key, entry)| {
                (
                    key,
                    promised(shape.element(), entry, result.get(key), path, broken),
                )
            }))
        }
        Value::List(items) if has_parts => {
            if items.len() != result.items().len() {
                broken.insert(path.to_owned());
            }
            let results = result.items().iter().chain(std::iter::repeat(&NULL));
            (items.iter().zip(results))
                .map(|(item, result)| promised(shape.element(), item, result, path, broken))
                .collect()
        }
        _ => {
            if !same(shape, planned, result) {
                broken.insert(path.to_owned());
            }
            planned.clone()
        }
    }
}
