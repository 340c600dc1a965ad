//! An object that no read shows is not proved gone.

use serde_json::json;

use crate::things::{error, plain, things};
use crate::{JOURNAL, Project, assert_says, side_by_side};

#[test]
fn an_object_that_was_never_deleted_is_named_although_no_read_finds_it() {
    let never_shown = Project::serving(things(json!({})), |objects, request| {
        match (&*request.method, &*request.path) {
            ("POST", _) => plain(objects, request),
            (_, "/things") => (200, json!([])),
            _ => error(404, "Not found"),
        }
    });
    let mut reads = 0;
    let lapsing = Project::serving(things(json!({})), move |objects, request| {
        reads += usize::from(request.method == "GET");
        match reads {
            ..5 => plain(objects, request),
            _ => error(404, "Not found"),
        }
    });
    side_by_side([never_shown, lapsing], |project| {
        let said = project.probe_for_output();
        let (_, last) = said.split_once("These objects may be left").expect(&said);
        assert_says(last, &["100"]);
        assert!(project.read(JOURNAL).is_some());
    });
}

#[test]
fn it_reads_the_id_that_a_refusal_gives() {
    let mut paths = things(json!({}));
    paths["/things"].as_object_mut().unwrap().remove("get");
    let project = Project::serving(paths, |objects, request| match plain(objects, request) {
        (201, draft) => (
            422,
            json!({"id": draft["id"], "message": "name is not verified"}),
        ),
        reply => reply,
    });
    project.probe("", 0);
    assert!(project.has_written());
    project.assert_only_theirs();
}

#[test]
fn a_delete_whose_job_fails_is_reported_with_the_jobs_status() {
    let mut paths = things(json!({}));
    let status = json!({"type": "string", "enum": ["running", "succeeded", "failed"]});
    let job = json!({"properties": {"job_id": {"type": "string"}, "status": status}});
    let job = crate::things::body(&job);
    paths["/things/{id}"]["delete"] = json!({"responses": {"202": job}});
    paths["/jobs/{job_id}"] = json!({"get": {"responses": {"200": job}}});
    let project = Project::serving(paths, |objects, request| {
        match (&*request.method, &*request.path) {
            ("DELETE", _) => (202, json!({"job_id": "7", "status": "running"})),
            (_, "/jobs/7") => (200, json!({"job_id": "7", "status": "failed"})),
            _ => plain(objects, request),
        }
    });
    let said = project.probe_for_output();
    let (_, last) = said.split_once("These objects may be left").expect(&said);
    assert_says(last, &["thing 100", "ended with the status"]);
    assert_eq!(last.lines().count(), 2, "{said}");
}

#[test]
fn an_errors_own_name_and_id_are_not_taken_for_an_objects() {
    let project = Project::serving(things(json!({})), |objects, request| {
        match &*request.method {
            "POST" => (400, json!({"id": "trace-7", "name": "BadDataError"})),
            _ => plain(objects, request),
        }
    });
    project.probe("", 0);
    let requests = project.server.depot().requests.clone();
    assert!(requests.iter().any(|line| line.starts_with("POST")));
    assert!(
        !requests.iter().any(|line| line.contains("/things/")),
        "{requests:?}"
    );
}
