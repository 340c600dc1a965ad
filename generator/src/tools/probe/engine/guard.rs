//! Sits between the engine and the network. It records each exchange, and stops any request that
//! the step at hand may not send.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::{is_web_page, reports_error};
use tfsmith_runtime::rest::{Call, Client, Hooks, ProviderHooks, Request, Response, Stage};
use tfsmith_runtime::{Error, Result, async_trait};

use super::exchange::{Exchange, Verdict};
use super::json::status_among;
use super::limits::{Limits, lock};
use super::switches::Switch;
use crate::infer::vocabulary::{BEING_CHANGED, BEING_DELETED, BEING_MADE};
use crate::spec::Operation;

/// How long reads may go unchanged after a 202, and while the object says that work is under way.
pub const PATIENCE_WHEN_ACCEPTED: Duration = Duration::from_secs(60);
pub const PATIENCE_WHEN_BUSY: Duration = Duration::from_secs(600);

/// How long a wait goes on before the user is told of it, and then told again.
const FIRST_NOTICE: Duration = Duration::from_secs(10);
const NEXT_NOTICE: Duration = Duration::from_secs(30);

/// The writes that a step may send.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Writes {
    #[default]
    None,
    /// The create, and no write to what it seems to have made.
    Create,
    All,
}

/// Changes the body of a request, to ask what the engine never would.
pub type Edit = Box<dyn Fn(&mut Json) + Send>;

/// The rules for one call of the engine.
#[derive(Default)]
pub struct Rules {
    pub writes: Writes,
    /// How long a read after a write may give the same response before the call is stopped. The
    /// engine would wait for minutes. With zero, no read is repeated.
    pub patience: Duration,
    /// The resource has a status to wait for, whose values the guard may not know.
    pub awaits_status: bool,
    /// With the operation that it is for.
    pub edit: Option<(Operation, Edit)>,
    /// Query parameters that each request gets with the value 1, to ask for a page of one item.
    pub page_sizes: Vec<String>,
    pub switches: Vec<Switch>,
    pub most_requests: Option<usize>,
}

#[derive(Default)]
struct State {
    rules: Rules,
    exchanges: Vec<Exchange>,
    sent: usize,
    is_disturbed: bool,
    /// The request at hand was admitted before its first try.
    is_admitted: bool,
    is_writing: bool,
    is_essential: bool,
    wait: Option<Wait>,
}

/// The time since the last write.
struct Wait {
    method: String,
    since: Instant,
    next_notice: Duration,
}

/// The guard of one resource's requests, which are sent one at a time.
#[derive(Clone)]
pub struct RequestGuard {
    limits: Arc<Limits>,
    resource: String,
    state: Arc<Mutex<State>>,
}

impl RequestGuard {
    pub fn new(limits: Arc<Limits>, resource: &str) -> Self {
        Self {
            limits,
            resource: resource.into(),
            state: Arc::default(),
        }
    }

    /// Runs one call of the engine, and gives its exchanges beside its result.
    pub fn watch<T>(&self, rules: Rules, call: impl FnOnce() -> T) -> (T, Vec<Exchange>) {
        lock(&self.state).rules = rules;
        let result = call();
        let mut state = lock(&self.state);
        self.end_write(&mut state);
        state.rules = Rules::default();
        let exchanges = std::mem::take(&mut state.exchanges);
        let is_disturbance = |exchange: &Exchange| {
            let is_answer = exchange.is_success() && !exchange.is_write();
            !is_answer && exchange.verdict() == Verdict::None && !exchange.is_duplicate()
        };
        state.is_disturbed |= exchanges.iter().any(is_disturbance);
        (result, exchanges)
    }

    /// Runs `work`, whose requests neither Ctrl-C nor the cap may stop.
    pub fn essential<T>(&self, work: impl FnOnce() -> T) -> T {
        lock(&self.state).is_essential = true;
        let result = work();
        lock(&self.state).is_essential = false;
        result
    }

    /// How many requests were sent, retries and polls included.
    pub fn sent(&self) -> usize {
        lock(&self.state).sent
    }

    /// Whether some request got no verdict, so that an experiment may have been lost.
    pub fn is_disturbed(&self) -> bool {
        lock(&self.state).is_disturbed
    }

    fn end_write(&self, state: &mut State) {
        if std::mem::take(&mut state.is_writing) {
            self.limits.end_write();
        }
    }

