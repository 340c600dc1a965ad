//! `tfsmith mock`, as curl would see it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value as Json, json};

use crate::support::{Project, assert_says};

/// The mock, its URL, and a client that takes no status for an error.
fn start(project: &Project) -> (Child, String, ureq::Agent) {
    let mut command = project.command("mock");
    let mut mock = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(mock.stdout.take().unwrap()).lines();
    let line = lines.next().unwrap().unwrap();
    let url = line.strip_prefix("export PETS_ENDPOINT=").unwrap();
    let config = ureq::Agent::config_builder().http_status_as_error(false);
    (mock, url.to_owned(), config.build().new_agent())
}

#[test]
fn it_keeps_objects_and_refuses_what_the_document_would() {
    let project = Project::pets("");
    let (mut mock, url, agent) = start(&project);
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
    let (mut mock, url, agent) = start(&project);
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

#[test]
fn it_reads_a_form_as_its_encoding_says() {
    let project = Project::pets("");
    let encoding = "encoding: { a: { explode: false }, b: { explode: false }, c: { explode: true }, d: { contentType: application/json } }";
    let form =
        format!("requestBody: {{ content: {{ application/x-www-form-urlencoded: {{ {encoding},");
    project.replace(
        "openapi.yaml",
        "requestBody: { content: { application/json: {",
        &form,
    );
    let objects = ["b", "c", "d"]
        .map(|name| format!("{name}: {{ properties: {{ x: {{ type: integer }} }} }}\n        "));
    let list = "a: { type: array, items: { type: integer } }";
    project.replace(
        "openapi.yaml",
        "age:",
        &format!("{list}\n        {}age:", objects.concat()),
    );
    let (mut mock, url, agent) = start(&project);
    let fields = [
        ("name", "Rex"),
        ("a", "1,2"),
        ("b", "x,3"),
        ("x", "4"),
        ("d", r#"{"x":5}"#),
    ];
    let answer = agent.post(format!("{url}/pets")).send_form(fields);
    let held = answer.and_then(|answer| answer.into_body().read_to_string());
    mock.kill().and_then(|()| mock.wait()).unwrap();
    assert_eq!(
        held.unwrap().parse::<Json>().unwrap(),
        json!({ "id": "1", "name": "Rex", "a": [1, 2], "b": { "x": 3 }, "c": { "x": 4 }, "d": { "x": 5 } })
    );
}
