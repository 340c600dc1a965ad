//! Where answers hold the object, and what else is in it.

use serde_json::Value as Json;

use super::subject::{Sight, Subject, at};
use super::values::is_argument;
use crate::base::names;
use crate::facts::config::TypeName;
use crate::infer::vocabulary::{ASIDE, is_secret};
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Attribute, Flag, Mode, Names, Type};

const DEEPEST_ENVELOPE: usize = 2;

/// Each object in an answer that could be its payload, shallowest first.
pub fn objects(answer: &Json) -> Vec<(Names, &Json)> {
    let mut all = vec![(Names::new(), answer)];
    let mut next = 0;
    while let Some((way, json)) = all.get(next).cloned() {
        let mut enter =
            |step: &str, inner| all.push(([&way[..], &[step.to_owned()]].concat(), inner));
        match json {
            _ if way.len() >= DEEPEST_ENVELOPE => {}
            Json::Object(entries) => entries.iter().for_each(|(key, inner)| enter(key, inner)),
            Json::Array(items) if items.len() == 1 => enter("0", &items[0]),
            _ => {}
        }
        next += 1;
    }
    all.retain(|(_, json)| json.is_object());
    all
}

fn response_wire(attribute: &Attribute) -> &str {
    attribute
        .read_as
        .first()
        .map_or(attribute.wire_name(), String::as_str)
}

/// The way to the part of an answer that has most of the resource's properties, if that is more
/// than the part at `now` has. A property that an envelope might have too counts for less.
fn better_envelope(subject: &Subject, answer: &Json, now: &[String]) -> Option<Names> {
    let score = |json: &Json| -> usize {
        let shown = subject
            .resource()
            .attributes
            .iter()
            .map(response_wire)
            .filter(|wire| json.get(wire).is_some());
        shown.map(|wire| if ASIDE.is(wire) { 1 } else { 3 }).sum()
    };
    let all = objects(answer);
    // A key that is the object's own name is no envelope for other objects.
    let general = all.iter().filter(|(way, _)| {
        !way.iter()
            .any(|step| step.to_lowercase().contains(&subject.lab.marker))
    });
    let (way, best) = general.rev().max_by_key(|(_, json)| score(json))?;
    (score(best) > score(at(answer, now))).then(|| way.clone())
}

/// Learns the envelope of the read's answer. True if that changes anything.
pub fn learn_envelope(subject: &mut Subject, answer: &Json) -> bool {
    let Some(read) = subject
        .resource()
        .read
        .clone()
        .filter(|own| own.paging.is_none() && own.returns_only.is_none())
    else {
        return false;
    };
    let better = better_envelope(subject, answer, &read.response_envelope);
    let shown = at(answer, &read.response_envelope);
    let has_argument = subject
        .resource()
        .attributes
        .iter()
        .any(|own| is_argument(own) && shown.get(response_wire(own)).is_some());
    let confirmed = (subject.doubts_read() && has_argument).then_some(&read.response_envelope);
    if let Some(way) = better.as_ref().or(confirmed) {
        subject.learn(
            "response_envelope",
            spelled(way),
            "the read's answer has the object's properties there",
        );
    }
    better.is_some()
}

/// Learns where a write's answer holds the object, if that is not where the engine looks.
pub fn learn_write_envelope(subject: &mut Subject, key: &str, now: &[String], answer: &Json) {
    if let Some(way) = better_envelope(subject, answer, now) {
        subject.learn(
            key,
            spelled(&way),
            "that answer has the object's properties there",
        );
    }
}

/// The object in an answer to the read.
pub fn object<'a>(subject: &Subject, sight: &'a Sight) -> &'a Json {
    match subject
        .resource()
        .read
        .as_ref()
        .zip(sight.exchange.as_ref())
    {
        Some((read, exchange)) if read.paging.is_some() => &exchange.answer,
        Some((read, exchange)) => at(&exchange.answer, &read.response_envelope),
        None => &Json::Null,
    }
}

/// Learns the outputs that the document lacks or mistypes, and the arguments that do come back.
/// `is_undocumented` says that the read has no schema.
pub fn learn_fields(subject: &mut Subject, object: &Json, is_undocumented: bool) {
    let attributes = subject.resource().attributes.clone();
    if attributes.iter().any(|own| own.has(Flag::Variant)) {
        return;
    }
    for (wire, value) in object.as_object().into_iter().flatten() {
        let known = attributes
            .iter()
            .find(|own| response_wire(own) == wire || own.wire_name() == wire);
        let name = names::attribute(wire);
        match (known, type_of(value)) {
            (Some(own), _) if own.has(Flag::Opaque) => {}
            (Some(own), _)
                if own.has(Flag::Unread) && !own.has(Flag::Sensitive) && !value.is_null() =>
            {
                subject.learn_of(&own.name, "returned", true, "the read returns it");
            }
            (Some(own), Some(of))
                if own.mode == Mode::Computed
                    && own.reference.is_none()
                    && !fits(&own.r#type, value) =>
            {
                subject.learn_of(
                    &own.name,
                    "type",
                    of,
                    "the read returns this, and not what the document says",
                );
            }
            // A name with other marks in it may be data, as the keys of a map are.
            (None, Some(of))
                if is_undocumented
                    && wire.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') =>
            {
                if attributes.iter().any(|own| own.name == name)
                    || name.contains(&subject.lab.marker)
                {
                    continue;
                }
                let seen = "the read returns it, and the document lacks it";
                subject.learn_of(wire, "type", of, seen);
                subject.learn_of(wire, "mode", Mode::Computed, seen);
                if is_secret(&name, "") && value.is_string() {
                    subject.learn_of(wire, "sensitive", true, "its name is that of a secret");
                }
            }
            _ => {}
        }
    }
}

/// None where one value does not show the type.
fn type_of(value: &Json) -> Option<TypeName> {
    Some(match value {
        Json::Null => return None,
        Json::Bool(_) => TypeName::Bool,
        Json::Number(_) => TypeName::Number,
        Json::String(_) => TypeName::String,
        Json::Array(items) if !items.is_empty() && items.iter().all(Json::is_string) => {
            TypeName::List
        }
        Json::Array(_) | Json::Object(_) => TypeName::Json,
    })
}

/// The engine is lenient among scalars, so only another kind of value is a misfit.
fn fits(of: &Type, value: &Json) -> bool {
    match (of, value) {
        (Type::Json, _) => true,
        (Type::List(_) | Type::Set(_), _) => value.is_array(),
        (Type::Map(_) | Type::Object(_) | Type::Shape(_), _) => value.is_object(),
        (Type::Integer | Type::Number, Json::String(text)) => {
            text.is_empty() || text.parse::<f64>().is_ok()
        }
        _ => !value.is_array() && !value.is_object(),
    }
}
