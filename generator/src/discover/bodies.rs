//! What a body holds once its envelope is taken off: an object, or a list of them.

use std::collections::HashSet;
use std::rc::Rc;

use super::Op;
use crate::base::names::{self, squash};
use crate::openapi::normalise::{Api, Content, Form, Schema};
use crate::spec::Names;

/// Squashed names that wrap a payload, and those that say something about the call beside it.
const WRAPPERS: [&str; 12] = [
    "data",
    "result",
    "results",
    "item",
    "items",
    "response",
    "payload",
    "value",
    "records",
    "content",
    "resources",
    "embedded",
];
const ASIDES: [&str; 20] = [
    "meta",
    "metadata",
    "links",
    "success",
    "errors",
    "error",
    "messages",
    "message",
    "status",
    "code",
    "ok",
    "requestid",
    "pagination",
    "included",
    "warnings",
    "time",
    "usage",
    "jsonapi",
    "resultinfo",
    "timestamp",
];
const PAGE_WORDS: [&str; 20] = [
    "total",
    "count",
    "page",
    "next",
    "prev",
    "cursor",
    "limit",
    "offset",
    "more",
    "link",
    "uri",
    "url",
    "start",
    "end",
    "size",
    "token",
    "paging",
    "kind",
    "apiversion",
    "object",
];

#[derive(Clone)]
pub struct Body<'d> {
    pub envelope: Names,
    pub schema: Rc<Schema<'d>>,
}

impl<'d> Body<'d> {
    /// A whole body. One that may be an object or something else is taken as the object.
    pub fn whole(api: &Api<'d>, content: Option<&Content<'d>>) -> Option<Self> {
        let mut schema = api.schema(&content.filter(|content| content.encoding.is_some())?.schema);
        if let Form::Mixed(alternatives) = &schema.form {
            let object = alternatives
                .iter()
                .map(|handle| api.schema(handle))
                .find(|member| member.object().is_some());
            schema = object.unwrap_or(schema);
        }
        Some(Self {
            envelope: Vec::new(),
            schema,
        })
    }

    /// The value under `name`, where `0` is an array's element.
    pub fn inside(&self, api: &Api<'d>, name: &str) -> Option<Self> {
        let handle = match &self.schema.form {
            Form::Array(items) if name == "0" => items.clone(),
            _ => api.all_properties(&self.schema).get(name)?.clone(),
        };
        Some(Self {
            envelope: [&self.envelope[..], &[name.to_owned()]].concat(),
            schema: api.schema(&handle),
        })
    }

    /// The squashed names of its properties.
    pub fn names(&self, api: &Api<'d>) -> HashSet<String> {
        api.all_properties(&self.schema)
            .keys()
            .map(|name| squash(name))
            .collect()
    }

    pub fn overlap(&self, api: &Api<'d>, others: &HashSet<String>) -> usize {
        self.names(api).intersection(others).count()
    }

    fn children(&self, api: &Api<'d>) -> Vec<(String, Self)> {
        let properties = self
            .schema
            .object()
            .filter(|object| object.variants.is_empty())
            .map(|object| object.properties.keys());
        properties
            .into_iter()
            .flatten()
            .filter_map(|name| Some((squash(name), self.inside(api, name)?)))
            .collect()
    }

    /// This body without an envelope that its names give away.
    pub fn unwrapped_by_name(self, api: &Api<'d>, noun: &str) -> Self {
        let children = self.children(api);
        let (asides, payloads): (Vec<_>, Vec<_>) = children
            .into_iter()
            .partition(|(name, _)| ASIDES.contains(&&**name));
        let [(name, inner)] = &payloads[..] else {
            return self;
        };
        let noun = squash(&names::singular(&names::snake(noun)));
        let is_noun = !noun.is_empty() && (name.ends_with(&noun) || noun.ends_with(name));
        let is_wrapper =
            WRAPPERS.contains(&&**name) || is_noun || asides.is_empty() && self.envelope.is_empty();
        let is_identified = asides
            .iter()
            .any(|(name, aside)| name == "metadata" && aside.names(api).contains("name"));
        match inner.schema.object() {
            Some(_) if is_wrapper && !is_identified && self.envelope.len() < 2 => {
                inner.clone().unwrapped_by_name(api, &noun)
            }
            _ => self,
        }
    }

