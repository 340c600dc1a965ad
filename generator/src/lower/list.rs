//! The GET with which `terraform query` finds a resource's objects.

use super::{Inputs, behaviour, data_source};
use crate::discover::{Family, Op, bodies, find_operation};
use crate::facts::config::DataSourceConfig;
use crate::openapi::normalise::Segment;
use crate::spec::{Flag, List, Names, Operation, Place, Resource, Source};

/// None unless every part of an object's identity is an argument of the list or is in its items.
pub fn lower<'d>(inputs: Inputs<'d>, family: &Family<'d>, resource: &Resource) -> Option<List> {
    let steps = ["resources", &family.name, "list"];
    match family.config.and_then(|config| config.list.as_deref()) {
        Some("none") => None,
        Some(text) => of(
            inputs,
            family,
            resource,
            find_operation(inputs.api, inputs.file, &steps, text)?,
        )
        .or_else(|| {
            inputs.file.reject(
                &steps,
                format!(
                    "`{text}` is no list whose items show what identifies a {}",
                    family.name
                ),
                "name another, or `none`",
            );
            None
        }),
        None => {
            let item = family.item().filter(|_| !resource.key.is_empty())?;
            let keys = [
                Some(item.route.parent_key()),
                family.create.map(|create| create.route.key()),
            ];
            let gets = keys
                .into_iter()
                .flatten()
                .filter_map(|key| inputs.api.get_at(&key));
            family
                .read
                .filter(|_| family.search)
                .into_iter()
                .chain(gets)
                .find_map(|read| of(inputs, family, resource, read))
        }
    }
}

fn of<'d>(
    inputs: Inputs<'d>,
    family: &Family<'d>,
    resource: &Resource,
    read: Op<'d>,
) -> Option<List> {
    let body = bodies::list(inputs.api, read)?;
    let item = body.inside(inputs.api, "0")?;
    let config = family.config.cloned().unwrap_or_default();
    let paging = behaviour::paging(inputs, read, config.paging.as_ref());
    let config = DataSourceConfig {
        query: config.query,
        headers: config.headers,
        ..DataSourceConfig::default()
    };
    let (arguments, mut call) = data_source::arguments(inputs, read, &config, &paging);
    call.always_listed = bodies::is_required(inputs.api, read, &body.envelope);
    (call.response_envelope, call.paging) = (body.envelope, Some(paging));

    let counterparts = [
        (family.read, &resource.read),
        (family.delete, &resource.delete),
        (family.create, &resource.create),
    ];
    let carried = call.parameters.iter().filter_map(|parameter| {
        let Source::Attribute(argument) = &parameter.source else {
            return None;
        };
        let attribute = counterparts.iter().find_map(|(written, lowered)| {
            let name = match (
                parameter.place,
                read.route.position(&parameter.name),
                (*written)?,
            ) {
                (Place::Path, Some(at), other)
                    if other.route.key_of(at + 1) == read.route.key_of(at + 1) =>
                {
                    match other.route.0.get(at)? {
                        Segment::Parameter(name) => name,
                        Segment::Literal(_) => return None,
                    }
                }
                _ => &parameter.name,
            };
            source_of(lowered.as_ref()?, name)
        });
        Some((
            argument.first()?.clone(),
            attribute.filter(|names| resource.import_id.contains(names))?,
        ))
    });
    let list = List {
        carries: carried.collect(),
        arguments,
        read: call,
    };

    let shown = inputs.api.all_properties(&item.schema);
    let is_known = |names: &Names| {
        let top = resource
            .attributes
            .iter()
            .find(|attribute| Some(&attribute.name) == names.first());
        let is_shown = top.is_some_and(|top| {
            shown.contains_key(top.read_as.first().map_or(top.wire_name(), String::as_str))
                && !top.has(Flag::Sensitive)
        });
        is_shown
            || list.carries.values().any(|own| own == names)
            || *names == resource.key && item.schema.is_scalar()
    };
    (!resource.import_id.is_empty() && resource.import_id.iter().all(is_known)).then_some(list)
}

fn source_of(operation: &Operation, parameter: &str) -> Option<Names> {
    match &operation
        .parameters
        .iter()
        .find(|own| own.name == parameter)?
        .source
    {
        Source::Attribute(names) => Some(names.clone()),
        _ => None,
    }
}
