//! `tfsmith.lock`: the history that generation must respect, kept outside what it can regenerate.

use std::collections::BTreeMap;
use std::path::Path;

use semver::Version;

use crate::config::deserialize;
use crate::load::{Location, Text};
use crate::problem::{Problem, Result};
use crate::spec::{Operation, Spec, record};

pub const FORMAT_VERSION: u32 = 1;
pub const FILE_NAME: &str = "tfsmith.lock";

record! {
    Lock {
        version: u32,
        /// The tfsmith that wrote it. An older one refuses to run.
        tfsmith: String,
        provider: String,
        resources: BTreeMap<String, Published>,
        data_sources: BTreeMap<String, Published>,
    }
}

record! {
    Published {
        ; optional
        /// The operation that this name stays with.
        read: Option<String>,
        schema_version: u32,
    }
}

impl Lock {
    /// The lock in `folder`, or an empty one.
    pub fn read(folder: &Path, provider: &str) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let restore = |problem: Problem| Problem {
            remedy: "restore it from version control; without it, published names may change"
                .into(),
            ..problem
        };
        let text = Text::read(&Location::File(path))?;
        let tree = text.parse(&mut Vec::new()).map_err(restore)?;
        let writer = tree["tfsmith"].as_str().unwrap_or_default();
        let is_newer = Version::parse(writer).ok() > Version::parse(crate::VERSION).ok();
        if is_newer || tree["version"].as_u64() > Some(FORMAT_VERSION.into()) {
            let message = format!(
                "was written by tfsmith {writer}, which is newer than this one ({})",
                crate::VERSION
            );
            return Err(Problem::new(text.place(&["tfsmith"]), message, "upgrade tfsmith").into());
        }
        let lock: Self = deserialize(&text, &tree)?;
        // Another provider's names are not this one's history.
        Ok(if lock.provider == provider {
            lock
        } else {
            Self::default()
        })
    }

    /// What was published and is not in `next`. Users' configurations and state may name it.
    pub fn losses(&self, next: &Self, folder: &Path) -> Vec<Problem> {
        let sections = [
            ("resource", &self.resources, &next.resources),
            ("data source", &self.data_sources, &next.data_sources),
        ];
        let lost = sections.into_iter().flat_map(|(noun, old, new)| {
            old.keys()
                .filter(|name| !new.contains_key(*name))
                .map(move |name| (noun, name))
        });
        let remedy = "that breaks whoever uses it; to go on, pass --accept-breaking";
        lost.map(|(noun, name)| {
            Problem::new(
                folder.join(FILE_NAME).display(),
                format!("the {noun} `{name}` would disappear"),
                remedy,
            )
        })
        .collect()
    }

    pub fn of(spec: &Spec) -> Self {
        let published = |name: &String, read: &Option<Operation>, schema_version| {
            (
                name.clone(),
                Published {
                    read: read.as_ref().map(ToString::to_string),
                    schema_version,
                },
            )
        };
        Self {
            version: FORMAT_VERSION,
            tfsmith: crate::VERSION.to_owned(),
            provider: spec.provider.name.clone(),
            resources: spec
                .resources
                .iter()
                .map(|r| published(&r.name, &r.read, r.version))
                .collect(),
            data_sources: spec
                .data_sources
                .iter()
                .map(|s| published(&s.name, &s.read, 0))
                .collect(),
        }
    }
}
