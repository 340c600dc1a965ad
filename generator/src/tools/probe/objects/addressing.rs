//! Whether a write to an object's id is sure to reach the object that a read of that id shows.

use serde_json::Value as Json;

use super::ownership::{Evidence, Precedent, evidence};
use crate::base::names::snake;
use crate::infer::vocabulary::{ID, NUMBER};
use crate::resolve::resolver::decision::Risk;
use crate::spec::{Operation, Source, plain_text};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::json::{at, properties};
use crate::tools::probe::engine::results::{Snapshot, Step};
use crate::tools::probe::failure::{Attempt, Failure};
use crate::tools::probe::journal::Entry;
use crate::tools::probe::words::words_of;

/// Fails if a write might reach another object. That is so where the object has two numbers, and
/// either no URL has been seen to take its key, or a write is described as taking the other.
pub fn check(driver: &Driver, entry: &Entry, snapshot: &Snapshot) -> Attempt<()> {
    if let Some(reason) = &entry.barred {
        return Err(Failure::unproved(reason));
    }
    let resource = driver.resource();
    let is_guess = driver.is_searched() && driver.doubts(Risk::GuessedKey).next().is_some();
    let takes = |call: &Option<Operation>, name: &str| {
        let described = call.as_ref().and_then(|call| {
            let operation = driver.context.operation(call)?;
            let name = operation.route.own_parameter()?;
            operation.parameters.iter().find(|found| found.name == name)
        });
        described.is_some_and(|parameter| words_of(parameter.description).contains(&snake(name)))
    };
    let is_given_key = |write: &Operation| {
        let key = Source::Attribute(resource.key.clone());
        write.parameters.iter().any(|bound| bound.source == key)
    };
    let is_taken_by_write = |rival: &str| {
        let mut writes = [&resource.update, &resource.delete].into_iter();
        !driver.is_searched()
            && !takes(&resource.read, rival)
            && writes.any(|write| takes(write, rival) && write.as_ref().is_some_and(is_given_key))
    };
    let mut rivals = rival_numbers(&snapshot.shown, driver.key_in(&snapshot.shown)).into_iter();
    match rivals.find(|rival| is_guess || is_taken_by_write(rival)) {
        Some(rival) => Err(Failure::unproved(format!(
            "a write may identify the object by `{rival}` in place of its key, so no write is safe; set `key` or `parameters` in tfsmith.yaml"
        ))),
        None => Ok(()),
    }
}

/// Bars writes to a new object whose key is another number of an object that was listed before.
pub fn check_against_list(
    driver: &Driver,
    entry: &Entry,
    precedent: &Precedent,
    snapshot: &Snapshot,
) -> Attempt<()> {
    let key = driver.key_in(&snapshot.shown);
    let mut rivals = rival_numbers(&snapshot.shown, key).into_iter();
    match rivals.find(|rival| precedent.was_listed(std::slice::from_ref(rival), key)) {
        Some(rival) => Err(bar(
            driver,
            entry,
            &format!(
                "another object's `{rival}` equals this object's key, {key}, so a write might change that other object"
            ),
        )),
        None => Ok(()),
    }
}

/// Bars further writes if an update left the object as it was, and answered with another.
pub fn check_answer(
    driver: &Driver,
    entry: &Entry,
    step: &Step,
    [before, after]: [&Snapshot; 2],
) -> Attempt<()> {
    let update = driver.resource().update.as_ref();
    let Some((update, sent)) = update.zip(step.last_of(update)) else {
        return Ok(());
    };
    let answer = at(&sent.body, &update.response_envelope);
    let [ours, answered] = [&after.shown, answer].map(|object| driver.key_in(object));
    // A job has an id too, but not the object's name.
    let is_object = evidence(entry, answer) != Evidence::None
        || properties(&after.shown).all(|(name, _)| answer.get(name).is_some());
    let is_another = answer.is_object()
        && !ours.is_null()
        && !answered.is_null()
        && plain_text(ours) != plain_text(answered);
    match sent.is_success() && is_object && is_another && before.state == after.state {
        true => Err(bar(
            driver,
            entry,
            &format!(
                "the update returned another object, {answered}, which may have been changed in place of this one"
            ),
        )),
        false => Ok(()),
    }
}

/// Forbids any later write to the entry's object, in this run or another.
pub fn bar(driver: &Driver, entry: &Entry, reason: &str) -> Failure {
    let saved = driver.context.journal().bar(&entry.marker, reason);
    saved.map_or_else(Failure::from, |()| Failure::unproved(reason))
}

/// The properties with another number than `key` that could identify the object.
pub fn rival_numbers<'a>(object: &'a Json, key: &Json) -> Vec<&'a String> {
    let is_rival = |(name, other): &(&String, &Json)| {
        (ID.is(name) || NUMBER.is(name) || snake(name) == "iid")
            && key.is_number()
            && other.is_number()
            && *other != key
    };
    let rivals = properties(object).filter(is_rival);
    rivals.map(|(name, _)| name).collect()
}
