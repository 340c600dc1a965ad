//! What the usual properties of any object say of its deletion and its age, whatever the tables say.

use serde_json::Value as Json;
use time::OffsetDateTime;

use crate::rest::reconcile::parse_time;
use crate::rest::{answer, progress, wire};
use crate::status_words::{self, is_among};
use crate::text::squash;

/// The words with which an API that keeps an object readable says that it was deleted.
const DELETED: &[&[&str]] = &[
    status_words::DELETED,
    status_words::TERMINATED,
    &["revoked", "canceled", "cancelled"],
];
/// The words for an object that is out of use. They show a deletion only if a delete brought them.
const SET_ASIDE: &[&[&str]] = &[&[
    "archived",
    "closed",
    "deactivated",
    "disabled",
    "expired",
    "inactive",
    "marked_for_deletion",
    "pending_deletion",
    "retired",
    "suspended",
    "trashed",
]];
const IN_USE: &[&[&str]] = &[&["active", "enabled"]];

fn properties(object: &Json) -> impl Iterator<Item = (&str, &Json)> {
    let all = object.as_object().into_iter().flatten();
    all.map(|(name, value)| (name.as_str(), value))
}

/// Whether a whole name is one of `words`, as `is_deleted`, `deleted_at` and `dateDeleted` are.
fn is_named(name: &str, words: &[&[&str]]) -> bool {
    let name = squash(name);
    let prefixes = ["is", "date", "time"].iter();
    let suffixes = ["at", "on", "date", "time", "timestamp"].iter();
    let starts = prefixes.filter_map(|prefix| name.strip_prefix(prefix));
    let ends = suffixes.filter_map(|suffix| name.strip_suffix(suffix));
    (starts.chain(ends).chain([&*name])).any(|word| is_among(word, words))
}

/// The names of the object's status, and of its flags and times, that say one of `words`.
fn saying<'a>(object: &'a Json, words: &'a [&[&str]]) -> impl Iterator<Item = &'a str> {
    let status = progress::usual_status(object).filter(|(_, status)| is_among(status, words));
    let flags = properties(object).filter(|(name, value)| {
        is_named(name, words) && wire::text(value).is_some() && answer::is_set(value)
    });
    (status.map(|(name, _)| name).into_iter()).chain(flags.map(|(name, _)| name))
}

/// The properties of an object that say in plain words that it was deleted.
pub fn of_deletion(object: &Json) -> impl Iterator<Item = &str> {
    saying(object, DELETED).filter(|_| !answer::denies_deletion(object))
}

/// The properties of an object that say that it is out of use.
pub fn of_disuse(object: &Json) -> impl Iterator<Item = &str> {
    let switches =
        properties(object).filter(|(name, value)| **value == false && is_named(name, IN_USE));
    saying(object, SET_ASIDE).chain(switches.map(|(name, _)| name))
}

/// A time as text, or as seconds or milliseconds since 1970.
pub fn time(text: &str) -> Option<OffsetDateTime> {
    let seconds = match text.parse::<i64>() {
        Ok(seconds @ 1_000_000_000..10_000_000_000) => seconds,
        Ok(milliseconds @ 1_000_000_000_000..10_000_000_000_000) => milliseconds / 1000,
        _ => return parse_time(text).filter(|time| time.year() > 1970),
    };
    OffsetDateTime::from_unix_timestamp(seconds).ok()
}

/// The latest time among the properties whose names contain one of `stems`. An earlier one may be
/// about something else, as `account_created_at` is.
pub fn latest_time(
    object: &Json,
    stems: &[&str],
    is_ours: impl Fn(&str) -> bool,
) -> Option<OffsetDateTime> {
    let named = properties(object)
        .filter(|(name, _)| stems.iter().any(|stem| squash(name).contains(stem)) && !is_ours(name));
    named
        .filter_map(|(_, value)| time(&wire::text(value)?))
        .max()
}
