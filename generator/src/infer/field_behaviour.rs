//! The one-word sentences with which a description starts, under Google's AIP-203.

use crate::base::words::Words;

/// "Optional. Input only. Immutable." is the longest such start.
const MOST_MARKS: usize = 3;

pub fn opens_with(description: &str, mark: &Words) -> bool {
    let sentences = description.split_inclusive('.').take(MOST_MARKS);
    sentences
        .take_while(|sentence| sentence.ends_with('.') && sentence.split_whitespace().count() <= 2)
        .any(|sentence| mark.is(sentence))
}
