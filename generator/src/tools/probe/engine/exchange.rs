//! One request and its response, and whether the response is a verdict on the request.

use std::time::Instant;

use serde_json::Value as Json;

use super::refusal;
use crate::openapi::normalise::spelled_out_call;
use crate::spec::Operation;
use crate::tools::probe::words::{CIRCUMSTANCE, DUPLICATE};

#[derive(Clone)]
pub struct Exchange {
    pub method: String,
    /// Without the endpoint.
    pub url: String,
    /// It is the resource's read or list, which may be a POST.
    pub is_of_read: bool,
    pub sent_at: Instant,
    /// None if no response came.
    pub status: Option<u16>,
    /// The response's body, as JSON or else as text.
    pub body: Json,
    pub location: Option<String>,
    pub is_web_page: bool,
    /// The body reports an error, whatever the status says.
    pub reports_error: bool,
}

/// What the response to a write says about the request. Only the first two teach anything.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Accepted,
    /// It was refused for what it asks.
    Refused,
    /// It was refused for who asks, when or how much, or the API did not answer.
    None,
}

impl Exchange {
    pub fn new(method: &str, url: String) -> Self {
        Self {
            method: method.to_owned(),
            url,
            is_of_read: false,
            sent_at: Instant::now(),
            status: None,
            body: Json::Null,
            location: None,
            is_web_page: false,
            reports_error: false,
        }
    }

    pub fn is_of(&self, operation: &Operation) -> bool {
        let segments = |url: &'_ str| -> Vec<String> {
            let path = url.split(['?', '#']).next().unwrap_or_default();
            path.split('/').map(str::to_owned).collect()
        };
        let (template, mut actual) = (segments(&spelled_out_call(operation)), segments(&self.url));
        // A parameter that stands for any number of segments takes those that are too many.
        let open = operation.parameters.iter().find(|parameter| {
            parameter
                .pattern
                .as_ref()
                .is_some_and(|pattern| pattern.contains("**"))
        });
        if let Some(at) = open.and_then(|open| {
            template
                .iter()
                .position(|segment| *segment == format!("{{{}}}", open.name))
        }) {
            let extra = actual.len().saturating_sub(template.len());
            actual.drain(at.min(actual.len())..(at + extra).min(actual.len()));
        }
        let fits = |(wanted, found): (&String, &String)| wanted == found || wanted.contains('{');
        self.method == operation.method
            && template.len() == actual.len()
            && template.iter().zip(&actual).all(fits)
    }

    pub fn is_write(&self) -> bool {
        self.method != "GET" && !self.is_of_read
    }

    pub fn is_success(&self) -> bool {
        self.status.is_some_and(|status| status < 400) && !self.is_web_page
    }

    pub fn verdict(&self) -> Verdict {
        match self.status {
            _ if self.is_success() && !self.reports_error => Verdict::Accepted,
            _ if self.is_web_page || refusal::says(&self.body, CIRCUMSTANCE) => Verdict::None,
            Some(200..300 | 400 | 404..=406 | 410 | 412 | 415 | 422 | 428 | 501) => {
                Verdict::Refused
            }
            _ => Verdict::None,
        }
    }

    /// Whether a create was refused because its name is taken.
    pub fn is_duplicate(&self) -> bool {
        let is_conflict = self.status == Some(409) && !refusal::says(&self.body, CIRCUMSTANCE);
        self.verdict() != Verdict::Accepted && (is_conflict || refusal::says(&self.body, DUPLICATE))
    }

    /// Whether another request with other values would fare no better just now.
    pub fn is_outage(&self) -> bool {
        self.is_web_page || matches!(self.status, None | Some(401 | 408 | 429 | 502..=504))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_refusal_of_the_request_itself_is_a_verdict() {
        let is_verdict = |status, message: &str| {
            let exchange = Exchange {
                status: Some(status),
                body: json!({ "message": message }),
                ..Exchange::new("PATCH", "/disks/1".into())
            };
            exchange.verdict() == Verdict::Refused
        };
        assert!(is_verdict(422, "size is immutable"));
        for status in [401, 402, 403, 409, 423, 429, 500, 503] {
            assert!(!is_verdict(status, "size is immutable"), "{status}");
        }
        assert!(!is_verdict(422, "size cannot be changed while it runs"));
        assert!(!is_verdict(400, "size cannot be changed on your plan"));
    }
}
