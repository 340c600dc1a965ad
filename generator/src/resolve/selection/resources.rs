//! Which resources there are.

use std::collections::HashSet;

use super::left_out::LeftOut;
use super::names::{self, Unnamed};
use super::roles;
use crate::facts::config::ResourceConfig;
use crate::facts::observed::Observation;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op, Role};
use crate::infer::naming::{Kind, Nameless};
use crate::infer::operations::found::Found;
use crate::infer::operations::routes::Routes;
use crate::infer::operations::{completion, discovery};
use crate::infer::rule::{Ground, Hold};
use crate::resolve::resolver::decision::Section;
use crate::resolve::resolver::inputs::Inputs;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::published::Name;
use crate::resolve::resolver::stated::{Layer, Stated, Voice, reshaping};

const NEWER_OPERATIONS: Ground = reshaping("newer_operations", "other operations suit it better");

/// What is known of a resource before it is named.
#[derive(Clone, Copy, Default)]
pub struct Sources<'d> {
    found: Found<'d>,
    /// What earlier releases found for the same read, if it is published and that differs.
    former: Option<Found<'d>>,
    /// Its section of `tfsmith.yaml`.
    pub config: Option<(&'d str, &'d ResourceConfig)>,
    pub observation: Option<&'d Observation>,
    /// It is published, and no longer inferred.
    pub is_retired: bool,
}

pub struct ChosenResource<'d> {
    pub name: Name,
    pub family: Family<'d>,
    pub sources: Sources<'d>,
}

pub struct Resources<'d> {
    pub chosen: Vec<ChosenResource<'d>>,
    /// The families that earlier releases found, if something is published and they may differ.
    pub former: Option<Vec<Family<'d>>>,
}

impl<'d> Sources<'d> {
    pub fn stated<'a>(&self, resolver: &'a Resolver<'a, 'd>) -> Stated<'a, 'd, ResourceConfig> {
        let own = self.config.map(|(_, says)| Layer {
            says,
            voice: Voice::Own(resolver.steps(&[])),
        });
        let defaults = Layer {
            says: &resolver.inputs.config.defaults.resources,
            voice: Voice::Default(vec!["defaults".into(), "resources".into()]),
        };
        let observed = self.observation.map(|seen| Layer {
            says: &seen.facts,
            voice: Voice::Observed(seen),
        });
        Stated::new(
            resolver,
            own.into_iter().chain([defaults]).chain(observed).collect(),
        )
    }

    pub fn family(&self, stated: &Stated<'_, 'd, ResourceConfig>) -> Family<'d> {
        let inference = &stated.resolver.inputs.inference;
        let former = self.former.filter(|_| !inference.allows(&NEWER_OPERATIONS));
        roles::family(stated, &former.unwrap_or(self.found))
    }

    fn has(&self, role: Role, operation: Option<Op<'d>>) -> bool {
        let is_anothers = role == Role::Read && self.found.is_held;
        operation.is_some()
            && !is_anothers
            && self.found.get(role).map(|own| own.value) == operation
    }
}

pub fn choose<'d>(
    inputs: &Inputs<'d>,
    operations: &[Op<'d>],
    left_out: &mut LeftOut<'d>,
) -> Resources<'d> {
    let inference = &inputs.inference;
    let discover = |hold| inference.holding(hold, || discovery::discover(inference, operations));
    let (discovery, met) = discover(Hold::Nothing);
    for (family, ground) in &discovery.unworkable {
        left_out.add(family.operations(), ground.says);
    }
    let mut all: Vec<_> = discovery.found.into_iter().map(of_found).collect();
    // A configuration may be about what only an earlier release finds, with or without a lock.
    let has_past = inputs.facts.lock.version > 0 || !inputs.config.resources.is_empty();
    let former = (has_past && !met.is_empty()).then(|| discover(Hold::Everything).0.found);
    keep_published(inputs, &mut all, former.as_deref().unwrap_or_default());
    add_observed(inputs, operations, &mut all);
    add_configured(inputs, &mut all, former.as_deref().unwrap_or_default());
    let mut chosen = named(inputs, &all);
    chosen.sort_by(|a, b| a.name.text.cmp(&b.name.text));
    Resources {
        chosen,
        former: former.map(|found| found.iter().map(Found::family).collect()),
    }
}

fn of_found(found: Found) -> Sources {
    Sources {
        found,
        ..Sources::default()
    }
}

fn keep_published<'d>(inputs: &Inputs<'d>, all: &mut Vec<Sources<'d>>, former: &[Found<'d>]) {
    let entries = inputs.facts.lock.resources.values();
    let reads = entries.filter_map(|entry| inputs.operation(entry.operation.as_ref()?));
    let reads: HashSet<_> = reads.collect();
    for old in former {
        let family = old.family();
        if !family.read.is_some_and(|read| reads.contains(read)) {
            continue;
        }
        match all.iter_mut().find(|new| new.has(Role::Read, family.read)) {
            Some(new) if new.found.family() == family => {}
            Some(new) => new.former = Some(*old),
            None => all.push(Sources {
                is_retired: true,
                ..of_found(*old)
            }),
        }
    }
}

