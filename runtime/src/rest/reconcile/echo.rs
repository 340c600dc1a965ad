//! Rules 2 and 4: after a write, each difference is either an echo or an ignored write.

use super::fill::{Sources, fill};
use super::mask::{guarded, holds_mark, is_mask, looks_masked, names_secret};
use super::meaning::{
    ABSENT, digest, is_default, is_echo, is_empty, is_respelling, is_same_duration, parse, same,
};
use super::memory::{Memory, NOTHING, Owner};
use super::order::is_sorted;
use super::pairing::Pairs;
use super::plan::is_removed;
use super::quote::quote_difference;
use super::shape::{Form, Shape};
use crate::rest::table::Validator;
use crate::rest::wire::SHOWN_AS_NULL;
use crate::text::squash;
use crate::value::{NULL, Path, Value};

/// All that is known about one write. Whatever did not happen is null.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub config: &'a Value,
    pub planned: &'a Value,
    pub prior: &'a Value,
    pub memory: &'a Memory,
    /// The read before the write.
    pub before: &'a Value,
    /// The write's own response.
    pub written: &'a Value,
    /// The read after the write.
    pub answer: &'a Value,
    /// `true` for each attribute that the read shows as null, which is not the same as leaving it out.
    pub nulls: &'a Value,
}

/// A value that the server accepted and did not store.
#[derive(Debug)]
pub struct Ignored {
    pub path: Path,
    /// What the server holds, in words for a warning, unless it is sensitive.
    pub held: Option<String>,
    /// The server shows nothing in its place.
    pub dropped: bool,
    /// The write was to take it away.
    pub removed: bool,
}

/// The new state, what to remember with it, and what to warn about.
pub fn after_write(root: Shape, write: Write) -> (Value, Memory, Vec<Ignored>) {
    let Write {
        answer,
        written,
        prior,
        memory,
        ..
    } = write;
    let state = fill(
        root,
        write.planned,
        Sources {
            answer,
            written,
            prior,
            memory,
        },
    );
    let mut judge = Judge::default();
    let memory = judge.value(root, &state, write, &Path::ROOT);
    (state, memory, judge.ignored)
}

impl<'a> Write<'a> {
    /// A create, before anything is sent.
    pub fn create(config: &'a Value, planned: &'a Value) -> Self {
        Self {
            config,
            planned,
            prior: &NULL,
            memory: &NOTHING,
            before: &NULL,
            written: &NULL,
            answer: &NULL,
            nulls: &NULL,
        }
    }

    pub fn child(self, name: &str) -> Self {
        Self {
            config: self.config.get(name),
            planned: self.planned.get(name),
            prior: self.prior.get(name),
            memory: self.memory.child(name),
            before: self.before.get(name),
            written: self.written.get(name),
            answer: self.answer.get(name),
            nulls: self.nulls.get(name),
        }
    }

    /// The configuration of each planned element. They need not line up: a plan may keep the
    /// prior order, or under `ignore_changes` the prior elements.
    pub(super) fn configs(self, list: Shape, planned: &[Value]) -> Vec<&'a Value> {
        let pairs = Pairs::certain(list, self.config.items(), planned);
        let mut configs = vec![&NULL; planned.len()];
        for (index, item) in self.config.items().iter().enumerate() {
            if let Some(position) = pairs.position(index) {
                configs[position] = item;
            }
        }
        configs
    }

    /// Whether the write is to clear an argument. Under `ignore_changes` the plan keeps its value.
    pub(super) fn removes(self, field: Shape) -> bool {
        let is_foretold = self.planned != self.prior && !self.planned.has_unknown();
        self.config.is_null()
            && (self.planned.is_unknown() || is_foretold)
            && is_removed(field, self.prior, self.memory)
    }

    /// Whether the answer hides what was written, and is not just the text that was there before.
    fn is_masked(self, shape: Shape) -> bool {
        let is_old_text = self.memory.is_configured() && self.answer == self.prior;
        is_mask(guarded(shape, self.memory), self.answer)
            || looks_masked(self.answer) && !is_old_text
    }

    /// Whether the server shows nothing in the place of a configured value, and is not hiding it.
    fn is_dropped(self, shape: Shape, state: &Value) -> bool {
        let was_shown = !is_empty(shape, self.before);
        let shows_nothing = match self.answer {
            Value::Null => *self.nulls == SHOWN_AS_NULL || was_shown,
            answer => answer.as_str() == Some("") && !is_respelling(state, answer),
        };
        shows_nothing
            && !self.config.is_null()
            && !is_empty(shape, state)
            && !shape.field.unread
            && !holds_secret(shape)
    }

    fn owner(self, configured: Owner) -> Memory {
        Memory::owned_by(if self.config.is_null() {
            Owner::Server
        } else {
            configured
        })
    }

    /// Whether the answer is the one that the server gave before the write.
    fn is_unmoved(self, shape: Shape) -> bool {
        match self.memory.echo {
            Some(echo) => is_echo(shape, echo, self.answer),
            None => !self.prior.is_null() && same(shape, self.prior, self.answer),
        }
    }
}

