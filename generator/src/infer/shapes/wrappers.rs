//! An object in a request whose properties another body has outside it.

use std::rc::Rc;

use indexmap::IndexMap;

use super::parts::{self, is_alike, is_own_part, plain, property, spelling, writable};
use crate::base::names::snake;
use crate::base::words::is_same_name;
use crate::infer::changes::Placed;
use crate::infer::fields::field::{Field, FieldKind};
use crate::infer::fields::sides::{Side, Sides};
use crate::infer::rule::{Inference, Proposal, Rule, rule};
use crate::infer::secrecy;
use crate::infer::vocabulary::{ID, mentions_secret};
use crate::openapi::normalise::{Api, Schema};
use crate::spec::Names;

/// A resource's bodies, after some wrappers have been taken out of its requests.
#[derive(Clone)]
pub struct Unwrapped<'d> {
    pub sides: Sides<'d>,
    pub create: Origins<'d>,
    pub update: Origins<'d>,
    /// Each wrapper, with the properties that have left it.
    emptied: IndexMap<String, Vec<&'d str>>,
}

/// Where one request really holds its properties.
#[derive(Clone, Default)]
pub struct Origins<'d> {
    places: IndexMap<&'d str, Names>,
    /// The wrappers that the request needs, although it needs nothing inside them.
    pub required: Vec<Names>,
}

/// An object at the top of a request, beside a body that lacks it.
struct Candidate<'a, 'd> {
    /// Its name says that it is about the resource itself.
    is_own_part: bool,
    /// Its properties, and those of its own parts.
    inside: &'a [(&'d str, Rc<Schema<'d>>)],
    /// Those that the other body has outside it, and no body has in both places.
    found: Vec<&'d str>,
    /// If the other body is a request, how many of its properties this one lacks at the top.
    unexplained: Option<usize>,
}

const WRAPS: &[Rule<fn(&Candidate) -> bool>] = &[rule!(
    contents_elsewhere,
    "another body has the same properties without this wrapper"
)];

/// `{name, spec: {plan, labels}}` beside `{name, plan, labels}`; but not `{owner: {id, name}}`
/// beside `{id, name}`. An object that is not named as a part, as `spec` is, needs more in common.
fn contents_elsewhere(candidate: &Candidate) -> bool {
    let found = candidate.found.iter().filter(|name| !ID.is(name)).count();
    let explains_other = candidate.unexplained.is_some_and(|all| 2 * found > all);
    match candidate.is_own_part {
        true => found > 0 && (2 * found >= candidate.inside.len() || explains_other),
        false => found >= 2 && (2 * found > candidate.inside.len() || explains_other),
    }
}

impl<'d> Unwrapped<'d> {
    pub fn new(sides: Sides<'d>) -> Self {
        Self {
            sides,
            create: Origins::default(),
            update: Origins::default(),
            emptied: IndexMap::new(),
        }
    }

    /// The wrappers to take out, outermost first.
    pub fn propose(&self, inference: &Inference<'d>, noun: &str) -> Option<Proposal<Names>> {
        let (mut trial, mut found) = (self.clone(), Vec::new());
        // Taking one out may show the next, in the same body or in another.
        while let Some(next) = trial.next(inference, noun) {
            trial.take_out(inference.api, next.value);
            found.push(next);
        }
        let names = found.iter().map(|name| name.value.to_owned());
        Some(found.first()?.with(names.collect()))
    }

    fn next(&self, inference: &Inference<'d>, noun: &str) -> Option<Proposal<&'d str>> {
        let api = inference.api;
        let bodies = [Side::Create, Side::Update, Side::Read];
        let bodies = bodies.map(|side| Some((side, self.sides[side].as_ref()?)));
        let bodies: Vec<_> = bodies.into_iter().flatten().collect();
        let requests = bodies.iter().filter(|(side, _)| !side.is_response());
        let mut objects = requests.flat_map(|(_, request)| {
            let all = writable(api, request).into_iter();
            all.map(move |(name, schema)| (*request, name, schema))
        });
        objects.find_map(|(request, name, wrapper)| {
            if !self.has(api, name) {
                return None;
            }
            let inside = with_parts(api, writable(api, &wrapper), noun);
            let mut others = bodies
                .iter()
                .filter(|(_, other)| spelling(other, name).is_none());
            others.find_map(|(side, other)| {
                // A part that both bodies have is no other place for this wrapper's properties.
                let mut outside = parts::properties(api, other);
                outside.retain(|(name, _)| spelling(request, name).is_none());
                let unexplained = outside.iter().filter(|(_, schema)| !schema.read_only);
                let unexplained = (!side.is_response()).then_some(unexplained.count());
                let outside = with_parts(api, outside, noun);
                let is_found = |(child, schema): &&(&str, Rc<Schema<'d>>)| {
                    let mut namesakes =
                        (outside.iter()).filter(|(other, _)| is_same_name(other, child));
                    namesakes.any(|(_, other)| is_alike(api, schema, other))
                        && !self.is_in_both_places(api, name, child)
                };
                let candidate = Candidate {
                    is_own_part: is_own_part(name, noun),
                    inside: &inside,
                    found: inside.iter().filter(is_found).map(|pair| pair.0).collect(),
                    unexplained,
                };
                inference.first(WRAPS, |rule| rule(&candidate).then_some(name))
            })
        })
    }

    /// Whether this is a wrapper that could still be taken out: a plain object in each request that has it.
    pub fn has(&self, api: &Api<'d>, wrapper: &str) -> bool {
        let found = self.requests().filter_map(|request| {
            let handle = request.object()?.properties.get(wrapper)?;
            let schema = api.schema(handle);
            // What it holds would lose such a mark.
            let is_secret =
                schema.write_only || secrecy::is_marked(&schema) || secrecy::is_password(&schema);
            Some(plain(&schema).is_some() && !is_secret)
        });
        let found: Vec<_> = found.collect();
        let is_union =
            |schema: &Rc<Schema>| schema.object().is_some_and(|it| !it.variants.is_empty());
        !found.is_empty()
            && !found.contains(&false)
            && !self.emptied.contains_key(wrapper)
            && !self.sides.schemas().any(is_union)
    }

    fn requests(&self) -> impl Iterator<Item = &Rc<Schema<'d>>> {
        [&self.sides.create, &self.sides.update]
            .into_iter()
            .flatten()
    }

