//! The text by which the probe recognises an object as its own.

use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// What starts every text that the probe makes up, where there is room for it.
pub const PREFIX: &str = "tfsmithprobe";
const SHORT_PREFIX: &str = "tfs";
/// With no vowel they spell no word, and with no `x` they spell no mask.
const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwz";
const TAG_LENGTH: u64 = 6;

/// [`PREFIX`] and a random tag, which differs for each object.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Marker(String);

impl Marker {
    pub fn random() -> Self {
        let random = RandomState::new();
        let letter = |position| LETTERS[random.hash_one(position) as usize % LETTERS.len()];
        let tag: String = (0..TAG_LENGTH).map(letter).map(char::from).collect();
        Self(format!("{PREFIX}{tag}"))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// The form for names that may not be long.
    pub fn short_text(&self) -> String {
        format!("{SHORT_PREFIX}{}", self.tag())
    }

    /// The random part. Alone, it is too short to prove anything.
    pub fn tag(&self) -> &str {
        self.0.trim_start_matches(PREFIX)
    }

    /// Servers change the case of names.
    pub fn is_in_text(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        text.contains(&self.0) || text.contains(&self.short_text())
    }

    /// Whether the value is a string that holds it.
    pub fn is_in(&self, value: &Json) -> bool {
        value.as_str().is_some_and(|text| self.is_in_text(text))
    }
}

/// Whether the probe made up some text in this value, for any object.
pub fn is_made_up(value: &Json) -> bool {
    value.to_string().to_lowercase().contains(PREFIX)
}
