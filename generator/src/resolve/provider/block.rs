//! The provider as a whole.

use super::{requests, security, settings};
use crate::base::names;
use crate::facts::config::ProviderConfig;
use crate::infer::endpoint;
use crate::openapi::normalise::{is_whole, summary};
use crate::resolve::published::baseline::keeps_provider;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::stated::{Layer, Stated, Voice};
use crate::resolve::tags;
use crate::spec::{Provider, Spec, Type};

/// Gives `spec`, which has everything else, its provider.
pub fn make(resolver: &Resolver, name: &str, spec: &mut Spec) {
    let inputs = resolver.inputs;
    let own = Layer {
        says: &inputs.config.provider,
        voice: Voice::Own(resolver.steps(&[])),
    };
    let stated = Stated::<ProviderConfig>::new(resolver, vec![own]);
    let check = |url: &String| {
        let remedy = "write the whole URL, starting with https:// or http://";
        Fault::unless(
            is_whole(url),
            format!("`{url}` is not a valid endpoint"),
            remedy,
        )
    };
    let published = inputs.facts.lock.behaviour.get("default endpoint").cloned();
    let default_endpoint = stated
        .about("endpoint", |config| config.endpoint.clone())
        .check(check)
        .published_if(published, |other| other.is_none() && keeps_provider(inputs))
        .citing(inputs.api.document.tree["servers"].get(0))
        .or(endpoint::propose(&inputs.inference));
    let mut provider = Provider {
        name: name.to_owned(),
        description: summary(inputs.api.about()),
        schemes: security::schemes(&stated),
        default_endpoint: default_endpoint.map(|decided| decided.value),
        ..Provider::default()
    };
    let called = requests::apply(&stated, &mut provider, spec);
    security::apply_scopes(&stated, &mut provider, &called);
    security::apply_requirements(inputs, &mut provider, spec);
    provider.settings = settings::decide(&stated, &provider, spec);
    for setting in &mut provider.settings {
        let is_limit = setting.is_limit();
        let attribute = &mut setting.attribute;
        if attribute.r#type == Type::String || setting.role == "insecure" || is_limit {
            let variable = names::variable(name, &attribute.name);
            let text = format!(
                "{} Falls back to `{variable}` in the environment.",
                attribute.description
            );
            attribute.description = text.trim_start().to_owned();
        }
    }
    spec.provider = provider;
    tags::add_outputs(spec);
}
