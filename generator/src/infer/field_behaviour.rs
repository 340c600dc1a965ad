//! The one-word sentences with which a description starts, under Google's AIP-203.

use crate::base::words::Words;

/// "Optional. Input only. Immutable." is the longest such start.
const MOST_MARKS: usize = 3;

pub fn opens_with(description: &str, mark: &Words) -> bool {
    let sentences = description.split_inclusive('.').take(MOST_MARKS);
    let is_short = |sentence: &str| sentence.split_whitespace().nth(2).is_none();
    sentences
        .take_while(|sentence| sentence.ends_with('.') && is_short(sentence))
        .any(|sentence| mark.is(sentence))
}
