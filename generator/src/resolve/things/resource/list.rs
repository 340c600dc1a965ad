//! The GET with which `terraform query` finds a resource's objects.

use std::collections::BTreeMap;

use crate::facts::config::ResourceConfig;
use crate::infer::body::Body;
use crate::infer::family::{Family, Op};
use crate::infer::fields::build::Object;
use crate::infer::{envelopes, lists};
use crate::openapi::normalise::Segment;
use crate::resolve::attributes::inherited::ResourceFacts;
use crate::resolve::attributes::owner::{Owner, OwnerKind};
use crate::resolve::attributes::walk;
use crate::resolve::published;
use crate::resolve::published::baseline::Baseline;
use crate::resolve::resolver::decision::Section;
use crate::resolve::resolver::inputs::{Fault, NONE};
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::Stated;
use crate::resolve::things::parameters::requests::Binding;
use crate::resolve::things::reads::filters::{self, Reading};
use crate::resolve::things::reads::{inheritance, paging};
use crate::spec::{self, Flag, List, Names, Operation, Paging, Place, Resource, Source};

/// A resource that is finished but for its list.
pub struct Listed<'a, 'd> {
    pub family: &'a Family<'d>,
    pub resource: &'a Resource,
    pub binding: &'a Binding<'d>,
    pub resource_facts: &'a ResourceFacts,
    /// That of its read, if that is a search.
    pub paging: Option<Paging>,
}

pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    listed: &Listed<'_, 'd>,
) -> Option<List> {
    let inputs = stated.resolver.inputs;
    let serves = |read: Op<'d>| {
        listed
            .by(&for_list(stated.resolver), read, Paging::LinkHeader)
            .is_some()
    };
    let has_key = !listed.resource.key.is_empty();
    let proposal = has_key.then(|| lists::list(&inputs.inference, listed.family, serves));
    let check = |text: &String| {
        inputs.check_operation(text)?;
        Fault::unless(
            inputs.operation(text).is_none_or(serves),
            format!(
                "`{text}` does not return a list whose items identify a {}",
                stated.resolver.name
            ),
            "name another operation, or `none`",
        )
    };
    let resolver = for_list(stated.resolver);
    let published = resolver
        .baseline
        .as_ref()
        .and_then(|baseline| baseline.entry.call("read"));
    let published = published.map(ToString::to_string);
    let is_usable = |_: Option<&String>| published.as_ref().is_some_and(|text| check(text).is_ok());
    let decided = stated
        .about("list", |config| config.list.clone())
        .check(check)
        .published_if(published.clone(), is_usable)
        .or_absent(
            proposal
                .flatten()
                .map(|proposal| proposal.map(ToString::to_string)),
            NONE.into(),
        );
    let read = inputs.operation(&decided.value)?;
    let paging = match &listed.paging {
        Some(searched) if listed.family.read == Some(read) => searched.clone(),
        // The line for `paging` is about the list that is searched.
        Some(_) => paging::decide(
            &Stated::closed(stated.resolver),
            |config: &ResourceConfig| &config.paging,
            read,
            None,
        ),
        None => paging::decide(stated, |config| &config.paging, read, None),
    };
    let list = listed.by(&resolver, read, paging);
    let held_back = resolver.notes.into_inner().held_back;
    (stated.resolver.notes.borrow_mut().held_back).extend(held_back);
    list
}

/// What is decided about a list's arguments follows from its resource's lines, so it has a
/// resolver of its own, whose decisions are not recorded.
fn for_list<'a, 'd>(resolver: &Resolver<'a, 'd>) -> Resolver<'a, 'd> {
    let (inputs, resource) = (resolver.inputs, resolver.baseline.as_ref());
    Resolver {
        baseline: resource.and_then(|resource| {
            Baseline::find(inputs, crate::spec::Section::Lists, resource.name)
        }),
        ..Resolver::new(inputs, Section::Resources, resolver.name)
    }
}

