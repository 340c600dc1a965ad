//! A flag or key is obeyed or refused.

use crate::support::{PETS, Project, assert_says};

fn from_code(more: &str) -> Project {
    let project = Project::pets("address: example.com/first/pets");
    project.ok("spec --out code.json");
    project.write("tfsmith.yaml", format!("spec: code.json\nout: out\n{more}"));
    project
}

#[test]
fn a_code_specification_takes_the_keys_about_the_crate() {
    let project = from_code(
        "hooks: [provider, pet, data.pet]\nworkspace_member: true\nruntime: { path: ../r }",
    );
    project.ok("gen");
    for name in ["provider", "pet", "data_sources/pet"] {
        assert!(project.path(&format!("out/src/hooks/{name}.rs")).exists());
    }
    let manifest = project.read("out/Cargo.toml");
    assert!(manifest.contains("../r") && !manifest.contains("[workspace]"));
    assert_eq!(
        project.json("spec")["provider"]["address"],
        "example.com/first/pets"
    );

    let moved = from_code("address: example.com/second/pets").json("spec");
    assert_eq!(moved["provider"]["address"], "example.com/second/pets");
    from_code("hooks: [cat]").fails("gen", &["nothing is named `cat`"]);
}

#[test]
fn a_code_specification_refuses_what_steers_inference() {
    let project = from_code("");
    for line in [
        "overlays: [a.yaml]",
        "allow_remote_refs: true",
        "allow_refs_in: [..]",
        "include: { tags: [a] }",
        "exclude: { names: [pet] }",
        "provider: { endpoint: 'http://127.0.0.1:1' }",
        "resources: { pet: { delete: none } }",
        "data_sources: { pet: { description: a } }",
        "ephemeral_resources: { a: { open: POST /a } }",
        "actions: { a: { invoke: POST /a } }",
    ] {
        project.write("tfsmith.yaml", format!("spec: code.json\n{line}"));
        let key = line.split(':').next().unwrap();
        project.fails(
            "gen",
            &[
                "tfsmith.yaml:2",
                &format!("`{key}` needs an OpenAPI document"),
            ],
        );
    }
    project.write("tfsmith.yaml", "spec: code.json");
    project.fails("gen --overlay a.yaml", &["--overlay needs"]);
    project.fails("gen --allow-remote-refs", &["--allow-remote-refs needs"]);
}

#[test]
fn a_code_specification_made_with_the_keys_is_taken_with_them() {
    let project = Project::pets("resources: { pet: { delete: none } }");
    project.ok("spec --out code.json");
    project.ok("gen code.json");
    project.configure("resources: { pet: { delete: none, description: Another. } }");
    project.fails("gen code.json", &["`resources` needs"]);
    project.ok("diff code.json openapi.yaml");
}

#[test]
fn a_flag_that_could_have_no_effect_is_refused() {
    let project = Project::pets("");
    project.ok("gen");
    for (line, flag) in [
        ("diff tfsmith.lock openapi.yaml --name zoo", "--name"),
        (
            "diff tfsmith.lock tfsmith.lock --config tfsmith.yaml",
            "--config",
        ),
        ("test --live --spec openapi.yaml", "--spec"),
        ("test --live --crate out --config tfsmith.yaml", "--config"),
    ] {
        assert_says(&project.run(line, 2).1, &[flag]);
    }
    project.write("other/c.yaml", "out: missing");
    project.fails(
        "test --config other/c.yaml",
        &["missing: holds no provider's crate"],
    );
    project.ok("new acme --out hand");
    project.fails("new zoo --out hand", &["holds the provider `acme`"]);

    project.write("new.yaml", PETS.replace("age:", "years:"));
    project.fails("gen new.yaml --check", &["`age` is removed"]);
    assert!(
        !project
            .run("gen new.yaml --check --accept-breaking", 1)
            .1
            .contains("is removed")
    );
}
