//! What a document or a configuration says is kept, however loosely it says it.

use serde_json::{Value as Json, json};

use crate::support::{PETS, Project, assert_says};

/// A project whose `pet` has one more property.
pub fn with_property(property: &str) -> Project {
    let project = Project::pets("");
    project.write("openapi.yaml", format!("{PETS}        {property}\n"));
    project
}

/// The attribute `extra` with this schema, and the warnings.
fn extra(schema: &str) -> (Json, String) {
    let (spec, warnings) = with_property(&format!("extra: {schema}")).run("spec", 0);
    let spec: Json = spec.parse().unwrap();
    let mut attributes = spec["resources"][0]["attributes"]
        .as_array()
        .unwrap()
        .iter();
    let extra = attributes.find(|attribute| attribute["name"] == "extra");
    (extra.unwrap().clone(), warnings)
}

#[test]
fn unquoted_choices_of_text_keep_their_spelling() {
    for word in [
        "1.10", "1.", ".5", "1e3", "0x1F", "0o17", "+1", "-0", "True", "NULL", "007", "1.5",
    ] {
        for schema in [
            format!("{{ type: string, enum: [{word}, x] }}"),
            format!(
                "\n          type: string\n          enum:\n          - &a {word} # a\n          - x"
            ),
        ] {
            let rules = &extra(&schema).0["validators"];
            assert_eq!(*rules, json!([{ "one_of": [word, "x"] }]), "{schema}");
        }
    }
}

#[test]
fn unquoted_defaults_and_examples_of_text_keep_their_spelling() {
    for schema in [
        "{ type: string, default: 1.10, example: 2.50 }",
        "{ allOf: [{ type: string }], default: 1.10, example: 2.50 }",
        "{ <<: { default: 1.10 }, type: [string, null], x-a: !tag 3, examples: [2.50] }",
    ] {
        let (extra, _) = extra(schema);
        assert_eq!(extra["server_default"], "\"1.10\"", "{schema}");
        assert_eq!(extra["example"], "\"2.50\"", "{schema}");
    }
    assert_eq!(
        extra("{ type: integer, default: 0x10 }").0["server_default"],
        "16"
    );
    assert_eq!(
        extra("{ type: boolean, default: True }").0["server_default"],
        "true"
    );
    assert_eq!(
        extra("{ type: string, description: 1.10 }").0["description"],
        "1.10"
    );
}

#[test]
fn the_configuration_keeps_its_spelling_where_it_wants_text() {
    let project = Project::pets(
        "resources: { pet: { description: 2.50, query: { a: 1.10, b: 1e3 }, headers: { C: 0x1F } } }",
    );
    let pet = &project.json("spec")["resources"][0];
    assert_eq!(pet["description"], "2.50");
    let sent = pet["read"]["parameters"].as_array().unwrap().iter();
    let sent: Vec<_> = sent
        .filter_map(|p| p["source"]["constant"].as_str())
        .collect();
    assert_eq!(sent, ["1.10", "1e3", "0x1F"]);
}

#[test]
fn a_keyword_of_the_wrong_type_is_read_if_its_meaning_is_plain() {
    for (loose, strict) in [
        (
            "type: string, writeOnly: 'true'",
            "type: string, writeOnly: true",
        ),
        (
            "type: string, writeOnly: 1",
            "type: string, writeOnly: true",
        ),
        (
            "type: string, readOnly: yes",
            "type: string, readOnly: true",
        ),
        ("type: string, readOnly: 'False'", "type: string"),
        (
            "type: string, nullable: 'true'",
            "type: string, nullable: true",
        ),
        (
            "type: string, deprecated: on",
            "type: string, deprecated: true",
        ),
        (
            "type: string, required: 'true'",
            "type: string, required: true",
        ),
        ("type: string, pattern: 12", "type: string, pattern: '12'"),
        (
            "type: string, format: null, maxLength: 1e30",
            "type: string",
        ),
        (
            "type: integer, minimum: 1, exclusiveMinimum: 'true'",
            "type: integer, exclusiveMinimum: 1",
        ),
        (
            "properties: { a: { type: string } }, required: a",
            "properties: { a: { type: string } }, required: [a]",
        ),
        (
            "properties: { 1: { type: string } }, required: [1]",
            "properties: { 1: { type: string } }, required: ['1']",
        ),
        (
            "type: string, enum: { $ref: '#/components/schemas/Pet/required' }",
            "type: string, enum: [name]",
        ),
    ] {
        let [loose, strict] = [loose, strict].map(|keywords| extra(&format!("{{ {keywords} }}")));
        assert_eq!(loose, (strict.0, String::new()));
    }
}