    /// The part of this body that has most in common with `others`, if any has anything.
    pub fn unwrapped_to_match(&self, api: &Api<'d>, others: &HashSet<String>) -> Option<Self> {
        let step = |body: &Self| {
            let element = body
                .inside(api, "0")
                .filter(|_| matches!(body.schema.form, Form::Array(_)));
            let children = body.children(api).into_iter().map(|(_, child)| child);
            // A body with an id of its own is the object, however much a part of it looks like one.
            let has_id = body.names(api).contains("id") && body.overlap(api, others) > 0;
            children
                .filter(move |_| !has_id)
                .chain(element)
                .collect::<Vec<_>>()
        };
        let near = step(self);
        // An array counts only as the whole body: deeper down it is a list, and no envelope.
        let far = near
            .iter()
            .filter(|body| body.overlap(api, others) == 0)
            .flat_map(step);
        let far: Vec<_> = far
            .filter(|body| !body.envelope[self.envelope.len()..].contains(&"0".into()))
            .collect();

        let candidates = [self.clone()].into_iter().chain(near).chain(far);
        let scored = candidates
            .map(|body| (body.overlap(api, others), body))
            .filter(|(score, _)| *score > 0);
        scored
            .min_by_key(|(score, _)| std::cmp::Reverse(*score))
            .map(|(_, body)| body)
    }

    fn list_within(&self, api: &Api<'d>, noun: &str) -> Option<Self> {
        if matches!(self.schema.form, Form::Array(_)) {
            return Some(self.clone());
        }
        let children = self.children(api);
        let is_aside = |name: &str| {
            ASIDES.contains(&name) || PAGE_WORDS.iter().any(|word| name.contains(word))
        };
        let is_named =
            |name: &str| WRAPPERS.contains(&name) || name.ends_with(noun) || noun.ends_with(name);
        let mut payloads: Vec<_> = children
            .iter()
            .filter(|(name, _)| is_named(name) && !ASIDES.contains(&&**name) || !is_aside(name))
            .collect();
        payloads.sort_by_key(|(name, child)| {
            (
                !matches!(child.schema.form, Form::Array(_)),
                !is_named(name),
            )
        });
        let (name, inner) = payloads.first()?;
        let is_alone = payloads.len() == 1
            || is_named(name) && payloads.len() <= 3 && !self.names(api).contains("id");
        (is_alone && self.envelope.len() < 2).then(|| inner.list_within(api, noun))?
    }
}

/// The array in a response that is a list and not one object.
pub fn list<'d>(api: &Api<'d>, operation: Op<'d>) -> Option<Body<'d>> {
    let body = Body::whole(api, operation.response.as_ref())?;
    let found = body.list_within(api, &squash(operation.route.last_literal()))?;
    // Under an item's path, a property that happens to be an array is still the item's.
    let is_wrapped = found
        .envelope
        .first()
        .is_none_or(|name| WRAPPERS.contains(&&*squash(name)));
    (operation.route.own_parameter().is_none() || is_wrapped && is_paged(operation))
        .then_some(found)
}

/// Whether the document requires every step of this envelope in the response.
pub fn is_required<'d>(api: &Api<'d>, operation: Op<'d>, envelope: &[String]) -> bool {
    let step = |body: Body<'d>, name: &String| {
        let is_required = body.schema.object()?.required.contains(name);
        body.inside(api, name).filter(|_| is_required)
    };
    Body::whole(api, operation.response.as_ref())
        .and_then(|whole| envelope.iter().try_fold(whole, step))
        .is_some_and(|_| !envelope.is_empty())
}

fn is_paged(operation: Op) -> bool {
    operation
        .parameters
        .iter()
        .any(|parameter| super::paging::is_paging_parameter(parameter.name))
}

/// The object in a response, judged by names alone.
pub fn object<'d>(api: &Api<'d>, operation: Op<'d>) -> Option<Body<'d>> {
    let body = Body::whole(api, operation.response.as_ref())?;
    let sole = body
        .inside(api, "0")
        .filter(|item| item.schema.object().is_some() && operation.route.own_parameter().is_some());
    Some(
        sole.unwrap_or(body)
            .unwrapped_by_name(api, operation.route.last_literal()),
    )
}
