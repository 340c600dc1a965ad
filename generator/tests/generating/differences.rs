//! What `diff` reports, and `gen` holds back, besides names and types.

use crate::support::{PETS, Project, assert_says};

fn with(schema: &str) -> String {
    PETS.replace("age:", &format!("x: {{ {schema} }}\n        age:"))
}

#[track_caller]
fn check(old: &str, new: &str, raise: &str, expected: &str) {
    let project = Project::pets("");
    project.write("openapi.yaml", old);
    project.write("new.yaml", new);
    project.ok("gen");
    for side in [
        "openapi.yaml",
        "tfsmith.lock",
        "out/provider_code_spec.json",
    ] {
        let text = project.ok(&format!("diff {side} new.yaml"));
        assert_says(&text, &[expected, &format!("Raise the {raise}")]);
    }
    match raise {
        "major" => project.fails("gen new.yaml", &[expected, "--accept-breaking"]),
        _ => _ = project.ok("gen new.yaml"),
    }
}

#[test]
fn a_tighter_rule_breaks_and_a_looser_one_does_not() {
    for (of, loose, tight, expected) in [
        (
            "string",
            "enum: [a, b, c]",
            "enum: [b, a]",
            "one of `b`, `a`",
        ),
        ("string", "title: x", "enum: [a]", "one of `a`"),
        ("string", "maxLength: 3", "enum: [a]", "one of `a`"),
        (
            "string",
            "maxLength: 10",
            "maxLength: 9",
            "a length of at most 9",
        ),
        ("string", "title: x", "pattern: ^a", "a match for `^a`"),
        ("integer", "minimum: 9", "minimum: 10", "at least 10"),
        (
            "number",
            "maximum: 1.5",
            "maximum: 1.5, exclusiveMaximum: true",
            "less than 1.5",
        ),
        (
            "array",
            "items: { type: string, enum: [a, b] }",
            "items: { type: string, enum: [a] }",
            "in each element one of `a`",
        ),
    ] {
        let [loose, tight] = [loose, tight].map(|rule| with(&format!("type: {of}, {rule}")));
        check(
            &loose,
            &tight,
            "major",
            &format!("`x` now needs {expected}"),
        );
        check(&tight, &loose, "minor", "`x` accepts more values");
    }
    check(
        &with("type: number"),
        &with("type: integer"),
        "major",
        "now needs a whole number",
    );
    let [one, other] = ["a, b", "b, a"].map(|all| with(&format!("type: string, enum: [{all}]")));
    check(&one, &other, "patch", "the same");
}

#[test]
fn a_further_variant_is_no_break() {
    let union = |names: &[&str]| {
        let variants: Vec<_> = names
            .iter()
            .map(|name| format!("{{ title: {name}, required: [{name}], properties: {{ {name}: {{ type: string }} }} }}"))
            .collect();
        with(&format!("oneOf: [{}]", variants.join(", ")))
    };
    check(
        &union(&["a", "b"]),
        &union(&["a", "b", "c"]),
        "minor",
        "`x.c` is added",
    );
}

#[test]
fn operations_and_defaults_are_compared() {
    let undeletable = PETS.replace("    delete: {}\n", "");
    check(
        PETS,
        &undeletable,
        "major",
        "a destroy only removes the object from state",
    );
    check(
        &undeletable,
        PETS,
        "minor",
        "gains `DELETE /pets/{id}` as its delete",
    );
    check(
        PETS,
        &PETS.replace("put:", "patch:"),
        "minor",
        "has `PATCH /pets/{id}` as its update",
    );
    let served = format!("{PETS}servers: [{{ url: 'http://127.0.0.1:1' }}]");
    check(&served, PETS, "major", "loses its default endpoint");
    let [one, other] = [1, 2].map(|value| with(&format!("type: integer, default: {value}")));
    check(&one, &other, "minor", "`x` now defaults to 2");
}

#[test]
fn a_hidden_value_stays_hidden_and_hiding_one_is_no_break() {
    let shown = with("type: string, readOnly: true");
    let hidden = with("type: string, readOnly: true, format: password");
    let project = Project::pets("");
    project.write("openapi.yaml", &hidden);
    project.write("new.yaml", &shown);
    project.ok("gen");
    let text = project.ok("diff openapi.yaml new.yaml");
    assert_says(&text, &["but stays sensitive", "Raise the minor"]);
    project.ok("gen new.yaml");
    let text = project.ok("diff tfsmith.lock openapi.yaml");
    assert_says(&text, &["The schemas are the same"]);

    let project = Project::pets("");
    project.write("openapi.yaml", shown);
    project.ok("gen");
    project.write("openapi.yaml", hidden);
    assert_says(&project.run("gen", 0).1, &["`x` becomes sensitive"]);

    let shows = "resources: { pet: { attributes: { x: { sensitive: false } } } }\n";
    project.write("tfsmith.yaml", project.read("tfsmith.yaml") + shows);
    project.fails("gen", &["`x` is no longer sensitive", "--accept-breaking"]);
}

#[test]
fn what_a_removed_line_hid_stays_hidden_after_adopting() {
    let project = Project::pets("");
    project.write("openapi.yaml", with("type: string"));
    let plain = project.read("tfsmith.yaml");
    let hides = "resources: { pet: { attributes: { x: { sensitive: true } } } }\n";
    project.write("tfsmith.yaml", plain.clone() + hides);
    project.ok("gen");
    project.write("tfsmith.yaml", plain);
    project.ok("gen --adopt");
    assert_says(&project.run("explain pet", 0).0, &["sensitive: true"]);
}

#[test]
fn a_documents_text_is_no_markup_in_a_pull_request() {
    let project = Project::pets("");
    project.write("openapi.yaml", with("type: string, enum: [a]"));
    let choice = r#""`@all <img>\n## Breaking changes""#;
    project.write("new.yaml", with(&format!("type: string, enum: [{choice}]")));
    let text = project.ok("diff openapi.yaml new.yaml --format markdown");
    assert_says(&text, &["@all"]);
    assert_eq!(text.lines().filter(|line| line.starts_with('#')).count(), 1);
    for line in text.lines() {
        let mut outside_code = line.split('`').step_by(2);
        assert!(
            outside_code.all(|part| !part.contains(['@', '<'])),
            "{line}"
        );
        assert!(!line.contains("``"), "{line}");
    }
}
