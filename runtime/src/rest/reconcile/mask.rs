//! Which text hides a value, and which only has asterisks in it.

use super::memory::Memory;
use super::shape::Shape;
use crate::provider::secrets::names::{Secrecy, secrecy};
use crate::value::Value;

const MARKS: [&str; 4] = ["***", "•••", "xxxx", "redacted"];
const STAND_INS: [&str; 6] = [
    "secret",
    "hidden",
    "masked",
    "filtered",
    "encrypted",
    "sensitive",
];
/// A shorter row of asterisks is as likely to be a rating or a rule.
const SHORTEST_ROW: usize = 6;

fn has_mark(text: &str) -> bool {
    let text = text.to_lowercase();
    MARKS.iter().any(|mark| text.contains(mark))
}

/// Whether this is a mask, given that it stands where a secret or a value of ours should be.
pub fn looks_masked(value: &Value) -> bool {
    value.as_str().is_some_and(has_mark)
}

/// Whether anything in `value` looks masked.
pub fn holds_mark(value: &Value) -> bool {
    let mut parts = value.items().iter().chain(value.entries().values());
    looks_masked(value) || parts.any(holds_mark)
}

/// Absent or masked: the server is not saying.
pub fn is_withheld(value: &Value) -> bool {
    value.is_null() || looks_masked(value)
}

/// Whether this is a mask, although it may stand in the place of someone else's text.
pub fn is_mask(shape: Shape, value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| is_mask_text(text, shape.sensitive))
}

pub fn is_mask_text(text: &str, is_secret: bool) -> bool {
    has_mark(text) && (is_secret || is_nothing_else(text) || has_masked_password(text))
        || is_secret && is_stand_in(text)
}

/// As in `sk-...a1b2`, `<secret>` and `$encrypted$`.
fn is_stand_in(text: &str) -> bool {
    let word = text.trim_matches(['<', '>', '[', ']', '(', ')', '$']);
    let is_wrapped = word.len() + 2 == text.len()
        && STAND_INS
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known));
    is_wrapped || (text.contains("...") || text.contains('…')) && !text.contains(' ')
}

/// As in `********` and `[REDACTED]`.
fn is_nothing_else(text: &str) -> bool {
    let word = text.trim_matches(|c: char| c.is_ascii_punctuation());
    word.len() < text.len() && word.eq_ignore_ascii_case("redacted")
        || text.chars().count() >= SHORTEST_ROW && text.chars().all(|c| matches!(c, '*' | '•'))
}

/// As in `postgres://ann:***@db`.
fn has_masked_password(text: &str) -> bool {
    text.split_once("://")
        .and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'))
        .is_some_and(|(login, _)| has_mark(login))
}

/// For a key or a property that no schema describes.
pub fn names_secret(name: &str) -> bool {
    secrecy(name) >= Secrecy::Possible
}

/// `shape`, taken for a secret's if the server has been seen to hide its value.
pub fn guarded(shape: Shape, memory: &Memory) -> Shape {
    Shape {
        sensitive: shape.sensitive || memory.may_be_masked(),
        ..shape
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_is_a_mask_only_in_the_place_of_a_secret() {
        for text in [
            "*** Staff only ***",
            "***",
            "*****",
            "XXXXL",
            "redacted",
            "Names are redacted.",
            "https://example.com/xxxx@2x.png",
        ] {
            assert!(!is_mask_text(text, false), "{text}");
            assert!(is_mask_text(text, true), "{text}");
        }
        for text in ["********", "••••••", "[REDACTED]", "amqp://ann:***@mq/a"] {
            assert!(is_mask_text(text, false), "{text}");
        }
        for text in ["sk-...a1b2", "<secret>", "$encrypted$", "[FILTERED]"] {
            assert!(
                is_mask_text(text, true) && !is_mask_text(text, false),
                "{text}"
            );
        }
        assert!(!is_mask_text("kestrel", true) && !is_mask_text("secret", true));
    }
}
