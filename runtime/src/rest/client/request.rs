use http::{HeaderName, HeaderValue};
use http_body_util::Full;
use hyper::body::Bytes;
use serde_json::Value as Json;

use super::body::Payload;
use super::{Response, style, url};
use crate::provider::{DiagnosticKind, Error, Result};
use crate::rest::layout;
use crate::rest::table::{Body, Operation, Parameter, Place, Security};

/// A request to the API. Its methods take plain text and do all the encoding.
#[derive(Clone)]
pub struct Request {
    /// How logs and errors name it: never the URL, which may hold a secret.
    pub(in crate::rest) label: String,
    method: String,
    /// A path below the endpoint until the request is sent, or a whole URL.
    target: String,
    /// What that path is added to, if not the endpoint.
    pub(in crate::rest) server: Option<&'static str>,
    /// Encoded.
    query: Vec<(String, String)>,
    headers: Vec<(String, String)>,
    /// For a link or a redirect, the target of the request whose headers it has inherited.
    pub(super) first_target: Option<String>,
    body: Option<Payload>,
    /// A weak ETag that was kept out of `If-Match`.
    pub(super) weak_tag: Option<String>,
    pub(in crate::rest) security: Option<Security>,
    /// A token to present in place of the provider's own credentials.
    pub(in crate::rest) token: Option<String>,
    /// It makes an object, so its answer is worth waiting for after Ctrl-C.
    pub(in crate::rest) creates: bool,
    /// The engine sends it to read or search, whatever its method.
    pub(in crate::rest) only_reads: bool,
    /// The operation that it was built from, which says what its answer should look like.
    pub(in crate::rest) operation: Option<Operation>,
    /// Whether the client may send it again after a lost answer. If unset, its method decides.
    repeatable: Option<bool>,
}

impl Request {
    /// A request for a fixed path below the endpoint, such as `/orders`.
    pub fn new(method: &str, path: &'static str) -> Self {
        Self::to(method, url::tidy(path), format!("{method} {path}"))
    }

    /// A request for a path whose `{name}` parameters are filled in with `values`.
    ///
    /// It fails for a value that would lead elsewhere even when encoded: `.`, `..` or nothing.
    pub fn with_parameters(
        method: &str,
        template: &'static str,
        values: &[(&str, &str)],
    ) -> Result<Self> {
        let encoded = values
            .iter()
            .map(|(name, value)| (*name, url::encode(value)));
        Self::filled(method, template, &encoded.collect::<Vec<_>>(), None)
    }

    /// The same for values that are encoded.
    ///
    /// The parameter `dotted` may be `.` or `..`, which is then sent encoded. Some servers decode
    /// that before they resolve it, so the caller must make sure of where it leads.
    pub(in crate::rest) fn filled(
        method: &str,
        template: &'static str,
        values: &[(&str, String)],
        dotted: Option<&str>,
    ) -> Result<Self> {
        let mut request = Self::new(method, template);
        let mut segments = Vec::new();
        for pattern in url::plain_template(template).split('/') {
            let mut segment = url::tidy(pattern);
            for (name, value) in values {
                let slot = url::tidy(&format!("{{{name}}}"));
                if segment.contains(&slot) && value.is_empty() {
                    return Err(request.unaddressable(pattern, "is empty"));
                }
                // In OData's `Products('{id}')`, a quote inside the key is doubled.
                segment = segment.replace(
                    &format!("'{slot}'"),
                    &format!("'{}'", value.replace("%27", "%27%27")),
                );
                segment = segment.replace(&slot, value);
            }
            if url::is_dots(&segment) && dotted.is_some_and(|name| pattern == format!("{{{name}}}"))
            {
                segment = segment.replace('.', "%2E");
            }
            if pattern.contains('{') && url::is_dots(&segment) {
                return Err(request.unaddressable(
                    pattern,
                    "is `.` or `..`, which in a URL would refer to another path",
                ));
            }
            if segment.contains('{') {
                return Err(request.unaddressable(pattern, "has no value"));
            }
            segments.push(segment);
        }
        // Some documents tell two operations on one path apart by a fragment.
        request.target = segments
            .join("/")
            .split('#')
            .next()
            .unwrap_or_default()
            .to_owned();
        Ok(request)
    }

    fn unaddressable(&self, pattern: &str, fault: &str) -> Error {
        Error::new(format!("{} cannot be sent", self.label))
            .detail(format!("`{pattern}` in the request's path {fault}."))
    }

    pub(in crate::rest) fn to(method: &str, target: String, label: String) -> Self {
        Self {
            label,
            method: method.to_ascii_uppercase(),
            target,
            server: None,
            query: Vec::new(),
            headers: Vec::new(),
            first_target: None,
            body: None,
            weak_tag: None,
            security: None,
            token: None,
            creates: false,
            only_reads: false,
            operation: None,
            repeatable: None,
        }
    }

