//! The provider's default tags or labels.
//!
//! Terraform sees the resource's own tags in the argument, and all of them in an output. The engine
//! and the hooks see only the argument, with all of them in it. This file converts between the two.
//! A tag counts as inherited from the defaults if the output has it and the argument does not.

use super::private::Private;
use crate::provider::Diagnostic;
use crate::rest::reconcile::{self, Shape};
use crate::rest::settings::Controls;
use crate::rest::table::{Kind, ResourceTable, Tags, Validator};
use crate::value::Value;

/// An entry of a map or an element of a list, with its key. A plain string is its own key.
type Tag = (String, Value);

/// One argument that takes defaults.
pub struct Tagging {
    names: &'static Tags,
    shape: Shape,
    /// The setting, as the provider block has it.
    defaults: Value,
    setting_name: String,
}

fn has(tags: &[Tag], key: &str) -> bool {
    tags.iter().any(|(other, _)| other == key)
}

/// Gives the engine's form of a state or a plan.
pub fn merged(table: &ResourceTable, mut object: Value) -> Value {
    if !object.is_null() {
        for names in table.tags {
            object.set(names.argument, all_in(names, &object).clone());
            object.set(names.output, Value::Null);
        }
    }
    object
}

fn all_in<'v>(names: &Tags, object: &'v Value) -> &'v Value {
    match object.get(names.output) {
        Value::Null => object.get(names.argument),
        all => all,
    }
}

