//! A delete that the API takes only once the object is switched off, and one whose answer is lost.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use xtask::tools::Cli;

use crate::support::Run;
use crate::support::mock::{Mock, Reply};

in_both!(an_object_is_deactivated_and_then_deleted);

const DOCUMENT: &str = r#"
openapi: 3.0.3
info: { title: Idle, version: 1 }
x-app: &app
  content:
    application/json:
      schema: { properties: { id: { type: string, readOnly: true }, name: { type: string } } }
paths:
  /apps: { post: { requestBody: *app, responses: { 201: *app } } }
  /apps/{id}:
    get: { responses: { 200: *app } }
    delete: { description: You can only delete an inactive app., responses: { 200: *app } }
  /apps/{id}/deactivate: { post: {} }
"#;

/// The server answers a deactivation with this status, and deletes only what is inactive.
fn deactivate_with(mock: &Mock, status: u16) {
    mock.script(move |request, store| {
        let app = store.objects.values_mut().next()?;
        if request.line.ends_with("/deactivate") {
            if status == 200 {
                app["idle"] = true.into();
            }
            return Some(Reply::new(status, json!({})));
        }
        let is_refused = request.line.starts_with("DELETE") && app["idle"] != true;
        is_refused.then(|| Reply::new(409, json!({ "message": "it is active" })))
    });
}

fn an_object_is_deactivated_and_then_deleted(cli: Cli) {
    let (run, mock) = (Run::served(cli, "idle", DOCUMENT, ""), Mock::start());
    let provider = format!("provider \"idle\" {{ endpoint = \"{}\" }}", mock.url);
    let with_app = format!("{provider}\nresource \"idle_app\" \"a\" {{ name = \"a\" }}");
    run.write(&with_app).apply();

    deactivate_with(&mock, 500);
    run.write(&provider).apply_fails(&["/deactivate", "500"]);
    assert!(mock.requests("DELETE").is_empty());

    // A refusal may mean that it is inactive already, so the delete has the last word.
    deactivate_with(&mock, 400);
    run.apply_fails(&["it is active"]);
    assert_eq!(run.attributes("idle_app.a")["id"], "1");

    deactivate_with(&mock, 200);
    run.apply();
    assert!(mock.state().store.objects.is_empty());

    // The first delete is lost on its way. The second takes effect, its answer is lost, and the id
    // passes to another app.
    run.write(&with_app).apply();
    let deletes = AtomicUsize::new(0);
    mock.script(move |request, store| {
        if !request.line.starts_with("DELETE") {
            return (request.line.ends_with("/deactivate")).then(|| Reply::new(200, json!({})));
        }
        if deletes.fetch_add(1, Ordering::SeqCst) == 0 {
            return Some(Reply::hang_up());
        }
        store.objects.values_mut().next()?["name"] = "other".into();
        Some(Reply::new(502, json!({})))
    });
    run.write(&provider).apply();
    assert_eq!(mock.requests("DELETE").len(), 2);
}
