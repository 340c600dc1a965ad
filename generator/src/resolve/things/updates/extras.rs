//! A resource's calls beyond the usual four, each for some of its attributes.

use super::carrying::{self, Carrying};
use super::placing;
use crate::base::words::is_same_name;
use crate::facts::config::{ExtraConfig, ResourceConfig};
use crate::infer::body::Body;
use crate::infer::family::{Family, Op};
use crate::infer::fields::field::{self, Field, Use};
use crate::infer::prose::{sentences_of, tells_of_erasing};
use crate::infer::{changes, envelopes, objects};
use crate::resolve::attributes::inherited::StatedEnvelope;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::decision::as_published;
use crate::resolve::resolver::inputs::{Fault, Inputs};
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::paths::{dotted, locate, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::resolve::things::parameters::binding::Labelled;
use crate::resolve::things::parameters::requests::{Binding, set_body};
use crate::spec::{Extra, Flag, Mode, Names, Resource, Type};

pub enum ExtraCall<'d> {
    Described(Described<'d>),
    Carrying(Box<Carrying<'d>>),
}

/// Calls whose own bodies describe their attributes.
pub struct Described<'d> {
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
    family: &Family<'d>,
    stated_envelope: Option<&StatedEnvelope>,
    fields: &mut Vec<Field<'d>>,
) -> Vec<ExtraCall<'d>> {
    let inputs = stated.resolver.inputs;
    let check = |configs: &Vec<ExtraConfig>| {
        configs.iter().try_for_each(|config| {
            let mut texts = config.write.iter().chain(&config.read);
            texts.try_for_each(|text| inputs.check_operation(text))?;
            carrying::check(config)
        })
    };
    let question = || {
        stated.about("extra_calls", |config| {
            Some(config.extra_calls.clone()).filter(|all| !all.is_empty())
        })
    };
    let configured = question().check(check).or(None);
    let mut calls = Vec::new();
    for (index, config) in configured
        .iter()
        .flat_map(|decided| &decided.value)
        .enumerate()
    {
        match make(stated.resolver, config, stated_envelope, fields) {
            Ok(call) => calls.push(call),
            Err(fault) => {
                (stated.resolver).reject(&["extra_calls", &index.to_string(), "write"], fault)
            }
        }
    }
    if inputs.is_hashicorp() {
        return calls;
    }

    let settled = settled(stated, &calls, fields);
    let found = changes::propose(&inputs.inference, family, fields, settled);
    let mut found: Vec<_> = (found.iter())
        .map(|proposal| {
            proposal.with(wrapped(
                inputs,
                carrying::stated(&proposal.value),
                stated_envelope,
            ))
        })
        .collect();
    for proposal in &found {
        calls.extend(make(stated.resolver, &proposal.value, stated_envelope, fields).ok());
    }
    let settled = self::settled(stated, &calls, fields);
    for config in lost_calls(stated, &settled, fields) {
        match make(stated.resolver, &config, stated_envelope, fields) {
            Ok(call) => calls.push(call),
            Err(_) => {
                stated.resolver.leave_baseline();
                continue;
            }
        }
        found.push(as_published(config));
    }
    if let Some(first) = found.first().filter(|_| configured.is_none()) {
        let all = found.iter().map(|proposal| proposal.value.clone());
        question().or(Some(first.with(all.collect())));
    }
    // One line holds all the calls, and each has a rule of its own.
    for call in &found {
        for name in placing::field_names(&placing::read(&call.value.carries)) {
            stated.remark(&format!("call_for_{name}"), call.with(&call.value.write));
        }
    }
    calls
}

/// The published calls for attributes that nothing would otherwise update.
fn lost_calls(
    stated: &Stated<ResourceConfig>,
    settled: &[String],
    fields: &mut [Field],
) -> Vec<ExtraConfig> {
    let (resolver, mut lost) = (stated.resolver, Vec::new());
    let Some(baseline) = resolver.intact_baseline() else {
        return lost;
    };
    for call in baseline
        .entry
        .calls
        .iter()
        .filter(|call| call.role == "extra_write")
    {
        let write = resolver.inputs.operation(&call.operation.to_string());
        let Some((write, mut config)) = write.zip(carrying::published(baseline, call, fields))
        else {
            baseline.leave();
            continue;
        };
        config.carries.retain(|path, _| {
            let field = field::at(fields, &dotted(path)[..1]);
            field.is_none_or(|field| field.sides.update.is_none() && !settled.contains(&field.name))
        });
        if sentences_of(write).any(tells_of_erasing) {
            for path in config.carries.keys() {
                field::mark(fields, &dotted(path)[..1], Use::ErasesData);
            }
        } else if !config.carries.is_empty() {
            resolver.hold_back(format!("no longer calling `{write}`"));
            lost.push(config);
        }
    }
    lost
}

/// An envelope that the document leaves out is around an extra call's response too.
fn wrapped(
    inputs: &Inputs,
    mut config: ExtraConfig,
    stated_envelope: Option<&StatedEnvelope>,
) -> ExtraConfig {
    let read = config.read.as_ref().and_then(|text| inputs.operation(text));
    if let Some((read, stated_envelope)) =
        read.zip(stated_envelope.filter(|envelope| envelope.is_undocumented))
    {
        let whole = Body::response(inputs.api, read).unwrap_or_default();
        if whole.at(inputs.api, &stated_envelope.envelope).is_none() {
            let outer = whole.within(stated_envelope.envelope.clone()).way();
            let inner = dotted(config.read_at.as_deref().unwrap_or_default());
            config.read_at = Some(spelled(&[outer, inner].concat()));
        }
    }
    config
}

