//! `tfsmith mock`, as curl would see it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::support::{Project, assert_says};

#[test]
fn it_keeps_objects_and_refuses_what_the_document_would() {
    let project = Project::pets("");
    let mut mock = project
        .command("mock")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let line = BufReader::new(mock.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let (url, agent) = (
        line.strip_prefix("export PETS_ENDPOINT=").unwrap(),
        ureq::Agent::config_builder()
            .http_status_as_error(false)
            .build()
            .new_agent(),
    );
    let send = |method: &str, path: &str, body: &str| {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{url}{path}"))
            .header("content-type", "application/json");
        let response = agent.run(request.body(body).unwrap()).unwrap();
        (
            response.status().as_u16(),
            response
                .into_body()
                .read_to_string()
                .unwrap()
                .parse()
                .unwrap_or(Json::Null),
        )
    };
    let answers = [
        send("POST", "/pets", r#"{"name": "Rex", "age": 3}"#),
        send("PUT", "/pets/1", r#"{"name": "Max"}"#),
        send("GET", "/pets/1", ""),
        send("POST", "/pets", r#"{"age": "old"}"#),
        send("POST", "/pets", "{"),
        send("PATCH", "/pets/1", "{}"),
        send("DELETE", "/pets/1", ""),
        send("GET", "/pets/1", ""),
    ];
    mock.kill().and_then(|()| mock.wait()).unwrap();
    assert_eq!(
        answers.each_ref().map(|(status, _)| *status),
        [201, 200, 200, 400, 400, 405, 200, 404]
    );
    assert_eq!(answers[2].1, json!({ "id": "1", "name": "Max" }));
    assert_says(
        &answers[3].1.to_string(),
        &["body.name is missing", "body.age cannot be"],
    );
}

#[test]
fn it_takes_chunked_bodies_and_obeys_each_step_of_a_json_patch() {
    let project = Project::pets("");
    let patch = "patch:\n      requestBody: { content: { application/json-patch+json: { schema: { type: array } } } }\n    x-put:";
    project.replace("openapi.yaml", "put:", patch);
    let mut command = project.command("mock");
    let mut mock = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(mock.stdout.take().unwrap()).lines();
    let line = lines.next().unwrap().unwrap();
    let url = line.strip_prefix("export PETS_ENDPOINT=").unwrap();
    let agent = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .build()
        .new_agent();
    // A reader has no length, so it is sent in chunks.
    let send = |request: ureq::RequestBuilder<_>, body: Json| {
        let chunks = ureq::SendBody::from_owned_reader(std::io::Cursor::new(body.to_string()));
        request
            .content_type("application/json")
            .send(chunks)
            .map(|answer| answer.status().as_u16())
            .ok()
    };
    let item = format!("{url}/pets/1");
    let created = send(
        agent.post(format!("{url}/pets")),
        json!({ "name": "Rex", "age": 3 }),
    );
    let patched = [
        json!([{ "op": "test", "path": "/age", "value": 3 }, { "op": "remove", "path": "/age" }]),
        json!([{ "op": "copy", "from": "/id", "path": "/name" }]),
        json!([{ "op": "add", "path": "/age", "value": 4 }, { "op": "test", "path": "/name", "value": "Rex" }]),
        json!([{ "op": "replace", "path": "/age", "value": 5 }]),
        json!([{ "op": "guess", "path": "/age", "value": 6 }]),
    ]
    .map(|steps| send(agent.patch(&item), steps));
    let held = agent
        .get(&item)
        .call()
        .and_then(|answer| answer.into_body().read_to_string());
    mock.kill().and_then(|()| mock.wait()).unwrap();
    assert_eq!(created, Some(201));
    assert_eq!(patched, [200, 200, 409, 422, 400].map(Some));
    assert_eq!(held.unwrap(), r#"{"id":"1","name":"1"}"#);
}
