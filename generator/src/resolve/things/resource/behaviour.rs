//! How a resource is awaited and found to be gone, and the rest that is about it as a whole.

use tfsmith_runtime::rest::table::ResourceTable;

use crate::facts::config::{GoneConfig, ResourceConfig, RulesConfig};
use crate::infer::descriptions;
use crate::infer::family::{Family, Op};
use crate::infer::fields::field::Field;
use crate::infer::jobs::job;
use crate::infer::views::Views;
use crate::infer::{absence, deletion, statuses};
use crate::openapi::normalise::summary;
use crate::resolve::resolver::inputs::{Fault, NONE};
use crate::resolve::resolver::paths::{dotted, locate, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::resolve::selection::roles;
use crate::resolve::things::jobs;
use crate::spec::{Gone, Names, Resource, Validator, plain_text};

/// A resource with these facts, and no attributes or calls yet.
pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    views: &Views<'d>,
) -> Resource {
    let inference = &stated.resolver.inputs.inference;
    let writes = Vec::from_iter(
        [family.create, family.update, family.delete]
            .into_iter()
            .flatten(),
    );
    let started = writes.iter().find_map(|write| job(inference, write, views));
    let wait = stated
        .about("wait", |config| config.wait.clone())
        .check(|status| match status.at == NONE {
            true => Ok(()),
            false => jobs::check_status(status),
        })
        .or(statuses::wait(inference, family, views)
            .map(|proposal| proposal.map(jobs::status_as_config)));
    let lingers = stated
        .about("wait_until_gone", |config| config.wait_until_gone)
        .or(statuses::lingers(inference, family, views));
    let signs = stated
        .about("gone", |config| config.gone.clone())
        .check(|gone| {
            Fault::unless(
                gone.message.is_some() || gone.message_status.is_none(),
                "`message_status` has no effect without `message`",
                "add `message`, or use `statuses` if the status alone shows that an object was deleted",
            )
        })
        .or(absence::gone(inference, family, views).map(|proposal| proposal.map(gone_as_config)));
    let description = stated.only("description", |config| &config.description);
    let api = inference.api;
    let operations: Vec<_> = family.operations().collect();
    let documented = || descriptions::of_resource(api, views.description(), &operations);
    let moved_keys = stated.only("moved_keys", |config| &config.moved_keys);
    let version = stated.only("version", |config| &config.version);
    let successor = stated.only("successor", |config| &config.successor);
    let least_version = successor.then_some(ResourceTable::SUCCESSOR_VERSION);
    Resource {
        name: stated.resolver.name.to_owned(),
        description: description.as_deref().map_or_else(documented, summary),
        category: api.category(family.operations()),
        creation: family.creation,
        gone: signs.map(|decided| gone(decided.value)).unwrap_or_default(),
        job: jobs::decide(stated, |config| &config.job, &writes, started),
        wait: (wait.filter(|decided| decided.value.at != NONE))
            .map(|decided| jobs::status(&decided.value)),
        wait_until_gone: lingers.is_some_and(|decided| decided.value),
        lock: stated.only("lock", |config| &config.lock),
        version: version.max(least_version).unwrap_or(0),
        successor,
        moved_keys: moved_keys.into_iter().collect(),
        moved_from: stated.only("moved_from", |config| &config.moved_from),
        ..Resource::default()
    }
}

/// The call that the delete needs first.
pub fn before_delete<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
) -> Option<Op<'d>> {
    family.delete?;
    let proposal = deletion::before_delete(&stated.resolver.inputs.inference, family);
    let pick = |config: &ResourceConfig| config.before_delete.clone();
    // Few resources have one, so the others get no line that says `none`.
    if proposal.is_none() && stated.layers.iter().all(|layer| pick(layer.says).is_none()) {
        return None;
    }
    roles::operation(stated, "before_delete", pick, proposal).value
}

/// The call that removes what the delete only archives. That destroys more, so no rule guesses it.
pub fn after_delete<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
) -> Option<Op<'d>> {
    family.delete?;
    let pick = |config: &ResourceConfig| config.after_delete.clone();
    stated.layers.iter().find_map(|layer| pick(layer.says))?;
    roles::operation(stated, "after_delete", pick, None).value
}

fn gone(config: GoneConfig) -> Vec<Gone> {
    let fields = config.fields.iter().map(|(path, value)| Gone::Field {
        at: dotted(path),
        is: plain_text(value),
    });
    let message = (config.message.clone()).map(|message| match config.message_status {
        Some(status) => Gone::Refusal { status, message },
        None => Gone::Message(message),
    });
    let statuses = config.statuses.iter().copied().map(Gone::Status);
    statuses
        .chain(config.empty.then_some(Gone::Empty))
        .chain(fields)
        .chain(config.when_set.iter().map(|path| Gone::Set(dotted(path))))
        .chain(
            config
                .when_blank
                .iter()
                .map(|path| Gone::Blank(dotted(path))),
        )
        .chain(message)
        .collect()
}

fn gone_as_config(sign: Gone) -> GoneConfig {
    let mut config = GoneConfig::default();
    match sign {
        Gone::Status(status) => config.statuses.push(status),
        Gone::Empty => config.empty = true,
        Gone::Field { at, is } => config.fields = [(spelled(&at), is.into())].into(),
        Gone::Set(at) => config.when_set.push(spelled(&at)),
        Gone::Blank(at) => config.when_blank = Some(spelled(&at)),
        Gone::Message(text) => config.message = Some(text),
        Gone::Refusal { status, message } => {
            (config.message, config.message_status) = (Some(message), Some(status));
        }
    }
    config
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
