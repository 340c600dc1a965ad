//! The provider block, and the security schemes that its settings feed.

mod security;

use std::collections::BTreeSet;

use super::attributes::{self, Sides};
use super::{Inputs, dotted, evident, overrides};
use crate::base::names::{self};
use crate::base::problem::suggest;
use crate::openapi::normalise::Handle;
use crate::spec::{Attribute, Flag, Mode, Provider, Scheme, Setting, Spec, Type};
use security::{lower_security, schemes};

const DESCRIPTIONS: [(&str, &str); 13] = [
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

pub fn lower(inputs: Inputs, name: &str, spec: &mut Spec) {
    let Inputs { api, file } = inputs;
    let config = &file.config.provider;
    let server = config.endpoint.clone().or_else(|| api.server());
    let mut provider = Provider {
        name: name.to_owned(),
        description: evident::description(api.title()),
        schemes: schemes(inputs),
        default_endpoint: server
            .filter(|url| url.starts_with("https://") || url.starts_with("http://")),
        ..Provider::default()
    };
    lower_security(inputs, &mut provider, spec);

    let mut settings = standard_settings(&provider);
    settings.extend(defaults(inputs, spec));
    let extra = hashicorp_settings(inputs);
    settings.retain(|setting| extra.iter().all(|other| other.role != setting.role));
    settings.extend(extra);
    configure_settings(inputs, &mut settings);
    for setting in settings
        .iter_mut()
        .filter(|setting| setting.attribute.r#type == Type::String)
    {
        let variable = names::variable(name, &setting.attribute.name);
        let description = &mut setting.attribute.description;
        *description = format!("{description} Falls back to `{variable}` in the environment.")
            .trim_start()
            .to_owned();
    }
    spec.provider = Provider {
        settings,
        ..provider
    };
}

/// The settings of every provider, and those that its schemes need.
pub fn standard_settings(provider: &Provider) -> Vec<Setting> {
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

fn setting(role: &str) -> Setting {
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
        description.is_none() || role == "headers" || evident::is_secret(role, ""),
    );
    Setting {
        role: role.to_owned(),
        attribute,
    }
}

/// Makes the parameters under `provider.defaults` optional, with a setting to stand in.
fn defaults(inputs: Inputs, spec: &mut Spec) -> Vec<Setting> {
    let lists = spec.attribute_lists().map(|(_, attributes)| attributes);
    let mut parameters: Vec<_> = lists
        .flatten()
        .filter(|a| a.has(Flag::Parameter) && a.mode == Mode::Required)
        .collect();
    let mut settings = Vec::new();
    for (index, name) in inputs.file.config.provider.defaults.iter().enumerate() {
        if parameters.iter().all(|attribute| attribute.name != *name) {
            let remedy = suggest(
                name,
                parameters.iter().map(|attribute| &attribute.name),
                "name a parent's parameter as its attribute is named",
            );
            inputs.file.reject(
                &["provider", "defaults", &index.to_string()],
                format!("no required parameter is named `{name}`"),
                remedy,
            );
        }
        for attribute in parameters
            .iter_mut()
            .filter(|attribute| attribute.name == *name)
        {
            (attribute.mode, attribute.default_from) = (Mode::Optional, Some(name.clone()));
        }
        let mut new = setting(name);
        new.attribute.flags.clear();
        new.attribute.description = format!("The `{name}` of whatever does not set its own.");
        settings.push(new);
    }
    settings
}

fn configure_settings(inputs: Inputs, settings: &mut Vec<Setting>) {
    for (role, config) in &inputs.file.config.provider.settings {
        if settings.iter().all(|setting| setting.role != *role) {
            if config.ignore || config.name.is_some() {
                let remedy = suggest(
                    role,
                    settings.iter().map(|setting| &setting.role),
                    "to add a setting, list it under the name it should have",
                );
                inputs.file.reject(
                    &["provider", "settings", role],
                    format!("the provider has no setting `{role}`"),
                    remedy,
                );
            }
            let mut new = setting(role);
            new.attribute
                .set(Flag::Sensitive, evident::is_secret(role, ""));
            new.attribute
                .description
                .retain(|_| DESCRIPTIONS.iter().any(|(known, _)| known == role));
            let before_tls = settings
                .iter()
                .position(|setting| setting.role == "ca_certificate");
            settings.insert(before_tls.unwrap_or(settings.len()), new);
        }
        settings.retain(|setting| !config.ignore || setting.role != *role);
        for Setting { attribute, .. } in settings.iter_mut().filter(|setting| setting.role == *role)
        {
            attribute.name = config.name.clone().unwrap_or(attribute.name.clone());
            attribute.description = config
                .description
                .as_deref()
                .map_or(attribute.description.clone(), evident::description);
            config
                .sensitive
                .into_iter()
                .for_each(|on| attribute.set(Flag::Sensitive, on));
        }
    }
    let mut seen = BTreeSet::new();
    for Setting {
        role,
        attribute: Attribute { name, .. },
    } in settings
    {
        if !names::is_attribute_name(name)
            || names::RESERVED_IN_PROVIDER.contains(&&**name)
            || !seen.insert(name.clone())
        {
            inputs.file.reject(
                &["provider", "settings", role],
                format!("`{name}` is in use, reserved by Terraform, or not in snake_case"),
                "choose another name",
            );
        }
    }
}

/// The settings that `schema_ref` in HashiCorp's configuration adds.
fn hashicorp_settings(inputs: Inputs) -> Vec<Setting> {
    let Some((config, reference)) = inputs
        .file
        .config
        .hashicorp
        .as_ref()
        .and_then(|config| Some((config, config.provider_schema.as_ref()?)))
    else {
        return Vec::new();
    };
    let Some(node) = crate::openapi::load::target(&inputs.api.document.tree, reference) else {
        inputs.file.reject(
            &["provider", "schema_ref"],
            format!("`{reference}` leads nowhere in the document"),
            "write it as `#/components/schemas/NAME`",
        );
        return Vec::new();
    };
    let sides = Sides {
        read: Some(inputs.api.schema(&Handle::of(node))),
        ..Sides::default()
    };
    let (mut all, _) = attributes::of_object(inputs, "", &sides);
    for mut names in config
        .provider_ignores
        .iter()
        .filter_map(|path| overrides::resolve(&all, &dotted(path)).ok())
        .collect::<Vec<_>>()
    {
        let ignored = names.pop();
        let siblings = if names.is_empty() {
            Some(&mut all)
        } else {
            overrides::attribute_at(&mut all, &names).and_then(Attribute::children_mut)
        };
        siblings.into_iter().for_each(|siblings| {
            siblings.retain(|attribute| Some(&attribute.name) != ignored.as_ref())
        });
    }
    let settings = all.into_iter().map(|mut attribute| {
        attribute.mode = Mode::Optional;
        overrides::each_descendant(&mut attribute, &mut |inner| inner.mode = Mode::Optional);
        attribute.name = names::unreserved(&attribute.name, "api", &names::RESERVED_IN_PROVIDER);
        Setting {
            role: attribute.name.clone(),
            attribute,
        }
    });
    settings.collect()
}
