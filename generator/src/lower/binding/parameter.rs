//! What a parameter says by itself: its name, and whether it needs an argument at all.

use crate::base::names::{self, squash};
use crate::discover::{Op, paging};
use crate::lower::Inputs;
use crate::openapi::normalise::{Api, Form, Parameter, Segment};
use crate::spec::{Place, Source, plain_text};

/// A parent's parameter as an attribute's name. `{id}` after `/teams` is `team_id`.
pub fn parameter_name(operation: Op, parameter: &Parameter) -> String {
    let name = names::attribute(parameter.name);
    let before = operation
        .route
        .position(parameter.name)
        .and_then(|position| operation.route.0.get(position.checked_sub(1)?));
    let is_last = operation.route.own_parameter() == Some(parameter.name);
    match before {
        Some(Segment::Literal(word))
            if !is_last
                && ["id", "uuid", "pk", "sid", "name", "key", "slug", "number"]
                    .contains(&&*name) =>
        {
            names::attribute(&format!("{}_{name}", names::singular(&names::snake(word))))
        }
        _ => name,
    }
}

/// The value of a required parameter that leaves no choice, or that has a default.
pub fn constant<'d>(api: &Api<'d>, parameter: &Parameter<'d>) -> Option<Source> {
    let schema = api.schema(&parameter.schema);
    let only = schema.choices.first().filter(|_| schema.choices.len() == 1);
    let default = schema
        .default
        .filter(|_| parameter.place == Place::Header || squash(parameter.name).contains("version"));
    only.or(default)
        .filter(|_| parameter.required)
        .map(|value| Source::Constant(plain_text(value)))
}

/// The first page's value for a paging parameter that may not be left out.
pub fn paging_constant<'d>(api: &Api<'d>, parameter: &Parameter<'d>) -> Option<Source> {
    let schema = api.schema(&parameter.schema);
    let (bound, usual) = match squash(parameter.name) {
        _ if paging::is_page_size(parameter.name) => (&schema.maximum, "100"),
        name if name.contains("page") && !name.contains("offset") => (&schema.minimum, "1"),
        _ => (&None, "0"),
    };
    let text = bound
        .as_ref()
        .map(|(limit, _)| limit.clone())
        .or_else(|| schema.default.map(plain_text));
    (parameter.required && !matches!(schema.form, Form::String))
        .then(|| Source::Constant(text.unwrap_or(usual.into())))
}

/// Whether the engine, a security scheme or a configured constant supplies this parameter.
pub fn is_handled_elsewhere(
    inputs: Inputs,
    constants: Option<[&indexmap::IndexMap<String, serde_json::Value>; 2]>,
    parameter: &Parameter,
) -> bool {
    let is_named = |name: &str| name.eq_ignore_ascii_case(parameter.name);
    let schemes = inputs.api.document.tree["components"]["securitySchemes"].as_object();
    parameter.place == Place::Header
        && [
            "accept",
            "content-type",
            "content-length",
            "authorization",
            "user-agent",
            "host",
        ]
        .into_iter()
        .any(is_named)
        || schemes
            .into_iter()
            .flatten()
            .any(|(_, scheme)| scheme["name"].as_str().is_some_and(is_named))
        || constants
            .into_iter()
            .flatten()
            .any(|constants| constants.keys().any(|name| is_named(name)))
}
