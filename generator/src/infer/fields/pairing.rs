//! Which property of each side is the same one, and on which sides it can be used.

use std::rc::Rc;

use super::sides::{BySide, Side, Sides};
use super::spelling::{self, Sent};
use crate::infer::field_behaviour::opens_with;
use crate::infer::rule::{Inference, Proposal};
use crate::infer::vocabulary::{INPUT_ONLY, NOT_SECRET, OUTPUT_ONLY, mentions_secret};
use crate::openapi::normalise::{Form, Properties, Schema};

/// An object on every side, while its properties are being paired.
pub struct Pairing<'a, 'd> {
    pub owner: &'a str,
    pub sides: &'a Sides<'d>,
    pub properties: BySide<Rc<Properties<'d>>>,
    pub claimed: foldhash::HashSet<(Side, &'d str)>,
}

impl<'d> Pairing<'_, 'd> {
    pub fn requires(&self, side: Side, wire: &str) -> bool {
        let object = self.sides[side].as_ref().and_then(|schema| schema.object());
        object.is_some_and(|object| object.required.contains(wire))
    }

    pub fn respelling(
        &self,
        inference: &Inference<'d>,
        first: Side,
        side: Side,
        wire: &str,
    ) -> Option<Proposal<&'d str>> {
        let response = &self.properties[side];
        let is_missing = side.is_response() && !first.is_response() && !response.contains_key(wire);
        let sent = Sent {
            api: inference.api,
            wire,
            request: &self.properties[first],
            response,
        };
        (is_missing && !response.is_empty()).then(|| spelling::in_response(inference, &sent))?
    }
}

/// Whether a description has a sentence to say that the server alone sets the value. Of a boolean,
/// "Read-only." may well say what it switches on.
pub fn says_output(schema: &Schema) -> bool {
    let mut sentences = schema.description.split(['.', '\n']);
    !matches!(schema.form, Form::Boolean) && sentences.any(|sentence| OUTPUT_ONLY.is(sentence))
}

/// A property's schemas without those of requests that cannot write it or responses that hide it.
pub fn usable_sides<'d>(
    wire: &str,
    found: &Sides<'d>,
    first: Side,
    is_stated_output: bool,
    has_read: bool,
) -> Sides<'d> {
    let is_read_only = is_stated_output || found.request().is_some_and(|schema| schema.read_only);
    let is_write_only = found.schemas().any(|schema| schema.write_only);
    // Some documents mark all of a request's properties so. Of a secret, a response shows only a mask.
    let is_plain = NOT_SECRET.ends(wire) && !mentions_secret(wire);
    let shown = |side: Side| {
        let schema = found[side].clone();
        schema
            .filter(|schema| !is_write_only || is_plain && !schema.write_only)
            .filter(|schema| !opens_with(schema.description, &INPUT_ONLY))
    };
    let sent = |side: Side| {
        let schema = found[side].clone();
        schema.filter(|schema| !is_read_only && !schema.read_only)
    };
    let as_output = found[first].clone().filter(|_| is_read_only);
    // An update that takes another kind of value under this name cannot be sent the create's.
    let is_like_create = |update: &Rc<Schema>| {
        let create = found.create.as_ref();
        create.is_none_or(|create| is_same_kind(create, update))
    };
    Sides {
        create: sent(Side::Create).filter(|schema| !schema.update_only),
        update: sent(Side::Update).filter(is_like_create),
        read: shown(Side::Read).or(as_output.clone().filter(|_| !has_read)),
        written: shown(Side::Written).or(as_output),
    }
}

fn is_same_kind(a: &Schema, b: &Schema) -> bool {
    match (&a.form, &b.form) {
        (Form::Any | Form::Mixed(_), _) | (_, Form::Any | Form::Mixed(_)) => true,
        (Form::Array(_), Form::Array(_)) => true,
        (Form::Object(_) | Form::Map(_), Form::Object(_) | Form::Map(_)) => true,
        _ => a.is_scalar() && b.is_scalar(),
    }
}
