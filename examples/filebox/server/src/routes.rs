//! The API that `openapi.yaml` describes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

struct Store {
    password: String,
    token: String,
    documents: BTreeMap<u64, Json>,
    last_id: u64,
}

type Shared = State<Arc<Mutex<Store>>>;

pub fn all(password: &str) -> Router {
    let store = Arc::new(Mutex::new(Store {
        password: password.to_owned(),
        token: format!("{:x}", fastrand::u128(..)),
        documents: BTreeMap::new(),
        last_id: 0,
    }));
    Router::new()
        .route("/api/documents", post(create))
        .route("/api/documents/{id}", get(read).put(replace).delete(delete))
        .route_layer(from_fn_with_state(store.clone(), check_token))
        .route("/oauth/token", post(sign_in))
        .with_state(store)
}

async fn sign_in(State(store): Shared, body: String) -> Response {
    let form: HashMap<_, _> = form_urlencoded::parse(body.as_bytes()).collect();
    let field = |name: &str| form.get(name).map_or("", |text| text);
    let store = store.lock().await;
    let error = if field("grant_type") != "password" {
        "unsupported_grant_type"
    } else if field("username") != "admin" || field("password") != store.password {
        "invalid_grant"
    } else if field("scope") != "documents" {
        "invalid_scope"
    } else {
        let token = json!({ "access_token": store.token, "token_type": "Bearer" });
        return answer(StatusCode::OK, &token);
    };
    refuse(StatusCode::BAD_REQUEST, error)
}

async fn check_token(State(store): Shared, request: Request, next: Next) -> Response {
    let expected = format!("Bearer {}", store.lock().await.token);
    match request.headers().get("authorization") {
        Some(given) if *given == *expected => next.run(request).await,
        _ => refuse(StatusCode::UNAUTHORIZED, "invalid_token"),
    }
}

async fn create(State(store): Shared, request: Request) -> Response {
    let mut document = match upload(request).await {
        Ok(document) => document,
        Err(error) => return refuse(StatusCode::BAD_REQUEST, error),
    };
    let store = &mut *store.lock().await;
    store.last_id += 1;
    document["id"] = store.last_id.into();
    let document = store.documents.entry(store.last_id).or_insert(document);
    answer(StatusCode::CREATED, document)
}

async fn read(State(store): Shared, Path(id): Path<u64>) -> Response {
    match store.lock().await.documents.get(&id) {
        Some(document) => answer(StatusCode::OK, document),
        None => no_such_document(),
    }
}

async fn replace(State(store): Shared, Path(id): Path<u64>, request: Request) -> Response {
    let uploaded = upload(request).await;
    match (uploaded, store.lock().await.documents.get_mut(&id)) {
        (_, None) => no_such_document(),
        (Err(error), _) => refuse(StatusCode::BAD_REQUEST, error),
        (Ok(new), Some(document)) => {
            *document = new;
            document["id"] = id.into();
            answer(StatusCode::OK, document)
        }
    }
}

async fn delete(State(store): Shared, Path(id): Path<u64>) -> Response {
    match store.lock().await.documents.remove(&id) {
        Some(_) => StatusCode::NO_CONTENT.into_response(),
        None => no_such_document(),
    }
}

/// What a multipart body says of a document. Of the file, only its size and digest are kept.
async fn upload(request: Request) -> anyhow::Result<Json> {
    let media = request.headers().get("content-type");
    let boundary = multer::parse_boundary(media.context("there is no body")?.to_str()?)?;
    let mut parts = multer::Multipart::new(request.into_body().into_data_stream(), boundary);
    let mut document = json!({});
    while let Some(part) = parts.next_field().await? {
        match part.name() {
            Some("title") => document["title"] = part.text().await?.into(),
            Some("labels") => document["labels"] = part.text().await?.parse()?,
            Some("file") => {
                document["filename"] = part.file_name().context("the file has no name")?.into();
                let content = part.bytes().await?;
                document["size"] = content.len().into();
                document["sha256"] = format!("{:x}", Sha256::digest(&content)).into();
            }
            _ => {}
        }
    }
    ensure!(document["title"].is_string(), "`title` is missing");
    ensure!(document["size"].is_number(), "`file` is missing");
    Ok(document)
}

fn answer(status: StatusCode, body: &Json) -> Response {
    let headers = [("content-type", "application/json")];
    (status, headers, body.to_string()).into_response()
}

fn refuse(status: StatusCode, error: impl ToString) -> Response {
    answer(status, &json!({ "error": error.to_string() }))
}

fn no_such_document() -> Response {
    refuse(StatusCode::NOT_FOUND, "there is no such document")
}
