//! The decisions about a thing's calls that stay as they were published.

use super::baseline::Baseline;
use super::fields;
use crate::base::names;
use crate::infer::arguments::Argument;
use crate::infer::body::{Body, Step};
use crate::infer::envelopes;
use crate::infer::family::Op;
use crate::infer::fields::field::Field;
use crate::infer::parameters::fill::{Fill, in_path};
use crate::openapi::normalise::{Api, Parameter};
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{Attribute, Flag, Mode, Names, Operation, Source};

/// One body of a published call.
pub struct PublishedBody<'a, 'd> {
    api: &'d Api<'d>,
    baseline: &'a Baseline<'a, 'd>,
    /// None if the lock is too old to have it.
    call: Option<&'d Operation>,
    is_request: bool,
    whole: Body<'d>,
}

impl<'a, 'd> PublishedBody<'a, 'd> {
    pub fn request(resolver: &'a Resolver<'a, 'd>, role: &str, operation: Op<'d>) -> Option<Self> {
        Self::new(resolver, role, operation, true)
    }

    pub fn response(resolver: &'a Resolver<'a, 'd>, role: &str, operation: Op<'d>) -> Option<Self> {
        let body = Self::new(resolver, role, operation, false)?;
        let is_object = body.call.is_none_or(|call| !call.returns_other);
        is_object.then_some(body)
    }

    fn new(
        resolver: &'a Resolver<'a, 'd>,
        role: &str,
        operation: Op<'d>,
        is_request: bool,
    ) -> Option<Self> {
        let (api, baseline) = (resolver.inputs.api, resolver.baseline.as_ref()?);
        let call = baseline.call(role, operation);
        let whole = match is_request {
            true => Body::request(api, operation)?,
            false => Body::response(api, operation)?,
        };
        (call.is_some() || baseline.entry.calls.is_empty()).then_some(Self {
            api,
            baseline,
            call,
            is_request,
            whole,
        })
    }

    /// The envelope that was published. For an older lock, it is the one that fits the attributes.
    pub fn envelope(&self) -> Names {
        match self.call {
            Some(call) if self.is_request => call.request_envelope.clone(),
            Some(call) => call.response_envelope.clone(),
            None => {
                let parts = self.whole.children(self.api).into_iter();
                let ways = parts.map(|(_, part)| part.way()).chain([Vec::new()]);
                ways.max_by_key(|way| self.fit(way)).unwrap_or_default()
            }
        }
    }

    /// Whether the body has fewer of the published attributes at `envelope` than they had.
    pub fn loses_attributes_at(&self, envelope: &[String]) -> bool {
        let published = self.envelope();
        self.part(&published).is_some() && self.fit(&published) > self.fit(envelope)
    }

    /// The whole union, if `proposed` is one variant of it and all were published.
    pub fn union_around(&self, proposed: &Body<'d>) -> Option<Body<'d>> {
        let variants = |body: &Body<'d>| {
            body.schema
                .object()
                .map_or(0, |object| object.variants.len())
        };
        let attributes = self.baseline.entry.attributes.iter();
        let published =
            attributes.filter(|old| old.has(Flag::Variant) && old.mode != Mode::Computed);
        let union = self.part(&proposed.way())?;
        (variants(proposed) == 0 && variants(&union) > 0 && published.count() > 0).then_some(union)
    }

