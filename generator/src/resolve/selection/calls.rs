//! Which ephemeral resources and actions there are.

use std::collections::{HashMap, HashSet};

use super::names::{self, Target, Unnamed};
use super::resources::ChosenResource;
use crate::facts::config::{ActionConfig, EphemeralConfig};
use crate::infer::calls;
use crate::infer::family::{Family, Op};
use crate::infer::naming::{NameKind, Nameless};
use crate::infer::operations::routes::Routes;
use crate::infer::rule::Proposal;
use crate::resolve::resolver::decision::Name;
use crate::resolve::resolver::decision::{Section, as_published};
use crate::resolve::resolver::inputs::Inputs;

/// An ephemeral resource or an action, whose section of `tfsmith.yaml` is a `C`.
pub struct Call<'d, C> {
    pub main: Op<'d>,
    pub proposed: Proposed<'d>,
    pub config: Option<(&'d str, &'d C)>,
    pub is_only_published: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Proposed<'d> {
    pub main: Option<Proposal<Op<'d>>>,
    pub renew: Option<Proposal<Op<'d>>>,
    pub close: Option<Proposal<Op<'d>>>,
}

pub struct ChosenCall<'d, C> {
    pub name: Name,
    pub call: Call<'d, C>,
}

pub struct Calls<'d> {
    pub leases: Vec<ChosenCall<'d, EphemeralConfig>>,
    pub actions: Vec<ChosenCall<'d, ActionConfig>>,
}

impl<'d> Proposed<'d> {
    fn operations(&self) -> impl Iterator<Item = Op<'d>> + use<'d> {
        let all = [self.main, self.renew, self.close].into_iter().flatten();
        all.map(|proposal| proposal.value)
    }
}

impl<'d, C> Call<'d, C> {
    pub fn operations(&self) -> Vec<Op<'d>> {
        [self.main]
            .into_iter()
            .chain(self.proposed.operations())
            .collect()
    }
}

pub fn choose<'d>(
    inputs: &Inputs<'d>,
    operations: &[Op<'d>],
    resources: &[ChosenResource<'d>],
) -> Calls<'d> {
    let families: Vec<_> = resources.iter().map(|resource| resource.family).collect();
    let [leases, actions] = propose(inputs, operations, &families);

    let (mut by_create, mut by_item) = (HashMap::new(), HashMap::new());
    for resource in resources {
        by_create.extend(
            resource
                .family
                .create
                .map(|operation| (operation, &resource.name)),
        );
        by_item.extend(
            resource
                .family
                .item()
                .map(|operation| (operation.route.key(), &resource.name)),
        );
    }
    let acted_on = |post: Op<'d>| {
        let item = post
            .route
            .0
            .iter()
            .rposition(|segment| segment.literal().is_none())?;
        by_item.get(&post.route.key_of(item + 1)).copied()
    };
    let lease_kind = Choice {
        inputs,
        section: Section::Ephemeral,
        key: "open",
        kind: NameKind::Lease,
        owner: &|open| by_create.get(open).copied(),
    };
    let action_kind = Choice {
        section: Section::Actions,
        key: "invoke",
        kind: NameKind::Action,
        owner: &acted_on,
        ..lease_kind
    };
    let config = inputs.config;
    let open = config
        .ephemeral_resources
        .iter()
        .map(|(name, config)| (name, config, &config.open));
    let invoke = config
        .actions
        .iter()
        .map(|(name, config)| (name, config, &config.invoke));
    Calls {
        leases: lease_kind.choose(&leases, operations, open.collect()),
        actions: action_kind.choose(&actions, operations, invoke.collect()),
    }
}