impl Tagging {
    pub fn all(table: &'static ResourceTable, controls: &Controls) -> Vec<Self> {
        let tagging = |names: &'static Tags| Self {
            names,
            shape: Shape::root(table.fields).child(names.argument),
            defaults: controls.get(names.control).clone(),
            setting_name: controls.name(names.control).to_owned(),
        };
        table.tags.iter().map(tagging).collect()
    }

    /// Adds the defaults to the configured tags.
    pub fn merge_config(&self, config: &mut Value, prior: &Value, private: &Private) {
        if self.is_idle(config, prior, private) {
            return;
        }
        let configured = config.get(self.names.argument);
        let Some(defaults) = self.applying(prior).filter(|_| !configured.has_unknown()) else {
            return config.set(self.names.argument, Value::Unknown);
        };
        let was_configured = private.memory.child(self.names.argument).is_configured()
            && !private.unset_tags.contains(self.names.argument);
        let own = match configured {
            Value::Null if was_configured && !self.is_fixed() => Vec::new(),
            // Tags that the user never set are the server's, and stay.
            Value::Null => {
                let mut held = self.own_in(prior);
                held.retain(|(key, _)| !has(&defaults, key));
                held
            }
            configured => self.tags(configured),
        };
        let mut all = own.clone();
        all.extend(defaults.into_iter().filter(|(key, _)| !has(&own, key)));
        let mut rules = self.shape.field.validators.iter();
        let needs_some = rules.any(|rule| matches!(rule, Validator::MinLength(1..)));
        let value = match all.is_empty() && needs_some {
            true => Value::Null,
            false => self.value(self.in_prior_order(all, &own, prior)),
        };
        config.set(self.names.argument, value);
    }

    /// Notes whether the engine writes tags although the user has set none. Its own memory of the
    /// write cannot tell that.
    pub fn remember(&self, config: &Value, prior: &Value, private: &mut Private) {
        let name = self.names.argument;
        match config.get(name).is_null() && !self.is_idle(config, prior, private) {
            true => private.unset_tags.insert(name.to_owned()),
            false => private.unset_tags.remove(name),
        };
    }

    /// Where the user has set no tags, makes an update start from those in `read`, which may be
    /// newer than the plan. All four objects are in the engine's form.
    pub fn rebase(
        &self,
        [config, prior, planned]: &mut [Value; 3],
        read: &Value,
        private: &Private,
    ) {
        let name = self.names.argument;
        let held = read.get(name);
        if !private.unset_tags.contains(name)
            || config.get(name).is_null()
            || planned.get(name).is_unknown()
            || held.is_null()
            || reconcile::same(self.shape, held, prior.get(name))
        {
            return;
        }
        let (old, new, mut all) = (self.own_in(prior), self.own_in(planned), self.tags(held));
        all.retain(|(key, _)| has(&new, key) || !has(&old, key));
        for tag in new {
            let is_same = |(key, other): &Tag| {
                *key == tag.0 && reconcile::is_within(self.shape.element(), &tag.1, other, false)
            };
            if all.iter().any(is_same) || old.iter().any(is_same) && !self.is_default(&tag) {
                continue;
            }
            match all.iter().position(|(key, _)| *key == tag.0) {
                Some(position) => all[position] = tag,
                None => all.push(tag),
            }
        }
        let all = self.value(all);
        config.set(name, all.clone().without_unknowns());
        prior.set(name, held.clone());
        planned.set(name, all);
    }

    /// Leaves what [`Self::rebase`] found for the next refresh, since state must match the plan.
    pub fn keep_planned(&self, state: &mut Value, planned: &Value, private: &Private) {
        let name = self.names.argument;
        let promised = planned.get(name);
        if !private.unset_tags.contains(name) || promised.is_null() || promised.is_unknown() {
            return;
        }
        let (written, mut tags) = (self.own_in(state), self.tags(promised));
        for (key, element) in tags.iter_mut().filter(|tag| tag.1.has_unknown()) {
            *element = match written.iter().find(|tag| tag.0 == *key) {
                Some((_, known)) => known.clone(),
                None => element.clone().without_unknowns(),
            };
        }
        state.set(name, self.value(tags));
    }

    /// Turns the engine's plan into Terraform's. `config` and `prior` are Terraform's.
    pub fn split_plan(
        &self,
        planned: &mut Value,
        config: &Value,
        prior: &Value,
        private: &Private,
    ) {
        let Tags {
            argument, output, ..
        } = self.names;
        let (all, configured) = (planned.get(argument).clone(), config.get(argument));
        let is_unchanged = !prior.is_null() && all == *all_in(self.names, prior);
        let defaults = self.applying(prior).unwrap_or_default();
        let own = match configured {
            _ if self.is_idle(config, prior, private) => all.clone(),
            Value::Null if is_unchanged => prior.get(argument).clone(),
            Value::Null => self.without(&all, |(key, _)| has(&defaults, key)),
            _ if configured.has_unknown() || prior.get(argument).is_null() => configured.clone(),
            _ => {
                let (new, old) = (self.tags(configured), self.own_in(prior));
                // A tag can pass between the resource and the defaults with no change on the server.
                let mut keys = defaults.into_iter().chain(self.inherited_in(prior));
                let has_moved = keys.any(|(key, _)| has(&new, &key) != has(&old, &key));
                let memory = private.memory.child(argument);
                let differs =
                    reconcile::changes(self.shape, configured, prior.get(argument), memory);
                match has_moved || differs && !is_unchanged {
                    true => configured.clone(),
                    false => prior.get(argument).clone(),
                }
            }
        };
        let shown = match is_unchanged && own == *prior.get(argument) {
            true => prior.get(output).clone(),
            false => self.output(&own, all, prior),
        };
        planned.set(argument, own);
        planned.set(output, shown);
    }

    /// Turns the engine's state into Terraform's. `earlier` is the state before a read, or the plan of a write.
    pub fn split_state(&self, state: &mut Value, earlier: &Value, is_write: bool) {
        let Tags {
            argument, output, ..
        } = self.names;
        let all = state.get(argument).clone();
        let (was_own, inherited) = (self.own_in(earlier), self.inherited_in(earlier));
        let own = self.without(&all, |tag| {
            has(&inherited, &tag.0) || !has(&was_own, &tag.0) && self.is_default(tag)
        });
        for (name, value) in [(output, self.output(&own, all, earlier)), (argument, own)] {
            let is_promised = is_write && !earlier.get(name).has_unknown();
            state.set(
                name,
                if is_promised {
                    earlier.get(name).clone()
                } else {
                    value
                },
            );
        }
    }

    /// What a plan must say if the object keeps other defaults than the provider has now.
    pub fn notice(&self, config: &Value, prior: &Value, private: &Private) -> Option<Diagnostic> {
        let (setting, argument) = (&self.setting_name, self.names.argument);
        if self.is_unseen(config, prior, private) && !self.is_fixed() {
            return (!self.wanted()?.is_empty()).then(|| {
                Diagnostic::new(format!("`{setting}` is not applied to an imported object"))
                    .detail(format!("No read has shown the object's `{argument}`, so writing the defaults could erase those that it has. To apply the defaults, set `{argument}` on the resource to all that the object should keep, or to an empty value."))
            });
        }
        let (own, kept) = (self.own_in(prior), self.applying(prior)?);
        let lacks_one = (self.wanted()?.iter()).any(|(key, _)| !has(&own, key) && !has(&kept, key));
        (lacks_one || !kept.iter().all(|tag| self.is_default(tag))).then(|| {
            Diagnostic::new(format!("`{setting}` cannot be applied to an existing object"))
                .detail(format!("No update can change `{argument}`, so the object keeps the values that it was created with. To destroy it and create it with the present defaults, apply with `-replace`."))
        })
    }

    /// The output is null until there are defaults, since a plan would show in it what the
    /// configuration marks as sensitive.
    fn output(&self, own: &Value, all: Value, earlier: &Value) -> Value {
        match self.defaults.is_null() && *own == all && earlier.get(self.names.output).is_null() {
            true => Value::Null,
            false => all,
        }
    }

    /// Whether defaults play no part for this object, so that the argument is like any other.
    fn is_idle(&self, config: &Value, prior: &Value, private: &Private) -> bool {
        self.is_unseen(config, prior, private)
            || self.applying(prior).is_some_and(|tags| tags.is_empty())
                && self.inherited_in(prior).is_empty()
                && !private.unset_tags.contains(self.names.argument)
    }

    /// Whether an imported object may have tags that neither a read nor the user has named.
    fn is_unseen(&self, config: &Value, prior: &Value, private: &Private) -> bool {
        let name = self.names.argument;
        private.imported
            && !prior.is_null()
            && config.get(name).is_null()
            && all_in(self.names, prior).is_null()
            && !private.memory.child(name).is_configured()
    }

    fn is_fixed(&self) -> bool {
        self.shape.fixed || self.shape.element().fields().any(|part| part.fixed)
    }

    /// The provider's defaults in the argument's form, once they are known.
    fn wanted(&self) -> Option<Vec<Tag>> {
        let mut tags: Vec<Tag> = Vec::new();
        for item in self.defaults.items() {
            let key = item.to_text().filter(|key| !has(&tags, key));
            tags.extend(key.map(|key| (key, item.clone())));
        }
        for (key, value) in self.defaults.entries() {
            let element = match *self.names.pair {
                _ if value.is_null() => continue,
                [key_name, value_name] => {
                    Value::object([(key_name, key.as_str().into()), (value_name, value.clone())])
                }
                _ => value.clone(),
            };
            tags.push((key.clone(), element));
        }
        (!self.defaults.has_unknown()).then_some(tags)
    }

    /// The defaults for this object. Where a change would replace it, those are the ones that it has.
    fn applying(&self, prior: &Value) -> Option<Vec<Tag>> {
        if prior.is_null() || !self.is_fixed() {
            return self.wanted();
        }
        let own = self.own_in(prior);
        let mut held = self.tags(all_in(self.names, prior));
        held.retain(|tag| !has(&own, &tag.0) || self.is_default(tag));
        Some(held)
    }

    fn is_default(&self, (key, element): &Tag) -> bool {
        let value = self
            .names
            .pair
            .last()
            .map_or(element, |name| element.get(name));
        self.defaults.entries().get(key) == Some(value) || self.defaults.items().contains(value)
    }

    /// Where the defaults stand in a list is no choice of the user's, so it is no reason for an update.
    fn in_prior_order(&self, all: Vec<Tag>, own: &[Tag], prior: &Value) -> Vec<Tag> {
        let held = self.tags(all_in(self.names, prior));
        let mut sorted = all.clone();
        sorted.sort_by_key(|(key, _)| {
            let position = held.iter().position(|(other, _)| other == key);
            position.unwrap_or(usize::MAX)
        });
        match sorted.iter().filter(|(key, _)| has(own, key)).eq(own) {
            true => sorted,
            false => all,
        }
    }

    fn own_in(&self, object: &Value) -> Vec<Tag> {
        self.tags(object.get(self.names.argument))
    }

    fn inherited_in(&self, object: &Value) -> Vec<Tag> {
        let (own, mut all) = (
            self.own_in(object),
            self.tags(object.get(self.names.output)),
        );
        all.retain(|(key, _)| !has(&own, key));
        all
    }

    fn without(&self, all: &Value, is_inherited: impl Fn(&Tag) -> bool) -> Value {
        if all.is_null() || all.is_unknown() {
            return all.clone();
        }
        let mut tags = self.tags(all);
        tags.retain(|tag| !is_inherited(tag));
        self.value(tags)
    }

    fn tags(&self, value: &Value) -> Vec<Tag> {
        let elements = value.items().iter().map(|item| {
            let key = self.names.pair.first().map_or(item, |name| item.get(name));
            (key.to_text().unwrap_or_default(), item.clone())
        });
        elements.chain(value.entries().clone()).collect()
    }

    fn value(&self, tags: Vec<Tag>) -> Value {
        match self.shape.kind {
            Kind::Map(_) => Value::object(tags),
            _ => tags.into_iter().map(|(_, element)| element).collect(),
        }
    }
}