#[derive(Default)]
struct Judge {
    ignored: Vec<Ignored>,
}

impl Judge {
    fn ignore(&mut self, shape: Shape, write: Write, path: &Path) {
        let is_quotable = !holds_secret(shape);
        self.ignored.push(Ignored {
            path: path.clone(),
            held: is_quotable
                .then(|| quote_difference(shape, path, write.answer, [write.config, write.prior])),
            dropped: is_quotable && write.answer.is_null(),
            removed: write.config.is_null(),
        });
    }

    fn value(&mut self, shape: Shape, state: &Value, write: Write, path: &Path) -> Memory {
        if write.config.is_null() && (state.is_null() || state == write.answer) {
            return Memory::default();
        }
        match shape.form_against(state, write.answer) {
            _ if state.is_null() => write.owner(Owner::UserWholly),
            _ if write.is_dropped(shape, state) => {
                self.ignore(shape, write, path);
                write.owner(Owner::UserWholly)
            }
            Form::Json if !write.config.is_null() && !looks_masked(&parse(shape, write.answer)) => {
                self.json(shape, state, write, path)
            }
            Form::Leaf | Form::Json => self.leaf(shape, state, write, path),
            Form::Object => self.object(shape, state, write, path),
            Form::Map => self.map(shape, state, write, path),
            Form::List => self.list(shape, state, write, path),
        }
    }

    fn leaf(&mut self, shape: Shape, state: &Value, write: Write, path: &Path) -> Memory {
        let (plain, answer) = (write.owner(Owner::UserWholly), write.answer);
        if same(shape, state, answer) {
            return plain;
        }
        let is_echo = if answer.is_null() || write.is_masked(shape) {
            true
        } else if write.config.is_null() {
            return plain;
        } else if matches!(
            (state, answer),
            (Value::Number(_), Value::Number(_)) | (Value::Bool(_), Value::Bool(_))
        ) {
            false
        } else if is_respelling(state, answer) || is_same_duration(state, answer) {
            true
        } else if is_choice(shape, answer) || is_default(shape, answer) {
            false
        } else if !write.prior.is_null() && same(shape, state, write.prior) {
            // The user did not change it. A difference that was there before the write is someone
            // else's doing; one that the write brought about is the server's.
            write.memory.echo.is_some()
                || !write.before.is_null() && same(shape, state, write.before)
        } else {
            !write.is_unmoved(shape)
        };
        if !is_echo {
            self.ignore(shape, write, path);
            return plain;
        }
        Memory {
            echo: Some(digest(shape, answer)),
            ..plain
        }
    }

    /// A null that is configured inside a value leaves the choice to the server.
    fn null(&mut self, shape: Shape, write: Write, path: &Path) -> Memory {
        let mut memory = Memory::owned_by(Owner::UserWholly);
        if !write.prior.is_null() && survives(shape, write) {
            self.ignore(shape, write, path);
        } else if !write.answer.is_null() {
            memory.echo = Some(digest(shape, write.answer));
        }
        memory
    }

    fn json(&mut self, shape: Shape, state: &Value, write: Write, path: &Path) -> Memory {
        let [tree, prior, answer] =
            [state, write.prior, write.answer].map(|value| parse(shape, value));
        let inner = Write {
            config: &tree,
            planned: &tree,
            prior: &prior,
            answer: &answer,
            before: &NULL,
            written: &NULL,
            ..write
        };
        // Terraform can point at the string, but not into it.
        let mut judge = Self::default();
        let memory = judge.value(shape.element(), &tree, inner, path);
        if !judge.ignored.is_empty() {
            self.ignore(shape, write, path);
        }
        memory
    }

