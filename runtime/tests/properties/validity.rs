//! The rules that Terraform and OpenTofu hold a provider's plans and results to.

use tfsmith_runtime::codec::msgpack;
use tfsmith_runtime::rest::table::{Field, Kind, Mode};
use tfsmith_runtime::{Type, Value};

/// `object` with the type that the CLI receives for each dynamic value, which its value must fit.
pub fn as_received(fields: &[Field], mut object: Value) -> Value {
    let Value::Object(entries) = &mut object else {
        return object;
    };
    for field in fields {
        match (field.kind, entries.get_mut(field.name)) {
            (Kind::Dynamic, Some(value)) => {
                let sent = msgpack::encode(value, &Type::Dynamic).unwrap();
                *value = msgpack::decode(&sent, &Type::Dynamic).unwrap();
            }
            (Kind::Object(inner), Some(value)) => {
                *value = as_received(inner, std::mem::take(value))
            }
            _ => {}
        }
    }
    object
}

/// Otherwise: "Provider produced invalid plan".
pub fn check_plan(fields: &[Field], config: &Value, prior: &Value, planned: &Value) {
    assert!(
        matches!(planned, Value::Object(_)),
        "planned {planned:?} for {config:?}"
    );
    for field in fields {
        let [config, prior, planned] =
            [config, prior, planned].map(|object| object.get(field.name));
        let is_computed = field.mode != Mode::Required && !field.variant;
        if planned == config
            || planned == prior && !prior.is_null() && !config.is_null()
            || config.is_null() && is_computed
        {
            continue;
        }
        assert!(
            !config.is_null() && !config.is_unknown(),
            "{}: planned {planned:?} for {config:?}",
            field.name
        );
        match field.kind {
            Kind::Object(inner) => check_plan(inner, config, prior, planned),
            Kind::List(Kind::Object(inner)) => {
                assert_eq!(planned.items().len(), config.items().len());
                for (index, item) in config.items().iter().enumerate() {
                    check_plan(
                        inner,
                        item,
                        prior.items().get(index).unwrap_or(&Value::Null),
                        &planned.items()[index],
                    );
                }
            }
            Kind::Map(Kind::Object(inner)) => {
                assert!(planned.entries().keys().eq(config.entries().keys()));
                for (key, entry) in config.entries() {
                    check_plan(inner, entry, prior.get(key), planned.get(key));
                }
            }
            _ => panic!(
                "{}: {planned:?} is neither {config:?} nor {prior:?}",
                field.name
            ),
        }
    }
}

/// Otherwise: "Provider produced inconsistent result after apply".
pub fn check_result(planned: &Value, state: &Value) {
    assert!(!state.has_unknown(), "{state:?} is not wholly known");
    match (planned, state) {
        (Value::Unknown, _) => {}
        // Otherwise: "wrong final value type".
        (Value::Dynamic(planned), Value::Dynamic(state)) => {
            assert_eq!(planned.0, state.0);
            check_result(&planned.1, &state.1);
        }
        (Value::Object(planned), Value::Object(state)) => {
            assert!(planned.keys().eq(state.keys()));
            planned
                .values()
                .zip(state.values())
                .for_each(|(a, b)| check_result(a, b));
        }
        (Value::List(planned), Value::List(state)) => {
            assert_eq!(planned.len(), state.len());
            planned
                .iter()
                .zip(state)
                .for_each(|(a, b)| check_result(a, b));
        }
        _ => assert_eq!(planned, state),
    }
}
