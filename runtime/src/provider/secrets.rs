//! The secrets that this process has seen, kept so that no log line or diagnostic repeats one.
//!
//! Servers quote requests in their errors, so leaving secrets out of our own messages is not enough.

use std::collections::BTreeSet;
use std::sync::{PoisonError, RwLock};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::schema::Schema;
use crate::value::Value;

/// Everything but RFC 3986's unreserved characters.
pub(crate) const URL_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// A shorter secret is hidden only where it stands as a word, or it would garble all other text.
const SHORTEST_INSIDE_WORDS: usize = 6;

static SECRETS: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());

pub(crate) fn conceal(secret: &str) {
    let secret = secret.trim();
    if secret.is_empty() {
        return;
    }
    let json = serde_json::Value::from(secret).to_string();
    let json = &json[1..json.len() - 1];
    let ascii_json = json.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    let url = utf8_percent_encode(secret, URL_COMPONENT).to_string();
    let form = url.replace("%20", "+");
    let spellings = [
        secret.to_owned(),
        json.to_owned(),
        ascii_json.collect(),
        url,
        form,
    ];
    SECRETS
        .write()
        .unwrap_or_else(PoisonError::into_inner)
        .extend(spellings);
}

/// Conceals every string in a value, and in the JSON that a string holds.
pub(crate) fn conceal_value(value: &Value) {
    if let Value::String(text) = value {
        conceal(text);
        if let Ok(json) = serde_json::from_str::<serde_json::Value>(text) {
            conceal_value(&Value::from(&json));
        }
    }
    value
        .items()
        .iter()
        .chain(value.entries().values())
        .for_each(conceal_value);
}

pub(crate) fn conceal_sensitive(schema: &Schema, object: &Value) {
    schema.walk(object, &mut |attribute, value, _| {
        if attribute.sensitive {
            conceal_value(value);
        }
    });
}

pub(crate) fn redact(text: &str) -> String {
    let mut hidden = vec![false; text.len()];
    for secret in SECRETS
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .iter()
    {
        for (start, _) in text.match_indices(secret) {
            let end = start + secret.len();
            let inside_word = text[..start].ends_with(char::is_alphanumeric)
                || text[end..].starts_with(char::is_alphanumeric);
            if secret.len() >= SHORTEST_INSIDE_WORDS || !inside_word {
                hidden[start..end].fill(true);
            }
        }
    }
    let mut redacted = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        if !hidden[index] {
            redacted.push(character);
        } else if index == 0 || !hidden[index - 1] {
            redacted.push_str("(sensitive)");
        }
    }
    redacted
}
