//! How two versions of a provider differ, in Terraform's terms.

use std::fmt;

use serde::Serialize;

use super::lock::{Lock, Published};
use super::pairing;
use crate::spec::{Attribute, Flag, Mode, Names};

/// No schema that tfsmith makes is deeper. A damaged lock's shapes could go round for ever.
pub(super) const DEEPEST: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Added,
    Deprecated,
    Removed,
    Renamed,
    Retyped,
    MadeRequired,
    MadeOptional,
    MadeReadOnly,
    MadeSensitive,
    ForcesReplacement,
    ImportId,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub kind: Kind,
    pub breaking: bool,
    /// `resource`, `data source` and so on.
    pub section: &'static str,
    pub name: String,
    /// Names joined by dots; empty for the thing itself.
    pub attribute: String,
    /// It ends a sentence about the thing or its attribute.
    pub text: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            section,
            name,
            attribute,
            text,
            ..
        } = self;
        match attribute.is_empty() {
            true => write!(f, "{section} `{name}` {text}"),
            false => write!(f, "{section} `{name}`: `{attribute}` {text}"),
        }
    }
}

pub fn compare(old: &Lock, new: &Lock) -> Vec<Difference> {
    let mut walk = Walk {
        old,
        new,
        section: "provider",
        name: new.provider.clone(),
        found: Vec::new(),
    };
    walk.attributes(&[], &old.settings, &new.settings, &[]);
    for (section, before, after) in [
        ("resource", &old.resources, &new.resources),
        ("data source", &old.data_sources, &new.data_sources),
        (
            "ephemeral resource",
            &old.ephemeral_resources,
            &new.ephemeral_resources,
        ),
        ("list resource", &old.list_resources, &new.list_resources),
        ("action", &old.actions, &new.actions),
    ] {
        for (before, after) in pairing::entries(&new.provider, before, after) {
            let name = before.or(after).map_or("", |(name, _)| name);
            (walk.section, walk.name) = (section, format!("{}_{name}", new.provider));
            match (before, after) {
                (Some((_, before)), Some((new_name, after))) => {
                    if name != new_name {
                        let advice = if section == "resource" {
                            "; a `moved` block keeps its objects"
                        } else {
                            ""
                        };
                        walk.note(
                            &[],
                            Kind::Renamed,
                            true,
                            format!("is renamed `{}_{new_name}`{advice}", new.provider),
                        );
                    }
                    walk.entry(before, after);
                }
                (None, _) => walk.note(&[], Kind::Added, false, "is added"),
                (_, None) => walk.note(&[], Kind::Removed, true, "is removed"),
            }
        }
    }
    walk.found
}

struct Walk<'a> {
    old: &'a Lock,
    new: &'a Lock,
    section: &'static str,
    name: String,
    found: Vec<Difference>,
}

impl Walk<'_> {
    fn note(&mut self, path: &[&str], kind: Kind, breaking: bool, text: impl ToString) {
        self.found.push(Difference {
            kind,
            breaking,
            section: self.section,
            name: self.name.clone(),
            attribute: path.join("."),
            text: text.to_string(),
        });
    }

    fn entry(&mut self, old: &Published, new: &Published) {
        if new.deprecated && !old.deprecated {
            self.note(&[], Kind::Deprecated, false, "is deprecated");
        }
        if old.identity != new.identity {
            let form = |identity: &[Names]| {
                identity
                    .iter()
                    .map(|names| names.join(".").to_uppercase())
                    .collect::<Vec<_>>()
                    .join("/")
            };
            self.note(
                &[],
                Kind::ImportId,
                true,
                format!(
                    "is imported by {}, not {}",
                    form(&new.identity),
                    form(&old.identity)
                ),
            );
        }
        self.attributes(
            &[],
            &old.attributes,
            &new.attributes,
            &pairing::identities(old, new),
        );
    }

    fn attributes(
        &mut self,
        parent: &[&str],
        old: &[Attribute],
        new: &[Attribute],
        identities: &[(&String, &String)],
    ) {
        for (old, new) in pairing::attributes(old, new, identities)
            .into_iter()
            .filter(|_| parent.len() < DEEPEST)
        {
            let path = [
                parent,
                &[old.or(new).map_or("", |attribute| &attribute.name)],
            ]
            .concat();
            match (old, new) {
                (Some(old), Some(new)) => self.attribute(&path, old, new),
                (
                    None,
                    Some(Attribute {
                        mode: Mode::Required,
                        ..
                    }),
                ) => self.note(&path, Kind::Added, true, "is added, and is required"),
                (None, _) => self.note(&path, Kind::Added, false, "is added"),
                (_, None) => self.note(&path, Kind::Removed, true, "is removed"),
            }
        }
    }

    fn attribute(&mut self, path: &[&str], old: &Attribute, new: &Attribute) {
        if old.name != new.name {
            self.note(
                path,
                Kind::Renamed,
                true,
                format!("is renamed `{}`", new.name),
            );
        }
        let (before, after) = (old.r#type.in_terraform(), new.r#type.in_terraform());
        if before != after {
            self.note(
                path,
                Kind::Retyped,
                true,
                format!("changes from {before} to {after}"),
            );
        }
        match (old.mode, new.mode) {
            (before, after) if before == after => {}
            (_, Mode::Required) => self.note(path, Kind::MadeRequired, true, "becomes required"),
            (_, Mode::Computed) => self.note(path, Kind::MadeReadOnly, true, "becomes read-only"),
            (_, Mode::Optional) => self.note(path, Kind::MadeOptional, false, "becomes optional"),
        }
        // An output that shows a value which becomes sensitive no longer validates.
        for (flag, kind, breaking, text) in [
            (
                Flag::ForcesReplacement,
                Kind::ForcesReplacement,
                old.mode != Mode::Computed,
                "now forces replacement",
            ),
            (
                Flag::Sensitive,
                Kind::MadeSensitive,
                self.section != "provider",
                "becomes sensitive",
            ),
            (Flag::Deprecated, Kind::Deprecated, false, "is deprecated"),
        ] {
            if new.has(flag) && !old.has(flag) {
                self.note(path, kind, breaking, text);
            }
        }
        if old.r#type.innermost().is_object() && new.r#type.innermost().is_object() {
            self.attributes(
                path,
                self.old.attributes_of(&old.r#type),
                self.new.attributes_of(&new.r#type),
                &[],
            );
        }
    }
}
