//! What `tfsmith.yaml` and `tfsmith.lock` say about which things exist and what they are called.

use std::collections::BTreeMap;

use super::naming::{Candidate, Number, distinct};
use super::{Discovery, Family, LeftOut, Lookup, Op, bodies};
use crate::config::{ConfigFile, Filter, ResourceConfig, matches};
use crate::history::{Lock, Published};
use crate::names;
use crate::normalise::Api;
use crate::problem::suggest;
use crate::spec::Creation;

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

/// The operations that the filters on tags and paths let through.
pub fn chosen_operations<'d>(
    api: &'d Api<'d>,
    file: &ConfigFile,
    left_out: &mut LeftOut,
) -> Vec<Op<'d>> {
    let config = &file.config;
    let tags: Vec<_> = api
        .operations
        .iter()
        .flat_map(|operation| operation.tags.iter().copied())
        .collect();
    let paths: Vec<_> = api
        .operations
        .iter()
        .map(|operation| operation.path)
        .collect();
    for (key, filter) in [("include", &config.include), ("exclude", &config.exclude)] {
        check_patterns(file, [key, "tags"], &filter.tags, &tags, matches);
        check_patterns(file, [key, "paths"], &filter.paths, &paths, covers);
    }
    // What is included by name cannot be known until everything has a name.
    let is_narrowed = config.include.names.is_empty()
        && !(config.include.tags.is_empty() && config.include.paths.is_empty());
    let (chosen, others): (Vec<_>, Vec<_>) = api.operations.iter().partition(|operation| {
        !selects(&config.exclude, operation)
            && (!is_narrowed || selects(&config.include, operation))
    });
    left_out.add(others, FILTERED);
    chosen
}

const FILTERED: &str = "`include` or `exclude` in the configuration leaves it out";

/// A path pattern also covers the paths below it, so that an item goes with its collection.
fn covers(pattern: &str, path: &str) -> bool {
    matches(pattern, path) || matches(&format!("{}/*", pattern.trim_end_matches('/')), path)
}

fn selects(filter: &Filter, operation: Op) -> bool {
    filter
        .paths
        .iter()
        .any(|pattern| covers(pattern, operation.path))
        || filter
            .tags
            .iter()
            .any(|pattern| operation.tags.iter().any(|tag| matches(pattern, tag)))
}

fn check_patterns(
    file: &ConfigFile,
    [key, kind]: [&str; 2],
    patterns: &[String],
    known: &[&str],
    fits: fn(&str, &str) -> bool,
) {
    for (index, pattern) in patterns
        .iter()
        .enumerate()
        .filter(|(_, pattern)| !known.iter().any(|text| fits(pattern, text)))
    {
        let remedy = suggest(pattern, known, "`tfsmith explain` lists what there is");
        file.reject(
            &[key, kind, &index.to_string()],
            format!("`{pattern}` matches none of the {kind}"),
            remedy,
        );
    }
}

pub fn filter_by_name(file: &ConfigFile, discovery: &mut Discovery) {
    let Discovery {
        families,
        lookups,
        leases,
        actions,
        left_out,
    } = discovery;
    let (include, exclude) = (&file.config.include, &file.config.exclude);
    let known: Vec<_> = families
        .iter()
        .map(|family| &*family.name)
        .chain(lookups.iter().map(|lookup| &*lookup.name))
        .chain(leases.iter().chain(&*actions).map(|call| &*call.name))
        .collect();
    check_patterns(file, ["include", "names"], &include.names, &known, matches);
    check_patterns(file, ["exclude", "names"], &exclude.names, &known, matches);
    let mut keeps = |name: &str, is_listed: bool, operations: Vec<Op>| {
        let named = |filter: &Filter| filter.names.iter().any(|pattern| matches(pattern, name));
        // HashiCorp's configuration lists all that it wants.
        let is_open = include.names.is_empty() && file.config.hashicorp.is_none();
        let included = is_listed
            || is_open
            || named(include)
            || operations
                .iter()
                .any(|operation| selects(include, operation));
        let kept = included && !named(exclude);
        left_out.add(operations.into_iter().filter(|_| !kept), FILTERED);
        kept
    };
    families.retain(|family| {
        keeps(
            &family.name,
            family.config.is_some(),
            family.operations().collect(),
        )
    });
    lookups.retain(|lookup| keeps(&lookup.name, lookup.config.is_some(), vec![lookup.read]));
    for calls in [leases, actions] {
        calls.retain(|call| {
            keeps(
                &call.name,
                call.config.is_some(),
                call.operations().collect(),
            )
        });
    }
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
