//! One data source: its parameters as arguments, and its response as outputs.

use super::attributes::{self, Sides};
use super::binding::{self, Binder, Binding};
use super::key::{self, Sought};
use super::resource::operation_of;
use super::{Inputs, behaviour, evident, overrides, views};
use crate::base::names;
use crate::discover::bodies::{self, Body};
use crate::discover::{Lookup, Op, paging};
use crate::facts::config::DataSourceConfig;
use crate::openapi::normalise::Form;
use crate::spec::{Attribute, DataSource, Flag, Mode, Operation, Paging, Place, Source, Type};

pub fn lower<'d>(inputs: Inputs<'d>, lookup: &Lookup<'d>) -> DataSource {
    let (api, read, unconfigured) = (inputs.api, lookup.read, DataSourceConfig::default());
    let config = lookup.config.unwrap_or(&unconfigured);
    let whole = Body::whole(api, read.response.as_ref());
    let is_hashicorp = inputs.file.config.hashicorp.is_some();
    let body = match (&config.response_envelope, whole) {
        (Some(path), Some(whole)) => Some(views::at(
            inputs,
            &["data_sources", &lookup.name, "response_envelope"],
            whole,
            path,
        )),
        (None, whole) if is_hashicorp => whole,
        _ if lookup.is_list => bodies::list(api, read),
        _ => bodies::object(api, read),
    };
    let body = body.unwrap_or(Body {
        envelope: Vec::new(),
        schema: Default::default(),
    });
    let is_list = matches!(body.schema.form, Form::Array(_));
    let sides = Sides {
        read: Some(body.schema.clone()),
        ..Sides::default()
    };
    let only = body.schema.object().is_none().then_some(match is_list {
        true if is_hashicorp => &*lookup.name,
        true => "items",
        false => "value",
    });
    let mut attributes = match only {
        Some(name) => vec![attributes::of_value(inputs, name, &sides)],
        None => attributes::of_object(inputs, &lookup.name, &sides).0,
    };
    if let (true, [whole]) = (is_list, &mut attributes[..]) {
        if let (true, Type::List(element)) = (is_hashicorp, &whole.r#type) {
            whole.r#type = Type::Set(element.clone());
        }
        // Elements are named after the data source, not after `items`.
        let noun = names::singular(&lookup.name);
        whole
            .children_mut()
            .into_iter()
            .flatten()
            .filter(|a| {
                a.r#type == Type::String && a.name == "value" && evident::is_secret(&a.name, &noun)
            })
            .for_each(|a| a.set(Flag::Sensitive, true));
    }
    let only = only.and_then(|_| Some(attributes.first()?.name.clone()));

    let paging = is_list.then(|| behaviour::paging(inputs, read, config.paging.as_ref()));
    let mut binder = Binder {
        inputs,
        attributes: &mut attributes,
        binding: Binding::default(),
    };
    bind(
        &mut binder,
        lookup,
        config,
        paging.as_ref(),
        only.as_deref(),
    );
    let mut call = operation_of(read, &binder.binding, [&config.query, &config.headers]);
    call.always_listed = is_list && bodies::is_required(api, read, &body.envelope);
    (call.response_envelope, call.returns_only, call.paging) = (body.envelope, only, paging);
    attributes.iter_mut().for_each(drop_write_flags);

    let summary = [read.summary, read.description]
        .into_iter()
        .find(|text| !text.is_empty());
    let mut source = DataSource {
        name: lookup.name.clone(),
        attributes,
        description: evident::description(
            config
                .description
                .as_deref()
                .or(summary)
                .unwrap_or_default(),
        ),
        deprecated: read.deprecated,
        hooks: false,
        read: Some(call),
    };
    overrides::apply_to_data_source(inputs.file, config, &mut source);
    source
}

/// A list's parameters alone, and the call that takes them.
pub fn arguments<'d>(
    inputs: Inputs<'d>,
    read: Op<'d>,
    config: &DataSourceConfig,
    paging: &Paging,
) -> (Vec<Attribute>, Operation) {
    let (mut attributes, lookup) = (
        Vec::new(),
        Lookup {
            name: String::new(),
            read,
            is_list: true,
            config: None,
        },
    );
    let mut binder = Binder {
        inputs,
        attributes: &mut attributes,
        binding: Binding::default(),
    };
    bind(&mut binder, &lookup, config, Some(paging), Some(""));
    let call = operation_of(read, &binder.binding, [&config.query, &config.headers]);
    attributes.iter_mut().for_each(drop_write_flags);
    (attributes, call)
}

fn drop_write_flags(attribute: &mut Attribute) {
    attribute
        .flags
        .retain(|flag| matches!(flag, Flag::Variant | Flag::Sensitive | Flag::Parameter));
}

fn bind<'d>(
    binder: &mut Binder<'_, 'd>,
    lookup: &Lookup<'d>,
    config: &DataSourceConfig,
    paging: Option<&Paging>,
    only: Option<&str>,
) {
    let (inputs, read) = (binder.inputs, lookup.read);
    for name in config.parameters.keys().filter(|name| {
        read.parameters
            .iter()
            .all(|parameter| parameter.name != *name)
    }) {
        let remedy = crate::base::problem::suggest(
            name,
            read.parameters.iter().map(|parameter| parameter.name),
            "remove this line",
        );
        inputs.file.reject(
            &["data_sources", &lookup.name, "parameters", name],
            format!("{read} has no parameter `{name}`"),
            remedy,
        );
    }
    for parameter in &read.parameters {
        if binding::is_handled_elsewhere(inputs, Some([&config.query, &config.headers]), parameter)
            && parameter.place != Place::Path
        {
            continue;
        }
        let is_paging = parameter.place == Place::Query
            && paging.is_some_and(|paging| {
                paging.parameter() == Some(parameter.name)
                    || paging::is_paging_parameter(parameter.name)
            });
        let constant = if is_paging {
            binding::paging_constant(inputs.api, parameter)
        } else {
            binding::constant(inputs.api, parameter)
        };
        if let Some(constant) = constant {
            binder.binding.set(read, parameter, constant);
            continue;
        }
        if is_paging || !parameter.required && parameter.place != Place::Query {
            continue;
        }
        let is_own = parameter.place == Place::Path
            && read.route.own_parameter() == Some(parameter.name)
            && only.is_none();
        let form = &inputs.api.schema(&parameter.schema).form;
        let sought = Sought {
            parameter: parameter.name,
            noun: read.route.last_literal(),
            form,
            is_scoped: false,
            is_chosen: false,
        };
        let held = key::find(binder.attributes, &sought)
            .filter(|(names, _)| is_own && names.len() == 1)
            .map(|(mut names, _)| names.remove(0));
        let configured = config
            .parameters
            .get(parameter.name)
            .map(|name| names::attribute(name));
        let mut name = configured
            .or(held)
            .unwrap_or_else(|| binding::parameter_name(read, parameter));
        // Two parameters may come to one name, and a filter may be named like the result.
        let is_taken = |name: &str| {
            Some(name) == only
                || binder
                    .attributes
                    .iter()
                    .any(|a| a.name == name && a.mode != Mode::Computed)
        };
        while is_taken(&name) {
            name.push_str("_filter");
        }
        let is_output_too = binder
            .attributes
            .iter()
            .any(|attribute| attribute.name == name)
            && !parameter.required;
        let name = binder.argument(&name, parameter, parameter.required, !is_output_too);
        binder
            .binding
            .set(read, parameter, Source::Attribute(vec![name]));
    }
}
