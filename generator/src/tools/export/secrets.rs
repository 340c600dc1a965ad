//! Which text is kept out of the files, besides the values of sensitive attributes.

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_mask_text;
use tfsmith_runtime::secret_names::{Secrecy, secrecy};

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
            || text.trim_start().starts_with(['{', '['])
                && text.parse().is_ok_and(|json| has_secret_key(&json))
            || text.contains("://") && text.split_whitespace().any(is_url_with_secret)
    }
}

/// For an entry of a map or of free-form JSON, which no schema describes.
pub fn is_secret_entry(object: &Json, key: &str) -> bool {
    let is_text = object[key].as_str().is_some_and(|text| !text.is_empty());
    is_text && (is_secret_name(key) || is_value_of_secret(key, object))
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
