//! The attributes that find a resource's new object, and those that its key is made from.

use std::collections::HashMap;

use crate::facts::config::ResourceConfig;
use crate::infer::body::Body;
use crate::infer::family::Family;
use crate::infer::fields::field::{self, Field};
use crate::infer::labels::{self, Labelled};
use crate::infer::rule::Proposal;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::locate;
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Creation, Flag, Mode, Names, Resource};

/// A resource that is finished but for these, and what it was made from.
pub struct Parts<'a, 'd> {
    pub family: &'a Family<'d>,
    pub fields: &'a [Field<'d>],
    pub key: &'a [String],
    pub outcome: &'a Outcome,
    pub is_answered: bool,
}

pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    parts: &Parts<'_, 'd>,
    resource: &mut Resource,
) {
    let inputs = stated.resolver.inputs;
    let attributes = resource.attributes.iter();
    let by_name: HashMap<_, _> = attributes
        .map(|attribute| (&attribute.name, attribute))
        .collect();
    let argument = |field: &Field, excluded: Flag| {
        let name = parts.outcome.name(&field.name);
        name.and_then(|name| by_name.get(&name))
            .is_some_and(|attribute| {
                attribute.mode != Mode::Computed
                    && !attribute.has(excluded)
                    && !attribute.has(Flag::Sensitive)
            })
    };
    let item = resource.list.as_ref().and_then(|list| {
        let whole = Body::response(inputs.api, inputs.operation(&list.read.to_string())?)?;
        let steps: Vec<_> = list
            .read
            .response_envelope
            .iter()
            .cloned()
            .map(Into::into)
            .collect();
        whole.at(inputs.api, &steps)?.element(inputs.api)
    });
    let is_listed = |field: &Field| {
        (item.as_ref())
            .is_some_and(|item| item.property(inputs.api, field.response_wire()).is_some())
    };
    let key = field::at(parts.fields, parts.key).filter(|key| !argument(key, Flag::NotInCreate));
    let labelled = key.zip(parts.family.create).map(|(key, create)| Labelled {
        create,
        is_answered: parts.is_answered,
        may_overwrite: parts.family.creation == Creation::Upsert,
        key,
        listed: (parts.fields.iter())
            .filter(|field| argument(field, Flag::NotInCreate) && is_listed(field))
            .collect(),
        changeable: (parts.fields.iter())
            .filter(|field| argument(field, Flag::NotInUpdate))
            .collect(),
    });

    let ask = |key,
               said: fn(&ResourceConfig) -> &Option<Names>,
               can_serve: (bool, &str),
               proposal: Option<Proposal<Names>>| {
        let check = |names: &Names| {
            let remedy = "remove this line";
            Fault::unless(
                names.is_empty() || labelled.is_some(),
                "the server does not choose this resource's key, so this line would have no effect",
                remedy,
            )?;
            Fault::unless(names.is_empty() || can_serve.0, can_serve.1, remedy)?;
            names
                .iter()
                .try_for_each(|name| inferred_name(parts.fields, name).map(drop))
        };
        let decided = stated
            .about(key, |config| said(config).clone())
            .check(check)
            .or(proposal);
        let names = decided.into_iter().flat_map(|decided| decided.value);
        let names: Vec<_> = names
            .filter_map(|name| inferred_name(parts.fields, &name).ok())
            .collect();
        parts.outcome.names(&names)
    };
    let inference = &inputs.inference;
    let unique_by = ask(
        "unique_by",
        |config| &config.unique_by,
        (
            resource.list.is_some(),
            "this resource has no `list` to search",
        ),
        labelled
            .as_ref()
            .and_then(|labelled| labels::unique_by(inference, labelled)),
    );
    let key_follows = ask(
        "key_follows",
        |config| &config.key_follows,
        (
            resource.update.is_some() || !resource.extras.is_empty(),
            "this resource has no update",
        ),
        labelled
            .as_ref()
            .and_then(|labelled| labels::key_follows(inference, labelled)),
    );
    (resource.unique_by, resource.key_follows) = (unique_by, key_follows);
}

/// The inferred name of a top-level field, given that or the API's.
pub fn inferred_name(fields: &[Field], name: &str) -> Result<String, Fault> {
    let path = locate(fields, &[name.to_owned()]);
    path.map(|mut names| names.remove(0))
        .map_err(|remedy| Fault::new(format!("there is no attribute `{name}`"), remedy))
}
