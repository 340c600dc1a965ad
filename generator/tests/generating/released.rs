//! The files and the command line of release 0.1.0, with today's code.

use serde_json::Value as Json;

use crate::support::{Project, assert_says, files};

fn released() -> Project {
    let project = Project::new();
    for (name, text) in files(&xtask::root().join("tests/released/0.1.0")) {
        project.write(&name, text);
    }
    project
}

#[track_caller]
fn assert_holds(new: &Json, old: &Json, path: &str) {
    match old {
        Json::Object(entries) => {
            for (key, old) in entries {
                assert_holds(&new[key], old, &format!("{path}.{key}"));
            }
        }
        Json::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (index, old) in items.iter().enumerate() {
                assert_holds(&new[index], old, &format!("{path}.{index}"));
            }
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn its_project_regenerates_with_no_break_and_keeps_its_history() {
    let project = released();
    let before = files(&project.path(""));
    project.ok("gen");
    project.ok("gen --check");
    for (name, text) in &before {
        let is_generated = ["tfsmith.lock", "tfsmith.files", "provider_code_spec.json"];
        if !is_generated.iter().any(|ending| name.ends_with(ending)) {
            assert_eq!(project.read(name), *text, "{name}");
        }
    }
    let [old, new] = [before["tfsmith.lock"].clone(), project.read("tfsmith.lock")]
        .map(|text| text.parse::<Json>().unwrap());
    for (name, old) in old["resources"].as_object().unwrap() {
        let new = &new["resources"][name];
        for key in ["operation", "identity", "moved_from"] {
            assert_eq!(new[key], old[key], "{name}: {key}");
        }
        assert!(new["schema_version"].as_u64() >= old["schema_version"].as_u64());
    }
    assert_eq!(
        new["resources"]["bin"]["upgrades"][0],
        old["resources"]["bin"]["upgrades"][0]
    );
}

#[test]
fn its_lock_still_holds_back_a_break() {
    let project = released();
    project.replace("openapi.yaml", "        count: { type: integer }\n", "");
    project.fails("gen", &["`bin_count` is removed"]);
}

#[test]
fn its_code_specification_is_read_whole() {
    let project = Project::new();
    project.write(
        "code.json",
        released().read("provider/provider_code_spec.json"),
    );
    let old = project.read("code.json").parse().unwrap();
    assert_holds(&project.json("spec code.json"), &old, "");
    project.ok("gen code.json");
}

#[test]
fn its_commands_flags_and_choices_are_still_there() {
    let project = released();
    let listed = project.read("commands.txt");
    assert!(listed.lines().count() > 90);
    let mut help = String::new();
    for line in listed.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            [command] => help = project.ok(&format!("{command} -h")),
            [_, flag] | [_, flag, _] if flag.starts_with("--") => {
                assert_says(&help, &[&format!("{} ", line.split_once(' ').unwrap().1)]);
            }
            [_, ref words @ ..] => assert_says(&help, words),
            [] => unreachable!(),
        }
    }
    // The help does not show this alias.
    project.fails("lock --mirror nowhere", &["nowhere: is not a folder"]);
}
