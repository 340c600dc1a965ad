//! Which resources there are.

use super::left_out::{LeftOut, SkipKind};
use super::names::{self, Unnamed};
use super::roles;
use crate::facts::config::ResourceConfig;
use crate::facts::observed::Observation;
use crate::history::Published;
use crate::infer::envelopes;
use crate::infer::family::{Family, Op, Role};
use crate::infer::incidental::{self, Subject};
use crate::infer::naming::{NameKind, Nameless};
use crate::infer::operations::found::Found;
use crate::infer::operations::routes::Routes;
use crate::infer::operations::{completion, discovery};
use crate::infer::rule::Ground;
use crate::resolve::resolver::decision::Name;
use crate::resolve::resolver::decision::{Section, as_published};
use crate::resolve::resolver::inputs::Inputs;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::{Layer, Stated, Voice};

/// What is known of a resource before it is named.
#[derive(Clone, Copy, Default)]
pub struct Sources<'d> {
    found: Found<'d>,
    /// The read that it was published with, if the rules now find only its create.
    published_by: Option<Op<'d>>,
    /// Its section of `tfsmith.yaml`.
    pub config: Option<(&'d str, &'d ResourceConfig)>,
    pub observation: Option<&'d Observation>,
    pub is_only_published: bool,
    /// The rules propose other operations than those that it keeps.
    keeps_operations: bool,
}

#[derive(Clone)]
pub struct ChosenResource<'d> {
    pub name: Name,
    pub family: Family<'d>,
    pub sources: Sources<'d>,
    /// The rule that leaves it out, unless it is asked for.
    pub incidental: Option<&'static Ground>,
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
        let (resolver, family) = (stated.resolver, roles::family(stated, &self.found));
        if let Some(baseline) = &resolver.baseline {
            let is_changed = |role: Role| {
                let published = baseline.entry.operation_in(role.key());
                published.is_some() && published != family.get(role).map(ToString::to_string)
            };
            // An older lock names the create in place of a read that is another object's.
            let has_read = !family.is_held || !baseline.entry.calls.is_empty();
            if is_changed(Role::Create)
                || is_changed(Role::Update)
                || has_read && is_changed(Role::Read)
            {
                baseline.leave();
            }
            if self.keeps_operations {
                resolver.hold_back("other operations".into());
            }
        }
        family
    }

    fn has(&self, role: Role, operation: Option<Op<'d>>) -> bool {
        let is_anothers = role == Role::Read && self.found.is_held;
        operation.is_some()
            && !is_anothers
            && self.found.get(role).map(|proposal| proposal.value) == operation
    }
}

pub fn choose<'d>(
    inputs: &Inputs<'d>,
    operations: &[Op<'d>],
    left_out: &mut LeftOut<'d>,
) -> Vec<ChosenResource<'d>> {
    let discovery = discovery::discover(&inputs.inference, operations);
    for (family, ground) in &discovery.unworkable {
        let kind = match family.has_unsupported_body() {
            true => SkipKind::UnsupportedBody,
            false => SkipKind::Other,
        };
        left_out.add(family.operations(), kind, ground.says);
    }
    let mut all: Vec<_> = discovery.found.into_iter().map(of_found).collect();
    add_observed(inputs, operations, &mut all);
    add_published(inputs, operations, &mut all);
    add_configured(inputs, &mut all);
    let mut chosen = named(inputs, &all);
    for resource in &mut chosen {
        keep_operations(inputs, operations, resource);
    }
    chosen.sort_by(|a, b| a.name.text.cmp(&b.name.text));
    chosen
}

