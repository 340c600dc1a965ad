use std::time::{Duration, SystemTime};

use http::{HeaderMap, StatusCode};
use serde_json::Value as Json;

use super::Request;
use super::request::UNKNOWN_CREATE;
use crate::provider::{Error, Result, secrets};
use crate::rest::wire;

const LONGEST_MESSAGE: usize = 2_000;

/// An answer from the API, read to its end.
pub struct Response {
    pub(in crate::rest) label: String,
    /// Where it came from, after any redirects and without credentials.
    pub(in crate::rest) url: String,
    pub(super) status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
    to_create: bool,
}

impl Response {
    pub(super) fn new(request: &Request, head: http::response::Parts, body: Vec<u8>) -> Self {
        Self {
            label: request.label.clone(),
            url: String::new(),
            status: head.status.as_u16(),
            headers: head.headers,
            body,
            to_create: request.creates,
        }
    }

    /// The status code.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// Changes the status code, such as to 404 for an object that is gone.
    pub fn set_status(&mut self, status: u16) {
        self.status = status;
    }

    /// A header's first value.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers(name).next()
    }

    /// All of a header's values.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.headers
            .get_all(name)
            .into_iter()
            .filter_map(|value| str::from_utf8(value.as_bytes()).ok())
    }

    /// The body as it came.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as JSON, whatever its content type says. An empty body is null.
    pub fn json(&self) -> Result<Json> {
        let body = self
            .body
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(&self.body)
            .trim_ascii();
        if body.is_empty() {
            return Ok(Json::Null);
        }
        serde_json::from_slice(body).map_err(|error| {
            let media = self.header("content-type").unwrap_or("no content type");
            self.unexpected(&format!("Its body ({media}) is not JSON: {error}."))
        })
    }

    /// Replaces the body.
    pub fn set_json(&mut self, json: &Json) {
        self.body = json.to_string().into();
    }

    /// This response if it is a success; otherwise an error with the operation, the status and the
    /// server's own message.
    pub fn or_error(self) -> Result<Self> {
        if self.is_success() {
            return Ok(self);
        }
        let reason = StatusCode::from_u16(self.status)
            .ok()
            .and_then(|status| status.canonical_reason());
        let summary = format!(
            "{} failed with {} {}",
            self.label,
            self.status,
            reason.unwrap_or_default()
        );
        let error = Error::new(summary.trim_end()).detail(self.message());
        Err(match self.status {
            401 => error.detail(
                "Check the credentials in the provider block or its environment variables.",
            ),
            500.. if self.to_create => error.detail(UNKNOWN_CREATE),
            _ => error,
        })
    }

    pub(in crate::rest) fn is_success(&self) -> bool {
        (200..300).contains(&self.status) || self.status == 303
    }

    /// The error for a success whose body is not what the document promised. The body is left
    /// out, as nothing says which parts of it are secret.
    pub(in crate::rest) fn unexpected(&self, detail: &str) -> Error {
        Error::new(format!(
            "{} answered {} with something other than its documented response",
            self.label, self.status
        ))
        .detail(detail)
    }

    pub(in crate::rest) fn retry_after(&self) -> Option<Duration> {
        let text = self.header("retry-after")?.trim();
        match text.parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => Some(
                httpdate::parse_http_date(text)
                    .ok()?
                    .duration_since(SystemTime::now())
                    .unwrap_or_default(),
            ),
        }
    }

    pub(in crate::rest) fn message(&self) -> String {
        let text = match self.json() {
            Ok(Json::Null) => "The server gave no message.".to_owned(),
            Ok(json) => describe(&json),
            Err(_) => String::from_utf8_lossy(&self.body).into_owned(),
        };
        // Redact first: cutting a secret in two would hide it from redaction.
        let text = secrets::redact(text.trim());
        text.chars()
            .filter(|c| !c.is_control() || *c == '\n')
            .take(LONGEST_MESSAGE)
            .collect()
    }
}

/// The sentence in an error body, followed by the body if there is more to it.
fn describe(json: &Json) -> String {
    const PLACES: [&[&str]; 7] = [
        &[],
        &["message"],
        &["error", "message"],
        &["error_description"],
        &["detail"],
        &["error"],
        &["title"],
    ];
    match PLACES
        .iter()
        .find_map(|place| wire::at(json, place).as_str())
    {
        Some(sentence) if json.to_string().len() < sentence.len() + 32 => sentence.to_owned(),
        Some(sentence) => format!("{sentence}\n\n{json}"),
        None => json.to_string(),
    }
}
