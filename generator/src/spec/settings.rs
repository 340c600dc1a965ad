//! The arguments of the provider block that the runtime knows by their roles.

use std::collections::BTreeSet;

use super::{Attribute, Flag, Mode, Provider, Scheme, Setting, Type};
use crate::base::names;

pub const DESCRIPTIONS: [(&str, &str); 13] = [
    ("endpoint", "The API's URL, base path included."),
    ("headers", "Headers to send with every request."),
    ("token", "A bearer token."),
    ("api_key", "An API key."),
    ("username", "The user to sign in as."),
    ("password", "That user's password."),
    ("client_id", "The OAuth2 client's id."),
    ("client_secret", "The OAuth2 client's secret."),
    ("token_url", "Where OAuth2 tokens are issued."),
    ("scopes", "The OAuth2 scopes to ask for."),
    (
        "ca_certificate",
        "A private CA to trust, as PEM text or a file's path.",
    ),
    (
        "client_certificate",
        "A TLS client certificate, as PEM text or a file's path.",
    ),
    (
        "client_key",
        "The key of that certificate, as PEM text or a file's path.",
    ),
];

const SECRETS: [&str; 6] = [
    "headers",
    "token",
    "api_key",
    "password",
    "client_secret",
    "client_key",
];

/// The settings of every provider, and those that its schemes need.
pub fn standard(provider: &Provider) -> Vec<Setting> {
    let mut roles = vec!["endpoint", "headers"];
    for scheme in provider.schemes.values() {
        match scheme {
            Scheme::Key { setting, .. } => roles.push(setting),
            Scheme::Basic => roles.extend(["username", "password"]),
            Scheme::Oauth2 { .. } => {
                roles.extend(["token", "client_id", "client_secret", "token_url", "scopes"])
            }
        }
    }
    roles.extend(["ca_certificate", "client_certificate", "client_key"]);
    let mut seen = BTreeSet::new();
    roles
        .into_iter()
        .filter(|role| seen.insert(*role))
        .map(setting)
        .collect()
}

/// A role that the runtime does not know is taken for an API key.
pub fn setting(role: &str) -> Setting {
    let of = match role {
        "headers" => Type::Map(Type::String.into()),
        "scopes" => Type::List(Type::String.into()),
        _ => Type::String,
    };
    let description = DESCRIPTIONS
        .iter()
        .find(|(other, _)| *other == role)
        .map(|(_, text)| *text);
    let mut attribute = Attribute::new(
        &names::unreserved(role, "api", &names::RESERVED_IN_PROVIDER),
        of,
        Mode::Optional,
    );
    attribute.description = description.unwrap_or("An API key.").to_owned();
    attribute.set(
        Flag::Sensitive,
        description.is_none() || SECRETS.contains(&role),
    );
    Setting {
        role: role.to_owned(),
        attribute,
    }
}
