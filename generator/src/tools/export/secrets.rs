//! Which text is kept out of the files, besides the values of sensitive attributes.

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_mask_text;
use tfsmith_runtime::secret_names::{Secrecy, secrecy};

use crate::infer::vocabulary::AMOUNT;
use crate::spec::{Attribute, Flag, Spec};

/// A shorter secret would turn up in other text by chance.
const SHORTEST: usize = 8;

/// The provider's credentials, and the secrets of one object.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(spec: &Spec, attributes: &[Attribute], state: &Json) -> Self {
        let settings = spec.provider.settings.iter();
        let credentials = settings
            .filter(|setting| setting.attribute.has(Flag::Sensitive))
            .filter_map(|setting| std::env::var(spec.provider.variable(&setting.role)).ok());
        let mut known = credentials.collect();
        collect(spec, attributes, state, &mut known);
        known.retain(|secret| secret.len() >= SHORTEST && !is_mask_text(secret, true));
        Self(known)
    }

    /// Whether `text` holds a secret, or is the mask that the API shows for one.
    pub fn are_in(&self, text: &str) -> bool {
        self.0.iter().any(|secret| text.contains(secret))
            || is_mask_text(text, false)
            || text.contains("PRIVATE KEY-----")
            || assigns_secret(text)
            || text.trim_start().starts_with(['{', '['])
                && text.parse().is_ok_and(|json| has_secret_key(&json))
            || text.contains("://") && text.split_whitespace().any(is_url_with_secret)
    }
}

/// For an entry of a map or of free-form JSON, which no schema describes. If it is a secret, so is
/// every string and number below it.
pub fn is_secret_entry(object: &Json, key: &str) -> bool {
    let value = &object[key];
    // Such as `max_tokens = 4096`.
    let is_amount = value.is_number() && AMOUNT.occurs_in(key);
    (is_secret_name(key) || is_value_of_secret(key, object)) && !is_amount && has_content(value)
}

fn has_content(value: &Json) -> bool {
    match value {
        Json::String(text) => !text.is_empty(),
        Json::Number(_) => true,
        Json::Array(items) => items.iter().any(has_content),
        Json::Object(entries) => entries.values().any(has_content),
        Json::Null | Json::Bool(_) => false,
    }
}

/// As `DB_PASSWORD=...` does, alone or in a script, a command line or a connection string.
fn assigns_secret(text: &str) -> bool {
    let ends_name = |c: char| !c.is_alphanumeric() && !"_-.".contains(c);
    text.match_indices('=').any(|(at, _)| {
        let before = text[..at].trim_end_matches(' ');
        let name = before.rsplit(ends_name).next().unwrap_or_default();
        let value = text[at + 1..].trim_start_matches(' ');
        let has_value = value.starts_with(|c: char| c != '=' && !c.is_whitespace());
        let is_number = value.starts_with(|c: char| c.is_ascii_digit());
        has_value && is_secret_name(name) && !(is_number && AMOUNT.occurs_in(name))
    })
}

fn is_secret_name(name: &str) -> bool {
    secrecy(name) >= Secrecy::Likely
}

/// As `value` is in `{ name = "DB_PASSWORD", value = "..." }`.
pub fn is_value_of_secret(name: &str, object: &Json) -> bool {
    let mut names = ["name", "key"].into_iter();
    name == "value" && names.any(|key| object[key].as_str().is_some_and(is_secret_name))
}

fn has_secret_key(json: &Json) -> bool {
    let is_secret =
        |(key, value): (&String, &Json)| is_secret_entry(json, key) || has_secret_key(value);
    match json {
        Json::Object(entries) => entries.iter().any(is_secret),
        Json::Array(items) => items.iter().any(has_secret_key),
        _ => false,
    }
}

fn is_url_with_secret(word: &str) -> bool {
    url::Url::parse(word.trim_matches(['"', '\'', ','])).is_ok_and(|url| {
        url.password().is_some() || url.query_pairs().any(|(name, _)| is_secret_name(&name))
    })
}

fn collect(spec: &Spec, attributes: &[Attribute], object: &Json, known: &mut Vec<String>) {
    for attribute in attributes {
        let (inner, value) = (
            spec.attributes_of(&attribute.r#type),
            &object[&attribute.name],
        );
        match value {
            Json::String(text) if attribute.has(Flag::Sensitive) => known.push(text.clone()),
            _ if inner.is_empty() => {}
            Json::Object(_) if attribute.r#type.is_object() => collect(spec, inner, value, known),
            Json::Object(all) => all
                .values()
                .for_each(|one| collect(spec, inner, one, known)),
            Json::Array(all) => all.iter().for_each(|one| collect(spec, inner, one, known)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::assigns_secret;

    #[test]
    fn an_assignment_is_secret_by_its_name() {
        for text in [
            "DB_PASSWORD=x",
            "Server=a;Password=x",
            "run --env=API_KEY=x",
        ] {
            assert!(assigns_secret(text), "{text}");
        }
        for text in ["MODE=token", "PASSWORD=\nA=b", "token == 1", "MAX_TOKENS=9"] {
            assert!(!assigns_secret(text), "{text}");
        }
    }
}
