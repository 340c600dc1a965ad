//! The one meaning of a provider code specification: the runtime's tables.
//!
//! Each fact is mapped once, to a value that tfsmith can serve and to the code that `emit` prints.
//! The mapping is derived from the runtime's declarations. Only the members whose two forms differ
//! are mapped by hand.

#[macro_use]
mod code;
#[macro_use]
mod printed_form;

mod fields;
mod operations;
mod resources;

use std::collections::BTreeMap;

use tfsmith_runtime::rest::table::*;

pub use code::{Code, Path};

use crate::spec::{self, Spec};
use code::{Fact, Made, slice};
use fields::Fields;

tfsmith_runtime::provider_records!(printed_form);

/// The runtime's form of an equivalence.
pub fn equivalence(rule: spec::Equivalence) -> Equivalence {
    rule.made().value
}

pub struct Tables {
    /// The engine's tables last as long as the process, so these are never freed.
    pub provider: &'static ProviderTable,
    /// What gives [`Self::provider`].
    pub code: Code,
    /// What each [`Code::Table`] stands for.
    pub things: Vec<Thing>,
    /// The fields that each [`Code::Shape`] stands for.
    pub shapes: BTreeMap<String, Vec<Code>>,
}

/// The table of a resource or the like.
pub struct Thing {
    /// The member of the provider's table that lists it.
    pub section: &'static str,
    pub name: String,
    pub code: Code,
}

impl Tables {
    pub fn of(spec: &Spec) -> Self {
        let Spec {
            version: _,
            provider,
            resources,
            data_sources,
            ephemeral_resources,
            actions,
            removed_resources,
            shapes,
        } = spec;
        let (mut fields, mut things) = (Fields::new(shapes), Vec::new());
        let settings = provider
            .settings
            .iter()
            .map(|spec::Setting { role, attribute }| {
                make!(Setting::new(role, fields.field(attribute)))
            });
        let settings = slice(settings).constant("settings", "&[Setting]");
        let all = resources
            .iter()
            .map(|resource| (&resource.name, resources::resource(resource, &mut fields)));
        let resources = section("resources", all, &mut things);
        let all = data_sources
            .iter()
            .map(|source| (&source.name, resources::data_source(source, &mut fields)));
        let data_sources = section("data_sources", all, &mut things);
        let all = ephemeral_resources
            .iter()
            .map(|lease| (&lease.name, resources::ephemeral(lease, &mut fields)));
        let ephemeral_resources = section("ephemeral_resources", all, &mut things);
        let all = actions
            .iter()
            .map(|action| (&action.name, resources::action(action, &mut fields)));
        let actions = section("actions", all, &mut things);
        let removed = slice(removed_resources.iter().map(|(old, removed)| {
            let (type_name, mut all) = (format!("{}_{old}", provider.name), spec.resources.iter());
            let heir = all.find(|resource| resource.moved_from.contains(&type_name));
            make!(RemovedTable {
                name: old,
                heir: &heir.map(|resource| resource.name.clone()),
                attributes: &removed.attributes,
            })
        }));
        let Made { value, code } = provider.literal(
            settings,
            resources,
            data_sources,
            ephemeral_resources,
            actions,
            removed,
        );
        Self {
            provider: Box::leak(Box::new(value)),
            code,
            things,
            shapes: fields.into_shapes(),
        }
    }
}

/// References to the tables of one kind, whose code goes to `things`.
fn section<'a, T>(
    section: &'static str,
    tables: impl Iterator<Item = (&'a String, Made<T>)>,
    things: &mut Vec<Thing>,
) -> Made<&'static [&'static T]> {
    slice(tables.map(|(name, Made { value, code })| {
        things.push(Thing {
            section,
            name: name.clone(),
            code,
        });
        let code = Code::Table(section, name.clone());
        Made { value, code }.reference()
    }))
}
