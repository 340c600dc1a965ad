//! `tfsmith.lock`: the history that generation must respect, kept outside what it can regenerate.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use semver::Version;
use serde_json::{Value as Json, json};

use crate::base::problem::{Problem, Result};
use crate::facts::config::deserialize;
use crate::openapi::load::{Location, Text};
use crate::spec::{
    Attachment, Attribute, Mode, Names, Operation, Provider, Removed, Resource, Scheme, Section,
    Spec, Type, Upgrade, Validator, record,
};

pub const FORMAT_VERSION: u32 = 3;
pub const FILE_NAME: &str = "tfsmith.lock";

/// The subjects of a resource's behaviour that say what its writes wait for.
pub const AWAITED: [&str; 2] = ["job", "status"];

const SCHEME: &str = "security scheme ";

/// The resources, the data sources or another section, by name.
pub type Entries = BTreeMap<String, Published>;
/// Digests of the document, by `SECTION.NAME` and then by top-level argument.
pub type Digests = BTreeMap<String, BTreeMap<String, String>>;
/// The names that `exclude` leaves out, by section and then by operation.
pub type Excluded = BTreeMap<String, BTreeMap<String, String>>;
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
        resources: Entries,
        removed_resources: BTreeMap<String, Removed>,
        data_sources: Entries,
        ephemeral_resources: Entries,
        list_resources: Entries,
        actions: Entries,
        shapes: BTreeMap<String, Vec<Attribute>>,
        excluded: Excluded,
        digests: Digests,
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
        attachment: Option<Attachment>,
        /// The attribute that a data source takes in place of its key.
        find_by: Option<String>,
        /// The attribute with which an ephemeral resource's later calls authenticate.
        credential: Names,
        calls: Vec<Call>,
        attributes: Vec<Attribute>,
    }
}

record! {
    /// One operation of a published thing, with the decisions that tie it to the attributes.
    Call {
        /// Its key in `tfsmith.yaml`, such as `create`; or `extra_write` or `extra_read`.
        role: String,
        operation: Operation,
        ; optional
        /// The attributes that an extra call is for.
        carries: Names,
    }
}

impl Published {
    pub fn call(&self, role: &str) -> Option<&Operation> {
        let found = self.calls.iter().find(|call| call.role == role);
        found.map(|call| &call.operation)
    }

    /// The operation in this role, as `METHOD /path`. Version 2 has this much without `calls`.
    pub fn operation_in(&self, role: &str) -> Option<String> {
        let main = self.operation.as_ref().filter(|_| role == "read");
        let named = || self.behaviour.get(role).or(main).cloned();
        self.call(role).map(ToString::to_string).or_else(named)
    }

    fn new<'a>(
        calls: impl IntoIterator<Item = (&'a str, Option<&'a Operation>)>,
        deprecated: bool,
        attributes: &[Attribute],
    ) -> Self {
        let calls: Vec<_> = (calls.into_iter())
            .filter_map(|(role, operation)| Some(Call::new(role, operation?)))
            .collect();
        Self {
            operation: calls.first().map(|main| main.operation.to_string()),
            deprecated,
            calls,
            attributes: outline(attributes),
            ..Self::default()
        }
    }

    fn of_resource(resource: &Resource) -> Self {
        let calls = [
            ("create", resource.create.as_ref()),
            ("read", resource.read.as_ref()),
            ("update", resource.update.as_ref()),
            ("delete", resource.delete.as_ref()),
            ("before_delete", resource.before_delete.as_ref()),
        ];
        let mut published = Self {
            operation: resource.identity().map(ToString::to_string),
            schema_version: resource.version,
            moved_from: resource.moved_from.clone(),
            identity: resource.import_id.clone(),
            behaviour: resource_behaviour(resource),
            upgrades: resource.upgrades.clone(),
            rules: resource.rules.clone(),
            attachment: resource.attachment.clone(),
            ..Self::new(calls, resource.deprecated, &resource.attributes)
        };
        for extra in &resource.extras {
            for (role, operation) in [("extra_write", &extra.write), ("extra_read", &extra.read)] {
                published
                    .calls
                    .extend(operation.iter().map(|operation| Call {
                        carries: extra.attributes.clone(),
                        ..Call::new(role, operation)
                    }));
            }
        }
        published
    }
}

