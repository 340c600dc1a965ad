//! What resources, data sources and the other things of a provider have in common.

use serde::Deserialize;

use super::{Attribute, Operation, Spec, Validator};

/// A kind of thing. It is read from the `kind` that a provider's `--schema` prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Section {
    #[default]
    #[serde(rename = "provider")]
    Provider,
    #[serde(rename = "resource")]
    Resources,
    #[serde(rename = "data_source")]
    DataSources,
    #[serde(rename = "ephemeral_resource")]
    Ephemeral,
    #[serde(rename = "list_resource")]
    Lists,
    #[serde(rename = "action")]
    Actions,
    /// These are only ever written by hand.
    #[serde(rename = "function")]
    Functions,
}

impl Section {
    /// Its key in `tfsmith.yaml`, the lock and the specification.
    pub fn key(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Resources => "resources",
            Self::DataSources => "data_sources",
            Self::Ephemeral => "ephemeral_resources",
            Self::Lists => "list_resources",
            Self::Actions => "actions",
            Self::Functions => "functions",
        }
    }

    /// Such as `data source`.
    pub fn noun(self) -> String {
        self.key().trim_end_matches('s').replace('_', " ")
    }

    /// Whether a name from the command line means the thing `name` of this section. It may have the
    /// provider's prefix, and `data.` before it means a data source alone.
    pub fn is_named(self, provider: &str, name: &str, given: &str) -> bool {
        let given = match given.strip_prefix("data.") {
            Some(_) if self != Self::DataSources => return false,
            rest => rest.unwrap_or(given),
        };
        given == name || given == format!("{provider}_{name}")
    }
}

pub struct Thing<'a> {
    pub section: Section,
    pub name: &'a str,
    pub description: &'a str,
    pub category: &'a str,
    pub deprecated: bool,
    pub attributes: &'a [Attribute],
    pub rules: Vec<Validator>,
    /// The operations that take its attributes, in the order of its life. Extra calls are left out.
    pub calls: Vec<&'a Operation>,
    pub has_hooks: bool,
}

impl Thing<'_> {
    /// Its name under `hooks` in `tfsmith.yaml`.
    pub fn hook_key(&self) -> String {
        let prefix = match self.section {
            Section::DataSources => "data.",
            Section::Ephemeral => "ephemeral.",
            Section::Actions => "action.",
            // Alone, that word always means the provider.
            _ if self.name == "provider" => "resource.",
            _ => "",
        };
        format!("{prefix}{}", self.name)
    }
}

impl Spec {
    /// In the order of their sections.
    pub fn things(&self) -> impl Iterator<Item = Thing<'_>> {
        macro_rules! thing {
            ($section:ident, $thing:ident, $rules:expr, $calls:expr) => {
                Thing {
                    section: Section::$section,
                    name: &$thing.name,
                    description: &$thing.description,
                    category: &$thing.category,
                    deprecated: $thing.deprecated,
                    attributes: &$thing.attributes,
                    rules: $rules,
                    calls: $calls.collect(),
                    has_hooks: $thing.hooks,
                }
            };
        }
        let resources = self.resources.iter().map(|resource| {
            let calls = [
                &resource.create,
                &resource.read,
                &resource.update,
                &resource.delete,
                &resource.before_delete,
                &resource.after_delete,
            ];
            let calls = calls.into_iter().flatten();
            thing!(Resources, resource, resource.rules.clone(), calls)
        });
        let sources = self.data_sources.iter().map(|source| {
            let list = source.lookup.iter().map(|lookup| &lookup.list);
            let calls = source.read.iter().chain(list);
            thing!(DataSources, source, source.rules(), calls)
        });
        let leases = self.ephemeral_resources.iter().map(|lease| {
            let later = lease.renew.iter().chain(&lease.close);
            let calls = std::iter::once(&lease.open).chain(later);
            thing!(Ephemeral, lease, lease.rules.clone(), calls)
        });
        let lists = self.resources.iter().filter_map(|resource| {
            let list = resource.list.as_ref()?;
            Some(Thing {
                attributes: &list.arguments,
                has_hooks: false,
                ..thing!(Lists, resource, Vec::new(), std::iter::once(&list.read))
            })
        });
        let actions = self.actions.iter().map(|action| {
            let calls = std::iter::once(&action.invoke);
            thing!(Actions, action, action.rules.clone(), calls)
        });
        let things = resources.chain(sources).chain(leases);
        things.chain(lists).chain(actions)
    }

    pub fn things_in(&self, section: Section) -> impl Iterator<Item = Thing<'_>> {
        self.things().filter(move |thing| thing.section == section)
    }

    /// The things that may have a hook file.
    pub fn hookables(&self) -> impl Iterator<Item = Thing<'_>> {
        self.things()
            .filter(|thing| thing.section != Section::Lists)
    }

    /// Whether each thing has hooks, by its key. The provider is among them.
    pub fn hook_switches(&mut self) -> Vec<(String, &mut bool)> {
        let keys: Vec<_> = self.hookables().map(|thing| thing.hook_key()).collect();
        let switches = (self.resources.iter_mut().map(|thing| &mut thing.hooks))
            .chain(self.data_sources.iter_mut().map(|thing| &mut thing.hooks))
            .chain(
                self.ephemeral_resources
                    .iter_mut()
                    .map(|thing| &mut thing.hooks),
            )
            .chain(self.actions.iter_mut().map(|thing| &mut thing.hooks));
        let provider = ("provider".to_owned(), &mut self.provider.hooks);
        keys.into_iter().zip(switches).chain([provider]).collect()
    }
}
