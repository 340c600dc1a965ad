//! Documents as people save them, and files that are no documents.

use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::{Value as Json, json};

use crate::support::{PETS, Project, assert_says, files};

fn spec_of(bytes: impl AsRef<[u8]>) -> (String, String) {
    let project = Project::new();
    project.write("document", bytes);
    project.run("spec document", 0)
}

fn as_json() -> String {
    let tree: Json =
        serde_yaml::from_str(&PETS.replace("99999999999999999999999", "12345")).unwrap();
    format!("{tree:#}").replace("12345", "99999999999999999999999")
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let (clean, warnings) = spec_of(PETS);
    assert_says(&clean, &["Größe", "\"99999999999999999999999\""]);
    assert_eq!(warnings, "");
    let marked = format!("\u{feff}{PETS}");
    let content =
        "{ content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }";
    let anchored = format!(
        "x-body: &body {content}\n{}",
        PETS.replacen(content, "*body", 2)
            .replace(content, "{ <<: *body }")
    );
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        PETS.replace('\n', "\r\n").into(),
        PETS.replace('"', "").replace("3.0.3", "3.0").into(),
        PETS.replace("3.0.3", "3.2.0").into(),
        anchored.into(),
        as_json().into(),
        as_json().replace("  ", "\t").into(),
    ] {
        assert_eq!(spec_of(bytes), (clean.clone(), String::new()));
    }
}

#[test]
fn an_encoding_is_never_guessed() {
    let project = Project::pets("");
    let latin: Vec<_> = PETS.chars().map(|c| c as u8).collect();
    let unmarked = PETS.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, place) in [(latin, "openapi.yaml:20: "), (unmarked, "openapi.yaml:1: ")] {
        project.write("openapi.yaml", bytes);
        project.fails("spec", &[place, "save the file as UTF-8"]);
    }
}

#[test]
fn a_duplicate_key_is_a_warning_and_the_last_counts() {
    let (spec, warnings) = spec_of(PETS.replace(
        "        name:",
        "        name: { type: boolean }\n        name:",
    ));
    assert_eq!(spec, spec_of(PETS).0);
    assert_says(&warnings, &["document:", "properties.name` is given twice"]);
}

#[test]
fn a_document_can_come_from_standard_input() {
    let project = Project::new();
    project.write("document", PETS);
    let input = std::fs::File::open(project.path("document")).unwrap();
    assert_eq!(
        project
            .command("spec -")
            .stdin(input)
            .output()
            .unwrap()
            .stdout,
        spec_of(PETS).0.as_bytes()
    );
}

#[test]
fn a_url_is_read_and_a_remote_reference_only_when_allowed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/pets.yaml", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            _ = stream.read(&mut [0; 4096]);
            _ = write!(
                stream,
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{PETS}",
                PETS.len()
            );
        }
    });
    let project = Project::new();
    assert_eq!(project.ok(&format!("spec {url}")), spec_of(PETS).0);
    project.write("local.yaml", PETS.replace("'#/", &format!("'{url}#/")));
    project.fails("spec local.yaml", &["local.yaml", "--allow-remote-refs"]);
    assert_eq!(
        project.ok("spec local.yaml --allow-remote-refs"),
        spec_of(PETS).0
    );
}

#[test]
fn a_reference_stays_in_the_project_and_the_documents_work_tree() {
    let machine = Project::new();
    let schema = "note: { type: string, description: canary }";
    for name in [
        "private.yaml",
        "api/.git/config.yaml",
        "api/common.yaml",
        "project/own.yaml",
    ] {
        machine.write(name, schema);
    }
    let refer = |target: &str, more: &str| {
        let property = format!("note: {{ $ref: '{target}#/note' }}\n        age:");
        machine.write("api/v1/openapi.yaml", PETS.replace("age:", &property));
        let config = format!("name: pets\nspec: ../api/v1/openapi.yaml\n{more}");
        machine.write("project/tfsmith.yaml", config);
        "spec --config project/tfsmith.yaml"
    };
    for target in ["../common.yaml", "../../project/own.yaml"] {
        assert_says(&machine.ok(refer(target, "")), &["canary"]);
    }
    let mut outside = vec![
        "../../private.yaml",
        "%2E%2E/%2E%2E/private.yaml",
        "../.git/config.yaml",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(
            machine.path("private.yaml"),
            machine.path("api/v1/link.yaml"),
        )
        .unwrap();
        std::os::unix::fs::symlink(machine.path(""), machine.path("api/up")).unwrap();
        outside.extend(["link.yaml", "../up/private.yaml"]);
    }
    for target in outside {
        let command = refer(target, "allow_remote_refs: true");
        machine.fails(
            command,
            &["openapi.yaml:", "is outside the project", "allow_refs_in"],
        );
    }
    let command = refer("../../private.yaml", "allow_refs_in: [..]");
    assert_says(&machine.ok(command), &["canary"]);
}

#[test]
fn a_wrong_file_is_named_with_a_cause_and_a_remedy_and_changes_nothing() {
    let project = Project::pets("");
    project.ok("gen");
    let before = files(&project.path("out"));
    let laughs = (1..12).fold("a0: &a0 [x, x]\n".to_owned(), |text, n| {
        format!(
            "{text}a{n}: &a{n} [{}]\n",
            format!("*a{}, ", n - 1).repeat(9)
        )
    });
    for (content, expected) in [
        (String::new(), "openapi.yaml: is empty"),
        (as_json()[..300].to_owned(), "truncated"),
        ("<!DOCTYPE html><title>Sign in</title>".into(), "login page"),
        (
            json!({ "info": { "name": "x" }, "item": [] }).to_string(),
            "Postman collection",
        ),
        (
            PETS.replace("  /pets/{id}:", "  /pets/{id}: ]"),
            "openapi.yaml:8:",
        ),
        (
            PETS.replace("3.0.3", "4.0.0"),
            "version 4.0.0 is not supported",
        ),
        ("[".repeat(100_000), "nested more than 128"),
        (laughs, "aliases"),
    ] {
        project.write("openapi.yaml", content);
        project.fails("gen", &["openapi.yaml", expected, "help: "]);
        assert_eq!(files(&project.path("out")), before);
    }
}

#[test]
fn one_run_reports_every_problem() {
    let project = Project::pets("hook: []\nexclued: {}\n");
    project.write("openapi.yaml", "");
    project.fails(
        "gen",
        &[
            "did you mean `hooks`?",
            "did you mean `exclude`?",
            "is empty",
        ],
    );
}

#[test]
fn a_schema_that_cannot_be_typed_costs_one_field() {
    for schema in ["{ $ref: '#/nowhere' }", "{ type: banana }", "17"] {
        let (spec, warnings) =
            spec_of(PETS.replace("{ type: string, description: Größe }", schema));
        let spec: Json = spec.parse().unwrap();
        let types: Vec<_> = spec["resources"][0]["attributes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|a| &a["type"])
            .collect();
        assert_eq!(types, ["string", "dynamic", "integer"], "{schema}");
        assert_says(&warnings, &["warning: document:20:9: "]);
    }
}

#[test]
fn bad_usage_is_status_2() {
    assert_says(&Project::new().run("gen", 2).1, &["no document is named"]);
    Project::new().run("gen --no-such-flag", 2);
}
