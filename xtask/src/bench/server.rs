//! A server for the benchmark's documents. It keeps objects in memory, and counts requests.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use serde_json::{Value as Json, json};

const PAGE: usize = 100;

#[derive(Default)]
struct Account {
    /// By the collection's path, and then by id.
    objects: HashMap<String, BTreeMap<usize, Json>>,
    last_id: usize,
    requests: usize,
    delay: Duration,
}

type Shared = Arc<Mutex<Account>>;

/// It serves until it is dropped.
pub struct Server {
    pub url: String,
    account: Shared,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    /// Each response comes after this many milliseconds.
    pub fn start(milliseconds: u64) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
        let url = format!("http://{}", listener.local_addr()?);
        let account = Shared::default();
        lock(&account).delay = Duration::from_millis(milliseconds);
        let routes = axum::Router::new().fallback(respond);
        runtime.spawn(axum::serve(listener, routes.with_state(account.clone())).into_future());
        Ok(Self {
            url,
            account,
            _runtime: runtime,
        })
    }

    pub fn insert(&self, collection: &str, id: usize, object: Json) {
        lock(&self.account).store(collection, id, object);
    }

    pub fn count(&self, collection: &str) -> usize {
        let account = lock(&self.account);
        account.objects.get(collection).map_or(0, BTreeMap::len)
    }

    /// The number of requests since the last call.
    pub fn take_requests(&self) -> usize {
        std::mem::take(&mut lock(&self.account).requests)
    }
}

fn lock(account: &Shared) -> MutexGuard<'_, Account> {
    account.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn respond(
    State(account): State<Shared>,
    method: Method,
    uri: Uri,
    body: String,
) -> Result<(StatusCode, String), StatusCode> {
    let delay = lock(&account).delay;
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    let body = match body.as_str() {
        "" => json!({}),
        text => text.parse().map_err(|_| StatusCode::BAD_REQUEST)?,
    };
    let status = match method {
        Method::POST => StatusCode::CREATED,
        _ => StatusCode::OK,
    };
    let response = lock(&account).respond(method, &uri, body);
    Ok((status, response.ok_or(StatusCode::NOT_FOUND)?.to_string()))
}

impl Account {
    fn respond(&mut self, method: Method, uri: &Uri, body: Json) -> Option<Json> {
        self.requests += 1;
        let (collection, last) = uri.path().rsplit_once('/')?;
        match (method, last.parse()) {
            (Method::GET, Ok(id)) => self.objects.get(collection)?.get(&id).cloned(),
            (Method::PUT, Ok(id)) => Some(self.store(collection, id, body)),
            (Method::DELETE, Ok(id)) => self.objects.get_mut(collection)?.remove(&id),
            (Method::POST, Err(_)) => Some(self.store(uri.path(), self.last_id + 1, body)),
            (Method::GET, Err(_)) => Some(self.page(uri)),
            _ => None,
        }
    }

    fn store(&mut self, collection: &str, id: usize, mut object: Json) -> Json {
        self.last_id = self.last_id.max(id);
        object["id"] = id.into();
        // So that matching the elements has work to do.
        if let Some(rules) = object.get_mut("rules").and_then(Json::as_array_mut) {
            rules.reverse();
        }
        let objects = self.objects.entry(collection.to_owned()).or_default();
        objects.insert(id, object.clone());
        object
    }

    fn page(&self, uri: &Uri) -> Json {
        let mut query = uri.query().unwrap_or_default().split('&');
        let page = query.find_map(|pair| pair.strip_prefix("page=")?.parse().ok());
        let before = PAGE * page.unwrap_or(1_usize).saturating_sub(1);
        let objects = self.objects.get(uri.path()).into_iter().flatten();
        let objects = objects.skip(before).take(PAGE);
        objects.map(|(_, object)| object.clone()).collect()
    }
}
