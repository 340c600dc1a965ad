//! The resources that were published and are gone, whose users are owed advice.

use super::lock::Lock;
use super::pairing;
use crate::spec::{Removed, Spec};

/// Adds to `spec` those that it has just lost, and those that were lost before.
pub fn carry_over(old: &Lock, new: &Lock, spec: &mut Spec) {
    spec.removed_resources.extend(old.removed_resources.clone());
    for pair in pairing::entries(&new.provider, &old.resources, &new.resources) {
        if let (Some((name, published)), _) = pair {
            let names = published
                .attributes
                .iter()
                .map(|attribute| attribute.name.clone());
            let removed = Removed {
                attributes: names.collect(),
            };
            spec.removed_resources.insert(name.clone(), removed);
        }
    }
    spec.removed_resources
        .retain(|name, _| !new.resources.contains_key(name));
}
