//! Which data sources there are.

use std::collections::HashMap;

use super::left_out::{LeftOut, SkipKind};
use super::names::{self, Target, Unnamed};
use super::resources::ChosenResource;
use crate::facts::config::DataSourceConfig;
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::incidental::{self, Subject};
use crate::infer::naming::{NameKind, Nameless};
use crate::infer::operations::lookups;
use crate::infer::queries;
use crate::infer::rule::{Ground, Proposal};
use crate::resolve::resolver::decision::Name;
use crate::resolve::resolver::decision::{Section, as_published};
use crate::resolve::resolver::inputs::Inputs;

#[derive(Clone)]
pub struct Lookup<'d> {
    pub read: Op<'d>,
    pub proposal: Option<Proposal<Op<'d>>>,
    /// Its section of `tfsmith.yaml`.
    pub config: Option<(&'d str, &'d DataSourceConfig)>,
    /// The resource whose objects it reads.
    pub owner: Option<Name>,
    /// Its path is that resource's item or collection.
    has_owners_name: bool,
    is_list: bool,
    pub is_only_published: bool,
}

pub struct ChosenLookup<'d> {
    pub name: Name,
    pub lookup: Lookup<'d>,
    /// The rule that leaves it out, unless it is asked for.
    pub incidental: Option<&'static Ground>,
}

pub fn choose<'d>(
    inputs: &Inputs<'d>,
    operations: &[Op<'d>],
    resources: &[ChosenResource<'d>],
    left_out: &mut LeftOut<'d>,
) -> Vec<ChosenLookup<'d>> {
    let owners = owners(resources);
    let lookup = |read: Op<'d>, proposal| {
        let is_list = envelopes::list(&inputs.inference, read).is_some();
        let namesake = owners.get(&(read.route.key(), is_list)).copied();
        let searcher = || {
            Some(
                &resources
                    .iter()
                    .find(|resource| {
                        resource.family.identity() == Some(read) && !resource.family.is_attachment
                    })?
                    .name,
            )
        };
        Lookup {
            read,
            proposal,
            config: None,
            owner: namesake
                .or_else(searcher)
                .or_else(|| owners.get(&(queries::collection_key(read)?, true)).copied())
                .cloned(),
            has_owners_name: namesake.is_some(),
            is_list,
            is_only_published: false,
        }
    };
    let mut all = Vec::new();
    for &operation in operations {
        match lookups::read(&inputs.inference, operation) {
            Some(proposal) => all.push(lookup(operation, Some(proposal))),
            None => lookups::fault(operation)
                .iter()
                .for_each(|why| left_out.add([operation], SkipKind::Other, why)),
        }
    }
    let section = Section::DataSources;
    let inferred = all.iter().map(|lookup| lookup.read);
    let configured = inputs
        .config
        .data_sources
        .values()
        .map(|config| &config.read);
    for (read, _) in names::only_published(inputs, section, operations, inferred, configured) {
        all.push(Lookup {
            is_only_published: true,
            ..lookup(read, Some(as_published(read)))
        });
    }
    let inferred = match inputs.config.data_sources.is_empty() {
        true => Vec::new(),
        false => name_all(inputs, &all),
    };
    for (name, config) in &inputs.config.data_sources {
        let index = match names::target(inputs, section, name, ("read", &config.read), &inferred) {
            Some(Target::Inferred(index)) => index,
            Some(Target::Operation(read)) => {
                let is_free = |lookup: &Lookup<'d>| lookup.config.is_none() && lookup.read == read;
                all.iter().position(is_free).unwrap_or_else(|| {
                    all.push(lookup(read, None));
                    all.len() - 1
                })
            }
            None => continue,
        };
        all[index].config = Some((name, config));
    }
    let reads: Vec<_> = all.iter().map(|lookup| lookup.read).collect();
    let named = name_all(inputs, &all).into_iter().zip(all);
    let mut chosen: Vec<_> = named
        .map(|(name, lookup)| ChosenLookup {
            name,
            incidental: incidental(inputs, &lookup, &reads),
            lookup,
        })
        .collect();
    chosen.sort_by(|a, b| a.name.text.cmp(&b.name.text));
    chosen
}

fn incidental<'d>(
    inputs: &Inputs<'d>,
    lookup: &Lookup<'d>,
    peers: &[Op<'d>],
) -> Option<&'static Ground> {
    let subject = Subject {
        operation: lookup.read,
        peers,
        is_managed: lookup.owner.is_some(),
    };
    incidental::ground(&inputs.inference, &subject)
}

/// Each resource's name, by the route of its read or its list, and whether that is the list.
fn owners<'a>(resources: &'a [ChosenResource]) -> HashMap<(String, bool), &'a Name> {
    let mut owners = HashMap::new();
    for ChosenResource { name, family, .. } in resources {
        if let Some(read) = family.read.filter(|_| !family.search) {
            owners.insert((read.route.key(), false), name);
        }
        if let Some(item) = family
            .item()
            .filter(|operation| operation.route.own_parameter().is_some())
        {
            owners.insert((item.route.parent_key(), true), name);
        }
    }
    owners
}

fn name_all<'d>(inputs: &Inputs<'d>, all: &[Lookup<'d>]) -> Vec<Name> {
    let unnamed = all.iter().map(|lookup| Unnamed {
        operation: Some(lookup.read),
        nameless: Some(Nameless {
            at: lookup.read,
            read: Some(lookup.read),
            kind: match lookup.read.route.own_parameter() {
                _ if lookup.is_list => NameKind::List,
                Some(_) => NameKind::Item,
                None => NameKind::Singleton,
            },
            owner: lookup
                .owner
                .as_ref()
                .filter(|_| lookup.has_owners_name)
                .map(|owner| &*owner.text),
        }),
        configured: lookup.config.map(|(name, _)| name),
        is_adopted: lookup.owner.iter().any(|owner| owner.is_adopted),
    });
    names::name_all(inputs, Section::DataSources, &unnamed.collect::<Vec<_>>())
}
