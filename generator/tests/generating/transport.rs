//! How requests travel, as inferred and as configured: servers, sign-in, media types and files.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::support::{Project, assert_says};

const JSON_BODY: &str = "requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }";

/// The pets, with `more` at the top of their document.
fn pets(more: &str, config: &str) -> Project {
    let project = Project::pets(config);
    project.replace("openapi.yaml", "paths:", &format!("{more}\npaths:"));
    project
}

/// Pets that have a photo, and are sent in each of `media`.
fn with_photo(media: &[&str]) -> Project {
    let project = Project::pets("");
    let offers = media
        .iter()
        .map(|media| format!("{media}: {{ schema: {{ $ref: '#/components/schemas/Pet' }} }}"));
    let body = format!(
        "requestBody: {{ content: {{ {} }} }}",
        offers.collect::<Vec<_>>().join(", ")
    );
    let document = project.read("openapi.yaml").replace(JSON_BODY, &body);
    project.write(
        "openapi.yaml",
        document + "        photo: { type: string, format: binary, writeOnly: true }\n",
    );
    project
}

fn attribute(spec: &Json, name: &str) -> Json {
    let mut all = spec["resources"][0]["attributes"]
        .as_array()
        .unwrap()
        .iter();
    all.find(|entry| entry["name"] == name).unwrap().clone()
}

#[test]
fn a_relative_server_is_named_as_the_endpoints_base_path() {
    let provider = pets("servers: [{ url: /api/v1/ }]", "").json("spec")["provider"].take();
    assert_eq!(provider["servers"], json!(["/api/v1"]));
    assert_says(
        &provider["settings"][0].to_string(),
        &["ends in the base path `/api/v1`"],
    );
    let provider = pets("servers: [{ url: / }]", "").json("spec")["provider"].take();
    assert_eq!(provider["servers"], Json::Null);
}

#[test]
fn a_path_that_repeats_the_documents_server_has_none_of_its_own() {
    for (own, expected) in [("/v1", Json::Null), ("/v2", json!("/v2"))] {
        let project = pets("servers: [{ url: /v1 }]", "");
        project.replace(
            "openapi.yaml",
            "  /pets:\n",
            &format!("  /pets:\n    servers: [{{ url: {own} }}]\n"),
        );
        assert_eq!(
            project.json("spec")["resources"][0]["create"]["server"],
            expected
        );
    }
}

#[test]
fn servers_accept_and_styles_can_be_configured_by_operation() {
    let project = Project::pets(
        "provider:
          servers: { 'DELETE *': none, '* /pets*': 'https://pets.example.com/v2' }
          accept: { 'DELETE /pets/{id}': '*/*' }
          styles: { 'GET *': { id: { style: label } } }",
    );
    let spec = project.json("spec");
    let pet = &spec["resources"][0];
    assert_eq!(pet["read"]["server"], "https://pets.example.com/v2");
    assert_eq!(pet["read"]["parameters"][0]["style"], "label");
    assert_eq!(
        [&pet["delete"]["server"], &pet["delete"]["accept"]],
        [&Json::Null, &json!("*/*")]
    );
    assert_eq!(
        spec["provider"]["other_servers"],
        json!({ "https://pets.example.com/v2": "pets_endpoint" })
    );

    project.write("tfsmith.yaml", project.ok("explain --as-config"));
    assert_eq!(project.json("spec"), spec);
}

#[test]
fn a_line_that_could_have_no_effect_is_refused() {
    for (config, fault) in [
        (
            "provider: { servers: { 'GET /pet': /v2 } }",
            "matches none of the provider's operations",
        ),
        (
            "provider: { servers: { '*': v2 } }",
            "`v2` is not a valid server",
        ),
        (
            "provider: { styles: { 'GET *': { ib: {} } } }",
            "no parameter `ib`",
        ),
        (
            "provider: { styles: { 'GET *': { id: { style: deep_object } } } }",
            "cannot have this style",
        ),
        (
            "provider: { security: { a: { type: basic, scopes: [] } } }",
            "are for OAuth2",
        ),
        (
            "provider: { security: { a: { type: basic, header: X } } }",
            "would have no effect",
        ),
        (
            "resources: { pet: { files: [nane] } }",
            "no property `nane`",
        ),
        (
            "resources: { pet: { create_encoding: json_patch } }",
            "cannot be a patch",
        ),
    ] {
        Project::pets(config).fails("spec", &[fault]);
    }
}

#[test]
fn a_declared_scheme_applies_where_every_operation_is_open() {
    let open = |config: &str, methods: &[&str]| {
        let project = Project::pets(config);
        project.replace(
            "openapi.yaml",
            "delete: {}",
            "delete:\n      summary: Delete",
        );
        for method in methods {
            project.replace(
                "openapi.yaml",
                &format!("    {method}:\n"),
                &format!("    {method}:\n      security: []\n"),
            );
        }
        project.json("spec")
    };
    let (basic, all) = (
        "provider: { security: { login: { type: basic } } }",
        ["post", "get", "put", "delete"],
    );
    let spec = open(basic, &all);
    assert_eq!(spec["provider"]["schemes"], json!({ "login": "basic" }));
    assert_eq!(spec["provider"]["security"], json!([["login"]]));
    assert_eq!(spec["resources"][0]["read"]["security"], Json::Null);
    for spec in [open(basic, &["get"]), open("", &all)] {
        assert_eq!(spec["resources"][0]["read"]["security"], json!([]));
    }
}

