//! How a resource is updated, awaited and found to be gone, and its calls beyond the usual four.

use super::attributes::{self, Sides};
use super::binding::Binding;
use super::resource::{operation_of, set_request};
use super::views::{self, Views};
use super::{Inputs, dotted};
use crate::base::names::squash;
use crate::discover::bodies::{self, Body};
use crate::discover::{self, Family, Op, find_operation};
use crate::facts::config::{JobConfig, PagingConfig, ResourceConfig, StatusConfig};
use crate::spec::{
    self, Encoding, Extra, Flag, Gone, Job, Mode, Paging, Place, Resource, Source, Status,
    UpdateStyle, plain_text,
};

pub fn lower<'d>(
    inputs: Inputs<'d>,
    family: &Family<'d>,
    views: &Views<'d>,
    config: &ResourceConfig,
    resource: &mut Resource,
) {
    if let Some(update) = &mut resource.update {
        update.encoding = config.update_encoding.or(update.encoding);
        let body = views.update.as_ref();
        update.undeclared = body.and_then(|body| attributes::undeclared(&body.schema));
        if let Some(name) = &config.update_mask {
            update
                .parameters
                .retain(|parameter| parameter.name != *name);
            update.parameters.push(spec::Parameter {
                name: name.clone(),
                place: Place::Query,
                source: Source::UpdateMask,
                separator: None,
            });
        }
        let has_mask = update
            .parameters
            .iter()
            .any(|parameter| parameter.source == Source::UpdateMask);
        let has_required = views
            .update
            .as_ref()
            .and_then(|body| body.schema.object())
            .is_some_and(|object| !object.required.is_empty());
        resource.update_style =
            config
                .update_style
                .unwrap_or(match (&*update.method, update.encoding) {
                    _ if has_mask => UpdateStyle::Changed,
                    (_, Some(Encoding::JsonPatch)) => UpdateStyle::Changed,
                    ("PUT", _) => UpdateStyle::Full,
                    ("POST", Some(Encoding::Json)) if has_required => UpdateStyle::Full,
                    _ => UpdateStyle::Configured,
                });
        // A required property is in every update, and with this style nothing else puts it there.
        let required = views
            .update
            .iter()
            .filter_map(|body| body.schema.object())
            .flat_map(|object| &object.required);
        for name in required.filter(|_| {
            resource.update_style == UpdateStyle::Changed
                && update.encoding != Some(Encoding::JsonPatch)
        }) {
            resource
                .attributes
                .iter_mut()
                .filter(|a| a.wire_name() == name && a.mode != Mode::Computed)
                .for_each(|a| a.set(Flag::AlwaysSent, true));
        }
    }
    let gone = &config.gone;
    let fields = gone.fields.iter().map(|(path, value)| Gone::Field {
        at: dotted(path),
        is: plain_text(value),
    });
    resource.gone = gone
        .statuses
        .iter()
        .copied()
        .map(Gone::Status)
        .chain(gone.empty.then_some(Gone::Empty))
        .chain(fields)
        .chain(gone.message.clone().map(Gone::Message))
        .collect();
    resource.job = match &config.job {
        Some(job) => configured_job(inputs, ["resources", &family.name], job),
        None => family
            .operations()
            .find_map(|operation| evident_job(inputs, views, operation)),
    };
    resource.wait = config.wait.as_ref().map(status);
    resource.wait_until_gone = config.wait_until_gone;
    resource.lock.clone_from(&config.lock);
    resource.version = config.version.unwrap_or(0);
    resource.moved_from.clone_from(&config.moved_from);
}

pub fn configured_job(inputs: Inputs, [section, name]: [&str; 2], job: &JobConfig) -> Option<Job> {
    let read = find_operation(
        inputs.api,
        inputs.file,
        &[section, name, "job", "read"],
        &job.read,
    )?;
    Some(Job {
        path: read.path.to_owned(),
        id: dotted(job.id.as_deref().unwrap_or("id")),
        always: true,
        status: job.status.as_ref().map(status),
    })
}

