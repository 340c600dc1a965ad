//! Values as JSON: typed, as in Terraform's state file, and untyped, as APIs send it.

use serde_json::Value as Json;

use super::{CodecError, Step, Type, Value};

/// Reads a value of the given type from Terraform's JSON form.
///
/// Attributes that the JSON lacks are null, and those that the type lacks are dropped.
pub fn decode(json: &Json, of: &Type) -> Result<Value, CodecError> {
    read(json, of, Dynamics::Typed)
}

/// The same for JSON in which a `dynamic` slot holds only its value, as an API would send it.
pub(crate) fn decode_untyped(json: &Json, of: &Type) -> Result<Value, CodecError> {
    read(json, of, Dynamics::Untyped)
}

/// Parses JSON from the CLI. The type of a dynamic value is twice as deep as the value, so it can
/// pass the depth to which an API's answers are limited.
pub(crate) fn parse_deep(text: &[u8]) -> serde_json::Result<Json> {
    let mut parser = serde_json::Deserializer::from_slice(text);
    parser.disable_recursion_limit();
    let first = parser.into_iter().next();
    first.unwrap_or_else(|| serde_json::from_slice(text))
}

/// The content of a `dynamic` slot in Terraform's JSON form, if `json` has that form.
pub(crate) fn typed_content(json: &Json) -> Option<(Type, &Json)> {
    let slot = json.as_object().filter(|slot| slot.len() == 2)?;
    Some((Type::from_json(slot.get("type")?)?, slot.get("value")?))
}

/// A `dynamic` slot in Terraform's JSON form, with the type that `content` has as a literal.
#[cfg(feature = "rest")]
pub(crate) fn typed_slot(content: &Value) -> Json {
    match content {
        Value::Null => Json::Null,
        _ => {
            serde_json::json!({ "type": Type::of(content).to_json(), "value": Json::from(content) })
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Dynamics {
    Typed,
    Untyped,
}

fn read(json: &Json, of: &Type, dynamics: Dynamics) -> Result<Value, CodecError> {
    let mismatch = || CodecError::mismatch(of);
    Ok(match (json, of) {
        (Json::Null, _) => Value::Null,
        (Json::Bool(flag), Type::Bool) => Value::Bool(*flag),
        (Json::String(text), Type::String) => Value::String(text.clone()),
        (Json::Number(n), Type::Number) => {
            Value::Number(n.as_str().parse().map_err(|_| mismatch())?)
        }
        (_, Type::Dynamic) => match typed_content(json).filter(|_| dynamics == Dynamics::Typed) {
            Some((actual, content)) => {
                let value = decode(content, &actual)?;
                Value::Dynamic(Box::new((actual, value)))
            }
            // An upgrade hook may give the value alone.
            None => json.into(),
        },
        (Json::Array(items), Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            let items = items.iter().enumerate().map(|(index, item)| {
                read(item, of.element(index).ok_or_else(mismatch)?, dynamics)
                    .map_err(|error| error.within(Step::Index(index)))
            });
            items.collect::<Result<_, _>>()?
        }
        (Json::Object(entries), Type::Map(element)) => {
            read_entries(json, entries.keys().map(|key| (key, &**element)), dynamics)?
        }
        (Json::Object(_), Type::Object(attributes)) => {
            read_entries(json, attributes.iter(), dynamics)?
        }
        _ => return Err(mismatch()),
    })
}

fn read_entries<'a>(
    json: &Json,
    types: impl Iterator<Item = (&'a String, &'a Type)>,
    dynamics: Dynamics,
) -> Result<Value, CodecError> {
    let entries = types.map(|(key, of)| match read(&json[key], of, dynamics) {
        Ok(value) => Ok((key.clone(), value)),
        Err(error) => Err(error.within(Step::Attribute(key.clone()))),
    });
    entries.collect::<Result<_, _>>().map(Value::Object)
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(n) => n
                .as_str()
                .parse()
                .map_or_else(|_| n.as_str().into(), Self::Number),
            Json::String(text) => Self::String(text.clone()),
            Json::Array(items) => items.iter().map(Self::from).collect(),
            Json::Object(entries) => Self::object(entries.iter().map(|(k, v)| (k, v.into()))),
        }
    }
}

/// JSON has neither unknowns nor infinities, so both become null.
impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null | Value::Unknown | Value::Packed(_) => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => number.to_string().parse().map_or(Self::Null, Self::Number),
            Value::String(text) => Self::String(text.clone()),
            Value::List(items) => items.iter().map(Self::from).collect(),
            Value::Object(entries) => entries.iter().map(|(k, v)| (k, Self::from(v))).collect(),
            Value::Dynamic(typed) => Self::from(&typed.1),
        }
    }
}
