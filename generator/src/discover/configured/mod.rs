//! What `tfsmith.yaml` and `tfsmith.lock` say about which things exist and what they are called.

mod filter;

use std::collections::BTreeMap;

use super::naming::{Candidate, Number, distinct};
use super::{Family, Lookup, Op, bodies};
use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::{ConfigFile, ResourceConfig};
use crate::history::{Lock, Published};
use crate::openapi::normalise::Api;
use crate::spec::Creation;
pub use filter::{chosen_operations, filter_by_name};

/// The operation that `text` names, as `METHOD /path`. Any other text is rejected at `steps`.
pub fn find_operation<'d>(
    api: &'d Api<'d>,
    file: &ConfigFile,
    steps: &[&str],
    text: &str,
) -> Option<Op<'d>> {
    let found = lookup(api, text);
    if found.is_none() {
        let known = api.operations.iter().map(ToString::to_string);
        file.reject(
            steps,
            format!("the document has no operation `{text}`"),
            suggest(
                text,
                known,
                "write it as `METHOD /path`; an overlay can add one that the document lacks",
            ),
        );
    }
    found
}

fn lookup<'d>(api: &'d Api<'d>, text: &str) -> Option<Op<'d>> {
    let (method, path) = text.trim().split_once(' ')?;
    api.operations.iter().find(|operation| {
        operation.method.eq_ignore_ascii_case(method) && operation.path == path.trim()
    })
}

/// Names that must stay, by position: those in the configuration, then those already published.
#[derive(Default)]
pub struct Pins(pub BTreeMap<usize, String>);

impl Pins {
    pub fn add_published(&mut self, published: &BTreeMap<String, Published>, reads: &[Option<Op>]) {
        let reads: Vec<_> = reads
            .iter()
            .map(|read| read.map(ToString::to_string))
            .collect();
        for (name, entry) in published
            .iter()
            .filter(|(name, _)| names::is_type_name(name))
        {
            let index = (0..reads.len())
                .find(|index| reads[*index] == entry.operation && !self.0.contains_key(index));
            if let Some(index) = index.filter(|_| self.0.values().all(|other| other != name)) {
                self.0.insert(index, name.clone());
            }
        }
    }

    pub fn complete(&self, candidates: impl Iterator<Item = Candidate>) -> Vec<String> {
        let candidates: Vec<_> = candidates.collect();
        let count = candidates.len();
        let open = candidates
            .into_iter()
            .enumerate()
            .filter(|(index, _)| !self.0.contains_key(index))
            .map(|(_, candidate)| candidate);
        let mut chosen = distinct(open.collect(), self.0.values().collect()).into_iter();
        (0..count)
            .map(|index| {
                self.0
                    .get(&index)
                    .cloned()
                    .or_else(|| chosen.next())
                    .unwrap_or_default()
            })
            .collect()
    }
}

/// The name of the object that a read returns, alone or in a list.
fn schema_name<'d>(api: &Api<'d>, read: Option<Op<'d>>) -> Option<String> {
    let item = bodies::list(api, read?).and_then(|list| list.inside(api, "0"));
    item.or_else(|| bodies::object(api, read?))?
        .schema
        .name
        .clone()
}

pub fn check_name(file: &ConfigFile, section: &str, name: &str) -> bool {
    if !names::is_type_name(name) {
        file.reject(
            &[section, name],
            format!("`{name}` is not in snake_case"),
            format!("write it as `{}`", names::snake(name)),
        );
    }
    names::is_type_name(name)
}

pub fn name_families<'d>(
    api: &'d Api<'d>,
    file: &'d ConfigFile,
    lock: &Lock,
    families: &mut Vec<Family<'d>>,
) {
    let names_for = |families: &[Family<'d>], mut pins: Pins| {
        pins.add_published(
            &lock.resources,
            &families
                .iter()
                .map(|family| family.read)
                .collect::<Vec<_>>(),
        );
        pins.complete(families.iter().map(|family| match family.item() {
            Some(item) => Candidate::of(
                &item.route,
                if family.is_singleton() {
                    Number::AsWritten
                } else {
                    Number::One
                },
                schema_name(api, family.read).as_deref(),
            ),
            None => Candidate::settled("resource".into(), ""),
        }))
    };
    let inferred = names_for(families, Pins::default());
    let mut pins = Pins::default();
    for (name, config) in file
        .config
        .resources
        .iter()
        .filter(|(name, _)| check_name(file, "resources", name))
    {
        let [read, create] = [&config.read, &config.create].map(|text| lookup(api, text.as_ref()?));
        let is = |wanted: Option<Op>, own: Option<Op>| {
            wanted
                .zip(own)
                .is_some_and(|(wanted, own)| std::ptr::eq(wanted, own))
        };
        let find = |fits: &dyn Fn(usize) -> bool| {
            (0..families.len()).find(|index| !pins.0.contains_key(index) && fits(*index))
        };
        let found = find(&|index| is(read, families[index].read))
            .or_else(|| find(&|index| is(create, families[index].create)))
            .or_else(|| find(&|index| inferred.get(index) == Some(name)));
        let index = match found {
            Some(index) => index,
            None if config.create.is_some() && config.read.is_some() => {
                families.push(Family::default());
                families.len() - 1
            }
            None => {
                let remedy = suggest(
                    name,
                    &inferred,
                    "to add one, give its `create` and `read`; `tfsmith explain` lists those that were found",
                );
                file.reject(
                    &["resources", name],
                    format!("no resource is named `{name}`"),
                    remedy,
                );
                continue;
            }
        };
        configure(api, file, name, config, &mut families[index]);
        pins.0.insert(index, name.clone());
    }
    let names = names_for(families, pins);
    families
        .iter_mut()
        .zip(names)
        .for_each(|(family, name)| family.name = name);
}

