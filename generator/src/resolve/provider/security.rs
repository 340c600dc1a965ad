//! The security schemes, and which operations use them.

use std::collections::BTreeMap;
use std::mem::discriminant;

use crate::base::names::{self, Taken};
use crate::base::problem::suggest;
use crate::facts::config::{ProviderConfig, SchemeConfig, SchemeType};
use crate::infer::family::Op;
use crate::infer::security::{self, Declared, in_header};
use crate::resolve::published::baseline::keeps_provider;
use crate::resolve::resolver::decision::as_published;
use crate::resolve::resolver::inputs::{Fault, Inputs};
use crate::resolve::resolver::stated::Stated;
use crate::spec::settings::DESCRIPTIONS;
use crate::spec::{Names, OAuth2, Operation, Provider, Scheme, Spec};

pub fn schemes(stated: &Stated<ProviderConfig>) -> BTreeMap<String, Scheme> {
    let inputs = stated.resolver.inputs;
    let chosen = stated.only("security", |config| &config.security);
    let declared = inputs.api.security_schemes();
    let mut wanted: Vec<_> = declared
        .iter()
        .filter(|(name, _)| {
            chosen
                .as_ref()
                .is_none_or(|chosen| chosen.contains_key(**name))
        })
        .map(|(name, (scheme, node))| Declared {
            api: inputs.api,
            name,
            scheme,
            node,
        })
        .collect();
    // The first key is called `api_key`, so it should be the one that most users want.
    wanted.sort_by_key(|Declared { node, .. }| {
        let carrier = node["name"].as_str().unwrap_or_default();
        (
            !carrier.eq_ignore_ascii_case("authorization"),
            node["in"] != "header",
        )
    });
    let roles = DESCRIPTIONS.iter().map(|(role, _)| *role);
    // A key that has the name of one of the last two is that very thing.
    let is_open = |role: &&str| ["api_key", "audience", "refresh_token"].contains(role);
    let mut taken: Taken = roles.filter(|role| !is_open(role)).collect();
    let mut schemes = BTreeMap::new();
    for own @ Declared { name, node, .. } in &wanted {
        let Some(mut proposal) = security::scheme(&inputs.inference, own) else {
            let kind = node["scheme"].as_str().unwrap_or_default();
            let message = format!(
                "the security scheme `{name}` is left out: {kind} authentication is not built in"
            );
            inputs
                .api
                .warn(node, message, "authenticate in the provider's `sign` hook");
            continue;
        };
        if let Scheme::Key { setting, .. } = &mut proposal.value
            && setting == "api_key"
        {
            let own = names::attribute(name);
            let choices = ["api_key".into(), own.clone(), format!("{own}_key")];
            let free = choices.iter().find(|choice| !taken.contains(choice));
            *setting = taken.claim(free.unwrap_or(&own));
        }
        stated.remark(&format!("scheme.{name}"), proposal.clone());
        schemes.insert((*name).to_owned(), proposal.value);
    }
    for (name, config) in chosen.iter().flatten() {
        let is_oauth2 = matches!(schemes.get(name), Some(Scheme::OAuth2(_)));
        let new = match (&config.header, config.r#type) {
            (Some(carrier), None) => Some(in_header("api_key", carrier, "")),
            (carrier, Some(SchemeType::Bearer)) => Some(in_header(
                "token",
                carrier.as_deref().unwrap_or("Authorization"),
                "Bearer ",
            )),
            (_, Some(SchemeType::Basic)) => Some(Scheme::Basic),
            (_, Some(SchemeType::Oauth2)) if !is_oauth2 => Some(Scheme::OAuth2(OAuth2::default())),
            _ => None,
        };
        schemes.extend(new.map(|scheme| (name.clone(), scheme)));
        let outcome = match schemes.get_mut(name) {
            Some(scheme) => configure(scheme, config),
            None => Err(Fault::new(
                format!("the document has no security scheme `{name}`"),
                suggest(
                    name,
                    declared.keys(),
                    "to declare a new scheme, give its `header` or `type`",
                ),
            )),
        };
        if let Err(fault) = outcome {
            stated.resolver.reject(&["security", name], fault);
        }
    }
    let assumed = security::undeclared(&inputs.inference);
    if let Some(assumed) = assumed.filter(|_| declared.is_empty() && chosen.is_none()) {
        stated.remark("scheme.bearer", assumed.clone());
        schemes.insert("bearer".into(), assumed.value);
    }
    if chosen.is_none() && keeps_provider(inputs) {
        keep_published(stated, &mut schemes);
    }
    schemes
}

/// Keeps each published scheme that would be lost, or would take other settings.
fn keep_published(stated: &Stated<ProviderConfig>, schemes: &mut BTreeMap<String, Scheme>) {
    let settings = |scheme: &Scheme| match scheme {
        Scheme::Key { setting, .. } => (Some(setting.clone()), discriminant(scheme)),
        _ => (None, discriminant(scheme)),
    };
    for (name, old) in stated.resolver.inputs.facts.lock.schemes() {
        if schemes.get(name).map(settings) != Some(settings(&old)) {
            let key = format!("scheme.{name}");
            stated.hold_back(&key, schemes.get(name));
            stated.remark(&key, as_published(&old));
            schemes.insert(name.to_owned(), old);
        }
    }
}

