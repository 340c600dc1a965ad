//! POSTs that manage no object: those that issue a credential, and those that act on an item.

use super::body::Body;
use super::envelopes;
use super::family::{Family, Op};
use super::fields::field::{self, Field};
use super::operations::routes::{Routes, noun};
use super::queries::reads_list;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{
    CREDENTIAL, KEY, LIFETIME, PUBLIC, PUBLIC_KIND_OF_KEY, READ_VERB, REFRESH, RENEW, SIGN_IN,
    SIGN_OUT, is_credential,
};
use crate::base::names;
use crate::base::words::Words;
use crate::openapi::normalise::{Method, Schema};
use crate::spec::{Names, Type};

/// The operations of one ephemeral resource.
#[derive(Clone, Copy)]
pub struct Lease<'d> {
    pub open: Proposal<Op<'d>>,
    pub renew: Option<Proposal<Op<'d>>>,
    pub close: Option<Proposal<Op<'d>>>,
}

/// A POST, and the family that it creates for, if any.
struct Post<'a, 'd> {
    routes: &'a Routes<'a, 'd>,
    operation: Op<'d>,
    family: Option<&'a Family<'d>>,
}

type Finds = for<'d> fn(&Post<'_, 'd>) -> Option<Op<'d>>;

const OPEN: &[Rule<Finds>] = &[
    rule!(signs_in, "a POST that signs in and returns a credential"),
    rule!(issues_credential, "a POST that issues a credential"),
];

const RENEWAL: &[Rule<Finds>] = &[rule!(
    renew_verb,
    "a nearby operation that is named for renewing"
)];

const CLOSE: &[Rule<Finds>] = &[
    rule!(
        delete_of_resource,
        "the delete of the resource that represents the same credential"
    ),
    rule!(revoke_verb, "a nearby operation that revokes or signs out"),
    rule!(
        delete_of_credential,
        "DELETE on the issued credential's path"
    ),
];

const ACTION: &[Rule<fn(Op) -> bool>] = &[rule!(post_below_item, "a POST below an item's path")];

type Picks = fn(&[Field]) -> Option<Names>;

const SECRET: &[Rule<Picks>] = &[rule!(
    issued_token,
    "the attribute is the token that the operation issues"
)];

const LASTS: &[Rule<Picks>] = &[rule!(
    named_for_lifetime,
    "the attribute gives the value's lifetime, and the value is renewed half-way through"
)];

pub fn lease<'d>(
    routes: &Routes<'_, 'd>,
    operation: Op<'d>,
    family: Option<&Family<'d>>,
) -> Option<Lease<'d>> {
    let post = Post {
        routes,
        operation,
        family,
    };
    let find = |rules: &'static [Rule<Finds>]| routes.inference.first(rules, |rule| rule(&post));
    let open = is_plain_post(operation).then(|| find(OPEN))??;
    let close = find(CLOSE);
    // Every plan would leave one more behind, and a key does not expire by itself.
    if close.is_none() && (family.is_some() || KEY.ends(&noun(operation))) {
        return None;
    }
    let renew = find(RENEWAL);
    Some(Lease { open, renew, close })
}

pub fn action<'d>(inference: &Inference<'d>, operation: Op<'d>) -> Option<Proposal<Op<'d>>> {
    inference
        .first(ACTION, |rule| rule(operation).then_some(operation))
        .filter(|_| !reads_list(inference, operation))
}

/// The path of the credential among an ephemeral resource's outputs.
pub fn credential(inference: &Inference, fields: &[Field]) -> Option<Proposal<Names>> {
    inference.first(SECRET, |rule| rule(fields))
}

pub fn lifetime(inference: &Inference, fields: &[Field]) -> Option<Proposal<Names>> {
    inference.first(LASTS, |rule| rule(fields))
}

/// `POST /login`, which answers `{token}`.
fn signs_in<'d>(post: &Post<'_, 'd>) -> Option<Op<'d>> {
    (is_named(post.operation, &SIGN_IN) && shows(post, |_, _| true)).then_some(post.operation)
}

