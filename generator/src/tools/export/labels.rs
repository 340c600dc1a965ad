//! The label of each object's block.
//!
//! A label depends on the object and its parent. Only where two would be the same does it depend on
//! others, and then the oldest object keeps the plain one.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::account::{Account, Object, at, text};
use super::references::Targets;
use super::secrets::Secrets;
use super::state::Managed;
use crate::base::names::{Taken, snake};
use crate::base::words::last_word;
use crate::output::sample::links;
use crate::spec::{Attribute, Flag, Mode, Resource, Spec, Type};

/// What people know an object by, best first.
const NAMES: [&str; 9] = [
    "name",
    "display_name",
    "title",
    "username",
    "login",
    "slug",
    "label",
    "email",
    "key",
];
const TIMES_OF_CREATION: [&str; 5] = [
    "created_at",
    "created",
    "created_on",
    "create_time",
    "creation_time",
];
/// Of a name. A title can be a whole sentence.
const LONGEST: usize = 48;
/// Of a key, whose end is what differs.
const LONGEST_KEY: usize = 12;

pub fn name_of(spec: &Spec, resource: &Resource, state: &Json) -> Option<String> {
    if resource.key.is_empty() || resource.attachment.is_some() {
        return None;
    }
    let secrets = Secrets::of(spec, &resource.attributes, state);
    let name_at = |names: &[String]| {
        let attribute = spec.attribute_at(&resource.attributes, names)?;
        let is_parent = resource.key != names && attribute.has(Flag::Parameter);
        let mut along = spec.attributes_along(&resource.attributes, names);
        let is_hidden = along.any(|attribute| attribute.has(Flag::Sensitive));
        let name = at(state, names).as_str()?;
        let is_fit = !is_parent && !is_hidden && !name.is_empty() && !secrets.are_in(name);
        is_fit.then(|| name.to_owned())
    };
    let is_name = |attribute: &&Attribute| {
        let (start, _) = attribute.name.rsplit_once('_').unwrap_or_default();
        NAMES.contains(&last_word(&attribute.name)) && resource.name.ends_with(start)
    };
    let is_text = |attribute: &&Attribute| {
        attribute.r#type == Type::String
            && !links::is_id(attribute)
            && !links::has_choices(attribute)
    };
    let key = spec.attribute_at(&resource.attributes, &resource.key);
    let key =
        key.filter(|key| is_text(key) || key.mode == Mode::Required && key.r#type == Type::String);
    let required = resource.attributes.iter().filter(is_text);
    let required = required.filter(|attribute| attribute.mode == Mode::Required);
    let own = |attribute: &Attribute| vec![attribute.name.clone()];
    // A `key` is often a public key or a token.
    let usual = NAMES.iter().filter(|name| **name != "key");
    (usual.map(|name| vec![name.to_string()]))
        .chain(resource.attributes.iter().filter(is_name).map(own))
        .chain(key.map(|_| resource.key.clone()))
        .chain(required.map(own))
        .find_map(|names| name_at(&names))
}

/// One label for each object of the account.
pub fn all(account: &Account, targets: &Targets, managed: &Managed) -> Vec<String> {
    let (spec, objects) = (account.spec, &account.objects);
    let mut labels = vec![String::new(); objects.len()];
    let mut outcomes: Vec<_> = account.outcomes.iter().enumerate().collect();
    // An attachment is labelled after both of the objects that it joins.
    outcomes.sort_by_key(|(at, outcome)| {
        (
            spec.resources[*at].attachment.is_some(),
            outcome.objects.start,
        )
    });
    for (position, outcome) in outcomes {
        let resource = &spec.resources[position];
        let mut order: Vec<_> = outcome.objects.clone().collect();
        order.sort_by_cached_key(|at| age(&objects[*at]));
        let wanted = order.iter().map(|at| plain(account, targets, &labels, *at));
        let wanted: Vec<_> = wanted.collect();
        let mut taken = Taken::default();
        let in_state = managed
            .labels
            .iter()
            .filter(|(other, _)| *other == position);
        let in_state: HashSet<_> = in_state.map(|(_, label)| label).collect();
        (wanted.iter().chain(in_state.iter().copied())).for_each(|label| taken.reserve(label));
        let mut seen = HashSet::new();
        for (at, label) in order.into_iter().zip(&wanted) {
            let object = &objects[at];
            // A new block must be fit to join those of the state's module.
            let is_anothers =
                in_state.contains(label) && !managed.has(spec, position, &object.state);
            labels[at] = match short_key(resource, object) {
                _ if !is_anothers && seen.insert(label) => label.clone(),
                key if key.is_empty() || is_named_by_key(resource, object) => taken.claim(label),
                key => taken.claim(&format!("{label}_{key}")),
            };
        }
    }
    labels
}

/// Puts older objects first, as far as times and serial numbers tell.
fn age(object: &Object) -> (String, usize, String) {
    let mut times = TIMES_OF_CREATION.iter();
    let time = times.find_map(|name| text(&object.state[name]));
    (time.unwrap_or_default(), object.id.len(), object.id.clone())
}

fn plain(account: &Account, targets: &Targets, labels: &[String], position: usize) -> String {
    let object = &account.objects[position];
    let resource = &account.spec.resources[object.resource];
    let noun = last_word(&resource.name);
    let own = match &resource.attachment {
        Some(attachment) => match targets.at(position, &attachment.shown) {
            Some(member) => labels[member].clone(),
            None => words(&text(at(&object.state, &attachment.shown)).unwrap_or_default()),
        },
        None => object.name.as_deref().map(words).unwrap_or_default(),
    };
    let own = match own.is_empty() && !resource.key.is_empty() {
        true => format!("{noun}_{}", short_key(resource, object)),
        false => own,
    };
    let parent = object.ancestors.first().map(|parent| &*labels[*parent]);
    let parts = [parent.unwrap_or_default(), &own];
    let label = parts.join("_").trim_matches('_').to_owned();
    match label.chars().next() {
        None => "this".to_owned(),
        Some('0'..='9') => format!("{noun}_{label}"),
        Some(_) => label,
    }
}

fn words(name: &str) -> String {
    let words = snake(name);
    match words.get(..=LONGEST) {
        Some(start) => start
            .rsplit_once('_')
            .map_or(start, |(whole, _)| whole)
            .to_owned(),
        None => words,
    }
}

fn short_key(resource: &Resource, object: &Object) -> String {
    let key = text(at(&object.state, &resource.key)).unwrap_or_default();
    let key = crate::base::names::snake_text(&key.to_lowercase());
    let end = &key[key.len().saturating_sub(LONGEST_KEY)..];
    end.trim_matches('_').to_owned()
}

fn is_named_by_key(resource: &Resource, object: &Object) -> bool {
    object.name.is_none() || object.name == text(at(&object.state, &resource.key))
}
