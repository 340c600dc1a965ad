//! How an update is encoded, and how much of the object it sends.

use super::body::Body;
use super::envelopes;
use super::family::Op;
use super::patches::{self, Steps};
use super::rule::{Inference, Proposal, Rule, rule};
use crate::infer::vocabulary::UPDATE_MASK;
use crate::openapi::normalise::{Api, Method};
use crate::spec::{Encoding, UpdateStyle};

pub struct Update<'a, 'd> {
    pub operation: Op<'d>,
    pub body: Option<&'a Body<'d>>,
    pub encoding: Option<Encoding>,
    /// A parameter lists the properties that change.
    pub has_mask: bool,
    /// It takes the very schema that the GET on its path gives.
    pub resends_object: bool,
}

type Encodes = for<'d> fn(&Api<'d>, Op<'d>) -> Option<Encoding>;

const ENCODING: &[Rule<Encodes>] = &[
    rule!(
        steps_in_plain_json,
        "the request body is a list of `op`, `path` and `value`"
    ),
    rule!(media_type, keyword "content", "the request's media type has this encoding"),
];

const STEPS: &[Rule<for<'d> fn(&Api<'d>, Op<'d>) -> Option<Steps>>] = &[
    rule!(described_steps, keyword "items", "the request's schema describes the patch operations"),
];

const STYLE: &[Rule<fn(&Update) -> Option<UpdateStyle>>] = &[
    rule!(lists_its_changes, "the update accepts a list of changes"),
    rule!(put_replaces, "a PUT replaces the whole object", evident),
    rule!(
        post_of_whole_object,
        "a POST of JSON with required properties presumably replaces the object"
    ),
    rule!(
        post_of_what_is_read,
        "a POST that accepts what the read returns presumably replaces the object"
    ),
    rule!(
        merges,
        "the update presumably keeps any value that the request omits"
    ),
];

type Masks = for<'d> fn(&Api<'d>, Op<'d>) -> Option<String>;

const MASK: &[Rule<Masks>] = &[rule!(
    mask_in_body,
    "this property of the request body lists the properties that change"
)];

pub fn mask<'d>(inference: &Inference<'d>, update: Op<'d>) -> Option<Proposal<String>> {
    inference.first(MASK, |rule| rule(inference.api, update))
}

/// `PATCH /books/{id}` takes `{book, updateMask}`.
fn mask_in_body<'d>(api: &Api<'d>, update: Op<'d>) -> Option<String> {
    let body = Body::request(api, update)?;
    let name = body.child_names().find(|name| UPDATE_MASK.is(name))?;
    body.property(api, name)?
        .schema
        .is_scalar()
        .then(|| name.to_owned())
}

pub fn encoding<'d>(inference: &Inference<'d>, update: Op<'d>) -> Option<Proposal<Encoding>> {
    inference.first(ENCODING, |rule| rule(inference.api, update))
}

pub fn is_json_patch<'d>(inference: &Inference<'d>, update: Op<'d>) -> bool {
    encoding(inference, update).is_some_and(|proposal| proposal.value == Encoding::JsonPatch)
}

pub fn resends_object<'d>(inference: &Inference<'d>, update: Op<'d>, body: &Body<'d>) -> bool {
    let read = inference.api.get_at(&update.route.key());
    let shown = read.and_then(|read| envelopes::object(inference, read));
    let identity = body.schema.identity;
    identity != 0 && shown.is_some_and(|shown| shown.value.schema.identity == identity)
}

/// What the document says of an update that is a JSON Patch.
pub fn steps<'d>(inference: &Inference<'d>, update: Op<'d>) -> Option<Proposal<Steps>> {
    inference.first(STEPS, |rule| rule(inference.api, update))
}

pub fn style(inference: &Inference, update: &Update) -> Option<Proposal<UpdateStyle>> {
    inference.first(STYLE, |rule| rule(update))
}

/// `[{op, path, value}]` or `{patch: [...], comment}`, under another media type than its own.
fn steps_in_plain_json<'d>(api: &Api<'d>, update: Op<'d>) -> Option<Encoding> {
    let is_json = matches!(
        media_type(api, update)?,
        Encoding::Json | Encoding::MergePatch
    );
    (is_json && patches::steps(api, update).is_some()).then_some(Encoding::JsonPatch)
}

/// `op: {enum: [replace]}`, and the path of the array.
fn described_steps<'d>(api: &Api<'d>, update: Op<'d>) -> Option<Steps> {
    patches::steps(api, update)
}

/// `application/merge-patch+json`, a form, and so on.
fn media_type(_: &Api, update: Op) -> Option<Encoding> {
    update.request.as_ref()?.encoding
}

/// `PATCH /pets/{id}?updateMask=name`, or JSON Patch.
fn lists_its_changes(update: &Update) -> Option<UpdateStyle> {
    (update.has_mask || update.encoding == Some(Encoding::JsonPatch))
        .then_some(UpdateStyle::Changed)
}

/// `PUT /pets/{id}`.
fn put_replaces(update: &Update) -> Option<UpdateStyle> {
    (update.operation.method == Method::Put).then_some(UpdateStyle::Full)
}

/// `POST /pets/{id}`, which requires `name`.
fn post_of_whole_object(update: &Update) -> Option<UpdateStyle> {
    let is_json_post =
        update.operation.method == Method::Post && update.encoding == Some(Encoding::Json);
    (is_json_post && update.body?.required().next().is_some()).then_some(UpdateStyle::Full)
}

/// `POST /pets/{name}` takes a `Pet`, which `GET /pets/{name}` gives.
fn post_of_what_is_read(update: &Update) -> Option<UpdateStyle> {
    (update.operation.method == Method::Post
        && update.operation.route.own_parameter().is_some()
        && update.resends_object)
        .then_some(UpdateStyle::Full)
}

/// `PATCH /pets/{id}`, or a form.
fn merges(_: &Update) -> Option<UpdateStyle> {
    Some(UpdateStyle::Configured)
}
