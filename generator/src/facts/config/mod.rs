//! `tfsmith.yaml`, which overrides whatever tfsmith would infer.

mod call;
mod read;
mod resource;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use call::{ActionConfig, EphemeralConfig};
pub use read::ConfigFile;
pub use resource::*;

pub use crate::base::text::format::deserialize;
use crate::spec::{self, Runtime};

pub const FORMAT_VERSION: u32 = 1;
pub const FILE_NAME: &str = "tfsmith.yaml";
pub const SCHEMA_FILE_NAME: &str = "tfsmith.schema.json";

/// Declares a section of the file, all of whose keys are optional.
macro_rules! section {
    ($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $(
                $(#[$meta])*
                #[serde(skip_serializing_if = "crate::spec::is_default")]
                pub $field: $type,
            )*
        }
    };
}
use section;

section! {
    /// The configuration of tfsmith. Paths are relative to this file.
    Config {
        /// The version of this format.
        version: Option<u32>,
        /// The provider's name, which starts the name of each resource.
        name: Option<String>,
        /// The OpenAPI document: a path or a URL.
        spec: Option<String>,
        /// The folder of the generated crate.
        out: Option<String>,
        /// OpenAPI Overlay files, applied in order.
        overlays: Vec<String>,
        /// Follow `$ref` to other hosts.
        allow_remote_refs: bool,
        /// Folders that `$ref` may lead into, besides the project, the document's folder and its git work tree.
        allow_refs_in: Vec<String>,
        /// The source address, as HOST/NAMESPACE/NAME.
        address: Option<String>,
        /// A Cargo dependency on the runtime, in place of the vendored copy.
        runtime: Option<Runtime>,
        /// Leave out the crate's own `[workspace]` and profiles, for a monorepo.
        workspace_member: bool,
        workflows: spec::Workflows,
        /// Generate only what matches one of these.
        include: Filter,
        /// Generate nothing that matches one of these.
        exclude: Filter,
        /// What has a hook file: `provider`, a resource's name, `data.NAME`, `ephemeral.NAME` or `action.NAME`.
        hooks: Vec<String>,
        provider: ProviderConfig,
        /// Default values for the keys of every resource and attribute. Their own lines override them.
        defaults: Defaults,
        /// By name. To rename one, list it under the new name with its `read`.
        resources: IndexMap<String, ResourceConfig>,
        /// By name. To rename one, list it under the new name with its `read`.
        data_sources: IndexMap<String, DataSourceConfig>,
        /// By name. To rename one, list it under the new name with its `open`.
        ephemeral_resources: IndexMap<String, EphemeralConfig>,
        /// By name. To rename one, list it under the new name with its `invoke`.
        actions: IndexMap<String, ActionConfig>,
        /// By a resource's read, as in `GET /pets/{id}`: values that the server accepts for a create
        /// and then for an update, under the document's property names.
        samples: IndexMap<String, Vec<serde_json::Map<String, serde_json::Value>>>,
        /// HashiCorp's generator made this configuration's names and kinds.
        #[serde(skip)]
        hashicorp: Option<Hashicorp>,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hashicorp {
    pub provider_schema: Option<String>,
    pub provider_ignores: Vec<String>,
}

section! {
    Defaults {
        /// For every resource. Data sources take `query`, `headers`, `paging` and `response_envelope` too.
        resources: ResourceConfig,
        /// For every attribute of this name, at any depth. `*` stands for any text.
        attributes: IndexMap<String, AttributeConfig>,
        /// For every attribute that has this `format` in the document.
        formats: IndexMap<String, AttributeConfig>,
    }
}

section! {
    /// Patterns in which `*` stands for any text.
    Filter {
        tags: Vec<String>,
        paths: Vec<String>,
        /// Names of resources, data sources, ephemeral resources and actions.
        names: Vec<String>,
    }
}

section! {
    ProviderConfig {
        /// The default endpoint, in place of the document's server URL.
        endpoint: Option<String>,
        /// Arguments of the provider block, by inferred name. Any other name adds a string argument for hooks.
        settings: IndexMap<String, SettingConfig>,
        /// The security schemes to use, by name, in place of all the document's.
        security: Option<IndexMap<String, SchemeConfig>>,
        /// The server of each operation: a URL, a base path, or `none` for the endpoint. In
        /// `METHOD /path`, `*` stands for any text, and the first entry that fits is taken.
        servers: IndexMap<String, String>,
        /// The `Accept` header of each operation, named in the same way.
        accept: IndexMap<String, String>,
        /// How the parameters of each operation are spelled, in place of what the document says.
        styles: IndexMap<String, IndexMap<String, StyleConfig>>,
        /// Parameters that become provider settings, so that resources may leave them out.
        defaults: Option<Vec<String>>,
    }
}

section! {
    SettingConfig {
        name: Option<String>,
        description: Option<String>,
        sensitive: Option<bool>,
        /// For `requests_per_second`, `max_concurrent_requests` or `max_retries`: its value where users set none.
        default: Option<f64>,
        /// Leave it out of the provider block.
        ignore: bool,
    }
}

section! {
    SchemeConfig {
        /// What goes before the key, such as "Token ".
        prefix: Option<String>,
        /// The provider setting that holds the key.
        setting: Option<String>,
        /// The header that carries the key. With this, the document need not declare the scheme.
        header: Option<String>,
        /// With this, the document need not declare the scheme.
        r#type: Option<SchemeType>,
        /// Where OAuth2 tokens are issued, for every grant. It may be relative to the endpoint.
        token_url: Option<String>,
        /// The OpenID Connect or OAuth2 metadata that names that place.
        discovery_url: Option<String>,
        /// What is asked for unless users say otherwise.
        scopes: Option<Vec<String>>,
        /// Further fields of every token request, such as `audience`.
        parameters: IndexMap<String, String>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SchemeType {
    Basic,
    Bearer,
    Oauth2,
}

section! {
    StyleConfig {
        /// By default `plain`.
        style: Option<spec::Style>,
        /// Each element or property stands by itself, with a name of its own.
        explode: bool,
        /// What joins the elements of a list, if not a comma.
        separator: Option<String>,
        /// Reserved characters are sent as they are, except those that would end the value.
        allow_reserved: bool,
    }
}

/// A type, as `tfsmith.yaml` spells it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TypeName {
    String,
    DateTime,
    Integer,
    Number,
    Bool,
    Json,
    /// A list of what it held before, or of strings if that was JSON.
    List,
    /// A set of the same.
    Set,
    /// A map of the same.
    Map,
}

impl Config {
    pub fn json_schema() -> String {
        let mut schema = schemars::schema_for!(Self).to_value();
        allow_empty_sections(&mut schema);
        spec::to_text(&schema)
    }
}

/// Tells editors that a section with nothing under it, which is null in YAML, is valid.
fn allow_empty_sections(schema: &mut serde_json::Value) {
    let Some(keys) = schema.as_object_mut() else {
        return;
    };
    keys.values_mut().for_each(allow_empty_sections);
    if let Some(kind) = keys
        .get_mut("type")
        .filter(|kind| *kind == "object" || *kind == "array")
    {
        *kind = serde_json::json!([kind, "null"]);
    }
}

/// Whether `text` fits a pattern in which `*` stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back());
    let rest = text
        .strip_prefix(first)
        .and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| last.map_or(rest.is_empty(), |last| rest.ends_with(last)))
}
