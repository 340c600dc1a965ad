//! Dynamic values settle, and keep their types as the CLIs demand, however they are written.

use std::cell::Cell;
use std::collections::BTreeMap;

use fastrand::Rng;
use tfsmith_runtime::rest::reconcile::{Sending, dynamic};
use tfsmith_runtime::rest::table::{Field, Kind};
use tfsmith_runtime::{Json, Type, Value};

use crate::object::Object;
use crate::{each_seed, random, validity};

/// It has dynamic fields at the top and in an object. Their names choose the server's habits.
fn object(rng: &mut Rng) -> Object {
    use Sending::*;
    let name = |rng: &mut Rng, start| &*format!("{start}{}", rng.u32(..)).leak();
    let dynamics = |rng: &mut Rng| {
        vec![
            Field::required(name(rng, "a"), Kind::Dynamic).takes_text(),
            Field::required(name(rng, "o"), Kind::Dynamic),
        ]
    };
    let mut fields = dynamics(rng);
    let nested = Kind::Object(dynamics(rng).leak());
    fields.push(Field::required(name(rng, "n"), nested));
    fields.push(Field::optional(name(rng, "o"), Kind::Dynamic).nullable());
    fields.push(Field::required("note", Kind::Integer));
    let update = rng.choice([Replace, Merge, Patch, Steps]).unwrap();
    Object::new(fields.leak(), update)
}

/// `config` with each dynamic value in one of the forms that HCL has for it.
fn written(rng: &mut Rng, fields: &[Field], config: &Value) -> Value {
    Value::object(fields.iter().map(|field| {
        let value = config.get(field.name);
        let typed = |of, value| Value::Dynamic(Box::new((of, value)));
        let needs_text = value.as_str().is_some();
        let written = match field.kind {
            Kind::Object(inner) => written(rng, inner, value),
            Kind::Dynamic if value.is_null() && rng.bool() => typed(Type::String, Value::Null),
            Kind::Dynamic if value.is_null() => Value::Null,
            Kind::Dynamic if !field.takes_text && (needs_text || rng.u8(..3) == 0) => {
                typed(Type::String, format!("{:#}", Json::from(value)).into())
            }
            Kind::Dynamic => typed(some_type(rng, value), value.clone()),
            _ => value.clone(),
        };
        (field.name, written)
    }))
}

/// The type of a literal, or of a variable that is declared as a list or a map.
fn some_type(rng: &mut Rng, value: &Value) -> Type {
    let shared = |types: Vec<&Type>| {
        let first = types.first().map_or(Type::String, |of| (*of).clone());
        types.iter().all(|of| **of == first).then_some(first)
    };
    match value {
        Value::List(items) => {
            let types: Vec<_> = items.iter().map(|item| some_type(rng, item)).collect();
            match shared(types.iter().collect()).filter(|_| rng.bool()) {
                Some(element) => Type::list(element),
                None => Type::Tuple(types),
            }
        }
        Value::Object(entries) => {
            let types = (entries.iter()).map(|(key, entry)| (key.clone(), some_type(rng, entry)));
            let types: BTreeMap<_, _> = types.collect();
            match shared(types.values().collect()).filter(|_| rng.bool()) {
                Some(element) => Type::map(element),
                None => Type::Object(types),
            }
        }
        Value::Bool(_) => Type::Bool,
        Value::Number(_) => Type::Number,
        _ => Type::String,
    }
}

/// `config` with some of what is in its dynamic values not known yet.
fn partly_unknown(rng: &mut Rng, config: &Value, is_dynamic: bool) -> Value {
    match config {
        Value::Dynamic(typed) => Value::Dynamic(Box::new((
            typed.0.clone(),
            partly_unknown(rng, &typed.1, true),
        ))),
        _ if is_dynamic && rng.u8(..3) == 0 && !config.is_null() => Value::Unknown,
        Value::List(items) => (items.iter())
            .map(|item| partly_unknown(rng, item, is_dynamic))
            .collect(),
        Value::Object(entries) => Value::object(
            (entries.iter()).map(|(key, entry)| (key, partly_unknown(rng, entry, is_dynamic))),
        ),
        _ => config.clone(),
    }
}

/// An object that has been created, and its configuration with plain trees.
fn created(rng: &mut Rng) -> (Object, Value) {
    let mut object = object(rng);
    let config = random::config(rng, object.server.kind);
    let typed = written(rng, object.fields, &config);
    assert!(object.apply(&typed), "{typed:?} was taken for ignored");
    object.assert_settled(&typed);
    (object, config)
}

#[test]
fn the_server_gets_each_value_with_its_type_and_every_edit_settles() {
    let warned = Cell::new(0);
    each_seed(500, |rng| {
        let (mut object, mut config) = created(rng);
        for _ in 0..3 {
            for field in object.fields.iter().filter(|field| field.takes_text) {
                let [held, wanted] = [&object.server.held, &config].map(|all| all.get(field.name));
                assert_eq!(without_blanks(held), without_blanks(wanted));
            }
            config = random::edited(rng, object.server.kind, &config);
            let typed = written(rng, object.fields, &config);
            if !object.apply(&typed) {
                return warned.set(warned.get() + 1);
            }
            object.assert_plans_nothing(&typed);
        }
    });
    assert_eq!(warned.get(), 0);
}

/// The keys that a server adds are sent back to it.
fn without_blanks(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(without_blanks).collect(),
        Value::Object(entries) => {
            let set =
                (entries.iter()).filter(|(key, entry)| key.starts_with('k') && !entry.is_null());
            Value::object(set.map(|(key, entry)| (key, without_blanks(entry))))
        }
        _ => value.clone(),
    }
}

#[test]
fn another_way_to_write_the_same_value_sends_nothing_new() {
    each_seed(500, |rng| {
        let (mut object, config) = created(rng);
        let rewritten = written(rng, object.fields, &config);
        let planned = dynamic::untyped(object.fields, object.plan(&rewritten));
        assert_eq!(planned, dynamic::untyped(object.fields, object.state));
    });
}

#[test]
fn the_plan_during_an_apply_keeps_the_types_of_a_plan_with_unknown_values() {
    each_seed(500, |rng| {
        let (mut object, mut config) = created(rng);
        if rng.bool() {
            config.set("note", 7);
        }
        let known = written(rng, object.fields, &config);
        let first = object.plan(&partly_unknown(rng, &known, false));
        if first != object.state {
            validity::check_result(&first, &object.final_plan(&known).without_unknowns());
        }
    });
}

#[test]
fn a_change_on_the_server_is_undone_and_a_new_blank_key_is_no_change() {
    each_seed(500, |rng| {
        let mut object = object(rng);
        let (name, mut config) = (
            object.fields[1].name,
            random::config(rng, object.server.kind),
        );
        config.set(name, Value::object([("k0", random::tree(rng, 0))]));
        let typed = written(rng, object.fields, &config);
        object.apply(&typed);

        object.server.held.set_at(&[name, "later"], "");
        object.assert_settled(&typed);

        let key = rng.choice(["k0", "k1"]).unwrap();
        object.server.held.set_at(&[name, key], -7);
        assert_ne!(object.plan(&typed), object.state);
        object.apply(&typed);
        let held = object.server.held.get(name);
        assert_eq!(without_blanks(held), *config.get(name));
    });
}