    fn object(&mut self, shape: Shape, state: &Value, write: Write, path: &Path) -> Memory {
        let mut memory = write.owner(Owner::User);
        let answered = shape.variant_of(write.answer, state);
        for field in shape.fields() {
            let (name, mut write) = (field.name(), write.child(field.name()));
            let path = path.attribute(name);
            if field.field.parameter {
                write.answer = state.get(name);
            }
            // Such a value is only ever written by a create, so there is no earlier one.
            if field.fixed {
                write.prior = &NULL;
            }
            let wrong_variant = field.field.variant
                && !write.config.is_null()
                && answered.is_some_and(|other| other != name);
            let mut child = if wrong_variant {
                self.ignore(field, write, &path);
                write.owner(Owner::User)
            } else if write.removes(field) && survives(field, write) {
                // It stays the user's, so that the next plan shows its removal again.
                self.ignore(field, write, &path);
                Memory {
                    echo: None,
                    ..write.memory.clone()
                }
            } else {
                self.value(field, state.get(name), write, &path)
            };
            // A mask outlives the argument, and must not pass for someone's text from then on.
            child.masked = write.config.is_null()
                && (write.memory.masked
                    || write.memory.is_configured() && write.memory.may_be_masked())
                && holds_mark(write.answer);
            memory.set_child(name, child);
        }
        memory
    }

    fn map(&mut self, shape: Shape, state: &Value, write: Write, path: &Path) -> Memory {
        let mut memory = write.owner(Owner::User);
        for (key, entry) in state.entries() {
            let mut inner = write.child(key);
            // Under `ignore_changes` the plan has keys that the configuration lacks.
            if !write.config.is_null() && !shape.has_attributes() {
                inner.config = entry;
            }
            // A map that is shown has all its entries, if perhaps under respelled keys.
            let is_respelled = |other: &String| other != key && squash(other) == squash(key);
            let is_missing = inner.answer.is_null()
                && !write.answer.is_null()
                && !write.answer.entries().keys().any(is_respelled);
            if is_missing {
                inner.nulls = &SHOWN_AS_NULL;
            }
            let element = Shape {
                sensitive: shape.sensitive || names_secret(key),
                ..shape.element()
            };
            let child = match entry.is_null() && !write.config.is_null() {
                true => self.null(element, inner, &path.key(key)),
                false => self.value(element, entry, inner, &path.key(key)),
            };
            memory.set_child(key, child);
        }
        let gained = write
            .answer
            .entries()
            .keys()
            .filter(|key| !state.entries().contains_key(*key));
        for key in gained.filter(|_| !write.config.is_null()) {
            let inner = write.child(key);
            let was_configured =
                inner.memory.is_configured() && write.prior.entries().contains_key(key);
            // JSON has no declared defaults: a removed key that changed has gone back to its own.
            let reset =
                shape.element().form(&NULL) == Form::Leaf && !survives(shape.element(), inner);
            if was_configured && !reset {
                self.ignore(shape.element(), inner, path);
                memory.set_child(key, Memory::owned_by(Owner::UserWholly));
            } else {
                memory.server_keys.insert(key.clone());
            }
        }
        memory.compact(state.entries().len())
    }

