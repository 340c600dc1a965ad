//! Which arguments of a create take another resource's object, which the probe must create first.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::arguments::{needed, sample};
use super::harmless::may_be_an_id;
use crate::base::names::singular;
use crate::base::words::last_word;
use crate::infer::prose::mentions;
use crate::output::sample::{Examples, Sample};
use crate::spec::{Attribute, Mode, Names, Resource, Spec, Type};
use crate::tools::probe::engine::json::extended;

#[derive(Clone)]
pub struct Reference {
    /// The argument.
    pub path: Names,
    /// The other resource's position in the specification, and its attribute that is taken.
    pub resource: usize,
    pub attribute: Names,
}

/// The references of each resource. They never lead in a circle.
pub fn all(spec: &Spec, nouns: &HashSet<String>) -> Vec<Vec<Reference>> {
    let (examples, mut all) = (Examples::new(spec), Vec::new());
    let needed_by = |resource| {
        let given = Json::from(sample(resource, 0));
        let mut needed = needed(spec, &resource.attributes, &resource.rules, &Json::Null);
        needed.retain(|attribute| attribute.r#type.is_object() || given[&attribute.name].is_null());
        needed
    };
    for example in &examples.all {
        let (needed, mut found) = (needed_by(example.resource), Vec::new());
        for (name, member) in &example.members {
            if needed.iter().any(|attribute| attribute.name == *name) {
                collect(spec, member, vec![name.clone()], &mut found);
            }
        }
        all.push(found);
    }
    for (index, resource) in spec.resources.iter().enumerate() {
        for argument in needed_by(resource) {
            let path = vec![argument.name.clone()];
            let is_own_key = resource.key == path && resource.attachment.is_none();
            let is_linked = all[index].iter().any(|known| known.path == path);
            if is_own_key || is_linked || !may_be_an_id(argument, nouns) {
                continue;
            }
            let found = named_by(spec, argument, path);
            let found = found.filter(|found| !in_order(&all, found.resource).contains(&index));
            all[index].extend(found);
        }
    }
    all
}

/// The positions of all that a resource needs, each after its own needs, and last its own.
pub fn in_order(all: &[Vec<Reference>], index: usize) -> Vec<usize> {
    let needs = all[index]
        .iter()
        .flat_map(|reference| in_order(all, reference.resource));
    let order: indexmap::IndexSet<_> = needs.chain([index]).collect();
    order.into_iter().collect()
}

fn collect(spec: &Spec, sample: &Sample, path: Names, found: &mut Vec<Reference>) {
    match sample {
        Sample::Reference {
            resource,
            attribute,
            ..
        } => {
            let position = spec
                .resources
                .iter()
                .position(|other| other.name == *resource);
            found.extend(position.map(|resource| Reference {
                path,
                resource,
                attribute: attribute.clone(),
            }));
        }
        Sample::List(items) => {
            (items.iter().take(1)).for_each(|item| collect(spec, item, path.clone(), found))
        }
        Sample::Object(members) => {
            for (name, member) in members {
                collect(spec, member, extended(&path, name), found);
            }
        }
        Sample::Plain(_) | Sample::Encoded(_) | Sample::Expression(_) => {}
    }
}

/// The one resource whose name ends in the argument's, as `dcim_site` does for `site`, or else the
/// one that the argument's description mentions.
fn named_by(spec: &Spec, argument: &Attribute, path: Names) -> Option<Reference> {
    let name = singular(&argument.name);
    let noun = name.trim_end_matches("_id");
    let by_name =
        |other: &Resource| other.name == noun || other.name.ends_with(&format!("_{noun}"));
    let by_description = |other: &Resource| mentions(&argument.description, last_word(&other.name));
    let only = |fits: &dyn Fn(&Resource) -> bool| {
        let resources = spec.resources.iter().enumerate();
        let mut found = resources.filter(|(_, other)| other.attachment.is_none() && fits(other));
        found.next().filter(|_| found.next().is_none())
    };
    let (resource, other) = only(&by_name).or_else(|| only(&by_description))?;
    let wants_text = *argument.r#type.innermost() == Type::String;
    let attribute = [vec!["id".to_owned()], other.key.clone()]
        .into_iter()
        .find(|path| {
            let theirs = spec.attribute_at(&other.attributes, path);
            theirs.is_some_and(|theirs| {
                (theirs.mode != Mode::Optional || *path == other.key)
                    && (wants_text || theirs.r#type != Type::String)
            })
        })?;
    Some(Reference {
        path,
        resource,
        attribute,
    })
}