fn configure(scheme: &mut Scheme, config: &SchemeConfig) -> Result<(), Fault> {
    configure_flows(scheme, config)?;
    let Scheme::Key {
        setting, prefix, ..
    } = scheme
    else {
        return Fault::unless(
            config.prefix.is_none() && config.setting.is_none() && config.header.is_none(),
            "`header`, `prefix` and `setting` would have no effect, since this scheme has no single key",
            "to rename one of its settings, use `provider.settings`",
        );
    };
    if let Some(own) = &config.prefix {
        prefix.clone_from(own);
    }
    if let Some(own) = &config.setting {
        *setting = names::attribute(own);
    }
    Ok(())
}

fn configure_flows(scheme: &mut Scheme, config: &SchemeConfig) -> Result<(), Fault> {
    let Scheme::OAuth2(flows) = scheme else {
        let has_url = config.token_url.is_some() || config.discovery_url.is_some();
        return Fault::unless(
            !has_url && config.scopes.is_none() && config.parameters.is_empty(),
            "`token_url`, `discovery_url`, `scopes` and `parameters` are for OAuth2",
            "remove them, or add `type: oauth2`",
        );
    };
    Fault::unless(
        config.token_url.is_none() || config.discovery_url.is_none(),
        "`discovery_url` would have no effect, since `token_url` names the token endpoint",
        "keep one of them",
    )?;
    if config.token_url.is_some() || config.discovery_url.is_some() {
        *flows = OAuth2 {
            token_url: config.token_url.clone(),
            password_url: config.token_url.clone(),
            discovery_url: config.discovery_url.clone(),
            ..OAuth2::default()
        };
    }
    flows.parameters = config.parameters.clone().into_iter().collect();
    Ok(())
}

/// Gives each OAuth2 scheme the scopes for the operations that are `called`.
pub fn apply_scopes<'d>(
    stated: &Stated<'_, 'd, ProviderConfig>,
    provider: &mut Provider,
    called: &[Op<'d>],
) {
    let inputs = stated.resolver.inputs;
    let (api, declared) = (inputs.api, inputs.api.security_schemes());
    for (name, scheme) in &mut provider.schemes {
        let Scheme::OAuth2(flows) = scheme else {
            continue;
        };
        let config = inputs.config.provider.security.as_ref();
        if let Some(configured) = config.and_then(|all| all.get(name)?.scopes.clone()) {
            flows.scopes = configured;
        } else if let Some((name, (scheme, node))) = declared.get_key_value(name.as_str())
            && let Some(proposal) = security::scopes(
                &inputs.inference,
                &Declared {
                    api,
                    name,
                    scheme,
                    node,
                },
                called,
            )
        {
            stated.remark(&format!("scopes.{name}"), proposal.clone());
            flows.scopes = proposal.value;
        }
    }
}

/// Keeps the requirements that the provider can meet, and states the commonest one only once.
pub fn apply_requirements(inputs: &Inputs, provider: &mut Provider, spec: &mut Spec) {
    let schemes = &provider.schemes;
    let everything: Vec<Names> = schemes.keys().map(|name| vec![name.clone()]).collect();
    let can_be_met =
        |all: &Names| !all.is_empty() && all.iter().all(|name| schemes.contains_key(name));
    // The document cannot name a scheme that only the configuration declares.
    let (chosen, declared) = (
        &inputs.config.provider.security,
        inputs.api.security_schemes(),
    );
    let mut added = everything.clone();
    added.retain(|path| chosen.is_some() && !declared.contains_key(&*path[0]));
    // An operation that names only schemes we lack still needs credentials of some kind.
    let usable = |required: Vec<Names>| {
        let met: Vec<_> = required
            .iter()
            .filter(|path| can_be_met(path))
            .cloned()
            .collect();
        match (required.is_empty(), met.is_empty()) {
            (true, _) => met,
            (false, true) => everything.clone(),
            (false, false) => {
                let mut more = added.clone();
                more.retain(|path| !met.contains(path));
                [met, more].concat()
            }
        }
    };
    let stated = inputs
        .api
        .security()
        .filter(|required| !required.is_empty());
    let default = stated.map_or(everything.clone(), usable);
    // Some frameworks write `security: []` wherever they see no scheme, as behind a gateway.
    let is_open = |call: &mut Operation| call.security.as_ref().is_some_and(Vec::is_empty);
    let is_overruled = chosen.is_some() && spec.operations_mut().all(is_open);
    for operation in spec.operations_mut() {
        let own = operation
            .security
            .take()
            .filter(|_| !is_overruled)
            .map(usable);
        operation.security = own.filter(|list| *list != default);
    }
    provider.security = default;
}
