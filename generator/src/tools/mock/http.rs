//! The HTTP server. It hands each request to the one thread that gives all answers.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc::{self, Receiver, Sender};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::Value as Json;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::multipart;

const LARGEST_BODY: usize = 64 << 20;

pub struct Request {
    pub method: String,
    pub path: String,
    pub query: Vec<(String, String)>,
    headers: HeaderMap,
    pub body: Bytes,
    /// Those of a multipart body.
    pub parts: Option<multer::Result<Vec<multipart::Part>>>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }
}

pub struct Reply {
    pub status: u16,
    /// Null for none.
    pub body: Json,
    pub location: Option<String>,
}

type Exchange = (Request, oneshot::Sender<Reply>);

pub fn listen(port: u16) -> io::Result<(SocketAddr, Receiver<Exchange>)> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)))?;
    let address = listener.local_addr()?;
    let (requests, incoming) = mpsc::channel();
    let router = Router::new()
        .fallback(exchange)
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .with_state(requests);
    let serve = move || runtime.block_on(async { axum::serve(listener, router).await });
    std::thread::Builder::new().spawn(serve)?;
    Ok((address, incoming))
}

async fn exchange(State(requests): State<Sender<Exchange>>, head: Parts, body: Bytes) -> Response {
    let query = head.uri.query().unwrap_or_default();
    let request = Request {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        query: url::form_urlencoded::parse(query.as_bytes())
            .into_owned()
            .collect(),
        parts: multipart::read(&head.headers, body.clone()).await,
        headers: head.headers,
        body,
    };
    let (answer, answered) = oneshot::channel();
    _ = requests.send((request, answer));
    match answered.await {
        Ok(reply) => response(reply),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

fn response(reply: Reply) -> Response {
    let status = StatusCode::from_u16(reply.status).unwrap_or(StatusCode::OK);
    let has_body = !reply.body.is_null() && status != StatusCode::NO_CONTENT;
    let body = if has_body {
        reply.body.to_string()
    } else {
        String::new()
    };
    let mut response = (status, [(header::CONTENT_TYPE, "application/json")], body).into_response();
    if let Some(location) = reply
        .location
        .and_then(|path| HeaderValue::try_from(path).ok())
    {
        response.headers_mut().insert(header::LOCATION, location);
    }
    response
}
