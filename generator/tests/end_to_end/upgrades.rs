//! One object's state, through three versions of its API's document.

use std::fs;

use serde_json::json;
use xtask::tools::{OPENTOFU, TERRAFORM};

use crate::support::mock::Mock;
use crate::support::{Run, assert_says, shell};

#[test]
fn the_first_state_plans_no_change_two_versions_later() {
    let (folder, mock) = (tempfile::tempdir().unwrap(), Mock::start());
    let release = |properties: &str, config: &str| {
        let body = format!(
            "{{ content: {{ application/json: {{ schema: {{ properties: {{ id: {{ type: string, readOnly: true }}, {properties} }} }} }} }} }}"
        );
        let document = format!(
            "openapi: 3.0.3\nx-body: &body {body}\npaths:\n  /pets: {{ post: {{ requestBody: *body, responses: {{ 201: *body }} }} }}
  /pets/{{id}}: {{ get: {{ responses: {{ 200: *body }} }}, put: {{ requestBody: *body }}, delete: {{}} }}"
        );
        fs::write(folder.path().join("openapi.yaml"), document).unwrap();
        let runtime = xtask::root().join("runtime");
        fs::write(
            folder.path().join("tfsmith.yaml"),
            format!("name: aging\nspec: openapi.yaml\nruntime: {{ path: {runtime:?} }}\n{config}"),
        )
        .unwrap();
        shell(folder.path(), "tfsmith gen --accept-breaking", true);
    };
    let module = |cli| {
        let mut run = Run::new(cli, "terraform.local/local/aging");
        run.serve(&folder.path().join("terraform-provider-aging"));
        run.module.set("AGING_ENDPOINT", &mock.url);
        run
    };
    let (text, number) = ("{ type: string }", "{ type: integer }");
    let home = format!("{{ properties: {{ city: {text} }} }}");
    let list = |of: &str| format!("{{ type: array, items: {of} }}");

    release(
        &format!(
            "name: {text}, age: {number}, legacy: {text}, home: {home}, tag: {}",
            list(text)
        ),
        "",
    );
    let first = module(TERRAFORM);
    first.write(r#"resource "aging_pet" "p" {; name = "Rex"; age = 3; legacy = "x"; home = { city = "Rome" }; tag = ["a"]; }"#);
    // What the server makes of the name is remembered in private state, under the old name.
    mock.script(|request, store| {
        store.serve(request);
        let pet = store.objects.get_mut("/pets/1")?;
        pet["name"] = "the server's name".into();
        (request.line.starts_with("POST")).then(|| crate::support::mock::Reply::new(201, pet))
    });
    first.settle();

    release(
        &format!(
            "name: {text}, age: {text}, colour: {text}, home: {}, tag: {}",
            list(&home),
            list(text)
        ),
        "resources: { pet: { attributes: { name: { name: title } } } }",
    );
    release(
        &format!(
            "name: {text}, age: {text}, colour: {text}, home: {}, tag: {text}",
            list(&home)
        ),
        "resources: { animal: { read: 'GET /pets/{id}', attributes: { name: { name: title }, home.city: { name: town } } } }",
    );
    mock.script(|_, _| None);
    // Without the `moved` block, neither CLI is left to blame a bug of its own.
    for cli in [TERRAFORM, OPENTOFU] {
        let run = module(cli);
        run.file("terraform.tfstate", &first.read("terraform.tfstate"));
        for config in ["", r#"resource "aging_pet" "p" { title = "Rex" }"#] {
            assert_says(
                &run.write(config).run("plan", 1),
                &["`aging_pet` is now `aging_animal`", "from = aging_pet.NAME"],
            );
        }
    }
    let now = json!({ "id": "1", "name": "the server's name", "age": "3", "home": [{ "city": "Rome" }], "tag": "a" });
    mock.state().store.objects.insert("/pets/1".into(), now);
    let config = |town: &str| {
        format!(
            r#"resource "aging_animal" "p" {{; title = "Rex"; age = "3"; home = [{{ {town} }}]; tag = "a"; }}; moved {{; from = aging_pet.p; to = aging_animal.p; }}"#
        )
    };
    for cli in [TERRAFORM, OPENTOFU] {
        let run = module(cli);
        run.file("terraform.tfstate", &first.read("terraform.tfstate"));
        assert!(run.write(&config(r#"town = "Rome""#)).changes().is_empty());
        run.write(&config(""))
            .assert_plans(&[r#"town = "Rome" -> (known after apply)"#]);
        // The same without a move, as for a resource that kept its name.
        run.file(
            "terraform.tfstate",
            &first
                .read("terraform.tfstate")
                .replace("aging_pet", "aging_animal"),
        );
        assert!(run.write(&config(r#"town = "Rome""#)).changes().is_empty());
    }

    let mut state = first.state();
    state["resources"][0]["instances"][0]["attributes"]["tag"] = json!(["a", "b"]);
    first.file("terraform.tfstate", &state.to_string());
    assert_says(
        &first.write(&config("")).run("plan", 1),
        &["`tag` now holds one value, and the state has 2"],
    );

    release("", "exclude: { names: [pet, animal] }");
    for cli in [TERRAFORM, OPENTOFU] {
        let (run, stored) = (module(cli), first.read("terraform.tfstate"));
        run.file("terraform.tfstate", &stored);
        for line in [
            "apply -auto-approve",
            "destroy -auto-approve -refresh=false",
        ] {
            assert_says(
                &run.write("").run(line, 1),
                &["`aging_pet` was removed", "state rm aging_pet.NAME"],
            );
            assert_eq!(run.state()["resources"], first.state()["resources"]);
        }
        run.run("state rm aging_pet.p", 0);
        run.assert_settled();
    }
    assert!(mock.requests("DELETE").is_empty());
}
