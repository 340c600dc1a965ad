//! Secrets that are known only by the name of their field, as another object's are when a server
//! quotes it in a conflict. They are found in JSON, XML, queries and most languages' debug output.

use std::collections::BTreeSet;
use std::ops::Range;

use super::names::{Secrecy, secrecy};
use crate::text::squash;

/// Errors use these names for their own parts, so they count only in what looks like an object.
const PARTS_OF_ERRORS: [&str; 10] = [
    "code", "data", "detail", "details", "headers", "key", "message", "type", "url", "value",
];

/// Servers also key their complaints by the field's name.
const WORDS_OF_COMPLAINT: [&str; 17] = [
    "blank",
    "cannot",
    "empty",
    "expected",
    "expired",
    "field",
    "incorrect",
    "invalid",
    "is",
    "missing",
    "must",
    "needs",
    "not",
    "required",
    "should",
    "too",
    "weak",
];

/// How far to look for the other fields of an object.
const NEIGHBOURHOOD: usize = 512;
const QUOTES: [char; 2] = ['"', '\''];

/// The names that are declared sensitive, without case or separators.
pub struct Fields(BTreeSet<String>);

impl Fields {
    pub const fn new() -> Self {
        Self(BTreeSet::new())
    }

    pub fn add(&mut self, name: &str) {
        self.0.extend(Some(squash(name)).filter(|n| !n.is_empty()));
    }

    pub fn is_secret(&self, name: &str) -> bool {
        self.0.contains(&squash(name)) || secrecy(name) >= Secrecy::Likely
    }

    /// Where `text` gives the value of a secret field.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let (mut found, mut position) = (Vec::new(), 0);
        while let Some(gap) = text[position..].find(is_in_name) {
            let start = position + gap;
            let length = text[start..].find(|c| !is_in_name(c));
            position = length.map_or(text.len(), |length| start + length);
            let (before, name, after) = (&text[..start], &text[start..position], &text[position..]);
            let is_named = self.is_secret(name)
                && !before.ends_with('/')
                && (!PARTS_OF_ERRORS.contains(&&*squash(name)) || is_in_object(before, after));
            if is_named && let Some(span) = value_after(before, after) {
                found.push(position + span.start..position + span.end);
                position += span.end;
            }
        }
        found
    }
}

/// Whether a field has an `id` or a `name` beside it.
fn is_in_object(before: &str, after: &str) -> bool {
    let is_own = |c: &char| !matches!(c, '{' | '}');
    let earlier = before.chars().rev().take(NEIGHBOURHOOD).take_while(is_own);
    let later = after.chars().take(NEIGHBOURHOOD).take_while(is_own);
    let start = before.len() - earlier.map(char::len_utf8).sum::<usize>();
    let end = later.map(char::len_utf8).sum();
    [&before[start..], &after[..end]].iter().any(|part| {
        ["\"id\":", "\"name\":", "'id':", "'name':"]
            .iter()
            .any(|key| part.contains(key))
    })
}

/// The place in `after` of the value that a name is given, if it is given one.
fn value_after(before: &str, after: &str) -> Option<Range<usize>> {
    if before.ends_with('<') {
        let content = after.strip_prefix('>')?;
        let length = content.find('<')?;
        return is_value(&content[..length]).then_some(1..1 + length);
    }
    let is_quoted_name = before.ends_with(QUOTES) && after.starts_with(QUOTES);
    let rest = after[usize::from(is_quoted_name)..].trim_start_matches(' ');
    let spaced = ["=>", "=", ":"]
        .iter()
        .find_map(|separator| rest.strip_prefix(separator))?;
    let value = spaced.trim_start_matches(' ');
    let start = after.len() - value.len();
    match value.chars().next()? {
        '"' | '\'' => {
            let content = quoted(value);
            is_value(content).then_some(start + 1..start + 1 + content.len())
        }
        '{' | '[' => bracketed(value).map(|length| start..start + length),
        _ => {
            let length = value.find(|c: char| c.is_whitespace() || ",;&\"'<)]}\\".contains(c));
            let word = &value[..length.unwrap_or(value.len())];
            // After a bare name, a colon and a space may just as well start a sentence.
            let may_be_prose = !is_quoted_name && rest.starts_with(": ");
            let has_digits = word.contains(|c: char| c.is_ascii_digit());
            let ends_there = !value[word.len()..].starts_with(' ');
            let is_data = !may_be_prose || has_digits && (ends_there || word.len() >= 8);
            (is_data && is_value(word) && !word.starts_with('('))
                .then_some(start..start + word.len())
        }
    }
}

/// What is inside the quotes that `text` starts with.
fn quoted(text: &str) -> &str {
    let (quote, content) = text.split_at(1);
    let mut escaped = false;
    let end = content.find(|c| {
        let closes = !escaped && quote.starts_with(c);
        escaped = !escaped && c == '\\';
        closes
    });
    &content[..end.unwrap_or(content.len())]
}

/// The length of the list or object that `text` starts with, unless it holds complaints.
fn bracketed(text: &str) -> Option<usize> {
    let (mut depth, mut position, mut has_values) = (0, 0, false);
    while let Some(next) = text[position..].chars().next() {
        match next {
            '"' | '\'' => {
                let content = quoted(&text[position..]);
                // Frameworks list a field's complaints, in any language.
                let is_listed_sentence = text.starts_with('[') && is_sentence(content);
                if is_listed_sentence || is_sentence(content) && is_complaint(content) {
                    return None;
                }
                position = text.len().min(position + content.len() + 2);
                has_values |= is_value(content) && !text[position..].starts_with(':');
                continue;
            }
            '{' | '[' => depth += 1,
            '}' | ']' if depth == 1 => return has_values.then_some(position + 1),
            '}' | ']' => depth -= 1,
            other => has_values |= other.is_ascii_digit(),
        }
        position += next.len_utf8();
    }
    has_values.then_some(text.len())
}

fn is_value(text: &str) -> bool {
    let is_literal = ["", "true", "false", "null", "nil", "none"]
        .iter()
        .any(|literal| text.eq_ignore_ascii_case(literal));
    !is_literal && !is_complaint(text)
}

fn is_sentence(text: &str) -> bool {
    text.contains(' ') && !text.starts_with("-----") && text.split(' ').all(|word| word.len() < 32)
}

fn is_complaint(text: &str) -> bool {
    let mut words = text
        .split(' ')
        .map(|word| word.trim_end_matches(['.', ',']));
    (is_sentence(text) || !text.contains(' '))
        && words.any(|word| WORDS_OF_COMPLAINT.contains(&&*word.to_ascii_lowercase()))
}