    /// Whether some body has a name both inside the wrapper and beside it, so that it means two things.
    fn is_in_both_places(&self, api: &Api<'d>, wrapper: &str, child: &str) -> bool {
        self.sides.schemas().any(|body| {
            let inside = property(api, body, wrapper);
            spelling(body, child).is_some()
                && inside.is_some_and(|inside| spelling(&inside, child).is_some())
        })
    }

    /// Brings a wrapper's properties to the top of each request. One whose name is taken stays inside.
    pub fn take_out(&mut self, api: &Api<'d>, wrapper: &str) {
        let mut names = Vec::new();
        for inside in self
            .requests()
            .filter_map(|body| property(api, body, wrapper))
        {
            names.extend(writable(api, &inside).into_iter().map(|(name, _)| name));
        }
        names.retain(|name| !self.is_in_both_places(api, wrapper, name));
        let requests = [
            (&mut self.sides.create, &mut self.create),
            (&mut self.sides.update, &mut self.update),
        ];
        for (request, origins) in requests {
            if let Some(request) = request {
                origins.lift(api, request, wrapper, &names);
            }
        }
        self.emptied.insert(wrapper.to_owned(), names);
    }

    pub fn wrappers(&self) -> impl Iterator<Item = &str> {
        self.emptied.keys().map(String::as_str)
    }

    /// Takes what was lifted out of the wrappers that still have a field.
    pub fn prune(&self, fields: &mut [Field<'d>]) {
        for field in fields {
            // A `value` from inside `secret` is still a secret's.
            let mut sources = self
                .emptied
                .iter()
                .filter(|(wrapper, _)| mentions_secret(wrapper));
            if let Some((wrapper, _)) = sources.find(|(_, lifted)| lifted.contains(&&*field.wire)) {
                field.owner = snake(wrapper);
            }
            let Some(lifted) = self.emptied.get(&field.wire).filter(|_| field.is_input()) else {
                continue;
            };
            field
                .children
                .retain(|child| !lifted.contains(&&*child.wire));
            let mut inside = field.children.iter().filter_map(Field::presence);
            let is_needed = inside.any(|presence| presence.is_required);
            if let FieldKind::Property(presence) = &mut field.kind {
                presence.is_required &= is_needed;
            }
        }
    }
}

impl<'d> Origins<'d> {
    fn lift(
        &mut self,
        api: &Api<'d>,
        request: &mut Rc<Schema<'d>>,
        wrapper: &str,
        names: &[&'d str],
    ) {
        let Some((index, _, handle)) = request
            .object()
            .and_then(|it| it.properties.get_full(wrapper))
        else {
            return;
        };
        let schema = api.schema(handle);
        let Some(inside) = schema.object() else {
            return;
        };
        let place = self.places.get(wrapper).cloned();
        let place = place.unwrap_or_else(|| vec![wrapper.to_owned()]);
        let is_emptied = (writable(api, &schema).iter()).all(|(name, _)| names.contains(name));
        parts::edit(request, |object| {
            let is_required = object.required.contains(wrapper);
            let properties = Rc::make_mut(&mut object.properties);
            let lifted = (inside.properties.iter()).filter(|(name, _)| names.contains(name));
            for (offset, (name, handle)) in lifted.enumerate() {
                properties.shift_insert(index + offset, name, handle.clone());
                self.places
                    .insert(name, [&place[..], &[(*name).to_owned()]].concat());
                if is_required && inside.required.contains(*name) {
                    object.required.insert((*name).to_owned());
                }
            }
            if is_required && inside.required.is_empty() {
                self.required.push(place);
            }
            if is_emptied {
                properties.shift_remove(wrapper);
                object.required.remove(wrapper);
                self.places.shift_remove(wrapper);
            }
        });
    }

    /// Where the request holds the fields that it wraps. An object comes before what is put into it.
    pub fn placed(&self, fields: &[Field]) -> Vec<Placed> {
        let each = |(wire, at): (&&str, &Names)| {
            let field = fields.iter().find(|it| it.wire == *wire && it.is_input())?;
            Some(Placed {
                field: vec![field.name.clone()],
                at: at.clone(),
            })
        };
        let mut all: Vec<_> = self.places.iter().filter_map(each).collect();
        all.sort_by_key(|placed| placed.at.len());
        all
    }

    /// Where the request holds what its schema now has at `way`.
    pub fn place_of(&self, way: &[String]) -> Option<Names> {
        let (name, inside) = way.split_first()?;
        Some([&self.places.get(&**name)?[..], inside].concat())
    }
}

type Named<'d> = Vec<(&'d str, Rc<Schema<'d>>)>;

/// These properties, and those inside any that is named as a part of the resource.
fn with_parts<'d>(api: &Api<'d>, mut all: Named<'d>, noun: &str) -> Named<'d> {
    let own_parts = all.iter().filter(|(name, _)| is_own_part(name, noun));
    let inside: Named = own_parts
        .flat_map(|(_, part)| parts::properties(api, part))
        .collect();
    all.extend(inside);
    all
}
