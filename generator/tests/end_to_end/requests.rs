//! What is sent, and how lists and jobs are followed.

use serde_json::{Value as Json, json};

use crate::support::mock::Reply;
use crate::support::{Run, assert_says};

fn note(shelf: &str, name: &str, region: &str, tenant: &str) -> String {
    format!(
        r#"resource "lab_shelf_note" "n" {{; shelf = "{shelf}"; name = "{name}"; region = "{region}"; tenant = "{tenant}"; }}"#
    )
}

#[test]
fn no_value_changes_the_target_or_the_headers() {
    let (run, mock) = Run::lab();
    run.write(&note("..", "a", "r", "t"))
        .apply_fails(&["`{shelf}` in the request's path is `.` or `..`"]);
    run.write(&note("s", "a", "r", r"t\r\nX-Evil: 1"))
        .apply_fails(&["line break"]);
    assert_eq!(mock.requests("").len(), 0);

    run.write(&note("../x", r"a?b#c%2F\n", "r&admin=1", "t"))
        .settle();
    let put = mock.last("PUT");
    assert_eq!(
        put.line,
        "PUT /shelves/..%2Fx/notes/a%3Fb%23c%252F%0A?region=r%26admin%3D1"
    );
    assert_eq!(put.header("x-tenant"), "t");
}

#[test]
fn create_by_put_does_not_overwrite() {
    let (run, mock) = Run::lab();
    mock.state()
        .store
        .objects
        .insert("/shelves/s/notes/a".into(), json!({ "name": "a" }));
    run.write(&note("s", "a", "r", "t"))
        .apply_fails(&["already exists", "import it with the id \"r/t/s/a\""]);
    assert_eq!(mock.requests("PUT").len(), 0);
    run.run("import lab_shelf_note.n r/t/s/a", 0);
    run.assert_settled();
}

