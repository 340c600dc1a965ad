//! The signs in a response that an object no longer exists.

use serde_json::{Value as Json, json};
use tfsmith_runtime::rest::judgement::is_blank;

use crate::infer::vocabulary::{DELETED_TIME, STATUS};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::Exchange;
use crate::tools::probe::engine::json::{at, properties, status_among};
use crate::tools::probe::engine::refusal;
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::values::harmless::is_argument;
use crate::tools::probe::words::{ARCHIVE, CIRCUMSTANCE, ERASED};

/// Whether a read that the engine fails on says that the object does not exist.
pub fn is_missing(driver: &Driver, snapshot: &Snapshot) -> bool {
    (snapshot.read.as_ref()).is_some_and(|read| sign_of_absence(driver, read).is_some())
}

/// The `gone` line for a read. An error must say that the object is missing, and counts only with
/// its status: the words of an outage would later drop live objects from state.
pub fn sign_of_absence(driver: &Driver, read: &Exchange) -> Option<Json> {
    let call = driver
        .resource()
        .read
        .as_ref()
        .filter(|_| !driver.is_searched())?;
    match read.status? {
        _ if read.is_web_page || refusal::says(&read.body, CIRCUMSTANCE) => None,
        ..300 if is_blank(at(&read.body, &call.response_envelope)) && !read.reports_error => {
            Some(json!({ "empty": true }))
        }
        ..300 if !read.reports_error => None,
        status @ (..300 | 400 | 409 | 422 | 500) => {
            let message =
                refusal::phrase_of_absence(&read.body, |word| driver.context.has_word(word))?;
            Some(json!({ "message": message, "message_status": status }))
        }
        _ => None,
    }
}

/// The output by which a deleted object says so. An argument cannot serve: a user may set it.
pub fn tombstone(driver: &Driver, before: &Json, after: &Json) -> Option<Json> {
    let is_output = |name: &str| {
        driver
            .attribute_shown_as(name)
            .is_none_or(|found| !is_argument(found))
    };
    let is_sign = |word: &str| ERASED.occurs_in(word) || ARCHIVE.occurs_in(word);
    let mut changed =
        properties(after).filter(|(name, value)| before[*name] != **value && is_output(name));
    changed.find_map(|(name, value)| match value {
        Json::Bool(true) if is_sign(name) => Some(json!({ "fields": { name: true } })),
        Json::String(text) if STATUS.ends(name) && (ERASED.is(text) || ARCHIVE.is(text)) => {
            Some(json!({ "fields": { name: text } }))
        }
        Json::String(_) if DELETED_TIME.is(name) && is_blank(&before[name]) => {
            Some(json!({ "when_set": [name] }))
        }
        _ => None,
    })
}

/// Whether an object that can still be read says that it is deleted for good.
pub fn is_erased(object: &Json) -> bool {
    let is_marked = |(name, value): (&String, &Json)| {
        *value == true && ERASED.occurs_in(name) || DELETED_TIME.is(name) && !is_blank(value)
    };
    properties(object).any(is_marked) || status_among(object, &[ERASED]).is_some()
}