fn status(config: &StatusConfig) -> Status {
    let texts = |values: &[serde_json::Value]| values.iter().map(plain_text).collect();
    Status {
        at: dotted(&config.at),
        done: texts(&config.done),
        failed: texts(&config.failed),
    }
}

/// The job that a write names by id, if the document has a GET for such jobs.
pub fn evident_job<'d>(inputs: Inputs<'d>, views: &Views<'d>, write: Op<'d>) -> Option<Job> {
    const WORDS: [&str; 4] = ["job", "task", "operation", "action"];
    let api = inputs.api;
    let body = bodies::object(api, write).filter(|_| write.method != "GET")?;
    let properties = api.all_properties(&body.schema);
    let by_name = properties.keys().find_map(|name| {
        Some((
            *name,
            WORDS
                .into_iter()
                .find(|word| squash(name) == format!("{word}id"))?,
        ))
    });
    let by_name = by_name.filter(|_| write.answers("202"));
    let is_job = views::is_job(api, write, &body) && views.written(api, write).is_none();
    let id = by_name.map(|(name, _)| name).or_else(|| {
        ["id", "uuid", "name"]
            .into_iter()
            .find(|name| is_job && properties.contains_key(name))
    })?;
    let gets = api.operations.iter().filter(|get| {
        get.method == "GET"
            && get.route.parameter_count() == 1
            && get.route.own_parameter().is_some()
    });
    let is_named = |get: &Op<'d>| {
        WORDS.iter().any(|word| {
            by_name.is_none_or(|(_, own)| own == *word)
                && squash(get.route.last_literal()).contains(word)
        })
    };
    let is_same = |get: &Op<'d>| {
        bodies::object(api, get).is_some_and(|other| other.schema.identity == body.schema.identity)
    };
    let read = gets.filter(is_named).min_by_key(|get| !is_same(get))?;
    Some(Job {
        path: read.path.to_owned(),
        id: [&body.envelope[..], &[id.to_owned()]].concat(),
        always: !write.answers("202"),
        status: None,
    })
}

pub fn paging<'d>(inputs: Inputs<'d>, list: Op<'d>, config: Option<&PagingConfig>) -> Paging {
    let Some(config) = config.cloned() else {
        return discover::paging::infer(inputs.api, list);
    };
    match config {
        PagingConfig {
            next_url: Some(path),
            ..
        } => Paging::NextUrl(dotted(&path)),
        PagingConfig {
            cursor: Some(parameter),
            next_cursor: Some(path),
            ..
        } => Paging::Cursor {
            parameter,
            next: dotted(&path),
        },
        PagingConfig {
            cursor: Some(parameter),
            ..
        } => Paging::After {
            parameter,
            property: "id".into(),
        },
        PagingConfig {
            page: Some(parameter),
            ..
        } => Paging::Page { parameter },
        PagingConfig {
            offset: Some(parameter),
            ..
        } => Paging::Offset { parameter },
        _ => Paging::LinkHeader,
    }
}

/// One entry of `extra_calls`, with the attributes that it carries.
pub struct ExtraCall<'d> {
    write: Option<(Op<'d>, Option<Body<'d>>)>,
    read: Option<(Op<'d>, Option<Body<'d>>)>,
    attributes: Vec<String>,
    /// The bodies are the value of the one attribute, inside their envelopes.
    is_bare: bool,
}

