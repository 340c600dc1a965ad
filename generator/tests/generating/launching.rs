//! How `dev` chooses between serving and building, and when it generates first.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{PETS, Project, assert_says};

const PROVIDER: &str = "out/target/tfsmith/terraform-provider-pets";

/// What `dev` says in `folder`, with no program on PATH.
#[track_caller]
fn dev_in(project: &Project, folder: &str, flags: &str, status: i32) -> String {
    let mut command = project.command(format!("dev {flags}").trim());
    command.current_dir(project.path(folder));
    let output = command
        .env("PATH", "")
        .env_remove("CARGO")
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

#[track_caller]
fn dev(project: &Project, flags: &str, status: i32) -> String {
    dev_in(project, "", flags, status)
}

fn served_schema(project: &Project) -> String {
    let output = Command::new(project.path(PROVIDER))
        .arg("--schema")
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn add_field(project: &Project, document: &str, name: &str) {
    project.replace(
        document,
        "        age:",
        &format!("        {name}: {{ type: string }}\n        age:"),
    );
}

#[test]
fn a_change_of_the_document_or_the_configuration_is_generated_first() {
    let project = Project::pets("");
    project.ok("gen");
    let said = dev(&project, "", 0);
    assert_says(&said, &["Serving terraform-provider-pets"]);
    assert!(!said.contains("Generated"), "{said}");

    add_field(&project, "openapi.yaml", "colour");
    dev(&project, "--no-gen", 0);
    assert!(!served_schema(&project).contains("colour"));
    assert_says(&dev_in(&project, "out", "", 0), &["Generated"]);
    assert_says(&served_schema(&project), &["colour"]);

    project.configure("address: example.com/acme/pets");
    assert_says(
        &dev(&project, "", 0),
        &["Generated", "example.com/acme/pets"],
    );
    project.ok("gen --check");

    // As in a fresh clone.
    fs::remove_dir_all(project.path("out/target")).unwrap();
    add_field(&project, "openapi.yaml", "breed");
    dev_in(&project, "out", "", 0);
    assert_says(&served_schema(&project), &["breed"]);
}

#[test]
fn the_flags_of_gen_are_kept_even_if_the_project_moves() {
    let project = Project::new();
    project.write("old/api.yaml", PETS);
    let action =
        "{ target: $.components.schemas.Pet.properties, update: { chip: { type: string } } }";
    project.write(
        "old/more.yaml",
        format!("overlay: 1.0.0\nactions: [{action}]"),
    );
    let line = format!(
        "gen {} --name zoo --overlay more.yaml",
        project.path("old/api.yaml").display()
    );
    assert!(
        project
            .command(&line)
            .current_dir(project.path("old"))
            .output()
            .unwrap()
            .status
            .success()
    );
    fs::rename(project.path("old"), project.path("new")).unwrap();
    assert!(!dev_in(&project, "new", "", 0).contains("Generated"));

    add_field(&project, "new/api.yaml", "colour");
    dev_in(&project, "new", "", 0);
    project.write("new/tfsmith.yaml", "address: example.com/acme/zoo");
    dev(&project, "--crate new/terraform-provider-zoo", 0);
    let spec = project.read("new/terraform-provider-zoo/provider_code_spec.json");
    assert_says(&spec, &["chip", "colour", "example.com/acme/zoo"]);
}

#[test]
fn a_crate_that_cannot_be_brought_up_to_date_is_not_run_in_silence() {
    let project = Project::pets("");
    project.ok("gen");
    let before = project.read("out/provider_code_spec.json");
    project.replace("openapi.yaml", "        age:", "        years:");
    assert_says(&dev(&project, "", 1), &["--accept-breaking", "--no-gen"]);
    assert_eq!(project.read("out/provider_code_spec.json"), before);

    fs::remove_file(project.path("openapi.yaml")).unwrap();
    assert_says(
        &dev(&project, "", 0),
        &["may be out of date", "openapi.yaml is not there"],
    );
    fs::remove_dir_all(project.path("out/target")).unwrap();
    fs::remove_file(project.path("tfsmith.yaml")).unwrap();
    assert_says(&dev(&project, "", 0), &["may be out of date", "Serving"]);
}

#[test]
fn code_that_the_specification_does_not_hold_needs_a_build() {
    let project = Project::pets("");
    project.ok("gen");
    let builds = |flags: &str, reason: &str| {
        assert_says(
            &dev(&project, flags, 1),
            &["Building terraform-provider-pets", reason, "install Rust"],
        );
    };
    builds("--build", "--build");
    builds("--release", "--release");
    for (file, more) in [
        ("src/main.rs", "mod own;"),
        ("src/generated/resources/pet.rs", "// An edit."),
        ("runtime/src/lib.rs", "// An edit."),
        ("Cargo.toml", "[[bin]]\nname = \"other\""),
    ] {
        let path = format!("out/{file}");
        let before = project.read(&path);
        project.write(&path, format!("{before}{more}"));
        builds("", file);
        project.write(&path, before);
    }
    for file in ["build.rs", "src/bin/other.rs"] {
        project.write(&format!("out/{file}"), "fn main() {}");
        builds("", file);
        fs::remove_file(project.path(&format!("out/{file}"))).unwrap();
    }
    project.replace("out/src/main.rs", "mod hooks;", "// A comment.\nmod hooks;");
    assert_says(&dev(&project, "", 0), &["Serving"]);

    project.ok("hook pet");
    assert_says(&served_schema(&project), &["now has hooks", "tfsmith dev"]);
    builds("", "it has hooks");
}

#[test]
fn terraform_is_shown_the_program_and_none_of_cargos_other_files() {
    let project = Project::pets("");
    project.ok("gen");
    let program = project.path("debug/terraform-provider-pets.exe");
    project.write("debug/terraform-provider-pets.exe", "the program");
    project.write("debug/terraform-provider-pets.d", "its dependencies");
    let message = serde_json::json!({ "target": { "name": "terraform-provider-pets" }, "executable": program });
    project.write("cargo", format!("#!/bin/sh\necho '{message}'"));
    fs::set_permissions(project.path("cargo"), fs::Permissions::from_mode(0o755)).unwrap();
    let output = project
        .command("dev --build")
        .env("CARGO", project.path("cargo"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");

    let folder = project.path("out/target/tfsmith").canonicalize().unwrap();
    assert_says(
        &project.read("out/target/tfsmith/dev.tfrc"),
        &[&format!("{folder:?}")],
    );
    let candidates: Vec<_> = (fs::read_dir(folder).unwrap().flatten())
        .filter(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .starts_with("terraform-provider-")
        })
        .map(|entry| fs::read_to_string(entry.path()).unwrap())
        .collect();
    assert_eq!(candidates, ["the program"]);
}
