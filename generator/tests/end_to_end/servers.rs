//! Operations with servers of their own, and how parameters are spelled.

use serde_json::json;

use crate::support::Run;
use crate::support::mock::{Mock, Reply};

#[test]
fn an_own_server_follows_the_endpoint() {
    let (mut run, mock) = Run::transport();
    run.module
        .set("TRANSPORT_ENDPOINT", &format!("{}/staging", mock.url));
    mock.script(|request, store| {
        let mut plain = request.clone();
        plain.line = request
            .line
            .replace("/media/v2", "")
            .replace("/staging/trash", "");
        Some(store.serve(&plain))
    });
    run.write(r#"resource "transport_clip" "c" { name = "a" }"#)
        .settle();
    run.destroy();
    let mut lines: Vec<_> = mock
        .requests("")
        .into_iter()
        .map(|request| request.line)
        .collect();
    lines.sort();
    lines.dedup();
    assert_eq!(
        lines,
        [
            "DELETE /staging/trash/clips/1",
            "GET /media/v2/clips/1",
            "POST /media/v2/clips"
        ]
    );
    assert_eq!(
        mock.last("DELETE").header("accept"),
        "application/vnd.api+json"
    );
}

#[test]
fn a_server_on_another_host_must_be_named_once_the_endpoint_is() {
    let ((mut run, _mock), files) = (Run::transport(), Mock::start());
    files.script(|_, _| Some(Reply::new(200, json!({ "id": "1" }))));
    run.module.set("TRANSPORT_TOKEN", "t");
    run.write(r#"data "transport_mirror" "m" { id = "1" }"#)
        .apply_fails(&["`files_endpoint` is not set", "https://files.invalid/v3"]);
    run.module
        .set("TRANSPORT_FILES_ENDPOINT", &format!("{}/v3/", files.url));
    run.apply();
    assert_eq!(
        files.last("GET /v3/mirrors/1").header("authorization"),
        "Bearer t"
    );
}

#[test]
fn each_parameter_is_spelled_in_its_style() {
    let (run, mock) = Run::transport();
    mock.script(|_, _| Some(Reply::new(200, "[]")));
    run.write(
        r#"data "transport_searches" "s" {
          area = "a;b"; ids = ["1,5", "2"]; kinds = ["x", "y"]; facets = { "k&" = "v" }; where = { k = "v" }
          filter = { k = "v" }; link = "a/b:c&d"; x_zones = ["n", "s"]
        }"#,
    )
    .apply();
    let request = mock.last("GET");
    assert_eq!(
        request.line,
        "GET /areas/;area=a%3Bb/searches?ids=1%2C5,2&kinds=x%7Cy&k%26=v&where%5Bk%5D=v&filter=%7B%22k%22%3A%22v%22%7D&link=a/b:c%26d"
    );
    assert_eq!(request.header("x-zones"), "n,s");
}
