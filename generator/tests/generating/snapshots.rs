//! Committed files that tfsmith makes. `cargo xtask snapshots [--accept]` runs these.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::{Project, files};

pub fn compare(
    folder: &Path,
    old: &BTreeMap<String, String>,
    new: &BTreeMap<String, String>,
) -> String {
    let accept = std::env::var("ACCEPT_SNAPSHOTS").is_ok_and(|value| value == "yes");
    let mut differences = String::new();
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let (before, after, path) = (old.get(name), new.get(name), folder.join(name));
        match after {
            _ if before == after => {}
            Some(text) if accept => {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
            None if accept => fs::remove_file(path).unwrap(),
            _ => {
                let [before, after] = [before, after].map(|text| text.map_or("", String::as_str));
                let name = path.to_string_lossy();
                differences += &similar::TextDiff::from_lines(before, after)
                    .unified_diff()
                    .header(&name, &name)
                    .to_string();
            }
        }
    }
    differences
}

fn regenerated(folder: &Path, commands: &[&str]) -> String {
    let (project, old) = (Project::new(), files(folder));
    // These are never released, so they have no history to keep.
    old.iter()
        .filter(|(name, _)| *name != "tfsmith.lock" && !name.ends_with("/provider_code_spec.json"))
        .for_each(|(name, text)| project.write(name, text));
    commands.iter().for_each(|line| _ = project.ok(line));
    compare(folder, &old, &files(&project.path("")))
}

pub fn assert_current(differences: String) {
    assert!(
        differences.is_empty(),
        "{differences}\nTo accept this: cargo xtask snapshots --accept"
    );
}

#[test]
fn snapshots_are_current() {
    let entries = fs::read_dir(xtask::root().join("tests/snapshots"))
        .unwrap()
        .flatten();
    let folders: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.join("openapi.yaml").exists())
        .collect();
    assert!(folders.len() >= 7);
    let differences = folders.iter().map(|folder| match folder.join("generator_config.yml").exists() {
        true => regenerated(folder, &["spec openapi.yaml --config generator_config.yml --format hashicorp --out exported.json"]),
        false => regenerated(folder, &["gen --report report.json"]),
    });
    assert_current(differences.collect());
}

#[test]
fn the_examples_are_current() {
    for name in ["hashicups", "postgres", "filebox"] {
        assert_current(regenerated(
            &xtask::root().join("examples").join(name),
            &["gen"],
        ));
    }
}

#[test]
fn the_json_schemas_are_current() {
    let folder = xtask::root().join("docs/schemas");
    let new = [
        (
            "tfsmith.schema.json".into(),
            tfsmith::config::Config::json_schema(),
        ),
        (
            "provider_code_spec.schema.json".into(),
            tfsmith::spec::Spec::json_schema(),
        ),
    ];
    assert_current(compare(&folder, &files(&folder), &new.into()));
}

#[test]
fn every_snapshot_obeys_the_json_schemas() {
    let schemas = files(&xtask::root().join("docs/schemas"));
    let mut checked = 0;
    for (name, text) in files(&xtask::root().join("tests/snapshots")) {
        let schema = match name.rsplit('/').next().unwrap() {
            "tfsmith.yaml" => "tfsmith.schema.json",
            "provider_code_spec.json" => "provider_code_spec.schema.json",
            _ => continue,
        };
        let (schema, tree) = (
            schemas[schema].parse().unwrap(),
            serde_yaml::from_str(&text).unwrap(),
        );
        jsonschema::validate(&schema, &tree).unwrap_or_else(|error| panic!("{name}: {error}"));
        checked += 1;
    }
    assert!(checked >= 12);
}

#[test]
fn the_code_specification_alone_gives_the_same_crate() {
    for name in ["shapes", "names", "split"] {
        let (project, committed) = (
            Project::new(),
            files(
                &xtask::root()
                    .join("tests/snapshots")
                    .join(name)
                    .join("provider"),
            ),
        );
        project.write("spec.json", &committed["provider_code_spec.json"]);
        project.ok("gen spec.json --out out");
        for (path, text) in files(&project.path("out"))
            .into_iter()
            .filter(|(path, _)| path != "tfsmith.lock")
        {
            assert_eq!(text, committed[&path], "{name}: {path}");
        }
    }
}
