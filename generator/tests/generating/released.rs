//! The files and the command line of every release, with today's code.

use serde_json::Value as Json;

use crate::support::{Project, assert_says, files};

struct Release {
    version: &'static str,
    /// A line of its document, and the attribute that is lost without that line.
    property: [&'static str; 2],
}

const RELEASES: [Release; 2] = [
    Release {
        version: "0.1.0",
        property: ["        count: { type: integer }\n", "bin_count"],
    },
    Release {
        version: "0.2.0",
        property: ["        depth: { type: integer }\n", "depth"],
    },
];

impl Release {
    fn project(&self) -> Project {
        let project = Project::new();
        for (name, text) in files(&xtask::root().join("tests/released").join(self.version)) {
            project.write(&name, text);
        }
        project
    }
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
fn every_release_in_the_changelog_is_tested() {
    let changelog = std::fs::read_to_string(xtask::root().join("CHANGELOG.md")).unwrap();
    let versions = changelog
        .lines()
        .filter_map(|line| line.strip_prefix("## "));
    let earlier = versions.filter(|version| *version != env!("CARGO_PKG_VERSION"));
    let tested = RELEASES.map(|release| release.version);
    assert_eq!(earlier.rev().collect::<Vec<_>>(), tested);
}

#[test]
fn its_project_regenerates_with_no_break_and_keeps_its_history() {
    for release in RELEASES {
        let project = release.project();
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
        let mut upgrades = 0;
        for (name, old) in old["resources"].as_object().unwrap() {
            let new = &new["resources"][name];
            for key in ["operation", "identity", "moved_from"] {
                assert_eq!(new[key], old[key], "{name}: {key}");
            }
            assert!(new["schema_version"].as_u64() >= old["schema_version"].as_u64());
            if let Some(first) = old["upgrades"].get(0) {
                assert_eq!(new["upgrades"][0], *first, "{name}");
                upgrades += 1;
            }
        }
        assert!(upgrades > 0, "{}", release.version);
    }
}

#[test]
fn its_lock_still_holds_back_a_break() {
    for release in RELEASES {
        let (project, [line, attribute]) = (release.project(), release.property);
        project.replace("openapi.yaml", line, "");
        project.fails("gen", &[&format!("`{attribute}` is removed")]);
    }
}

#[test]
fn its_code_specification_is_read_whole() {
    for release in RELEASES {
        let project = Project::new();
        project.write(
            "code.json",
            release.project().read("provider/provider_code_spec.json"),
        );
        let old = project.read("code.json").parse().unwrap();
        assert_holds(&project.json("spec code.json"), &old, "");
        project.ok("gen code.json");
    }
}

#[test]
fn the_observations_of_0_2_0_still_decide() {
    let project = RELEASES[1].project();
    // Without the lock, only the observations can give these.
    std::fs::remove_file(project.path("tfsmith.lock")).unwrap();
    std::fs::remove_dir_all(project.path("provider")).unwrap();
    let explained = project.ok("explain --as-config");
    let observed: Vec<_> = explained
        .lines()
        .filter(|line| line.contains("observed"))
        .collect();
    assert_says(
        &observed.join("\n"),
        &[
            "key: slug",
            "no such boat",
            "forces_replacement: true",
            "unordered: true",
            "server_default: ",
        ],
    );
}

#[test]
fn its_commands_flags_and_choices_are_still_there() {
    for release in RELEASES {
        let project = release.project();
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
}
