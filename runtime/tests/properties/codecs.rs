use fastrand::Rng;
use tfsmith_runtime::codec::{json, msgpack};
use tfsmith_runtime::{Json, Number, Type, Value};

use crate::each_seed;

fn any_type(rng: &mut Rng, depth: u32) -> Type {
    let inner = |rng: &mut Rng| any_type(rng, depth - 1);
    match rng.u8(..if depth == 0 { 3 } else { 8 }) {
        0 => Type::String,
        1 => Type::Number,
        2 => Type::Bool,
        3 => Type::list(inner(rng)),
        4 => Type::set(inner(rng)),
        5 => Type::map(inner(rng)),
        6 => Type::Tuple((0..rng.u8(..3)).map(|_| inner(rng)).collect()),
        _ => Type::Object(
            (0..rng.u8(..4))
                .map(|n| (format!("a{n}"), inner(rng)))
                .collect(),
        ),
    }
}

fn any_number(rng: &mut Rng) -> Number {
    let text = match rng.u8(..4) {
        0 => rng.i64(..).to_string(),
        1 => rng.i128(..).to_string(),
        2 => format!("{}.{}", rng.i8(..), rng.u128(..)),
        _ => format!("{}e{}", rng.i16(..), rng.i32(-600..600)),
    };
    text.parse().unwrap()
}

fn any_value(rng: &mut Rng, of: &Type, unknowns: bool) -> Value {
    let text = |rng: &mut Rng| (0..rng.u8(..40)).map(|_| rng.char(..)).collect::<String>();
    match of {
        _ if rng.u8(..8) == 0 => Value::Null,
        _ if unknowns && rng.u8(..8) == 0 => Value::Unknown,
        Type::String => text(rng).into(),
        Type::Number => any_number(rng).into(),
        Type::Bool => rng.bool().into(),
        Type::List(of) | Type::Set(of) => (0..rng.u8(..4))
            .map(|_| any_value(rng, of, unknowns))
            .collect(),
        Type::Map(of) => {
            Value::object((0..rng.u8(..4)).map(|_| (text(rng), any_value(rng, of, unknowns))))
        }
        Type::Tuple(all) => all.iter().map(|of| any_value(rng, of, unknowns)).collect(),
        Type::Object(all) => Value::object(
            all.iter()
                .map(|(name, of)| (name, any_value(rng, of, unknowns))),
        ),
        Type::Dynamic => unreachable!(),
    }
}

#[test]
fn msgpack_gives_back_every_value() {
    each_seed(1000, |rng| {
        let of = any_type(rng, 3);
        let value = any_value(rng, &of, true);
        let dynamic = Value::Dynamic(Box::new((of.clone(), value.clone())));
        for (value, of) in [(value, of), (dynamic, Type::Dynamic)] {
            let bytes = msgpack::encode(&value, &of).unwrap();
            assert_eq!(msgpack::decode(&bytes, &of).unwrap(), value);
        }
    });
}

#[test]
fn json_gives_back_every_known_value() {
    each_seed(1000, |rng| {
        let of = any_type(rng, 3);
        let value = any_value(rng, &of, false);
        let parsed: Json = Json::from(&value).to_string().parse().unwrap();
        assert_eq!(json::decode(&parsed, &of).unwrap(), value);
    });
}

#[test]
fn msgpack_that_is_cut_short_is_an_error_and_damage_is_no_panic() {
    each_seed(1000, |rng| {
        let of = any_type(rng, 3);
        let mut bytes = msgpack::encode(&any_value(rng, &of, true), &of).unwrap();
        let place = rng.usize(..bytes.len());
        assert!(msgpack::decode(&bytes[..place], &of).is_err());
        bytes[place] = rng.u8(..);
        _ = msgpack::decode(&bytes, &of);
    });
}

#[test]
fn numbers_order_as_their_floats_do() {
    each_seed(1000, |rng| {
        let (a, b) = (any_number(rng), any_number(rng));
        if a.to_f64() != b.to_f64() {
            assert_eq!(Some(a.cmp(&b)), a.to_f64().partial_cmp(&b.to_f64()));
        }
    });
}

#[test]
fn a_refined_unknown_is_unknown() {
    let not_null_with_prefix = b"\xc7\x09\x0c\x82\x01\xc2\x02\xa4pre-";
    assert_eq!(
        msgpack::decode(not_null_with_prefix, &Type::String).unwrap(),
        Value::Unknown
    );
}
