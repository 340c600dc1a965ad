//! Answers that are not the API's own, and lists that are not whole.

use serde_json::{Value as Json, json};

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says};

const WIDGET: &str = r#"resource "lab_widget" "w" { name = "a" }"#;
const PAGE: &str = "<!DOCTYPE html><html><body><form>Welcome</form></body></html>";

/// What stands between the provider and the API may answer with any of these.
const STAND_INS: [fn() -> Reply; 4] = [
    || Reply::new(200, PAGE),
    || Reply::new(303, "").header("Location", "/portal"),
    || Reply::new(200, json!({ "status": "error", "message": "down" })),
    || Reply::new(404, PAGE),
];

/// Answers in the API's place the requests whose line starts with `start`.
fn stand_in(mock: &Mock, start: &'static str, reply: fn() -> Reply) {
    mock.script(move |request, _| match &*request.line {
        "GET /portal" => Some(Reply::new(200, PAGE)),
        line => line.starts_with(start).then(reply),
    });
}

#[test]
fn a_stand_ins_answer_is_no_create_read_update_or_delete() {
    let (run, mock) = Run::lab();
    run.write(WIDGET);
    for reply in STAND_INS {
        stand_in(&mock, "POST", reply);
        run.apply_fails(&["POST /widgets returned", "draws no conclusion"]);
        assert_eq!(run.instance("lab_widget.w"), Json::Null);
    }
    mock.script(|_, _| None);
    run.apply();
    let before = run.instance("lab_widget.w");
    run.write(r#"resource "lab_widget" "w" { name = "b" }"#);
    for reply in STAND_INS {
        for (method, command) in [("GET", "apply"), ("PUT", "apply"), ("DELETE", "destroy")] {
            stand_in(&mock, method, reply);
            let text = run.run(&format!("{command} -auto-approve"), 1);
            assert_says(&text, &[&format!("{method} /widgets/{{id}} returned")]);
            assert_eq!(run.instance("lab_widget.w"), before);
        }
    }
}

#[test]
fn a_doubted_404_names_the_line_that_would_settle_it() {
    let (run, mock) = Run::lab();
    run.write(WIDGET).apply();
    stand_in(&mock, "GET", || Reply::new(404, PAGE));
    run.apply_fails(&["`gone: { statuses: [404] }` under `resources.widget`"]);

    let elsewhere = Mock::start().url;
    mock.script(move |_, _| {
        Some(Reply::new(307, "").header("Location", &format!("{elsewhere}/widgets/1")))
    });
    run.apply_fails(&["another origin"]);
    assert_eq!(run.attributes("lab_widget.w")["id"], "1");
}

#[test]
fn a_stand_ins_answer_is_no_finished_job() {
    let (run, mock) = Run::lab();
    run.write(WIDGET).apply();
    for reply in STAND_INS {
        mock.script(move |request, _| match &*request.line {
            "DELETE /widgets/1" => Some(Reply::new(202, "").header("Location", "/jobs/1")),
            "GET /jobs/1" => Some(reply()),
            "GET /portal" => Some(Reply::new(200, PAGE)),
            _ => None,
        });
        assert_says(&run.run("destroy -auto-approve", 1), &["Polling the job"]);
        assert_eq!(run.attributes("lab_widget.w")["id"], "1");
    }
}

#[test]
fn one_answer_does_not_prove_that_a_listed_object_is_gone() {
    let (run, mock) = Run::lab();
    run.write(r#"resource "lab_pass" "p" { name = "a" }"#)
        .apply();
    for body in ["[]", "null"] {
        mock.script(move |request, _| (request.repeat == 0).then(|| Reply::new(200, body)));
        run.assert_settled();
    }
    mock.script(|_, _| Some(Reply::new(200, "null")));
    run.apply_fails(&["nothing instead of a list", "`gone: { empty: true }`"]);
}

fn listed_ids(run: &Run, source: &str) -> Vec<String> {
    let items = run.attributes(&format!("lab_{source}.x"))["items"].take();
    let ids = items.as_array().unwrap().iter().map(|item| &item["id"]);
    ids.map(|id| id.as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_row_that_shifts_to_a_page_already_read_is_still_found() {
    let (run, mock) = Run::lab();
    let mut ids = vec!["a", "b", "c", "d"];
    mock.script(move |request, _| {
        let offset = request.line.split_once('=');
        let offset = offset.map_or(0, |(_, offset)| offset.parse().unwrap());
        let rows = ids.iter().skip(offset).take(2);
        let page: Json = rows.map(|id| json!({ "id": id })).collect();
        ids.retain(|id| *id != "a");
        Some(Reply::new(200, page))
    });
    run.write(r#"data "lab_by_offset" "x" {}"#).apply();
    assert_eq!(listed_ids(&run, "by_offset"), ["b", "c", "d"]);
}

#[test]
fn a_list_is_given_whole_or_not_at_all() {
    let (run, mock) = Run::lab();
    run.write(r#"data "lab_by_cursor" "x" {}"#);
    for reply in STAND_INS.into_iter().chain([(|| Reply::new(200, "")) as _]) {
        mock.script(move |request, _| {
            let first = json!({ "data": [{ "id": "1" }], "meta": { "nextCursor": "c" } });
            Some(match &*request.line {
                "GET /by-cursor" => Reply::new(200, first),
                "GET /portal" => Reply::new(200, PAGE),
                _ => reply(),
            })
        });
        run.apply_fails(&["GET /by-cursor returned"]);
    }
}

#[test]
fn endless_pages_and_endless_rows_are_refused() {
    let (run, mock) = Run::lab();
    run.write(r#"data "lab_by_cursor" "x" {}"#);
    let mut cursor = 0;
    mock.script(move |_, _| {
        cursor += 1;
        let page = json!({ "data": [], "meta": { "nextCursor": cursor.to_string() } });
        Some(Reply::new(200, page))
    });
    run.apply_fails(&["too long a list", "200 pages in a row"]);
    let rows = format!(r#"{{"data":[{}{{}}]}}"#, "{},".repeat(1_000_000));
    mock.script(move |_, _| Some(Reply::new(200, &rows)));
    run.apply_fails(&["too long a list", "1000000 items"]);
    assert_eq!(mock.requests("").len(), 1);
}

#[test]
fn a_long_list_arrives_whole() {
    let (run, mock) = Run::lab();
    let ids: Vec<_> = (0..1500).map(|id| id.to_string()).collect();
    let rows: Json = ids.iter().map(|id| json!({ "id": id })).collect();
    mock.script(move |_, _| Some(Reply::new(200, &rows)));
    run.write(r#"data "lab_passes" "x" {}"#).apply();
    assert_eq!(listed_ids(&run, "passes"), ids);
}

/// Has the server give the next widget `id`, and keep it at the path that ends with `encoded`.
fn name_next_widget(mock: &Mock, id: &'static str, encoded: &'static str) {
    mock.script(move |request, store| {
        request.line.starts_with("POST").then(|| {
            let object = json!({ "id": id, "name": "a" });
            let path = format!("/widgets/{encoded}");
            store.objects.insert(path, object.clone());
            Reply::new(201, object)
        })
    });
}

#[test]
fn an_id_that_state_or_a_url_would_respell_still_finds_its_object() {
    let (run, mock) = Run::lab();
    for (id, encoded) in [("e\u{301}", "e%CC%81"), ("..", "%2E%2E")] {
        name_next_widget(&mock, id, encoded);
        run.write(WIDGET).settle();
        run.destroy();
        assert_eq!(
            mock.last("DELETE").line,
            format!("DELETE /widgets/{encoded}")
        );
        assert!(mock.state().store.objects.is_empty());
    }
}

#[test]
fn dots_are_refused_as_a_name_before_anything_is_made() {
    let (run, mock) = Run::lab();
    run.write(
        r#"resource "lab_shelf_note" "n" {; shelf = "s"; name = ".."; region = "r"; tenant = "t"; }"#,
    )
    .apply_fails(&["`name` cannot be `.` or `..`"]);
    assert_eq!(mock.requests("").len(), 0);
}

#[cfg(unix)]
#[test]
fn sigterm_to_the_process_group_orphans_no_create() {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    let (run, mock) = Run::lab();
    mock.script(|request, store| {
        let is_create = request.line.starts_with("POST");
        is_create.then(|| store.serve(request).after(2))
    });
    run.write(WIDGET);
    let mut apply = run.module.command(&["apply", "-auto-approve"]);
    apply.stdout(Stdio::null()).stderr(Stdio::null());
    let mut running = apply.process_group(0).spawn().unwrap();
    mock.await_request(&mut running, "POST");
    xtask::run(Command::new("kill").args(["-TERM", "--", &format!("-{}", running.id())])).unwrap();
    running.wait().unwrap();
    assert_eq!(run.attributes("lab_widget.w")["id"], "1");
}

#[test]
fn a_post_on_an_items_own_path_does_not_overwrite() {
    let document = "openapi: 3.0.3
info: { title: Safe, version: '1' }
x-role: &role { content: { application/json: { schema: { properties: { note: { type: string } } } } } }
paths:
  /roles/{name}:
    post: { summary: Create a role, requestBody: *role, responses: { 204: {} } }
    get: { responses: { 200: *role } }
    delete: {}
";
    let (mut run, mock) = (
        Run::served(xtask::tools::TERRAFORM, "safe", document, ""),
        Mock::start(),
    );
    run.module.set("SAFE_ENDPOINT", &mock.url);
    let theirs = json!({ "note": "theirs" });
    mock.state()
        .store
        .objects
        .insert("/roles/a".into(), theirs.clone());
    run.write(r#"resource "safe_role" "r" {; name = "a"; note = "mine"; }"#)
        .apply_fails(&["already exists", "import it with the id \"a\""]);
    assert_eq!(mock.object("/roles/a"), theirs);
}
