//! The names of sibling attributes: as configured, else as published, else as inferred.

use std::collections::{HashMap, HashSet};

use crate::base::names::{Taken, is_attribute_name};
use crate::facts::config::AttributeConfig;
use crate::infer::attributes::naming;
use crate::infer::fields::field::Field;
use crate::resolve::published::attributes::PublishedAttribute;
use crate::resolve::resolver::decision::Decided;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::stated::Stated;

pub struct Sibling<'a, 'd> {
    pub field: &'a Field<'d>,
    pub stated: Stated<'a, 'd, AttributeConfig>,
    pub published: Option<PublishedAttribute<'a, 'd>>,
    /// The rules require it, although its object was published without it and the API is the same.
    pub is_required_by_new_rule: bool,
}

impl Sibling<'_, '_> {
    fn published_name(&self) -> Option<&str> {
        Some(&self.published.as_ref()?.attribute.name)
    }

    fn stated_name(&self) -> Option<&str> {
        let mut layers = self.stated.layers.iter();
        layers.find_map(|layer| layer.says.name.as_deref())
    }
}

/// For each sibling, its name if that is not simply its field's.
pub fn decide(siblings: &[Sibling], reserved: &[&str]) -> Vec<Option<Decided<String>>> {
    let is_plain = |sibling: &Sibling| {
        let name = &*sibling.field.name;
        sibling.stated.layers.is_empty()
            && sibling.published_name().is_none_or(|old| old == name)
            && !reserved.contains(&name)
    };
    if siblings.iter().all(is_plain) {
        return vec![None; siblings.len()];
    }
    let inferred: HashSet<_> = siblings
        .iter()
        .map(|sibling| &*sibling.field.name)
        .collect();
    let mut wanted = HashMap::<&str, usize>::new();
    for sibling in siblings {
        let name = sibling.stated_name().unwrap_or(&sibling.field.name);
        *wanted.entry(name).or_default() += 1;
    }
    let stated: HashSet<_> = siblings.iter().filter_map(Sibling::stated_name).collect();
    let unstated = siblings
        .iter()
        .filter(|sibling| sibling.stated_name().is_none());
    let published: HashSet<_> = unstated.filter_map(Sibling::published_name).collect();
    let mut taken: Taken = (inferred.iter().chain(&stated).chain(&published).copied()).collect();
    let each = |sibling: &Sibling| {
        let (resolver, field) = (sibling.stated.resolver, sibling.field);
        let inference = &resolver.inputs.inference;
        let proposal = naming::propose(inference, field, resolver.name, reserved, &inferred);
        let is_usable = |name: &&str| {
            let is_free = !stated.contains(name) || sibling.stated_name() == Some(name);
            is_free && is_attribute_name(name)
        };
        let kept = match sibling.published_name().filter(is_usable) {
            Some(name) => Some(name.to_owned()),
            // A new attribute gives way to one that was published under its name.
            None => published
                .contains(&*field.name)
                .then(|| taken.claim(&field.name)),
        };
        let is_renamed = kept.as_ref() != Some(&field.name);
        let check = |name: &String| {
            let is_alone = wanted.get(&**name).is_none_or(|count| *count == 1);
            Fault::unless(
                is_alone && is_attribute_name(name) && !reserved.contains(&&**name),
                format!("`{name}` is in use, reserved by Terraform, or not in snake_case"),
                "choose another name",
            )
        };
        let question = sibling.stated.about("name", |config| config.name.clone());
        let breaks = |other: Option<&String>| other.is_some() || is_renamed;
        question
            .check(check)
            .published_if(kept, breaks)
            .or(proposal)
    };
    siblings.iter().map(each).collect()
}
