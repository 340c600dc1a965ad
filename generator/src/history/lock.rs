//! `tfsmith.lock`: the history that generation must respect, kept outside what it can regenerate.

use std::collections::BTreeMap;
use std::path::Path;

use semver::Version;
use serde_json::Value as Json;

use crate::config::deserialize;
use crate::load::{Location, Text};
use crate::problem::{Problem, Result};
use crate::spec::{Attribute, Flag, Names, Operation, Spec, Type, Upgrade, record};

pub const FORMAT_VERSION: u32 = 1;
pub const FILE_NAME: &str = "tfsmith.lock";

pub type Section = BTreeMap<String, Published>;

record! {
    Lock {
        version: u32,
        /// The tfsmith that wrote it. An older one refuses to run.
        tfsmith: String,
        provider: String,
        settings: Vec<Attribute>,
        ; optional
        resources: Section,
        data_sources: Section,
        ephemeral_resources: Section,
        list_resources: Section,
        actions: Section,
        shapes: BTreeMap<String, Vec<Attribute>>,
    }
}

record! {
    Published {
        ; optional
        /// The operation that this name stays with.
        operation: Option<String>,
        deprecated: bool,
        schema_version: u32,
        /// Its earlier type names.
        moved_from: Vec<String>,
        identity: Vec<Names>,
        upgrades: Vec<Upgrade>,
        attributes: Vec<Attribute>,
    }
}

impl Lock {
    /// The lock in `folder`, or an empty one.
    pub fn read(folder: &Path, provider: &str) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let restore = |problem: Problem| {
            Problem { remedy: "restore it from version control; without it, published names and state versions may change".into(), ..problem }
        };
        let text = Text::read(&Location::File(path))?;
        let lock = Self::parse(&text, &text.parse(&mut Vec::new()).map_err(restore)?)?;
        // Another provider's names are not this one's history.
        Ok(if lock.provider == provider {
            lock
        } else {
            Self::default()
        })
    }

    pub fn parse(text: &Text, tree: &Json) -> Result<Self> {
        let writer = tree["tfsmith"].as_str().unwrap_or_default();
        let is_newer = Version::parse(writer).ok() > Version::parse(crate::VERSION).ok();
        if is_newer || tree["version"].as_u64() > Some(FORMAT_VERSION.into()) {
            let message = format!(
                "was written by tfsmith {writer}, which is newer than this one ({})",
                crate::VERSION
            );
            return Err(Problem::new(text.place(&["tfsmith"]), message, "upgrade tfsmith").into());
        }
        deserialize(text, tree)
    }

    pub fn of(spec: &Spec) -> Self {
        let entry =
            |name: &String, operation: Option<&Operation>, deprecated, attributes: &[Attribute]| {
                (
                    name.clone(),
                    Published {
                        operation: operation.map(ToString::to_string),
                        deprecated,
                        attributes: outline(attributes),
                        ..Published::default()
                    },
                )
            };
        let resources = spec.resources.iter().map(|r| {
            let (name, common) = entry(&r.name, r.read.as_ref(), r.deprecated, &r.attributes);
            (
                name,
                Published {
                    schema_version: r.version,
                    moved_from: r.moved_from.clone(),
                    identity: r.import_id.clone(),
                    upgrades: r.upgrades.clone(),
                    ..common
                },
            )
        });
        let lists = spec.resources.iter().filter_map(|r| {
            r.list
                .as_ref()
                .map(|list| entry(&r.name, r.read.as_ref(), false, &list.arguments))
        });
        let settings = spec.provider.settings.iter().map(|setting| Attribute {
            wire: Some(setting.role.clone()).filter(|role| *role != setting.attribute.name),
            ..setting.attribute.clone()
        });
        Self {
            version: FORMAT_VERSION,
            tfsmith: crate::VERSION.to_owned(),
            provider: spec.provider.name.clone(),
            settings: outline(&settings.collect::<Vec<_>>()),
            resources: resources.collect(),
            data_sources: spec
                .data_sources
                .iter()
                .map(|s| entry(&s.name, s.read.as_ref(), s.deprecated, &s.attributes))
                .collect(),
            ephemeral_resources: spec
                .ephemeral_resources
                .iter()
                .map(|e| entry(&e.name, Some(&e.open), e.deprecated, &e.attributes))
                .collect(),
            list_resources: lists.collect(),
            actions: spec
                .actions
                .iter()
                .map(|a| entry(&a.name, Some(&a.invoke), a.deprecated, &a.attributes))
                .collect(),
            shapes: spec
                .shapes
                .iter()
                .map(|(name, attributes)| (name.clone(), outline(attributes)))
                .collect(),
        }
    }

    pub fn attributes_of<'a>(&'a self, of: &'a Type) -> &'a [Attribute] {
        of.attributes(&self.shapes)
    }

    /// JSON with one line for each attribute, so that it stays short and its diffs can be read.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        lay_out(&serde_json::to_string(self).unwrap_or_default(), &mut text);
        text + "\n"
    }
}

/// Breaks lines between the members of the two outer levels, and of every list of objects.
fn lay_out(compact: &str, text: &mut String) {
    let (mut breaks, mut in_string, mut escaped) = (Vec::new(), false, false);
    let new_line = |text: &mut String, breaks: &[bool]| {
        text.push('\n');
        text.extend(breaks.iter().filter(|broken| **broken).map(|_| "  "));
    };
    for (index, c) in compact.char_indices() {
        if !in_string && matches!(c, '}' | ']') && breaks.pop() == Some(true) {
            new_line(text, &breaks);
        }
        text.push(c);
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '{' | '[' => {
                let next = compact[index + 1..].chars().next();
                breaks.push(if c == '{' {
                    breaks.len() < 2
                } else {
                    next == Some('{')
                });
            }
            _ => {}
        }
        if !in_string && matches!(c, '{' | '[' | ',') && breaks.last() == Some(&true) {
            new_line(text, &breaks);
        }
    }
}

/// What users' configurations and state depend on, and what tells a rename from a removal.
fn outline(attributes: &[Attribute]) -> Vec<Attribute> {
    fn of_type(of: &Type) -> Type {
        match of {
            Type::List(element) => Type::List(of_type(element).into()),
            Type::Set(element) => Type::Set(of_type(element).into()),
            Type::Map(element) => Type::Map(of_type(element).into()),
            Type::Object(attributes) => Type::Object(outline(attributes)),
            other => other.clone(),
        }
    }
    let kept = |flag: &Flag| {
        matches!(
            flag,
            Flag::ForcesReplacement | Flag::Sensitive | Flag::Deprecated
        )
    };
    let outlined = attributes.iter().map(|attribute| Attribute {
        flags: attribute.flags.iter().copied().filter(kept).collect(),
        wire: attribute.wire.clone(),
        tag: attribute.tag.clone(),
        ..Attribute::new(&attribute.name, of_type(&attribute.r#type), attribute.mode)
    });
    outlined.collect()
}
