//! Dynamic attributes, between Terraform's form of them and the engine's.
//!
//! Terraform gives such a value with the type that it was written in: an object or a map, a tuple
//! or a list, or JSON text. The engine and hooks see only the tree. The CLIs compare types as well
//! as values, so whatever goes back to them has to be in the form in which it came.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::meaning::from_text;
use super::memory::NOTHING;
use super::plan::differs;
use super::shape::Shape;
use crate::rest::table::{Field, Kind};
use crate::value::{Type, Value};

/// `object` with a plain tree in each dynamic attribute.
pub fn untyped(fields: &'static [Field], mut object: Value) -> Value {
    each_dynamic(fields, &mut object, [], &mut |field, value, []| {
        *value = tree(field, value);
    });
    object
}

/// `object` with each dynamic attribute in the form that it has in `source`, as far as it fits.
pub fn typed(fields: &'static [Field], mut object: Value, source: &Value) -> Value {
    each_dynamic(
        fields,
        &mut object,
        [source],
        &mut |field, value, [source]| {
            *value = in_form_of(field, std::mem::take(value), source);
        },
    );
    object
}

/// The plan as Terraform gets it. `config` and `prior` are as Terraform gave them.
///
/// A plan with no change keeps the prior form, so that an import matches however the value is
/// written. Any other plan has the configured form. So has one that `may_be_final`: the plan
/// that is made again during an apply must keep the types of the first, whose values may have
/// been unknown and so are the configuration's.
pub fn typed_plan(
    fields: &'static [Field],
    mut planned: Value,
    [config, prior]: [&Value; 2],
    may_be_final: bool,
) -> Value {
    let mut keeps_prior = !may_be_final && planned == untyped(fields, prior.clone());
    let sources = [config, prior];
    each_dynamic(
        fields,
        &mut planned,
        sources,
        &mut |field, value, [config, prior]| {
            // A reference such as `settings.region` could not reach into the text that was there.
            keeps_prior &= config.is_null() || is_text(field, config) || !is_text(field, prior);
            // A create-only value that has changed on the server is planned as it is there.
            let wanted = tree(field, config);
            let is_as_configured =
                wanted == *value || !differs(Shape::of(field), &wanted, value, &NOTHING);
            *value = match is_as_configured && !config.is_null() {
                true => config.clone(),
                false => in_form_of(field, std::mem::take(value), prior),
            };
        },
    );
    if keeps_prior { prior.clone() } else { planned }
}

/// Visits each dynamic attribute of `object`, with its values in `others`. None is in a collection.
fn each_dynamic<const N: usize>(
    fields: &'static [Field],
    object: &mut Value,
    others: [&Value; N],
    visit: &mut impl FnMut(&'static Field, &mut Value, [&Value; N]),
) {
    let Value::Object(entries) = object else {
        return;
    };
    for field in fields {
        let Some(value) = entries.get_mut(field.name) else {
            continue;
        };
        let others = others.map(|other| other.get(field.name));
        match field.kind {
            Kind::Dynamic => visit(field, value, others),
            Kind::Object(inner) => each_dynamic(inner, value, others, visit),
            _ => {}
        }
    }
}

fn is_text(field: &Field, value: &Value) -> bool {
    field.reads_strings_as_json() && value.content().as_str().is_some()
}

fn tree(field: &Field, value: &Value) -> Value {
    match is_text(field, value) {
        true => from_text(value.content()),
        false => value.without_types(),
    }
}

/// A changed value keeps its form too, so that a plan shows only the keys that differ, and the
/// paths in `ignore_changes` still lead somewhere.
fn in_form_of(field: &Field, value: Value, source: &Value) -> Value {
    match (&value, source) {
        _ if tree(field, source) == value && !source.is_unknown() => source.clone(),
        (Value::Null | Value::Unknown, _) => value,
        _ if is_text(field, source) && !value.has_unknown() => {
            Json::from(&value).to_string().into()
        }
        (_, Value::Dynamic(typed)) => {
            Value::Dynamic(Box::new((type_like(&value, &typed.0), value)))
        }
        _ => value,
    }
}

/// A type for `value` that differs from `former` only where it must.
fn type_like(value: &Value, former: &Type) -> Type {
    match (value, former) {
        (Value::Null | Value::Unknown, _) => former.clone(),
        (Value::List(items), _) => {
            let types = items.iter().enumerate().map(|(index, item)| {
                type_like(item, former.element(index).unwrap_or(&Type::Dynamic))
            });
            let types: Vec<_> = types.collect();
            // A set would lose the order of the elements, and any that repeat.
            match former {
                Type::List(element) if types.iter().all(|of| of == &**element) => former.clone(),
                _ => Type::Tuple(types),
            }
        }
        (Value::Object(entries), _) => {
            let types = entries.iter().map(|(key, entry)| {
                let former = former.entry(key).unwrap_or(&Type::Dynamic);
                (key.clone(), type_like(entry, former))
            });
            let types: BTreeMap<_, _> = types.collect();
            match former {
                Type::Map(element) if types.values().all(|of| of == &**element) => former.clone(),
                _ => Type::Object(types),
            }
        }
        _ => Type::of(value),
    }
}