/// The resource with this read, taken from those that were chosen with no observations. None if
/// what was observed of it may change its operations or its name, and all must be chosen again.
pub fn reuse<'d>(
    inputs: &Inputs<'d>,
    unobserved: &[ChosenResource<'d>],
    read: &str,
) -> Option<ChosenResource<'d>> {
    let (seen, read) = (
        inputs.facts.observed.resources.get(read)?,
        inputs.operation(read),
    );
    let mut readers = unobserved.iter().filter(|chosen| {
        chosen.sources.has(Role::Read, read) || chosen.family.read == read && !chosen.family.is_held
    });
    let mut chosen = readers.next().filter(|_| readers.next().is_none())?.clone();
    let (sources, family) = (&mut chosen.sources, chosen.family);
    sources.observation = Some(seen);
    let is_plain = !sources.is_only_published && !sources.keeps_operations && !family.is_attachment;
    let scratch = Resolver::new(inputs, Section::Resources, "");
    let is_same = family.read == read && sources.family(&sources.stated(&scratch)) == family;
    (is_plain && is_same && seen.facts.read.is_none()).then_some(chosen)
}

fn of_found(found: Found) -> Sources {
    Sources {
        found,
        ..Sources::default()
    }
}

/// The operations of a published resource, of those that are still to be used.
fn published<'d>(inputs: &Inputs<'d>, operations: &[Op<'d>], entry: &Published) -> Found<'d> {
    let [create, read, update, delete] = Role::ALL.map(|role| {
        let operation = inputs.operation(&entry.operation_in(role.key())?)?;
        operations
            .contains(&operation)
            .then(|| as_published(operation))
    });
    Found {
        create,
        read,
        update,
        delete,
        search: entry.call("read").is_some_and(|read| read.paging.is_some()),
        exists: entry
            .behaviour
            .get("creation")
            .is_some_and(|way| way == "adopt"),
        is_attachment: entry.attachment.is_some(),
        is_held: entry.operation != entry.operation_in("read"),
    }
}

/// Adds the published resources that no rule finds any more.
fn add_published<'d>(inputs: &Inputs<'d>, operations: &[Op<'d>], all: &mut Vec<Sources<'d>>) {
    let inferred = all
        .iter()
        .filter_map(|sources| sources.found.family().identity());
    let configs = inputs
        .config
        .resources
        .values()
        .filter(|config| config.create.is_some());
    let configured = configs.filter(|config| config.read.is_some());
    let configured = configured.flat_map(|config| [&config.create, &config.read]);
    for (main, entry) in
        names::only_published(inputs, Section::Resources, operations, inferred, configured)
    {
        let found = published(inputs, operations, entry);
        let family = found.family();
        let seen = inputs.facts.observed.resources.get(&main.to_string());
        let is_its_create = |sources: &&mut Sources<'d>| {
            let identity = sources.found.family().identity().map(ToString::to_string);
            let mut entries = inputs.facts.lock.resources.values();
            sources.has(Role::Create, family.create)
                && entries.all(|other| other.operation != identity)
        };
        if let Some(sources) = all.iter_mut().find(is_its_create) {
            sources.published_by = Some(main);
        } else if family.create.is_some()
            && family.read.is_some() == entry.operation.is_some()
            && seen.is_none_or(|seen| seen.facts.read.is_none())
        {
            all.push(Sources {
                is_only_published: true,
                observation: seen,
                ..of_found(found)
            });
        }
    }
}

/// Gives a published resource back the operations that its attributes and its objects depend on.
fn keep_operations<'d>(
    inputs: &Inputs<'d>,
    operations: &[Op<'d>],
    resource: &mut ChosenResource<'d>,
) {
    let Some(entry) = resource
        .name
        .kept()
        .and_then(|name| inputs.facts.lock.resources.get(name))
    else {
        return;
    };
    let (old, new) = (published(inputs, operations, entry), resource.family);
    let (was, mut found) = (old.family(), resource.sources.found);
    let kind = |family: &Family<'d>| {
        (
            family.create,
            family.read,
            family.search,
            family.is_attachment,
        )
    };
    let is_known = !entry.calls.is_empty() && was.create.and(was.read).is_some();
    if is_known && kind(&was) != kind(&new) {
        found = old;
    }
    if was.update.is_some() && was.update != new.update {
        found.update = old.update;
    }
    found.delete = found.delete.or(old.delete);
    let scratch = Resolver::new(inputs, Section::Resources, "");
    let kept = roles::family(&resource.sources.stated(&scratch), &found);
    // Lines of `tfsmith.yaml` may have made it another resource.
    if kept != new && (!is_known || kind(&kept) == kind(&was)) {
        (resource.sources.found, resource.family) = (found, kept);
        resource.sources.keeps_operations = true;
    }
}

