//! Families that look like resources and could not work as such.

use crate::infer::body::Body;
use crate::infer::family::Family;
use crate::infer::rule::{Ground, Inference, Rule, rule};
use crate::openapi::normalise::{Api, Form};

type Tests = for<'d> fn(&Api<'d>, &Family<'d>) -> bool;

const UNWORKABLE: &[Rule<Tests>] = &[
    rule!(
        create_is_not_json,
        "the create needs a media type that providers do not send, which is any but JSON and forms"
    ),
    rule!(
        nothing_reads_it,
        "neither an item's GET nor a list returns the object, so the provider could not detect drift"
    ),
    rule!(read_is_not_json, "the read does not return JSON"),
    rule!(
        nothing_to_manage,
        "the create has no body and the read returns text, so there are no properties to manage"
    ),
    rule!(
        record_or_action,
        "the created object can be neither changed nor deleted, so it is a record or an action"
    ),
];

pub fn fault<'d>(inference: &Inference<'d>, family: &Family<'d>) -> Option<&'static Ground> {
    let found = inference.first(UNWORKABLE, |rule| rule(inference.api, family).then_some(()));
    Some(found?.ground)
}

/// An upload, or XML.
fn create_is_not_json<'d>(_: &Api<'d>, family: &Family<'d>) -> bool {
    family.has_unsupported_body()
}

/// `POST /pets` and `DELETE /pets/{id}`, with no GET.
fn nothing_reads_it<'d>(_: &Api<'d>, family: &Family<'d>) -> bool {
    family.read.is_none()
}

/// A download.
fn read_is_not_json<'d>(_: &Api<'d>, family: &Family<'d>) -> bool {
    let body = family.read.and_then(|read| read.response.as_ref());
    body.is_some_and(|body| body.encoding.is_none())
}

/// A bodiless POST whose GET gives a string.
fn nothing_to_manage<'d>(api: &Api<'d>, family: &Family<'d>) -> bool {
    let read = family.read.and_then(|read| Body::response(api, read));
    family.create.is_some_and(|create| create.request.is_none())
        && read.is_some_and(|read| matches!(read.schema.form, Form::String))
}

/// `POST /payments` and `GET /payments/{id}`, and no more.
fn record_or_action<'d>(_: &Api<'d>, family: &Family<'d>) -> bool {
    family.update.is_none() && family.delete.is_none()
}
