//! Running `gen` again.

use std::fs;

use crate::support::{PETS, Project, assert_says, files};

#[test]
fn the_same_input_gives_the_same_bytes_and_touches_nothing() {
    let (one, other) = (Project::pets(""), Project::pets(""));
    one.ok("gen");
    other.ok("gen");
    assert_eq!(files(&one.path("")), files(&other.path("")));
    let times = || {
        files(&one.path(""))
            .keys()
            .map(|name| fs::metadata(one.path(name)).unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let before = times();
    assert_says(&one.ok("gen"), &["0 files changed"]);
    assert_eq!(times(), before);
    one.ok("gen --check");
}

/// The lock of a first run must lead a second one to the same provider.
#[track_caller]
fn assert_settled(document: &str) -> Project {
    let project = Project::pets("");
    project.write("openapi.yaml", document);
    project.ok("gen");
    project.ok("gen --check");
    project
}

#[test]
fn objects_that_hold_a_namesake_are_not_taken_for_flattened_variants() {
    let objects = "owner: { properties: { owner: { type: string }, since: { type: string } } }
        vet: { properties: { vet: { type: string }, phone: { type: string } } }
        age:";
    assert_settled(&PETS.replace("age:", objects));
}

#[test]
fn a_flattened_union_stays_so_if_a_variant_is_named_after_its_object() {
    let shared = "name: { type: string }, age: { type: integer }, note: { type: string }";
    let variant = |name: &str| {
        let object = "{ properties: { size: { type: integer } } }";
        format!("{{ required: [{name}], properties: {{ {shared}, {name}: {object} }} }}")
    };
    let union = format!("oneOf: [{}, {}]", variant("cage"), variant("tank"));
    let project = assert_settled(&PETS.replacen("$ref: '#/components/schemas/Pet'", &union, 1));
    let spec = project.read("out/provider_code_spec.json");
    assert!(spec.contains("\"cage\"") && !spec.contains("\"variant\""));
}

#[test]
fn a_published_name_stays_with_its_item_when_two_share_a_list() {
    let document = "openapi: 3.0.3
info: { title: Feeds, version: '1' }
components:
  schemas:
    Feed: &feed { properties: { name: { type: string }, created_at: { type: string } } }
paths:
  /feeds:
    get:
      responses: { '200': { content: { application/json: { schema: { type: array, items: *feed } } } } }
  # more
  /feeds/{feed}/{group}:
    put:
      parameters: [{ name: enabled, in: query, required: true, schema: { type: boolean } }]
      responses: { '200': { content: { application/json: { schema: *feed } } } }
    delete: {}
";
    let project = assert_settled(document);
    let more = "/feeds/{feed}:
    put: { parameters: [{ name: enabled, in: query, required: true, schema: { type: boolean } }] }
    delete: {}";
    project.write("openapi.yaml", document.replace("# more", more));
    let spec: serde_json::Value = project.ok("spec").parse().unwrap();
    let resources = &spec["resources"];
    assert_eq!(resources[0]["name"], "feed");
    assert_eq!(resources[0]["create"]["path"], "/feeds/{feed}/{group}");
    assert_eq!(resources[1]["create"]["path"], "/feeds/{feed}");
}

#[test]
fn a_repeated_run_is_skipped_only_while_nothing_has_changed() {
    const RECORD: &str = "out/target/tfsmith/unchanged.json";
    let project = Project::pets("overlays: [overlay.yaml]");
    let action =
        "{ target: $.components.schemas.Pet.properties, update: { tag: { $ref: tag.yaml } } }";
    project.write(
        "overlay.yaml",
        format!("overlay: 1.0.0\nactions: [{action}]\n"),
    );
    project.write("tag.yaml", "type: string\n");
    // A skipped run prints the summary from the record, so a word put there gives it away.
    let is_skipped_after = |change: &dyn Fn(), command: &str| {
        project.ok("gen");
        project.replace(RECORD, "Generated terraform", "Skipped terraform");
        change();
        let is_skipped = project.ok(command).contains("Skipped terraform");
        fs::remove_file(project.path(RECORD)).unwrap();
        is_skipped
    };
    assert!(is_skipped_after(&|| {}, "gen"));
    for command in ["gen --check", "gen --name pets", "gen --report report.json"] {
        assert!(!is_skipped_after(&|| {}, command), "{command}");
    }
    for name in [
        "openapi.yaml",
        "overlay.yaml",
        "tag.yaml",
        "tfsmith.yaml",
        "tfsmith.lock",
        "out/Cargo.toml",
        "out/examples/resources/pets_pet/resource.tf",
    ] {
        let edit = || project.write(name, &(project.read(name) + "\n"));
        assert!(!is_skipped_after(&edit, "gen"), "{name}");
    }
    for name in [
        "out/README.md",
        "out/docs/index.md",
        ".github/workflows/test.yml",
    ] {
        let remove = || fs::remove_file(project.path(name)).unwrap();
        assert!(!is_skipped_after(&remove, "gen"), "{name}");
        assert!(project.path(name).exists());
    }
}

#[test]
fn hooks_and_added_dependencies_survive() {
    let project = Project::pets("hooks: [pet]");
    project.ok("gen");
    project.write("out/src/hooks/pet.rs", "// mine");
    project.replace(
        "out/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nitoa = \"1\" # mine",
    );
    project.replace(
        "openapi.yaml",
        "age:",
        "colour: { type: string }\n        age:",
    );
    project.ok("gen");
    assert_eq!(project.read("out/src/hooks/pet.rs"), "// mine");
    assert_says(&project.read("out/Cargo.toml"), &["itoa = \"1\" # mine"]);
    assert_says(
        &project.read("out/src/generated/resources/pet.rs"),
        &["colour"],
    );
}

#[test]
fn an_edit_by_hand_and_a_strangers_file_stop_the_run() {
    let project = Project::pets("");
    project.write("out/src/generated/mod.rs", "// someone's");
    project.fails("gen", &["mod.rs", "tfsmith did not write it"]);
    assert_eq!(files(&project.path("out")).len(), 1);
    fs::remove_dir_all(project.path("out")).unwrap();
    project.ok("gen");
    project.replace("out/src/generated/resources/pet.rs", "\"age\"", "\"years\"");
    project.fails("gen", &["pet.rs", "was edited"]);
    assert_says(
        &project.read("out/src/generated/resources/pet.rs"),
        &["years"],
    );
}

#[test]
fn check_names_what_is_stale_and_writes_nothing() {
    let project = Project::pets("");
    project.ok("gen");
    project.ok("gen --check");
    project.replace(
        "openapi.yaml",
        "age:",
        "colour: { type: string }\n        age:",
    );
    let before = files(&project.path(""));
    project.fails("gen --check", &["resources/pet.rs: is out of date"]);
    assert_eq!(files(&project.path("")), before);
}

#[test]
fn an_older_tfsmith_refuses_a_newer_lock() {
    let project = Project::pets("");
    project.ok("gen");
    project.replace("tfsmith.lock", env!("CARGO_PKG_VERSION"), "99.0.0");
    project.fails("gen", &["tfsmith 99.0.0", "upgrade tfsmith"]);
}

const AGE: &str = "age: { type: integer, maximum: 99999999999999999999999 }";

#[test]
fn an_edited_example_stays_and_is_shown_in_the_docs() {
    let (project, example) = (
        Project::pets(""),
        "out/examples/resources/pets_pet/resource.tf",
    );
    project.ok("gen");
    project.replace(example, "example_pet", "Rex");
    for _ in 0..2 {
        project.ok("gen");
        assert_says(&project.read(example), &["Rex"]);
        assert_says(&project.read("out/docs/resources/pet.md"), &["Rex"]);
    }
    project.ok("gen --check");
}

#[test]
fn a_new_operation_renames_nothing() {
    let project = Project::pets("");
    project.replace("openapi.yaml", "  /pets", "  /owners/{owner}/pets");
    assert_says(&project.ok("gen"), &["1 resource: pets_pet"]);
    let paths = &PETS[PETS.find("  /pets:").unwrap()..PETS.find("components:").unwrap()];
    project.replace(
        "openapi.yaml",
        "components:",
        &format!("{paths}components:"),
    );
    // Deleting the crate forgets nothing either.
    fs::remove_dir_all(project.path("out")).unwrap();
    project.ok("gen --report report.json");
    let report: serde_json::Value = project.read("report.json").parse().unwrap();
    assert_eq!(
        (
            &report["resources"][0]["name"],
            &report["resources"][0]["create"]
        ),
        (&"pet".into(), &"POST /owners/{owner}/pets".into())
    );
    assert_eq!(report["resources"][1]["create"], "POST /pets");
}

#[test]
fn a_run_that_cannot_write_leaves_the_old_output() {
    let project = Project::pets("");
    project.ok("gen");
    let before = files(&project.path(""));
    fs::create_dir(project.path("out/src/generated/resources/.pet.rs.new")).unwrap();
    project.write(
        "new.yaml",
        PETS.replace(AGE, &format!("{AGE}\n        colour: {{ type: string }}")),
    );
    project.fails("gen new.yaml", &["pet.rs: cannot be written"]);
    fs::remove_file(project.path("new.yaml")).unwrap();
    assert_eq!(files(&project.path("")), before);
}

#[test]
fn a_breaking_change_is_held_until_it_is_accepted() {
    let project = Project::pets("");
    project.ok("gen");
    project.replace("openapi.yaml", AGE, "");
    let before = files(&project.path(""));
    project.fails(
        "gen",
        &["resource `pets_pet`: `age` is removed", "--accept-breaking"],
    );
    assert_eq!(files(&project.path("")), before);
    project.ok("gen --accept-breaking");
    project.ok("gen --check");
    assert_says(
        &project.read("out/src/generated/resources/pet.rs"),
        &["version: 1", "Change::Remove(&[\"age\"])"],
    );
}

#[test]
fn what_cannot_be_converted_needs_a_hook() {
    let project = Project::pets("");
    project.ok("gen");
    project.replace(
        "openapi.yaml",
        "name: { type: string,",
        "name: { type: integer,",
    );
    project.fails("gen", &["to start afresh"]);
    project.fails(
        "gen --accept-breaking",
        &[
            "the type of `name` in `pet` has changed",
            "tfsmith hook pet",
            "to start afresh",
        ],
    );
    assert_says(
        &project.run("hook pet --accept-breaking", 0).1,
        &["convert the attribute in `upgrade` in src/hooks/pet.rs"],
    );
}

#[test]
fn diff_speaks_in_terraforms_terms() {
    let project = Project::pets("");
    let update = "put:\n      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }";
    for (old, new, raise, expected) in [
        ("", "", "patch", "The schemas are the same"),
        (
            "type: integer",
            "type: number",
            "patch",
            "The schemas are the same",
        ),
        (
            "age:",
            "colour: { type: string }\n        age:",
            "minor",
            "`colour` is added",
        ),
        (
            "type: integer",
            "deprecated: true, type: integer",
            "minor",
            "`age` is deprecated",
        ),
        (
            "type: integer",
            "type: string",
            "major",
            "`age` changes from number to string",
        ),
        ("[name]", "[name, age]", "major", "`age` becomes required"),
        (update, "", "major", "`age` now forces replacement"),
        (
            "  /pets/{id}:",
            "  x-gone:",
            "major",
            "resource `pets_pet` is removed",
        ),
    ] {
        project.write("new.yaml", PETS.replacen(old, new, 1));
        assert_says(
            &project.ok("diff openapi.yaml new.yaml"),
            &[expected, &format!("Raise the {raise}")],
        );
        assert_eq!(
            project.json("diff openapi.yaml new.yaml --format json")["raise"],
            raise
        );
    }
    project.ok("gen");
    assert_says(
        &project.ok("diff tfsmith.lock new.yaml --format markdown"),
        &["## Breaking changes\n\n- resource `pets_pet` is removed"],
    );
}