/// `POST /tokens`, which answers `{token}`.
fn issues_credential<'d>(post: &Post<'_, 'd>) -> Option<Op<'d>> {
    let api = post.routes.inference.api;
    let noun = noun(post.operation);
    let sent = Body::request(api, post.operation);
    let sent = envelopes::unwrapped_by_name(api, sent.unwrap_or_default(), &noun);
    let is_issued = |name: &str, schema: &Schema| {
        let is_public = PUBLIC_KIND_OF_KEY.occurs_in(&noun) || PUBLIC.occurs_in(schema.description);
        let is_given = sent.required().any(|text| text == name);
        !(is_given || KEY.is(name) && is_public)
    };
    (CREDENTIAL.ends(&noun) && shows(post, is_issued)).then_some(post.operation)
}

/// `POST /tokens/{id}/renew`.
fn renew_verb<'d>(post: &Post<'_, 'd>) -> Option<Op<'d>> {
    beside(post, &RENEW)
}

/// A token that is a resource too.
fn delete_of_resource<'d>(post: &Post<'_, 'd>) -> Option<Op<'d>> {
    post.family?.delete
}

/// `POST /logout` beside `POST /login`, or `POST /tokens/revoke`.
fn revoke_verb<'d>(post: &Post<'_, 'd>) -> Option<Op<'d>> {
    beside(post, &SIGN_OUT)
}

/// `DELETE /tokens/{id}`.
fn delete_of_credential<'d>(post: &Post<'_, 'd>) -> Option<Op<'d>> {
    let items = format!("{}/{{}}", post.operation.route.key());
    post.routes.on(&items, Method::Delete)
}

/// `POST /servers/{id}/reboot`, but not `POST /servers/{id}/search`.
fn post_below_item(operation: Op) -> bool {
    let mut segments = operation.route.0.iter().rev();
    let words = segments.position(|segment| segment.literal().is_none());
    is_plain_post(operation) && matches!(words, Some(1 | 2)) && !is_named(operation, &READ_VERB)
}

/// `{token}` or `{auth: {client_token}}`, but not the token that gets the next one.
fn issued_token(fields: &[Field]) -> Option<Names> {
    field::near_top(fields, |field| {
        !field.is_input()
            && field.r#type == Type::String
            && is_credential(&field.name)
            && !REFRESH.occurs_in(&field.name)
    })
}

/// `{expires_in}`.
fn named_for_lifetime(fields: &[Field]) -> Option<Names> {
    LIFETIME
        .iter()
        .find_map(|name| field::near_top(fields, |field| field.name == name))
}

fn is_plain_post(operation: Op) -> bool {
    let body = operation.request.as_ref();
    operation.method == Method::Post
        && operation.route.own_parameter().is_none()
        && body.is_none_or(|body| body.encoding.is_some())
}

fn is_named(operation: Op, words: &Words) -> bool {
    operation.route.own_parameter().is_none() && words.is(operation.route.last_literal())
}

/// Whether the answer has a credential that `counts`, at its top or one level down.
fn shows(post: &Post, counts: impl Fn(&str, &Schema) -> bool) -> bool {
    let inference = post.routes.inference;
    let Some(body) = envelopes::object(inference, post.operation) else {
        return false;
    };
    let api = inference.api;
    let is_secret = |name: &str, schema: &Schema| {
        is_credential(&names::attribute(name)) && counts(name, schema)
    };
    let properties = api.all_properties(&body.value.schema);
    properties.iter().any(|(name, handle)| {
        let schema = api.schema(handle);
        let inner = api.all_properties(&schema);
        is_secret(name, &schema)
            || inner
                .iter()
                .any(|(name, handle)| is_secret(name, &api.schema(handle)))
    })
}

/// A write with such a name, on the same path, on one of its items, or beside a sign-in.
fn beside<'d>(post: &Post<'_, 'd>, words: &Words) -> Option<Op<'d>> {
    let route = &post.operation.route;
    let mut parents = vec![route.key(), format!("{}/{{}}", route.key())];
    parents.extend(is_named(post.operation, &SIGN_IN).then(|| route.parent_key()));
    post.routes.all().find(|other| {
        other.method != Method::Get
            && is_named(other, words)
            && parents.contains(&other.route.parent_key())
    })
}
