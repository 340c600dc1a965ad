//! What the sentences of a description say that a call does to the object.

use super::family::Op;
use super::fields::field::{Field, Use};
use super::vocabulary::{
    CONTENTS, ERASES, GIVEN, KEEPS, NEGATION, OMITS, PRECAUTION, PROPERTY, WITHOUT,
};
use crate::base::names::snake;

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(['.', ';'])
        .filter(|sentence| !sentence.is_empty())
}

/// The sentences of an operation's summary and description.
pub fn sentences_of<'d>(operation: Op<'d>) -> impl Iterator<Item = &'d str> {
    sentences(operation.summary).chain(sentences(operation.description))
}

/// Whether a sentence has all the words of a name in snake_case, in a row.
pub fn mentions(sentence: &str, name: &str) -> bool {
    format!("_{}_", snake(sentence)).contains(&format!("_{name}_"))
}

/// "All data on the disk is erased", but not "No data is lost".
pub fn tells_of_erasing(sentence: &str) -> bool {
    ERASES.occurs_in(sentence)
        && CONTENTS.occurs_in(sentence)
        && !NEGATION.occurs_in(sentence)
        && !WITHOUT.occurs_in(sentence)
        && !PRECAUTION.occurs_in(sentence)
}

/// "Omit it to keep the current one", or "It is unchanged if it is not given".
pub fn tells_of_keeping(sentence: &str) -> bool {
    if !KEEPS.occurs_in(sentence) {
        return false;
    }
    let sentence = snake(sentence);
    let words: Vec<_> = sentence.split('_').collect();
    let follows_negation = |fits: &dyn Fn(&str) -> bool| {
        let mut pairs = words.windows(2);
        pairs.any(|pair| NEGATION.is(pair[0]) && fits(pair[1]))
    };
    let is_omitted = OMITS.occurs_in(&sentence) || follows_negation(&|word| GIVEN.is(word));
    is_omitted && !follows_negation(&|word| KEEPS.is(word))
}

/// Marks the fields about which the update's own description says one of these things.
pub fn mark_described(update: Op, fields: &mut [Field]) {
    fn mark(fields: &mut [Field], part: Use, is_meant: &dyn Fn(&Field) -> bool) {
        for field in fields {
            if is_meant(field) {
                field.uses.push(part);
            }
            mark(&mut field.children, part, is_meant);
        }
    }
    for sentence in sentences_of(update) {
        let is_named = |field: &Field| mentions(sentence, &field.word);
        if tells_of_keeping(sentence) {
            let is_general = PROPERTY.occurs_in(sentence) && !fields.iter().any(is_named);
            mark(fields, Use::KeptIfOmitted, &|field| {
                is_general || is_named(field)
            });
        }
        if tells_of_erasing(sentence) {
            // In "Changing the image erases the disk", the disk is what is erased.
            let is_cause = |field: &Field| is_named(field) && !CONTENTS.is(&field.word);
            mark(fields, Use::ErasesData, &is_cause);
        }
    }
}
