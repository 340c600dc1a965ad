//! Finds what the document says of a published attribute, by the lock's calls and with no rule.

use std::rc::Rc;

use super::digests::{self, COVERED_DEPTH};
use crate::history::Published;
use crate::infer::body::{Body, Step};
use crate::openapi::normalise::{Api, Form, Schema};
use crate::resolve::resolver::inputs::Inputs;
use crate::spec::{Attribute, Flag, Move, Source};

/// A schema that one request or response has for a value.
#[derive(Clone)]
pub struct Declaration<'d> {
    /// The position of its call in the lock.
    call: usize,
    pub is_request: bool,
    is_required: bool,
    pub schema: Rc<Schema<'d>>,
    /// The top-level attribute whose whole value this is, as a parameter is.
    value_of: Option<String>,
    /// Where a create's body holds the attributes that are not at its top.
    moves: Rc<[Move]>,
}

/// The parameters of the published calls, and the object in each of their bodies.
pub fn of_thing<'d>(inputs: &Inputs<'d>, entry: &Published) -> Vec<Declaration<'d>> {
    let (api, mut all) = (inputs.api, Vec::new());
    for (index, call) in entry.calls.iter().enumerate() {
        let published = &call.operation;
        let Some(operation) = inputs.operation(&published.to_string()) else {
            continue;
        };
        let is_create = call.role == "create";
        let moves: Rc<[Move]> = published
            .moves
            .iter()
            .filter(|_| is_create)
            .cloned()
            .collect();
        let mut add = |is_request, is_required, schema, value_of: Option<&String>| {
            all.push(Declaration {
                call: index,
                is_request,
                is_required,
                schema,
                value_of: value_of.cloned(),
                moves: moves.clone(),
            });
        };
        let inside = |body: Option<Body<'d>>, way: &[String]| body?.at(api, &steps(way));
        for parameter in &operation.parameters {
            let mut filled = published.parameters.iter();
            let filled = filled.find(|other| other.name == parameter.name);
            let attribute = match filled.map(|filled| &filled.source) {
                Some(Source::Attribute(path)) if path.len() == 1 => path[0].clone(),
                _ => format!("?{}", parameter.name),
            };
            let schema = api.schema(&parameter.schema);
            add(true, parameter.required, schema, Some(&attribute));
        }
        if let Some(body) = inside(Body::request(api, operation), &published.request_envelope) {
            add(true, true, body.schema, published.sends_only.as_ref());
        }
        if ["list", "update", "delete"].contains(&&*call.role) {
            continue;
        }
        let response = Body::response(api, operation);
        let is_searched = published.paging.is_some() && published.returns_only.is_none();
        let object = inside(response.clone(), &published.response_envelope)
            .map(|body| body.element(api).filter(|_| is_searched).unwrap_or(body));
        if let Some(body) = object.filter(|_| !published.returns_other) {
            add(false, false, body.schema, published.returns_only.as_ref());
        }
        for attribute in entry.attributes.iter().filter(|_| call.role == "create") {
            let issued = inside(response.clone(), &attribute.issued_at);
            if let Some(body) = issued.filter(|_| !attribute.issued_at.is_empty()) {
                add(false, false, body.schema, Some(&attribute.name));
            }
        }
    }
    all
}

/// The declarations of an attribute, given those of the object or collection around it.
pub fn of_attribute<'d>(
    api: &Api<'d>,
    around: &[Declaration<'d>],
    attribute: &Attribute,
) -> Vec<Declaration<'d>> {
    let sent_as = [&attribute.within[..], &[attribute.wire_name().to_owned()]].concat();
    let mut all = Vec::new();
    for outer in around {
        let mut add = |schema, is_required| {
            all.push(Declaration {
                is_required,
                schema,
                value_of: None,
                moves: Rc::default(),
                ..outer.clone()
            });
        };
        if let Some(name) = &outer.value_of {
            if *name == attribute.name {
                add(outer.schema.clone(), outer.is_required);
            }
            continue;
        }
        let mut moves = outer.moves.iter().filter(|_| outer.is_request);
        let moved = moves.find(|moved| moved.from == sent_as);
        let way = match outer.is_request || attribute.read_as.is_empty() {
            true => moved.map_or(&sent_as, |moved| &moved.to),
            false => &attribute.read_as,
        };
        for schema in objects_in(api, &outer.schema, 0) {
            let envelope = Vec::new();
            let body = Body { envelope, schema };
            let Some(object) = body.schema.object() else {
                continue;
            };
            let rest = object.rest.as_ref().filter(|_| attribute.has(Flag::Rest));
            if attribute.has(Flag::Variant) && !object.variants.is_empty() {
                add(body.schema.clone(), false);
            } else if let Some(rest) = rest {
                add(api.schema(rest), false);
            } else if let Some(found) = body.at(api, &steps(way)) {
                add(found.schema, object.required.contains(&way[0]));
            }
        }
    }
    all
}

fn steps(way: &[String]) -> Vec<Step> {
    way.iter().cloned().map(Step::from).collect()
}

/// The schemas inside any collections and mixed unions.
fn objects_in<'d>(api: &Api<'d>, schema: &Rc<Schema<'d>>, depth: usize) -> Vec<Rc<Schema<'d>>> {
    let inner = match &schema.form {
        Form::Array(element) | Form::Map(element) if depth < 4 => std::slice::from_ref(element),
        Form::Mixed(members) if depth < 4 => members,
        _ => return vec![schema.clone()],
    };
    let each = |handle| objects_in(api, &api.schema(handle), depth + 1);
    inner.iter().flat_map(each).collect()
}

/// The digest of which parameters and properties a thing's calls have and require.
pub fn thing_digest<'d>(inputs: &Inputs<'d>, all: &[Declaration<'d>]) -> String {
    let each = |declaration: &Declaration<'d>| {
        let name = declaration.value_of.as_deref().unwrap_or_default();
        format!("{name} {}", describe(inputs, declaration, 0))
    };
    digests::of_text(&all.iter().map(each).collect::<String>())
}

/// The digest of all that a thing's responses hold.
pub fn response_digest<'d>(inputs: &Inputs<'d>, all: &[Declaration<'d>]) -> String {
    let responses = all.iter().filter(|declaration| !declaration.is_request);
    let each = responses.map(|declaration| describe(inputs, declaration, COVERED_DEPTH));
    digests::of_text(&each.collect::<String>())
}

/// The digest of all that requests say of a top-level attribute. None if no request has it.
pub fn argument_digest<'d>(
    inputs: &Inputs<'d>,
    thing: &[Declaration<'d>],
    attribute: &Attribute,
) -> Option<String> {
    let all = of_attribute(inputs.api, thing, attribute);
    let requests = all.iter().filter(|declaration| declaration.is_request);
    let text: String = requests
        .map(|declaration| describe(inputs, declaration, COVERED_DEPTH))
        .collect();
    (!text.is_empty()).then(|| digests::of_text(&text))
}

fn describe<'d>(inputs: &Inputs<'d>, declaration: &Declaration<'d>, levels: usize) -> String {
    let schema = inputs.digests.of(&declaration.schema, levels);
    format!("{} {} {schema};", declaration.call, declaration.is_required)
}
