//! How a resource is awaited and found to be gone, and the rest that is about it as a whole.

use super::jobs;
use crate::facts::config::{GoneConfig, ResourceConfig, RulesConfig};
use crate::infer::family::Family;
use crate::infer::fields::field::Field;
use crate::infer::jobs::job;
use crate::infer::views::Views;
use crate::openapi::normalise::summary;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::{dotted, locate};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Gone, Names, Resource, Validator, plain_text};

/// A resource with these facts, and no attributes or calls yet.
pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    views: &Views<'d>,
) -> Resource {
    let inference = &stated.resolver.inputs.inference;
    let started = family
        .operations()
        .find_map(|write| job(inference, write, views.written(inference, write).is_some()));
    let wait = stated.about("wait", |config| config.wait.as_ref());
    let wait = wait.check(|status| jobs::check_status(status)).or(None);
    let description = stated.only("description", |config| &config.description);
    let api = inference.api;
    let operations: Vec<_> = family.operations().collect();
    let documented = match views.description() {
        "" => api.description(&operations),
        own => own,
    };
    Resource {
        name: stated.resolver.name.to_owned(),
        description: summary(description.as_deref().unwrap_or(documented)),
        category: api.category(family.operations()),
        creation: family.creation,
        gone: gone(stated.only("gone", |config| &config.gone)),
        job: jobs::decide(stated, |config| &config.job, started),
        wait: wait.map(|own| jobs::status(own.value)),
        wait_until_gone: stated.only("wait_until_gone", |config| &config.wait_until_gone),
        lock: stated.only("lock", |config| &config.lock),
        version: stated
            .only("version", |config| &config.version)
            .unwrap_or(0),
        moved_from: stated.only("moved_from", |config| &config.moved_from),
        ..Resource::default()
    }
}

fn gone(config: GoneConfig) -> Vec<Gone> {
    let fields = config.fields.iter().map(|(path, value)| Gone::Field {
        at: dotted(path),
        is: plain_text(value),
    });
    let statuses = config.statuses.iter().copied().map(Gone::Status);
    statuses
        .chain(config.empty.then_some(Gone::Empty))
        .chain(fields)
        .chain(config.message.clone().map(Gone::Message))
        .collect()
}

/// The configured rules about groups of top-level fields, in inferred names.
pub fn rules(stated: &Stated<ResourceConfig>, fields: &[Field]) -> Vec<Validator> {
    let RulesConfig {
        exactly_one_of,
        at_least_one_of,
        at_most_one_of,
        all_or_none_of,
    } = stated.only("rules", |config| &config.rules);
    let kinds = [
        (
            exactly_one_of,
            Validator::ExactlyOneOf as fn(Names) -> Validator,
        ),
        (at_least_one_of, Validator::AtLeastOneOf),
        (at_most_one_of, Validator::AtMostOneOf),
        (all_or_none_of, Validator::AllOrNoneOf),
    ];
    let member = |name: String| {
        locate(fields, std::slice::from_ref(&name)).unwrap_or_else(|remedy| {
            let fault = Fault::new(format!("there is no attribute `{name}`"), remedy);
            stated.resolver.reject(&["rules"], fault);
            Vec::new()
        })
    };
    let mut rules = Vec::new();
    for (groups, rule) in kinds {
        rules.extend(
            groups
                .into_iter()
                .map(|group| rule(group.into_iter().flat_map(member).collect())),
        );
    }
    rules
}
