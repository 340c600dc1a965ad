//! The ways in which a document names, splits and combines its schemas.

use serde_json::{Value as Json, json};

use crate::reading::with_property;
use crate::support::{PETS, Project, assert_says};

const LIMITED: &str = "type: string, maxLength: 7";

fn attribute(project: &Project, name: &str) -> Json {
    let spec = project.json("spec");
    let mut attributes = spec["resources"][0]["attributes"]
        .as_array()
        .unwrap()
        .iter();
    let found = attributes.find(|attribute| attribute["name"] == name);
    found.cloned().unwrap_or_default()
}

#[track_caller]
fn assert_limited(project: &Project, name: &str) {
    let rules = &attribute(project, name)["validators"];
    assert_eq!(
        *rules,
        json!([{ "max_length": 7 }]),
        "{}",
        project.read("openapi.yaml")
    );
}

#[test]
fn ids_and_anchors_name_schemas() {
    let inner = format!("$defs: {{ a: {{ $anchor: word, {LIMITED} }} }}");
    for (reference, schemas) in [
        (
            "https://a.invalid/tag",
            format!("A: {{ $id: 'https://a.invalid/tag', {LIMITED} }}"),
        ),
        (
            "urn:a:tag",
            format!("A: {{ $id: 'urn:a:tag#', {LIMITED} }}"),
        ),
        ("tag.json", format!("A: {{ $id: tag.json, {LIMITED} }}")),
        ("#word", format!("A: {{ $anchor: word, {LIMITED} }}")),
        ("#word", format!("A: {{ $id: '#word', {LIMITED} }}")),
        (
            "urn:a#word",
            format!("A: {{ $id: 'urn:a', {inner} }}\n    B: {{ $anchor: word }}"),
        ),
        ("urn:a#/$defs/a", format!("A: {{ $id: 'urn:a', {inner} }}")),
        (
            "urn:a",
            format!("A: {{ $id: 'urn:a', $ref: '#/$defs/a', {inner} }}"),
        ),
        (
            "urn:a",
            format!(
                "A: {{ $id: 'urn:a', $ref: '#/components/schemas/B' }}\n    B: {{ {LIMITED} }}"
            ),
        ),
        (
            "https://a.invalid/x/a",
            format!(
                "A: {{ $id: 'https://a.invalid/x/a', $ref: b }}\n    B: {{ $id: 'https://a.invalid/x/b', {LIMITED} }}"
            ),
        ),
    ] {
        let project = with_property(&format!("extra: {{ $ref: '{reference}' }}\n    {schemas}"));
        assert_limited(&project, "extra");
    }
}

#[test]
fn an_id_may_be_in_a_file_that_is_read_later() {
    let project = with_property(
        "extra: { $ref: 'https://a.invalid/tag' }\n        other: { $ref: 'more.yaml#word' }",
    );
    let named = format!("{{ $id: 'https://a.invalid/tag', $anchor: word, {LIMITED} }}");
    project.write("more.yaml", format!("$defs: {{ a: {named} }}"));
    assert_limited(&project, "extra");
    assert_limited(&project, "other");
    project.replace("more.yaml", "/tag", "/else");
    project.fails("spec", &["https://a.invalid/tag, which is on the network"]);
}

#[test]
fn all_of_keeps_the_tightest_bounds_in_any_order() {
    for (parts, expected) in [
        (
            [
                "type: integer, minimum: 1, maximum: 10",
                "minimum: 5, maximum: 100",
            ],
            json!([{ "at_least": "5" }, { "at_most": "10" }]),
        ),
        (
            [
                "type: number, minimum: 1, maximum: 9",
                "exclusiveMinimum: 1, exclusiveMaximum: 20, maximum: 8",
            ],
            json!([{ "above": "1" }, { "at_most": "8" }]),
        ),
        (
            [
                "type: string, minLength: 1, maxLength: 8",
                "minLength: 3, maxLength: 80",
            ],
            json!([{ "min_length": 3 }, { "max_length": 8 }]),
        ),
    ] {
        for [a, b] in [parts, [parts[1], parts[0]]] {
            let project = with_property(&format!("extra: {{ allOf: [{{ {a} }}, {{ {b} }}] }}"));
            assert_eq!(
                attribute(&project, "extra")["validators"],
                expected,
                "{a}; {b}"
            );
        }
    }
}

