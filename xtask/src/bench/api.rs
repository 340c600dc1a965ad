//! A plain API of any number of collections: its document, and a server for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use serde_json::{Value as Json, json};

/// The resources `kind1`, `kind2` and so on, with five fields each, and `firewall` with a list.
pub fn document(resources: usize) -> String {
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let id = json!({ "type": "string", "readOnly": true });
    let plain = json!({ "id": id, "name": text, "note": text, "size": number, "enabled": { "type": "boolean" }, "owner": text });
    let listed = json!({ "id": id, "rules": { "type": "array", "items": { "properties": { "port": number, "note": text } } } });
    let (mut paths, mut schemas) = (json!({}), json!({}));
    for (name, properties) in (1..resources)
        .map(|index| (format!("kind{index}"), &plain))
        .chain([("firewall".into(), &listed)])
    {
        let body = json!({ "content": { "application/json": { "schema": { "$ref": format!("#/components/schemas/{name}") } } } });
        paths[format!("/{name}s")] =
            json!({ "post": { "requestBody": body, "responses": { "201": body } } });
        paths[format!("/{name}s/{{id}}")] = json!({ "get": { "responses": { "200": body } }, "put": { "requestBody": body }, "delete": {} });
        schemas[name] = json!({ "properties": properties });
    }
    json!({ "openapi": "3.0.3", "info": { "title": "Bench" }, "paths": paths, "components": { "schemas": schemas } }).to_string()
}

/// As [`document`], where `kind1` has this many fields more.
pub fn wide_document(fields: usize) -> String {
    let mut document: Json = document(2).parse().unwrap_or_default();
    let properties = &mut document["components"]["schemas"]["kind1"]["properties"];
    for index in 0..fields {
        let of = ["string", "integer", "boolean"][index % 3];
        properties[format!("field{index}")] = json!({ "type": of, "description": "A field." });
    }
    document.to_string()
}

type Objects = Arc<Mutex<HashMap<String, Json>>>;

/// Serves until the runtime is dropped, and gives its URL.
pub fn serve() -> Result<(tokio::runtime::Runtime, String)> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()?;
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
    let url = format!("http://{}", listener.local_addr()?);
    runtime.spawn(
        axum::serve(
            listener,
            axum::Router::new()
                .fallback(answer)
                .with_state(Objects::default()),
        )
        .into_future(),
    );
    Ok((runtime, url))
}

async fn answer(
    State(objects): State<Objects>,
    method: Method,
    uri: Uri,
    body: String,
) -> Result<String, StatusCode> {
    let (mut objects, mut path) = (
        objects.lock().unwrap_or_else(PoisonError::into_inner),
        uri.path().to_owned(),
    );
    if method == Method::POST {
        let mut object: Json = body.parse().map_err(|_| StatusCode::BAD_REQUEST)?;
        path = format!("{path}/{}", objects.len());
        object["id"] = objects.len().to_string().into();
        // So that matching the elements has work to do.
        object
            .get_mut("rules")
            .and_then(Json::as_array_mut)
            .into_iter()
            .for_each(|rules| rules.reverse());
        objects.insert(path.clone(), object);
    }
    objects
        .get(&path)
        .map(Json::to_string)
        .ok_or(StatusCode::NOT_FOUND)
}
