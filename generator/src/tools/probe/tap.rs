//! Sits between the engine and the network. It reports each exchange, and is the one place that
//! limits how many requests are sent, how fast, and of which kind.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value as Json;
use tfsmith_runtime::rest::{Call, Hooks, Request, Response, Stage};
use tfsmith_runtime::{Error, async_trait};

use crate::spec::Operation;

/// Set by Ctrl-C. Only cleaning up goes on after it.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// One request of the engine's, and its answer.
#[derive(Clone, Default)]
pub struct Exchange {
    pub method: String,
    /// Without the endpoint and the query.
    pub path: String,
    /// None if no answer came.
    pub status: Option<u16>,
    /// As JSON, or else as text.
    pub answer: Json,
    pub location: Option<String>,
}

/// The requests that may be sent.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Allowed {
    #[default]
    Reads,
    /// Also a create, and no write to what it seems to have made.
    Create,
    Writes,
}

/// Changes the body of an update, to ask what the engine never would.
pub type Edit = Box<dyn Fn(&mut Json) + Send>;

/// Takes the exchanges so far, and the one that is about to be made.
pub type Enough = Box<dyn Fn(&[Exchange], &Exchange) -> bool + Send>;

#[derive(Default)]
pub struct State {
    pub allowed: Allowed,
    /// Neither Ctrl-C nor the cap stops these requests.
    pub is_cleaning: bool,
    /// With the operation that it is for.
    pub edit: Option<(Operation, Edit)>,
    /// Query parameters that each request gets, to ask for a page of one item.
    pub sizes: Vec<String>,
    /// Whether a step that has made these exchanges has shown enough, and is to be stopped.
    pub enough: Option<Enough>,
    pub exchanges: Vec<Exchange>,
    pub sent: usize,
    /// An answer came that was no refusal of the credentials.
    is_reached: bool,
    most: usize,
    gap: Duration,
    last: Option<Instant>,
}

#[derive(Clone)]
pub struct Tap(Arc<Mutex<State>>);

impl Tap {
    pub fn new(per_second: u32, most: usize) -> Self {
        Self(Arc::new(Mutex::new(State {
            most,
            gap: Duration::from_secs(1) / per_second.max(1),
            ..State::default()
        })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why no more experiments may be made.
    pub fn halt(&self) -> Option<&'static str> {
        let state = self.state();
        match INTERRUPTED.load(Ordering::SeqCst) {
            true => Some("the probe was interrupted"),
            false => (state.sent >= state.most).then_some("the probe reached --max-requests"),
        }
    }

    pub fn has_failed_to_reach(&self) -> bool {
        let state = self.state();
        state.sent > 0 && !state.is_reached
    }

    fn admit(&self, stage: Stage, request: &mut Request) -> Result<(), &'static str> {
        let halt = self.halt();
        let mut state = self.state();
        if let Some(reason) = halt.filter(|_| !state.is_cleaning) {
            return Err(reason);
        }
        let is_allowed = request.method() == "GET"
            || state.allowed == Allowed::Writes
            || state.allowed == Allowed::Create && stage == Stage::Create;
        if !is_allowed {
            return Err("the probe does not write to an object until it knows that to be its own");
        }
        let url = request.url();
        let exchange = Exchange {
            method: request.method().to_owned(),
            path: url.split('?').next().unwrap_or_default().to_owned(),
            status: None,
            answer: Json::Null,
            location: None,
        };
        if (state.enough.as_ref()).is_some_and(|enough| enough(&state.exchanges, &exchange)) {
            return Err("the probe has seen enough");
        }
        for name in &state.sizes {
            request.set_query(name, "1");
        }
        if let Some((_, edit)) = state
            .edit
            .as_ref()
            .filter(|(update, _)| exchange.is_of(update))
        {
            request.body_mut().into_iter().for_each(edit);
        }
        // The probe makes one request at a time, so nothing else waits for this thread.
        std::thread::sleep(state.last.map_or(Duration::ZERO, |last| {
            state.gap.saturating_sub(last.elapsed())
        }));
        state.last = Some(Instant::now());
        state.sent += 1;
        state.exchanges.push(exchange);
        Ok(())
    }
}

#[async_trait]
impl Hooks for Tap {
    type Model = ();

    async fn before_request(
        &self,
        call: &Call<'_, ()>,
        request: &mut Request,
    ) -> tfsmith_runtime::Result<()> {
        self.admit(call.stage, request).map_err(Error::new)
    }

    async fn after_response(
        &self,
        _: &Call<'_, ()>,
        response: &mut Response,
    ) -> tfsmith_runtime::Result<()> {
        let mut state = self.state();
        state.is_reached |= response.status() != 401;
        if let Some(exchange) = state.exchanges.last_mut() {
            let text = || String::from_utf8_lossy(response.bytes()).into();
            exchange.status = Some(response.status());
            exchange.answer = response.json().unwrap_or_else(|_| text());
            exchange.location = response.header("location").map(str::to_owned);
        }
        Ok(())
    }
}

impl Exchange {
    pub fn is_of(&self, operation: &Operation) -> bool {
        let template = operation.path.split(['?', '#']).next().unwrap_or_default();
        let (wanted, own) = (template.split('/'), self.path.split('/'));
        self.method == operation.method
            && wanted.clone().count() == own.clone().count()
            && wanted
                .zip(own)
                .all(|(wanted, own)| wanted == own || wanted.contains('{'))
    }

    pub fn is_success(&self) -> bool {
        self.status.is_some_and(|status| status < 400)
    }

    /// Refused for what it asks, and not for who asks or when.
    pub fn is_rejected(&self) -> bool {
        matches!(self.status, Some(400..500)) && !matches!(self.status, Some(401 | 408 | 429))
    }

    pub fn is_refused(&self) -> bool {
        self.status.is_some_and(|status| status >= 400)
    }
}
