//! What a reviewer needs to know of each resource, data source and so on. The table and the web page
//! both show it.

use serde::Serialize;

use crate::facts::observed::Facts;
use crate::pipeline::Build;
use crate::resolve::resolver::decision::{Doubt, Section};
use crate::spec::{Attribute, Flag, Mode, Names, Operation, Resource, Spec, Thing};

pub struct Entry<'a> {
    pub section: Section,
    pub name: &'a str,
    pub description: &'a str,
    pub resource: Option<&'a Resource>,
    pub calls: Vec<Call>,
    /// The attributes at every depth, each before those inside it.
    pub attributes: Vec<Nested<'a>>,
    /// Worst first.
    pub doubts: Vec<&'a Doubt>,
    pub observed: Option<&'a Facts>,
}

#[derive(Serialize)]
pub struct Call {
    pub role: &'static str,
    pub operation: String,
    /// The attributes that an extra call is for.
    pub attributes: Names,
}

pub struct Nested<'a> {
    pub path: Names,
    pub attribute: &'a Attribute,
    /// A configuration can set it.
    pub is_argument: bool,
}

impl Entry<'_> {
    pub fn has_call(&self, role: &str) -> bool {
        self.calls.iter().any(|call| call.role == role)
    }

    /// The letters of create, read, update and delete, with a dash for each that it lacks.
    pub fn letters(&self) -> String {
        let roles = [
            ("create", 'C'),
            ("read", 'R'),
            ("update", 'U'),
            ("delete", 'D'),
        ];
        let letters = roles.map(|(role, letter)| if self.has_call(role) { letter } else { '-' });
        String::from_iter(letters)
    }

    /// Those at the top level.
    pub fn arguments(&self) -> usize {
        let all = self.attributes.iter();
        all.filter(|nested| nested.is_argument && nested.path.len() == 1)
            .count()
    }

    /// The top-level arguments that force replacement, or that hold one which does.
    pub fn replacements(&self) -> usize {
        let trees = self.attributes.chunk_by(|a, b| a.path[0] == b.path[0]);
        trees
            .filter(|tree| tree.iter().any(Nested::forces_replacement))
            .count()
    }

    pub fn secrets(&self) -> usize {
        self.attributes
            .iter()
            .filter(|nested| nested.is_secret())
            .count()
    }
}

impl Nested<'_> {
    pub fn forces_replacement(&self) -> bool {
        self.is_argument && self.attribute.has(Flag::ForcesReplacement)
    }

    /// A write-only argument is another way to give a secret, and is not counted as a second one.
    pub fn is_secret(&self) -> bool {
        self.attribute.has(Flag::Sensitive) && !self.attribute.has(Flag::WriteOnly)
    }
}

/// In the order of their sections. In each, those with the worst doubts come first.
pub fn entries(build: &Build) -> Vec<Entry<'_>> {
    let spec = &build.spec;
    let mut all = Vec::new();
    // `things` starts with the resources, in their order.
    for (index, thing) in spec.things().enumerate() {
        // The list is shown as one of its resource's calls.
        if thing.section == Section::Lists {
            continue;
        }
        let resource = spec.resources.get(index);
        let subject = subject(thing.section, thing.name);
        let doubts = build.findings.doubts.iter();
        let identity = resource.and_then(Resource::identity);
        let mut attributes = Vec::new();
        flatten(spec, thing.attributes, (&[], true), &mut attributes);
        all.push(Entry {
            section: thing.section,
            name: thing.name,
            description: thing.description,
            resource,
            calls: resource.map_or_else(|| calls_of_other(spec, &thing), calls_of_resource),
            attributes,
            doubts: doubts.filter(|doubt| doubt.is_about(&subject)).collect(),
            observed: identity.and_then(|read| build.observed.resources.get(&read.to_string())),
        });
    }
    all.sort_by_key(|entry| {
        let worst = entry.doubts.first().map(|doubt| doubt.kind);
        let number = std::cmp::Reverse(entry.doubts.len());
        (entry.section, worst.is_none(), worst, number, entry.name)
    });
    all
}

/// What a doubt, and the command line, call a thing.
pub fn subject(section: Section, name: &str) -> String {
    match section {
        Section::DataSources => format!("data.{name}"),
        _ => name.to_owned(),
    }
}

/// `parent` is the path of the object that holds `attributes`, and whether a configuration can set it.
fn flatten<'a>(
    spec: &'a Spec,
    attributes: &'a [Attribute],
    parent: (&[String], bool),
    all: &mut Vec<Nested<'a>>,
) {
    for attribute in attributes {
        let path = [parent.0, std::slice::from_ref(&attribute.name)].concat();
        let is_argument = parent.1 && attribute.mode != Mode::Computed;
        let nested = Nested {
            path: path.clone(),
            attribute,
            is_argument,
        };
        // A response may have thousands of nested outputs, and only the secrets among them need review.
        if parent.1 || nested.is_secret() {
            all.push(nested);
        }
        flatten(
            spec,
            spec.attributes_of(&attribute.r#type),
            (&path, is_argument),
            all,
        );
    }
}

fn calls_of_resource(resource: &Resource) -> Vec<Call> {
    let mut calls = present([
        ("create", resource.create.as_ref()),
        ("read", resource.read.as_ref()),
        ("update", resource.update.as_ref()),
    ]);
    for extra in &resource.extras {
        for call in present([
            ("update", extra.write.as_ref()),
            ("read", extra.read.as_ref()),
        ]) {
            let attributes = extra.attributes.clone();
            calls.push(Call { attributes, ..call });
        }
    }
    calls.extend(present([
        ("before delete", resource.before_delete.as_ref()),
        ("delete", resource.delete.as_ref()),
        ("after delete", resource.after_delete.as_ref()),
        ("list", resource.list.as_ref().map(|list| &list.read)),
    ]));
    calls
}

fn calls_of_other(spec: &Spec, thing: &Thing) -> Vec<Call> {
    let mut leases = spec.ephemeral_resources.iter();
    let call = |position: usize| thing.calls.get(position).copied();
    match (thing.section, leases.find(|lease| lease.name == thing.name)) {
        (Section::Ephemeral, Some(lease)) => present([
            ("open", Some(&lease.open)),
            ("renew", lease.renew.as_ref()),
            ("close", lease.close.as_ref()),
        ]),
        (Section::Actions, _) => present([("invoke", call(0))]),
        _ => present([("read", call(0)), ("search", call(1))]),
    }
}

fn present<const N: usize>(roles: [(&'static str, Option<&Operation>); N]) -> Vec<Call> {
    let call = |(role, operation): (_, Option<&Operation>)| {
        Some(Call {
            role,
            operation: operation?.to_string(),
            attributes: Names::new(),
        })
    };
    roles.into_iter().filter_map(call).collect()
}
