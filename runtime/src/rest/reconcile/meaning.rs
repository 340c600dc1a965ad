//! When two values mean the same, and the looser likeness of a respelling.

use serde_json::Value as Json;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::shape::{Form, Shape};
use crate::duration;
use crate::rest::table::{Equivalence, Kind};
use crate::rest::wire::nfc;
use crate::value::{Number, Value};

/// The digest of no value.
pub const ABSENT: u64 = 0;

/// Same meaning by declared type, or absent for empty.
pub fn same(shape: Shape, a: &Value, b: &Value) -> bool {
    if a.is_null() || b.is_null() {
        return is_empty(shape, a) && is_empty(shape, b);
    }
    a == b || digest(shape, a) == digest(shape, b) || is_rounding(shape, a, b)
}

/// Whether they differ only in numbers that one of them has at a double's precision.
fn is_rounding(shape: Shape, a: &Value, b: &Value) -> bool {
    let [of_a, of_b] = [a, b].map(|value| {
        let mut numbers = Vec::new();
        plain_numbers(shape, value, &mut numbers);
        numbers.sort();
        numbers
    });
    !of_a.is_empty()
        && of_a.len() == of_b.len()
        && of_a.iter().zip(&of_b).all(|(a, b)| a.rounds_like(b))
        && rounded_digest(shape, a) == rounded_digest(shape, b)
}

/// Collects the numbers that have no declared precision. A zero may be left out, so none counts.
fn plain_numbers(shape: Shape, value: &Value, numbers: &mut Vec<Number>) {
    match (shape.kind, value) {
        (Kind::Json | Kind::Dynamic, _) => {
            plain_numbers(shape.element(), &parse(shape, value), numbers)
        }
        (Kind::Number | Kind::Any, Value::Number(number)) if !number.is_zero() => {
            numbers.push(number.clone());
        }
        (_, Value::List(items)) => items
            .iter()
            .for_each(|item| plain_numbers(shape.element(), item, numbers)),
        (_, Value::Object(entries)) => entries
            .iter()
            .for_each(|(name, entry)| plain_numbers(shape.child(name), entry, numbers)),
        _ => {}
    }
}

/// Whether this is a value that servers commonly leave out.
pub fn is_empty(shape: Shape, value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.is_zero(),
        Value::String(_) if shape.form(value) == Form::Json => {
            is_empty(shape.element(), &parse(shape, value))
        }
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Object(_) if shape.form(value) == Form::Object => shape
            .fields()
            .all(|child| is_blank(child, value.get(child.name()))),
        Value::Object(entries) => entries.is_empty(),
        _ => false,
    }
}

/// Empty, and not a variant, which says something by being there.
fn is_blank(field: Shape, value: &Value) -> bool {
    value.is_null() || (!field.field.variant && is_empty(field, value))
}

/// Whether a part of a free-form value holds nothing. A zero or a false is something.
pub fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Object(entries) => entries.values().all(is_unset),
        _ => false,
    }
}

pub fn is_default(shape: Shape, value: &Value) -> bool {
    default_of(shape).is_some_and(|default| same(shape, &default, value))
}

pub fn default_of(shape: Shape) -> Option<Value> {
    let json = serde_json::from_str(shape.field.default?).ok()?;
    Some(crate::rest::wire::decode(shape, &json, &mut Vec::new()))
}

pub fn is_respelling(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::String(a), Value::String(b)) if loosely(a) == loosely(b))
}

/// Whether two values that no schema calls durations read as the same one, as `1h` and `3600` do.
pub fn is_same_duration(a: &Value, b: &Value) -> bool {
    let [a, b] = [a, b].map(|value| value.to_text().unwrap_or_default());
    let (a, b) = (a.as_str(), b.as_str());
    let is_bare = |text: &str| text.parse::<Number>().is_ok();
    !(is_bare(a) && is_bare(b)) && duration::parse(a).is_some_and(|a| Some(a) == duration::parse(b))
}

/// The same for decimals, such as `12.5` and `12.50`. A version's `1.1` is not `1.10`.
pub fn is_same_decimal(shape: Shape, a: &Value, b: &Value) -> bool {
    let [a, b] = [a, b].map(|value| value.to_text()?.parse::<Number>().ok());
    a.is_some() && a == b && !shape.name().contains("version")
}

