//! Fields that the API renames.

use crate::support::{Project, assert_says};

const AGE: &str = "        age: { type: integer, maximum: 99999999999999999999999 }\n";

fn with(properties: &str) -> Project {
    let project = Project::pets("");
    project.replace("openapi.yaml", AGE, &format!("        {properties}\n"));
    project.ok("gen");
    project
}

#[test]
fn the_lines_that_gen_gives_keep_the_published_names() {
    let project = with(
        "age: { type: integer }\n        home: { properties: { zip: { type: string }, city: { type: string } } }",
    );
    project.write("old.yaml", project.read("openapi.yaml"));
    project.replace("openapi.yaml", " age:", " yearsOld:");
    project.replace("openapi.yaml", "zip:", "zipCode:");
    project.replace("openapi.yaml", "city:", "cityName:");
    let said = project.run("gen", 1).1;
    assert_says(
        &said,
        &["`age` is removed; the API seems to have renamed it to `years_old`"],
    );
    let lines = &said[said.find("data_sources:\n").unwrap()..];
    assert_says(
        &project.ok("diff old.yaml openapi.yaml --format markdown"),
        &[&format!("```yaml\n{}\n```", lines.trim_end())],
    );

    project.write("old.lock", project.read("tfsmith.lock"));
    project.configure(lines);
    project.ok("gen");
    assert_says(
        &project.ok("diff old.lock tfsmith.lock"),
        &["`home.zip` is `zipCode` in the API", "Raise the minor"],
    );
}

#[test]
fn nothing_is_said_of_another_type_or_of_unlike_names_among_several() {
    for new in [
        "years: { type: boolean }",
        "years: { type: integer, readOnly: true }",
        "weight: { type: integer }\n        height: { type: integer }",
    ] {
        let project = with("age: { type: integer }");
        project.replace("openapi.yaml", "age: { type: integer }", new);
        let said = project.run("gen", 1).1;
        assert_says(&said, &["resource `pets_pet`: `age` is removed\n"]);
    }
}