    fn admit(&self, stage: Stage, request: &mut Request) -> Result<(), &'static str> {
        let state = &mut *lock(&self.state);
        self.end_write(state);
        for name in &state.rules.page_sizes {
            request.set_query(name, "1");
        }
        let (rules, url) = (&state.rules, request.url());
        let exchange = Exchange {
            is_of_read: stage == Stage::Read,
            ..Exchange::new(request.method(), url)
        };
        let may_write = match rules.writes {
            Writes::None => false,
            Writes::Create => stage == Stage::Create,
            Writes::All => true,
        };
        if exchange.is_write() && !may_write {
            return Err(
                "the probe does not write to an object until it has proved that the object is its own",
            );
        }
        if (rules.most_requests).is_some_and(|most| state.exchanges.len() >= most) {
            return Err("the list is longer than the probe reads");
        }
        if !exchange.is_write() && is_stalled(rules, &state.exchanges, &exchange) {
            return Err("reads after the write never showed the write's result");
        }
        if let Some((operation, edit)) = &rules.edit
            && exchange.is_of(operation)
        {
            request.body_mut().into_iter().for_each(edit);
        }
        if exchange.is_write() {
            let switches = rules.switches.iter();
            for switch in switches.filter(|switch| exchange.is_of(&switch.write)) {
                request.set_query(&switch.name, &switch.value.to_string());
            }
            self.limits.begin_write();
            state.is_writing = true;
            state.wait = Some(Wait {
                method: exchange.method.clone(),
                since: Instant::now(),
                next_notice: FIRST_NOTICE,
            });
        }
        self.limits.admit(state.is_essential)?;
        state.sent += 1;
        state.is_admitted = true;
        state.exchanges.push(exchange);
        Ok(())
    }
}

/// Whether the same read has given the same response for too long since the last write. A response
/// may hold a clock, so the whole wait has a limit too.
fn is_stalled(rules: &Rules, earlier: &[Exchange], next: &Exchange) -> bool {
    let Some(write) = earlier.iter().rposition(Exchange::is_write) else {
        return false;
    };
    let reads = earlier[write..].iter().rev();
    let mut reads = reads.filter(|read| !read.is_write() && read.url == next.url);
    let Some(last) = reads.next() else {
        return false;
    };
    let alike = reads.take_while(|read| read.status == last.status && read.body == last.body);
    let since = alike.last().unwrap_or(last).sent_at;
    let under_way = [BEING_MADE, BEING_CHANGED, BEING_DELETED];
    let is_busy = rules.awaits_status || status_among(&last.body, &under_way).is_some();
    let patience = if rules.patience.is_zero() {
        rules.patience
    } else if is_busy && last.is_success() {
        PATIENCE_WHEN_BUSY
    } else if earlier[write].status == Some(202) {
        PATIENCE_WHEN_ACCEPTED
    } else {
        rules.patience
    };
    since.elapsed() >= patience || earlier[write].sent_at.elapsed() >= PATIENCE_WHEN_BUSY
}

#[async_trait]
impl Hooks for RequestGuard {
    type Model = ();

    async fn before_request(&self, call: &Call<'_, ()>, request: &mut Request) -> Result<()> {
        self.admit(call.stage, request).map_err(Error::new)
    }

    async fn after_response(&self, _: &Call<'_, ()>, response: &mut Response) -> Result<()> {
        self.limits.note_status(response.status());
        let mut state = lock(&self.state);
        self.end_write(&mut state);
        state.is_admitted = false;
        if let Some(exchange) = state.exchanges.last_mut() {
            exchange.status = Some(response.status());
            exchange.body = response.json().unwrap_or_else(|_| response.text().into());
            exchange.location = response.header("location").map(str::to_owned);
            exchange.is_web_page = is_web_page(response);
            exchange.reports_error = reports_error(response);
        }
        Ok(())
    }
}

#[async_trait]
impl ProviderHooks for RequestGuard {
    /// This hook runs before every try, so it sees the retries and the polls of a job too.
    async fn sign(&self, _: &Client<'_>, _: &mut Request) -> Result<()> {
        let mut state = lock(&self.state);
        if !std::mem::take(&mut state.is_admitted) {
            self.limits.admit(state.is_essential).map_err(Error::new)?;
            state.sent += 1;
        }
        if let Some(wait) = &mut state.wait
            && wait.since.elapsed() >= wait.next_notice
        {
            let (resource, method, waited) = (&self.resource, &wait.method, wait.since.elapsed());
            let seconds = waited.as_secs();
            eprintln!("{resource}: has waited {seconds} s for the result of a {method}");
            wait.next_notice = waited + NEXT_NOTICE;
        }
        Ok(())
    }
}