#[test]
fn any_other_keyword_of_the_wrong_type_is_a_warning() {
    for (key, value) in [
        ("writeOnly", "perhaps"),
        ("enum", "a"),
        ("maxLength", "-1"),
        ("minimum", "low"),
        ("pattern", "[a-z]"),
        ("required", "{ a: true }"),
        ("properties", "[a]"),
        ("allOf", "{ type: string }"),
        ("items", "string"),
        ("description", "[a]"),
    ] {
        let (_, warnings) = extra(&format!("{{ type: string, {key}: {value} }}"));
        assert_says(&warnings, &["openapi.yaml:22:32: ", &format!("`{key}`")]);
    }
    let project = Project::pets("");
    project.replace(
        "openapi.yaml",
        "delete: {}",
        "delete: { parameters: { a: b }, security: key }",
    );
    assert_says(&project.run("spec", 0).1, &["`parameters`", "`security`"]);
}

#[test]
fn a_property_may_have_the_name_of_a_keyword() {
    let link = "description: 'See [it](guide.md#a)'";
    for property in [
        format!("mapping: {{ type: string, {link} }}"),
        format!("discriminator: {{ properties: {{ mapping: {{ type: string, {link} }} }} }}"),
        "properties: { type: string, example: { $ref: nowhere.yaml } }".into(),
        "extra: { type: string, default: { $ref: nowhere.yaml } }".into(),
        "extra: { patternProperties: { example: { $ref: text.yaml } } }".into(),
        "default: { $ref: text.yaml }".into(),
    ] {
        let project = with_property(&property);
        project.write("text.yaml", "type: string");
        assert_eq!(project.run("spec", 0).1, "", "{property}");
    }
}

#[test]
fn no_pattern_keeps_an_example_from_being_chosen() {
    let run = "a".repeat(80);
    for (example, is_kept) in [(format!("{run}b"), true), (format!("{run}!"), false)] {
        let schema = format!(
            "{{ type: string, required: true, pattern: '^(a+)+c$|^a*b$', example: '{example}' }}"
        );
        let project = with_property(&format!("extra: {schema}"));
        project.ok("gen");
        let written = project.read("out/examples/resources/pets_pet/resource.tf");
        assert_eq!(written.contains(&example), is_kept, "{written}");
    }
}

#[test]
fn a_page_keeps_links_and_lists_but_no_html() {
    let description =
        r"See [it](https://example.com/a) <img src=x>:\n- `a` is [b](javascript:c)\n- d";
    let project = with_property(&format!(
        "extra: {{ type: string, maxLength: 3, description: \"{description}\" }}"
    ));
    project.ok("gen");
    let expected = r"- `extra` (string) See [it](https://example.com/a) \<img src=x\>:

  - `a` is \[b\](javascript:c)
  - d

  Length at most 3.
";
    assert_says(&project.read("out/docs/resources/pet.md"), &[expected]);
}

#[test]
fn a_server_variable_is_filled_in_only_with_a_real_default() {
    for (url, variable, endpoint) in [
        ("https://{v}.example.com", "{}", None),
        ("https://{v}.example.com", "{ default: '' }", None),
        ("https://{v}.example.com", "{ default: <yours> }", None),
        (
            "https://a.example:{v}",
            "{ default: 8443 }",
            Some("https://a.example:8443"),
        ),
        (
            "https://a.example/{v}",
            "{ default: '' }",
            Some("https://a.example"),
        ),
    ] {
        let project = Project::pets("");
        let servers = format!("servers: [{{ url: '{url}', variables: {{ v: {variable} }} }}]");
        project.write("openapi.yaml", format!("{PETS}{servers}"));
        let found = &project.json("spec")["provider"]["default_endpoint"];
        assert_eq!(found.as_str(), endpoint, "{servers}");
    }
}
