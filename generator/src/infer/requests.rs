//! How a request travels: its server, what it accepts, and the files in its body.

use std::collections::BTreeMap;

use super::family::Op;
use super::rule::{Inference, Proposal, Rule, rule};
use crate::openapi::normalise::{Api, Content, Operation};
use crate::spec::{Encoding, Names, Place};

pub const JSON: &str = "application/json";

const SERVER: &[Rule<fn(Op, Option<&str>) -> Option<String>>] =
    &[rule!(own_server, keyword "servers", "the document gives the operation its own server")];

/// An operation, and the commonest media type among the API's answers.
pub struct Asking<'a, 'd> {
    pub api: &'a Api<'d>,
    pub operation: Op<'d>,
    pub usual: &'a str,
}

const ACCEPT: &[Rule<fn(&Asking) -> Option<String>>] = &[
    rule!(asked_for, keyword "default", "the operation's `Accept` parameter has this value"),
    rule!(own_json, keyword "content", "the operation's response has this media type"),
    rule!(
        other_than_json,
        "the operation's response is not JSON, but its errors may be"
    ),
    rule!(
        json_of_its_path,
        "the response has no body, and the GET on the same path returns this media type"
    ),
    rule!(
        usual_json,
        "the response has no body, and most of the API returns this media type"
    ),
];

type Files = for<'d> fn(&Api<'d>, &Content<'d>) -> Option<Names>;

const FILES: &[Rule<Files>] = &[
    rule!(bytes_in_multipart, keyword "format", "these properties are binary, in a multipart body"),
    rule!(
        bytes_beside_json,
        "these properties are binary, and the body may also be sent as multipart"
    ),
];

/// `default` is the document's server.
pub fn server(
    inference: &Inference,
    operation: Op,
    default: Option<&str>,
) -> Option<Proposal<String>> {
    inference.first(SERVER, |rule| rule(operation, default))
}

/// Nothing, for plain JSON.
pub fn accept(inference: &Inference, asking: &Asking) -> Option<Proposal<String>> {
    let proposal = inference.first(ACCEPT, |rule| rule(asking));
    proposal.filter(|proposal| proposal.value != JSON)
}

/// The properties of a request that are files.
pub fn files<'d>(inference: &Inference<'d>, content: &Content<'d>) -> Option<Proposal<Names>> {
    inference.first(FILES, |rule| {
        rule(inference.api, content).filter(|names| !names.is_empty())
    })
}

/// The commonest media type among the JSON answers.
pub fn usual_media<'d>(api: &Api<'d>) -> &'d str {
    let mut counts = BTreeMap::<_, usize>::new();
    for media in api.operations.iter().filter_map(json_media) {
        *counts.entry(media).or_default() += 1;
    }
    let commonest = counts
        .into_iter()
        .max_by_key(|(media, count)| (*count, *media == JSON));
    commonest.map_or(JSON, |(media, _)| media)
}

/// A media type of JSON as it is sent. A range or a charset says no more than plain JSON does.
pub fn as_sent(media: &str) -> &str {
    let is_plain = media.starts_with(JSON) && !media.contains("version") && !media.contains('+');
    if is_plain || media.contains('*') {
        JSON
    } else {
        media
    }
}

fn json_media<'d>(operation: &Operation<'d>) -> Option<&'d str> {
    let response = operation.response.as_ref()?;
    (response.encoding == Some(Encoding::Json)).then(|| as_sent(response.media))
}

/// `servers: [{url: /media/v2}]` on a path or an operation.
fn own_server(operation: Op, default: Option<&str>) -> Option<String> {
    operation
        .server
        .clone()
        .filter(|text| Some(&**text) != default)
}

/// A header parameter `Accept` with `default: application/vnd.shop+json;version=2`.
fn asked_for(asking: &Asking) -> Option<String> {
    let mut parameters = asking.operation.parameters.iter();
    let header = parameters.find(|parameter| {
        parameter.place == Place::Header && parameter.name.eq_ignore_ascii_case("accept")
    })?;
    let schema = asking.api.schema(&header.schema);
    let only = schema.choices.first().filter(|_| schema.choices.len() == 1);
    let media = schema.default.or(only)?.as_str()?;
    let is_sendable = media.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    (media.contains("json") && is_sendable).then(|| media.to_owned())
}

/// A success in `application/vnd.api+json`.
fn own_json(asking: &Asking) -> Option<String> {
    json_media(asking.operation).map(str::to_owned)
}

/// A success in `text/plain`. JSON comes first, since many such servers send that if they may.
fn other_than_json(asking: &Asking) -> Option<String> {
    let response = asking.operation.response.as_ref()?;
    Some(format!("{}, {}", asking.usual, response.media))
}

/// A DELETE that answers 204, beside a GET.
fn json_of_its_path(asking: &Asking) -> Option<String> {
    json_media(asking.api.get_at(&asking.operation.route.key())?).map(str::to_owned)
}

/// A POST that answers 204, on a path with no GET.
fn usual_json(asking: &Asking) -> Option<String> {
    Some(asking.usual.to_owned())
}

/// `logo: {type: string, format: binary}` in a body that is only `multipart/form-data`.
fn bytes_in_multipart<'d>(api: &Api<'d>, content: &Content<'d>) -> Option<Names> {
    (content.encoding == Some(Encoding::Multipart)).then(|| api.files(content))
}

/// The same in a body that may also be JSON, which cannot carry it.
fn bytes_beside_json<'d>(api: &Api<'d>, content: &Content<'d>) -> Option<Names> {
    (content.encoding != Some(Encoding::Multipart)).then(|| api.files(content))
}
