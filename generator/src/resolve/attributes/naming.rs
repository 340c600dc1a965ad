//! The names of sibling attributes: as configured, else as published, else as inferred.

use std::collections::{HashMap, HashSet};

use crate::base::names::is_attribute_name;
use crate::facts::config::AttributeConfig;
use crate::infer::attributes::naming;
use crate::infer::fields::field::Field;
use crate::resolve::resolver::decision::{Decided, Origin};
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::stated::Stated;
use crate::spec::Attribute;

pub struct Sibling<'a, 'd> {
    pub field: &'a Field<'d>,
    pub stated: Stated<'a, 'd, AttributeConfig>,
    pub published: Option<&'a Attribute>,
}

/// Pairs fields with what was published of them, by their names in the API.
pub fn published<'a>(attributes: &'a [Attribute]) -> impl Fn(&Field) -> Option<&'a Attribute> {
    let by_wire: HashMap<_, _> = attributes
        .iter()
        .map(|own| (own.wire_name(), own))
        .collect();
    move |field| by_wire.get(&*field.wire).copied()
}

/// For each sibling, its name if anything but its field's was said.
pub fn decide(siblings: &[Sibling], reserved: &[&str]) -> Vec<Option<Decided<String>>> {
    let is_plain = |own: &Sibling| {
        own.stated.layers.is_empty()
            && own.published.is_none_or(|old| old.name == own.field.name)
            && !reserved.contains(&&*own.field.name)
    };
    if siblings.iter().all(is_plain) {
        return vec![None; siblings.len()];
    }
    let inferred: HashSet<_> = siblings.iter().map(|own| &*own.field.name).collect();
    let mut wanted = HashMap::<&str, usize>::new();
    for own in siblings {
        let stated = own
            .stated
            .layers
            .iter()
            .find_map(|layer| layer.says.name.as_ref());
        *wanted.entry(stated.unwrap_or(&own.field.name)).or_default() += 1;
    }
    let each = |own: &Sibling| {
        let resolver = own.stated.resolver;
        let inference = &resolver.inputs.inference;
        let proposal = naming::propose(inference, own.field, resolver.name, reserved, &inferred);
        let best = proposal
            .as_ref()
            .map_or(&own.field.name, |name| &name.value)
            .clone();
        let is_free = |name: &str| !inferred.contains(name) && !wanted.contains_key(name);
        let kept = own.published.map(|old| old.name.clone());
        let kept = kept.filter(|old| *old != best && is_free(old) && is_attribute_name(old));
        let check = |name: &String| {
            let is_alone = wanted.get(&**name).is_none_or(|count| *count == 1);
            Fault::unless(
                is_alone && is_attribute_name(name) && !reserved.contains(&&**name),
                format!("`{name}` is in use, reserved by Terraform, or not in snake_case"),
                "choose another name",
            )
        };
        let question = own.stated.about("name", |config| config.name.clone());
        let name = question.check(check).published(kept).or(proposal)?;
        if name.origin == Origin::Published {
            let mut notes = resolver.notes.borrow_mut();
            notes.better_names.push((name.value.clone(), best));
        }
        Some(name)
    };
    siblings.iter().map(each).collect()
}
