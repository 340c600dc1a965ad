//! Examples refer to each other, and take their values from `samples`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::support::{Project, assert_says};

/// Create, read, update and delete for each collection, with these properties, all required.
fn document(media: &str, collections: &[(&str, Json)]) -> String {
    let mut paths = json!({});
    for (path, properties) in collections {
        let names = properties.as_object().unwrap().iter();
        let required = names.filter(|(_, schema)| schema.get("example").is_none());
        let required: Vec<_> = required.map(|(name, _)| name).collect();
        let mut schema = json!({ "required": required, "properties": properties });
        schema["properties"]["id"] = json!({ "type": "string", "readOnly": true });
        let body = json!({ "content": { media: { "schema": schema } } });
        let write = json!({ "requestBody": body, "responses": { "200": body } });
        paths[*path] = json!({ "post": write });
        paths[format!("{path}/{{id}}")] =
            json!({ "get": { "responses": { "200": body } }, "put": write, "delete": {} });
    }
    json!({ "openapi": "3.1.0", "paths": paths }).to_string()
}

fn company(more: &str) -> Project {
    let text = json!({ "type": "string" });
    let optional = json!({ "type": "string", "example": "4711" });
    let collections = [
        (
            "/teams",
            json!({ "name": text, "lead_member_id": optional, "cost_id": optional }),
        ),
        (
            "/teams/{team}/members",
            json!({ "role": text, "user_id": text }),
        ),
        (
            "/users",
            json!({ "displayName": text, "age": { "type": "integer", "example": 7 } }),
        ),
        (
            "/alerts",
            json!({
                "owner_team_ids": { "type": "array", "items": text },
                "user": { "required": ["id"], "properties": { "id": text } },
                "team_name": optional,
                "user_ids": { "type": "array", "items": text, "minItems": 2 },
            }),
        ),
        (
            "/orgs/{org}/hooks",
            json!({ "url": text, "region_id": text }),
        ),
    ];
    let project = Project::pets(more);
    project.write("openapi.yaml", document("application/json", &collections));
    project
}