    fn list(&mut self, shape: Shape, state: &Value, write: Write, path: &Path) -> Memory {
        let sent = if write.planned.is_unknown() {
            state
        } else {
            write.planned
        }
        .items();
        let configs = write.configs(shape, sent);
        let wanted: Vec<_> = sent
            .iter()
            .zip(&configs)
            .map(|(sent, config)| configured_part(shape.element(), sent, config))
            .collect();
        let answer = Pairs::likely(shape, &wanted, write.answer.items());
        let prior = Pairs::certain(shape, &wanted, write.prior.items());
        let edited = Pairs::likely(shape, &wanted, write.prior.items());

        let mut memory = write.owner(Owner::User);
        for (index, item) in state.items().iter().enumerate() {
            // An edited element is judged against the one that it most likely was, but only in what
            // it still sets: it may be a new element, from which nothing was removed.
            let earlier = match prior.position(index) {
                Some(_) => prior.partner(index).clone(),
                None => part_set_by(shape.element(), edited.partner(index), &wanted[index]),
            };
            let position = prior.position(index).or(edited.position(index));
            let nulls = answer
                .position(index)
                .and_then(|at| write.nulls.items().get(at));
            let inner = Write {
                config: configs[index],
                planned: &sent[index],
                prior: &earlier,
                memory: position.map_or(&NOTHING, |position| write.memory.element(position)),
                before: &NULL,
                written: &NULL,
                answer: answer.partner(index),
                nulls: nulls.unwrap_or(&NULL),
            };
            let mut element = match item.is_null() && !write.config.is_null() {
                true => self.null(shape.element(), inner, &path.index(index)),
                false => self.value(shape.element(), item, inner, &path.index(index)),
            };
            if answer.position(index).is_none() {
                element.echo =
                    (!write.config.is_null() || write.answer.is_null()).then_some(ABSENT);
            }
            memory.elements.push(element);
        }
        if !write.config.is_null() {
            let lists = Lists {
                shape,
                write,
                wanted: &wanted,
                answer: &answer,
                prior: &prior,
            };
            // A new order of a unique list is always sent, unless that would replace the object.
            let may_learn = !shape.field.unique || shape.fixed;
            memory.unordered = write.memory.unordered || may_learn && lists.is_unordered();
            memory.echo = answer.spare_digest();
            let misordered = answer.is_permuted() && !memory.unordered && !shape.may_be_permuted();
            if misordered || lists.membership_was_ignored() {
                self.ignore(shape, write, path);
                memory.echo = None;
                answer
                    .lonely()
                    .for_each(|index| memory.elements[index].echo = None);
            }
        }
        memory.compact(state.items().len())
    }
}

/// A sent list, paired with its answer and with what it replaced.
struct Lists<'a> {
    shape: Shape,
    write: Write<'a>,
    wanted: &'a [Value],
    answer: &'a Pairs<'a>,
    prior: &'a Pairs<'a>,
}

impl Lists<'_> {
    /// Whether this write shows that the server keeps an order of its own.
    fn is_unordered(&self) -> bool {
        let Self {
            shape,
            write,
            wanted,
            answer,
            prior,
        } = *self;
        let order = |list: &Value| {
            let pairs = Pairs::certain(shape, wanted, list.items());
            let mut order: Vec<_> = (0..wanted.len())
                .filter(|&i| prior.position(i).is_some())
                .collect();
            order.sort_by_key(|&index| pairs.position(index));
            (pairs.lonely().next().is_none() || list == write.prior).then_some(order)
        };
        if !prior.is_permuted() {
            return answer.is_permuted()
                || Pairs::certain(shape, wanted, write.written.items()).is_permuted();
        }
        // The user reordered the list. An answer in the old order may be an ignored write.
        let (old, new) = (order(write.prior), order(&Value::List(wanted.to_vec())));
        let seen = [write.answer, write.written, write.before].map(order);
        let wavers = seen
            .iter()
            .any(|order| order.is_some() && *order != old && *order != new);
        // With no write of ours to go by, a sorted list was most likely sorted by the server.
        let sorted =
            !write.memory.is_configured() && is_sorted(shape.element(), write.answer.items());
        wavers || answer.is_permuted() && sorted
    }

    fn membership_was_ignored(&self) -> bool {
        let Self {
            shape,
            write,
            wanted,
            answer,
            prior,
        } = *self;
        let pick = |list: &Value, positions: &mut dyn Iterator<Item = usize>| -> Vec<Value> {
            positions
                .map(|position| list.items()[position].clone())
                .collect()
        };
        let spare = pick(write.answer, &mut answer.spare());
        let is_moved = !same(shape, write.prior, write.answer);
        let is_hidden = |item: &Value| {
            let is_old_text = write.memory.is_configured() && write.prior.items().contains(item);
            is_mask(guarded(shape, write.memory), item) || looks_masked(item) && !is_old_text
        };
        let is_known_again = write.memory.former.is_some_and(|former| {
            let echo = answer.spare_digest();
            echo.is_some_and(|echo| answer.respelling_digest(echo, |_| true) == former)
        });
        if write.answer.is_null()
            || is_known_again
            || !spare.is_empty() && spare.iter().all(is_hidden)
        {
            return false;
        }
        // After drift, state holds the server's spellings of the elements that it respells.
        let may_be_spellings = is_moved && spare.len() <= answer.lonely().count();
        let counts = |p: &usize| !may_be_spellings || write.memory.element(*p).is_configured();
        let removed = prior.spare().filter(counts).map(|p| {
            write
                .memory
                .element(p)
                .configured_part(&write.prior.items()[p])
        });
        let removed: Vec<_> = removed.collect();
        let survived = Pairs::certain(shape, &removed, &spare).lonely().count() < removed.len();

        let mut kept: std::collections::HashSet<_> = (0..wanted.len())
            .filter(|&index| answer.position(index).is_some())
            .map(|index| digest(shape.element(), &wanted[index]))
            .collect();
        let lost: Vec<_> = answer
            .lonely()
            .filter(|&index| kept.insert(digest(shape.element(), &wanted[index])))
            .collect();
        let number_lost = lost
            .iter()
            .any(|&index| matches!(wanted[index], Value::Number(_) | Value::Bool(_)));
        let changed = lost.iter().any(|&index| prior.position(index).is_none())
            || prior
                .spare()
                .any(|p| write.memory.element(p).echo == Some(ABSENT))
                && !spare.is_empty();
        let unmoved = !write.prior.is_null() && answer.spare_digest() == write.memory.echo;
        // Each element that is respelled comes back as another, so more cannot be lost than gained.
        let missing = lost
            .iter()
            .filter(|&&index| !is_empty(shape.element(), &wanted[index]));
        let is_dropped = missing.count() > spare.len() && !shape.sensitive && !shape.field.unread;
        let is_overruled = !lost.is_empty() && spare.iter().any(|item| is_choice(shape, item));
        survived || number_lost || is_dropped || is_overruled || changed && unmoved
    }
}

