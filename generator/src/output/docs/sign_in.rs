//! The part of the index page that says how to sign in.

use super::prose::code;
use crate::base::names;
use crate::spec::{Place, Provider, Scheme};

/// One way to sign in: what it is, and the roles of the settings that it takes.
struct Way<'a> {
    what: String,
    roles: Vec<&'a str>,
}

pub fn explain(provider: &Provider) -> String {
    let name_of = |role: &str| {
        let setting = provider
            .settings
            .iter()
            .find(|setting| setting.role == role)?;
        Some(&setting.attribute.name)
    };
    let mut rows = Vec::new();
    let mut first = None;
    for Way { what, roles } in ways(provider) {
        let Some(settings) = roles.into_iter().map(name_of).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let variables = settings
            .iter()
            .map(|name| names::variable(&provider.name, name));
        let variables: Vec<_> = variables.collect();
        let row = format!(
            "| {what} | {} | {} |",
            listed(&settings),
            listed(&variables)
        );
        if !rows.contains(&row) {
            rows.push(row);
        }
        first.get_or_insert(variables);
    }
    let Some(first) = first else {
        return String::new();
    };
    let exports = first
        .iter()
        .map(|variable| format!("export {variable}=...\n"));
    let needs_several = provider.security.iter().any(|together| together.len() > 1);
    let choice = match rows.len() {
        1 => "these settings",
        _ if needs_several => "the settings of each method that your account needs",
        _ => "the settings of one method",
    };
    format!(
        "Give {choice} in the provider block or, to keep secrets out of your configuration, in the environment. The provider block takes precedence.\n\n| Method | Settings | Environment |\n|---|---|---|\n{}\n\n```shell\n{}```",
        rows.join("\n"),
        exports.collect::<String>()
    )
}

fn listed(names: &[impl AsRef<str>]) -> String {
    let names = names.iter().map(|name| code(name.as_ref()));
    names.collect::<Vec<_>>().join(", ")
}

/// A way is shown only if the provider has all of its settings.
fn ways(provider: &Provider) -> Vec<Way<'_>> {
    let way = |what: &str, roles: &[&'static str]| Way {
        what: what.to_owned(),
        roles: roles.to_vec(),
    };
    let has_basic = provider
        .schemes
        .values()
        .any(|scheme| *scheme == Scheme::Basic);
    let user = match has_basic {
        true => "HTTP Basic",
        false => "A user's password, exchanged for a token",
    };
    let keys = provider.schemes.values().filter_map(key);
    keys.chain([
        way(user, &["username", "password"]),
        way("OAuth2 client credentials", &["client_id", "client_secret"]),
        way("An OAuth2 refresh token", &["refresh_token"]),
    ])
    .collect()
}

fn key(scheme: &Scheme) -> Option<Way<'_>> {
    let Scheme::Key {
        setting,
        place,
        name,
        prefix,
    } = scheme
    else {
        return None;
    };
    let sent = match place {
        Place::Header => format!("the header {}", code(&format!("{name}: {prefix}..."))),
        Place::Cookie => format!("the cookie {}", code(name)),
        Place::Query | Place::Path | Place::Body => format!("the parameter {}", code(name)),
    };
    let kind = if setting == "token" {
        "A token"
    } else {
        "A key"
    };
    Some(Way {
        what: format!("{kind}, sent in {}", sent.replace('|', "\\|")),
        roles: vec![setting],
    })
}
