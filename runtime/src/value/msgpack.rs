//! The MessagePack form in which Terraform and providers exchange values.

use std::collections::BTreeMap;

use rmp::encode::{self, ByteBuf};
use rmp::{Marker, decode};

use super::{CodecError, Number, Step, Type, Value, json};

/// Reads a value of the given type.
pub fn decode(mut bytes: &[u8], of: &Type) -> Result<Value, CodecError> {
    read(&mut bytes, of)
}

/// Writes a value, checking that it has the given type.
pub fn encode(value: &Value, of: &Type) -> Result<Vec<u8>, CodecError> {
    let mut out = ByteBuf::new();
    write(&mut out, value, of)?;
    Ok(out.into_vec())
}

/// A list whose elements are already encoded, in a small part of the room that values take.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackedList {
    length: u32,
    bytes: Vec<u8>,
}

impl PackedList {
    /// Adds an element of the given type, and returns the size of all so far.
    pub fn push(&mut self, element: &Value, of: &Type) -> Result<usize, CodecError> {
        self.bytes.extend(encode(element, of)?);
        self.length += 1;
        Ok(self.bytes.len())
    }
}

fn read(input: &mut &[u8], of: &Type) -> Result<Value, CodecError> {
    use Marker::*;
    let marker = Marker::from_u8(*input.first().ok_or_else(truncated)?);
    let mismatch = || CodecError::mismatch(of);
    Ok(match (marker, of) {
        (Null, _) => {
            take(input, 1)?;
            Value::Null
        }
        // Every extension is an unknown. Refinements only narrow it, so they can be dropped.
        (FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32, _) => {
            let extension = decode::read_ext_meta(input).map_err(CodecError::new)?;
            take(input, extension.size)?;
            Value::Unknown
        }
        (_, Type::Bool) => Value::Bool(decode::read_bool(input).map_err(|_| mismatch())?),
        (_, Type::String) => Value::String(read_text(input)?),
        (_, Type::Number) => Value::Number(read_number(input, marker).ok_or_else(mismatch)?),
        (_, Type::Dynamic) => {
            decode::read_array_len(input).map_err(|_| mismatch())?;
            let length = decode::read_bin_len(input).map_err(|_| mismatch())?;
            let json = json::parse_deep(take(input, length)?).map_err(CodecError::new)?;
            let actual = Type::from_json(&json).ok_or_else(mismatch)?;
            let value = read(input, &actual)?;
            Value::Dynamic(Box::new((actual, value)))
        }
        (_, Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            let length = decode::read_array_len(input).map_err(|_| mismatch())? as usize;
            let items = (0..length).map(|index| {
                let element = of.element(index).ok_or_else(mismatch)?;
                read(input, element).map_err(|error| error.within(Step::Index(index)))
            });
            items.collect::<Result<_, _>>()?
        }
        (_, Type::Map(_) | Type::Object(_)) => {
            let mut entries = BTreeMap::new();
            for _ in 0..decode::read_map_len(input).map_err(|_| mismatch())? {
                let key = read_text(input)?;
                let value = read(input, of.entry(&key).ok_or_else(mismatch)?)
                    .map_err(|error| error.within(Step::Attribute(key.clone())))?;
                entries.insert(key, value);
            }
            Value::Object(entries)
        }
    })
}

fn read_number(input: &mut &[u8], marker: Marker) -> Option<Number> {
    match marker {
        Marker::F64 => Number::from_f64(decode::read_f64(input).ok()?),
        Marker::F32 => Number::from_f64(decode::read_f32(input).ok()?.into()),
        Marker::U64 => decode::read_u64(input).ok().map(Number::from),
        Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
            read_text(input).ok()?.parse().ok()
        }
        _ => decode::read_int::<i64, _>(input).ok().map(Number::from),
    }
}

fn read_text(input: &mut &[u8]) -> Result<String, CodecError> {
    let length = decode::read_str_len(input).map_err(|_| CodecError::mismatch(&Type::String))?;
    String::from_utf8(take(input, length)?.to_vec()).map_err(CodecError::new)
}

fn take<'a>(input: &mut &'a [u8], length: u32) -> Result<&'a [u8], CodecError> {
    input.split_off(..length as usize).ok_or_else(truncated)
}

fn truncated() -> CodecError {
    CodecError::new("the value ends early")
}

// Writing to a `ByteBuf` cannot fail, so the encoder's results are dropped.
fn write(out: &mut ByteBuf, value: &Value, of: &Type) -> Result<(), CodecError> {
    match (value, of) {
        (Value::Null, _) => _ = encode::write_nil(out),
        (Value::Unknown, _) => out.as_mut_vec().extend([0xd4, 0, 0]),
        (_, Type::Dynamic) => {
            let actual = Type::of(value);
            _ = encode::write_array_len(out, 2);
            _ = encode::write_bin(out, actual.to_json().to_string().as_bytes());
            write(out, value, &actual)?;
        }
        (Value::Dynamic(typed), _) => write(out, &typed.1, of)?,
        (Value::Bool(flag), Type::Bool) => _ = encode::write_bool(out, *flag),
        (Value::String(text), Type::String) => _ = encode::write_str(out, text),
        (Value::Number(number), Type::Number) => match number.to_i64() {
            Some(integer) => _ = encode::write_sint(out, integer),
            None if number.is_finite() => _ = encode::write_str(out, &number.to_string()),
            None => _ = encode::write_f64(out, number.to_f64()),
        },
        (Value::List(items), Type::Tuple(types)) if items.len() != types.len() => {
            return Err(CodecError::mismatch(of));
        }
        (Value::List(items), Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
            _ = encode::write_array_len(out, items.len() as u32);
            for (index, item) in items.iter().enumerate() {
                let element = of.element(index).ok_or_else(|| CodecError::mismatch(of))?;
                write(out, item, element).map_err(|error| error.within(Step::Index(index)))?;
            }
        }
        (Value::Packed(list), Type::List(_) | Type::Set(_)) => {
            _ = encode::write_array_len(out, list.length);
            out.as_mut_vec().extend(&list.bytes);
        }
        (Value::Object(entries), Type::Map(element)) => {
            _ = encode::write_map_len(out, entries.len() as u32);
            for (key, entry) in entries {
                _ = encode::write_str(out, key);
                write(out, entry, element).map_err(|error| error.within(Step::Key(key.clone())))?;
            }
        }
        (Value::Object(entries), Type::Object(attributes)) => {
            if let Some(stray) = entries.keys().find(|key| !attributes.contains_key(*key)) {
                return Err(CodecError::new(format!(
                    "the schema has no attribute `{stray}`"
                )));
            }
            _ = encode::write_map_len(out, attributes.len() as u32);
            for (name, attribute) in attributes {
                _ = encode::write_str(out, name);
                write(out, value.get(name), attribute)
                    .map_err(|error| error.within(Step::Attribute(name.clone())))?;
            }
        }
        _ => return Err(CodecError::mismatch(of)),
    }
    Ok(())
}
