//! The document's security schemes, and which operations use them.

use super::DESCRIPTIONS;
use crate::base::names::{self, squash};
use crate::base::problem::suggest;
use crate::lower::Inputs;
use crate::spec::{Names, Place, Provider, Scheme, Spec};
use openapiv3::{APIKeyLocation, SecurityScheme};
use std::collections::BTreeMap;

pub(super) fn schemes(inputs: Inputs) -> BTreeMap<String, Scheme> {
    let Inputs { api, file } = inputs;
    let chosen = file.config.provider.security.as_ref();
    let header = |setting: &str, name: &str, prefix: &str| Scheme::Key {
        setting: setting.into(),
        place: Place::Header,
        name: name.into(),
        prefix: prefix.into(),
    };
    let declared = api.security_schemes();
    let mut schemes = BTreeMap::new();
    let mut taken: names::Taken = DESCRIPTIONS
        .iter()
        .map(|(role, _)| *role)
        .filter(|role| *role != "api_key")
        .collect();
    let mut wanted: Vec<_> = declared
        .iter()
        .filter(|(name, _)| chosen.is_none_or(|chosen| chosen.contains_key(**name)))
        .collect();
    // The first key is called `api_key`, so it should be the one that most users want.
    wanted.sort_by_key(|(_, (_, node))| {
        (
            !node["name"]
                .as_str()
                .is_some_and(|name| name.eq_ignore_ascii_case("authorization")),
            node["in"] != "header",
        )
    });
    for (name, (scheme, node)) in wanted {
        let scheme = match scheme {
            SecurityScheme::HTTP { scheme, .. } if scheme.eq_ignore_ascii_case("basic") => {
                Scheme::Basic
            }
            SecurityScheme::HTTP { scheme, .. } if scheme.eq_ignore_ascii_case("bearer") => {
                header("token", "Authorization", "Bearer ")
            }
            SecurityScheme::HTTP { scheme, .. }
                if ["digest", "negotiate", "ntlm"].contains(&&*scheme.to_lowercase()) =>
            {
                api.warn(node, format!("the security scheme `{name}` is left out: {scheme} authentication is not built in"), "add it in the provider's `sign` hook");
                continue;
            }
            SecurityScheme::HTTP { scheme, .. } => {
                header("token", "Authorization", &format!("{scheme} "))
            }
            SecurityScheme::APIKey {
                location,
                name: carrier,
                description,
                ..
            } => {
                let place = match location {
                    APIKeyLocation::Header => Place::Header,
                    APIKeyLocation::Query => Place::Query,
                    APIKeyLocation::Cookie => Place::Cookie,
                };
                let own = names::attribute(name);
                let choices = ["api_key".into(), own.clone(), format!("{own}_key")];
                let setting = taken.claim(
                    choices
                        .iter()
                        .find(|choice| !taken.contains(choice))
                        .unwrap_or(&own),
                );
                let is_authorization = carrier.eq_ignore_ascii_case("authorization");
                let prefix = stated_prefix(name, description.as_deref().unwrap_or_default())
                    .filter(|_| is_authorization);
                Scheme::Key {
                    setting,
                    place,
                    name: carrier.clone(),
                    prefix: prefix.unwrap_or_default(),
                }
            }
            SecurityScheme::OAuth2 { .. } | SecurityScheme::OpenIDConnect { .. } => {
                Scheme::Oauth2 {
                    token_url: node["flows"]["clientCredentials"]["tokenUrl"]
                        .as_str()
                        .map(str::to_owned),
                }
            }
        };
        schemes.insert((*name).to_owned(), scheme);
    }
    for (name, config) in chosen.into_iter().flatten() {
        if let Some(carrier) = &config.header {
            schemes.insert(name.clone(), header("api_key", carrier, ""));
        }
        match schemes.get_mut(name) {
            Some(Scheme::Key {
                setting, prefix, ..
            }) => {
                *prefix = config.prefix.clone().unwrap_or(prefix.clone());
                *setting = config
                    .setting
                    .as_deref()
                    .map_or(setting.clone(), names::attribute);
            }
            Some(_) => {}
            None => {
                let remedy = suggest(name, declared.keys(), "give its `header` to add one");
                file.reject(
                    &["provider", "security", name],
                    format!("the document has no security scheme `{name}`"),
                    remedy,
                );
            }
        }
    }
    // Many documents declare none, and most of their APIs take a bearer token.
    if declared.is_empty() && chosen.is_none() {
        schemes.insert("bearer".into(), header("token", "Authorization", "Bearer "));
    }
    schemes
}

/// The word before a key in `Authorization`, which a document can state only in prose.
fn stated_prefix(scheme: &str, description: &str) -> Option<String> {
    let quoted = |word: &&str| {
        [
            ("\"", "\""),
            ("`", "`"),
            ("'", "'"),
            ("\"", " "),
            ("`", " "),
            ("", " <"),
            ("", " {"),
        ]
        .iter()
        .any(|(open, close)| description.contains(&format!("{open}{word}{close}")))
    };
    let word = ["Bearer", "Token", "token", "ApiKey", "Api-Key"]
        .into_iter()
        .find(quoted);
    word.or(squash(scheme).contains("bearer").then_some("Bearer"))
        .map(|word| format!("{word} "))
}

/// Keeps the requirements that the provider can meet, and states the commonest one only once.
pub(super) fn lower_security(inputs: Inputs, provider: &mut Provider, spec: &mut Spec) {
    let known = |alternative: &Names| {
        alternative
            .iter()
            .all(|name| provider.schemes.contains_key(name))
    };
    let everything: Vec<Names> = provider
        .schemes
        .keys()
        .map(|name| vec![name.clone()])
        .collect();
    // An operation that names only schemes we lack still needs credentials of some kind.
    let usable = |required: Vec<Names>| match required
        .iter()
        .filter(|alternative| !alternative.is_empty() && known(alternative))
        .cloned()
        .collect::<Vec<_>>()
    {
        none if none.is_empty() && !required.is_empty() => everything.clone(),
        some => some,
    };
    let default = inputs
        .api
        .security()
        .filter(|required| !required.is_empty())
        .map_or(everything.clone(), usable);
    for operation in spec.operations_mut() {
        operation.security = operation
            .security
            .take()
            .map(usable)
            .filter(|own| *own != default);
    }
    provider.security = default;
}
