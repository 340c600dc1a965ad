//! The one meaning of a provider code specification: the runtime's tables.
//!
//! Each fact is mapped once, to a value that tfsmith can serve and to the code that `emit` prints.
//! Records are taken apart with no `..`, so that a new fact does not compile until it is mapped.

#[macro_use]
mod code;

mod fields;
mod operations;
mod resources;

use std::collections::BTreeMap;

use tfsmith_runtime::rest::table::*;

pub use code::{Code, Path};

use crate::spec::{self, Spec};
use code::{Fact, Made, slice};
use fields::Fields;

/// The runtime's form of an equivalence.
pub fn equivalence(way: spec::Equivalence) -> Equivalence {
    way.made().value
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
        let spec::Provider {
            name,
            address,
            settings,
            description,
            default_endpoint,
            servers,
            other_servers,
            schemes,
            security,
            hooks: _,
            runtime: _,
            workspace_member: _,
            workflows: _,
        } = provider;
        let (mut fields, mut things) = (Fields::new(shapes), Vec::new());
        let settings = settings.iter().map(|spec::Setting { role, attribute }| {
            make!(Setting::new(role, fields.field(attribute)))
        });
        let settings = slice(settings).constant("settings", "&[Setting]");
        let all = resources
            .iter()
            .map(|own| (&own.name, resources::resource(own, &mut fields)));
        let resources = section("resources", all, &mut things);
        let all = data_sources
            .iter()
            .map(|own| (&own.name, resources::data_source(own, &mut fields)));
        let data_sources = section("data_sources", all, &mut things);
        let all = ephemeral_resources
            .iter()
            .map(|own| (&own.name, resources::ephemeral(own, &mut fields)));
        let ephemeral_resources = section("ephemeral_resources", all, &mut things);
        let all = actions
            .iter()
            .map(|own| (&own.name, resources::action(own, &mut fields)));
        let actions = section("actions", all, &mut things);
        let removed = slice(removed_resources.iter().map(|(old, removed)| {
            let (type_name, mut all) = (format!("{name}_{old}"), spec.resources.iter());
            let heir = all.find(|own| own.moved_from.contains(&type_name));
            make!(RemovedTable {
                name: old,
                heir: &heir.map(|own| own.name.clone()),
                attributes: &removed.attributes,
            })
        }));
        let Made { value, code } = make!(ProviderTable {
            name,
            address,
            description,
            default_endpoint,
            servers,
            other_servers,
            settings,
            schemes,
            security,
            resources,
            data_sources,
            ephemeral_resources,
            actions,
            removed,
        });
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

impl Fact for spec::Scheme {
    type Value = Scheme;

    fn made(&self) -> Made<Scheme> {
        match self {
            Self::Key {
                setting,
                place,
                name,
                prefix,
            } => make!(Scheme::Key {
                setting,
                place,
                name,
                prefix
            }),
            Self::Basic => make!(Scheme::Basic),
            Self::Oauth2(flows) => make!(Scheme::OAuth2(flows)),
        }
    }
}

impl Fact for spec::Oauth2 {
    type Value = OAuth2;

    fn made(&self) -> Made<OAuth2> {
        let Self {
            token_url,
            password_url,
            refresh_url,
            discovery_url,
            scopes,
            parameters,
        } = self;
        table!(OAuth2 {
            token_url,
            password_url,
            refresh_url,
            discovery_url,
            scopes,
            parameters
        })
    }
}
