//! What the sentences of a description say that a call does to the object.

use super::family::Op;
use super::fields::field::{Field, Use};
use super::vocabulary::{
    ARTICLE, AUXILIARY, CONTENTS, ERASES, EVERY, GIVEN, KEEPS, MERGES, NEGATION, NULL, OBLIGES,
    OMITS, PRECAUTION, PRONOUN, PROPERTY, REMOVES, Shutdown, UPDATING, WITHOUT, WORKING,
};
use crate::base::names::{singular, snake, snake_text};
use crate::base::words::Words;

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
    let words = snake_text(sentence);
    words.contains(name) && format!("_{words}_").contains(&format!("_{name}_"))
}

/// "All data on the disk is erased", but not "No data is lost".
pub fn tells_of_erasing(sentence: &str) -> bool {
    // In "You must first delete the disk", the call deletes nothing.
    let words = snake_text(sentence);
    let words: Vec<_> = words.split('_').collect();
    let is_task = |pair: &[&str]| OBLIGES.is(pair[0]) && ERASES.is(pair[1]);
    let tasks = words.windows(2).filter(|pair| is_task(pair)).count();
    words.iter().filter(|word| ERASES.occurs_in(word)).count() > tasks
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
    let sentence = snake_text(sentence);
    let words: Vec<_> = sentence.split('_').collect();
    let follows_negation = |fits: &dyn Fn(&str) -> bool| {
        let mut pairs = words.windows(2);
        pairs.any(|pair| NEGATION.is(pair[0]) && fits(pair[1]))
    };
    let is_omitted = OMITS.occurs_in(&sentence) || follows_negation(&|word| GIVEN.is(word));
    is_omitted && !follows_negation(&|word| KEEPS.is(word))
}

/// "Only inactive pets can be updated", "The pet must be deactivated first", "Deactivate the pet
/// before you edit it" or "An active pet cannot be changed". `noun` names the object, since the same
/// may be said of a part of it.
pub fn only_idle_is_updated(sentence: &str, shutdown: &Shutdown, noun: &str) -> bool {
    let (sentence, noun) = (snake_text(sentence), snake(noun));
    let words = sentence
        .split('_')
        .filter(|word| !ARTICLE.is(word) && !AUXILIARY.is(word) || *word == "must");
    let words: Vec<_> = words.collect();
    let is_it = |word: &str| {
        PRONOUN.is(word) || noun.split('_').any(|part| singular(part) == singular(word))
    };
    let is_of_update = words.iter().any(|word| UPDATING.is(word));
    (0..words.len()).any(|start| match words[start..] {
        ["only", state, object, ..] if shutdown.state.is(state) => is_it(object) && is_of_update,
        ["if" | "when" | "while", object, state, ..] if shutdown.state.is(state) => {
            is_it(object) && is_of_update && words.contains(&"only")
        }
        [object, "must", state, ..] => is_it(object) && shutdown.state.is(state),
        [verb, object, "before", ..] => shutdown.verb.is(verb) && is_it(object) && is_of_update,
        [state, object, "cannot", action, ..] => {
            Words(WORKING).is(state) && is_it(object) && UPDATING.is(action)
        }
        _ => false,
    })
}

/// Whether a text says that a list is merged into the server's, and that a null removes from it.
pub fn tells_of_merging<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    let all: Vec<_> = texts.into_iter().flat_map(sentences).collect();
    let merges =
        |text: &&str| MERGES.occurs_in(text) && !NEGATION.occurs_in(text) || tells_of_keeping(text);
    let removes =
        |text: &&str| NULL.occurs_in(text) && REMOVES.occurs_in(text) && !EVERY.occurs_in(text);
    all.iter().any(merges) && all.iter().any(removes)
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
        if MERGES.occurs_in(sentence) && tells_of_merging([update.summary, update.description]) {
            mark(fields, Use::Merged, &is_named);
        }
        if tells_of_erasing(sentence) {
            // In "Changing the image erases the disk", the disk is what is erased.
            let is_cause = |field: &Field| is_named(field) && !CONTENTS.is(&field.word);
            mark(fields, Use::ErasesData, &is_cause);
        }
    }
}
