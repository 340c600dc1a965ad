use super::pattern::finds;
use crate::duration::parse_timeout;
use crate::value::{Number, Path, Value};

/// A rule for a configured value, checked by `terraform validate`.
///
/// Null and unknown values pass. Numbers are given as decimal text, which keeps them exact.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Validator {
    /// A string or number among these.
    OneOf(&'static [&'static str]),
    /// A whole number.
    Integer,
    /// A number that is at least this.
    AtLeast(&'static str),
    /// A number that is at most this.
    AtMost(&'static str),
    /// A number above this.
    Above(&'static str),
    /// A number below this.
    Below(&'static str),
    /// At least so many characters, elements or entries.
    MinLength(u64),
    /// At most so many characters, elements or entries.
    MaxLength(u64),
    /// A string in which this ECMAScript pattern finds a match. One that would take too long to
    /// check passes.
    Pattern(&'static str),
    /// A string of JSON.
    Json,
    /// A length of time such as `90s` or `1h30m`.
    Duration,
    /// An object with exactly one of these attributes set.
    ExactlyOneOf(&'static [&'static str]),
    /// An object with one or more of these attributes set.
    AtLeastOneOf(&'static [&'static str]),
    /// An object with no two of these attributes set.
    AtMostOneOf(&'static [&'static str]),
    /// An object with all or none of these attributes set.
    AllOrNoneOf(&'static [&'static str]),
    /// A list, set or map whose every element obeys these rules.
    Each(&'static [Validator]),
    /// Any other rule. The error ends the sentence "`name` ...", as in "must be lower case".
    Custom(fn(&Value) -> Result<(), String>),
}

impl Validator {
    /// Reports each broken rule with its place. Values are never quoted, as they may be secret.
    pub(crate) fn check(&self, value: &Value, path: &Path, report: &mut dyn FnMut(&Path, String)) {
        if value.is_null() || value.is_unknown() {
            return;
        }
        if let Self::Each(rules) = self {
            let items = value
                .items()
                .iter()
                .enumerate()
                .map(|(i, item)| (path.index(i), item));
            let entries = value
                .entries()
                .iter()
                .map(|(key, entry)| (path.key(key), entry));
            for (path, element) in items.chain(entries) {
                rules
                    .iter()
                    .for_each(|rule| rule.check(element, &path, report));
            }
        } else if let Some(fault) = self.fault(value) {
            report(path, fault);
        }
    }

    fn fault(&self, value: &Value) -> Option<String> {
        let order = |bound: &str| Some(value.as_number()?.cmp(&bound.parse::<Number>().ok()?));
        let (length, unit) = match value {
            Value::String(text) => (text.chars().count() as u64, "characters"),
            Value::Object(entries) => (entries.len() as u64, "entries"),
            _ => (value.items().len() as u64, "elements"),
        };
        // An unknown attribute may turn out set or not, so the count of set ones is a range.
        let set = |names: &[&str]| {
            let possible = names
                .iter()
                .map(|name| value.get(name))
                .filter(|v| !v.is_null());
            (
                possible.clone().filter(|v| !v.is_unknown()).count(),
                possible.count(),
            )
        };
        let needs = |how_many: &str, names: &[&str]| {
            format!("must set {how_many} of `{}`", names.join("`, `"))
        };
        Some(match *self {
            Self::OneOf(choices) => {
                let text = value.to_text()?;
                if choices.contains(&&*text)
                    || choices.iter().any(|c| order(c).is_some_and(|o| o.is_eq()))
                {
                    return None;
                }
                let quoted: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
                format!("must be one of {}", quoted.join(", "))
            }
            Self::Integer if !value.as_number()?.is_integer() => "must be a whole number".into(),
            Self::AtLeast(bound) if order(bound)?.is_lt() => format!("must be at least {bound}"),
            Self::AtMost(bound) if order(bound)?.is_gt() => format!("must be at most {bound}"),
            Self::Above(bound) if order(bound)?.is_le() => format!("must be above {bound}"),
            Self::Below(bound) if order(bound)?.is_ge() => format!("must be below {bound}"),
            Self::MinLength(min) if length < min => format!("must have at least {min} {unit}"),
            Self::MaxLength(max) if length > max => format!("must have at most {max} {unit}"),
            Self::Pattern(pattern) if !finds(pattern, value.as_str()?)? => {
                format!("must match the pattern {pattern}")
            }
            Self::Json => {
                let error = serde_json::from_str::<serde_json::Value>(value.as_str()?).err()?;
                format!("must be JSON, such as `jsonencode` returns ({error})")
            }
            Self::Duration if parse_timeout(value.as_str()?).is_none() => {
                "must be a length of time, such as \"90s\" or \"1h30m\"".into()
            }
            Self::ExactlyOneOf(names) if set(names).0 > 1 || set(names).1 == 0 => {
                needs("exactly one", names)
            }
            Self::AtLeastOneOf(names) if set(names).1 == 0 => needs("at least one", names),
            Self::AtMostOneOf(names) if set(names).0 > 1 => needs("at most one", names),
            Self::AllOrNoneOf(names) if set(names).0 > 0 && set(names).1 < names.len() => {
                needs("all or none", names)
            }
            Self::Custom(check) => check(value).err()?,
            _ => return None,
        })
    }
}
