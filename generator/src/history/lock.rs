//! `tfsmith.lock`: the history that generation must respect, kept outside what it can regenerate.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use semver::Version;
use serde_json::{Value as Json, json};

use crate::base::problem::{Problem, Result};
use crate::facts::config::deserialize;
use crate::openapi::load::{Location, Text};
use crate::spec::{
    Attribute, Flag, Mode, Names, Operation, Provider, Removed, Resource, Spec, Type, Upgrade,
    Validator, record,
};

pub const FORMAT_VERSION: u32 = 2;
pub const FILE_NAME: &str = "tfsmith.lock";

/// The subjects of a resource's behaviour that say what its writes wait for.
pub const AWAITED: [&str; 2] = ["job", "status"];

pub type Section = BTreeMap<String, Published>;
/// How the API is called, in words that a user can be shown, by subject.
pub type Behaviour = BTreeMap<String, String>;

record! {
    Lock {
        version: u32,
        /// The tfsmith that wrote it. An older one refuses to run.
        tfsmith: String,
        provider: String,
        settings: Vec<Attribute>,
        ; optional
        behaviour: Behaviour,
        resources: Section,
        removed_resources: BTreeMap<String, Removed>,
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
        behaviour: Behaviour,
        upgrades: Vec<Upgrade>,
        rules: Vec<Validator>,
        attributes: Vec<Attribute>,
    }
}

impl Lock {
    /// The lock in `folder`, if there is one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        let restore = |problem: Problem| {
            Problem { remedy: "restore it from version control; without it, published names and state versions may change".into(), ..problem }
        };
        let text = Text::read(&Location::File(path))?;
        Self::parse(&text, &text.parse(&mut Vec::new()).map_err(restore)?).map(Some)
    }

    /// Version 1 has no validators, defaults or behaviour, which is not to say that there were none.
    pub fn knows_behaviour(&self) -> bool {
        self.version > 1
    }

    /// Takes from the crate what a lock of version 1 does not say, so that no old wait passes as new.
    pub fn learn_waits(&mut self, generated: &Self) {
        for (name, resource) in &mut self.resources {
            let known = generated.resources.get(name).into_iter();
            let waits = known.flat_map(|own| own.behaviour.clone());
            (resource.behaviour).extend(waits.filter(|(subject, _)| AWAITED.contains(&&**subject)));
        }
    }

    /// Whether both have a resource or data source with the same read.
    pub fn shares_api_with(&self, other: &Self) -> bool {
        let reads = |lock: &Self| {
            let entries = lock.resources.values().chain(lock.data_sources.values());
            BTreeSet::from_iter(entries.filter_map(|entry| entry.operation.clone()))
        };
        !reads(self).is_disjoint(&reads(other))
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
            let (name, common) = entry(&r.name, r.identity(), r.deprecated, &r.attributes);
            (
                name,
                Published {
                    schema_version: r.version,
                    moved_from: r.moved_from.clone(),
                    identity: r.import_id.clone(),
                    behaviour: resource_behaviour(r),
                    upgrades: r.upgrades.clone(),
                    rules: r.rules.clone(),
                    ..common
                },
            )
        });
        let lists = spec.resources.iter().filter_map(|r| {
            r.list
                .as_ref()
                .map(|list| entry(&r.name, r.read.as_ref(), false, &list.arguments))
        });
        let leases = spec.ephemeral_resources.iter().map(|e| {
            let (name, mut published) = entry(&e.name, Some(&e.open), e.deprecated, &e.attributes);
            published.behaviour = calls([("renew", e.renew.as_ref()), ("close", e.close.as_ref())]);
            published.rules.clone_from(&e.rules);
            (name, published)
        });
        let actions = spec.actions.iter().map(|a| {
            let (name, mut published) =
                entry(&a.name, Some(&a.invoke), a.deprecated, &a.attributes);
            published.rules.clone_from(&a.rules);
            (name, published)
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
            behaviour: provider_behaviour(&spec.provider),
            resources: resources.collect(),
            removed_resources: spec.removed_resources.clone(),
            data_sources: spec
                .data_sources
                .iter()
                .map(|s| entry(&s.name, s.read.as_ref(), s.deprecated, &s.attributes))
                .collect(),
            ephemeral_resources: leases.collect(),
            list_resources: lists.collect(),
            actions: actions.collect(),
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

fn calls<const N: usize>(operations: [(&str, Option<&Operation>); N]) -> Behaviour {
    operations
        .into_iter()
        .filter_map(|(role, operation)| Some((role.to_owned(), operation?.to_string())))
        .collect()
}

fn resource_behaviour(resource: &Resource) -> Behaviour {
    let mut behaviour = calls([
        ("create", resource.create.as_ref()),
        ("update", resource.update.as_ref()),
        ("delete", resource.delete.as_ref()),
        ("before_delete", resource.before_delete.as_ref()),
        ("list", resource.list.as_ref().map(|list| &list.read)),
    ]);
    for extra in &resource.extras {
        for name in &extra.attributes {
            behaviour.extend(calls([
                (&format!("write of {name}"), extra.write.as_ref()),
                (&format!("read of {name}"), extra.read.as_ref()),
            ]));
        }
    }
    let job = resource.job.as_ref().map(|job| format!("GET {}", job.path));
    let status = resource.wait.as_ref().map(|status| status.at.join("."));
    for (subject, awaited) in AWAITED.into_iter().zip([job, status]) {
        behaviour.extend(awaited.map(|text| (subject.to_owned(), text)));
    }
    let words = [
        ("creation", &resource.create, json!(resource.creation)),
        (
            "update_style",
            &resource.update,
            json!(resource.update_style),
        ),
    ];
    for (subject, _, word) in words.iter().filter(|(_, call, _)| call.is_some()) {
        behaviour.insert((*subject).into(), crate::spec::plain_text(word));
    }
    behaviour
}

fn provider_behaviour(provider: &Provider) -> Behaviour {
    let schemes = provider.schemes.iter().map(|(name, scheme)| {
        let text = crate::spec::plain_text(&json!(scheme));
        (format!("security scheme {name}"), text)
    });
    let endpoint = provider.default_endpoint.iter();
    schemes
        .chain(endpoint.map(|url| ("default endpoint".into(), url.clone())))
        .collect()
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
            Flag::ForcesReplacement | Flag::Sensitive | Flag::Deprecated | Flag::TakesText
        )
    };
    let outlined = attributes.iter().map(|attribute| Attribute {
        flags: attribute.flags.iter().copied().filter(kept).collect(),
        wire: attribute.wire.clone(),
        within: attribute.within.clone(),
        links_to: attribute.links_to.clone(),
        tag: attribute.tag.clone(),
        server_default: attribute.server_default.clone(),
        validators: match attribute.mode {
            Mode::Computed => Vec::new(),
            _ => attribute.validators.clone(),
        },
        ..Attribute::new(&attribute.name, of_type(&attribute.r#type), attribute.mode)
    });
    outlined.collect()
}