/// Text without what a respelling may change.
pub fn loosely(text: &str) -> String {
    // An asterisk is a wildcard, so `*.example.com` is not `example.com`.
    let core =
        text.trim_matches(|c: char| c.is_whitespace() || c.is_ascii_punctuation() && c != '*');
    nfc(core).replace("\r\n", "\n").to_lowercase()
}

/// The tree that a free-form value stands for. A dynamic one is that tree already.
pub fn parse(shape: Shape, value: &Value) -> Value {
    match shape.kind {
        Kind::Dynamic => value.clone(),
        _ => from_text(value),
    }
}

/// The tree in a string of JSON. Text that is not JSON stands for itself.
pub fn from_text(value: &Value) -> Value {
    match value
        .as_str()
        .map(|text| serde_json::from_str::<Json>(&nfc(text)))
    {
        Some(Ok(json)) => Value::from(&json),
        _ => value.clone(),
    }
}

/// The free-form value for `tree`, keeping the spelling of `original` if that is the same tree.
pub fn print(shape: Shape, tree: &Value, original: &Value) -> Value {
    match tree {
        _ if matches!(shape.kind, Kind::Dynamic) => tree.clone(),
        _ if *tree == from_text(original) => original.clone(),
        Value::Null => Value::Null,
        _ => Json::from(tree).to_string().into(),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Digest {
    Exact,
    Inputs,
    Rounded,
    Literal,
}

/// Equal for values with the same meaning, short of rounding. Digests are stored, so this must
/// never change.
pub fn digest(shape: Shape, value: &Value) -> u64 {
    digest_of(shape, value, Digest::Exact)
}

/// Whether `answer` is the one that `echo` was made from, perhaps before its field had an
/// equivalence.
pub fn is_echo(shape: Shape, echo: u64, answer: &Value) -> bool {
    echo == digest(shape, answer) || echo == digest_of(shape, answer, Digest::Literal)
}

/// A digest that passes over computed attributes, which may differ in every answer.
pub fn input_digest(shape: Shape, value: &Value) -> u64 {
    digest_of(shape, value, Digest::Inputs)
}

/// A digest that takes every number of no declared precision for a double.
pub fn rounded_digest(shape: Shape, value: &Value) -> u64 {
    digest_of(shape, value, Digest::Rounded)
}

fn digest_of(shape: Shape, value: &Value, sort: Digest) -> u64 {
    if value.is_null() {
        return ABSENT;
    }
    let entry = |name: &str, child: Shape| mix(hash(name), digest_of(child, value.get(name), sort));
    match shape.form(value) {
        Form::Leaf => hash(&canonical(shape, value, sort)),
        Form::Json => digest_of(shape.element(), &parse(shape, value), sort),
        Form::Object => {
            let counted = |child: &Shape| {
                !(sort == Digest::Inputs && child.is_computed()
                    || is_blank(*child, value.get(child.name())))
            };
            shape
                .fields()
                .filter(counted)
                .map(|child| entry(child.name(), child))
                .fold(1, u64::wrapping_add)
        }
        Form::Map => value
            .entries()
            .keys()
            .map(|key| entry(key, shape.element()))
            .fold(2, u64::wrapping_add),
        Form::List => {
            let items = value
                .items()
                .iter()
                .map(|item| digest_of(shape.element(), item, sort));
            if shape.is_unordered() {
                in_any_order(items)
            } else {
                items.fold(3, mix)
            }
        }
    }
}

pub fn in_any_order(digests: impl Iterator<Item = u64>) -> u64 {
    digests
        .map(|digest| mix(4, digest))
        .fold(3, u64::wrapping_add)
}

/// FNV-1a, since the standard library's hashers may change between releases.
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |state, byte| {
        (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

pub fn mix(a: u64, b: u64) -> u64 {
    let state = (a.rotate_left(23) ^ b)
        .wrapping_add(a)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (state ^ (state >> 31))
        .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        .rotate_left(29)
}

/// One spelling for all the leaves that have this one's meaning, after a letter for its type.
fn canonical(shape: Shape, value: &Value, sort: Digest) -> String {
    let is_amount = matches!(
        shape.field.equivalence,
        Some(Equivalence::Decimal | Equivalence::Quantity)
    );
    match (value, shape.kind) {
        // An amount is the same as a number and as that number's text.
        (Value::Number(number), Kind::Any) if is_amount && sort != Digest::Literal => {
            format!("e{number}")
        }
        (Value::Number(number), Kind::Float32) => format!("n{}", number.to_f64() as f32),
        (Value::Number(number), Kind::Float64) => format!("n{}", number.to_f64()),
        (Value::Number(number), Kind::Number | Kind::Any) if sort == Digest::Rounded => {
            format!("n{}", number.to_f64())
        }
        (Value::Number(number), _) => format!("n{number}"),
        (Value::Bool(flag), _) => format!("b{flag}"),
        (Value::String(text), kind) => {
            let special = match (shape.field.equivalence, kind) {
                (Some(rule), _) if sort != Digest::Literal => equivalent(rule, text),
                (_, Kind::DateTime) => {
                    parse_time(text).map(|time| time.unix_timestamp_nanos().to_string())
                }
                _ => None,
            };
            special.map_or_else(
                || format!("s{}", nfc(text)),
                |special| format!("e{special}"),
            )
        }
        _ => "unknown".into(),
    }
}

impl Equivalence {
    /// Whether two texts mean the same by this rule.
    pub fn holds(self, a: &str, b: &str) -> bool {
        equivalent(self, a).is_some_and(|canonical| Some(canonical) == equivalent(self, b))
    }
}

fn equivalent(rule: Equivalence, text: &str) -> Option<String> {
    Some(match rule {
        Equivalence::Exact => return None,
        Equivalence::Case => nfc(text).to_lowercase(),
        Equivalence::Space => nfc(text.trim()).replace("\r\n", "\n"),
        Equivalence::Spelling => loosely(text),
        Equivalence::Duration => match duration::parse(text)?.as_nanos() {
            nanos if nanos % 1000 == 0 => (nanos / 1000).to_string(),
            nanos => format!("{nanos}ns"),
        },
        Equivalence::Decimal => text.trim().parse::<Number>().ok()?.to_string(),
        Equivalence::Quantity => quantity(text)?.to_string(),
        Equivalence::Address => address(text)?,
        Equivalence::Json => Json::from(&from_text(&text.into())).to_string(),
    })
}

/// Servers often drop the `T` or the zone from a time in UTC.
pub fn parse_time(text: &str) -> Option<OffsetDateTime> {
    let text = text.replacen(' ', "T", 1);
    let parse = |text: &str| OffsetDateTime::parse(text, &Rfc3339).ok();
    parse(&text).or_else(|| parse(&format!("{text}Z")))
}

/// An IP address with its prefix length, which is that of one host if none is given.
fn address(text: &str) -> Option<String> {
    let (host, length) = text.split_once('/').unwrap_or((text, ""));
    let host: std::net::IpAddr = host.parse().ok()?;
    let length: u8 = match length {
        "" if host.is_ipv4() => 32,
        "" => 128,
        _ => length.parse().ok()?,
    };
    Some(format!("{host}/{length}"))
}

/// A number with a decimal (`k`, `m`) or binary (`Ki`) suffix.
fn quantity(text: &str) -> Option<Number> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let (amount, suffix) = text.split_at(text.find(char::is_alphabetic)?);
    let position = |units: &[&str]| units.iter().position(|unit| *unit == suffix);
    if let Some(step) = position(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
        return format!("{amount}e{}", 3 * step as i32 - 9).parse().ok();
    }
    let shift = 10 * position(&["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"])?;
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let scaled = format!("{whole}{fraction}")
        .parse::<i128>()
        .ok()?
        .checked_mul(1 << shift)?;
    format!("{scaled}e-{}", fraction.len()).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::Equivalence::Address;

    #[test]
    fn an_address_is_the_block_of_that_host_alone() {
        assert!(Address.holds("10.0.0.1/32", "10.0.0.1"));
        assert!(Address.holds("2001:DB8:0::1/128", "2001:db8::1"));
        assert!(!Address.holds("10.0.0.1/24", "10.0.0.1"));
        assert!(!Address.holds("2001:db8::1/32", "2001:db8::1"));
    }
}