/// Adds the attributes of the configured extra calls to `resource`.
pub fn extra_calls<'d>(
    inputs: Inputs<'d>,
    family: &Family<'d>,
    resource: &mut Resource,
) -> Vec<ExtraCall<'d>> {
    let api = inputs.api;
    let mut calls = Vec::new();
    for (index, config) in family
        .config
        .iter()
        .flat_map(|config| &config.extra_calls)
        .enumerate()
    {
        let steps = |key| {
            [
                "resources",
                &family.name,
                "extra_calls",
                &index.to_string(),
                key,
            ]
            .map(str::to_owned)
        };
        let find = |key, text: &Option<String>| {
            find_operation(
                api,
                inputs.file,
                &steps(key).each_ref().map(String::as_str),
                text.as_ref()?,
            )
        };
        // With one attribute named, a body of one property is only an envelope around it.
        let narrow = |body: Body<'d>| match (&config.attribute, api.all_properties(&body.schema)) {
            (Some(name), properties) => properties
                .keys()
                .find(|own| properties.len() == 1 || squash(own) == squash(name))
                .and_then(|own| body.inside(api, own))
                .unwrap_or(body),
            (None, _) => body,
        };
        let write = find("write", &config.write)
            .map(|write| (write, Body::whole(api, write.request.as_ref()).map(narrow)));
        let read =
            find("read", &config.read).map(|read| (read, bodies::object(api, read).map(narrow)));
        let [sent, shown] =
            [&write, &read].map(|call| Some(call.as_ref()?.1.as_ref()?.schema.clone()));
        let sides = Sides {
            create: sent.clone(),
            update: sent,
            read: shown,
            written: None,
        };
        let carried = match &config.attribute {
            Some(name) => vec![attributes::of_value(inputs, name, &sides)],
            None => attributes::of_object(inputs, &resource.name, &sides).0,
        };
        if carried.is_empty() {
            inputs.file.reject(
                &steps("write").each_ref().map(String::as_str),
                "these calls have no properties",
                "give `write` or `read`, and `attribute` if the body is a bare value",
            );
        }
        let mut names = Vec::new();
        for mut attribute in carried {
            let existing = resource
                .attributes
                .iter()
                .position(|other| other.name == attribute.name);
            if existing.is_some() && attribute.mode == Mode::Computed {
                continue;
            }
            let in_create = existing.is_some_and(|index| {
                resource.attributes[index].mode != Mode::Computed
                    && !resource.attributes[index].has(Flag::NotInCreate)
            });
            if attribute.mode != Mode::Computed {
                attribute.set(Flag::AlwaysSent, attribute.mode == Mode::Required);
                attribute.mode = existing
                    .filter(|_| in_create)
                    .map_or(Mode::Optional, |index| resource.attributes[index].mode);
                attribute.set(Flag::NotInCreate, !in_create);
                attribute.flags.insert(Flag::NotInUpdate);
            }
            attribute.set(
                Flag::Unread,
                read.is_none()
                    && existing.is_none_or(|index| resource.attributes[index].has(Flag::Unread)),
            );
            names.push(attribute.name.clone());
            match existing {
                Some(index) => resource.attributes[index] = attribute,
                None => resource.attributes.push(attribute),
            }
        }
        calls.push(ExtraCall {
            write,
            read,
            attributes: names,
            is_bare: config.attribute.is_some(),
        });
    }
    calls
}

impl<'d> ExtraCall<'d> {
    pub fn operations(&self) -> impl Iterator<Item = Op<'d>> {
        self.write
            .iter()
            .chain(&self.read)
            .map(|(operation, _)| *operation)
    }

    pub fn lower(&self, binding: &Binding, config: &ResourceConfig) -> Extra {
        let only = self.attributes.first().filter(|_| self.is_bare).cloned();
        let call = |operation| operation_of(operation, binding, [&config.query, &config.headers]);
        let write = self.write.as_ref().map(|(operation, body)| {
            let mut call = spec::Operation {
                sends_only: only.clone(),
                returns_other: true,
                ..call(operation)
            };
            body.iter()
                .for_each(|body| set_request(&mut call, operation, body));
            call
        });
        let read = self.read.as_ref().map(|(operation, body)| spec::Operation {
            returns_only: only.clone(),
            response_envelope: body
                .as_ref()
                .map(|body| body.envelope.clone())
                .unwrap_or_default(),
            ..call(operation)
        });
        Extra {
            attributes: self.attributes.clone(),
            write,
            read,
        }
    }
}
