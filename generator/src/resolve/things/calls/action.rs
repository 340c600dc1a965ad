//! One action.

use super::main_call::{self, Parts};
use crate::facts::config::ActionConfig;
use crate::infer::answers;
use crate::infer::descriptions;
use crate::infer::fields::field::Field;
use crate::infer::jobs::job;
use crate::infer::views::Views;
use crate::openapi::normalise::summary;
use crate::resolve::attributes::owner::{Owner, OwnerKind};
use crate::resolve::attributes::walk;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::selection::calls::ChosenCall;
use crate::resolve::selection::roles;
use crate::resolve::things::jobs;
use crate::spec::Action;

pub fn make<'d>(
    resolver: &Resolver<'_, 'd>,
    ChosenCall { call, .. }: &ChosenCall<'d, ActionConfig>,
) -> Result<Action, String> {
    let (inputs, invoke) = (resolver.inputs, call.main);
    let stated = main_call::stated(resolver, call);
    roles::operation(
        &stated,
        "invoke",
        |config| config.invoke.clone(),
        call.proposed.main,
    );
    let mut parts = Parts::new(resolver, invoke, Vec::new(), None)?;
    drop_outputs(&mut parts.object.fields);
    let owner = Owner {
        configured: call.config.map(|(_, config)| &config.attributes),
        addressing: parts.binding.addressing(),
        ..Owner::of(OwnerKind::Action)
    };
    let outcome = walk::resolve(resolver, &owner, &mut parts.object);
    let started = job(&inputs.inference, invoke, &Views::default());
    let job = jobs::decide(&stated, |config| &config.job, &[invoke], started);
    let secrets = stated
        .about("secrets", |config| config.secrets.clone())
        .or(answers::secrets(&inputs.inference, resolver.name, invoke));
    let description = stated.only("description", |config| &config.description);
    stated.refuse_unused_keys();
    Ok(Action {
        name: resolver.name.to_owned(),
        invoke: parts.main_call(resolver, &outcome),
        attributes: outcome.attributes,
        description: description
            .as_deref()
            .map_or_else(|| descriptions::of_call(invoke), summary),
        category: inputs.api.category([invoke]),
        deprecated: call.is_only_published || invoke.deprecated,
        rules: outcome.rules,
        hooks: false,
        job,
        secrets: secrets.map(|decided| decided.value).unwrap_or_default(),
    })
}

/// An action has no state to keep them in.
fn drop_outputs(fields: &mut Vec<Field>) {
    fields.retain(Field::is_input);
    for field in fields {
        drop_outputs(&mut field.children);
    }
}
