//! What became of a value that was written.

use serde_json::Value as Json;

use super::shape;
use super::subject::{Sight, Subject};
use super::values::has_marker;
use super::words::MASK;
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Attribute, Equivalence, Flag, Names, Type, plain_text};

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// It is there, if perhaps in another spelling or order.
    Stored,
    /// The old value is still there.
    Ignored,
    /// The read does not tell.
    Unseen,
    /// Something else is there.
    Other,
}

/// Compares a written value with what the read shows, and learns how it is shown. `before` is what
/// it showed earlier.
pub fn judge(subject: &mut Subject, name: &str, sent: &Json, before: &Json, sight: &Sight) -> Fate {
    let Some(attribute) = subject.attribute(name).cloned() else {
        return Fate::Unseen;
    };
    let (shown, object) = (&sight.state[name], shape::object(subject, sight));
    if attribute.has(Flag::Parameter) {
        return Fate::Unseen;
    }
    if let Some(facts) = likeness(&attribute, sent, shown) {
        for (path, key, value, seen) in facts {
            subject.learn(&format!("attributes.{}.{key}", spelled(&path)), value, seen);
        }
        return Fate::Stored;
    }
    if is_mask(shown) {
        subject.learn_of(name, "sensitive", true, "it reads back masked");
        return Fate::Unseen;
    }
    let place = attribute
        .read_as
        .first()
        .map_or(attribute.wire_name(), String::as_str);
    if object.get(place).is_some() && !(attribute.has(Flag::Sensitive) && is_blank(shown)) {
        return if shown == before {
            Fate::Ignored
        } else {
            Fate::Other
        };
    }
    // Only a value of our own making can be recognised under another name.
    let is_telling = has_marker(sent, &subject.lab.marker) && attribute.r#type == Type::String;
    let elsewhere = shape::objects(object)
        .into_iter()
        .find_map(|(way, holder)| {
            let is_taken = |key: &String| {
                way.is_empty()
                    && subject
                        .resource()
                        .attributes
                        .iter()
                        .any(|own| own.wire_name() == key && super::values::is_argument(own))
            };
            let (key, _) = holder
                .as_object()?
                .iter()
                .find(|(key, value)| *value == sent && !is_taken(key))?;
            Some([way, vec![key.clone()]].concat())
        });
    let whole = sight
        .exchange
        .as_ref()
        .map(|own| own.answer.to_string().to_lowercase())
        .unwrap_or_default();
    match elsewhere.filter(|_| is_telling) {
        Some(way) => {
            subject.learn_of(
                name,
                "response_name",
                spelled(&way),
                "what was written reads back there",
            );
            return Fate::Stored;
        }
        None if is_telling
            && !attribute.has(Flag::Unread)
            && !whole.contains(&plain_text(sent).to_lowercase()) =>
        {
            subject.learn_of(
                name,
                "returned",
                false,
                "what was written is nowhere in the read's answer",
            );
        }
        None => {}
    }
    Fate::Unseen
}

pub fn is_blank(value: &Json) -> bool {
    ["null", "\"\"", "[]", "{}"].contains(&&*value.to_string())
}

fn is_mask(value: &Json) -> bool {
    let text = value.as_str().unwrap_or_default().to_lowercase();
    MASK.iter().any(|mark| text.contains(mark))
}

/// A fact about the attribute at a path in the API's names: its key, value and evidence.
type Learnt = (Names, &'static str, Json, &'static str);

/// If `shown` is what was sent, the facts that make it so.
pub fn likeness(attribute: &Attribute, sent: &Json, shown: &Json) -> Option<Vec<Learnt>> {
    let own =
        |key, value: Json, seen| vec![(vec![attribute.wire_name().to_owned()], key, value, seen)];
    if attribute.r#type.is_object() {
        let mut facts = Vec::new();
        for child in attribute
            .children()
            .iter()
            .filter(|child| !sent[&child.name].is_null() && !child.has(Flag::Unread))
        {
            facts.extend(likeness(child, &sent[&child.name], &shown[&child.name])?);
        }
        facts
            .iter_mut()
            .for_each(|(path, ..)| path.insert(0, attribute.wire_name().to_owned()));
        return Some(facts);
    }
    if contains(shown, sent) {
        return Some(Vec::new());
    }
    let pairs: Vec<_> = match (sent, shown) {
        (Json::Array(sent), Json::Array(shown)) if sent.len() == shown.len() => {
            if sent
                .iter()
                .all(|item| shown.iter().any(|other| contains(other, item)))
            {
                return Some(own(
                    "unordered",
                    true.into(),
                    "it reads back in another order",
                ));
            }
            sent.iter().zip(shown).collect()
        }
        (Json::Object(entries), Json::Object(_)) => entries
            .iter()
            .map(|(key, value)| (value, &shown[key]))
            .collect(),
        _ => vec![(sent, shown)],
    };
    let ways = [
        (
            Equivalence::Json,
            "it reads back as the same JSON, laid out otherwise",
        ),
        (
            Equivalence::Space,
            "it reads back with other space around it",
        ),
        (
            Equivalence::Address,
            "it reads back as the same IP address, spelled otherwise",
        ),
        (Equivalence::Case, "it reads back in another case"),
        (
            Equivalence::Decimal,
            "it reads back as the same decimal, spelled otherwise",
        ),
        (
            Equivalence::Duration,
            "it reads back as the same duration, spelled otherwise",
        ),
        (
            Equivalence::Quantity,
            "it reads back as the same quantity, spelled otherwise",
        ),
        (
            Equivalence::Spelling,
            "it reads back with other case or punctuation around it",
        ),
    ];
    let all_same = |way: Equivalence| pairs.iter().all(|(a, b)| is_same(way, a, b));
    match attribute.r#type.innermost() {
        // The engine knows when two of these are one.
        Type::DateTime => (!is_blank(shown)
            && plain_text(sent).get(..10) == plain_text(shown).get(..10))
        .then(Vec::new),
        Type::Json => all_same(Equivalence::Json).then(Vec::new),
        _ if attribute.equivalence.is_some_and(all_same) => Some(Vec::new()),
        _ => {
            let (way, seen) = ways.into_iter().find(|(way, _)| all_same(*way))?;
            Some(own("equivalence", serde_json::json!(way), seen))
        }
    }
}

fn is_same(way: Equivalence, a: &Json, b: &Json) -> bool {
    let texts = a.as_str().zip(b.as_str());
    texts.is_some_and(|(a, b)| crate::output::tables::equivalence(way).holds(a, b))
}

/// Whether `whole` has all that `part` has. The server may add to an object.
fn contains(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (Json::Object(_), Json::Object(entries)) => entries
            .iter()
            .all(|(key, value)| value.is_null() || contains(&whole[key], value)),
        (Json::Array(all), Json::Array(items)) => {
            all.len() == items.len() && all.iter().zip(items).all(|(a, b)| contains(a, b))
        }
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        // Terraform turns a reference to a number into the text that an argument wants.
        (Json::String(text), Json::Number(number)) => *text == number.to_string(),
        _ => whole == part,
    }
}
