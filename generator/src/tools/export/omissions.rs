//! Which arguments of an object a person would write, and which would only be noise or conflict.

use serde_json::Value as Json;
use tfsmith_runtime::Value;
use tfsmith_runtime::rest::judgement::{default_of, same};
use tfsmith_runtime::rest::reconcile::Shape;

use super::account::text;
use super::sources;
use crate::base::words::last_word;
use crate::output::sample::links;
use crate::spec::{Attribute, Flag, Mode, Spec, Type, Validator};

/// What servers show for a time that was never set.
const NO_TIMES: [&str; 2] = ["0001-01-01T00:00:00", "1970-01-01T00:00:00"];

/// An object, at the top of a resource or nested.
pub struct Siblings<'a> {
    pub spec: &'a Spec,
    pub attributes: &'a [Attribute],
    pub rules: &'a [Validator],
    pub shape: Shape,
    pub values: &'a Json,
    /// The object that an argument names, if any.
    pub target: &'a dyn Fn(&Attribute) -> Option<usize>,
}

pub fn is_argument(attribute: &Attribute) -> bool {
    attribute.mode != Mode::Computed
        && !attribute.has(Flag::WriteOnly)
        && !attribute.has(Flag::Local)
}

impl<'a> Siblings<'a> {
    /// The arguments to write. One that has no value is there because it has to be set.
    pub fn chosen(&self) -> Vec<&'a Attribute> {
        let arguments = || {
            self.attributes
                .iter()
                .filter(|attribute| is_argument(attribute))
        };
        let mut chosen: Vec<_> = arguments()
            .filter(|argument| {
                argument.mode == Mode::Required
                    || says_something(self.spec, argument, self.shape, self.values)
            })
            .collect();
        for position in (0..chosen.len()).rev() {
            let argument = chosen[position];
            let mut others = arguments().filter(|other| other.name != argument.name);
            let is_chosen = |other: &Attribute| chosen.iter().any(|it| it.name == other.name);
            let is_repeated = |other| {
                self.is_old_name(argument, other)
                    || self.repeats(argument, other) && is_chosen(other)
            };
            if argument.mode != Mode::Required && others.any(is_repeated) {
                chosen.remove(position);
            }
        }
        for rule in self.rules {
            self.obey(rule, &mut chosen);
        }
        chosen
    }

    fn value(&self, attribute: &Attribute) -> &'a Json {
        &self.values[&attribute.name]
    }

    /// Whether `old` is deprecated, and `new` shows what it holds.
    fn is_old_name(&self, old: &Attribute, new: &Attribute) -> bool {
        if old.mirrors.as_ref() == Some(&new.name) {
            return !self.value(new).is_null();
        }
        if !old.has(Flag::Deprecated) || new.has(Flag::Deprecated) || is_blank(new, self.value(new))
        {
            return false;
        }
        let (ours, theirs) = (self.value(old), self.value(new));
        let is_in_list = theirs.as_array().is_some_and(|all| all.contains(ours));
        ours.is_string() && (ours == theirs || is_in_list)
    }

    /// Whether `other` says the same and is the better one to keep, as `team_id` is beside
    /// `team_name`, and `units_map` beside a list of its keys.
    fn repeats(&self, argument: &Attribute, other: &Attribute) -> bool {
        let (ours, theirs) = (self.value(argument), self.value(other));
        if let (Json::Array(items), Json::Object(entries)) = (ours, theirs) {
            let is_key = |item: &Json| item.as_str().is_some_and(|key| entries.contains_key(key));
            return other.name.starts_with(&argument.name)
                && items.len() == entries.len()
                && items.iter().all(is_key);
        }
        stem(&argument.name) == stem(&other.name)
            && (other.mode == Mode::Required || !links::is_id(argument))
            && (self.target)(argument).is_some_and(|object| Some(object) == (self.target)(other))
    }

    fn obey(&self, rule: &Validator, chosen: &mut Vec<&'a Attribute>) {
        use Validator::*;
        let (ExactlyOneOf(names) | AtLeastOneOf(names) | AtMostOneOf(names) | AllOrNoneOf(names)) =
            rule
        else {
            return;
        };
        let is_chosen = |it: &Attribute| chosen.iter().any(|other| other.name == it.name);
        let members = self.attributes.iter();
        let members = members.filter(|it| names.contains(&it.name) && is_argument(it));
        let (set, unset): (Vec<_>, Vec<_>) = members.partition(|it| is_chosen(it));
        let best = |all: &[&'a Attribute]| {
            let rank = |it: &&Attribute| {
                (
                    self.value(it).is_null(),
                    it.has(Flag::Deprecated),
                    !links::is_id(it),
                )
            };
            all.iter().copied().min_by_key(rank)
        };
        match (rule, best(&set)) {
            (ExactlyOneOf(_) | AtLeastOneOf(_), None) => chosen.extend(best(&unset)),
            (ExactlyOneOf(_) | AtMostOneOf(_), Some(kept)) => {
                chosen.retain(|it| it.name == kept.name || !names.contains(&it.name))
            }
            (AllOrNoneOf(_), Some(_)) => chosen.extend(unset),
            _ => {}
        }
    }
}

/// `team`, for `team_id` and `team_name`.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once('_') {
        Some((stem, end)) if links::IDS.contains(&end) || links::HANDLES.contains(&end) => stem,
        _ => name,
    }
}

/// Whether an object that is created without this argument might differ.
fn says_something(spec: &Spec, argument: &Attribute, holder: Shape, siblings: &Json) -> bool {
    let value = &siblings[&argument.name];
    if value.is_null() || is_servers_own(argument, value) {
        return false;
    }
    if let Some(implied) = sources::setting(spec, argument).or(argument.fallback.clone()) {
        return text(value) != Some(implied);
    }
    let shape = holder.child(&argument.name);
    if let Some(default) = default_of(shape) {
        return !same(shape, &default, &Value::from(value));
    }
    if argument.r#type.is_object() && !argument.has(Flag::Variant) {
        let mut inner = spec.attributes_of(&argument.r#type).iter();
        return inner.any(|child| is_argument(child) && says_something(spec, child, shape, value));
    }
    argument.has(Flag::Variant) || !is_blank(argument, value)
}

/// `false` and `0` are not blank, since a default that the document omits may be another value.
fn is_blank(attribute: &Attribute, value: &Json) -> bool {
    match (value, &attribute.r#type) {
        (Json::String(text), Type::DateTime)
            if NO_TIMES.iter().any(|none| text.starts_with(none)) =>
        {
            true
        }
        (Json::String(text), Type::Json) => ["", "null", "{}", "[]", "\"\""].contains(&text.trim()),
        (Json::String(text), _) => text.is_empty(),
        (Json::Number(number), _) => number.as_u64() == Some(0) && links::is_id(attribute),
        (Json::Array(items), _) => items.is_empty(),
        (Json::Object(entries), _) => entries.is_empty(),
        (Json::Bool(_), _) => false,
        (Json::Null, _) => true,
    }
}

/// A request may hold it, but the server made this value, or will change it by itself.
fn is_servers_own(argument: &Attribute, value: &Json) -> bool {
    let is_uuid = |text: &str| text.len() == 36 && text.split('-').count() == 5;
    let is_made = value.is_number() || value.as_str().is_some_and(is_uuid);
    let is_own_id = argument.name == last_word(&argument.name)
        && links::is_id(argument)
        && argument.has(Flag::Stable);
    is_own_id && is_made
        || argument.has(Flag::Volatile) && !links::has_choices(argument) && !value.is_boolean()
}
