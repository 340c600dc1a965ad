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