    /// The same request without credentials, as a sign-in needs.
    pub fn anonymous(self) -> Self {
        Self {
            security: Some(&[]),
            ..self
        }
    }

    /// The same request, marked as safe to send again although its method does not say so.
    pub fn repeatable(self) -> Self {
        Self {
            repeatable: Some(true),
            ..self
        }
    }

    /// The same request with a JSON body.
    pub fn with_json(self, json: Json) -> Self {
        self.with_body(Body::JSON, json)
    }

    /// The same request with this object as a form body.
    pub fn with_form(self, fields: Json) -> Self {
        self.with_body(Body::Form, fields)
    }

    /// The same request with exactly these bytes as its body.
    pub fn with_bytes(mut self, content_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.set_bytes(content_type, bytes);
        self
    }

    /// Replaces the body, whatever it was, by exactly these bytes.
    pub fn set_bytes(&mut self, content_type: &str, bytes: impl Into<Vec<u8>>) {
        self.body = Some(Payload::Raw(content_type.to_owned(), bytes.into().into()));
    }

    pub(in crate::rest) fn with_body(self, encoding: Body, json: Json) -> Self {
        Self {
            body: Some(Payload::Tree(encoding, json)),
            ..self
        }
    }

    /// The method, in capitals.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The URL with its query. Until the request is being signed, it lacks the endpoint.
    pub fn url(&self) -> String {
        let mut url = self.target.clone();
        for (name, value) in &self.query {
            url.push(if url.contains('?') { '&' } else { '?' });
            url.push_str(&format!("{name}={value}"));
        }
        url
    }

    /// Sets a query parameter, in place of any with that name.
    pub fn set_query(&mut self, name: &str, value: &str) {
        self.query.retain(|(other, _)| url::decode(other) != name);
        // A link from the server brings its own query.
        if let Some((page, query)) = self.target.split_once('?') {
            let other = |pair: &&str| url::decode(pair.split('=').next().unwrap_or(pair)) != name;
            let kept = query.split('&').filter(other).collect::<Vec<_>>().join("&");
            self.target = if kept.is_empty() {
                page.to_owned()
            } else {
                format!("{page}?{kept}")
            };
        }
        self.query.push((url::encode(name), url::encode(value)));
    }

    /// Sets a property of the body. A dot in its name leads into an object.
    pub(in crate::rest) fn set_property(&mut self, name: &str, value: Json) {
        if let Some(body) = self.body_mut() {
            layout::put(body, &Vec::from_iter(name.split('.')), value);
        }
    }

    /// One of the path or the body is left alone, as those are made whole.
    pub(in crate::rest) fn add_parameter(&mut self, parameter: &Parameter, value: &Json) {
        match parameter.place {
            Place::Path | Place::Body => {}
            Place::Query => self.query.extend(style::pairs(parameter, value)),
            Place::Header => self.set_header(parameter.name, &style::text(parameter, value)),
            Place::Cookie => {
                for (name, text) in style::pairs(parameter, value) {
                    self.add_cookie(&name, &text);
                }
            }
        }
    }

