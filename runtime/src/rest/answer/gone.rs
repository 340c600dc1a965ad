//! When an answer proves that its object no longer exists, and the line that would make it so.

use serde_json::Value as Json;

use super::body::Body;
use super::{detour, signs};
use crate::provider::{DiagnosticKind, Error};
use crate::rest::reconcile::parse_time;
use crate::rest::table::{Gone, Operation, ResourceTable};
use crate::rest::{Response, wire};

/// The API's own 404 or 410, or an error that the provider's author has said means the same.
pub fn says_gone(response: &Response, signs: &[Gone]) -> bool {
    let is_sign = |sign: &Gone| match sign {
        Gone::Status(status @ (404 | 410)) => response.status() == *status,
        // A firewall's page is not the API's 403.
        Gone::Status(status) => {
            response.status() == *status
                && response.doubt.is_none()
                && !matches!(Body::of(response), Body::Markup(_))
        }
        Gone::Message(text) => !response.is_success() && response.text().contains(text),
        Gone::Refusal(status, text) => {
            response.status() == *status
                && !response.is_success()
                && !matches!(Body::of(response), Body::Markup(_))
                && response.text().contains(text)
        }
        Gone::Field(..) | Gone::Set(_) => doubted_json(response)
            .is_some_and(|body| is_tombstone(&body, std::slice::from_ref(sign))),
        // Only a read shows this, and it asks twice.
        Gone::Blank(_) => false,
        Gone::Empty => doubted_json(response).is_some_and(|body| is_hollow(&body)),
    };
    response.is_missing() || detour(response).is_none() && signs.iter().any(is_sign)
}

/// Whether an object that can still be read is marked as deleted.
pub fn is_tombstone(object: &Json, signs: &[Gone]) -> bool {
    signs.iter().any(|sign| match sign {
        Gone::Field(names, text) => wire::text(wire::at(object, names)).as_deref() == Some(*text),
        Gone::Set(names) => is_set(wire::at(object, names)) && !denies_deletion(object),
        _ => false,
    })
}

/// An object that was restored may keep the time of its deletion.
pub fn denies_deletion(object: &Json) -> bool {
    let names = ["deleted", "is_deleted", "isDeleted"];
    names.iter().any(|name| object[name] == false)
}

/// Some languages write "never" as a zero, or as the first date that they know.
pub fn is_set(mark: &Json) -> bool {
    let text = wire::text(mark).unwrap_or_default();
    match (parse_time(&text), text.parse::<f64>()) {
        (Some(time), _) => (1971..9999).contains(&time.year()),
        (None, Ok(number)) => number > 0.0,
        _ => {
            !matches!(&*text, "" | "false" | "null")
                && !["000", "1970", "9999"]
                    .iter()
                    .any(|year| text.starts_with(year))
        }
    }
}

/// The body of a success that is in doubt. The reader of any other looks for these signs itself.
fn doubted_json(response: &Response) -> Option<Json> {
    let is_doubted = response.doubt.is_some() && (200..300).contains(&response.status());
    match is_doubted.then(|| Body::of(response))? {
        Body::Json(body) => Some(body),
        Body::Empty => Some(Json::Null),
        _ => None,
    }
}

/// Whether a body is blank, or an envelope around nothing.
pub fn is_hollow(body: &Json) -> bool {
    match body {
        Json::Object(properties) => properties.values().all(is_hollow),
        other => wire::is_blank(other),
    }
}

/// Whether a read that gives its object as a list of one gave a list of none.
pub fn matches_nothing(operation: &Operation, response: &Response, body: &Json) -> bool {
    let Some((&"0", path)) = operation.response_envelope.split_last() else {
        return false;
    };
    wire::at(body, path).as_array().is_some_and(Vec::is_empty) && detour(response).is_none()
}

/// The error for an answer that does not show the object, with the line that would settle it.
pub fn advice(error: Error, response: &Response, table: &ResourceTable) -> Error {
    if detour(response).is_some() {
        return error;
    }
    let line = match (response.status(), Body::of(response)) {
        (status @ (404 | 410), _) => format!("statuses: [{status}]"),
        (200..300, Body::Empty) => "empty: true".to_owned(),
        (200..300, Body::Json(body)) if is_hollow(&body) => "empty: true".to_owned(),
        (200..300, Body::Json(_) | Body::Text(_)) => "message: TEXT IN THE BODY".to_owned(),
        _ => return error,
    };
    let error = match response.status() < 300 && signs::turns_away(&response.text()) {
        true => error,
        false => error.of_kind(DiagnosticKind::MaybeGone),
    };
    error.detail(format!(
        "If this is how the API itself shows that a {name} does not exist, the provider's author can say so with `gone: {{ {line} }}` under `resources.{name}` in tfsmith.yaml.",
        name = table.name
    ))
}