fn configure<'d>(
    api: &'d Api<'d>,
    file: &ConfigFile,
    name: &str,
    config: &'d ResourceConfig,
    family: &mut Family<'d>,
) {
    let slots = [
        ("create", &config.create, &mut family.create),
        ("read", &config.read, &mut family.read),
        ("update", &config.update, &mut family.update),
        ("delete", &config.delete, &mut family.delete),
    ];
    for (key, text, slot) in slots {
        let Some(text) = text else { continue };
        *slot = if text == "none" {
            None
        } else {
            find_operation(api, file, &["resources", name, key], text)
        };
        family.reasons.insert(key, "configured".into());
        if let Some(body) = slot
            .and_then(|operation| operation.request.as_ref())
            .filter(|body| body.encoding.is_none())
        {
            file.reject(
                &["resources", name, key],
                format!("`{text}` takes {}", body.media),
                "providers send only JSON and forms; write `none` and do it in a hook",
            );
        }
    }
    if let Some(read) = family.read.filter(|_| config.read.is_some()) {
        let is_keyed = config.key.is_some()
            || [family.delete, family.update]
                .iter()
                .flatten()
                .any(|other| {
                    other.parameters.iter().filter(|p| p.required).count()
                        > read.parameters.iter().filter(|p| p.required).count()
                });
        family.search = is_keyed && (bodies::list(api, read).is_some() || config.paging.is_some());
    }
    if let Some(create) = family.create.filter(|_| config.create.is_some()) {
        family.creation = match (&*create.method, create.route.own_parameter()) {
            ("PUT", Some(_)) => Creation::Upsert,
            ("POST", Some(_))
                if [family.read.filter(|_| !family.search), family.delete]
                    .iter()
                    .flatten()
                    .any(|item| item.route.key() == create.route.key()) =>
            {
                Creation::Upsert
            }
            ("PUT" | "PATCH", None)
                if family
                    .item()
                    .is_some_and(|item| item.route.own_parameter().is_none()) =>
            {
                Creation::Adopt
            }
            _ => Creation::New,
        };
    }
    family.creation = config.creation.unwrap_or(family.creation);
    family.config = Some(config);
}

pub fn name_lookups<'d>(
    api: &'d Api<'d>,
    file: &'d ConfigFile,
    lock: &Lock,
    families: &[Family<'d>],
    lookups: &mut Vec<Lookup<'d>>,
) {
    // A resource's own read and list take its name, before any other data source can.
    let mut owners = BTreeMap::new();
    for family in families {
        let own = family
            .read
            .filter(|_| !family.search)
            .map(|read| ((read.route.key(), false), family));
        let list = family
            .item()
            .filter(|item| item.route.own_parameter().is_some())
            .map(|item| ((item.route.parent_key(), true), family));
        owners.extend(own.into_iter().chain(list));
    }
    let candidate = |lookup: &Lookup<'d>| {
        let route = &lookup.read.route;
        match (owners.get(&(route.key(), lookup.is_list)), lookup.is_list) {
            (Some(family), false) => Candidate::settled(family.name.clone(), ""),
            (Some(family), true) => Candidate::settled(names::plural(&family.name), "list"),
            (None, true) => Candidate::of(
                route,
                Number::Many,
                schema_name(api, Some(lookup.read)).as_deref(),
            ),
            (None, false) => Candidate::of(
                route,
                if route.own_parameter().is_some() {
                    Number::One
                } else {
                    Number::AsWritten
                },
                schema_name(api, Some(lookup.read)).as_deref(),
            ),
        }
    };
    let names_for = |lookups: &[Lookup<'d>], mut pins: Pins| {
        pins.add_published(
            &lock.data_sources,
            &lookups
                .iter()
                .map(|lookup| Some(lookup.read))
                .collect::<Vec<_>>(),
        );
        pins.complete(lookups.iter().map(candidate))
    };
    let inferred = names_for(lookups, Pins::default());
    let mut pins = Pins::default();
    for (name, config) in file
        .config
        .data_sources
        .iter()
        .filter(|(name, _)| check_name(file, "data_sources", name))
    {
        let index = if let Some(text) = &config.read {
            let Some(read) = find_operation(api, file, &["data_sources", name, "read"], text)
            else {
                continue;
            };
            let found = (0..lookups.len()).find(|index| {
                !pins.0.contains_key(index) && std::ptr::eq(lookups[*index].read, read)
            });
            found.unwrap_or_else(|| {
                lookups.push(Lookup {
                    name: String::new(),
                    read,
                    is_list: bodies::list(api, read).is_some(),
                    config: None,
                });
                lookups.len() - 1
            })
        } else if let Some(index) = inferred.iter().position(|other| other == name) {
            index
        } else {
            let remedy = suggest(
                name,
                &inferred,
                "to add one, give its `read`; `tfsmith explain` lists those that were found",
            );
            file.reject(
                &["data_sources", name],
                format!("no data source is named `{name}`"),
                remedy,
            );
            continue;
        };
        lookups[index].config = Some(config);
        pins.0.insert(index, name.clone());
    }
    let names = names_for(lookups, pins);
    lookups
        .iter_mut()
        .zip(names)
        .for_each(|(lookup, name)| lookup.name = name);
}
