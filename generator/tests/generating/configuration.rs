//! `tfsmith.yaml`, and the commands that help to write it.

use crate::support::{PETS, Project, assert_says};

#[test]
fn a_mistake_is_an_error_with_its_line_and_a_suggestion() {
    for (more, expected) in [
        (
            "resources: { pet: { atributes: {} } }",
            "did you mean `attributes`?",
        ),
        ("resources: { pett: {} }", "did you mean `pet`?"),
        (
            "resources: { pet: { attributes: { nmae: {} } } }",
            "did you mean `name`?",
        ),
        (
            "resources: { pet: { update: 'PUT /pet/{id}' } }",
            "did you mean `PUT /pets/{id}`?",
        ),
        (
            "resources: { pet: { attributes: { name: { sensitive: 3 } } } }",
            "expected a boolean",
        ),
        (
            "resources: { pet: { attributes: { name: { name: count } } } }",
            "reserved",
        ),
        ("exclude: { paths: [/pest] }", "did you mean `/pets`?"),
        ("hooks: [pets]", "did you mean `pet`?"),
        ("version: 99", "upgrade tfsmith"),
    ] {
        Project::pets(more).fails("gen", &["tfsmith.yaml:4:", expected]);
    }
}

#[test]
fn flags_win_over_the_file() {
    let project = Project::pets("");
    assert_says(
        &project.ok("gen --name zoo --out elsewhere"),
        &["1 resource: zoo_pet", "tfsmith dev"],
    );
    assert_says(
        &project.read("elsewhere/Cargo.toml"),
        &["terraform-provider-zoo"],
    );
}

#[test]
fn init_writes_a_file_that_gen_needs_nothing_beside() {
    let project = Project::new();
    project.write("api.yaml", PETS);
    project.ok("init api.yaml --include name:pet");
    assert!(project.read("tfsmith.yaml").lines().count() < 25);
    assert_says(&project.ok("gen"), &["pets_pet"]);
    project.fails("init api.yaml", &["exists already"]);
}

/// Text on one line, without the marks that start its comments.
fn unwrapped(text: &str) -> String {
    let words = text.split_whitespace().filter(|word| *word != "#");
    Vec::from_iter(words).join(" ")
}

#[test]
fn explain_gives_reasons_and_the_lines_that_change_them() {
    let project = Project::pets("resources: { pet: { update: none } }");
    assert_says(
        &unwrapped(&project.ok("explain --all")),
        &[
            "create: POST /pets",
            "POST on the item's collection",
            "key: id",
            "update: none",
            "to use it: add `resources: { NAME: { update: \"PUT /pets/{id}\" } }`",
        ],
    );
    assert_says(
        &unwrapped(&project.ok("explain pet")),
        &[
            "mode: required",
            "documented by `required` at openapi.yaml:20:9",
            "forces_replacement: true",
            "the create accepts the attribute, and no update does",
        ],
    );
    project.fails("explain pett", &["did you mean `pet`?"]);
}

#[test]
fn hook_adds_to_the_list_however_that_is_written() {
    for (before, after) in [
        ("# mine\n", "# mine\nhooks: [pet]\n"),
        (
            "hooks: [provider] # [mine]\n",
            "hooks: [provider, pet] # [mine]\n",
        ),
        (
            "hooks:\n- provider # mine\n\nversion: 1\n",
            "hooks:\n- provider # mine\n- pet\n\nversion: 1\n",
        ),
        ("hooks: [pet]\n", "hooks: [pet]\n"),
    ] {
        let project = Project::pets(before);
        assert_says(&project.ok("hook pets_pet"), &["out/src/hooks/pet.rs"]);
        assert!(project.read("tfsmith.yaml").ends_with(after));
        project.ok("gen --check");
    }
    Project::pets("").fails("hook pat", &["did you mean `pet`?"]);
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let project = Project::new();
    let (help, completions) = (project.ok("--help"), project.ok("completions bash"));
    let commands: Vec<_> = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert_says(&project.ok(&format!("{command} --help")), &["Example"]);
        assert_says(&completions, &[command]);
    }
}
