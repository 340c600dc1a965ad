//! Free-form values, which keep the type that they are written in.

use std::fs;

use serde_json::json;
use xtask::tools::{Cli, TERRAFORM};

use crate::support::mock::Mock;
use crate::support::{Run, assert_says, shell};

in_both!(
    values_keep_their_type_from_plan_to_refresh,
    an_import_matches_however_the_value_is_written
);

const STUDIO: &str = "
openapi: 3.1.0
info: {title: Studio, version: '1'}
paths:
  /boards:
    post:
      requestBody: &body {content: {application/json: {schema: {$ref: '#/components/schemas/Board'}}}}
      responses: &board {'200': {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Board'}}}}}
  /boards/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {responses: *board}
    put: {requestBody: *body, responses: *board}
    delete: {responses: {'204': {description: Done}}}
components:
  schemas:
    Board:
      properties:
        id: {type: string, readOnly: true}
        model: {type: object}
        value: {anyOf: [{}, {type: 'null'}]}
        every: {anyOf: [{type: number}, {type: string}]}
        login: {oneOf: [{type: string}, {properties: {password: {type: string, format: password}}}]}
        rules: {type: array, items: {properties: {value: {}}}}
";

fn studio(cli: Cli, config: &str) -> (Run, Mock) {
    let (mock, mut run) = (Mock::start(), Run::served(cli, "studio", STUDIO, config));
    run.module.set("STUDIO_ENDPOINT", &mock.url);
    (run, mock)
}

fn board(arguments: &str) -> String {
    format!("resource \"studio_board\" \"it\" {{; {arguments}; }}\n")
}

fn values_keep_their_type_from_plan_to_refresh(cli: Cli) {
    let (run, mock) = studio(cli, "");
    let config = r#"
        resource "terraform_data" "later" { input = "x" }
        data "studio_board" "it" { id = studio_board.it.id }
        output "zoom" { value = data.studio_board.it.model.zoom + 1 }
        "#
    .to_owned()
        + &board(
            r#"value = "1.10"; every = 3600; login = { password = "kestrel" }
            model = { zoom = 1, big = 9007199254740993, mixed = [true, terraform_data.later.output], tags = tomap({ a = "1" }), auto = null }
            lifecycle { ignore_changes = [model.zoom] }"#,
        );
    let output = run.write(&config).settle();
    assert_says(&output, &["zoom = 2"]);
    assert!(!output.contains("kestrel"), "{output}");
    let model = json!({"zoom": 1, "big": 9007199254740993_u64, "mixed": [true, "x"], "tags": {"a": "1"}, "auto": null});
    assert_eq!(
        mock.last("POST").json(),
        json!({"value": "1.10", "every": 3600, "login": {"password": "kestrel"}, "model": model})
    );

    let change = |key: &str, value| {
        let objects = &mut mock.state().store.objects;
        objects.get_mut("/boards/1").unwrap()["model"][key] = value;
    };
    change("zoom", json!(5));
    change("newly_defined", json!(""));
    run.apply();
    assert!(mock.requests("PUT").is_empty());
    change("tags", json!({"a": 1}));
    run.settle();
    let sent = mock.last("PUT").json();
    assert_eq!(sent["model"]["tags"], json!({"a": "1"}));
    assert_eq!(sent["model"]["zoom"], 5);
}

fn an_import_matches_however_the_value_is_written(cli: Cli) {
    let (run, mock) = studio(cli, "");
    // The type of so deep a value is deeper than a response may be.
    let deep = (0..80).fold(json!(1), |inner, _| json!([inner]));
    let held = json!({"id": "1", "model": {"a": "x", "unset": null}, "value": deep});
    mock.state().store.objects.insert("/boards/1".into(), held);
    let config = |input: u32, model: &str| {
        let source = format!("resource \"terraform_data\" \"a\" {{ input = [\"x\", {input}] }}\n");
        source + &board(&format!("model = {model}"))
    };
    run.write(&config(1, "{ a = \"x\" }"));
    run.run("import studio_board.it 1", 0);
    run.apply();
    for model in [r#"tomap({ a = "x" })"#, r#"jsonencode({ a = "x" })"#] {
        run.write(&config(1, model)).assert_settled();
    }
    // The text is unknown in the plan, and turns out to mean what state has as an object.
    run.write(&config(2, "jsonencode({ a = terraform_data.a.output[0] })"))
        .settle();
    assert!(mock.requests("PUT").is_empty());
}

#[test]
fn a_string_that_may_be_mistaken_is_reported() {
    let (run, mock) = studio(TERRAFORM, "");
    run.write(&board(r#"model = "plain""#))
        .apply_fails(&["`model` cannot be a plain string"]);
    run.write(&board(r#"rules = [{ value = "1.10" }]"#))
        .apply_fails(&["`rules[0].value` is a string of JSON, and its text reads as a number"]);

    let rules = r#"rules = [{ value = jsonencode("1.10") }, { value = "true" }, { value = "on" }]"#;
    let output = run
        .write(&board(&format!("{rules}; value = jsonencode([1])")))
        .apply();
    assert_says(
        &output,
        &[
            "`rules[1].value` is sent as a boolean",
            "`value` can be a string",
        ],
    );
    let rules = json!([{"value": "1.10"}, {"value": true}, {"value": "on"}]);
    assert_eq!(
        mock.last("POST").json(),
        json!({"rules": rules, "value": "[1]"})
    );
    assert!(!run.run("plan", 0).contains("Warning: A string"));
}

#[test]
fn a_published_string_of_json_stays_until_it_is_adopted() {
    let strings = "resources: {board: {attributes: {model: {type: json}, value: {type: json}}}}";
    let (mut run, mock) = studio(TERRAFORM, strings);
    let encoded = r#"model = jsonencode({ type = "string", value = "x" })"#;
    run.write(&board(&format!(
        r#"{encoded}; value = jsonencode([1, "a"])"#
    )))
    .settle();
    let project = run.module.folder.join("project");
    let config = fs::read_to_string(project.join("tfsmith.yaml")).unwrap();
    fs::write(project.join("tfsmith.yaml"), config.replace(strings, "")).unwrap();
    assert_says(&shell(&project, "tfsmith gen", true), &["--adopt"]);
    run.serve(&project.join("out"));
    run.assert_settled();

    shell(&project, "tfsmith gen --adopt", true);
    run.serve(&project.join("out"));
    run.write(&board(&format!(r#"{encoded}; value = [1, "a"]"#)))
        .assert_settled();
    let native = board(r#"model = { type = "string", value = "x" }; value = [1, "a"]"#);
    run.write(&native).assert_settled();
    run.run("plan -refresh=false -detailed-exitcode", 0);
    assert!(mock.requests("PUT").is_empty());
}
