//! Running `gen` again.

use std::fs;

use crate::support::{Project, assert_says, files};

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
