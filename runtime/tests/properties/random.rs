//! Random schemas, and configurations for them.

use fastrand::Rng;
use tfsmith_runtime::Value;
use tfsmith_runtime::rest::table::{Field, Kind, Mode};

/// Every field has a name of its own, so that a server can give each its own habit.
pub fn fields(rng: &mut Rng, depth: u32) -> &'static [Field] {
    let name = |rng: &mut Rng| &*format!("f{}", rng.u32(..)).leak();
    let mut all: Vec<_> = (0..rng.u8(1..5))
        .map(|_| match rng.u8(..6) {
            0 => Field::computed(name(rng), Kind::String),
            1 => Field::required(name(rng), kind(rng, depth)),
            _ => match Field::optional(name(rng), kind(rng, depth)) {
                field if rng.u8(..4) == 0 => field.nullable(),
                field if rng.u8(..4) == 0 => field.formatted(),
                field => field,
            },
        })
        .collect();
    if depth > 0 && rng.u8(..6) == 0 {
        for _ in 0..2 {
            let variant = Field::optional(name(rng), Kind::Object(fields(rng, 0)));
            all.push(variant.variant());
        }
    }
    all.leak()
}

fn kind(rng: &mut Rng, depth: u32) -> Kind {
    let element = |rng: &mut Rng| match rng.u8(..3) {
        0 => &Kind::String,
        1 => &Kind::Integer,
        _ => &*Box::leak(Box::new(Kind::Object(fields(rng, depth - 1)))),
    };
    match rng.u8(..if depth == 0 { 7 } else { 12 }) {
        0 if rng.bool() => Kind::Number,
        0..=2 => Kind::String,
        3 => Kind::Integer,
        4 => Kind::Bool,
        5 => Kind::DateTime,
        6 => Kind::Json,
        7 => Kind::Object(fields(rng, depth - 1)),
        8 => Kind::Map(element(rng)),
        _ => Kind::List(element(rng)),
    }
}

pub fn config(rng: &mut Rng, kind: Kind) -> Value {
    match kind {
        Kind::String => format!("Text {} ", rng.u32(..)).into(),
        Kind::Integer => rng.i64(1..1 << 60).into(),
        Kind::Number => {
            let digits = format!("{}.{}", rng.u16(1..), "3".repeat(40));
            Value::Number(digits.parse().unwrap())
        }
        Kind::Bool => true.into(),
        Kind::DateTime => format!("20{}-03-04T12:00:00+02:00", rng.u8(10..99)).into(),
        Kind::Json => format!(r#"{{ "b": {}, "a": ["x"] }}"#, rng.u32(1..)).into(),
        Kind::Dynamic => tree(rng, 2),
        Kind::List(element) => (0..rng.u8(..4)).map(|_| config(rng, *element)).collect(),
        Kind::Map(element) => Value::object(
            (0..rng.u8(..3)).map(|_| (format!("k{}", rng.u8(..5)), config(rng, *element))),
        ),
        Kind::Object(fields) => {
            let variants: Vec<_> = fields.iter().filter(|field| field.variant).collect();
            let chosen = rng.choice(variants).map(|field| field.name);
            Value::object(fields.iter().map(|field| {
                let is_set = match field.mode {
                    _ if field.variant => chosen == Some(field.name),
                    Mode::Optional => rng.u8(..3) > 0,
                    mode => mode == Mode::Required,
                };
                (
                    field.name,
                    if is_set {
                        config(rng, field.kind)
                    } else {
                        Value::Null
                    },
                )
            }))
        }
        other => unreachable!("{other:?}"),
    }
}

/// A value of any type, with strings that read as values of other types.
pub fn tree(rng: &mut Rng, depth: u32) -> Value {
    let entry = |rng: &mut Rng| match rng.u8(..6) {
        0 => Value::Null,
        _ => tree(rng, depth - 1),
    };
    match rng.u8(..if depth == 0 { 4 } else { 9 }) {
        0 => rng
            .choice(["1.10", "true", "null", "3600", "{}", "text"])
            .into(),
        1 => config(rng, Kind::Integer),
        2 => config(rng, Kind::Number),
        3 => true.into(),
        4 | 5 => (0..rng.u8(..3)).map(|_| tree(rng, depth - 1)).collect(),
        _ => Value::object((0..rng.u8(..4)).map(|_| (format!("k{}", rng.u8(..5)), entry(rng)))),
    }
}

/// `old` with some values changed, added, removed or moved, as an edit would leave it.
pub fn edited(rng: &mut Rng, kind: Kind, old: &Value) -> Value {
    match (kind, old) {
        _ if rng.u8(..8) == 0 => config(rng, kind),
        (Kind::Object(fields), Value::Object(_)) => Value::object(fields.iter().map(|field| {
            let old = old.get(field.name);
            let toggled = field.mode == Mode::Optional && !field.variant && rng.u8(..6) == 0;
            let value = match (old.is_null(), toggled) {
                (true, true) => config(rng, field.kind),
                (false, false) => edited(rng, field.kind, old),
                _ => Value::Null,
            };
            (field.name, value)
        })),
        (Kind::List(element), Value::List(items)) => {
            let mut items: Vec<_> = items
                .iter()
                .map(|item| edited(rng, *element, item))
                .collect();
            let place = rng.usize(..=items.len());
            match rng.u8(..6) {
                0 => items.insert(place, config(rng, *element)),
                1 if place < items.len() => _ = items.remove(place),
                2 => items.reverse(),
                _ => {}
            }
            Value::List(items)
        }
        (Kind::Dynamic, Value::Object(entries)) => {
            let mut entries = entries.clone();
            let key = format!("k{}", rng.u8(..5));
            match rng.u8(..3) {
                0 => entries.remove(&key),
                _ => entries.insert(key, tree(rng, 1)),
            };
            Value::Object(entries)
        }
        (Kind::Dynamic, _) if rng.bool() => tree(rng, 2),
        _ => old.clone(),
    }
}
