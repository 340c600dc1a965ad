//! Finds a resource's object inside each of its request and response bodies.

use std::collections::HashSet;

use super::{Inputs, dotted};
use crate::base::names::squash;
use crate::discover::bodies::{self, Body};
use crate::discover::{Family, Op};
use crate::openapi::normalise::{Api, Form};
use crate::spec::Encoding;

#[derive(Default)]
pub struct Views<'d> {
    pub create: Option<Body<'d>>,
    pub update: Option<Body<'d>>,
    /// For a search, one element; its envelope then ends in `0`.
    pub read: Option<Body<'d>>,
}

impl<'d> Views<'d> {
    pub fn of(inputs: Inputs<'d>, family: &Family<'d>) -> Self {
        let api = inputs.api;
        let request = |operation: Option<Op<'d>>| Body::whole(api, operation?.request.as_ref());
        let (create, update) = (request(family.create), request(family.update));
        let noun = family.item().map_or("", |item| item.route.last_literal());
        let configured = family
            .config
            .and_then(|config| config.response_envelope.as_deref());
        let read = family
            .read
            .and_then(|read| match (configured, family.search) {
                (Some(path), search) => {
                    let body = at(
                        inputs,
                        &["resources", &family.name, "response_envelope"],
                        Body::whole(api, read.response.as_ref())?,
                        path,
                    );
                    if search {
                        body.inside(api, "0")
                    } else {
                        Some(body)
                    }
                }
                (None, true) => bodies::list(api, read)?.inside(api, "0"),
                (None, false) => read_view(api, read, create.as_ref().or(update.as_ref()), noun),
            });

        let shown = read
            .as_ref()
            .map(|read| read.names(api))
            .unwrap_or_default();
        let unwrap = |body: Body<'d>| match family
            .config
            .and_then(|config| config.request_envelope.as_deref())
        {
            Some(path) => at(
                inputs,
                &["resources", &family.name, "request_envelope"],
                body,
                path,
            ),
            None => request_view(api, body, &shown, noun),
        };
        let create = create.map(unwrap);
        // A patch document names no properties, and can change whatever a create can set.
        let is_patch = family.update.is_some_and(|update| update.method == "PATCH");
        let is_json_patch = family
            .update
            .and_then(|update| update.request.as_ref()?.encoding)
            == Some(Encoding::JsonPatch);
        let update = match update {
            Some(body)
                if is_json_patch
                    || is_patch && matches!(body.schema.form, Form::Any | Form::Map(_)) =>
            {
                let typed = [&create, &read]
                    .into_iter()
                    .flatten()
                    .find(|other| other.schema.object().is_some());
                Some(Body {
                    schema: typed.map_or(body.schema, |typed| typed.schema.clone()),
                    envelope: Vec::new(),
                })
            }
            other => other.map(unwrap),
        };
        let is_adopted = family
            .create
            .zip(family.update)
            .is_some_and(|(create, update)| std::ptr::eq(create, update));
        Self {
            create: if is_adopted { update.clone() } else { create },
            update,
            read,
        }
    }

    /// The object in a write's response; `None` if the response is something else, or undocumented.
    pub fn written(&self, api: &Api<'d>, operation: Op<'d>) -> Option<Body<'d>> {
        let body = Body::whole(api, operation.response.as_ref())?;
        let known: HashSet<_> = [&self.read, &self.create]
            .into_iter()
            .flatten()
            .flat_map(|view| view.names(api))
            .collect();
        let Some(found) = body.unwrapped_to_match(api, &known) else {
            return Some(body.unwrapped_by_name(api, operation.route.last_literal()))
                .filter(|body| !is_job(api, operation, body) && body.names(api).contains("id"));
        };
        let is_same = self
            .read
            .as_ref()
            .is_some_and(|read| read.schema.identity == found.schema.identity);
        let is_alike = 2 * found.overlap(api, &known) >= found.names(api).len()
            || found.names(api).contains("id");
        (is_same || is_alike && !is_job(api, operation, &found)).then_some(found)
    }
}

/// Whether a write's response describes the work rather than its result.
pub fn is_job<'d>(api: &Api<'d>, operation: Op<'d>, body: &Body<'d>) -> bool {
    let names = body.names(api);
    let has_status = ["status", "state", "done"]
        .iter()
        .any(|name| names.contains(*name));
    let is_named = body.schema.name.iter().chain(&body.envelope).any(|name| {
        ["job", "task", "operation"]
            .iter()
            .any(|word| squash(name).ends_with(word))
    });
    let sent = Body::whole(api, operation.request.as_ref())
        .map(|sent| sent.names(api))
        .unwrap_or_default();
    has_status
        && (is_named || operation.answers("202"))
        && names
            .iter()
            .all(|name| !sent.contains(name) || name == "name" && is_named)
}

/// The part of a body that the configuration names at `steps`.
pub fn at<'d>(inputs: Inputs<'d>, steps: &[&str], body: Body<'d>, path: &str) -> Body<'d> {
    let names = dotted(path);
    if let Some(found) = names
        .iter()
        .try_fold(body.clone(), |body, name| body.inside(inputs.api, name))
    {
        return found;
    }
    let known = inputs.api.all_properties(&body.schema);
    // The document may describe the object and leave out what the server wraps it in.
    if let Some(near) = known.keys().find(|name| {
        names
            .first()
            .is_some_and(|first| strsim::damerau_levenshtein(first, name) == 1)
    }) {
        inputs.file.reject(
            steps,
            format!("the body has nothing at `{path}`"),
            format!("did you mean `{near}`?"),
        );
    }
    Body {
        envelope: names,
        ..body
    }
}

fn read_view<'d>(
    api: &Api<'d>,
    read: Op<'d>,
    request: Option<&Body<'d>>,
    noun: &str,
) -> Option<Body<'d>> {
    let (whole, by_name) = (
        Body::whole(api, read.response.as_ref())?,
        bodies::object(api, read)?,
    );
    let Some(request) = request.filter(|request| request.schema.object().is_some()) else {
        return Some(by_name);
    };
    let inner = request.clone().unwrapped_by_name(api, noun);
    // Both may be wrapped alike, and then their envelopes are all that they have in common.
    let is_wrapped_alike =
        !by_name.envelope.is_empty() && by_name.overlap(api, &inner.names(api)) > 0;
    if is_wrapped_alike || by_name.overlap(api, &request.names(api)) > 0 {
        return Some(by_name);
    }
    let matched = [request, &inner]
        .into_iter()
        .find_map(|sent| whole.unwrapped_to_match(api, &sent.names(api)));
    Some(
        matched
            .filter(|found| found.envelope.is_empty() || !by_name.names(api).contains("id"))
            .unwrap_or(by_name),
    )
}

fn request_view<'d>(
    api: &Api<'d>,
    body: Body<'d>,
    shown: &HashSet<String>,
    noun: &str,
) -> Body<'d> {
    if body.overlap(api, shown) > 0 {
        return body;
    }
    let is_wrapper = matches!(body.schema.form, Form::Array(_)) || body.names(api).len() == 1;
    let matched = body
        .unwrapped_to_match(api, shown)
        .filter(|inner| is_wrapper && 2 * inner.overlap(api, shown) > inner.names(api).len());
    matched.unwrap_or_else(|| {
        Some(body.clone().unwrapped_by_name(api, noun))
            .filter(|inner| inner.overlap(api, shown) > 0)
            .unwrap_or(body)
    })
}
