//! Which wrappers are taken out of a resource's requests, and how its calls put them back.

use super::unwrapping::Bodies;
use crate::base::problem::suggest;
use crate::facts::config::ResourceConfig;
use crate::infer::body::Body;
use crate::infer::family::Family;
use crate::infer::fields::field::Field;
use crate::infer::fields::sides::{BySide, Side};
use crate::infer::shapes::shown::{self, Shown};
use crate::infer::shapes::wrappers::{Origins, Unwrapped};
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::Stated;
use crate::resolve::things::updates::placing;
use crate::spec::{Constant, Mode, Names, Operation, Resource};

pub struct Wrapping<'d> {
    /// The object in each body, with at its top what the others have there.
    pub bodies: BySide<Option<Body<'d>>>,
    unwrapped: Unwrapped<'d>,
    shown: Shown<'d>,
}

pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    bodies: &Bodies<'d>,
) -> Wrapping<'d> {
    let (inputs, views) = (stated.resolver.inputs, &bodies.views);
    let original = BySide {
        create: views.create.as_ref(),
        update: views.update.as_ref(),
        read: views.read.as_ref(),
        written: bodies.created.object.as_ref(),
    };
    let mut unwrapped = Unwrapped::new(original.map(|body| Some((*body)?.schema.clone())));
    // HashiCorp's configuration asks for their attributes, and no others.
    let is_open = !inputs.is_hashicorp();
    for wrapper in wrappers(stated, family, &unwrapped, is_open) {
        unwrapped.take_out(inputs.api, &wrapper);
    }
    // A patch that names no properties addresses the object as it is read.
    if bodies.is_update_assumed {
        unwrapped.update = Origins::default();
    }
    let shown = match is_open {
        true => shown::find(&inputs.inference, &mut unwrapped, family),
        false => Shown::default(),
    };
    let reshaped = |side: Side| {
        Some(Body {
            envelope: original[side]?.envelope.clone(),
            schema: unwrapped.sides[side].clone()?,
        })
    };
    Wrapping {
        bodies: BySide::from_fn(reshaped),
        unwrapped,
        shown,
    }
}

fn wrappers<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    bodies: &Unwrapped<'d>,
    is_open: bool,
) -> Names {
    let (inference, api) = (
        &stated.resolver.inputs.inference,
        stated.resolver.inputs.api,
    );
    let names = |side: Side| {
        let object = bodies.sides[side].as_ref().and_then(|body| body.object());
        object
            .into_iter()
            .flat_map(|it| it.properties.keys().copied())
    };
    let proposal = bodies.propose(inference, family.noun());
    let proposal = proposal.filter(|_| is_open);

    // Each may lie inside one that comes before it.
    let fitting = |wrappers: &Names| {
        let mut trial = bodies.clone();
        let fits = |name: &&String| {
            let is_there = trial.has(api, name);
            if is_there {
                trial.take_out(api, name);
            }
            is_there
        };
        wrappers.iter().filter(fits).cloned().collect::<Names>()
    };
    let check = |wrappers: &Names| {
        let found = fitting(wrappers);
        let Some(unfound) = wrappers.iter().find(|name| !found.contains(name)) else {
            return Ok(());
        };
        let known = names(Side::Create).chain(names(Side::Update));
        let known: Vec<_> = known.filter(|name| bodies.has(api, name)).collect();
        Err(Fault::new(
            format!("`{unfound}` is not a plain object at the top level of a request"),
            suggest(
                unfound,
                known,
                "spell the wrapper as the document does, and list it after any wrapper that encloses it",
            ),
        ))
    };
    let proposed = proposal.as_ref().map_or(&[][..], |it| &it.value);
    let published = published(stated.resolver, proposed).map(|all| fitting(&all));
    let question = stated.about("wrappers", |config| config.wrappers.clone());
    let decided = question
        .check(check)
        .published_if(published.clone(), |other| {
            other.is_some() || published.as_ref().is_some_and(|all| !all.is_empty())
        });
    fitting(&decided.or(proposal).map(|it| it.value).unwrap_or_default())
}

/// The wrappers that published calls put back, and those of `proposed` that users do not write.
fn published(resolver: &Resolver, proposed: &[String]) -> Option<Names> {
    let entry = resolver.intact_baseline()?.entry;
    let calls = ["create", "update"].map(|role| entry.call(role));
    let moves = calls.into_iter().flatten().flat_map(|call| &call.moves);
    let around = moves.filter_map(|moved| {
        let (name, around) = moved.to.split_last()?;
        (moved.from == std::slice::from_ref(name)).then_some(around)
    });
    let put_back: Vec<_> = around.flatten().collect();
    let is_written = |name: &String| {
        let mut attributes = entry.attributes.iter();
        attributes.any(|old| old.wire_name() == name && old.mode != Mode::Computed)
    };
    let free = (proposed.iter()).filter(|name| put_back.contains(name) || !is_written(name));
    let all: indexmap::IndexSet<_> = free.chain(put_back.iter().copied()).cloned().collect();
    Some(all.into_iter().collect())
}

impl<'d> Wrapping<'d> {
    /// Leaves each property in one field, which knows where the read shows it.
    pub fn settle(&self, resolver: &Resolver<'_, 'd>, fields: &mut Vec<Field<'d>>) {
        self.unwrapped.prune(fields);
        self.shown.apply(&resolver.inputs.inference, fields);
    }

    /// Has the create and the update put the wrappers back.
    pub fn apply(&self, fields: &[Field], outcome: &Outcome, resource: &mut Resource) {
        let writes = [
            (&mut resource.create, &self.unwrapped.create),
            (&mut resource.update, &self.unwrapped.update),
        ];
        for (write, origins) in writes {
            if let Some(write) = write {
                wrap(write, origins, fields, outcome);
            }
        }
    }
}

fn wrap(write: &mut Operation, origins: &Origins, fields: &[Field], outcome: &Outcome) {
    // A place that was decided in the unwrapped body may itself be inside a wrapper.
    let places = write.moves.iter_mut().map(|moved| &mut moved.to);
    for place in places.chain(write.constants.iter_mut().map(|constant| &mut constant.at)) {
        if let Some(wrapped) = origins.place_of(place) {
            *place = wrapped;
        }
    }
    let mut moves = placing::moves(&origins.placed(fields), outcome);
    moves.retain(|moved| {
        write
            .moves
            .iter()
            .all(|other| other.from[0] != moved.from[0])
    });
    for moved in &mut moves {
        // A stated `request_name` holds inside the wrapper too.
        moved.to.pop();
        moved.to.extend(moved.from.iter().cloned());
    }
    write.moves.splice(..0, moves);
    let empty = origins.required.iter().map(|at| Constant {
        at: at.clone(),
        value: "{}".into(),
    });
    write.constants.extend(empty);
}
