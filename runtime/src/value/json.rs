//! Values as JSON: typed, as in Terraform's state file, and untyped, as APIs send it.

use serde_json::Value as Json;

use super::{CodecError, Step, Type, Value};

/// Reads a value of the given type from Terraform's JSON form.
///
/// Attributes that the JSON lacks are null, and those that the type lacks are dropped.
pub fn decode(json: &Json, of: &Type) -> Result<Value, CodecError> {
    let mismatch = || CodecError::mismatch(of);
    Ok(match (json, of) {
        (Json::Null, _) => Value::Null,
        (Json::Bool(flag), Type::Bool) => Value::Bool(*flag),
        (Json::String(text), Type::String) => Value::String(text.clone()),
        (Json::Number(n), Type::Number) => {
            Value::Number(n.as_str().parse().map_err(|_| mismatch())?)
        }
        (_, Type::Dynamic) => {
            let actual = Type::from_json(&json["type"]).ok_or_else(mismatch)?;
            let value = decode(&json["value"], &actual)?;
            Value::Dynamic(Box::new((actual, value)))
        }
        (Json::Array(items), Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            let items = items.iter().enumerate().map(|(index, item)| {
                decode(item, of.element(index).ok_or_else(mismatch)?)
                    .map_err(|error| error.within(Step::Index(index)))
            });
            items.collect::<Result<_, _>>()?
        }
        (Json::Object(entries), Type::Map(element)) => {
            decode_entries(json, entries.keys().map(|key| (key, &**element)))?
        }
        (Json::Object(_), Type::Object(attributes)) => decode_entries(json, attributes.iter())?,
        _ => return Err(mismatch()),
    })
}

fn decode_entries<'a>(
    json: &Json,
    types: impl Iterator<Item = (&'a String, &'a Type)>,
) -> Result<Value, CodecError> {
    let entries = types.map(|(key, of)| match decode(&json[key], of) {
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
