//! What documents can say of their objects, and the examples that follow from it.

use std::fs;

use serde_json::json;
use xtask::tools::TERRAFORM;

use crate::support::mock::Mock;
use crate::support::{Run, assert_says, shell};

/// A collection whose objects have a name, and further properties that are text.
fn collection(path: &str, update: &str, media: &str) -> String {
    let schema = "{ schema: { $ref: '#/components/schemas/Thing' } }";
    let body = format!("{{ content: {{ application/json: {schema} }} }}");
    format!(
        "  {path}:
    post: {{ requestBody: {body}, responses: {{ 201: {body} }} }}
  {path}/{{id}}:
    get: {{ responses: {{ 200: {body} }} }}
    {update}: {{ requestBody: {{ content: {{ {media}: {schema} }} }} }}
    delete: {{}}
"
    )
}

fn document(collections: &[String]) -> String {
    format!(
        "openapi: 3.1.0
paths:
{}components:
  schemas:
    Thing:
      required: [name]
      properties: {{ id: {{ type: string, readOnly: true }}, name: {{ type: string }} }}
      additionalProperties: {{ type: string }}
",
        collections.concat()
    )
}

#[test]
fn additional_properties_are_set_changed_and_removed() {
    for (update, media) in [
        ("put", "application/json"),
        ("patch", "application/merge-patch+json"),
    ] {
        let mock = Mock::start();
        let run = Run::served(
            TERRAFORM,
            "open",
            &document(&[collection("/things", update, media)]),
            "",
        );
        let apply = |further: &str| {
            let provider = format!("provider \"open\" {{ endpoint = \"{}\" }}", mock.url);
            run.write(&format!(
                "{provider}\nresource \"open_thing\" \"t\" {{; name = \"n\"; {further}; }}"
            ))
            .settle();
            mock.object("/things/1")
        };
        assert_eq!(
            apply(r#"additional_properties = { a = "1", b = "2" }"#),
            json!({ "id": "1", "name": "n", "a": "1", "b": "2" })
        );
        mock.state().store.objects.get_mut("/things/1").unwrap()["a"] = "changed".into();
        run.assert_plans(&["\"changed\" -> \"1\""]);
        assert_eq!(
            apply(r#"additional_properties = { b = "3" }"#),
            json!({ "id": "1", "name": "n", "b": "3" })
        );
        assert_eq!(apply(""), json!({ "id": "1", "name": "n" }));
    }
}

#[test]
fn a_test_brings_along_what_its_example_refers_to() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let paths = ["/teams", "/teams/{team_id}/robots", "/colours", "/others"];
    write(
        "openapi.yaml",
        &document(&paths.map(|path| collection(path, "put", "application/json"))),
    );
    write(
        "tfsmith.yaml",
        "name: open\nspec: openapi.yaml\nout: out
samples: { 'GET /colours/{id}': [{ name: red, shade: dark }, { shade: light }] }",
    );
    shell(folder.path(), "tfsmith gen", true);
    write(
        "out/examples/resources/open_team/resource.tf",
        "locals {\n  colour = open_colour.example.additional_properties.shade\n}
resource \"open_team\" \"example\" {\n  name = local.colour\n}\n",
    );
    let printed = shell(folder.path(), "tfsmith test robot", true);
    let rows = [
        "open_colour ok ok ok ok ok",
        "open_team ok ok ok ok ok",
        "open_robot ok ok ok ok ok",
    ];
    assert_says(&printed, &rows);
    assert!(!printed.contains("open_other"), "{printed}");
}
