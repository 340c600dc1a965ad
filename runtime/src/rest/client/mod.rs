//! HTTP for the engine and for hooks: authentication, retries, redirects and limits.

mod auth;
mod body;
mod coding;
mod connect;
mod form;
pub(super) mod multipart;
mod pace;
mod precondition;
mod provider_hooks;
mod quota;
mod request;
mod response;
pub(super) mod retry;
mod servers;
pub(super) mod style;
pub(super) mod url;

use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use tokio::time::Instant;

pub use auth::Credential;
pub use pace::Pace;
pub use provider_hooks::ProviderHooks;
pub use request::Request;
pub use response::Response;

use super::settings::Settings;
use super::table::ProviderTable;
use crate::provider::{Context, Error, Result};
use pace::Turn;
use quota::Quota;
use retry::{Failure, Retries};

pub(super) const LARGEST_RESPONSE: usize = 64 << 20;
const MOST_REDIRECTS: usize = 10;
/// How long after Ctrl-C the answer to a create is still awaited, so that its id is not lost.
const LAST_ANSWER: Duration = Duration::from_secs(8);
/// A request that has waited longer for its turn gets a fresh token and signature.
const STALE_CREDENTIALS: Duration = Duration::from_secs(60);
/// A request that fails later than this may have met a proxy's timeout, behind which the API works on.
const PROMPT_FAILURE: Duration = Duration::from_secs(10);
pub(super) const WRITE_TIMEOUT: Duration = Duration::from_secs(20 * 60);
pub(super) const READ_TIMEOUT: Duration = Duration::from_secs(5 * 60);

/// The configured connection to the API, shared by all resources.
pub struct Api {
    table: &'static ProviderTable,
    pub(super) settings: Settings,
    hooks: Arc<dyn ProviderHooks>,
    user_agent: String,
    http: connect::Http,
    session: auth::Session,
    pace: Arc<Pace>,
    /// What replaces each usual limit on retries.
    pub(super) max_retries: Option<u32>,
}

impl Api {
    pub(super) fn new(
        table: &'static ProviderTable,
        version: &str,
        settings: Settings,
        hooks: Arc<dyn ProviderHooks>,
        pace: Arc<Pace>,
    ) -> Result<Self> {
        pace.limit(
            settings.limit("requests_per_second")?,
            (settings.limit("max_concurrent_requests")?).map(|most| most as usize),
        );
        let max_retries = settings.limit("max_retries")?.map(|most| most as u32);
        let http = connect::Http::new(&settings)?;
        let user_agent = format!("terraform-provider-{}/{version}", table.name);
        Ok(Self {
            table,
            settings,
            hooks,
            user_agent,
            http,
            session: auth::Session::default(),
            pace,
            max_retries,
        })
    }

    /// A client for one call from Terraform, with five minutes to do its work.
    pub fn client<'a>(&'a self, context: &'a Context) -> Client<'a> {
        Client {
            api: self,
            context,
            deadline: Instant::now(),
            limit: Duration::ZERO,
            signing_in: false,
        }
        .with_timeout(READ_TIMEOUT)
    }
}

/// The provider's authenticated client, which stops at a deadline or at Ctrl-C.
#[derive(Clone, Copy)]
pub struct Client<'a> {
    pub(super) api: &'a Api,
    context: &'a Context,
    deadline: Instant,
    limit: Duration,
    /// Requests made to get a credential must not themselves wait for one.
    signing_in: bool,
}

impl<'a> Client<'a> {
    /// The same client with `limit` from now to do its work.
    pub fn with_timeout(self, limit: Duration) -> Self {
        let limit = limit.min(Duration::from_secs(365 * 24 * 3600));
        Self {
            deadline: Instant::now() + limit,
            limit,
            ..self
        }
    }