pub fn holds_secret(shape: Shape) -> bool {
    let is_collection = shape.has_attributes() && shape.form(&NULL) != Form::Object;
    shape.sensitive
        || shape.fields().any(holds_secret)
        || is_collection && holds_secret(shape.element())
}

/// Whether the document lists this among the values of the field, or of its elements.
fn is_choice(shape: Shape, value: &Value) -> bool {
    fn lists(rules: &[Validator], text: &str) -> bool {
        rules.iter().any(|rule| match rule {
            Validator::OneOf(choices) => choices.contains(&text),
            Validator::Each(rules) => lists(rules, text),
            _ => false,
        })
    }
    (value.as_str()).is_some_and(|text| lists(shape.field.validators, text))
}

/// `value`, without the attributes that `config` leaves unset.
fn part_set_by(shape: Shape, value: &Value, config: &Value) -> Value {
    match shape.form(value) {
        _ if config.is_null() || value.is_null() => Value::Null,
        Form::Object => Value::object(shape.fields().map(|child| {
            let name = child.name();
            (name, part_set_by(child, value.get(name), config.get(name)))
        })),
        _ => value.clone(),
    }
}

/// A planned element without the values that the plan carried over from the server.
fn configured_part(shape: Shape, planned: &Value, config: &Value) -> Value {
    if config.is_null() || !shape.has_attributes() {
        planned.clone()
    } else {
        config.clone()
    }
}

/// Whether any of a removed value is still in the answer.
fn survives(shape: Shape, write: Write) -> bool {
    if !write.memory.is_configured() || is_empty(shape, write.answer) || write.is_masked(shape) {
        return false;
    }
    match shape.form_against(write.prior, write.answer) {
        Form::Leaf | Form::Json => write.is_unmoved(shape) && !is_default(shape, write.answer),
        Form::Object | Form::Map => write
            .prior
            .entries()
            .keys()
            .any(|name| survives(shape.child(name), write.child(name))),
        Form::List => {
            let removed = write.memory.configured_part(write.prior);
            let lonely = Pairs::certain(shape, removed.items(), write.answer.items())
                .lonely()
                .count();
            lonely < removed.items().len() && !is_default(shape, write.answer)
        }
    }
}
