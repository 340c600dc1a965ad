//! The manual's YAML and links. Its tutorial is followed end to end.

use std::collections::BTreeMap;

use tfsmith::config::ConfigFile;
use tfsmith::load::{Location, Text};

use crate::support::{Project, assert_says, files};

/// By path from the repository's root.
fn pages() -> BTreeMap<String, String> {
    let docs = files(&xtask::root().join("docs")).into_iter();
    let docs = docs.filter(|(name, _)| name.ends_with(".md"));
    let readme = std::fs::read_to_string(xtask::root().join("README.md")).unwrap();
    docs.map(|(name, text)| (format!("docs/{name}"), text))
        .chain([("README.md".into(), readme)])
        .collect()
}

/// Each block with its page. One whose first line names another file is no configuration.
fn yaml_blocks(of_configuration: bool) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (name, text) in pages() {
        for rest in text.split("```yaml\n").skip(1) {
            let (block, title) = (
                rest.split("```").next().unwrap(),
                rest.lines().next().unwrap(),
            );
            let is_other = title.starts_with("# ")
                && title.ends_with(".yaml")
                && !title.ends_with(" tfsmith.yaml");
            if is_other != of_configuration {
                all.push((name.clone(), block.to_owned()));
            }
        }
    }
    all
}

#[test]
fn its_configurations_are_read_without_a_warning() {
    let blocks = yaml_blocks(true);
    assert!(blocks.len() > 20);
    for (page, content) in blocks {
        let (location, mut warnings) = (Location::File(page.into()), Vec::new());
        let text = Text {
            location,
            content: content.clone(),
        };
        let errors = ConfigFile::parse(text, &mut warnings).err();
        assert!(
            errors.is_none() && warnings.is_empty(),
            "{content}{errors:?}{warnings:?}"
        );
    }
}

#[test]
fn its_overlay_does_what_it_says() {
    let mut blocks = yaml_blocks(false).into_iter().map(|(_, block)| block);
    let project = Project::pets("overlays: [corrections.yaml]");
    project.write(
        "corrections.yaml",
        blocks
            .find(|block| block.starts_with("# corrections.yaml"))
            .unwrap(),
    );
    let (spec, warnings) = project.run("spec", 0);
    assert_says(&spec, &["\"colour\"", "\"white\""]);
    assert!(
        !spec.contains("PUT") && !spec.contains("at_most") && !warnings.contains("corrections")
    );
}

#[test]
fn its_links_lead_somewhere() {
    let (pages, mut broken) = (pages(), Vec::new());
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        kept.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for (name, text) in &pages {
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, wanted) = target.split_once('#').unwrap_or((target, ""));
            let own = xtask::root().join(name);
            let path = if file.is_empty() {
                own
            } else {
                own.with_file_name(file)
            };
            let page = std::fs::read_to_string(&path).unwrap_or_default();
            let mut headings = page.lines().filter(|line| line.starts_with('#'));
            if !path.exists() || !wanted.is_empty() && !headings.any(|line| anchor(line) == wanted)
            {
                broken.push(format!("{name}: {target}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
