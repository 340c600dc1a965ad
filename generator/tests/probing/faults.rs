//! A server that fails in passing teaches nothing, and costs nobody an object.

use serde_json::{Value as Json, json};

use crate::{JOURNAL, Project, assert_says};

fn last_is(earlier: &[String], start: &str) -> bool {
    earlier
        .last()
        .is_some_and(|request| request.starts_with(start))
}

#[test]
fn a_failure_after_a_delete_is_no_sign_of_absence() {
    let project = Project::new();
    project.server.depot().fault = Some(|_, earlier| {
        let message = json!({"message": "the database is restarting"});
        last_is(earlier, "DELETE").then_some((507, message))
    });
    project.probe("crate", 0);
    assert_eq!(project.facts("GET /crates/{crate}")["gone"], Json::Null);
}

#[test]
fn an_update_that_the_api_never_took_shows_nothing_about_null() {
    let project = Project::new();
    let nullable = "size: { type: integer }\n        depth: { type: number, nullable: true }";
    let document = include_str!("openapi.yaml").replace("size: { type: integer }", nullable);
    project.write("openapi.yaml", &document);
    project.server.depot().fault = Some(|request, earlier| {
        let has_updated = earlier.iter().any(|request| request.starts_with("PATCH"));
        (has_updated && request.starts_with("PATCH")).then(|| (200, "<html>Sign in</html>".into()))
    });
    project.probe("box", 0);
    let facts = project.facts("GET /boxes/{id}");
    assert_eq!(facts["response_envelope"], "data");
    assert_eq!(facts["attributes.depth.nullable"], Json::Null);
}

#[test]
fn another_object_is_known_by_any_of_its_names() {
    let project = Project::yard();
    let document = include_str!("yard.yaml").replace("[name", "[display_name");
    let document = document.replace(" name: {", " display_name: {");
    project.write("openapi.yaml", &document);
    let theirs = json!({"id": 1, "display_name": "their-dock"});
    (project.server.depot().objects).insert("/docks/1".into(), theirs.clone());
    project.probe("dock", 0);
    assert_eq!(project.server.depot().objects["/docks/1"], theirs);
}

const BAY: &str = "spec: openapi.yaml\nsamples: { 'GET /bays/{number}': [{ number: 4 }] }\n";

#[test]
fn a_sample_that_names_an_object_does_not_overwrite_it() {
    let project = Project::yard();
    project.write("tfsmith.yaml", BAY);
    let theirs = json!({"number": 4, "width": 12});
    (project.server.depot().objects).insert("/bays/4".into(), theirs.clone());
    assert_says(&project.probe("bay", 0), &["`4` exists already"]);
    assert_eq!(project.server.depot().objects["/bays/4"], theirs);
}

#[cfg(unix)]
#[test]
fn an_update_never_gives_an_object_the_name_in_a_sample() {
    let project = Project::new();
    project.write(
        "tfsmith.yaml",
        "spec: openapi.yaml\nsamples: { 'GET /boxes/{id}': [{ name: real, password: p }] }\n",
    );
    project.kill_at("PATCH /boxes");
    let objects = project.server.depot().objects.clone();
    assert!(objects.values().all(|object| object["name"] != "real"));
    project.probe("crate", 0);
    project.assert_untouched();
}

#[cfg(unix)]
#[test]
fn a_login_page_does_not_make_it_forget_an_object() {
    let project = Project::new();
    project.kill_at("PATCH /boxes");
    project.server.depot().fault = Some(|request, _| {
        (request.starts_with("GET /boxes")).then(|| (200, "<html>Sign in</html>".into()))
    });
    assert_says(&project.probe("crate", 0), &["These objects may be left"]);
    project.server.depot().fault = None;
    project.probe("crate", 0);
    project.assert_untouched();
}

#[cfg(unix)]
#[test]
fn an_object_with_no_name_is_reported_after_a_kill() {
    let project = Project::yard();
    project.write("tfsmith.yaml", BAY);
    project.kill_naming("bay", "POST /bays");
    assert_says(
        &project.probe("truck", 0),
        &["nothing shows that it is the probe's"],
    );
    assert!(project.read(JOURNAL).is_some());
}

#[cfg(unix)]
#[test]
fn what_was_left_in_one_account_is_not_looked_for_in_another() {
    let mut project = Project::new();
    let secured = "security: [{ token: [] }]\ncomponents:\n  securitySchemes: { token: { type: http, scheme: bearer } }";
    let document = include_str!("openapi.yaml").replace("components:", secured);
    project.write("openapi.yaml", &document);
    project.kill_at("PATCH /boxes");
    assert!(!project.read(JOURNAL).unwrap().contains(project.token));
    let sent = project.server.depot().requests.len();
    project.token = "another-token";
    assert_says(&project.probe("", 1), &["with other credentials"]);
    assert_eq!(project.server.depot().requests.len(), sent);
}

#[cfg(unix)]
#[test]
fn a_singletons_nested_secret_stays_out_of_the_journal() {
    let project = Project::new();
    let mail = "motto: { type: string }, mail: { properties: { password: { type: string } } }";
    let document = include_str!("openapi.yaml").replace("motto: { type: string }", mail);
    project.write("openapi.yaml", &document);
    let settings = json!({"motto": "Mind the gap", "mail": {"password": "open-sesame"}});
    (project.server.depot().objects).insert("/settings".into(), settings.clone());
    project.kill_naming("settings", "PUT /settings");
    assert!(!project.read(JOURNAL).unwrap().contains("open-sesame"));
    project.probe("crate", 0);
    assert_eq!(project.server.depot().objects["/settings"], settings);
}

#[test]
fn a_check_says_what_it_could_not_check() {
    let project = Project::new();
    assert_says(
        &project.probe("route --check", 0),
        &["Not checked: `route`"],
    );
    assert_says(
        &project.probe("--check --max-requests 3", 1),
        &["the check is incomplete"],
    );
}

#[test]
fn a_list_that_was_once_reordered_stays_unordered() {
    let project = Project::yard();
    let earlier = "version: 1\nresources: { 'GET /cranes/{id}': { attributes.allowed_cidrs.unordered: { is: true, seen: so }, attributes.slogan.nullable: { is: true, seen: so } } }";
    project.write(crate::OBSERVED, earlier);
    project.probe("crane", 0);
    let facts = project.facts("GET /cranes/{id}");
    assert_eq!(facts["attributes.allowed_cidrs.unordered"], true);
    assert_eq!(facts["attributes.slogan.nullable"], Json::Null);
}

#[test]
fn with_no_credentials_it_names_their_variable_and_asks_for_no_sample() {
    let project = Project::new();
    let secured = "security: [{ key: [] }]\ncomponents:\n  securitySchemes: { key: { type: apiKey, in: header, name: X-Key } }";
    let document = include_str!("openapi.yaml").replace("components:", secured);
    project.write("openapi.yaml", &document);
    project.server.depot().fault = Some(|_, _| Some((401, json!({"message": "Sign in"}))));
    let said = project.probe("crate", 1);
    assert_says(&said, &["It reads them from DEPOT_API_KEY."]);
    assert!(!said.contains("samples"), "{said}");
}