fn add_observed<'d>(inputs: &Inputs<'d>, operations: &[Op<'d>], all: &mut Vec<Sources<'d>>) {
    for (read, seen) in &inputs.facts.observed.resources {
        let read = inputs.operation(read);
        if let Some(sources) = all.iter_mut().find(|sources| sources.has(Role::Read, read)) {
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

fn add_configured<'d>(inputs: &Inputs<'d>, all: &mut Vec<Sources<'d>>) {
    if inputs.config.resources.is_empty() {
        return;
    }
    let inferred: Vec<_> = named(inputs, all)
        .into_iter()
        .map(|resource| resource.name)
        .collect();
    for (name, config) in &inputs.config.resources {
        if !names::check(inputs, Section::Resources, name) {
            continue;
        }
        let [read, create] =
            [&config.read, &config.create].map(|text| inputs.operation(text.as_ref()?));
        let is_attachment = config.member.is_some() || config.attachment == Some(true);
        let is_guest = is_attachment
            && read.is_some_and(|read| envelopes::list(&inputs.inference, read).is_none());
        let free = |fits: &dyn Fn(&Sources<'d>) -> bool| {
            all.iter()
                .position(|sources| sources.config.is_none() && fits(sources))
        };
        // Its read may be that of its parent too.
        let is_child = |sources: &Sources| sources.found.is_attachment || sources.found.is_held;
        let index = free(&|sources| is_child(sources) && sources.has(Role::Create, create))
            .or_else(|| free(&|sources| sources.has(Role::Read, read) && !is_guest))
            .or_else(|| free(&|sources| sources.has(Role::Create, create)))
            .or_else(|| names::position(&inferred, name).filter(|at| all[*at].config.is_none()));
        let index = index.or_else(|| {
            config.create.as_ref().and(config.read.as_ref())?;
            all.push(match is_attachment {
                // The other operations on the path of an attachment's read would update or delete its parent.
                true => Sources::default(),
                false => of_found(completed(inputs, create.zip(read))),
            });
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
        .map(|sources| sources.family(&sources.stated(&scratch)))
        .collect();
    let creates: Vec<_> = families.iter().filter_map(|family| family.create).collect();
    let incidental = |family: &Family<'d>| {
        let subject = Subject {
            operation: family.create?,
            peers: &creates,
            is_managed: true,
        };
        incidental::ground(&inputs.inference, &subject)
    };
    let unnamed = all.iter().zip(&families).map(|(sources, family)| Unnamed {
        operation: sources.published_by.or(family.identity()),
        nameless: family
            .create
            .filter(|_| family.is_attachment)
            .or(family.item())
            .map(|at| Nameless {
                at,
                read: family.read.filter(|_| !family.is_held),
                kind: match family.is_singleton() {
                    _ if family.is_attachment => NameKind::Attachment,
                    true => NameKind::Singleton,
                    false => NameKind::Item,
                },
                owner: None,
            }),
        configured: sources.config.map(|(name, _)| name),
        is_adopted: false,
    });
    let names = names::name_all(inputs, Section::Resources, &unnamed.collect::<Vec<_>>());
    let chosen = names.into_iter().zip(families).zip(all);
    chosen
        .map(|((name, family), sources)| ChosenResource {
            name,
            family,
            sources: *sources,
            incidental: incidental(&family),
        })
        .collect()
}
