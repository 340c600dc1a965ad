//! Deletes the probe's objects, and learns how a missing one reads.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::comparing::is_blank;
use super::making::Specimen;
use super::subject::{Step, Subject, at};
use super::tap::Exchange;
use super::words::{MISSING, TOMBSTONE};
use super::{refusal, shape, waiting};
use crate::infer::vocabulary::{BEING_DELETED, DELETED_TIME, STATUS};

/// How long a deleted object that still reads is watched, and one that says it is being deleted.
const WHILE_SHOWN: Duration = Duration::from_secs(5);
const WHILE_DELETING: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(250);

/// Learns from a failed read of an object that cannot exist. False if that teaches nothing.
pub fn learn_absence(subject: &mut Subject, step: &Step) -> bool {
    let read = step.last_of(subject.resource().read.as_ref()).cloned();
    // A server may fail on a name of the wrong form, and would fail so on an object that exists.
    let sign = read
        .as_ref()
        .filter(|read| read.status < Some(500))
        .and_then(|read| sign_of_absence(subject, read));
    let Some(sign) = sign.filter(|_| !subject.facts.contains_key("gone")) else {
        return false;
    };
    subject.learn("gone", sign, "an object that does not exist reads so");
    true
}

/// The `gone` line for this answer. An error's status alone would take any other error for a deletion.
fn sign_of_absence(subject: &Subject, read: &Exchange) -> Option<Json> {
    let call = subject
        .resource()
        .read
        .as_ref()
        .filter(|own| own.paging.is_none())?;
    let envelope = &call.response_envelope;
    match read.status? {
        ..300 => is_blank(at(&read.answer, envelope)).then(|| json!({ "empty": true })),
        401 | 403 | 405 | 408 | 429 => None,
        // The words of an outage, taken for a deletion, would later drop live objects from state.
        status => refusal::phrase(&read.answer)
            .filter(|phrase| status < 500 || says_missing(phrase))
            .map(|phrase| json!({ "message": phrase })),
    }
}

fn says_missing(phrase: &str) -> bool {
    let phrase = phrase.to_lowercase();
    MISSING.iter().any(|words| phrase.contains(words))
}

/// Deletes an object, and learns what the engine must know to see that it is gone.
pub fn delete(subject: &mut Subject, specimen: &Specimen) -> Result<(), String> {
    let before = shape::object(subject, &specimen.sight).clone();
    let step = subject.delete(&specimen.sight.object);
    if !step
        .last_of(subject.resource().delete.as_ref())
        .is_some_and(Exchange::is_success)
    {
        return Err(step.error.unwrap_or("it has no delete".into()));
    }
    let (started, mut has_lingered) = (Instant::now(), false);
    loop {
        let sight = subject.look(&specimen.id);
        let is_gone = sight.error.is_none() && sight.state.is_null();
        let sign = sight
            .exchange
            .as_ref()
            .filter(|_| !is_gone)
            .and_then(|read| {
                sign_of_absence(subject, read)
                    .or_else(|| tombstone(&before, shape::object(subject, &sight)))
            });
        if let Some(sign) = &sign {
            subject.learn("gone", sign, "a deleted object reads so");
        }
        if is_gone || sign.is_some() {
            if has_lingered {
                subject.learn(
                    "wait_until_gone",
                    true,
                    "a deleted object can be read for a while",
                );
            }
            subject.reload()?;
            return subject.lab.journal.borrow_mut().remove(specimen.entry);
        }
        let is_deleting =
            waiting::status_among(shape::object(subject, &sight), &[BEING_DELETED]).is_some();
        if let Some(error) = sight.error {
            return Err(error);
        }
        if started.elapsed()
            > if is_deleting {
                WHILE_DELETING
            } else {
                WHILE_SHOWN
            }
        {
            break;
        }
        has_lingered = true;
        std::thread::sleep(PAUSE.max(started.elapsed() / 4));
    }
    // The server has taken the delete, so sending it again on the next run would not help.
    subject.lab.journal.borrow_mut().remove(specimen.entry)?;
    Err("the server accepted its delete, and still shows it".into())
}

/// The property by which a deleted object says so.
fn tombstone(before: &Json, after: &Json) -> Option<Json> {
    let mut changed = after
        .as_object()?
        .iter()
        .filter(|(name, value)| before[*name] != **value);
    changed.find_map(|(name, value)| match value {
        Json::Bool(true) if TOMBSTONE.occurs_in(name) => Some(json!({ "fields": { name: true } })),
        Json::String(text) if STATUS.ends(name) && TOMBSTONE.is(text) => {
            Some(json!({ "fields": { name: text } }))
        }
        Json::String(_) if DELETED_TIME.is(name) && is_blank(&before[name]) => {
            Some(json!({ "when_set": [name] }))
        }
        _ => None,
    })
}
