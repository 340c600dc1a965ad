//! As in the original, JSON is labelled as plain text, every success is 200, and every error but
//! a refused credential is 500.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::menu;

type Refusal = (StatusCode, &'static str);
type Reply = Result<String, Refusal>;

#[derive(Clone)]
struct Shared(Arc<Mutex<Shop>>);

#[derive(Default)]
struct Shop {
    passwords: BTreeMap<String, String>,
    /// The user of each token.
    sessions: BTreeMap<String, String>,
    /// Each order's owner and items.
    orders: BTreeMap<u64, (String, Json)>,
    last_order: u64,
}

#[derive(Deserialize)]
struct Credentials {
    username: String,
    password: String,
}

#[derive(Deserialize)]
struct Item {
    coffee: Reference,
    quantity: u32,
}

#[derive(Deserialize)]
struct Reference {
    id: usize,
}

pub fn router() -> Router {
    let passwords = [(crate::USERNAME.into(), crate::PASSWORD.into())].into();
    Router::new()
        .route("/health", get(async || "ok"))
        .route("/signup", post(sign_up))
        .route("/signin", post(sign_in))
        .route("/signout", post(sign_out))
        .route("/coffees", get(async || menu::all().to_string()))
        .route(
            "/coffees/{id}",
            get(async |Path(id): Path<usize>| Json::from_iter(menu::coffee(id)).to_string()),
        )
        .route("/orders", get(list_orders).post(create_order))
        .route(
            "/orders/{id}",
            get(read_order).put(update_order).delete(delete_order),
        )
        .with_state(Shared(Arc::new(Mutex::new(Shop {
            passwords,
            ..Shop::default()
        }))))
}

impl Shared {
    fn open(&self) -> MutexGuard<'_, Shop> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The shop, and the user whose bare token is in `Authorization`.
    fn enter(&self, headers: &HeaderMap) -> Result<(MutexGuard<'_, Shop>, String), Refusal> {
        let shop = self.open();
        let user = shop.sessions.get(token(headers)).cloned();
        Ok((
            shop,
            user.ok_or((StatusCode::UNAUTHORIZED, "Unauthorized"))?,
        ))
    }
}

impl Shop {
    fn order(&self, user: &str, id: u64) -> Option<Json> {
        let (_, items) = self.orders.get(&id).filter(|(owner, _)| owner == user)?;
        Some(json!({ "id": id, "items": items }))
    }
}

fn token(headers: &HeaderMap) -> &str {
    headers
        .get("authorization")
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}

fn failure(message: &'static str) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, message)
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    serde_json::from_str(body).map_err(|_| failure("Unable to parse request body"))
}

fn expanded(body: &str) -> Result<Json, Refusal> {
    let expand = |item: Item| {
        Some(json!({ "coffee": menu::coffee(item.coffee.id)?, "quantity": item.quantity }))
    };
    parse::<Vec<Item>>(body)?
        .into_iter()
        .map(expand)
        .collect::<Option<_>>()
        .ok_or(failure("No such coffee"))
}

async fn sign_up(State(shared): State<Shared>, body: String) -> Reply {
    let Credentials { username, password } = parse(&body)?;
    if shared.open().passwords.contains_key(&username) {
        return Err(failure("User already exists"));
    }
    shared.open().passwords.insert(username, password);
    sign_in(State(shared), body).await
}

async fn sign_in(State(shared): State<Shared>, body: String) -> Reply {
    let Credentials { username, password } = parse(&body)?;
    let mut shop = shared.open();
    let position = shop
        .passwords
        .iter()
        .position(|known| known == (&username, &password));
    let id = position.ok_or((StatusCode::UNAUTHORIZED, "Invalid Credentials"))? + 1;
    let token = format!("{:032x}", fastrand::u128(..));
    shop.sessions.insert(token.clone(), username.clone());
    Ok(json!({ "UserID": id, "Username": username, "token": token }).to_string())
}

async fn sign_out(State(shared): State<Shared>, headers: HeaderMap) -> Reply {
    shared.enter(&headers)?.0.sessions.remove(token(&headers));
    Ok("Signed out user".into())
}

async fn list_orders(State(shared): State<Shared>, headers: HeaderMap) -> Reply {
    let (shop, user) = shared.enter(&headers)?;
    Ok(shop
        .orders
        .keys()
        .filter_map(|id| shop.order(&user, *id))
        .collect::<Json>()
        .to_string())
}

async fn create_order(State(shared): State<Shared>, headers: HeaderMap, body: String) -> Reply {
    let (mut shop, user) = shared.enter(&headers)?;
    let (id, items) = (shop.last_order + 1, expanded(&body)?);
    shop.last_order = id;
    shop.orders.insert(id, (user, items.clone()));
    Ok(json!({ "id": id, "items": items }).to_string())
}

/// An order that is deleted, unknown or someone else's reads as `{}`.
async fn read_order(
    State(shared): State<Shared>,
    Path(id): Path<u64>,
    headers: HeaderMap,
) -> Reply {
    let (shop, user) = shared.enter(&headers)?;
    Ok(shop.order(&user, id).unwrap_or(json!({})).to_string())
}

async fn update_order(
    State(shared): State<Shared>,
    Path(id): Path<u64>,
    headers: HeaderMap,
    body: String,
) -> Reply {
    let (mut shop, user) = shared.enter(&headers)?;
    shop.order(&user, id).ok_or(failure("No such order"))?;
    shop.orders.insert(id, (user, expanded(&body)?));
    Ok(json!({ "id": id }).to_string())
}

async fn delete_order(
    State(shared): State<Shared>,
    Path(id): Path<u64>,
    headers: HeaderMap,
) -> Reply {
    let (mut shop, user) = shared.enter(&headers)?;
    shop.orders
        .retain(|other, (owner, _)| *other != id || *owner != user);
    Ok("Deleted order".into())
}
