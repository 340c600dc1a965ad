//! How a warning quotes the server's value. Terraform does not say which parts of a configuration
//! are marked sensitive, so no part that is configured is repeated.

use std::collections::{BTreeMap, BTreeSet};

use super::mask::names_secret;
use super::meaning::parse;
use super::shape::{Form, Shape};
use crate::rest::attributes::quoted;
use crate::value::{Path, Value};

const MOST_PARTS: usize = 10;

struct Leaf {
    value: Value,
    is_secret: bool,
}

/// The leaves of a value, by their paths.
type Leaves = BTreeMap<String, Leaf>;

/// What `held` has and `config` does not, as in ``2 at `model["n"]` ``. The text inside `prior` is
/// withheld too, since an earlier configuration had it.
pub fn quote_difference(
    shape: Shape,
    path: &Path,
    held: &Value,
    [config, prior]: [&Value; 2],
) -> String {
    if held.is_null() {
        return quoted(held);
    }
    let [theirs, ours, earlier] = [held, config, prior].map(|value| {
        let mut leaves = Leaves::new();
        gather(shape, value, path, &mut leaves);
        leaves
    });
    let configured: BTreeSet<_> = ours
        .values()
        .filter_map(|leaf| leaf.value.to_text())
        .collect();
    let is_configured = |leaf: &Leaf| {
        leaf.value
            .to_text()
            .is_some_and(|text| configured.contains(&text))
    };
    if theirs
        .get(&path.to_string())
        .is_some_and(|whole| !is_configured(whole))
    {
        return quoted(held);
    }
    let former: BTreeSet<_> = earlier
        .values()
        .filter_map(|leaf| leaf.value.as_str())
        .collect();
    let mut parts = Vec::new();
    for (place, leaf) in &theirs {
        if ours.get(place).is_some_and(|own| own.value == leaf.value) {
            continue;
        }
        let is_former = leaf
            .value
            .as_str()
            .is_some_and(|text| former.contains(text));
        parts.push(match leaf.is_secret || is_former || is_configured(leaf) {
            true => format!("another value at `{place}`"),
            false => format!("{} at `{place}`", quoted(&leaf.value)),
        });
    }
    let missing = ours.keys().filter(|place| !theirs.contains_key(*place));
    parts.extend(missing.map(|place| format!("nothing at `{place}`")));
    match parts.len() {
        0 => "another value".to_owned(),
        1..=MOST_PARTS => parts.join(", "),
        _ => format!("{}, and more", parts[..MOST_PARTS].join(", ")),
    }
}

fn gather(shape: Shape, value: &Value, path: &Path, leaves: &mut Leaves) {
    match (shape.form(value), value) {
        (_, Value::Null | Value::Unknown) => {}
        (Form::Json, _) => gather(shape.element(), &parse(shape, value), path, leaves),
        (_, Value::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                gather(shape.element(), item, &path.index(index), leaves);
            }
        }
        (Form::Object, Value::Object(attributes)) => {
            for (name, inner) in attributes {
                gather(shape.child(name), inner, &path.attribute(name), leaves);
            }
        }
        (_, Value::Object(entries)) => {
            for (key, entry) in entries {
                let element = Shape {
                    sensitive: shape.sensitive || names_secret(key),
                    ..shape.element()
                };
                gather(element, entry, &path.key(key), leaves);
            }
        }
        _ => {
            let leaf = Leaf {
                value: value.clone(),
                is_secret: shape.sensitive,
            };
            leaves.insert(path.to_string(), leaf);
        }
    }
}
