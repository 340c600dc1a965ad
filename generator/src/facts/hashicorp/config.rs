//! `generator_config.yml` as a tfsmith configuration. Like its own reader, this ignores unknown keys.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::base::problem::{Problem, Result};
use crate::facts::config::{AttributeConfig, Config, DataSourceConfig, Hashicorp, ResourceConfig};
use crate::openapi::load::Text;

/// Only HashiCorp's file names the provider inside `provider`.
pub fn is_config(tree: &Json) -> bool {
    tree["provider"].get("name").is_some()
        && ["version", "spec", "name"]
            .iter()
            .all(|key| tree.get(key).is_none())
}

#[derive(Deserialize, JsonSchema)]
struct File {
    provider: Provider,
    #[serde(default)]
    resources: IndexMap<String, Entry>,
    #[serde(default)]
    data_sources: IndexMap<String, Entry>,
}

#[derive(Deserialize, JsonSchema)]
struct Provider {
    name: String,
    schema_ref: Option<String>,
    #[serde(default)]
    ignores: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Entry {
    create: Option<Location>,
    read: Location,
    update: Option<Location>,
    delete: Option<Location>,
    #[serde(default)]
    schema: Options,
}

#[derive(Deserialize, JsonSchema)]
struct Location {
    path: String,
    method: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Options {
    ignores: Vec<String>,
    attributes: AttributeOptions,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct AttributeOptions {
    aliases: IndexMap<String, String>,
    overrides: IndexMap<String, Override>,
}

#[derive(Deserialize, JsonSchema)]
struct Override {
    description: Option<String>,
}

pub fn config(text: &Text, tree: &Json) -> Result<Config> {
    let file: File = crate::facts::config::deserialize(text, tree)?;
    if file.resources.is_empty() && file.data_sources.is_empty() {
        let remedy = "list some under `resources` or `data_sources`; if this is a tfsmith.yaml, move `name` to the top level";
        return Err(Problem::new(
            &text.location,
            "looks like HashiCorp's configuration, but lists nothing to generate",
            remedy,
        )
        .into());
    }
    let operation = |location: Option<&Location>| {
        location.map(|Location { path, method }| format!("{} {path}", method.to_uppercase()))
    };
    let resources = file.resources.into_iter().map(|(name, entry)| {
        let config = ResourceConfig {
            create: operation(entry.create.as_ref()),
            read: operation(Some(&entry.read)),
            update: operation(entry.update.as_ref()),
            delete: operation(entry.delete.as_ref()),
            attributes: entry.schema.attribute_configs(),
            parameters: entry.schema.attributes.aliases,
            ..ResourceConfig::default()
        };
        (name, config)
    });
    let data_sources = file.data_sources.into_iter().map(|(name, entry)| {
        let attributes = entry.schema.attribute_configs();
        (
            name,
            DataSourceConfig {
                read: operation(Some(&entry.read)),
                attributes,
                parameters: entry.schema.attributes.aliases,
                ..DataSourceConfig::default()
            },
        )
    });
    Ok(Config {
        name: Some(file.provider.name.replace('_', "-")),
        resources: resources.collect(),
        data_sources: data_sources.collect(),
        hashicorp: Some(Hashicorp {
            provider_schema: file.provider.schema_ref,
            provider_ignores: file.provider.ignores,
        }),
        ..Config::default()
    })
}

impl Options {
    fn attribute_configs(&self) -> IndexMap<String, AttributeConfig> {
        let described = self.attributes.overrides.iter().map(|(path, change)| {
            (
                path.clone(),
                AttributeConfig {
                    description: change.description.clone(),
                    ..AttributeConfig::default()
                },
            )
        });
        described
            .chain(self.ignores.iter().map(|path| {
                (
                    path.clone(),
                    AttributeConfig {
                        ignore: true,
                        ..AttributeConfig::default()
                    },
                )
            }))
            .collect()
    }
}
