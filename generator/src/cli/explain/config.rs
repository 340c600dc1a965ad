//! `explain --as-config`: a whole `tfsmith.yaml` that states every decision.

use std::path::Path;

use serde_json::Value as Json;

use super::lines::{self, Lines};
use super::page;
use crate::base::problem::{Problem, Result};
use crate::facts::config::{Config, FORMAT_VERSION};
use crate::pipeline::{Build, Input};
use crate::resolve::resolver::decision::Section;

const SECTIONS: [Section; 4] = [
    Section::Resources,
    Section::DataSources,
    Section::Ephemeral,
    Section::Actions,
];

/// With a `name`, other things keep the sections that they have.
pub fn whole(input: &Input, build: &Build, name: Option<&str>) -> Result<String> {
    if build.document.is_none() || build.config.hashicorp.is_some() {
        let message =
            "--as-config needs an OpenAPI document, and a tfsmith.yaml or no configuration";
        let remedy = "run `tfsmith explain` without it";
        return Err(Problem::new("the command line", message, remedy).into());
    }
    let records = match name {
        Some(name) => page::named(build, name)?,
        None => build.findings.records.iter().collect(),
    };
    let config = serde_json::to_value(with_flags(input, build)).unwrap_or_default();
    let is_section = |key: &str| SECTIONS.iter().any(|section| section.key() == key);
    let mut lines = Lines::default();
    for (key, value) in entries(&config).filter(|(key, _)| !is_section(key) && *key != "provider") {
        lines.line(0, &format!("{key}: {}", lines::value(value)), "");
    }
    lines.line(0, "\nprovider:", "");
    let provider = build
        .findings
        .records
        .iter()
        .filter(|record| record.section == Section::Provider);
    lines.decisions(1, provider.flat_map(|record| &record.decisions));
    for section in SECTIONS {
        let records: Vec<_> = records
            .iter()
            .filter(|record| record.section == section)
            .collect();
        let others = entries(&config[section.key()]);
        let others: Vec<_> = others
            .filter(|(name, _)| records.iter().all(|record| record.name != **name))
            .collect();
        if !records.is_empty() || !others.is_empty() {
            lines.line(0, &format!("\n{}:", section.key()), "");
        }
        for record in records {
            lines.record(1, record, true);
        }
        for (name, value) in others {
            lines.line(
                1,
                &format!("{}: {}", lines::scalar(name), lines::value(value)),
                "",
            );
        }
    }
    Ok(lines.text)
}

fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

/// The configuration, with what the command line adds to it.
fn with_flags(input: &Input, build: &Build) -> Config {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let mut config = build.config.clone();
    config.version = Some(FORMAT_VERSION);
    config.name = Some(build.spec.provider.name.clone());
    config.spec = input.spec.as_deref().map(text).or(config.spec);
    config
        .overlays
        .extend(input.overlay.iter().map(|path| text(path)));
    config.allow_remote_refs |= input.allow_remote_refs;
    config
}
