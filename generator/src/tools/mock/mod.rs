//! A stateful API on loopback, derived from a document.
//!
//! Requests are checked against the document itself, and not against the provider's tables, so
//! that a provider which departs from it is refused. It may use every stage up to the
//! specification, and `sample`; only commands use it.

mod amending;
mod check;
mod delays;
mod form;
mod http;
mod json_api;
mod members;
mod multipart;
mod names;
mod objects;
mod parents;
mod patch;
mod routes;
mod view;

use std::net::SocketAddr;
use std::thread::JoinHandle;

use serde_json::{Value as Json, json};

use crate::base::problem::{Problem, printable};
use crate::openapi::load::Document;
use crate::openapi::normalise::Api;
use crate::spec::Spec;
use http::{Reply, Request};
use routes::Call;

/// Serves until the process ends. With `logs`, each request is printed.
pub fn start(
    document: Document,
    spec: Spec,
    port: u16,
    logs: bool,
) -> Result<(SocketAddr, JoinHandle<()>), Problem> {
    let failed = |error| {
        Problem::new(
            format!("127.0.0.1:{port}"),
            format!("cannot be listened on: {error}"),
            "choose another with --port",
        )
    };
    let (address, requests) = http::listen(port).map_err(failed)?;
    let serve = move || {
        let api = Api::new(&document);
        let mut store = objects::Store::new(&api, &spec);
        for (request, answer) in requests {
            let reply =
                handle(&api, &mut store, &request).unwrap_or_else(|(status, message)| Reply {
                    status,
                    body: json!({ "message": message }),
                    location: None,
                });
            if logs {
                let cause = reply.body["message"]
                    .as_str()
                    .filter(|_| reply.status >= 400)
                    .unwrap_or_default();
                eprintln!(
                    "{}",
                    printable(&format!(
                        "{} {} {} {cause}",
                        reply.status, request.method, request.path
                    ))
                );
            }
            _ = answer.send(reply);
        }
    };
    Ok((
        address,
        std::thread::Builder::new()
            .stack_size(crate::base::text::STACK)
            .spawn(serve)
            .map_err(failed)?,
    ))
}

/// A status, and why.
type Refusal = (u16, String);

fn handle<'d>(
    api: &'d Api<'d>,
    store: &mut objects::Store<'d>,
    request: &Request,
) -> Result<Reply, Refusal> {
    let call = routes::find(api, request)?;
    check::accept(api, &call, request)?;
    let body = match (&call.operation.request, &request.parts) {
        _ if request.body.is_empty() => Json::Null,
        (None, _) => return Err((400, "the document gives this operation no body".into())),
        (_, Some(Err(error))) => return Err((400, format!("the body is not multipart: {error}"))),
        (Some(content), Some(Ok(parts))) => multipart::parse(api, content, parts)?,
        (Some(content), None)
            if request
                .header("content-type")
                .is_some_and(|media| media.contains("form")) =>
        {
            form::parse(api, content, &request.body)?
        }
        _ => serde_json::from_slice(&request.body)
            .map_err(|error| (400, format!("the body is not JSON: {error}")))?,
    };
    check::request(api, &call, request, &body)?;
    store.serve(&call, body).or_else(|refusal| match refusal {
        (404, message) => Ok(not_found(api, &call, &message)),
        other => Err(other),
    })
}

/// Providers believe only a 404 that has what the document says, for any method of its path.
fn not_found(api: &Api, call: &Call, message: &str) -> Reply {
    let mut body = json!({ "message": message });
    let here = (api.operations.iter()).filter(|other| other.path == call.operation.path);
    for name in here.flat_map(|other| &other.promises.not_found_has) {
        body[name] = match &**name {
            "status" | "code" => json!(404),
            _ => json!(message),
        };
    }
    Reply {
        status: 404,
        body,
        location: None,
    }
}