impl Call {
    /// Leaves out how the request travels and how its response is judged, which shape nothing.
    fn new(role: &str, operation: &Operation) -> Self {
        let operation = Operation {
            server: None,
            security: None,
            accept: None,
            answers: None,
            not_found: None,
            not_found_has: Vec::new(),
            withheld: Vec::new(),
            job: None,
            ..operation.clone()
        };
        Self {
            role: role.to_owned(),
            operation,
            carries: Vec::new(),
        }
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

    /// Version 1 did not record validators, defaults or behaviour, so those cannot be compared.
    pub fn knows_behaviour(&self) -> bool {
        self.version > 1
    }

    pub fn sections(&self) -> [(Section, &Entries); 5] {
        [
            (Section::Resources, &self.resources),
            (Section::DataSources, &self.data_sources),
            (Section::Ephemeral, &self.ephemeral_resources),
            (Section::Lists, &self.list_resources),
            (Section::Actions, &self.actions),
        ]
    }

    pub fn entries(&self, section: Section) -> &Entries {
        static NONE: Entries = Entries::new();
        let found = self
            .sections()
            .into_iter()
            .find(|(other, _)| *other == section);
        found.map_or(&NONE, |(_, entries)| entries)
    }

    /// The security schemes, by name.
    pub fn schemes(&self) -> impl Iterator<Item = (&str, Scheme)> {
        self.behaviour.iter().filter_map(|(subject, text)| {
            let json = text.parse().unwrap_or_else(|_| json!(text));
            Some((
                subject.strip_prefix(SCHEME)?,
                serde_json::from_value(json).ok()?,
            ))
        })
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
        let resources = (spec.resources.iter())
            .map(|resource| (resource.name.clone(), Published::of_resource(resource)));
        let lists = spec.resources.iter().filter_map(|resource| {
            let list = resource.list.as_ref()?;
            let published = Published {
                operation: resource.read.as_ref().map(ToString::to_string),
                ..Published::new([("read", Some(&list.read))], false, &list.arguments)
            };
            Some((resource.name.clone(), published))
        });
        let data_sources = spec.data_sources.iter().map(|source| {
            let list = source.lookup.as_ref().map(|lookup| &lookup.list);
            let calls = [("read", source.read.as_ref()), ("list", list)];
            let published = Published {
                find_by: source.lookup.as_ref().map(|lookup| lookup.by.clone()),
                ..Published::new(calls, source.deprecated, &source.attributes)
            };
            (source.name.clone(), published)
        });
        let leases = spec.ephemeral_resources.iter().map(|lease| {
            let later = [
                ("renew", lease.renew.as_ref()),
                ("close", lease.close.as_ref()),
            ];
            let all = [("open", Some(&lease.open))].into_iter().chain(later);
            let published = Published {
                behaviour: calls(later),
                rules: lease.rules.clone(),
                credential: lease.credential.clone(),
                ..Published::new(all, lease.deprecated, &lease.attributes)
            };
            (lease.name.clone(), published)
        });
        let actions = spec.actions.iter().map(|action| {
            let invoke = [("invoke", Some(&action.invoke))];
            let published = Published {
                rules: action.rules.clone(),
                ..Published::new(invoke, action.deprecated, &action.attributes)
            };
            (action.name.clone(), published)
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
            data_sources: data_sources.collect(),
            ephemeral_resources: leases.collect(),
            list_resources: lists.collect(),
            actions: actions.collect(),
            shapes: spec
                .shapes
                .iter()
                .map(|(name, attributes)| (name.clone(), outline(attributes)))
                .collect(),
            ..Self::default()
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
        ("after_delete", resource.after_delete.as_ref()),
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
        (format!("{SCHEME}{name}"), text)
    });
    let endpoint = provider.default_endpoint.iter();
    schemes
        .chain(endpoint.map(|url| ("default endpoint".into(), url.clone())))
        .collect()
}

/// Breaks lines between the members of the two outer levels, and of every list of objects but a
/// call's parameters.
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
                    next == Some('{') && !compact[..index].ends_with("\"parameters\":")
                });
            }
            _ => {}
        }
        if !in_string && matches!(c, '{' | '[' | ',') && breaks.last() == Some(&true) {
            new_line(text, &breaks);
        }
    }
}

/// What users' configurations and state depend on, and where requests and responses hold it.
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
    let outlined = attributes.iter().map(|attribute| Attribute {
        flags: attribute.flags.clone(),
        wire: attribute.wire.clone(),
        read_as: attribute.read_as.clone(),
        within: attribute.within.clone(),
        links_to: attribute.links_to.clone(),
        issued_at: attribute.issued_at.clone(),
        fallback: attribute.fallback.clone(),
        reference: attribute.reference.clone(),
        tag: attribute.tag.clone(),
        server_default: attribute.server_default.clone(),
        default_from: attribute.default_from.clone(),
        validators: match attribute.mode {
            Mode::Computed => Vec::new(),
            _ => attribute.validators.clone(),
        },
        ..Attribute::new(&attribute.name, of_type(&attribute.r#type), attribute.mode)
    });
    outlined.collect()
}
