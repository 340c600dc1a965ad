//! Which resources lie under or refer to which others.

use indexmap::IndexSet;
use serde::Serialize;

use super::outline::Entry;
use crate::openapi::normalise::Route;
use crate::output::sample::{Links, User};
use crate::spec::{Flag, Spec};

/// How one resource depends on others, by their names.
pub struct Relations<'a> {
    pub parent: Option<&'a str>,
    /// Each argument's path, with the resource whose object it names.
    pub references: Vec<(String, &'a str)>,
}

/// A resource in the diagram.
#[derive(Serialize)]
pub struct Node<'a> {
    pub name: &'a str,
    has_doubts: bool,
    refers_to: IndexSet<&'a str>,
    referred_by: Vec<&'a str>,
    children: Vec<Node<'a>>,
}

/// The relations of each of `resources`, in their order.
pub fn of<'a>(spec: &'a Spec, resources: &[Entry]) -> Vec<Relations<'a>> {
    let links = Links::new(spec);
    let name = |index: usize| spec.resources[index].name.as_str();
    let relations = |entry: &Entry| {
        let own = spec
            .resources
            .iter()
            .position(|other| other.name == entry.name);
        let call = entry
            .resource
            .and_then(|own| own.create.as_ref().or(own.read.as_ref()));
        let in_path = call
            .map(|call| links.parents(call, own))
            .unwrap_or_default();
        let user = User {
            name: entry.name,
            route: Route::new(call.map_or("", |call| &call.path)),
        };
        let mut references = Vec::new();
        for nested in entry.attributes.iter().filter(|nested| nested.is_argument) {
            let path = nested.path.join(".");
            if nested.attribute.has(Flag::WriteOnly)
                || in_path.iter().any(|(name, _)| *name == path)
            {
                continue;
            }
            let holder = nested.path.iter().rev().nth(1).map_or("", String::as_str);
            let link = links.named(nested.attribute, holder, &user);
            let link = link.filter(|link| Some(link.resource) != own);
            references.extend(link.map(|link| (path, name(link.resource))));
        }
        Relations {
            parent: in_path.first().map(|(_, link)| name(link.resource)),
            references,
        }
    };
    resources.iter().map(relations).collect()
}

/// A tree for each resource that has no parent, unless it is related to no other.
pub fn trees<'a>(resources: &[Entry<'a>], relations: &[Relations<'a>]) -> Vec<Node<'a>> {
    let mut all = Vec::from_iter(resources.iter().zip(relations));
    all.sort_by_key(|(entry, _)| entry.name);
    let mut roots = below(None, &all);
    roots.retain(|root| root.children.len() + root.refers_to.len() + root.referred_by.len() > 0);
    roots
}

fn below<'a>(parent: Option<&str>, all: &[(&Entry<'a>, &Relations<'a>)]) -> Vec<Node<'a>> {
    let targets = |relations: &Relations<'a>| {
        IndexSet::<_>::from_iter(relations.references.iter().map(|(_, target)| *target))
    };
    let children = all
        .iter()
        .filter(|(_, relations)| relations.parent == parent);
    let nodes = children.map(|(entry, relations)| {
        let users = all
            .iter()
            .filter(|(_, theirs)| targets(theirs).contains(entry.name));
        Node {
            name: entry.name,
            has_doubts: !entry.doubts.is_empty(),
            refers_to: targets(relations),
            referred_by: users.map(|(user, _)| user.name).collect(),
            children: below(Some(entry.name), all),
        }
    });
    nodes.collect()
}