fn add_observed<'d>(inputs: &Inputs<'d>, operations: &[Op<'d>], all: &mut Vec<Sources<'d>>) {
    for (read, seen) in &inputs.facts.observed.resources {
        let read = inputs.operation(read);
        if let Some(sources) = all.iter_mut().find(|own| own.has(Role::Read, read)) {
            sources.observation = Some(seen);
            continue;
        }
        // The probe has made a resource of what inference passed over.
        let create = seen
            .facts
            .create
            .as_ref()
            .and_then(|text| inputs.operation(text));
        let is_chosen =
            |(_, read): &(Op<'d>, Op<'d>)| seen.facts.read.is_some() && operations.contains(read);
        all.extend(create.zip(read).filter(is_chosen).map(|given| Sources {
            observation: Some(seen),
            ..of_found(completed(inputs, Some(given)))
        }));
    }
}

fn add_configured<'d>(inputs: &Inputs<'d>, all: &mut Vec<Sources<'d>>, former: &[Found<'d>]) {
    if inputs.config.resources.is_empty() {
        return;
    }
    let names_of = |all: &[Sources<'d>]| -> Vec<_> {
        named(inputs, all).into_iter().map(|own| own.name).collect()
    };
    let inferred = names_of(all);
    for (name, config) in &inputs.config.resources {
        if !names::check(inputs, Section::Resources, name) {
            continue;
        }
        let [read, create] =
            [&config.read, &config.create].map(|text| inputs.operation(text.as_ref()?));
        let is_attachment = config.member.is_some() || config.attachment == Some(true);
        let is_guest = is_attachment
            && read.is_some_and(|read| envelopes::list(&inputs.inference, read).is_none());
        let find = |all: &[Sources<'d>], names: &[Name]| {
            let free = |fits: &dyn Fn(&Sources<'d>) -> bool| {
                all.iter().position(|own| own.config.is_none() && fits(own))
            };
            // Its read may be that of its parent too.
            free(&|own| {
                (own.found.is_attachment || own.found.is_held) && own.has(Role::Create, create)
            })
            .or_else(|| free(&|own| own.has(Role::Read, read) && !is_guest))
            .or_else(|| free(&|own| own.has(Role::Create, create)))
            .or_else(|| names::position(names, name).filter(|at| all[*at].config.is_none()))
        };
        let index = find(all, &inferred).or_else(|| {
            let old: Vec<_> = former.iter().copied().map(of_found).collect();
            let added = match config.create.is_some() && config.read.is_some() {
                // What is beside the read of an attachment would update or delete its parent.
                true if is_attachment => Sources::default(),
                true => of_found(completed(inputs, create.zip(read))),
                false => old[find(&old, &names_of(&old))?],
            };
            all.push(added);
            Some(all.len() - 1)
        });
        let Some(index) = index else {
            let needed = "`create` and `read`";
            names::reject_unknown(inputs, Section::Resources, name, &inferred, needed);
            continue;
        };
        let seen = read.and_then(|read| inputs.facts.observed.resources.get(&read.to_string()));
        let sources = &mut all[index];
        sources.observation = seen
            .filter(|_| !is_guest && !sources.found.is_held)
            .or(sources.observation);
        // The section may have been written for a release that knew no attachments.
        if sources.found.is_attachment && config.member.is_none() && config.attachment.is_none() {
            let same = former
                .iter()
                .find(|old| sources.has(Role::Read, old.family().read));
            let given = || Some(completed(inputs, Some(create.zip(read)?)));
            sources.former = sources.former.or(same.copied()).or_else(given);
        }
        all[index].config = Some((name, config));
    }
}

/// The update and the delete that go with a configured create and read.
fn completed<'d>(inputs: &Inputs<'d>, given: Option<(Op<'d>, Op<'d>)>) -> Found<'d> {
    // HashiCorp's configuration lists all the operations that it wants.
    let Some((create, read)) = given.filter(|_| !inputs.is_hashicorp()) else {
        return Found::default();
    };
    let operations: Vec<_> = inputs.api.operations.iter().collect();
    let routes = Routes::new(&inputs.inference, &operations);
    Found {
        update: completion::missing(&routes, create, read, Role::Update),
        delete: completion::missing(&routes, create, read, Role::Delete),
        ..Found::default()
    }
}

fn named<'d>(inputs: &Inputs<'d>, all: &[Sources<'d>]) -> Vec<ChosenResource<'d>> {
    // These decisions are made again, and recorded, once each resource has its name.
    let scratch = Resolver::new(inputs, Section::Resources, "");
    let families: Vec<_> = all
        .iter()
        .map(|own| own.family(&own.stated(&scratch)))
        .collect();
    let unnamed = all.iter().zip(&families).map(|(sources, family)| Unnamed {
        operation: family.identity(),
        nameless: family
            .create
            .filter(|_| family.is_attachment)
            .or(family.item())
            .map(|at| Nameless {
                at,
                read: family.read.filter(|_| !family.is_held),
                kind: match family.is_singleton() {
                    _ if family.is_attachment => Kind::Attachment,
                    true => Kind::Singleton,
                    false => Kind::Item,
                },
                owner: None,
            }),
        configured: sources.config.map(|(name, _)| name),
        former_owner: None,
        is_adopted: false,
    });
    let names = names::name_all(inputs, Section::Resources, &unnamed.collect::<Vec<_>>());
    let chosen = names.into_iter().zip(families).zip(all);
    chosen
        .map(|((name, family), sources)| ChosenResource {
            name,
            family,
            sources: *sources,
        })
        .collect()
}
