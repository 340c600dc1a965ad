//! A resource's calls beyond the usual four, each for some of its attributes.

use super::binding::Labelled;
use super::requests::{Binding, set_body};
use crate::base::words::is_same_name;
use crate::facts::config::{ExtraConfig, ResourceConfig};
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::fields::field::Field;
use crate::infer::{envelopes, objects};
use crate::resolve::attributes::legacy::Wrapping;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::inputs::{Fault, Inputs};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Extra, Names};

pub struct ExtraCall<'d> {
    write: Option<(Op<'d>, Option<Body<'d>>)>,
    read: Option<(Op<'d>, Option<Body<'d>>)>,
    /// The names of the fields that it carries.
    fields: Names,
    /// The bodies are the value of the one field, inside their envelopes.
    is_bare: bool,
}

/// Decides the calls, and adds the fields that they carry.
pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    wrapping: Option<&Wrapping>,
    fields: &mut Vec<Field<'d>>,
) -> Vec<ExtraCall<'d>> {
    let resolver = stated.resolver;
    let inputs = resolver.inputs;
    let check = |configs: &&Vec<ExtraConfig>| {
        let texts = configs
            .iter()
            .flat_map(|own| own.write.iter().chain(&own.read));
        texts
            .into_iter()
            .try_for_each(|text| inputs.check_operation(text))
    };
    let configs = stated
        .about("extra_calls", |config| {
            Some(&config.extra_calls).filter(|all| !all.is_empty())
        })
        .check(check)
        .or(None);
    let mut calls = Vec::new();
    for (index, config) in configs.iter().flat_map(|own| own.value).enumerate() {
        let mut call = with_bodies(inputs, config, wrapping);
        let schemas =
            [&call.write, &call.read].map(|own| Some(own.as_ref()?.1.as_ref()?.schema.clone()));
        let bare = config.attribute.as_deref();
        let carried = objects::of_extra_call(&inputs.inference, resolver.name, bare, schemas);
        if carried.is_empty() {
            let remedy = "give `write` or `read`, and `attribute` if the body is a bare value";
            let fault = Fault::new("these calls have no properties", remedy);
            resolver.reject(&["extra_calls", &index.to_string(), "write"], fault);
        }
        for field in carried {
            let name = field.name.clone();
            if objects::carry(&inputs.inference, fields, field, call.read.is_some()) {
                call.fields.push(name);
            }
        }
        calls.push(call);
    }
    calls
}

fn with_bodies<'d>(
    inputs: &Inputs<'d>,
    config: &ExtraConfig,
    wrapping: Option<&Wrapping>,
) -> ExtraCall<'d> {
    let api = inputs.api;
    // With one attribute named, a body of one property is only an envelope around it.
    let narrow = |body: Body<'d>| {
        let properties = api.all_properties(&body.schema);
        let inner = config.attribute.as_ref().and_then(|name| {
            let is_it = |own: &&&str| properties.len() == 1 || is_same_name(own, name);
            body.property(api, properties.keys().find(is_it)?)
        });
        inner.unwrap_or(body)
    };
    let shown = |read: Op<'d>| {
        let proposed = envelopes::object(&inputs.inference, read)?.value;
        let inherited = wrapping.and_then(|own| own.payload(api, read, &proposed));
        Some(inherited.unwrap_or(proposed))
    };
    let [write, read] = [&config.write, &config.read].map(|text| inputs.operation(text.as_ref()?));
    ExtraCall {
        write: write.map(|write| (write, Body::request(api, write).map(narrow))),
        read: read.map(|read| (read, shown(read).map(narrow))),
        fields: Vec::new(),
        is_bare: config.attribute.is_some(),
    }
}

pub fn operations<'d>(calls: &[ExtraCall<'d>]) -> Vec<Labelled<'d>> {
    let each = |(index, call): (usize, &ExtraCall<'d>)| {
        let roles = [("write", &call.write), ("read", &call.read)];
        roles.map(|(role, own)| Some((format!("extra_calls.{index}.{role}"), own.as_ref()?.0)))
    };
    calls.iter().enumerate().flat_map(each).flatten().collect()
}

impl<'d> ExtraCall<'d> {
    pub fn finish(&self, binding: &Binding<'d>, outcome: &Outcome) -> Extra {
        let attributes = outcome.names(&self.fields);
        let only = attributes.first().filter(|_| self.is_bare).cloned();
        let write = self.write.as_ref().map(|(operation, body)| {
            let mut call = binding.call(operation, outcome);
            (call.sends_only, call.returns_other) = (only.clone(), true);
            if let Some(body) = body {
                set_body(&mut call, operation, body, outcome);
            }
            call
        });
        let read = self.read.as_ref().map(|(operation, body)| {
            let mut call = binding.call(operation, outcome);
            call.returns_only = only.clone();
            call.response_envelope = body.as_ref().map(Body::way).unwrap_or_default();
            call
        });
        Extra {
            attributes,
            write,
            read,
        }
    }
}
