//! Values with some of their attributes taken out.

use super::{Attribute, Content, Nesting, Presence, Schema, Validator};
use crate::value::{Path, Value};

impl Schema {
    pub(crate) fn without_write_only(&self, mut state: Value) -> Value {
        prune(
            &self.attributes,
            &[],
            &mut state,
            &|attribute, _| attribute.write_only,
            false,
        );
        state
    }

    /// What a configuration could say to keep an object as it is, and still pass validation.
    pub(crate) fn configuration_of(&self, mut state: Value) -> Value {
        let is_unwanted = |attribute: &Attribute, value: &Value| {
            let is_servers = attribute.presence == Presence::Computed
                || attribute.presence == Presence::OptionalComputed
                    && attribute.stable
                    && !attribute.forces_replacement;
            let is_noise = attribute.deprecation.is_some()
                || value.as_str() == Some("") && attribute.is_computed();
            is_servers
                || attribute.presence != Presence::Required
                    && (is_noise
                        || attribute
                            .validators
                            .iter()
                            .any(|rule| is_broken(rule, value)))
        };
        prune(
            &self.attributes,
            &self.validators,
            &mut state,
            &is_unwanted,
            true,
        );
        state
    }
}

fn is_broken(rule: &Validator, value: &Value) -> bool {
    let mut is_broken = false;
    rule.check(value, &Path::ROOT, &mut |_, _| is_broken = true);
    is_broken
}

type Unwanted<'a> = &'a dyn Fn(&Attribute, &Value) -> bool;

/// `exclusive` also keeps only the first of the attributes that `rules` allow one of.
fn prune(
    attributes: &[Attribute],
    rules: &[Validator],
    object: &mut Value,
    is_unwanted: Unwanted,
    exclusive: bool,
) {
    let Value::Object(entries) = object else {
        return;
    };
    for attribute in attributes {
        let Some(value) = entries.get_mut(&*attribute.name) else {
            continue;
        };
        if let Some((nesting, children)) = attribute.children() {
            let within = |object: &mut Value| {
                prune(
                    children,
                    &attribute.validators,
                    object,
                    is_unwanted,
                    exclusive,
                )
            };
            match (nesting, &mut *value) {
                (Nesting::Single, object) => within(object),
                (_, Value::List(items)) => items.iter_mut().for_each(within),
                (_, Value::Object(entries)) => entries.values_mut().for_each(within),
                _ => {}
            }
        }
        if !matches!(attribute.content, Content::Block(..)) && is_unwanted(attribute, value) {
            *value = Value::Null;
        }
    }
    for rule in rules.iter().filter(|_| exclusive) {
        if let Validator::ExactlyOneOf(names) | Validator::AtMostOneOf(names) = rule {
            let set = entries
                .iter_mut()
                .filter(|(name, value)| names.contains(&name.as_str()) && !value.is_null());
            set.skip(1).for_each(|(_, value)| *value = Value::Null);
        }
    }
}