    /// A header's value.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, value)| &**value)
    }

    /// Sets a header, in place of any with that name.
    pub fn set_header(&mut self, name: &str, value: &str) {
        self.remove_header(name);
        self.headers.push((name.to_owned(), value.to_owned()));
    }

    pub(super) fn remove_header(&mut self, name: &str) {
        self.headers
            .retain(|(other, _)| !other.eq_ignore_ascii_case(name));
    }

    pub(super) fn clear_headers(&mut self) {
        self.headers.clear();
    }

    pub(in crate::rest) fn add_cookie(&mut self, name: &str, value: &str) {
        use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
        const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b',').add(b';').add(b'\\');
        // An exploded map's keys are the user's text too.
        const UNSAFE_IN_NAME: &AsciiSet = &UNSAFE.add(b'=');
        let name = utf8_percent_encode(name, UNSAFE_IN_NAME);
        let others = self
            .header("cookie")
            .map(|others| format!("{others}; "))
            .unwrap_or_default();
        self.set_header(
            "cookie",
            &format!("{others}{name}={}", utf8_percent_encode(value, UNSAFE)),
        );
    }

    /// The body as JSON, whatever encoding it will be sent in. Raw bytes have none.
    pub fn body_mut(&mut self) -> Option<&mut Json> {
        match self.body.as_mut()? {
            Payload::Tree(_, json) => Some(json),
            Payload::Raw(..) => None,
        }
    }

    /// The body as it will be sent, for signing.
    pub fn body_bytes(&self) -> Vec<u8> {
        // A body that cannot be encoded fails the request when it is sent.
        let encoded = self.encoded_body().ok().flatten();
        encoded.map(|(_, bytes)| bytes.into()).unwrap_or_default()
    }

    /// The content type and the bytes.
    fn encoded_body(&self) -> Result<Option<(String, Bytes)>, String> {
        let parts = self.operation.map_or(&[][..], |operation| operation.parts);
        self.body
            .as_ref()
            .map(|body| body.encode(parts))
            .transpose()
    }

    pub(super) fn resolve(&mut self, endpoint: &str) {
        if url::origin(&self.target).is_none() {
            let slash = if self.target.starts_with('/') {
                ""
            } else {
                "/"
            };
            self.target = format!("{endpoint}{slash}{}", self.target);
        }
    }

    pub(super) fn is_read(&self) -> bool {
        matches!(self.method(), "GET" | "HEAD")
    }

    pub(in crate::rest) fn is_repeatable(&self) -> bool {
        (self.repeatable).unwrap_or(self.is_read() || matches!(self.method(), "PUT" | "DELETE"))
    }

    /// If only its method makes it repeatable, keeps the client from repeating it, and says so.
    pub(in crate::rest) fn leave_repeats_to_caller(&mut self) -> bool {
        let is_by_method = self.repeatable.is_none() && self.is_repeatable();
        self.repeatable.get_or_insert(false);
        is_by_method
    }

    /// Adds to the error of a write that got no answer.
    pub(super) fn note_unknown_outcome(&self, error: Error) -> Error {
        match self.creates || self.repeatable == Some(false) {
            true => error.of_kind(DiagnosticKind::UnknownOutcome),
            false if self.is_read() => error,
            false => error.detail(
                "The request may have taken effect. The next plan will show whether it did.",
            ),
        }
    }

    /// A GET for a link that the server gave in answer to this request. It inherits the headers,
    /// which the client withholds from any origin but that of the first request.
    pub(in crate::rest) fn follow(&self, from: &Response, link: &str) -> Self {
        let target = url::resolve(&from.url, link);
        let mut next = Self::to("GET", target, self.label.clone());
        (next.security, next.operation) = (self.security, self.operation);
        next.server = self.server;
        next.first_target = Some(self.first_target.as_ref().unwrap_or(&self.target).clone());
        next.headers = self.headers.clone();
        next.headers.retain(|(name, _)| {
            let name = name.to_lowercase();
            !name.contains("if-match") && !name.contains("idempotency")
        });
        next
    }

    /// The same for the next page of a list. A link to the path that was just asked keeps the method and the body.
    pub(in crate::rest) fn follow_page(&self, from: &Response, link: &str) -> Self {
        let next = self.follow(from, link);
        match url::without_query(&next.target) == url::without_query(&from.url) {
            true => Self {
                method: self.method.clone(),
                body: self.body.clone(),
                ..next
            },
            false => next,
        }
    }

    pub(super) fn redirected(&self, response: &Response) -> Result<Option<Self>> {
        let Some(location) = response.header("location") else {
            return Ok(None);
        };
        let next = self.follow(response, location);
        match response.status {
            301 | 302 | 303 | 307 | 308 if self.is_read() => Ok(Some(next)),
            // After any other redirect of a write, the write may already have been done.
            307 | 308 | 301 if response.status != 301 || self.method != "POST" => {
                if url::origin(&next.target) != url::origin(&response.url) {
                    return Err(Error::new(format!("{} was redirected to another origin", self.label))
                        .detail("The provider did not follow the redirect, because the request body may hold secrets. If the API has moved, change the provider's endpoint."));
                }
                Ok(Some(Self {
                    target: next.target,
                    query: Vec::new(),
                    ..self.clone()
                }))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn to_http(&self, user_agent: &str) -> Result<http::Request<Full<Bytes>>> {
        let unsendable =
            |detail: String| Error::new(format!("{} cannot be sent", self.label)).detail(detail);
        let (media, bytes) = self.encoded_body().map_err(unsendable)?.unzip();
        let mut sent = http::Request::builder()
            .method(self.method())
            .uri(self.url())
            .body(Full::new(bytes.unwrap_or_default()))
            .map_err(|error| unsendable(error.to_string()))?;
        // Only lists are large enough to gain, and a server that compresses weakens its ETags.
        let is_list = self.operation.is_some_and(|call| call.paging.is_some());
        let content = match &media {
            Some(media) => Some(("content-type", media.as_str())),
            None => {
                matches!(self.method(), "POST" | "PUT" | "PATCH").then_some(("content-length", "0"))
            }
        };
        let defaults = [("user-agent", user_agent), ("accept", "application/json")]
            .into_iter()
            .chain(is_list.then_some(("accept-encoding", "gzip")))
            .chain(content);
        for (name, value) in
            defaults.chain(self.headers.iter().map(|(name, value)| (&**name, &**value)))
        {
            let (Ok(header), Ok(value)) = (
                HeaderName::try_from(name),
                HeaderValue::from_bytes(value.as_bytes()),
            ) else {
                return Err(unsendable(format!(
                    "The header {name:?} has a line break or another character that headers cannot hold."
                )));
            };
            sent.headers_mut().insert(header, value);
        }
        Ok(sent)
    }
}
