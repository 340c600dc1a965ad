//! State that another provider wrote.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::Mock;
use crate::support::{Run, assert_says};

in_both!(
    state_of_the_restapi_provider_moves_over,
    a_successor_takes_over_state_of_any_shape,
    state_of_the_same_version_needs_no_declaration,
    a_tainted_object_is_not_taken_for_another_providers
);

const DOCUMENT: &str = "
openapi: 3.0.3
x-team: &team { content: { application/json: { schema: { required: [name], properties: {
  id: { type: string, readOnly: true }, name: { type: string } } } } } }
x-hook: &hook { content: { application/json: { schema: { required: [name], properties: {
  id: { type: string, readOnly: true }, name: { type: string }, retries: { type: integer },
  seed: { type: string, writeOnly: true }, token: { type: string, readOnly: true, format: password } } } } } }
paths:
  /teams: { post: { requestBody: *team, responses: { 201: *team } } }
  /teams/{id}: { get: { responses: { 200: *team } }, put: { requestBody: *team }, delete: {} }
  /teams/{team_id}/hooks: { post: { requestBody: *hook, responses: { 201: *hook } } }
  /teams/{team_id}/hooks/{id}: { get: { responses: { 200: *hook } }, delete: {} }
";
const HOOK: &str = r#"resource "acme_hook" "x" {; team_id = "1"; name = "deploy"; seed = "s"; }"#;

/// Two teams, each with a hook that has the other's number.
fn account(cli: Cli, config: &str) -> (Run, Mock) {
    let config = format!(
        "resources: {{ hook: {{ read: 'GET /teams/{{team_id}}/hooks/{{id}}', {config} }} }}"
    );
    account_with(cli, &config)
}

/// `config` is all of `tfsmith.yaml`, and not only the hook's lines.
fn account_with(cli: Cli, config: &str) -> (Run, Mock) {
    let (mut run, mock) = (Run::served(cli, "acme", DOCUMENT, config), Mock::start());
    run.module.set("ACME_ENDPOINT", &mock.url);
    let hook = |id, name| json!({ "id": id, "name": name, "retries": 3, "token": "****" });
    mock.state().store.objects.extend([
        ("/teams/1".into(), json!({ "id": "1", "name": "web" })),
        ("/teams/2".into(), json!({ "id": "2", "name": "web 2" })),
        ("/teams/1/hooks/2".into(), hook("2", "deploy")),
        ("/teams/2/hooks/1".into(), hook("1", "deploy 2")),
    ]);
    (run, mock)
}

/// Stores `instance` as the state of `acme_hook.x`.
fn store(run: &Run, instance: Json) {
    let resource = json!({
        "mode": "managed", "type": "acme_hook", "name": "x", "instances": [instance],
        "provider": r#"provider["terraform.local/local/acme"]"#,
    });
    let state = json!({ "version": 4, "serial": 1, "lineage": "x", "resources": [resource] });
    run.file("terraform.tfstate", &state.to_string());
}

#[track_caller]
fn assert_only_read(mock: &Mock) {
    assert_eq!(mock.requests("").len(), mock.requests("GET").len());
}

