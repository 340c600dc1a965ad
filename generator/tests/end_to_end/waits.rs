//! Work that the server finishes later, reads that lag, and writes that take turns.

use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use xtask::tools::TERRAFORM;

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says};

fn cluster(note: &str) -> String {
    format!(r#"resource "lab_cluster" "c" {{; name = "a"; note = "{note}"; }}"#)
}

/// Each read of the first cluster shows the next of `statuses`, and the last of them stays.
fn pass_through(mock: &Mock, statuses: &'static [&str]) {
    mock.script(move |request, store| {
        if request.line == "GET /clusters/1" {
            let held = store.objects.get_mut("/clusters/1")?;
            held["status"] = statuses[request.repeat.min(statuses.len() - 1)].into();
            held["status_message"] = "no room".into();
        }
        None
    });
}

#[test]
fn a_write_waits_until_the_status_is_no_longer_pending() {
    let (mut run, mock) = Run::lab();
    run.module.set("TF_LOG_PROVIDER", "info");
    pass_through(&mock, &["provisioning", "PROVISIONING", "active"]);
    let text = run.write(&cluster("1")).apply();
    assert_says(
        &text,
        &["Waiting for the cluster to be ready (provisioning)"],
    );
    assert_eq!(run.attributes("lab_cluster.c")["status"], "active");

    // The refresh and the update each read first. A status that the document lacks ends the wait.
    pass_through(&mock, &["active", "active", "provisioning", "asleep"]);
    run.write(&cluster("2")).apply();
    assert_eq!(run.attributes("lab_cluster.c")["status"], "asleep");
}

#[test]
fn a_failed_status_fails_the_write_that_caused_it_and_no_other() {
    let (run, mock) = Run::lab();
    pass_through(&mock, &["provisioning", "failed"]);
    run.write(&cluster("1"))
        .apply_fails(&["The cluster has the status \"failed\"", "no room"]);
    assert_eq!(run.instance("lab_cluster.c")["status"], "tainted");

    run.run("untaint lab_cluster.c", 0);
    assert_says(
        &run.write(&cluster("2")).apply(),
        &["as it had before the update"],
    );
    run.destroy();
}

#[test]
fn a_delete_waits_until_the_object_is_gone_or_has_failed() {
    let (run, mock) = Run::lab();
    run.write(&cluster("1")).apply();
    for (last, status) in [
        (json!({ "status": "failed" }), 1),
        (json!({ "deleted_at": "2031-01-02T03:04:05Z" }), 0),
    ] {
        mock.script(move |request, _| {
            let mut object = match request.repeat {
                _ if request.line.starts_with("DELETE") => return Some(Reply::new(204, "")),
                0 | 1 => json!({ "status": "deleting" }),
                _ => last.clone(),
            };
            (object["id"], object["name"]) = ("1".into(), "a".into());
            Some(Reply::new(200, object))
        });
        run.run("destroy -auto-approve -refresh=false", status);
        assert_eq!(mock.requests("GET").len(), 3);
        assert_eq!(run.instance("lab_cluster.c").is_null(), status == 0);
    }
}

/// Every write names a task beside its answer, which runs for one poll and ends as `end` says.
fn with_tasks(mock: &Mock, end: Json) {
    mock.script(move |request, store| {
        let running = json!({ "task": { "id": "t1", "status": "running" } });
        let mut body = match &*request.line {
            "GET /tasks/t1" if request.repeat % 2 == 0 => running["task"].clone(),
            "GET /tasks/t1" => end.clone(),
            line if line.starts_with("GET") => return None,
            _ => running,
        };
        match &*request.line {
            "POST /volumes" => {
                store.serve(request);
                (body["id"], body["password"]) = ("1".into(), "shown-once".into());
            }
            "DELETE /volumes/1" => _ = store.serve(request),
            "POST /volumes/1/scrub" => body["pin"] = "kestrel".into(),
            _ => {}
        }
        Some(Reply::new(200, body))
    });
}

#[test]
fn a_job_beside_the_object_is_awaited_and_its_failure_keeps_the_object() {
    let (run, mock) = Run::lab();
    with_tasks(
        &mock,
        json!({ "id": "t1", "status": "errored", "message": "no room" }),
    );
    run.write(r#"resource "lab_volume" "v" { name = "a" }"#)
        .apply_fails(&["ended with the status \"errored\"", "no room"]);
    let kept = run.attributes("lab_volume.v");
    assert_eq!([&kept["id"], &kept["password"]], ["1", "shown-once"]);

    with_tasks(&mock, json!({ "id": "t1", "status": "completed" }));
    run.destroy();
    assert_eq!(mock.requests("GET /tasks/t1").len(), 2);
}

#[test]
fn an_action_shows_its_answer_and_fails_with_its_job() {
    let (run, mock) = Run::lab();
    run.write(r#"action "lab_volume_scrub" "s" {; config { volume_id = "1" }; }"#);
    let invoke = "apply -auto-approve -invoke=action.lab_volume_scrub.s";
    with_tasks(
        &mock,
        json!({ "id": "t1", "status": "completed", "repaired": 7 }),
    );
    let text = run.run(invoke, 0);
    assert_says(&text, &[r#""pin":"(sensitive)""#, r#""repaired":7"#]);
    assert!(!text.contains("kestrel"));

    with_tasks(
        &mock,
        json!({ "id": "t1", "status": "completed", "error": { "message": "no room" } }),
    );
    assert_says(
        &run.run(invoke, 1),
        &["The job on the volume_scrub ended", "no room"],
    );
}

#[test]
fn reads_that_lag_an_update_are_repeated() {
    let (run, mock) = Run::lab();
    run.write(&cluster("1")).apply();
    let (old, mut stale_reads) = (mock.object("/clusters/1"), 0);
    mock.script(move |request, store| match &*request.line {
        "PUT /clusters/1" => {
            stale_reads = 5;
            store.serve(request);
            let held = store.objects.get_mut("/clusters/1")?;
            held["status"] = "active".into();
            Some(Reply::new(200, held))
        }
        _ if stale_reads == 0 => None,
        _ => {
            stale_reads -= 1;
            Some(Reply::new(200, &old))
        }
    });
    run.write(&cluster("2")).settle();
    assert_eq!(run.attributes("lab_cluster.c")["status"], "active");
}

#[test]
fn writes_under_one_lock_take_turns() {
    let (run, mock) = Run::lab();
    let mut free_at = Instant::now();
    mock.script(move |request, store| {
        if !request.line.starts_with("POST") {
            return None;
        }
        if Instant::now() < free_at {
            return Some(Reply::new(400, "another write is under way"));
        }
        free_at = Instant::now() + Duration::from_secs(1);
        Some(store.serve(request).after(1))
    });
    run.write(r#"resource "lab_cluster" "c" {; count = 2; name = count.index; }; resource "lab_monitor" "m" { name = "a" }"#)
        .apply();
    assert_eq!(mock.state().store.objects.len(), 3);
}

const ASYNCHRONOUS: &str = "
openapi: 3.0.3
info: {title: Depot, version: '1'}
x-started: &started {'200': {description: Started, content: {application/json: {schema: {$ref: '#/components/schemas/operation'}}}}}
x-id: &id [{name: id, in: path, required: true, schema: {type: string}}]
paths:
  /disks:
    post:
      requestBody: {content: {application/json: {schema: {properties: {size: {type: integer}}}}}}
      responses: *started
  /disks/{id}:
    parameters: *id
    get:
      responses: {'200': {description: Done, content: {application/json: {schema: {properties: {id: {type: string}, size: {type: integer}}}}}}}
    delete: {responses: *started}
  /disks/{id}:resize:
    parameters: *id
    put:
      requestBody: {content: {application/json: {schema: {properties: {size: {type: integer}}}}}}
      responses: *started
  /operations/{id}:
    parameters: *id
    get: {responses: *started}
components:
  schemas:
    operation:
      properties:
        id: {type: string}
        state: {type: string, enum: [pending, success, failure]}
        message: {type: string}
        reference: {properties: {id: {type: string}}}
";

#[test]
fn every_write_answers_with_a_job_that_refers_to_the_object() {
    let (mock, mut run) = (
        Mock::start(),
        Run::served(TERRAFORM, "depot", ASYNCHRONOUS, ""),
    );
    run.module.set("DEPOT_ENDPOINT", &mock.url);
    let mut wanted = Json::Null;
    mock.script(move |request, store| {
        let state = match &*request.line {
            "GET /operations/o1" if request.repeat % 2 == 0 => "pending",
            "GET /operations/o1" if wanted["size"] == 99 => "failure",
            "GET /operations/o1" => {
                store.objects.clear();
                if !wanted.is_null() {
                    let disk = json!({ "id": "d1", "size": wanted["size"] });
                    store.objects.insert("/disks/d1".into(), disk);
                }
                "success"
            }
            line if line.starts_with("GET") => return None,
            _ => {
                wanted = request.json();
                "pending"
            }
        };
        let mut job = json!({ "id": "o1", "state": state, "reference": { "id": "d1" } });
        if state == "failure" {
            job["message"] = "no room".into();
        }
        Some(Reply::new(200, job))
    });
    let disk = |size: u8| format!(r#"resource "depot_disk" "d" {{ size = {size} }}"#);
    run.write(&disk(1)).settle();
    assert_eq!(run.attributes("depot_disk.d")["id"], "d1");
    run.write(&disk(2)).settle();
    run.write(&disk(99))
        .apply_fails(&["ended with the status \"failure\"", "no room"]);
    assert_eq!(run.attributes("depot_disk.d")["size"], 2);
    assert_eq!(mock.requests("POST").len(), 1);
    run.destroy();
    assert!(mock.object("/disks/d1").is_null());
}
