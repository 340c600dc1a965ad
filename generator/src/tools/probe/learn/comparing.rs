//! What became of a value that was written. The engine's own tests say whether two are the same.

use serde_json::{Value as Json, json};
use tfsmith_runtime::Value;
use tfsmith_runtime::rest::judgement::{is_blank, is_within, looks_masked, same};
use tfsmith_runtime::rest::reconcile::Shape;

use crate::output::tables::equivalence;
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Attribute, Equivalence, Flag, Names, Spec, Type, plain_text};
use crate::tools::probe::engine::driver::{Driver, response_name};
use crate::tools::probe::engine::json::{Arguments, extended, nested_properties};
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::marker::is_made_up;
use crate::tools::probe::objects::object::ProbeObject;
use crate::tools::probe::values::harmless::{choices, is_argument};

const SHUFFLE_READS: usize = 8;
/// The narrowest go first.
const RESPELLINGS: [(Equivalence, &str); 8] = [
    (
        Equivalence::Json,
        "the value read back as the same JSON, formatted differently",
    ),
    (
        Equivalence::Space,
        "the value read back with different whitespace around it",
    ),
    (
        Equivalence::Address,
        "the value read back as the same IP address, spelled differently",
    ),
    (Equivalence::Case, "the value read back in another case"),
    (
        Equivalence::Decimal,
        "the value read back as the same decimal, spelled differently",
    ),
    (
        Equivalence::Duration,
        "the value read back as the same duration, spelled differently",
    ),
    (
        Equivalence::Quantity,
        "the value read back as the same quantity, spelled differently",
    ),
    (
        Equivalence::Spelling,
        "the value read back in another case, or with different punctuation around it",
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// It is there, if perhaps in another spelling or order.
    Stored,
    /// The server has made another text of it, as when it moves a time to the end of its day.
    Rewritten,
    /// The old value is still there.
    Ignored,
    /// The read does not tell.
    Unseen,
    /// Something else is there.
    Other,
}

/// Compares a written value with what the read shows, and learns how it is shown. `before` is what
/// the read showed earlier.
pub fn judge(
    driver: &mut Driver,
    name: &str,
    sent: &Json,
    before: &Json,
    snapshot: &Snapshot,
) -> Fate {
    let attribute = driver
        .attribute(name)
        .filter(|found| !found.has(Flag::Parameter));
    let Some(attribute) = attribute.cloned() else {
        return Fate::Unseen;
    };
    let shown = &snapshot.state[name];
    let comparison = Comparison::of(driver, &attribute);
    // An old value that is still there may differ only in order or case, and was ignored all the same.
    let facts = comparison.facts(sent, shown, &[]);
    if let Some(facts) = facts.filter(|facts| facts.is_empty() || shown != before) {
        for fact in facts {
            driver.learn(
                &format!("attributes.{}.{}", spelled(&fact.path), fact.key),
                fact.value,
                fact.seen,
            );
        }
        return Fate::Stored;
    }
    if looks_masked(&Value::from(shown)) {
        if !attribute.has(Flag::Sensitive) {
            driver.learn_of(name, "sensitive", true, "the value read back masked");
        }
        return Fate::Unseen;
    }
    let is_withheld = attribute.has(Flag::Sensitive) && is_blank(shown);
    if snapshot.shown.get(response_name(&attribute)).is_some() && !is_withheld {
        return match shown {
            _ if shown == before => Fate::Ignored,
            Json::String(text) if !text.is_empty() && choices(&attribute).is_none() => {
                Fate::Rewritten
            }
            _ => Fate::Other,
        };
    }
    // Only a made-up text can be recognised under another name.
    let is_other_argument = |path: &Names| matches!(&path[..], [wire] if driver.attribute_shown_as(wire).is_some_and(is_argument));
    let mut properties =
        nested_properties(&snapshot.shown).filter(|property| property.value == sent);
    let elsewhere = properties.find(|property| {
        !is_other_argument(&property.path()) && driver.context.is_api_place(&property.path())
    });
    match elsewhere.filter(|_| sent.is_string() && is_made_up(sent)) {
        Some(property) => {
            driver.learn_of(
                name,
                "response_name",
                spelled(&property.path()),
                "the value that was written read back at this location",
            );
            Fate::Stored
        }
        None => Fate::Unseen,
    }
}

/// The same after a create, which alone shows that a value is never returned: an update may just
/// have ignored it.
pub fn judge_created(
    driver: &mut Driver,
    name: &str,
    sent: &Json,
    initial: &Json,
    snapshot: &Snapshot,
) -> Fate {
    // A new object has no old value, so a respelling counts even if it gives the initial value.
    judge(driver, name, sent, &Json::Null, snapshot);
    let fate = judge(driver, name, sent, initial, snapshot);
    let is_expected = driver.attribute(name).is_some_and(|found| {
        !found.has(Flag::Unread) && !found.has(Flag::Parameter) && !driver.is_in_id(name)
    });
    let is_telling = sent.is_string() && is_made_up(sent) && snapshot.state[name].is_null();
    if fate == Fate::Unseen && is_expected && is_telling && !is_anywhere(snapshot, sent) {
        driver.learn_of(
            name,
            "returned",
            false,
            "the value that was written was nowhere in the read response",
        );
    }
    fate
}

/// Reads an object with lists a few more times, since a server that shuffles them may not each time.
pub fn learn_shuffling(driver: &mut Driver, object: &mut ProbeObject) -> Attempt<()> {
    for _ in 0..SHUFFLE_READS {
        let is_open = |(name, value): &(&String, &Json)| {
            let is_ordered = |found: &Attribute| {
                matches!(found.r#type, Type::List(_))
                    && !found.has(Flag::Unordered)
                    && !found.has(Flag::Unread)
            };
            value.as_array().is_some_and(|items| items.len() > 1)
                && driver.attribute(name).is_some_and(is_ordered)
        };
        let lists = object.arguments.iter().filter(is_open);
        let lists: Arguments = lists
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        if lists.is_empty() {
            break;
        }
        object.refresh(driver)?;
        for (name, value) in &lists {
            judge(driver, name, value, &Json::Null, &object.snapshot);
        }
        driver.reload()?;
    }
    object.sync(driver)
}

/// Whether the read's response has this text anywhere.
pub fn is_anywhere(snapshot: &Snapshot, value: &Json) -> bool {
    let body = snapshot
        .read
        .as_ref()
        .map(|read| read.body.to_string().to_lowercase());
    body.unwrap_or_default()
        .contains(&plain_text(value).to_lowercase())
}

/// Whether `shown` is what was sent, in some spelling or order.
pub fn holds(driver: &Driver, attribute: &Attribute, sent: &Json, shown: &Json) -> bool {
    Comparison::of(driver, attribute)
        .facts(sent, shown, &[])
        .is_some()
}

struct Comparison<'a> {
    spec: &'a Spec,
    attribute: &'a Attribute,
    shape: Shape,
}

/// A fact about the attribute at a path, in the API's names.
struct Finding {
    path: Names,
    key: &'static str,
    value: Json,
    seen: &'static str,
}

impl<'a> Comparison<'a> {
    fn of(driver: &'a Driver, attribute: &'a Attribute) -> Self {
        Self {
            spec: driver.spec(),
            attribute,
            shape: driver.shape().child(&attribute.name),
        }
    }

    /// If `shown` is what was sent, the facts that the engine needs to see that.
    fn facts(&self, sent: &Json, shown: &Json, parent: &[String]) -> Option<Vec<Finding>> {
        let (attribute, shape) = (self.attribute, self.shape);
        let path = extended(parent, attribute.wire_name());
        if attribute.r#type.is_object() {
            let children = self.spec.attributes_of(&attribute.r#type).iter();
            let mut facts = Vec::new();
            for child in
                children.filter(|child| !sent[&child.name].is_null() && !child.has(Flag::Unread))
            {
                let inner = Self {
                    spec: self.spec,
                    attribute: child,
                    shape: shape.child(&child.name),
                };
                facts.extend(inner.facts(&sent[&child.name], &shown[&child.name], &path)?);
            }
            return Some(facts);
        }
        let finding = |key, value, seen| {
            Some(vec![Finding {
                path,
                key,
                value,
                seen,
            }])
        };
        let (wanted, found) = (Value::from(sent), Value::from(shown));
        if is_within(shape, &wanted, &found, false) {
            let mut pairs = wanted.items().iter().zip(found.items());
            let is_in_order = pairs.all(|(a, b)| is_within(shape.element(), a, b, false));
            return match is_in_order || same(shape, &wanted, &found) {
                true => Some(Vec::new()),
                false => finding(
                    "unordered",
                    true.into(),
                    "the elements read back in another order",
                ),
            };
        }
        let pairs: Vec<_> = match (sent, shown) {
            (Json::Array(sent), Json::Array(shown)) if sent.len() == shown.len() => {
                sent.iter().zip(shown).collect()
            }
            (Json::Object(entries), _) => entries
                .iter()
                .map(|(key, value)| (value, &shown[key]))
                .collect(),
            _ => vec![(sent, shown)],
        };
        let explains = |rule: Equivalence| {
            let holds =
                |(a, b): &(&Json, &Json)| Some(equivalence(rule).holds(a.as_str()?, b.as_str()?));
            pairs.iter().all(|pair| holds(pair) == Some(true))
        };
        // Another choice of an enum is no respelling, unless only its case differs.
        let mut rules = RESPELLINGS.into_iter().filter(|(rule, _)| {
            *attribute.r#type.innermost() == Type::String
                && (choices(attribute).is_none() || *rule == Equivalence::Case)
        });
        let (rule, seen) = rules.find(|(rule, _)| explains(*rule))?;
        finding("equivalence", json!(rule), seen)
    }
}
