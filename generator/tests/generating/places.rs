//! Problems name a file, a line and a column, and show that line.

use serde_json::Value as Json;

use crate::support::{PETS, Project, assert_says};

const NAME: &str = "name: { type: string, description: Größe }";
const FAULTY: &str = "name: { type: string, maxLength: long }";

fn faulty() -> String {
    PETS.replace(NAME, FAULTY)
}

fn faulty_json() -> Json {
    serde_yaml::from_str(&faulty().replace("99999999999999999999999", "9")).unwrap()
}

/// Where `sought` starts in `text`, as a message about `file` would give it.
fn position(file: &str, text: &str, sought: &str) -> String {
    let before = &text[..text.find(sought).unwrap()];
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    format!("{file}:{}:{column}: ", before.matches('\n').count() + 1)
}

fn warnings_of(document: &str) -> String {
    let project = Project::new();
    project.write("api", document);
    project.run("spec api", 0).1
}

#[test]
fn a_warning_shows_its_line_and_the_report_gives_its_place() {
    let project = Project::pets("");
    project.write("openapi.yaml", faulty());
    assert_says(
        &project.run("gen --report report.json", 0).1,
        &[
            "warning: openapi.yaml:20:31: ",
            &format!("20 |         {FAULTY}\n   | {}^^^^^^^^^\n", " ".repeat(30)),
        ],
    );
    let report: Json = project.read("report.json").parse().unwrap();
    assert_eq!(report["warnings"][0]["place"], "openapi.yaml:20:31");
}

#[test]
fn json_has_places_however_it_is_laid_out() {
    let minified = faulty_json().to_string().replace("Pets", "Pets é");
    let escaped = format!("{:#}", faulty_json()).replace("\"Pet\"", r#""\u0050et""#);
    for document in [format!("{:#}", faulty_json()), minified, escaped] {
        let warnings = warnings_of(&document);
        assert_says(&warnings, &[&position("api", &document, "\"maxLength\"")]);
        assert!(warnings.lines().all(|line| line.len() < 150), "{warnings}");
    }
}

#[test]
fn what_is_merged_in_has_the_place_of_its_anchor() {
    let merged = PETS.replace(NAME, "name: { <<: [*text] }");
    let document = format!("x-text: &text {{ type: string, maxLength: long }}\n{merged}");
    assert_says(&warnings_of(&document), &["api:1:31: "]);
}

#[test]
fn a_place_can_be_in_a_referenced_file_an_overlay_or_standard_input() {
    let project = Project::pets("");
    project.replace("openapi.yaml", NAME, "name: { $ref: 'parts/a.yaml#/Name' }");
    project.write("parts/a.yaml", "Name:\n  type: string\n  maxLength: long\n");
    assert_says(
        &project.run("spec", 0).1,
        &["a.yaml:3:3: ", "3 |   maxLength"],
    );

    let project = Project::pets("overlays: [fix.yaml]");
    let action =
        "- target: $.components.schemas.Pet.properties.name\n  update:\n    maxLength: long";
    project.write("fix.yaml", format!("overlay: 1.0.0\nactions:\n{action}\n"));
    assert_says(&project.run("spec", 0).1, &["fix.yaml:5:5: "]);

    project.write("input", faulty());
    let input = std::fs::File::open(project.path("input")).unwrap();
    project.configure("");
    let output = project.command("spec -").stdin(input).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert_says(&warnings, &["standard input:20:31: ", FAULTY]);
}

#[test]
fn an_item_keeps_its_line_when_an_overlay_removes_an_earlier_one() {
    let project = Project::pets("overlays: [fix.yaml]");
    let parameters =
        "parameters:\n      - { name: a, in: query }\n      - { name: b, in: nowhere }";
    project.replace(
        "openapi.yaml",
        "get:\n",
        &format!("get:\n      {parameters}\n"),
    );
    let action = "{ target: '$..parameters[0]', remove: true }";
    project.write("fix.yaml", format!("overlay: 1.0.0\nactions: [{action}]"));
    assert_says(&project.run("spec", 0).1, &["12 |       - { name: b"]);
}

#[test]
fn swagger_has_the_places_of_what_was_written() {
    let document = "swagger: '2.0'
info: { title: Pets }
paths:
  /pets:
    post:
      parameters:
        - { name: body, in: body, schema: { properties: { name: { type: string, minLength: a } } } }
  /pets/{id}:
    parameters: [{ $ref: '#/parameters/id' }]
    get:
      responses: { 200: { schema: { properties: { id: { type: string, maxLength: b } } } } }
    delete: {}
parameters:
  id: { name: id, in: path, type: string, required: perhaps }
";
    let warnings = warnings_of(document);
    for sought in ["minLength", "maxLength", "required"] {
        let place = position("api", document, sought);
        assert_eq!(warnings.matches(&place).count(), 1, "{place}\n{warnings}");
    }
}

#[test]
fn mistakes_in_the_configuration_and_in_syntax_show_their_line() {
    let project = Project::pets("resources:\n  pet:\n    kee: id\n");
    project.fails(
        "gen",
        &["tfsmith.yaml:6:5: ", "6 |     kee: id\n  |     ^^^\n"],
    );
    project.configure("");
    project.write("openapi.yaml", "{\"é\": 1,\n \"é\" 2}");
    project.fails(
        "gen",
        &["openapi.yaml:2:6: ", "2 |  \"é\" 2}\n  |      ^\n"],
    );
}