/// An example's arguments, on one line.
fn arguments(project: &Project, path: &str) -> String {
    let text = project.read(&format!("out/examples/{path}"));
    let lines: Vec<_> = text.lines().collect();
    let words = lines[1..lines.len() - 1]
        .iter()
        .flat_map(|line| line.split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

fn resource(project: &Project, name: &str) -> String {
    let folders = std::fs::read_dir(project.path("out/examples/resources")).unwrap();
    let mut names = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let folder = names.find(|folder| folder.ends_with(name)).unwrap();
    arguments(project, &format!("resources/{folder}/resource.tf"))
}

#[test]
fn examples_refer_to_parents_and_ids_but_never_in_a_circle() {
    let project = company("");
    project.ok("gen");
    assert_says(
        &resource(&project, "member"),
        &[
            "team = pets_team.example.id",
            "user_id = pets_user.example.id",
        ],
    );
    assert_eq!(resource(&project, "team"), r#"name = "example_team""#);
    assert_says(
        &resource(&project, "alert"),
        &[
            "owner_team_ids = [pets_team.example.id]",
            "user = { id = pets_user.example.id }",
            r#"team_name = "4711""#,
            "user_ids = var.user_ids",
        ],
    );
    assert_eq!(
        arguments(&project, "data-sources/pets_team/data-source.tf"),
        "id = pets_team.example.id"
    );
}

#[test]
fn an_example_is_short_and_has_no_switch_secret_or_id_of_its_own_making() {
    let with = |example: Json| json!({ "type": if example.is_string() { "string" } else { "boolean" }, "example": example });
    let properties = json!({
        "default": with(json!(true)),
        "backup": with(json!("12e97116-7280-11ed-b3d0-0a58ac146812")),
        "password": { "type": "string" },
        "a": with(json!("1")), "b": with(json!("2")), "c": with(json!("3")), "name": with(json!("web")),
    });
    let project = Project::pets("");
    project.write(
        "openapi.yaml",
        document("application/json", &[("/orgs/{org}/vpcs", properties)]),
    );
    project.ok("gen");
    assert_eq!(
        resource(&project, "vpc"),
        r#"org = var.org password = var.password a = "1" b = "2" name = "web""#
    );
    assert_says(
        &project.read("out/examples/variables.tf"),
        &[
            "variable \"org\" {}",
            "variable \"password\" {\n  sensitive = true",
        ],
    );
}

#[test]
fn a_sample_takes_the_place_of_what_would_be_made_up() {
    let project = company(
        "samples:
  GET /users/{id}: [{ displayName: '${Ada}' }]
  GET /teams/{team}/members/{id}: [{ team: 12 }]",
    );
    project.ok("gen");
    assert_eq!(resource(&project, "user"), r#"display_name = "$${Ada}""#);
    assert_says(
        &resource(&project, "member"),
        &[
            r#"team = "12""#,
            "role = ",
            "user_id = pets_user.example.id",
        ],
    );
    let before = project.ok("spec");
    project.write("tfsmith.yaml", project.ok("explain --as-config"));
    assert_eq!(project.ok("spec"), before);
}

#[test]
fn a_sample_that_does_not_fit_is_refused_at_its_place() {
    for (samples, expected) in [
        ("GET /user/{id}: [{}]", "did you mean `GET /users/{id}`?"),
        (
            "GET /users/{id}: [{ display_name: a }]",
            "did you mean `displayName`?",
        ),
        (
            "GET /users/{id}: [{}, { age: old }]",
            "should be of type number",
        ),
        ("GET /users/{id}: [{ id: a }]", "set by the server"),
        ("GET /users/{id}: [{}, {}, {}]", "has 3 samples"),
    ] {
        company(&format!("samples:\n  {samples}")).fails("gen", &["tfsmith.yaml:5:", expected]);
    }
}

#[test]
fn a_live_test_refuses_to_make_up_an_id() {
    let project = company("");
    project.ok("gen");
    project.fails(
        "test --live --yes org_hook",
        &[
            "made-up value for `org`, `region_id`",
            "GET /orgs/{org}/hooks/{id}",
        ],
    );
    project.configure("samples:\n  GET /orgs/{org}/hooks/{id}: [{ org: acme }]");
    project.ok("gen");
    project.fails(
        "test --live --yes org_hook",
        &["made-up value for `region_id`"],
    );
}

#[test]
fn the_mock_wants_a_parent_and_the_media_type_of_the_document() {
    let (media, name) = (
        "application/vnd.pets+json",
        json!({ "name": { "type": "string" } }),
    );
    let project = Project::pets("");
    let collections = [("/teams", name.clone()), ("/teams/{team}/members", name)];
    let mut document: Json = document(media, &collections).parse().unwrap();
    let stated = "application/vnd.teams+json;version=2";
    document["paths"]["/teams"]["parameters"] = json!([{ "name": "Accept", "in": "header", "schema": { "default": stated } },
        { "name": "Authorization", "in": "header", "required": true, "schema": { "type": "string" } }]);
    project.write("openapi.yaml", document.to_string());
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
    let agent = config.build().new_agent();
    let send = |(method, path, accept): (&str, &str, &str)| {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{url}{path}"))
            .header("content-type", media)
            .header("accept", accept);
        let body = if method == "POST" {
            r#"{"name":"a"}"#
        } else {
            ""
        };
        agent
            .run(request.body(body).unwrap())
            .map_or(0, |answer| answer.status().as_u16())
    };
    let statuses = [
        ("POST", "/teams/1/members", media),
        ("POST", "/teams", "application/json"),
        ("POST", "/teams", "text/html, */*;q=0.1"),
        ("POST", "/teams/1/members", media),
        ("DELETE", "/teams/1/members/2", "application/json"),
        ("DELETE", "/teams/1/members/2", media),
        ("POST", "/teams", stated),
        ("POST", "/teams/1/members", stated),
    ]
    .map(send);
    mock.kill().and_then(|()| mock.wait()).unwrap();
    assert_eq!(statuses, [404, 406, 200, 200, 406, 200, 200, 406]);
}

#[test]
fn an_id_that_the_first_variant_of_a_flattened_union_requires_stays() {
    let text = json!({ "type": "string" });
    let variant = |id: &str| {
        let peer = json!({ "required": [id], "properties": { id: text } });
        json!({ "properties": { "name": text, "size": text, "peer": peer }, "required": ["peer"] })
    };
    let mut document: Json = document("application/json", &[("/links", json!({}))])
        .parse()
        .unwrap();
    let body = json!({ "content": { "application/json": { "schema": { "oneOf": [variant("gateway_id"), variant("tenant_id")] } } } });
    document["paths"]["/links"]["post"]["requestBody"] = body;
    let project = Project::pets("");
    project.write("openapi.yaml", document.to_string());
    project.ok("gen");
    assert_says(
        &resource(&project, "link"),
        &["peer = { gateway_id = var.gateway_id }"],
    );
}
