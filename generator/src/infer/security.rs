//! What each of the document's security schemes asks of a provider.

use openapiv3::{APIKeyLocation, SecurityScheme};
use serde_json::Value as Json;

use super::family::Op;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{BEARER, KEY_PREFIX};
use crate::openapi::normalise::{Api, offered_scopes};
use crate::spec::{Names, Place, Scheme};

/// One entry of `securitySchemes`.
pub struct Declared<'a, 'd> {
    pub api: &'a Api<'d>,
    pub name: &'d str,
    pub scheme: &'a SecurityScheme,
    pub node: &'d Json,
}

/// These take several requests, and no single header can stand for them.
const HANDSHAKES: [&str; 3] = ["digest", "negotiate", "ntlm"];

const SCHEME: &[Rule<fn(&Declared) -> Option<Scheme>>] = &[
    rule!(http_scheme, keyword "scheme", "the scheme is HTTP authentication"),
    rule!(
        key_after_stated_word,
        "the scheme's name or description gives a prefix for the key"
    ),
    rule!(api_key, keyword "in", "the scheme is an API key"),
    rule!(oauth2, keyword "flows", "the scheme is OAuth2"),
];

type Scopes = for<'d> fn(&Declared<'_, 'd>, &[Op<'d>]) -> Names;

const SCOPES: &[Rule<Scopes>] = &[
    rule!(scopes_required, keyword "security", "the provider's operations require these scopes"),
    rule!(
        scopes_offered,
        "the OAuth2 flow offers these scopes, and no operation names any"
    ),
];

const UNDECLARED: &[Rule<fn() -> Scheme>] = &[rule!(
    assumed_bearer,
    "the document declares no scheme, and most APIs accept a bearer token"
)];

/// None for a scheme that is not built in. An API key's setting is `api_key`, however many there are.
pub fn scheme(inference: &Inference, declared: &Declared) -> Option<Proposal<Scheme>> {
    inference.first(SCHEME, |rule| rule(declared))
}

/// What to ask for in a token for the operations that are `called`.
pub fn scopes<'d>(
    inference: &Inference<'d>,
    declared: &Declared<'_, 'd>,
    called: &[Op<'d>],
) -> Option<Proposal<Names>> {
    inference.first(SCOPES, |rule| {
        Some(rule(declared, called)).filter(|all| !all.is_empty())
    })
}

pub fn undeclared(inference: &Inference) -> Option<Proposal<Scheme>> {
    inference.first(UNDECLARED, |rule| Some(rule()))
}

pub fn in_header(setting: &str, name: &str, prefix: &str) -> Scheme {
    Scheme::Key {
        setting: setting.into(),
        place: Place::Header,
        name: name.into(),
        prefix: prefix.into(),
    }
}

/// `{type: http, scheme: bearer}`.
fn http_scheme(declared: &Declared) -> Option<Scheme> {
    let SecurityScheme::HTTP { scheme, .. } = declared.scheme else {
        return None;
    };
    match &*scheme.to_lowercase() {
        "basic" => Some(Scheme::Basic),
        "bearer" => Some(assumed_bearer()),
        other if HANDSHAKES.contains(&other) => None,
        _ => Some(in_header("token", "Authorization", &format!("{scheme} "))),
    }
}

/// A key in `Authorization`, described as "Token <key>". A document can state that only in prose.
fn key_after_stated_word(declared: &Declared) -> Option<Scheme> {
    const QUOTES: [(&str, &str); 7] = [
        ("\"", "\""),
        ("`", "`"),
        ("'", "'"),
        ("\"", " "),
        ("`", " "),
        ("", " <"),
        ("", " {"),
    ];
    let Scheme::Key { place, name, .. } = api_key(declared)? else {
        return None;
    };
    let description = declared.node["description"].as_str().unwrap_or_default();
    let is_quoted = |word: &&str| {
        let mut quotes = QUOTES.iter();
        quotes.any(|(open, close)| description.contains(&format!("{open}{word}{close}")))
    };
    let by_name = BEARER.occurs_in(declared.name).then_some("Bearer");
    let word = KEY_PREFIX.iter().find(is_quoted).or(by_name)?;
    name.eq_ignore_ascii_case("authorization")
        .then(|| Scheme::Key {
            setting: "api_key".into(),
            place,
            name,
            prefix: format!("{word} "),
        })
}

/// `{type: apiKey, in: header, name: X-Key}`.
fn api_key(declared: &Declared) -> Option<Scheme> {
    let SecurityScheme::APIKey { location, name, .. } = declared.scheme else {
        return None;
    };
    Some(Scheme::Key {
        setting: "api_key".into(),
        place: match location {
            APIKeyLocation::Header => Place::Header,
            APIKeyLocation::Query => Place::Query,
            APIKeyLocation::Cookie => Place::Cookie,
        },
        name: name.clone(),
        prefix: String::new(),
    })
}

/// `{type: oauth2}` or `{type: openIdConnect}`.
fn oauth2(declared: &Declared) -> Option<Scheme> {
    let is_oauth = matches!(
        declared.scheme,
        SecurityScheme::OAuth2 { .. } | SecurityScheme::OpenIDConnect { .. }
    );
    is_oauth.then(|| Scheme::OAuth2(declared.api.token_endpoints(declared.node)))
}

/// `security: [{oauth: [pets.write]}]`.
fn scopes_required<'d>(declared: &Declared<'_, 'd>, called: &[Op<'d>]) -> Names {
    declared.api.required_scopes(declared.name, called)
}

/// `flows: {password: {scopes: {pets: ...}}}`, of which no operation names any.
fn scopes_offered<'d>(declared: &Declared<'_, 'd>, _: &[Op<'d>]) -> Names {
    offered_scopes(declared.node)
}

/// A document with no `securitySchemes`.
fn assumed_bearer() -> Scheme {
    in_header("token", "Authorization", "Bearer ")
}
