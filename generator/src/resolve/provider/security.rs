//! The security schemes, and which operations use them.

use std::collections::BTreeMap;

use crate::base::names::{self, Taken};
use crate::base::problem::suggest;
use crate::facts::config::{ProviderConfig, SchemeConfig};
use crate::infer::security::{self, Declared, in_header};
use crate::resolve::resolver::inputs::{Fault, Inputs};
use crate::resolve::resolver::stated::Stated;
use crate::spec::settings::DESCRIPTIONS;
use crate::spec::{Names, Provider, Scheme, Spec};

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
        .map(|(name, (scheme, node))| Declared { name, scheme, node })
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
    let mut taken: Taken = roles.filter(|role| *role != "api_key").collect();
    let mut schemes = BTreeMap::new();
    for Declared { name, scheme, node } in wanted {
        let Some(mut proposal) =
            security::scheme(&inputs.inference, &Declared { name, scheme, node })
        else {
            let kind = node["scheme"].as_str().unwrap_or_default();
            let message = format!(
                "the security scheme `{name}` is left out: {kind} authentication is not built in"
            );
            inputs
                .api
                .warn(node, message, "add it in the provider's `sign` hook");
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
        schemes.insert(name.to_owned(), proposal.value);
    }
    for (name, config) in chosen.iter().flatten() {
        if let Some(carrier) = &config.header {
            schemes.insert(name.clone(), in_header("api_key", carrier, ""));
        }
        let outcome = match schemes.get_mut(name) {
            Some(scheme) => configure(scheme, config),
            None => Err(Fault::new(
                format!("the document has no security scheme `{name}`"),
                suggest(name, declared.keys(), "give its `header` to add one"),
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
    schemes
}

fn configure(scheme: &mut Scheme, config: &SchemeConfig) -> Result<(), Fault> {
    let Scheme::Key {
        setting, prefix, ..
    } = scheme
    else {
        return Fault::unless(
            config.prefix.is_none() && config.setting.is_none(),
            "`prefix` and `setting` would have no effect, since this scheme has no single key",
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

/// Keeps the requirements that the provider can meet, and states the commonest one only once.
pub fn apply_requirements(inputs: &Inputs, provider: &mut Provider, spec: &mut Spec) {
    let schemes = &provider.schemes;
    let everything: Vec<Names> = schemes.keys().map(|name| vec![name.clone()]).collect();
    let can_be_met =
        |all: &Names| !all.is_empty() && all.iter().all(|name| schemes.contains_key(name));
    // An operation that names only schemes we lack still needs credentials of some kind.
    let usable = |required: Vec<Names>| {
        let met: Vec<_> = required
            .iter()
            .filter(|own| can_be_met(own))
            .cloned()
            .collect();
        match met.is_empty() && !required.is_empty() {
            true => everything.clone(),
            false => met,
        }
    };
    let stated = inputs
        .api
        .security()
        .filter(|required| !required.is_empty());
    let default = stated.map_or(everything.clone(), usable);
    for operation in spec.operations_mut() {
        let own = operation.security.take().map(usable);
        operation.security = own.filter(|own| *own != default);
    }
    provider.security = default;
}
