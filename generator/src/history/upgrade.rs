//! Derives, from the published schemas, how stored state becomes that of the new ones.

use std::collections::BTreeMap;

use super::compare::DEEPEST;
use super::lock::Lock;
use super::{lifting, pairing, removed};
use crate::spec::{Attribute, Change, Names, Spec, Type, Upgrade};

/// Gives each resource its earlier names and upgrades, and a new version if its state changes.
pub fn carry_over(old: &Lock, spec: &mut Spec) {
    if old.resources.is_empty() && old.removed_resources.is_empty() {
        return;
    }
    let new = Lock::of(spec);
    removed::carry_over(old, &new, spec);
    for pair in pairing::entries(&new.provider, &old.resources, &new.resources) {
        let (Some((old_name, before)), Some((name, after))) = pair else {
            continue;
        };
        let Some(resource) = spec
            .resources
            .iter_mut()
            .find(|resource| resource.name == *name)
        else {
            continue;
        };
        resource.moved_from.extend(
            before
                .moved_from
                .iter()
                .cloned()
                .chain([format!("{}_{old_name}", new.provider)]),
        );
        resource
            .moved_from
            .retain(|other| *other != format!("{}_{name}", new.provider));
        resource.moved_from.sort();
        resource.moved_from.dedup();

        let (changes, held) = lifting::derive((old, before), (&new, after));
        let mut step = Step {
            old,
            new: &new,
            changes,
            differs: before.identity != after.identity,
        };
        let identities = pairing::identities(before, after);
        step.object(&[], &held, &after.attributes, &identities);
        // Without a value for it, the object could not even be read.
        let added = pairing::attributes(&held, &after.attributes, &identities)
            .into_iter()
            .filter(|(old, _)| old.is_none());
        let added: Vec<_> = added.filter_map(|(_, new)| Some(&new?.name)).collect();
        step.changes.extend(
            after
                .identity
                .iter()
                .filter(|names| names.first().is_some_and(|name| added.contains(&name)))
                .cloned()
                .map(Change::Hook),
        );

        let (from, differs) = (
            before.schema_version,
            step.differs || !step.changes.is_empty(),
        );
        resource.upgrades.clone_from(&before.upgrades);
        resource
            .upgrades
            .extend((!step.changes.is_empty()).then_some(Upgrade {
                from,
                changes: step.changes,
            }));
        resource.version = resource.version.max(from.saturating_add(differs.into()));
    }
}

struct Step<'a> {
    old: &'a Lock,
    new: &'a Lock,
    changes: Vec<Change>,
    /// The state's type changes, if only in a way that needs no rewriting.
    differs: bool,
}

fn join(path: &[String], name: &str) -> Names {
    [path, &[name.to_owned()]].concat()
}

impl Step<'_> {
    fn object(
        &mut self,
        path: &[String],
        old: &[Attribute],
        new: &[Attribute],
        identities: &[(&String, &String)],
    ) {
        let (mut kept, mut renames) = (Vec::new(), BTreeMap::new());
        for pair in pairing::attributes(old, new, identities) {
            match pair {
                (Some(old), Some(new)) => {
                    renames.extend(
                        (old.name != new.name).then(|| (old.name.clone(), new.name.clone())),
                    );
                    kept.push((old, new));
                }
                (Some(old), None) => self.changes.push(Change::Remove(join(path, &old.name))),
                (None, _) => self.differs = true,
            }
        }
        self.changes
            .extend((!renames.is_empty()).then(|| Change::Rename(path.to_vec(), renames)));
        kept.into_iter()
            .for_each(|(old, new)| self.value(join(path, &new.name), &old.r#type, &new.r#type));
    }

    fn value(&mut self, path: Names, old: &Type, new: &Type) {
        use Type::*;
        let is_scalar = |of: &Type| of.element().is_none() && !of.is_object() && *of != Json;
        self.differs |= old.in_terraform() != new.in_terraform();
        match (old, new) {
            _ if path.len() > DEEPEST => {}
            (Object(_) | Shape(_), Object(_) | Shape(_)) => self.object(
                &path,
                self.old.attributes_of(old),
                self.new.attributes_of(new),
                &[],
            ),
            (List(old) | Set(old), List(new) | Set(new)) | (Map(old), Map(new)) => {
                self.value(join(&path, "*"), old, new)
            }
            _ if old.in_terraform() == new.in_terraform() => {}
            // By way of a string of JSON, for which each conversion is known.
            (_, Dynamic) => {
                self.value(path.clone(), old, &Json);
                self.changes.push(Change::ToDynamic(path));
            }
            (Dynamic, _) => {
                self.changes.push(Change::FromDynamic(path.clone()));
                self.value(path, &Json, new);
            }
            // An object's attributes are named otherwise than its JSON's properties.
            (_, Json) if is_scalar(old.innermost()) => self.changes.push(Change::ToJson(path)),
            (Json, String) => self.changes.push(Change::FromJson(path)),
            (_, String) if is_scalar(old) => self.changes.push(Change::ToText(path)),
            (_, List(element) | Set(element)) if *old != Json => {
                self.changes.push(Change::Wrap(path.clone()));
                self.value(join(&path, "*"), old, element);
            }
            (List(element) | Set(element), _) if *new != Json => {
                self.changes.push(Change::Unwrap(path.clone()));
                self.value(path, element, new);
            }
            _ => self.changes.push(Change::Hook(path)),
        }
    }
}
