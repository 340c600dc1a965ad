//! A server that stores what it is sent and shows it in its own way.

use std::hash::{DefaultHasher, Hash, Hasher};

use tfsmith_runtime::rest::reconcile::Sending;
use tfsmith_runtime::rest::table::{Field, Kind, Mode};
use tfsmith_runtime::{Json, Value};

const MASK: &str = "********";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    Honest,
    /// Lower-cases text, puts times in UTC, sorts lists, adds keys to maps and fills in nulls.
    Tidies,
    /// Shows text in a form that no rule could recognise.
    Rewrites,
    /// Shows `10.0.0.1/32` as `10.0.0.1`.
    Shortens,
    Masks,
    /// Never shows it.
    Hides,
    /// Leaves out what is empty.
    OmitsEmpty,
    /// Gives unset text a value.
    Defaults,
}

pub fn habit(field: &Field) -> Habit {
    use Habit::*;
    let mut hasher = DefaultHasher::new();
    field.name.hash(&mut hasher);
    let habits: &[Habit] = match field.kind {
        _ if field.variant => &[Honest],
        Kind::String => &[
            Honest, Honest, Tidies, Tidies, Rewrites, Masks, Hides, Defaults,
        ],
        _ => &[Honest, Tidies, OmitsEmpty, Shortens],
    };
    habits[hasher.finish() as usize % habits.len()]
}

pub struct Server {
    pub kind: Kind,
    pub held: Value,
}

impl Server {
    pub fn write(&mut self, sent: &Value, how: Sending) {
        check(self.kind, sent, how);
        match how {
            Sending::Merge => self.held = merged(&self.held, sent),
            Sending::Patch | Sending::Steps => self.patch(sent),
            _ => self.held = sent.clone(),
        }
    }

    /// Puts each top-level value in place whole. One variant takes the place of another.
    fn patch(&mut self, sent: &Value) {
        let fields = self.kind.fields().iter();
        let variants: Vec<_> = fields.filter(|field| field.variant).collect();
        if (variants.iter()).any(|variant| !sent.get(variant.name).is_null()) {
            for variant in variants {
                self.held.set(variant.name, Value::Null);
            }
        }
        for (name, value) in sent.entries() {
            self.held.set(name, value.clone());
        }
    }

    pub fn answer(&self) -> Value {
        shown(self.kind, Habit::Honest, &self.held)
    }
}

/// Refuses a mask, a value that no configuration has, and a null that the schema forbids.
fn check(kind: Kind, sent: &Value, how: Sending) {
    let null_removes = matches!(how, Sending::Merge | Sending::Steps);
    match (kind, sent) {
        (_, Value::Unknown) => panic!("an unknown value was sent"),
        (_, Value::Bool(flag)) => assert!(flag, "false was invented"),
        (_, Value::Number(number)) => assert!(!number.is_zero(), "0 was invented"),
        (_, Value::String(text)) => assert_ne!(text, MASK),
        (Kind::List(element), Value::List(items)) => {
            (items.iter()).for_each(|item| check(*element, item, Sending::Replace));
        }
        (Kind::Map(element), Value::Object(entries)) => {
            for entry in entries.values() {
                assert!(!entry.is_null() || how == Sending::Merge, "{sent:?}");
                check(*element, entry, how);
            }
        }
        (Kind::Object(fields), Value::Object(entries)) => {
            for field in fields {
                let Some(value) = entries.get(field.name) else {
                    continue;
                };
                let name = field.name;
                assert!(!value.is_null() || field.nullable || null_removes, "{name}");
                assert!(value.as_str() != Some("") || !field.formatted, "{name}");
                let inner = match how {
                    Sending::Steps if !field.variant => Sending::Replace,
                    _ => how,
                };
                check(field.kind, value, inner);
            }
        }
        _ => {}
    }
}

fn merged(held: &Value, patch: &Value) -> Value {
    let Value::Object(changes) = patch else {
        return patch.clone();
    };
    let mut entries = held.entries().clone();
    for (name, change) in changes {
        entries.insert(name.clone(), merged(held.get(name), change));
    }
    entries.retain(|_, value| !value.is_null());
    Value::Object(entries)
}

fn shown(kind: Kind, habit: Habit, held: &Value) -> Value {
    match (kind, habit, held) {
        (_, Habit::Defaults, Value::Null) => "the default".into(),
        (_, Habit::Hides, _) | (_, _, Value::Null) => Value::Null,
        (_, Habit::Masks, _) => MASK.into(),
        (Kind::String, Habit::Rewrites, Value::String(text)) if !text.starts_with('#') => {
            format!("#{}", text.chars().rev().collect::<String>()).into()
        }
        (Kind::String, Habit::Shortens, Value::String(text)) => text.trim_end_matches("/32").into(),
        (Kind::String, Habit::Tidies, Value::String(text)) => text.trim().to_lowercase().into(),
        (Kind::DateTime, Habit::Tidies, Value::String(text)) => {
            text.replace("12:00:00+02:00", "10:00:00.000Z").into()
        }
        (Kind::Number, _, Value::Number(number)) => {
            Value::Number(number.to_f64().to_string().parse().unwrap())
        }
        (Kind::Dynamic, Habit::Tidies, Value::Object(entries)) => {
            let filled = entries.iter().map(|(key, entry)| match entry {
                Value::Null => (key, "filled in".into()),
                _ => (key, shown(kind, habit, entry)),
            });
            let mut all = Value::object(filled);
            all.set("defined", Value::Null);
            all.set("blank", "");
            all
        }
        (Kind::Json, _, Value::String(text)) => text.parse::<Json>().unwrap().to_string().into(),
        (Kind::List(_), Habit::OmitsEmpty, _) if held.items().is_empty() => Value::Null,
        (Kind::Map(_), Habit::OmitsEmpty, _) if held.entries().is_empty() => Value::Null,
        (Kind::List(element), ..) => {
            let mut items: Vec<_> = held
                .items()
                .iter()
                .map(|item| shown(*element, habit, item))
                .collect();
            if habit == Habit::Tidies {
                items.sort_by_key(|item| format!("{item:?}"));
            }
            Value::List(items)
        }
        (Kind::Map(element), ..) => {
            let mut map = Value::object(
                held.entries()
                    .iter()
                    .map(|(key, entry)| (key, shown(*element, habit, entry))),
            );
            if habit == Habit::Tidies && matches!(element, Kind::String) {
                map.set("managed-by", "server");
            }
            map
        }
        (Kind::Object(fields), ..) => Value::object(fields.iter().map(|field| match field.mode {
            Mode::Computed => (field.name, "computed".into()),
            _ => (
                field.name,
                shown(field.kind, self::habit(field), held.get(field.name)),
            ),
        })),
        _ => held.clone(),
    }
}