/// The pets' document in four files, with an overlay of these actions.
fn split(actions: &str) -> Project {
    let project = Project::pets("overlays: [fix.yaml]");
    let (head, rest) = PETS.split_once("  /pets/{id}:\n").unwrap();
    let (item, pet) = rest
        .split_once("components:\n  schemas:\n    Pet:\n")
        .unwrap();
    project.write(
        "openapi.yaml",
        format!(
            "{head}  /pets/{{id}}: {{ $ref: parts/item.yaml }}
components:
  schemas:
    Pet: {{ $ref: parts/pet.yaml }}
    Short: {{ {LIMITED} }}
"
        ),
    );
    project.write(
        "parts/item.yaml",
        item.replace("#/components/schemas/Pet", "pet.yaml"),
    );
    let more = "        nick: { $ref: word.yaml }\n        kind: { $ref: word.yaml }\n        mate: { $ref: pet.yaml }";
    project.write("parts/pet.yaml", format!("{pet}{more}"));
    project.write("parts/word.yaml", "type: string\nenum: [a]");
    project.write("fix.yaml", format!("overlay: 1.1.0\nactions:\n{actions}"));
    project
}

#[test]
fn an_overlay_reaches_into_referenced_files() {
    let project = split(
        "- { target: $.components.schemas.Pet.properties.name, update: { maxLength: 7 } }
- { target: $.components.schemas.Pet.properties.age, remove: true }
- { target: $.components.schemas.Pet, update: { properties: { extra: { $ref: '#/components/schemas/Short' } } } }
- { target: $.components.schemas.Pet.properties.nick, update: { description: Only here. } }
- { target: $..enum, update: [b] }
- { target: $.components.schemas.Pet }
- { target: \"$.paths['/pets/{id}'].put\", remove: true }",
    );
    assert_limited(&project, "name");
    assert_limited(&project, "extra");
    assert_eq!(attribute(&project, "age"), Json::Null);
    assert_eq!(attribute(&project, "nick")["description"], "Only here.");
    let kind = attribute(&project, "kind");
    assert_eq!(kind["description"], Json::Null);
    assert_eq!(kind["validators"], json!([{ "one_of": ["a", "b"] }]));
    assert_eq!(project.json("spec")["resources"][0]["update"], Json::Null);
}

#[test]
fn an_overlay_mends_a_reference_in_another_file_and_owns_its_mistakes() {
    let project = split(
        "- { target: \"$..[?@['$ref'] == 'word.yaml']\", update: { $ref: '#/components/schemas/Short' } }
- { target: $.components.schemas.Pet.properties.age, update: { minimum: low } }",
    );
    project.write("parts/word.yaml", "{ broken");
    assert_limited(&project, "nick");
    assert_says(
        &project.run("spec", 0).1,
        &["fix.yaml:4:", "`minimum` is ignored"],
    );
}

#[test]
fn an_empty_alternative_is_accepted() {
    let empty = "{ type: string, enum: [''] }";
    for (other, expected, example) in [
        ("enum: [a]", json!([{ "one_of": ["a", ""] }]), "\"a\""),
        (
            "pattern: '^x+$', minLength: 1",
            json!([{ "pattern": "^$|^x+$" }]),
            "\"x\"",
        ),
    ] {
        let project = with_property(&format!(
            "extra: {{ anyOf: [{{ type: string, {other} }}, {empty}] }}"
        ));
        project.replace("openapi.yaml", "required: [name]", "required: [extra]");
        assert_eq!(attribute(&project, "extra")["validators"], expected);
        project.ok("gen");
        assert_says(
            &project.read("out/docs/resources/pet.md"),
            &[&format!("extra = {example}")],
        );
    }
}

#[test]
fn properties_beside_typed_additional_ones_keep_both() {
    let with = |values: &str| {
        let project = Project::pets("");
        project.write(
            "openapi.yaml",
            format!("{PETS}      additionalProperties: {values}"),
        );
        project
    };
    let project = with("{ type: integer }");
    assert_eq!(attribute(&project, "name")["mode"], "required");
    let further = attribute(&project, "additional_properties");
    assert_eq!(further["type"], json!({ "map": "integer" }));
    assert_eq!(further["flags"], json!(["rest"]));
    assert_eq!(further["withheld"], json!(["age", "id", "name"]));
    for untyped in ["true", "false", "{ description: Anything. }"] {
        assert_eq!(
            attribute(&with(untyped), "additional_properties"),
            Json::Null
        );
    }
}

#[test]
fn a_media_type_may_be_a_reference() {
    let project = Project::pets("");
    let plain = project.json("spec");
    let media = "{ schema: { $ref: '#/components/schemas/Pet' } }";
    project.replace(
        "openapi.yaml",
        media,
        "{ $ref: '#/components/mediaTypes/example' }",
    );
    let shared = format!("components:\n  mediaTypes:\n    example: {media}");
    project.replace("openapi.yaml", "components:", &shared);
    assert_eq!(project.json("spec"), plain);
}
