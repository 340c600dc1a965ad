//! The arguments of the provider block that the runtime knows by their roles.

use std::collections::BTreeSet;

use super::{Attribute, Flag, Mode, Provider, Scheme, Setting, Type};
use crate::base::names;

pub const DESCRIPTIONS: [(&str, &str); 17] = [
    ("endpoint", "The API's URL, base path included."),
    ("headers", "Headers to send with every request."),
    ("token", "A bearer token."),
    ("api_key", "An API key."),
    ("username", "The user to sign in as."),
    ("password", "That user's password."),
    ("client_id", "The OAuth2 client's id."),
    ("client_secret", "The OAuth2 client's secret."),
    ("token_url", "The URL of the OAuth2 token endpoint."),
    ("scopes", "The OAuth2 scopes to request."),
    ("refresh_token", "An OAuth2 refresh token to sign in with."),
    (
        "audience",
        "The audience to request OAuth2 tokens for, which identifies the API.",
    ),
    (
        "token_parameters",
        "Further fields of each OAuth2 token request.",
    ),
    (
        "insecure",
        "Do not check servers' certificates. Prefer `ca_certificate`.",
    ),
    (
        "ca_certificate",
        "A private CA or a self-signed certificate to trust, as PEM text or a file's path.",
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

const SECRETS: [&str; 8] = [
    "headers",
    "token",
    "api_key",
    "password",
    "client_secret",
    "refresh_token",
    "token_parameters",
    "client_key",
];

/// The settings with which every provider connects, and those that its schemes need.
pub fn standard(provider: &Provider) -> Vec<Setting> {
    let mut roles = vec!["endpoint"];
    roles.extend(provider.other_servers.values().map(String::as_str));
    roles.push("headers");
    for scheme in provider.schemes.values() {
        match scheme {
            Scheme::Key { setting, .. } => roles.push(setting),
            Scheme::Basic => roles.extend(["username", "password"]),
            Scheme::OAuth2(flows) => {
                roles.push("token");
                if flows.password_url.is_some() || flows.discovery_url.is_some() {
                    roles.extend(["username", "password"]);
                }
                roles.extend(["client_id", "client_secret", "refresh_token", "token_url"]);
                roles.extend(["scopes", "audience", "token_parameters"]);
            }
        }
    }
    roles.extend([
        "ca_certificate",
        "client_certificate",
        "client_key",
        "insecure",
    ]);
    let mut seen = BTreeSet::new();
    roles
        .into_iter()
        .filter(|role| seen.insert(*role))
        .map(|role| located(provider, setting(role)))
        .collect()
}

/// Adds what the document says of where the API is.
fn located(provider: &Provider, mut setting: Setting) -> Setting {
    let Setting { role, attribute } = &mut setting;
    let base = provider
        .servers
        .first()
        .filter(|base| base.starts_with('/') && base.len() > 1 && !base.starts_with("//"));
    if let Some(base) = base.filter(|_| role == "endpoint") {
        attribute.description = format!("The API's URL, which ends in the base path `{base}`.");
    }
    if let Some((server, _)) = provider
        .other_servers
        .iter()
        .find(|(_, other)| *other == role)
    {
        attribute.description = format!(
            "The URL to use in place of `{server}`, which serves part of the API. It is required if the endpoint is changed."
        );
        attribute.flags.clear();
    }
    setting
}

/// A role that the runtime does not know is taken for an API key.
pub fn setting(role: &str) -> Setting {
    let of = match role {
        "insecure" => Type::Bool,
        "headers" | "token_parameters" => Type::Map(Type::String.into()),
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
