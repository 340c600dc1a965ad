//! What a job or an object says of how far it has got.

use serde_json::Value as Json;

use super::answer::signs;
use super::table::{Names, Status};
use super::wire;
use crate::status_words::{self, is_among};

const STATUS_NAMES: [&str; 5] = [
    "status",
    "state",
    "phase",
    "provisioningState",
    "provisioning_state",
];
const DONE: &[&[&str]] = &[
    status_words::FINISHED,
    &[
        "ok",
        "ready",
        "active",
        "available",
        "created",
        "updated",
        "deleted",
    ],
];
const FAILED: &[&[&str]] = &[status_words::FAILED, status_words::ABANDONED];
/// An object is settled in any other status. For example, a machine stays `running`.
const UNDER_WAY: &[&[&str]] = &[
    status_words::NOT_YET,
    status_words::BEING_MADE,
    status_words::BEING_CHANGED,
    &["accepted"],
];

pub const HOLDERS: [&str; 4] = ["job", "task", "operation", "action"];
const HOLDERS_OF_STATUS: [&str; 3] = ["metadata", "status", "properties"];
const MEASURES: [&str; 3] = ["progress", "percent_complete", "percentComplete"];
const REASONS: [&str; 6] = [
    "status_message",
    "statusMessage",
    "status_reason",
    "statusReason",
    "failure_reason",
    "failureReason",
];

pub enum Progress {
    Running,
    Done,
    Failed(String),
    /// A status that says none of these.
    Other,
}

/// What a job or an object says about itself, if anything.
pub fn progress(json: &Json, declared: Option<&Status>) -> Option<Progress> {
    if let Some(declared) = declared {
        return Some(declared_progress(json, declared));
    }
    let has_error = has_error(json);
    match json["done"].as_bool() {
        Some(false) => return Some(Progress::Running),
        Some(true) if has_error => return Some(Progress::Failed("error".into())),
        Some(true) => return Some(Progress::Done),
        None => {}
    }
    let (_, status) = usual_status(json)?;
    let is_in = |lists| is_among(status, lists);
    Some(match status {
        _ if is_in(FAILED) || is_in(DONE) && has_error => Progress::Failed(status.to_owned()),
        _ if is_in(DONE) => Progress::Done,
        _ if is_in(UNDER_WAY) => Progress::Running,
        _ => Progress::Other,
    })
}

fn declared_progress(json: &Json, declared: &Status) -> Progress {
    let status = wire::text(wire::at(json, declared.at)).unwrap_or_default();
    let is_in = |values: Names| values.iter().any(|v| v.eq_ignore_ascii_case(&status));
    if is_in(declared.done) {
        Progress::Done
    } else if is_in(declared.failed) {
        Progress::Failed(status)
    } else if declared.pending.is_empty() || is_in(declared.pending) {
        Progress::Running
    } else {
        Progress::Other
    }
}

/// Some jobs are "done" however they end, and give the error beside that.
pub fn has_error(job: &Json) -> bool {
    signs::reports_failure(&serde_json::json!({ "error": job["error"] }))
}

/// The object that holds the status.
pub fn holder<'a>(json: &'a Json, declared: Option<&Status>) -> &'a Json {
    match declared.and_then(|status| status.at.split_last()) {
        Some((_, path)) => wire::at(json, path),
        None => json,
    }
}

/// The status and any measure of progress, for the log.
pub fn summary(json: &Json, declared: Option<&Status>) -> String {
    let holder = holder(json, declared);
    let status = match declared {
        Some(status) => wire::text(wire::at(json, status.at)),
        None => STATUS_NAMES.iter().find_map(|name| wire::text(&json[name])),
    };
    let measure = MEASURES.iter().find_map(|name| wire::text(&holder[name]));
    let facts: Vec<_> = status.into_iter().chain(measure).collect();
    facts.join(", ")
}

/// Why an object says that it failed.
pub fn reason(json: &Json, declared: Option<&Status>) -> Option<String> {
    let holder = holder(json, declared);
    let stated = REASONS.iter().find_map(|name| holder[name].as_str());
    let sentence = stated.or_else(|| signs::sentence(holder))?;
    Some(sentence.to_owned()).filter(|sentence| !sentence.is_empty())
}

/// Whether an object, or a part of it such as its `metadata`, says that its deletion is under way.
pub fn is_going(json: &Json) -> bool {
    let says_so = |part: &Json| {
        let mut statuses = STATUS_NAMES.iter().filter_map(|name| part[name].as_str());
        statuses.any(|status| is_among(status, &[status_words::BEING_DELETED]))
            || part["deletionTimestamp"].is_string()
    };
    says_so(json) || HOLDERS_OF_STATUS.iter().any(|name| says_so(&json[name]))
}

/// The name and value of an object's status, wherever the document may say that it is.
pub fn usual_status(json: &Json) -> Option<(&'static str, &str)> {
    (STATUS_NAMES.iter()).find_map(|name| Some((*name, json[name].as_str()?)))
}

/// A job's properties, which may be in an envelope of their own.
pub fn job_body(body: &Json) -> &Json {
    let at_top = progress(body, None).map(|_| body);
    let inner = HOLDERS.iter().chain(&["data"]).map(|name| &body[name]);
    at_top
        .or_else(|| {
            inner
                .into_iter()
                .find(|inner| progress(inner, None).is_some())
        })
        .unwrap_or(body)
}

/// Whether a body is a job's report. Any server may answer with a bare status of "error".
pub fn reports_progress(body: &Json) -> bool {
    let job = job_body(body);
    match progress(job, None) {
        Some(Progress::Failed(status)) => {
            !status.eq_ignore_ascii_case("error") || job["done"] == true || !job["id"].is_null()
        }
        other => other.is_some(),
    }
}