#[test]
fn each_kind_of_update_clears_a_removed_argument() {
    let (run, mock) = Run::lab();
    let all = |body: &str| {
        ["form", "merge", "preferences"]
            .map(|kind| format!("resource \"lab_{kind}\" \"x\" {{; {body}; }}; "))
            .concat()
    };
    mock.state()
        .store
        .objects
        .insert("/preferences".into(), json!({ "name": "theirs" }));
    run.write(&all(r#"note = "a&b=c é""#)).settle();
    assert_eq!(mock.last("POST /forms").body, "note=a%26b%3Dc+%C3%A9");
    run.write(&all("")).settle();
    assert_eq!(mock.last("POST /forms/").body, "note=");
    assert_eq!(mock.last("PATCH").json(), json!({ "note": null }));
    assert_eq!(
        mock.last("PATCH").header("content-type"),
        "application/merge-patch+json"
    );
    assert_eq!(mock.last("PUT").json(), json!({ "name": "theirs" }));
    run.destroy();
    assert_eq!(
        mock.state().store.objects.keys().collect::<Vec<_>>(),
        ["/preferences"]
    );
}

#[test]
fn an_object_with_no_get_is_found_in_its_list() {
    let (run, mock) = Run::lab();
    run.write(r#"resource "lab_pass" "p" { name = "a" }"#)
        .settle();
    mock.state().store.objects.clear();
    run.assert_plans(&["1 to add"]);
}

#[test]
fn a_short_page_is_not_the_end_and_a_repeated_one_is() {
    let (run, mock) = Run::lab();
    mock.script(|request, _| {
        let page = |ids: &[u8]| ids.iter().map(|id| json!({ "id": id })).collect::<Json>();
        let body = match &request.line[4..] {
            "/by-page" | "/by-page?page=1" | "/by-offset" => page(&[1, 2]),
            "/by-page?page=2" | "/by-offset?offset=2" => page(&[3]),
            "/by-offset?offset=4" => page(&[]),
            "/by-cursor?colour=red" => {
                json!({ "data": page(&[1, 2, 3]), "meta": { "nextCursor": "a b" } })
            }
            "/by-cursor?colour=red&cursor=a%20b" => json!({ "data": page(&[4]) }),
            "/passes" => {
                return Some(
                    Reply::new(200, page(&[1, 2, 3]))
                        .header("Link", "</passes?after=3>; rel=\"next\""),
                );
            }
            _ => page(&[4]),
        };
        Some(Reply::new(200, body))
    });
    run.write(r#"data "lab_by_page" "x" {}; data "lab_by_offset" "x" {}; data "lab_passes" "x" {}; data "lab_by_cursor" "x" { colour = "red" }"#).apply();
    for source in ["by_page", "by_offset", "by_cursor", "passes"] {
        let items = run.attributes(&format!("lab_{source}.x"))["items"].take();
        assert_eq!(
            items
                .as_array()
                .unwrap()
                .iter()
                .map(|item| &item["id"])
                .collect::<Vec<_>>(),
            ["1", "2", "3", "4"],
            "{source}"
        );
    }
}

#[test]
fn every_write_may_be_a_job() {
    let (run, mock) = Run::lab();
    let mut pending = None;
    mock.script(move |request, store| match &*request.line {
        "GET /jobs/1" if request.repeat % 2 == 0 => {
            Some(Reply::new(200, json!({ "status": "running" })))
        }
        "GET /jobs/1" => {
            store.serve(&pending.take()?);
            Some(Reply::new(
                200,
                json!({ "status": "succeeded", "resource_id": "1" }),
            ))
        }
        line if line.starts_with("GET") => None,
        _ => {
            pending = Some(request.clone());
            Some(Reply::new(202, "").header("Location", "/jobs/1"))
        }
    });
    for name in ["a", "b"] {
        run.write(&format!(
            r#"resource "lab_widget" "w" {{ name = "{name}" }}"#
        ))
        .apply();
        assert_eq!(mock.object("/widgets/1")["name"], name);
    }
    run.destroy();
    assert_eq!(mock.object("/widgets/1"), Json::Null);
}

#[test]
fn a_write_that_the_server_ignores_is_a_warning_and_stays_in_the_plan() {
    let (run, mock) = Run::lab();
    run.write(r#"resource "lab_widget" "w" {; name = "a"; size = 1; }"#)
        .apply();
    mock.script(|request, _| request.line.starts_with("PUT").then(|| Reply::new(204, "")));
    let text = run
        .write(r#"resource "lab_widget" "w" {; name = "a"; size = 2; }"#)
        .apply();
    assert_says(
        &text,
        &["The API did not store `size` as configured", "but holds 1"],
    );
    run.assert_plans(&["1 -> 2"]);
}

#[test]
fn a_put_that_keeps_what_it_is_not_sent_is_told_to_clear_it() {
    let (run, mock) = Run::lab();
    run.write(r#"resource "lab_gadget" "g" { name = "a" }"#)
        .apply();
    mock.script(|request, store| {
        let mut patch = request.clone();
        patch.line = request.line.replace("PUT", "PATCH");
        Some(store.serve(&patch))
    });
    run.write(r#"resource "lab_gadget" "g" {}"#).settle();
    assert_eq!(mock.object("/gadgets/1")["name"], "");
}

#[test]
fn a_value_that_only_an_update_rewrites_is_no_drift() {
    let (run, mock) = Run::lab();
    run.write(r#"resource "lab_merge" "m" {; name = "a"; note = "noon"; }"#)
        .apply();
    mock.script(|request, store| {
        if request.line.starts_with("PATCH") {
            store.serve(request);
            store.objects.get_mut("/merges/1")?["note"] = "12:00".into();
        }
        request
            .line
            .starts_with("PATCH")
            .then(|| Reply::new(204, ""))
    });
    run.write(r#"resource "lab_merge" "m" {; name = "b"; note = "noon"; }"#)
        .settle();
}