/// The fields of which it is stated how they change.
fn settled(stated: &Stated<ResourceConfig>, calls: &[ExtraCall], fields: &[Field]) -> Names {
    let carried = calls.iter().flat_map(|call| match call {
        ExtraCall::Described(call) => call.fields.clone(),
        ExtraCall::Carrying(call) => placing::field_names(&call.carries),
    });
    let attributes = stated
        .layers
        .iter()
        .flat_map(|layer| &layer.says.attributes);
    let decided = attributes.filter(|(_, says)| {
        says.forces_replacement.is_some()
            || says.in_update == Some(true)
            || says.mode == Some(Mode::Computed)
    });
    let decided = decided.filter_map(|(path, _)| match &locate(fields, &dotted(path)).ok()?[..] {
        [name] => Some(name.clone()),
        _ => None,
    });
    carried.chain(decided).collect()
}

fn make<'d>(
    resolver: &Resolver<'_, 'd>,
    config: &ExtraConfig,
    stated_envelope: Option<&StatedEnvelope>,
    fields: &mut Vec<Field<'d>>,
) -> Result<ExtraCall<'d>, Fault> {
    let inputs = resolver.inputs;
    let mut call = with_bodies(inputs, config, stated_envelope);
    if let Some((write, _)) = call.write.as_ref().filter(|_| !config.carries.is_empty()) {
        let call = carrying::apply(inputs, write, config, fields)?;
        return Ok(ExtraCall::Carrying(call.into()));
    }
    let schemas =
        [&call.write, &call.read].map(|found| Some(found.as_ref()?.1.as_ref()?.schema.clone()));
    let bare = config.attribute.as_deref();
    let carried = objects::of_extra_call(&inputs.inference, resolver.name, bare, schemas);
    Fault::unless(
        !carried.is_empty(),
        "these operations have no properties",
        "give `write` or `read`, and `attribute` if the body is a bare value",
    )?;
    for field in carried {
        let name = field.name.clone();
        if objects::carry(&inputs.inference, fields, field, call.read.is_some()) {
            call.fields.push(name);
        }
    }
    Ok(ExtraCall::Described(call))
}

fn with_bodies<'d>(
    inputs: &Inputs<'d>,
    config: &ExtraConfig,
    stated_envelope: Option<&StatedEnvelope>,
) -> Described<'d> {
    let api = inputs.api;
    // With one attribute named, a body of one property is only an envelope around it.
    let narrow = |body: Body<'d>| {
        let properties = api.all_properties(&body.schema);
        let inner = config.attribute.as_ref().and_then(|name| {
            let is_it = |text: &&&str| properties.len() == 1 || is_same_name(text, name);
            body.property(api, properties.keys().find(is_it)?)
        });
        inner.unwrap_or(body)
    };
    let shown = |read: Op<'d>| {
        let proposed = envelopes::object(&inputs.inference, read)?.value;
        let inherited = stated_envelope.and_then(|envelope| envelope.payload(api, read, &proposed));
        Some(inherited.unwrap_or(proposed))
    };
    let [write, read] = [&config.write, &config.read].map(|text| inputs.operation(text.as_ref()?));
    Described {
        write: write.map(|write| (write, Body::request(api, write).map(narrow))),
        read: read.map(|read| (read, shown(read).map(narrow))),
        fields: Vec::new(),
        is_bare: config.attribute.is_some(),
    }
}

pub fn operations<'d>(calls: &[ExtraCall<'d>]) -> Vec<Labelled<'d>> {
    let each = |(index, call): (usize, &ExtraCall<'d>)| {
        let [write, read] = match call {
            ExtraCall::Described(call) => {
                [&call.write, &call.read].map(|found| Some(found.as_ref()?.0))
            }
            ExtraCall::Carrying(call) => [Some(call.write), call.read],
        };
        let roles = [("write", write), ("read", read)];
        roles.map(|(role, found)| Some((format!("extra_calls.{index}.{role}"), found?)))
    };
    calls.iter().enumerate().flat_map(each).flatten().collect()
}

/// Marks each switch that its calls turn only one way.
pub fn mark_one_way(resource: &mut Resource) {
    for attribute in &mut resource.attributes {
        let extras = resource.extras.iter();
        let writes = extras.filter(|extra| extra.attributes.contains(&attribute.name));
        let writes: Vec<_> = writes.filter_map(|extra| extra.write.as_ref()).collect();
        if let [only] = writes[..]
            && attribute.r#type == Type::Bool
            && attribute.has(Flag::NotInUpdate)
        {
            attribute.only_to = only.sets.clone().filter(|json| json != "null");
        }
    }
}

impl<'d> ExtraCall<'d> {
    pub fn bind_query(&self, binding: &mut Binding<'d>) {
        if let Self::Carrying(call) = self {
            call.bind_query(binding);
        }
    }

    pub fn finish(&self, binding: &Binding<'d>, outcome: &Outcome) -> Option<Extra> {
        match self {
            Self::Described(call) => Some(call.finish(binding, outcome)),
            Self::Carrying(call) => call.finish(binding, outcome),
        }
    }
}

impl<'d> Described<'d> {
    fn finish(&self, binding: &Binding<'d>, outcome: &Outcome) -> Extra {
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