fn state_of_the_restapi_provider_moves_over(cli: Cli) {
    let (mut run, mock) = account(cli, "");
    let programs = xtask::conda::programs(&["terraform-provider-restapi=3.0.0"]).unwrap();
    let folder = "plugins/registry.terraform.io/hashicorp/restapi/3.0.0";
    let mut platforms = programs.with_file_name(folder).read_dir().unwrap();
    let restapi = platforms.next().unwrap().unwrap().path();
    let acme = run.module.folder.join("project/out/target/tfsmith");
    run.file("both.tfrc", &format!(
        "provider_installation {{\n dev_overrides {{\n \"terraform.local/local/acme\" = {acme:?}\n \"hashicorp/restapi\" = {restapi:?}\n }}\n}}\n"
    ));
    let settings = run.module.folder.join("both.tfrc");
    run.module
        .set("TF_CLI_CONFIG_FILE", settings.to_str().unwrap());
    run.module.set("REST_API_URI", &mock.url);
    run.module.set("REST_API_WRO", "true");
    mock.script(|request, _| {
        let (hook, is_create) = (
            json!({ "id": "2", "name": "deploy" }),
            request.line.starts_with("POST"),
        );
        is_create.then(|| crate::support::mock::Reply::new(201, hook))
    });
    run.write(r#"resource "restapi_object" "x" {; path = "/teams/1/hooks"; data = jsonencode({ name = "deploy", seed = "s" }); }"#)
        .apply();
    mock.script(|_, _| None);

    let moved = |to: &str| format!("; moved {{; from = restapi_object.x; to = {to}.x; }}");
    // A team with the hook's number exists.
    run.write(
        &(r#"resource "acme_team" "x" { name = "deploy" }"#.to_owned() + &moved("acme_team")),
    )
    .apply_fails(&["not that of a team: /teams/1/hooks/2"]);

    run.write(&(HOOK.to_owned() + &moved("acme_hook")));
    assert_says(&run.run("plan -refresh=false", 1), &["not been read yet"]);
    let hook = mock.state().store.objects.remove("/teams/1/hooks/2");
    run.apply_fails(&[r#"The hook "1/2" from another provider's state was not found"#]);
    (mock.state().store.objects).insert("/teams/1/hooks/2".into(), hook.unwrap());

    assert_says(&run.settle(), &["0 added", "0 destroyed"]);
    let state = run.attributes("acme_hook.x");
    assert_eq!([&state["id"], &state["retries"]], [&json!("2"), &json!(3)]);
    assert_only_read(&mock);
}

fn a_successor_takes_over_state_of_any_shape(cli: Cli) {
    let (run, mock) = account(cli, "successor: true");
    let private = json!({ "tfsmith": 1, "schema": 7, "key": "9" }).to_string();
    store(
        &run,
        json!({
            "schema_version": 7,
            "attributes": { "id": "1:2", "title": "deploy", "retries": [{ "most": 3 }], "seed": "a digest", "token": "once" },
            "identity_schema_version": 2,
            "identity": { "id": "1:2", "region": "eu" },
            "private": BASE64_STANDARD.encode(private),
        }),
    );
    let text = run.write(HOOK).settle();
    assert_says(
        &text,
        &[
            "recorded without being sent",
            "0 added, 1 changed, 0 destroyed",
        ],
    );
    run.run("apply -refresh-only -auto-approve", 0);
    assert_eq!(run.attributes("acme_hook.x")["token"], "once");
    assert_only_read(&mock);
    // From then on it is an object like any other.
    run.write(&HOOK.replace(r#""s""#, r#""t""#))
        .assert_plans(&["must be replaced"]);
}

fn a_tainted_object_is_not_taken_for_another_providers(cli: Cli) {
    let (run, mock) = account(cli, "");
    run.write(r#"resource "acme_team" "x" { name = "new" }"#)
        .apply();
    run.run("taint acme_team.x", 0);
    assert_says(&run.apply(), &["1 added, 0 changed, 1 destroyed"]);
    assert_eq!(mock.requests("DELETE").len(), 1);
}

fn state_of_the_same_version_needs_no_declaration(cli: Cli) {
    let (run, mock) = account(cli, "");
    let attributes = json!({ "id": "1/2", "retries": [3], "seed": "s" });
    store(
        &run,
        json!({ "schema_version": 0, "attributes": attributes }),
    );
    run.write(HOOK).assert_settled();
    mock.state().store.objects.remove("/teams/1/hooks/2");
    run.apply_fails(&["was not found"]);
}

#[test]
fn the_key_is_found_or_the_plan_fails() {
    let (run, mock) = account(TERRAFORM, "successor: true");
    run.write(HOOK);
    for (mut attributes, failure) in [
        (json!({ "id": "2", "team": 1 }), ""),
        (json!({ "id": "2/1", "team_id": "1" }), ""),
        (json!({ "id": "v1/teams/1/hooks/2", "retries": "3" }), ""),
        (json!({ "id": "2" }), "no value for `team_id`"),
        (json!({ "id": "3", "team_id": 1 }), "was not found"),
        (
            json!({ "id": "2", "team_id": 1, "hook_id": 5 }),
            "`hook_id` differ",
        ),
        (
            json!({ "id": "2/1", "label": "deploy" }),
            r#"the API shows "deploy 2""#,
        ),
        (json!({ "id": "2:1" }), "may hold the wrong hook"),
        (json!({ "id": "1/2", "retries": 5 }), "has 5 for `retries`"),
        (
            json!({ "id": "1/2", "name": "deploy", "retries": 5 }),
            "has 5 for `retries`",
        ),
    ] {
        attributes["seed"] = "s".into();
        store(
            &run,
            json!({ "schema_version": 0, "attributes": attributes }),
        );
        match failure {
            "" => run.assert_settled(),
            _ => assert_says(&run.run("plan", 1), &[failure]),
        }
    }
    assert_only_read(&mock);
}

#[test]
fn the_author_says_where_the_key_is() {
    let config = "successor: true, moved_keys: { acme_hook: [owner.number, id.0] }";
    let (run, _mock) = account(TERRAFORM, config);
    let attributes =
        json!({ "id": "2|x", "owner": [{ "number": 1 }], "team_id": "2", "seed": "s" });
    store(
        &run,
        json!({ "schema_version": 0, "attributes": attributes }),
    );
    run.write(HOOK).assert_settled();

    let project = run.module.folder.join("project");
    for (places, fault) in [
        ("id.0", "TEAM_ID/ID"),
        ("provider, id.0", "supplies `team_id`"),
    ] {
        let config = run.read("project/tfsmith.yaml");
        run.file(
            "project/tfsmith.yaml",
            &config.replace("owner.number, id.0", places),
        );
        assert_says(
            &crate::support::shell(&project, "tfsmith gen", false),
            &[fault],
        );
        run.file("project/tfsmith.yaml", &config);
    }
}

#[test]
fn a_parent_can_come_from_the_provider_block() {
    let config = "provider: { defaults: [team_id] }
resources: { hook: { read: 'GET /teams/{team_id}/hooks/{id}', successor: true, moved_keys: { acme_hook: [provider, id] } } }";
    let (mut run, _mock) = account_with(TERRAFORM, config);
    run.module.set("ACME_TEAM_ID", "1");
    let attributes = json!({ "id": "2", "name": "deploy" });
    store(
        &run,
        json!({ "schema_version": 0, "attributes": attributes }),
    );
    run.write(r#"resource "acme_hook" "x" { name = "deploy" }"#)
        .assert_settled();
}
