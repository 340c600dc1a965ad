//! Whether and when a failed request is sent again.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::quota::Quota;
use super::{LARGEST_RESPONSE, Request, Response};
use crate::provider::{DiagnosticKind, Error};

/// A try that gave no response.
#[derive(Debug)]
pub enum Failure {
    /// No connection was made, so nothing was sent.
    Unreachable(String),
    /// TLS failed, as it would again.
    Untrusted(String),
    /// The server has no version of TLS, cipher or key that can be used.
    Incompatible(String),
    /// The connection broke soon and with no response, perhaps after the server had acted.
    Broken(String),
    /// The connection broke in the middle of the response, or after a long wait for it.
    Incomplete(String),
    TooLarge,
    /// The body could not be decompressed.
    Unreadable(String),
}

impl Failure {
    pub fn into_error(self, request: &Request) -> Error {
        let error = |what: &str| Error::new(format!("{} {what}", request.label));
        match self {
            Self::Unreachable(cause) => error("could not reach the server")
                .detail(cause)
                .detail("Check the provider's endpoint, and HTTPS_PROXY and NO_PROXY if you use a proxy."),
            Self::Untrusted(cause) => error("could not set up TLS")
                .detail(cause)
                .detail("To trust a private CA or a self-signed certificate, give it as `ca_certificate`; if the server wants a client certificate, set `client_certificate` and `client_key`."),
            Self::Incompatible(cause) => error("could not agree on TLS with the server")
                .detail(cause)
                .detail("The provider needs TLS 1.2 or 1.3, ECDHE with AES-GCM or ChaCha20, and a key that is RSA of 2048 bits or more, ECDSA on P-256 or P-384, or Ed25519. Change the server's settings, or put a proxy that has those in front of it.")
                .detail("A server also ends the handshake if it wants a client certificate: set `client_certificate` and `client_key`."),
            Self::Broken(cause) if request.creates => error("got no complete response").detail(cause).of_kind(DiagnosticKind::Unanswered),
            Self::Broken(cause) | Self::Incomplete(cause) => request.note_unknown_outcome(error("got no complete response").detail(cause)),
            Self::Unreadable(cause) => request.note_unknown_outcome(error("got a response that cannot be read").detail(cause)),
            Self::TooLarge => request.note_unknown_outcome(
                error("got too large a response").detail(format!("The limit is {} MiB.", LARGEST_RESPONSE >> 20)),
            ),
        }
    }
}

pub fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

/// Whether the server may have had too many requests at once.
pub fn is_overload(outcome: &Result<Response, Failure>) -> bool {
    matches!(
        outcome.as_ref().map(Response::status),
        Ok(502..=504) | Err(Failure::Broken(_) | Failure::Incomplete(_) | Failure::Unreachable(_))
    )
}

pub struct Retries {
    repeatable: bool,
    max_retries: Option<u32>,
    tries: u32,
    throttled: u32,
}

impl Retries {
    pub fn new(repeatable: bool, max_retries: Option<u32>) -> Self {
        Self {
            repeatable,
            max_retries,
            tries: 0,
            throttled: 0,
        }
    }

    /// How long to wait before another try; `None` if there is to be none.
    pub fn next_wait(&mut self, outcome: &Result<Response, Failure>) -> Option<Duration> {
        let asked = outcome.as_ref().ok().and_then(asked_wait);
        let (count, most) = match outcome.as_ref().map(Response::status) {
            // In these three cases the server did nothing, so any request can be repeated.
            Ok(429) => (&mut self.throttled, 30),
            // A refusal that names a time is for now only: a rate limit, or a parent that is busy.
            Ok(403 | 409 | 413 | 423) if asked.is_some() => (&mut self.throttled, 60),
            Err(Failure::Unreachable(_)) => (&mut self.tries, 5),
            Ok(408 | 502..=504) | Err(Failure::Broken(_) | Failure::Incomplete(_))
                if self.repeatable =>
            {
                (&mut self.tries, 8)
            }
            // Many APIs answer 500 to a mistake in the request, which no retry mends.
            Ok(500) if self.repeatable => (&mut self.tries, 4),
            _ => return None,
        };
        *count = count.saturating_add(1);
        let count = *count;
        let is_allowed = match self.max_retries {
            Some(most) => self.tries.saturating_add(self.throttled) <= most,
            None => count < most,
        };
        // The jitter spreads out parallel requests that were all told the same time.
        is_allowed.then(|| {
            asked.map_or_else(
                || backoff(count),
                |asked| asked.saturating_add(backoff(count) / 8),
            )
        })
    }
}

/// `Retry-After`, or the time until a rate limit that is used up starts anew.
fn asked_wait(response: &Response) -> Option<Duration> {
    let until_reset = || {
        let quota = Quota::of(response).filter(|_| matches!(response.status(), 403 | 429))?;
        // A 429 with no time that can be awaited is still tried again.
        (quota.remaining == 0 && quota.resets_soon()).then_some(quota.until_reset)
    };
    response.retry_after().or_else(until_reset)
}

/// The pause after `tries` tries: from a fifth of a second up to ten, less up to half at random.
pub fn backoff(tries: u32) -> Duration {
    let full = Duration::from_millis((100 << tries.min(7)).min(10_000));
    full.mul_f64(0.5 + (RandomState::new().hash_one(tries) % 1000) as f64 / 2000.0)
}
