//! No value is invented or discarded. The server checks each write for the former.

use tfsmith_runtime::Value;
use tfsmith_runtime::rest::reconcile::{Fate, Sending};
use tfsmith_runtime::rest::table::{Field, Kind, Mode};

use crate::object::Object;
use crate::server::{Habit, habit};
use crate::{each_seed, random};

fn optional(object: &Object) -> impl Iterator<Item = &'static Field> + use<> {
    let fields = object.fields.iter();
    fields.filter(|field| field.mode == Mode::Optional && !field.variant)
}

#[test]
fn a_removed_argument_is_cleared_unless_the_plan_says_that_it_stays() {
    each_seed(1000, |rng| {
        let (mut object, mut config) = Object::created(rng);
        let is_plain = |field: &&Field| field.kind.fields().is_empty();
        let set = optional(&object).filter(|field| !config.get(field.name).is_null());
        let Some(field) = rng.choice(set.filter(is_plain).collect::<Vec<_>>()) else {
            return;
        };
        config.set(field.name, Value::Null);
        let before = object.server.held.get(field.name).clone();
        let removals = object.removals(&config).0;
        object.apply(&config);
        let after = object.server.held.get(field.name);
        match removals[0].fate {
            Fate::Stays | Fate::Done => assert_eq!(*after, before),
            _ => assert!(
                after.is_null() || [Value::from(""), "{}".into()].contains(after) || {
                    let is_collection = matches!(after, Value::List(_) | Value::Object(_));
                    let theirs = |key: &String| before.get(key).is_null();
                    is_collection && after.items().is_empty() && after.entries().keys().all(theirs)
                },
                "{after:?} is left"
            ),
        }
    });
}

#[test]
fn text_that_someone_else_wrote_outlasts_an_update() {
    each_seed(1000, |rng| {
        let (mut object, old) = Object::created(rng);
        let config = random::edited(rng, object.server.kind, &old);
        let is_theirs = |field: &&Field| {
            matches!(field.kind, Kind::String)
                && habit(field) == Habit::Honest
                && old.get(field.name).is_null()
                && config.get(field.name).is_null()
        };
        let theirs: Vec<_> = optional(&object).filter(is_theirs).collect();
        let texts = ["*** Keep out ***", "XXXXL", "names redacted", "***"];
        let text = Value::from(rng.choice(texts).unwrap());
        for field in &theirs {
            object.server.held.set(field.name, text.clone());
        }
        object.apply(&config);
        for field in theirs {
            assert_eq!(*object.server.held.get(field.name), text);
        }
    });
}

#[test]
fn a_respelled_element_that_vanishes_is_drift_and_is_put_back() {
    each_seed(1000, |rng| {
        let names = std::iter::repeat_with(|| &*format!("f{}", rng.u32(..)).leak());
        let mut lists = names.map(|name| Field::optional(name, Kind::List(&Kind::String)));
        let field = lists.find(|field| habit(field) == Habit::Shortens).unwrap();
        let mut object = Object::new(vec![field].leak(), Sending::Replace);
        let items: Vec<Value> = (0..rng.u8(1..6))
            .map(|host| format!("10.0.0.{host}/{}", rng.choice([24, 32]).unwrap()).into())
            .collect();
        let config = Value::object([(field.name, Value::List(items.clone()))]);
        assert!(object.apply(&config));
        object.assert_settled(&config);

        let mut left = items.clone();
        for _ in 0..rng.usize(1..=left.len()) {
            left.remove(rng.usize(..left.len()));
        }
        object.server.held.set(field.name, Value::List(left));
        assert_ne!(object.plan(&config), object.state);
        assert!(object.apply(&config));
        assert_eq!(object.server.held, config);
        object.assert_settled(&config);
    });
}
