//! Signs in the document that a create can overwrite, or return, something that is already there.

use super::bulk;
use super::family::Op;
use super::operations::intent::says;
use super::prose::{sentences, sentences_of};
use super::vocabulary::{
    CHANGES, CONDITIONAL, CREATES, EVERY, EXISTING, EXISTS, NEGATION, OVERWRITES, REFUSAL,
    REPLACES, RETURNS, SETS, UPSERT, WITHOUT,
};
use crate::base::words::Words;
use crate::openapi::normalise::{Api, Method};

/// A PUT; a POST that is called "create or update"; or one that says what it does to a namesake.
pub fn may_overwrite(create: Op) -> bool {
    // In "create a status update", the path shows that the word is a noun.
    let is_verb = |word: &'static &'static str| {
        let word = Words(std::slice::from_ref(word));
        says(create, &word) && !word.occurs_in(create.path)
    };
    let also_changes = CHANGES.0.iter().chain(REPLACES.0).any(is_verb);
    create.method == Method::Put
        || says(create, &UPSERT)
        || says(create, &CREATES) && also_changes
        || sentences_of(create).any(tells_of_namesake)
        || is_ok_if_existing(create)
}

/// "If it already exists, it is updated", or "Creates one or updates an existing one".
fn tells_of_namesake(sentence: &str) -> bool {
    let has = |words: &Words| words.occurs_in(sentence);
    let meets_one = has(&EXISTS) && (has(&OVERWRITES) || has(&RETURNS))
        || has(&EXISTING) && has(&CONDITIONAL) && has(&OVERWRITES);
    // "No existing items are replaced", but not "If no such item exists, it is created, or else replaced".
    let is_denied = has(&NEGATION)
        || sentence
            .split_whitespace()
            .next()
            .is_some_and(|word| WITHOUT.is(word));
    meets_one && !has(&REFUSAL) && !is_denied
}

/// Whether the create answers 201 for a new object, and 200 for one that it found or changed.
pub fn is_ok_if_existing(create: Op) -> bool {
    let described = create.node["responses"]["200"]["description"].as_str();
    let tells_of_existing = |sentence: &str| {
        let mut signs = [&EXISTS, &EXISTING, &OVERWRITES].into_iter();
        signs.any(|words| words.occurs_in(sentence))
    };
    create.answers("201") && sentences(described.unwrap_or_default()).any(tells_of_existing)
}

/// A write that takes a list of objects, and is a PUT or is said to replace those that are there.
pub fn replaces_collection<'d>(api: &Api<'d>, create: Op<'d>) -> bool {
    let tells_of_replacing = |sentence: &str| {
        let has = |words: &Words| words.occurs_in(sentence);
        (has(&REPLACES) || has(&OVERWRITES) || has(&SETS)) && has(&EVERY) && !has(&NEGATION)
    };
    let is_said = says(create, &REPLACES) && !says(create, &CREATES)
        || sentences_of(create).any(tells_of_replacing);
    (is_said || create.method == Method::Put)
        && create.route.own_parameter().is_none()
        && bulk::takes_many(api, create)
}
