//! Plans settle, and real changes still show.

use std::cell::Cell;

use fastrand::Rng;
use tfsmith_runtime::Value;
use tfsmith_runtime::rest::reconcile::{self, Memory, Shape, Write};
use tfsmith_runtime::rest::table::{Field, Kind};

use crate::object::Object;
use crate::server::{Habit, habit};
use crate::{each_seed, random};

/// Visits the configured numbers, and the text that the server shows.
fn each_visible(kind: Kind, held: &mut Value, config: &Value, visit: &mut dyn FnMut(&mut Value)) {
    match (kind, held) {
        _ if config.is_null() => {}
        (Kind::Object(fields), Value::Object(entries)) => {
            for field in fields
                .iter()
                .filter(|field| !matches!(habit(field), Habit::Masks | Habit::Hides))
            {
                if let Some(entry) = entries.get_mut(field.name) {
                    each_visible(field.kind, entry, config.get(field.name), visit);
                }
            }
        }
        (Kind::Map(element), Value::Object(entries)) => entries
            .iter_mut()
            .for_each(|(key, entry)| each_visible(*element, entry, config.get(key), visit)),
        (Kind::List(element), Value::List(items)) => items
            .iter_mut()
            .zip(config.items())
            .for_each(|(item, config)| each_visible(*element, item, config, visit)),
        (Kind::String | Kind::Integer, leaf) => visit(leaf),
        _ => {}
    }
}

/// Changes one such value, if there is one.
fn disturb(rng: &mut Rng, kind: Kind, value: &mut Value, config: &Value) -> bool {
    let mut count = 0;
    each_visible(kind, value, config, &mut |_| count += 1);
    let mut left = rng.i32(0..count.max(1));
    each_visible(kind, value, config, &mut |leaf| {
        if left == 0 {
            *leaf = if leaf.as_str().is_some() {
                "something else".into()
            } else {
                (-7).into()
            };
        }
        left -= 1;
    });
    count > 0
}

#[test]
fn the_plan_after_a_create_is_empty() {
    each_seed(1000, |rng| {
        let (mut object, config) = Object::created(rng);
        object.assert_settled(&config);
        object.assert_settled(&config);
    });
}

#[test]
fn the_plan_after_any_edit_is_empty_unless_the_user_was_warned() {
    let (edits, warned) = (Cell::new(0), Cell::new(0));
    each_seed(1000, |rng| {
        let (mut object, mut config) = Object::created(rng);
        for _ in 0..3 {
            config = random::edited(rng, object.server.kind, &config);
            edits.set(edits.get() + 1);
            if !object.apply(&config) {
                return warned.set(warned.get() + 1);
            }
            object.assert_plans_nothing(&config);
            object.assert_settled(&config);
        }
    });
    // A list that the server sorts back into its old order cannot be told from an ignored write.
    assert!(warned.get() * 25 < edits.get(), "{warned:?} of {edits:?}");
}

#[test]
fn a_change_on_the_server_is_planned_and_undone() {
    each_seed(1000, |rng| {
        let (mut object, config) = Object::created(rng);
        if disturb(rng, object.server.kind, &mut object.server.held, &config) {
            assert_ne!(object.plan(&config), object.state);
            object.apply(&config);
            let held = format!("{:?}", object.server.held);
            each_visible(
                object.server.kind,
                &mut config.clone(),
                &config,
                &mut |leaf| assert!(held.contains(&format!("{leaf:?}")), "{held}"),
            );
        }
    });
}

#[test]
fn a_change_in_the_configuration_reaches_the_server() {
    each_seed(1000, |rng| {
        let (mut object, old) = Object::created(rng);
        let mut config = old.clone();
        if disturb(rng, object.server.kind, &mut config, &old) {
            object.apply(&config);
            let held = format!("{:?}", object.server.held);
            assert!(
                held.contains("something else") || held.contains("(-7)"),
                "{held}"
            );
        }
    });
}

#[test]
fn a_long_list_that_comes_back_permuted_settles() {
    const RULE: &[Field] = &[
        Field::required("port", Kind::Integer),
        Field::computed("id", Kind::String),
    ];
    const FIELDS: &[Field] = &[Field::required("rules", Kind::List(&Kind::Object(RULE)))];
    let rules = |id: Value| {
        (0..5000).map(move |port: i64| Value::object([("port", port.into()), ("id", id.clone())]))
    };
    let config = Value::object([("rules", rules(Value::Null).collect())]);
    let answer = Value::object([("rules", rules("r".into()).rev().collect())]);
    let (root, null, nothing) = (Shape::root(FIELDS), &Value::Null, Memory::default());
    let planned = reconcile::plan(root, &config, null, &nothing);
    let write = Write {
        config: &config,
        planned: &planned,
        prior: null,
        memory: &nothing,
        before: null,
        written: null,
        answer: &answer,
        nulls: null,
    };
    let (state, memory, _) = reconcile::after_write(root, write);
    assert!(memory.to_json().to_string().len() < 200);
    let (refreshed, memory) = reconcile::refresh(root, &state, &answer, &memory);
    assert!(reconcile::plan(root, &config, &refreshed, &memory) == state);
}