/// The ephemeral resources, and the actions.
fn propose<'d>(
    inputs: &Inputs<'d>,
    operations: &[Op<'d>],
    families: &[Family<'d>],
) -> [Vec<Proposed<'d>>; 2] {
    let routes = Routes::new(&inputs.inference, operations);
    let by_create = families
        .iter()
        .filter_map(|family| Some((family.create?, family)));
    let by_create: HashMap<_, _> = by_create.collect();
    let leases = operations.iter().filter_map(|post| {
        let lease = calls::lease(&routes, post, by_create.get(post).copied())?;
        Some(Proposed {
            main: Some(lease.open),
            renew: lease.renew,
            close: lease.close,
        })
    });
    let leases: Vec<_> = leases.collect();
    // A call that both attaches and detaches takes other kinds of action too.
    let whole = families
        .iter()
        .filter(|family| !family.is_attachment || family.create != family.delete);
    let mut used: HashSet<_> = whole.flat_map(Family::operations).collect();
    used.extend(leases.iter().flat_map(Proposed::operations));
    let free = operations.iter().filter(|post| !used.contains(*post));
    let actions = free.filter_map(|post| {
        Some(Proposed {
            main: Some(calls::action(&inputs.inference, post)?),
            ..Proposed::default()
        })
    });
    let actions = actions.collect();
    [leases, actions]
}

/// How the calls of one section are chosen and named.
#[derive(Clone, Copy)]
struct Choice<'a, 'd> {
    inputs: &'a Inputs<'d>,
    section: Section,
    /// The key of its main operation.
    key: &'static str,
    kind: NameKind,
    /// The resource that the main operation belongs to.
    owner: &'a dyn Fn(Op<'d>) -> Option<&'a Name>,
}

impl<'d> Choice<'_, 'd> {
    fn choose<C>(
        &self,
        proposed: &[Proposed<'d>],
        operations: &[Op<'d>],
        configs: Vec<(&'d String, &'d C, &'d Option<String>)>,
    ) -> Vec<ChosenCall<'d, C>> {
        let (inputs, section) = (self.inputs, self.section);
        let call = |proposed: &Proposed<'d>| {
            Some(Call {
                main: proposed.main?.value,
                proposed: *proposed,
                config: None,
                is_only_published: false,
            })
        };
        let mut all: Vec<_> = proposed.iter().filter_map(call).collect();
        all.retain(|call| self.can_be_named(call.main));
        let inferred = all.iter().map(|call| call.main);
        let configured = configs.iter().map(|(_, _, main)| *main);
        for (main, _) in names::only_published(inputs, section, operations, inferred, configured) {
            let index = place_of(&mut all, main);
            all[index].proposed.main = Some(as_published(main));
            all[index].is_only_published = true;
        }

        let inferred = self.name_all(&all);
        for (name, config, main) in configs {
            let index = match names::target(inputs, section, name, (self.key, main), &inferred) {
                Some(Target::Inferred(index)) => index,
                Some(Target::Operation(main)) => place_of(&mut all, main),
                None => continue,
            };
            all[index].config = Some((name, config));
        }
        let named = self.name_all(&all).into_iter().zip(all);
        let mut chosen: Vec<_> = named
            .map(|(name, call)| ChosenCall { name, call })
            .collect();
        chosen.sort_by(|a, b| a.name.text.cmp(&b.name.text));
        for ChosenCall { name, call } in &mut chosen {
            let entry = name
                .kept()
                .and_then(|name| inputs.facts.lock.entries(section).get(name));
            let published = |role| {
                let operation = inputs.operation(&entry?.operation_in(role)?)?;
                operations
                    .contains(&operation)
                    .then(|| as_published(operation))
            };
            call.proposed.renew = call.proposed.renew.or_else(|| published("renew"));
            call.proposed.close = call.proposed.close.or_else(|| published("close"));
        }
        chosen
    }

    fn nameless(&self, at: Op<'d>) -> Nameless<'_, 'd> {
        Nameless {
            at,
            read: None,
            kind: self.kind,
            owner: (self.owner)(at).map(|owner| &*owner.text),
        }
    }

    fn can_be_named(&self, main: Op<'d>) -> bool {
        crate::infer::naming::candidate(&self.inputs.inference, &self.nameless(main)).is_some()
    }

    fn name_all<C>(&self, all: &[Call<'d, C>]) -> Vec<Name> {
        let unnamed = all.iter().map(|call| Unnamed {
            operation: Some(call.main),
            nameless: Some(self.nameless(call.main)),
            configured: call.config.map(|(name, _)| name),
            is_adopted: (self.owner)(call.main).is_some_and(|owner| owner.is_adopted),
        });
        names::name_all(self.inputs, self.section, &unnamed.collect::<Vec<_>>())
    }
}

/// The position of a call with this main operation and no section yet, which is added if need be.
fn place_of<'d, C>(all: &mut Vec<Call<'d, C>>, main: Op<'d>) -> usize {
    let free = all
        .iter()
        .position(|call| call.config.is_none() && call.main == main);
    free.unwrap_or_else(|| {
        all.push(Call {
            main,
            proposed: Proposed::default(),
            config: None,
            is_only_published: false,
        });
        all.len() - 1
    })
}
