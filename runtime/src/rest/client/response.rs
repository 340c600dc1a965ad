use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use http::{HeaderMap, StatusCode};
use serde_json::Value as Json;

use crate::provider::{DiagnosticKind, Error, Result, secrets};
use crate::rest::answer::signs;
use crate::rest::wire;

const LONGEST_MESSAGE: usize = 2_000;
/// The largest body from which a message is taken.
const LONGEST_ERROR: usize = 1 << 20;

/// An answer from the API, read to its end.
pub struct Response {
    pub(in crate::rest) label: String,
    /// Where it came from, after any redirects and without credentials.
    pub(in crate::rest) url: String,
    /// The URL that was first asked, if that led to another.
    pub(in crate::rest) redirected_from: Option<String>,
    /// It came from an origin other than the endpoint's.
    pub(in crate::rest) is_elsewhere: bool,
    /// It took so long that it may be a proxy's report of a timeout.
    pub(in crate::rest) is_late: bool,
    /// Why it may not be the API's own answer.
    pub(in crate::rest) doubt: Option<String>,
    pub(super) status: u16,
    /// A hook chose the status, and so has said what the answer means.
    pub(in crate::rest) status_is_set: bool,
    headers: HeaderMap,
    body: Vec<u8>,
    /// What may explain it if it is not the API's, or finds nothing.
    pub(super) advice: Option<String>,
    to_create: bool,
}

impl Response {
    pub(in crate::rest) fn new(
        label: &str,
        to_create: bool,
        head: http::response::Parts,
        body: Vec<u8>,
    ) -> Self {
        Self {
            label: label.to_owned(),
            url: String::new(),
            redirected_from: None,
            is_elsewhere: false,
            is_late: false,
            doubt: None,
            status_is_set: false,
            status: head.status.as_u16(),
            advice: None,
            headers: head.headers,
            body,
            to_create,
        }
    }

    /// The status code.
    pub fn status(&self) -> u16 {
        self.status
    }

    /// Changes the status code, such as to 404 for an object that is gone.
    pub fn set_status(&mut self, status: u16) {
        self.status = status;
        self.status_is_set = true;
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

    /// The body as it came, but decompressed.
    pub fn bytes(&self) -> &[u8] {
        &self.body
    }

    /// The body as UTF-8 text, whatever charset its content type names. Other bytes become U+FFFD.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    /// The body as JSON, whatever its content type says. An empty body is null.
    pub fn json(&self) -> Result<Json> {
        match self.trimmed() {
            [] => Ok(Json::Null),
            body => serde_json::from_slice(body).map_err(|error| self.not_json(&error)),
        }
    }

    /// The body without a byte order mark or surrounding space.
    pub(in crate::rest) fn trimmed(&self) -> &[u8] {
        let unmarked = self.body.strip_prefix(b"\xef\xbb\xbf");
        unmarked.unwrap_or(&self.body).trim_ascii()
    }

    pub(in crate::rest) fn not_json(&self, error: &serde_json::Error) -> Error {
        let media = self.header("content-type").unwrap_or("no content type");
        self.unexpected(&format!(
            "The response body ({media}) is not JSON: {error}."
        ))
    }

    /// Frees the body, once all that is wanted has been taken from it.
    pub(in crate::rest) fn forget_body(&mut self) {
        self.set_bytes(Vec::new());
    }

    /// Replaces the body.
    pub fn set_json(&mut self, json: &Json) {
        self.set_bytes(json.to_string());
    }

    /// Replaces the body by these bytes. Text must be in UTF-8.
    pub fn set_bytes(&mut self, bytes: impl Into<Vec<u8>>) {
        self.body = bytes.into();
    }

    /// This response if it is a success; otherwise an error with the operation, the status and the
    /// server's own message.
    pub fn or_error(self) -> Result<Self> {
        self.error().map_or(Ok(self), Err)
    }

    pub(in crate::rest) fn error(&self) -> Option<Error> {
        if self.is_success() {
            return None;
        }
        if let Some(doubt) = &self.doubt {
            return Some(self.doubted(doubt));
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
        let error = error.of_kind(DiagnosticKind::Refused(self.status));
        Some(match self.status {
            404 | 405 => self.advice.iter().fold(error, Error::detail),
            // A rate limit says nothing of the request or of its object.
            403 if self.retry_after().is_some()
                || self.header("x-ratelimit-remaining") == Some("0") =>
            {
                error.of_kind(DiagnosticKind::Refused(429))
            }
            401 => error.detail(
                "Check the credentials in the provider block or its environment variables.",
            ),
            500.. if self.to_create => error.of_kind(DiagnosticKind::UnknownOutcome),
            _ => error,
        })
    }

    pub(in crate::rest) fn is_success(&self) -> bool {
        self.doubt.is_none() && ((200..300).contains(&self.status) || self.status == 303)
    }

    /// Whether the API itself says that there is nothing at this URL.
    pub(in crate::rest) fn is_missing(&self) -> bool {
        self.doubt.is_none() && matches!(self.status, 404 | 410)
    }

    fn doubted(&self, doubt: &str) -> Error {
        let mut error = (self.advice.iter()).fold(self.unexpected(doubt), Error::detail);
        if let Some(words) = self.quotation() {
            error = error.detail(format!("The response says: {}", shown(&words)));
        }
        error = error.detail(
            "The provider draws no conclusion from this response. Check the provider's endpoint and credentials, and any proxy on the way.",
        );
        match self.to_create && !matches!(self.status, 404 | 410) {
            true => error.of_kind(DiagnosticKind::UnknownOutcome),
            false => error,
        }
    }

    /// The reason that a response in doubt gives. The rest may be anything, secrets included.
    fn quotation(&self) -> Option<String> {
        if wire::has_too_many_values(self.trimmed()) {
            return None;
        }
        signs::sentence(&self.json().ok()?).map(str::to_owned)
    }

    /// The error for a success whose body is not what the document promised. The body is left
    /// out, as nothing says which parts of it are secret.
    pub(in crate::rest) fn unexpected(&self, detail: &str) -> Error {
        let error = Error::new(format!(
            "{} returned {} with something other than its documented response",
            self.label, self.status
        ))
        .detail(detail);
        match str::from_utf8(&self.body) {
            Ok(_) => error,
            Err(fault) => error.detail(format!(
                "Byte {} of the response body is not UTF-8. JSON must be UTF-8, whatever charset its content type names (RFC 8259). The provider's author can convert the body in a hook.",
                fault.valid_up_to() + 1
            )),
        }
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
        if self.body.len() > LONGEST_ERROR {
            return "The server's message is too long to show.".to_owned();
        }
        let text = match self.json() {
            Ok(Json::Null) => "The server gave no message.".to_owned(),
            Ok(json) => describe(&json),
            Err(_) => self.text().into_owned(),
        };
        shown(&text)
    }
}

/// The server's words, fit to print.
fn shown(text: &str) -> String {
    // Redact first: cutting a secret in two would hide it from redaction.
    let text = secrets::redact(text.trim());
    text.chars()
        .filter(|c| !c.is_control() || *c == '\n')
        .take(LONGEST_MESSAGE)
        .collect()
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