    /// The call from Terraform that this client serves.
    pub fn context(&self) -> &'a Context {
        self.context
    }

    /// The provider block, with the environment's values where it is silent.
    pub fn settings(&self) -> &'a crate::Value {
        self.api.settings.all()
    }

    /// Sends a request, and fails unless the answer is a success.
    pub async fn send(&self, request: Request) -> Result<Response> {
        self.exchange(request).await?.or_error()
    }

    /// Sends a request and returns the answer, whatever its status.
    ///
    /// It retries where that is safe and follows redirects. Credentials go only to the API's own
    /// origin.
    pub async fn exchange(&self, mut request: Request) -> Result<Response> {
        request.resolve(&self.api.base(&request)?);
        let mut first_url = None;
        for _ in 0..MOST_REDIRECTS {
            let mut response = self.with_preconditions(&mut request).await?;
            let Some(next) = request.redirected(&response)? else {
                response.is_elsewhere = !self.api.is_own(&request, &response.url)?;
                response.advice = self.api.base_path_advice(&request);
                response.redirected_from = first_url;
                return Ok(response);
            };
            first_url.get_or_insert(response.url);
            request = next;
        }
        Err(Error::new(format!(
            "{} was redirected more than {MOST_REDIRECTS} times",
            request.label
        )))
    }

    /// Waits, unless the deadline or Ctrl-C comes first. `awaited` ends "Timed out waiting for".
    pub async fn pause(&self, length: Duration, awaited: &str) -> Result<()> {
        if length >= self.deadline.saturating_duration_since(Instant::now()) {
            return Err(self.timed_out(awaited));
        }
        tokio::select! {
            () = tokio::time::sleep(length) => Ok(()),
            () = self.context.stopped() => Err(interrupted(awaited)),
        }
    }

    fn timed_out(&self, awaited: &str) -> Error {
        Error::new(format!("Timed out waiting for {awaited}")).detail(format!(
            "The limit was {:?}. A resource's `timeouts` block changes the limit.",
            self.limit
        ))
    }

    async fn with_retries(&self, request: &Request) -> Result<Response> {
        let mut retries = Retries::new(request.is_repeatable(), self.api.max_retries);
        let (mut renewed, mut was_stale) = (false, false);
        loop {
            let mut attempt = request.clone();
            if self.api.has_left_its_origin(request)? {
                attempt.clear_headers();
            }
            // Signing in sends requests too, so it cannot be done while holding a turn.
            let presented = self.authenticate(&mut attempt).await?;
            let signed = Instant::now();
            let turn = self.turn(request).await?;
            if signed.elapsed() > STALE_CREDENTIALS && !std::mem::replace(&mut was_stale, true) {
                continue;
            }
            let outcome = self.attempt(&attempt).await?.map(|mut response| {
                response.url = request.url();
                response
            });
            // The limits and the load of another server, such as one for tokens, are not the API's.
            let is_api = self.api.is_own(request, &request.url())?;
            let quota = outcome.as_ref().ok().filter(|_| is_api).and_then(Quota::of);
            turn.end(quota, is_api && retry::is_overload(&outcome));
            if outcome.as_ref().is_ok_and(|r| r.status == 401)
                && !renewed
                && self.renew(presented).await
            {
                renewed = true;
                continue;
            }
            let wait = retries.next_wait(&outcome);
            let in_time =
                |wait: &Duration| *wait < self.deadline.saturating_duration_since(Instant::now());
            match wait.filter(in_time) {
                Some(wait) => {
                    self.pause(wait, &format!("a retry of {}", request.label))
                        .await?
                }
                None => return outcome.map_err(|failure| failure.into_error(request)),
            }
        }
    }

    async fn turn(&self, request: &Request) -> Result<Turn<'a>> {
        let awaited = || format!("the turn of {}", request.label);
        tokio::select! {
            biased;
            turn = self.api.pace.turn() => Ok(turn),
            () = self.context.stopped() => Err(interrupted(&awaited())),
            () = tokio::time::sleep_until(self.deadline) => Err(self.timed_out(&awaited()).detail(
                "The request was not sent. It was held back by the provider's limits on requests, or by the API's rate limit.",
            )),
        }
    }

    /// One try. The outer error is final; the inner one may be worth another.
    async fn attempt(&self, request: &Request) -> Result<Result<Response, Failure>> {
        let Request { label, .. } = request;
        let is_harmless = request.is_read() || request.only_reads || self.signing_in;
        if self.context.is_read_only() && !is_harmless {
            return Err(Error::new(format!("{label} was not sent"))
                .detail("It may change something, and `tfsmith export` only reads."));
        }
        let awaited = format!("the response to {label}");
        let sent = request.to_http(&self.api.user_agent)?;
        tokio::select! {
            biased;
            () = self.context.stopped() => return Err(interrupted("the chance to send a request")),
            () = std::future::ready(()) => {}
        }
        let stopped = async {
            self.context.stopped().await;
            if request.creates {
                tokio::time::sleep(LAST_ANSWER).await;
            }
        };
        let started = Instant::now();
        let outcome = tokio::select! {
            outcome = self.transfer(request, sent) => outcome,
            () = tokio::time::sleep_until(self.deadline) => return Err(request.note_unknown_outcome(self.timed_out(&awaited))),
            () = stopped => return Err(request.note_unknown_outcome(interrupted(&awaited))),
        };
        match &outcome {
            Ok(response) => log::debug!("{label}: {} in {:?}", response.status, started.elapsed()),
            Err(failure) => log::debug!("{label}: {failure:?}"),
        }
        let is_late = started.elapsed() > PROMPT_FAILURE;
        Ok(match outcome {
            Ok(mut response) => {
                response.is_late = is_late;
                Ok(response)
            }
            Err(Failure::Broken(cause)) if is_late => Err(Failure::Incomplete(cause)),
            Err(failure) => Err(failure),
        })
    }

    async fn transfer(
        &self,
        request: &Request,
        sent: http::Request<Full<hyper::body::Bytes>>,
    ) -> Result<Response, Failure> {
        let (head, body) = self.api.http.send(sent).await?.into_parts();
        if hyper::body::Body::size_hint(&body).lower() > LARGEST_RESPONSE as u64 {
            return Err(Failure::TooLarge);
        }
        let body = Limited::new(body, LARGEST_RESPONSE)
            .collect()
            .await
            .map_err(|error| match error.is::<LengthLimitError>() {
                true => Failure::TooLarge,
                false => Failure::Incomplete(retry::causes(&*error)),
            })?;
        let body = coding::decompress(&head.headers, body.to_bytes().into())?;
        Ok(Response::new(&request.label, request.creates, head, body))
    }
}

fn interrupted(awaited: &str) -> Error {
    Error::new(format!("Interrupted while waiting for {awaited}"))
}