    fn part(&self, envelope: &[String]) -> Option<Body<'d>> {
        let steps: Vec<_> = envelope.iter().cloned().map(Step::from).collect();
        self.whole.at(self.api, &steps)
    }

    /// How many top-level attributes the body has there, and then how many inside a list of them.
    fn fit(&self, envelope: &[String]) -> (usize, usize) {
        // An envelope that the document lacks is around what the document describes.
        let part = self.part(envelope).unwrap_or_else(|| self.whole.clone());
        let attributes = &self.baseline.entry.attributes;
        let Some(element) = part.element(self.api) else {
            return (self.count(&part, attributes), 0);
        };
        let whole_value = match self.call {
            Some(call) if self.is_request => call.sends_only.as_deref(),
            Some(call) => call.returns_only.as_deref(),
            None => Some("items"),
        };
        let is_searched = self.call.is_some_and(|call| call.paging.is_some());
        match attributes
            .iter()
            .find(|old| Some(&*old.name) == whole_value)
        {
            Some(list) => (
                1,
                self.count(&element, self.baseline.attributes_in(&[list])),
            ),
            None if is_searched => (1, self.count(&element, attributes)),
            None => (0, 0),
        }
    }

    /// The property at the top of this body that holds an attribute.
    fn outermost_name(&self, old: &'d Attribute) -> &'d str {
        let mut moves = self.call.iter().flat_map(|call| &call.moves);
        let way = match moves.find(|moved| moved.from == [old.wire_name()]) {
            _ if !self.is_request && old.read_as.len() > 1 => &old.read_as,
            Some(moved) if self.is_request => &moved.to,
            _ => &old.within,
        };
        way.first().map_or(old.wire_name(), String::as_str)
    }

    fn count(&self, body: &Body<'d>, attributes: &'d [Attribute]) -> usize {
        let has = |name: &str| body.property(self.api, name).is_some();
        let each = |old: &'d Attribute| match old.mode {
            _ if old.has(Flag::Variant) => self.count(body, self.baseline.attributes_in(&[old])),
            Mode::Computed if self.is_request => 0,
            _ => usize::from(has(self.outermost_name(old))),
        };
        attributes.iter().map(each).sum()
    }
}

/// The array in a list's response, as the rules find it or else as it was published.
pub fn rows<'d>(resolver: &Resolver<'_, 'd>, role: &str, list: Op<'d>) -> Option<Body<'d>> {
    let proposed = envelopes::list(&resolver.inputs.inference, list);
    proposed.map(|proposal| proposal.value).or_else(|| {
        let body = PublishedBody::response(resolver, role, list)?;
        body.part(&body.call?.response_envelope)
            .filter(Body::is_array)
    })
}

/// What filled a parameter, if `proposed` would lose an argument or need a new one.
pub fn fill<'d>(
    resolver: &Resolver<'_, 'd>,
    fields: &[Field<'d>],
    (operation, parameter): (Op<'d>, &Parameter<'d>),
    proposed: Option<&Fill>,
) -> Option<Fill> {
    let baseline = resolver.intact_baseline()?;
    let source = source(baseline, operation, parameter)?;
    let Some(Source::Attribute(path)) = source else {
        let is_needed = match proposed {
            Some(Fill::Argument(new) | Fill::OtherParent(new)) => new.is_required || new.addresses,
            other => other.is_none() && parameter.required && source.is_some(),
        };
        let was_filled = source.is_some() && !baseline.has_digests();
        let is_kept = is_needed && (was_filled || baseline.has_same_calls());
        return is_kept.then(|| source.map_or(Fill::Nothing, Fill::From));
    };
    let (old, found) = fields::locate(baseline, fields, &path)?;
    let takes_output = old.mode == Mode::Computed
        && found.is_some()
        && matches!(proposed, Some(Fill::Argument(_) | Fill::OtherParent(_)));
    let field = found.unwrap_or_else(|| vec![names::attribute(old.wire_name())]);
    if proposed.and_then(Fill::field).as_ref() == Some(&field) && !takes_output {
        return None;
    }
    Some(match &field[..] {
        [name] if old.mode != Mode::Computed => Fill::Argument(Argument {
            name: name.clone(),
            is_required: parameter.required,
            addresses: old.has(Flag::Parameter),
        }),
        _ => Fill::From(Source::Attribute(field)),
    })
}

/// None if that is not known, and `Some(None)` if the parameter was left out.
fn source(baseline: &Baseline, operation: Op, parameter: &Parameter) -> Option<Option<Source>> {
    let (entry, text) = (baseline.entry, operation.to_string());
    let mut calls = entry.calls.iter().map(|call| &call.operation);
    if let Some(call) = calls.find(|call| call.to_string() == text) {
        let mut filled = call.parameters.iter();
        let filled = filled.find(|old| old.name == parameter.name && old.place == parameter.place);
        return Some(filled.map(|old| old.source.clone()));
    }
    // An older lock has the import id, which ends in the parameters of the read's path.
    entry.operation.as_ref().filter(|read| **read == text)?;
    let mut parts = in_path(operation).rev().zip(entry.identity.iter().rev());
    let (_, path) = parts.find(|(other, _)| std::ptr::eq(*other, parameter))?;
    let is_whole = in_path(operation).count() == entry.identity.len();
    is_whole.then(|| Some(Source::Attribute(path.clone())))
}
