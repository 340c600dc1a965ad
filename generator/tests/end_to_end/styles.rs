//! APIs in public styles, and lists that are read by POST.

use serde_json::json;
use xtask::tools::TERRAFORM;

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says, shell};

fn served() -> (Run, Mock) {
    let (mut run, mock) = (
        Run::served(TERRAFORM, "styles", include_str!("styles.yaml"), ""),
        Mock::start(),
    );
    run.module.set("STYLES_ENDPOINT", &mock.url);
    (run, mock)
}

#[test]
fn the_mock_speaks_each_style() {
    let (run, _) = served();
    let said = shell(&run.module.folder.join("project"), "tfsmith test", true);
    assert_says(&said, &["7 passed"]);
}

#[test]
fn an_operation_that_leaves_out_done_is_still_running() {
    let (run, mock) = served();
    let map = json!({ "name": "rooms/a b/maps/7", "title": "t" });
    mock.script(move |request, _| {
        let body = match (&*request.line, request.repeat) {
            ("POST /v2/rooms/a%20b/maps", _) | ("GET /v2/operations/1", 0) => {
                json!({ "name": "operations/1" })
            }
            ("GET /v2/operations/1", _) => {
                json!({ "name": "operations/1", "done": true, "response": map })
            }
            ("GET /v2/rooms/a%20b/maps/7", _) => map.clone(),
            _ => return None,
        };
        Some(Reply::new(200, body))
    });
    let under =
        |parent| format!(r#"resource "styles_map" "m" {{; parent = "{parent}"; title = "t"; }}"#);
    for stray in ["rooms/..", "rooms/a/maps/1"] {
        run.write(&under(stray))
            .apply_fails(&["must be a path of the form `rooms/*`"]);
    }
    run.write(&under("rooms/a b")).apply();
    assert_eq!(run.attributes("styles_map.m")["map_id"], "7");
}

#[test]
fn keys_and_pages_go_where_the_style_has_them() {
    let (run, mock) = served();
    mock.script(|request, _| {
        let body = match (&*request.line, request.json()["page"]["cursor"].is_null()) {
            ("POST /memos/search", true) => json!({ "items": [{ "id": "1" }], "next_cursor": "7" }),
            ("POST /memos/search", false) => json!({ "items": [{ "id": "2" }] }),
            _ => json!({ "id": "x" }),
        };
        Some(Reply::new(200, body))
    });
    run.write(
        r#"data "styles_memos" "all" { where = { text = "a" } }
        data "styles_product" "p" { id = "O'Neil" }
        data "styles_lock" "l" {; scope = "/groups/a?b"; name = "c/d"; }"#,
    )
    .apply();
    assert_eq!(
        mock.last("POST").json(),
        json!({ "where": { "text": "a" }, "page": { "cursor": "7" } })
    );
    assert_eq!(
        mock.last("GET /Products").line,
        "GET /Products('O%27%27Neil')"
    );
    assert_eq!(
        mock.last("GET /groups").line,
        "GET /groups/a%3Fb/providers/Example.Locks/locks/c%2Fd?api-version=2024-01-01"
    );
}

#[test]
fn a_location_that_stops_answering_202_has_given_the_result() {
    let (run, mock) = served();
    mock.script(|request, _| {
        Some(match (&*request.line, request.repeat) {
            ("POST /Products", _) | ("GET /results/1", 0) => {
                Reply::new(202, "").header("Location", "/results/1")
            }
            ("GET /results/1", _) => {
                Reply::new(200, json!({ "status": "running", "result": { "id": "1" } }))
            }
            _ => Reply::new(200, json!({ "id": "1", "text": "a" })),
        })
    });
    run.write(r#"resource "styles_product" "p" { text = "a" }"#)
        .apply();
    assert_eq!(mock.requests("GET /results").len(), 2);
}

#[test]
fn offsets_count_from_one_where_the_first_page_says_so() {
    let rows =
        json!({ "type": "array", "items": { "properties": { "id": { "type": "string" } } } });
    let page = json!({ "properties": { "Resources": rows, "startIndex": { "type": "integer" } } });
    let list = json!({
        "parameters": [{ "name": "startIndex", "in": "query", "schema": { "type": "integer" } }],
        "responses": { "200": { "content": { "application/json": { "schema": page } } } },
    });
    let document =
        json!({ "openapi": "3.0.3", "info": {}, "paths": { "/Users": { "get": list } } });
    let mut run = Run::served(TERRAFORM, "scim", &document.to_string(), "");
    let mock = Mock::start();
    run.module.set("SCIM_ENDPOINT", &mock.url);
    mock.script(|request, _| {
        let start = request.line.split_once('=');
        let start: usize = start.map_or(1, |(_, start)| start.parse().unwrap());
        let rows = ["a", "b", "c"].into_iter().skip(start - 1).take(2);
        let rows = Vec::from_iter(rows.map(|id| json!({ "id": id })));
        Some(Reply::new(
            200,
            json!({ "startIndex": start, "Resources": rows }),
        ))
    });
    run.write(r#"data "scim_users" "all" {}"#).apply();
    let items = &run.attributes("scim_users.all")["items"];
    assert_eq!(*items, json!([{ "id": "a" }, { "id": "b" }, { "id": "c" }]));
    assert!(mock.requests("GET /Users?startIndex=2").is_empty());
}