#[test]
fn scopes_are_those_required_or_else_those_offered_unless_configured() {
    let scheme = |required: &str, config: &str| {
        let project = pets(&format!("security: [{{ login: {required} }}]"), config);
        let flows = "{ password: { tokenUrl: /token, scopes: { pets: '', admin: '' } } }";
        let declared = format!(
            "components:\n  securitySchemes: {{ login: {{ type: oauth2, flows: {flows} }} }}"
        );
        project.replace("openapi.yaml", "\ncomponents:", &format!("\n{declared}"));
        project.json("spec")["provider"]["schemes"]["login"]["oauth2"].take()
    };
    assert_eq!(scheme("[pets]", "")["scopes"], json!(["pets"]));
    assert_eq!(scheme("[]", "")["scopes"], json!(["pets", "admin"]));
    let config = "provider: { security: { login: { token_url: /t, scopes: [a], parameters: { audience: b } } } }";
    assert_eq!(
        scheme("[pets]", config),
        json!({ "token_url": "/t", "password_url": "/t", "scopes": ["a"], "parameters": { "audience": "b" } })
    );
}

#[test]
fn an_operation_with_no_json_of_its_own_accepts_the_apis() {
    let project = Project::pets("");
    assert_eq!(
        project.json("spec")["resources"][0]["delete"]["accept"],
        Json::Null
    );
    let document = project
        .read("openapi.yaml")
        .replace("application/json", "application/hal+json");
    let text = "delete: { responses: { '200': { content: { text/plain: {} } } } }";
    project.write("openapi.yaml", document.replace("delete: {}", text));
    let pet = project.json("spec")["resources"][0].take();
    assert_eq!(pet["update"]["accept"], "application/hal+json");
    assert_eq!(pet["delete"]["accept"], "application/hal+json, text/plain");
}

#[test]
fn bytes_are_a_file_only_where_multipart_is_offered_or_configured() {
    let is_file = |project: &Project| {
        let spec = project.json("spec");
        let parts = &spec["resources"][0]["create"]["parts"];
        let is_file = attribute(&spec, "photo")["type"] != "string";
        assert_eq!(
            *parts == json!([{ "name": "photo", "kind": "file" }]),
            is_file
        );
        is_file
    };
    assert!(is_file(&with_photo(&["multipart/form-data"])));
    assert!(is_file(&with_photo(&[
        "application/json",
        "multipart/form-data"
    ])));
    let project = with_photo(&["application/json"]);
    assert!(!is_file(&project));
    project.configure(
        "resources: { pet: { files: [photo], update_files: [photo], create_encoding: multipart } }",
    );
    assert!(is_file(&project));
    assert_eq!(
        project.json("spec")["resources"][0]["create"]["encoding"],
        "multipart"
    );
}

#[test]
fn a_published_string_does_not_become_a_file() {
    let project = with_photo(&["application/json"]);
    project.ok("gen");
    let newer = with_photo(&["application/json", "multipart/form-data"]);
    project.write("openapi.yaml", newer.read("openapi.yaml"));
    project.ok("gen");
    let spec: Json = project.read("out/provider_code_spec.json").parse().unwrap();
    assert_eq!(attribute(&spec, "photo")["type"], "string");
    assert_eq!(spec["resources"][0]["create"]["parts"], Json::Null);
}

#[test]
fn the_mock_takes_multipart_where_the_document_does() {
    let project = with_photo(&["multipart/form-data"]);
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
    let url = format!(
        "{}/pets",
        line.strip_prefix("export PETS_ENDPOINT=").unwrap()
    );
    let agent = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .build()
        .new_agent();
    let post = |media: &str, body: &str| {
        let response = agent
            .post(&url)
            .header("content-type", media)
            .send(body)
            .unwrap();
        (
            response.status().as_u16(),
            response.into_body().read_to_string().unwrap(),
        )
    };
    let part = |head: &str, text: &str| {
        format!("--b\r\nContent-Disposition: form-data; name={head}\r\n\r\n{text}\r\n")
    };
    let upload = |parts: &[String]| {
        post(
            "multipart/form-data; boundary=b",
            &format!("{}--b--\r\n", parts.concat()),
        )
    };
    let (name, photo) = (
        part("\"name\"", "Rex"),
        part("\"photo\"; filename=\"a\"", "x"),
    );
    let answers = [
        upload(&[name.clone(), part("\"age\"", "3"), photo.clone()]),
        upload(&[photo]),
        upload(&[name.clone(), part("\"photo\"", "x")]),
        post("multipart/form-data; boundary=b", &name),
        post("application/json", r#"{"name": "Rex"}"#),
    ];
    mock.kill().and_then(|()| mock.wait()).unwrap();
    assert_eq!(
        answers.each_ref().map(|(status, _)| *status),
        [201, 400, 400, 400, 415]
    );
    assert_eq!(
        answers[0].1.parse::<Json>().unwrap(),
        json!({ "id": "1", "name": "Rex", "age": 3 })
    );
}
