//! Fields that seem to have another name in the API, and the configuration that hides that.

use serde::Serialize;

use super::pairing::Pair;
use crate::base::names;
use crate::spec::{Attribute, Mode};

/// Below this, two names have too little in common to choose one field among several.
const LEAST_LIKENESS: f64 = 0.5;

/// Where a removed attribute seems to have gone. It is a guess, so it is only ever advice.
#[derive(Clone, Debug, Serialize)]
pub struct Successor {
    /// The attribute that was added.
    pub name: String,
    /// The keys of `tfsmith.yaml` that lead to it: the section, the thing and the attribute's path.
    pub keys: [String; 3],
}

/// The added sibling that `removed` most likely became. Each must be the other's best match.
pub fn successor<'a>(
    removed: &'a Attribute,
    siblings: &[Pair<&'a Attribute>],
) -> Option<&'a Attribute> {
    let gone = siblings.iter().filter(|(_, new)| new.is_none());
    let added = siblings.iter().filter(|(old, _)| old.is_none());
    let found = best_match(removed, added.filter_map(|(_, new)| *new))?;
    let back = best_match(found, gone.filter_map(|(old, _)| *old))?;
    (back.name == removed.name).then_some(found)
}

/// The only one of the same kind, or else the one whose name is clearly the nearest.
fn best_match<'a>(
    own: &Attribute,
    others: impl Iterator<Item = &'a Attribute>,
) -> Option<&'a Attribute> {
    let kind = |of: &Attribute| (of.r#type.in_terraform(), of.mode == Mode::Computed);
    let mut ranked: Vec<_> = others
        .filter(|other| kind(other) == kind(own))
        .map(|other| (likeness(&own.name, &other.name), other))
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    match ranked[..] {
        [(_, only)] => Some(only),
        [(first, best), (second, _), ..] if first >= LEAST_LIKENESS && first > second => Some(best),
        _ => None,
    }
}

fn likeness(a: &str, b: &str) -> f64 {
    let shares_word = a
        .split('_')
        .any(|word| b.split('_').any(|text| text == word));
    let floor = if shares_word { LEAST_LIKENESS } else { 0.0 };
    floor + (1.0 - floor) * strsim::normalized_damerau_levenshtein(a, b)
}

/// An attribute's step in a path of `tfsmith.yaml`, which knows it by its inferred name.
pub fn configured_step(attribute: &Attribute) -> String {
    let inferred = names::attribute(attribute.wire_name());
    // A reserved name is inferred with a prefix, and a variant is named by its tag.
    match attribute.name.ends_with(&inferred) || attribute.tag.is_some() {
        true => attribute.name.clone(),
        false => inferred,
    }
}
