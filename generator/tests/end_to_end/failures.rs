//! Servers that fail, stall, or answer with something else.

use serde_json::json;

use crate::support::mock::Reply;
use crate::support::{Run, assert_says};

const WIDGET: &str = r#"resource "lab_widget" "w" { name = "a" }"#;

#[test]
fn only_what_is_safe_is_sent_again() {
    let (run, mock) = Run::lab();
    mock.script(|request, _| match (&*request.line, request.repeat) {
        ("POST /widgets", 0) => Some(Reply::new(429, "").header("Retry-After", "1")),
        ("GET /widgets/1", 0) => Some(Reply::new(404, "not yet")),
        ("GET /widgets/1", 1) => Some(Reply::new(503, "")),
        ("GET /widgets/1", 2) => Some(Reply::hang_up()),
        _ => None,
    });
    run.write(WIDGET).settle();
    assert_eq!(
        (
            mock.requests("POST").len(),
            mock.state().store.objects.len()
        ),
        (2, 1)
    );

    for reply in [Reply::hang_up, || Reply::new(503, "")] {
        mock.script(move |request, _| request.line.starts_with("POST").then(reply));
        run.write(r#"resource "lab_gadget" "g" {}"#).apply_fails(&[
            "POST /gadgets",
            "may have taken effect",
            "import it",
        ]);
        assert_eq!(mock.requests("POST").len(), 1);
    }
}

#[test]
fn an_error_names_the_operation_the_status_and_the_servers_message() {
    let (run, mock) = Run::lab();
    mock.script(|_, _| {
        Some(Reply::new(
            422,
            json!({ "error": { "message": "the name is in use" } }),
        ))
    });
    run.write(WIDGET)
        .apply_fails(&["POST /widgets failed with 422", "the name is in use"]);
}

#[test]
fn a_timeout_ends_the_wait_and_keeps_the_object() {
    let (run, mock) = Run::lab();
    mock.script(|request, _| request.line.starts_with("GET").then(|| Reply::new(404, "")));
    // The POST must be answered within the limit, even on a busy machine.
    run.write(r#"resource "lab_widget" "w" {; name = "a"; timeouts { create = "8s" }; }"#)
        .apply_fails(&["Timed out waiting for", "`timeouts` block"]);
    assert_eq!(run.attributes("lab_widget.w")["id"], "1");
}

#[test]
fn an_answer_that_is_not_the_object_leaves_state_whole() {
    let (run, mock) = Run::lab();
    run.write(WIDGET).apply();
    let before = run.instance("lab_widget.w");
    for (body, expected) in [
        ("<html>Sign in</html>".to_owned(), "is not JSON"),
        ("[1]".into(), "an array instead of an object"),
        (
            json!({ "portal": "guest" }).to_string(),
            "none of the object's properties",
        ),
        (
            json!({ "id": "1", "size": [1] }).to_string(),
            "`size` holds an array instead of a number",
        ),
        (" ".repeat(65 << 20), "The limit is 64 MiB"),
    ] {
        mock.script(move |_, _| Some(Reply::new(200, &body)));
        run.apply_fails(&["GET /widgets/{id}", expected]);
        assert_eq!(run.instance("lab_widget.w"), before);
    }
    mock.script(|_, _| Some(Reply::new(410, "")));
    run.assert_plans(&["1 to add"]);
}

#[test]
fn no_secret_is_logged_or_shown_even_when_the_server_quotes_it() {
    let (mut run, mock) = Run::lab();
    run.module.set("TF_LOG", "trace");
    run.module.set("LAB_TOKEN", "token-s3cret");
    run.module.set("TF_VAR_p", "pass \"s3cret\" é");
    mock.script(|request, _| {
        Some(Reply::new(
            400,
            format!(
                "bad {} from {}",
                request.body,
                request.header("authorization")
            ),
        ))
    });
    run.write(r#"variable "p" {}; resource "lab_widget" "w" {; name = "a"; password = var.p; }"#);
    let text = run.run("apply -auto-approve", 1);
    assert_says(
        &text,
        &[
            "[DEBUG] provider.terraform-provider-lab: POST /widgets: 400",
            "(sensitive)",
        ],
    );
    assert_says(&mock.last("POST").body, &["s3cret"]);
    assert_eq!(text.lines().find(|line| line.contains("s3cret")), None);
}