impl<'d> Listed<'_, 'd> {
    /// None unless every part of an object's identity is an argument of the list or is in its items.
    fn by(&self, resolver: &Resolver<'_, 'd>, read: Op<'d>, paging: Paging) -> Option<List> {
        let inputs = resolver.inputs;
        let proposed = published::calls::rows(resolver, "read", read);
        let unlisted = || Body::response(inputs.api, read).unwrap_or_default();
        let inherited = inheritance::inherited(
            inputs,
            read,
            &proposed.clone().unwrap_or_else(unlisted),
            Some(self.resource_facts),
        );
        let body = inherited
            .map(|decided| decided.value)
            .filter(Body::is_array)
            .or(proposed)?;
        let item = body.element(inputs.api)?;

        let reading = Reading {
            read,
            paging: Some(&paging),
            whole: Some(""),
        };
        let (mut binding, mut object) = (self.binding.emptied(), Object::default());
        filters::bind(
            &Stated::closed(resolver),
            &reading,
            &mut binding,
            &mut object.fields,
        );
        let owner = Owner {
            inherited: Some(self.resource_facts),
            addressing: binding.addressing(),
            ..Owner::of(OwnerKind::List)
        };
        let outcome = walk::resolve(resolver, &owner, &mut object);
        let mut call = binding.call(read, &outcome);
        call.always_listed = envelopes::is_required(inputs.api, read, &body.envelope);
        (call.response_envelope, call.paging) = (body.way(), Some(paging));
        let carries = self.carries(read, &call);

        let (resource, shown) = (self.resource, inputs.api.all_properties(&item.schema));
        let is_known = |names: &Names| {
            let top = resource
                .attributes
                .iter()
                .find(|attribute| Some(&attribute.name) == names.first());
            let is_shown = top.is_some_and(|top| {
                let wire = top.read_as.first().map_or(top.wire_name(), String::as_str);
                shown.contains_key(wire) && !top.has(Flag::Sensitive)
            });
            is_shown
                || carries.values().any(|carry| carry == names)
                || *names == resource.key && item.schema.is_scalar()
        };
        let is_enough = !resource.import_id.is_empty() && resource.import_id.iter().all(is_known);
        is_enough.then_some(List {
            read: call,
            arguments: outcome.attributes,
            carries,
        })
    }

    /// The list's arguments that are parts of an object's identity, each with that attribute.
    fn carries(&self, read: Op<'d>, call: &Operation) -> BTreeMap<String, Names> {
        let (family, resource) = (self.family, self.resource);
        let counterparts = [
            (family.read, &resource.read),
            (family.delete, &resource.delete),
            (family.create, &resource.create),
        ];
        let carried = call.parameters.iter().filter_map(|parameter| {
            let argument = attribute_of(parameter)?.first()?;
            let attribute = counterparts.iter().find_map(|(other, made)| {
                let name = counterpart(read, parameter, (*other)?)?;
                attribute_of(
                    made.as_ref()?
                        .parameters
                        .iter()
                        .find(|parameter| parameter.name == name)?,
                )
            })?;
            (resource.import_id.contains(attribute) || parameter.place == Place::Header)
                .then(|| (argument.clone(), attribute.clone()))
        });
        carried.collect()
    }
}

/// What another operation calls the list's parameter: the one in the same place, or of the same name.
fn counterpart<'a>(list: Op, parameter: &'a spec::Parameter, other: Op<'a>) -> Option<&'a str> {
    let place = list.route.position(&parameter.name).filter(|at| {
        parameter.place == Place::Path && other.route.key_of(at + 1) == list.route.key_of(at + 1)
    });
    match place.map(|at| other.route.0.get(at)) {
        None => Some(&parameter.name),
        Some(Some(Segment::Parameter(name))) => Some(name),
        Some(_) => None,
    }
}

fn attribute_of(parameter: &spec::Parameter) -> Option<&Names> {
    match &parameter.source {
        Source::Attribute(names) => Some(names),
        _ => None,
    }
}
