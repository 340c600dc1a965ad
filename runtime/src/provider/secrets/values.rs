//! Secrets that are known by their value.
//!
//! The shorter a value, the likelier it is to turn up in a message by chance, and the more its
//! surroundings must say before it is hidden.

use std::collections::BTreeSet;
use std::ops::Range;

use http::StatusCode;

use super::fields::Fields;
use super::readings::from_base64;
use crate::value::Value;

/// A shorter secret is hidden only in quotes, or after the name of a secret field.
const SHORTEST_AS_WORD: usize = 3;
/// A shorter secret is hidden only where it stands as a word.
const SHORTEST_INSIDE_WORDS: usize = 6;
/// The least of a secret's start or end that is recognised beside an ellipsis.
const SHORTEST_FRAGMENT: usize = 8;
/// The least length at which one line of a key or certificate is a secret by itself.
const SHORTEST_LINE: usize = 16;
const ELLIPSES: [&str; 3] = ["...", "…", "***"];

pub struct Values(BTreeSet<String>);

impl Values {
    pub const fn new() -> Self {
        Self(BTreeSet::new())
    }

    pub fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        if secret.is_empty() || !self.0.insert(secret.to_owned()) {
            return;
        }
        let lines = secret.lines().map(str::trim);
        let lines = lines.filter(|line| line.len() >= SHORTEST_LINE && !line.starts_with("-----"));
        self.0.extend(lines.map(str::to_owned));
        self.0.extend(number_spellings(secret));
        let decoded = from_base64(secret).map(|text| text.trim().to_owned());
        self.0
            .extend(decoded.filter(|text| text.len() >= SHORTEST_INSIDE_WORDS));
    }

    pub fn add_all(&mut self, value: &Value, fields: &Fields) {
        self.add_parts(value, true, fields);
    }

    /// A sensitive map or document holds plain settings beside its secrets, so a part of one is
    /// `certain` only under a secret's name.
    fn add_parts(&mut self, value: &Value, certain: bool, fields: &Fields) {
        match value {
            Value::Dynamic(typed) => self.add_parts(&typed.1, certain, fields),
            Value::String(_) | Value::Number(_) => {
                let text = value.to_text().unwrap_or_default();
                if certain || !is_commonplace(text.trim()) {
                    self.add(&text);
                }
                if text.trim_start().starts_with(['{', '[', '"'])
                    && let Ok(json) = serde_json::from_str::<serde_json::Value>(&text)
                {
                    self.add_parts(&Value::from(&json), json.is_string(), fields);
                }
            }
            _ => {}
        }
        for item in value.items() {
            self.add_parts(item, certain, fields);
        }
        for (key, entry) in value.entries() {
            self.add_parts(entry, fields.is_secret(key), fields);
            // The token in `Bearer TOKEN` or `session=TOKEN; theme=dark` may be quoted alone.
            let pieces = entry.as_str().unwrap_or_default().split("; ");
            for (_, token) in pieces.filter_map(|piece| piece.split_once([' ', '='])) {
                if token.len() >= SHORTEST_INSIDE_WORDS && !token.contains(' ') {
                    self.add(token);
                }
            }
        }
    }

    /// Where `text` holds one of the secrets.
    pub fn find(&self, text: &str, fields: &Fields) -> Vec<Range<usize>> {
        let lower = text.to_ascii_lowercase();
        let is_cut = ELLIPSES.iter().any(|ellipsis| text.contains(ellipsis));
        let mut found = Vec::new();
        for secret in &self.0 {
            // Servers change the case of what they quote, but `Password` must not hide the word.
            let in_any_case = secret.len() >= SHORTEST_FRAGMENT
                && secret.len() <= text.len()
                && !secret.chars().all(char::is_alphabetic);
            let (within, sought) = match in_any_case {
                true => (&*lower, &secret.to_ascii_lowercase()),
                false => (text, secret),
            };
            let spans = within.match_indices(sought);
            let spans = spans.map(|(start, _)| start..start + secret.len());
            found.extend(spans.filter(|span| is_meant(text, span, fields)));
            if is_cut {
                found.extend(fragments(text, secret));
            }
        }
        found
    }
}

/// Whether a secret at `span` is there as itself, and not by chance.
fn is_meant(text: &str, span: &Range<usize>, fields: &Fields) -> bool {
    let (before, secret, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let touches = |test: fn(char) -> bool| before.ends_with(test) || after.starts_with(test);
    if secret.len() < SHORTEST_AS_WORD {
        let is_quoted = |quote| before.ends_with(quote) && after.starts_with(quote);
        let previous_word = before.trim_end().rsplit(' ').next().unwrap_or_default();
        !touches(char::is_alphanumeric)
            && (['"', '\'', '`'].into_iter().any(is_quoted) || fields.is_secret(previous_word))
    } else if secret.bytes().all(|byte| byte.is_ascii_digit()) {
        let status = secret.parse::<StatusCode>().ok();
        let reason = status.and_then(|status| status.canonical_reason());
        let is_status = reason.is_some_and(|reason| after.trim_start().starts_with(reason));
        !is_status && !touches(|c| c.is_ascii_digit())
    } else {
        secret.len() >= SHORTEST_INSIDE_WORDS || !touches(char::is_alphanumeric)
    }
}

/// Where `text` has the start of `secret` before an ellipsis, or its end after one.
fn fragments(text: &str, secret: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (Some((head, _)), Some((tail, _))) = (
        secret.char_indices().nth(SHORTEST_FRAGMENT),
        secret.char_indices().nth_back(SHORTEST_FRAGMENT - 1),
    ) else {
        return found;
    };
    for (start, _) in text.match_indices(&secret[..head]) {
        let end = start + shared_length(text[start..].chars(), secret.chars());
        if ELLIPSES.iter().any(|mark| text[end..].starts_with(mark)) {
            found.push(start..end);
        }
    }
    for (start, last) in text.match_indices(&secret[tail..]) {
        let end = start + last.len();
        let start = end - shared_length(text[..end].chars().rev(), secret.chars().rev());
        if ELLIPSES.iter().any(|mark| text[..start].ends_with(mark)) {
            found.push(start..end);
        }
    }
    found
}

fn shared_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    let shared = one.zip(other).take_while(|(a, b)| a == b);
    shared.map(|(character, _)| character.len_utf8()).sum()
}

/// A whole number with its thousands apart, and as languages print a float.
fn number_spellings(secret: &str) -> Vec<String> {
    if !(4..40).contains(&secret.len()) || !secret.bytes().all(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    let mut grouped = secret.to_owned();
    for index in (1..secret.len()).rev().skip(2).step_by(3) {
        grouped.insert(index, ',');
    }
    let (first, rest) = (&secret[..1], secret[1..].trim_end_matches('0'));
    let point = if rest.is_empty() { "" } else { "." };
    let power = secret.len() - 1;
    vec![
        grouped,
        format!("{first}{point}{rest}e+{power:02}"),
        format!("{first}{point}{rest}e{power}"),
    ]
}

/// A setting that protects nothing, and that messages are full of.
fn is_commonplace(text: &str) -> bool {
    let is_small_number = text.len() <= 5 && text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_literal = ["true", "false", "null", "none"].contains(&&*text.to_ascii_lowercase());
    let is_media_type = text.starts_with("application/") || text.starts_with("text/");
    text.len() <= SHORTEST_AS_WORD || is_small_number || is_literal || is_media_type
}
