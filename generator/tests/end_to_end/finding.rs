//! Objects whose keys are not given, change, or outlast them.

use serde_json::{Value as Json, json};

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says};

const CLUSTER: &str = r#"resource "lab_cluster" "c" { name = "a" }"#;

fn hold(mock: &Mock, object: Json) {
    let path = format!("/clusters/{}", object["id"].as_str().unwrap());
    mock.state().store.objects.insert(path, object);
}

#[test]
fn a_create_with_no_id_or_no_answer_is_found_by_its_name() {
    let (run, mock) = Run::lab();
    hold(&mock, json!({ "id": "other", "name": "ab" }));
    let replies = [
        || Reply::new(204, ""),
        Reply::hang_up,
        || Reply::new(504, ""),
    ];
    for (index, reply) in replies.into_iter().enumerate() {
        mock.script(move |request, store| {
            let is_create = request.line.starts_with("POST");
            is_create.then(|| store.serve(request)).map(|_| reply())
        });
        let text = run.write(CLUSTER).apply();
        assert_eq!(text.contains("was found by its name"), index > 0);
        assert_eq!(
            run.attributes("lab_cluster.c")["id"],
            (index + 1).to_string()
        );
        assert_eq!(mock.requests("")[0].line, "GET /clusters?name=a");
        assert_eq!(mock.requests("POST").len(), 1);
        run.destroy();
    }
}

#[test]
fn an_object_that_may_have_been_there_before_is_never_taken() {
    let (run, mock) = Run::lab();
    hold(&mock, json!({ "id": "theirs", "name": "a" }));
    run.write(CLUSTER);
    for is_listed_before in [true, false] {
        mock.script(move |request, _| match &*request.line {
            "POST /clusters" => Some(Reply::hang_up()),
            _ => (request.repeat == 0 && !is_listed_before).then(|| Reply::new(403, "")),
        });
        run.apply_fails(&["may have taken effect"]);
        assert_eq!(run.instance("lab_cluster.c"), Json::Null);
    }
}

#[test]
fn a_tombstone_is_gone_and_the_first_of_all_dates_is_not() {
    let (run, mock) = Run::lab();
    run.write(CLUSTER).apply();
    hold(
        &mock,
        json!({ "id": "1", "name": "a", "deleted_at": "0001-01-01T00:00:00Z" }),
    );
    run.assert_settled();
    hold(
        &mock,
        json!({ "id": "1", "name": "a", "deleted_at": "2024-05-06T07:08:09Z" }),
    );
    run.assert_plans(&["1 to add"]);
}

/// An update moves the object at `/{collection}/1` to the id 2.
fn move_on_update(mock: &Mock, collection: &'static str) {
    mock.script(move |request, store| {
        request
            .line
            .starts_with("PUT")
            .then(|| store.serve(request))?;
        let mut object = store.objects.remove(&format!("/{collection}/1"))?;
        object["id"] = "2".into();
        store
            .objects
            .insert(format!("/{collection}/2"), object.clone());
        Some(Reply::new(200, object))
    });
}

#[test]
fn an_id_that_follows_the_name_is_unknown_only_in_a_rename() {
    let (run, mock) = Run::lab();
    let monitor = |body: &str| format!(r#"resource "lab_monitor" "m" {{; {body}; }}"#);
    run.write(&monitor(r#"name = "a""#)).apply();
    let plan = run
        .write(&monitor(r#"name = "a"; note = "n""#))
        .run("plan", 0);
    assert_says(&plan, &[r#"id = "1" "#]);
    move_on_update(&mock, "monitors");
    run.write(&monitor(r#"name = "b""#)).apply();
    assert_eq!(run.attributes("lab_monitor.m")["id"], "2");
    run.assert_settled();
}

#[test]
fn an_id_that_changes_unforeseen_is_followed_with_a_warning() {
    let (run, mock) = Run::lab();
    run.write(r#"resource "lab_widget" "w" { name = "a" }"#)
        .apply();
    move_on_update(&mock, "widgets");
    let text = run
        .write(r#"resource "lab_widget" "w" { name = "b" }"#)
        .settle();
    assert_says(&text, &["changed the widget's `id`", "`key_follows`"]);
    run.destroy();
    assert!(mock.state().store.objects.is_empty());
}

#[test]
fn a_last_page_that_repeats_with_other_counters_ends_the_list() {
    let (run, mock) = Run::lab();
    let mut served = 0;
    mock.script(move |request, _| {
        served += 1;
        let is_first = matches!(&*request.line, "GET /by-page" | "GET /by-page?page=1");
        let names: &[_] = if is_first { &["a", "b"] } else { &["c"] };
        let rows = names
            .iter()
            .map(|name| json!({ "name": name, "age": served }));
        Some(Reply::new(200, rows.collect::<Json>()).header("X-Total-Count", "3"))
    });
    run.write(r#"data "lab_by_page" "x" {}"#).apply();
    let items = run.attributes("lab_by_page.x")["items"].take();
    let names = items.as_array().unwrap().iter().map(|item| &item["name"]);
    assert_eq!(names.collect::<Vec<_>>(), ["a", "b", "c"]);
}

#[test]
fn a_data_source_finds_exactly_one_living_object_by_its_name() {
    let (run, mock) = Run::lab();
    for (id, name) in [
        ("1", "base-1"),
        ("2", "Base"),
        ("3", "base"),
        ("4", "twin"),
        ("5", "twin"),
    ] {
        hold(&mock, json!({ "id": id, "name": name, "note": id }));
    }
    hold(
        &mock,
        json!({ "id": "6", "name": "base", "deleted_at": "2024-05-06T07:08:09Z" }),
    );
    let ask = |body: &str| run.write(&format!(r#"data "lab_cluster" "c" {{; {body}; }}"#));
    for body in [r#"id = "3""#, r#"name = "base""#] {
        ask(body).apply();
        let found = run.attributes("lab_cluster.c");
        assert_eq!(
            [&found["id"], &found["name"], &found["note"]],
            ["3", "base", "3"]
        );
    }
    assert_eq!(mock.last("GET /clusters?").line, "GET /clusters?name=base");
    ask(r#"name = "bas""#).apply_fails(&["No cluster has the name \"bas\""]);
    ask(r#"name = "twin""#).apply_fails(&["More than one cluster", "include 4, 5"]);
    ask("").apply_fails(&["exactly one"]);
}
