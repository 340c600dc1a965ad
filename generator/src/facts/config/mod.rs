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
///
/// A key's doc comment is its help in editors and its row in `docs/keys.md`. The comment ends with
/// ``Example: `VALUE` `` on a line of its own, unless the key is a section or the example is `true`.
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
    /// The configuration of tfsmith. File paths are relative to this file.
    Config {
        /// The version of the file's format.
        ///
        /// Example: `1`
        version: Option<u32>,
        /// The provider's name, which starts the type name of each resource. By default it is derived from
        /// the document's title.
        ///
        /// Example: `acme`
        name: Option<String>,
        /// The path or URL of the OpenAPI document.
        ///
        /// Example: `openapi.json`
        spec: Option<String>,
        /// The folder of the generated crate. The default is `terraform-provider-NAME`.
        ///
        /// Example: `provider`
        out: Option<String>,
        /// OpenAPI Overlay files, which tfsmith applies to the document in order.
        ///
        /// Example: `[corrections.yaml]`
        overlays: Vec<String>,
        /// With `true`, tfsmith follows a `$ref` that points to another host.
        allow_remote_refs: bool,
        /// Additional folders that a `$ref` may point into. The project, the document's folder and the
        /// document's git work tree are always allowed.
        ///
        /// Example: `[../schemas]`
        allow_refs_in: Vec<String>,
        /// The provider's source address, which users write in `required_providers`. The default is
        /// `terraform.local/local/NAME`.
        ///
        /// Example: `example.com/acme/acme`
        address: Option<String>,
        /// A Cargo dependency on tfsmith's runtime library, to use in place of the copy inside the crate.
        runtime: Option<Runtime>,
        /// With `true`, the crate has no `[workspace]` section or profiles of its own, so it can be a
        /// member of your Cargo workspace.
        workspace_member: bool,
        /// Settings for the generated GitHub Actions workflows.
        workflows: spec::Workflows,
        /// Generates only the parts of the API that match one of these patterns, and anything that has its
        /// own section in this file. It also brings back data sources that are left out by default.
        include: Filter,
        /// Leaves out the parts of the API that match one of these patterns.
        exclude: Filter,
        /// The parts of the provider that have a hook file. Each entry is `provider`, a resource's name,
        /// `data.NAME`, `ephemeral.NAME` or `action.NAME`.
        ///
        /// Example: `[provider, order]`
        hooks: Vec<String>,
        /// The provider block, authentication, and where and how requests are sent.
        provider: ProviderConfig,
        /// Default values for the keys of every resource and attribute. A key that is set on the resource
        /// or attribute itself overrides its default.
        defaults: Defaults,
        /// Settings for resources, by name. To rename a resource, list it under the new name and give its
        /// `read`. To add a resource that tfsmith did not find, give its `create` and `read`.
        resources: IndexMap<String, ResourceConfig>,
        /// Settings for data sources, by name. To rename a data source, list it under the new name and give
        /// its `read`.
        data_sources: IndexMap<String, DataSourceConfig>,
        /// Settings for ephemeral resources, by name. To rename one, list it under the new name and give
        /// its `open`.
        ephemeral_resources: IndexMap<String, EphemeralConfig>,
        /// Settings for actions, by name. To rename an action, list it under the new name and give its
        /// `invoke`.
        actions: IndexMap<String, ActionConfig>,
        /// Values that the server accepts, under the document's property names, listed by the resource's
        /// read operation. The first sample is for a create, and the optional second one for an update.
        ///
        /// Example: `{ "GET /teams/{id}": [{ privacy: closed }, { privacy: secret }] }`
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
        /// Defaults for every resource. Keys that make sense for only one resource are refused here.
        /// `query`, `headers`, `paging` and `response_envelope` also apply to data sources.
        resources: ResourceConfig,
        /// Defaults for every attribute whose name matches the pattern, at any depth. `*` matches any text.
        attributes: IndexMap<String, AttributeConfig>,
        /// Defaults for every attribute that has this `format` in the document.
        formats: IndexMap<String, AttributeConfig>,
    }
}

section! {
    /// In each pattern, `*` matches any text.
    Filter {
        /// Patterns for the tags of operations.
        ///
        /// Example: `[billing]`
        tags: Vec<String>,
        /// Patterns for the paths of operations.
        ///
        /// Example: `["/admin/*"]`
        paths: Vec<String>,
        /// Patterns for the names of resources, data sources, ephemeral resources and actions.
        ///
        /// Example: `["legacy_*"]`
        names: Vec<String>,
    }
}

section! {
    ProviderConfig {
        /// The provider's default endpoint, in place of the document's server URL.
        ///
        /// Example: `https://api.example.com/v1`
        endpoint: Option<String>,
        /// Changes arguments of the provider block, by their inferred names. If the provider has no
        /// argument of that name, this adds a string argument that hooks can read.
        settings: IndexMap<String, SettingConfig>,
        /// The security schemes to use, by name. If you list any, the provider uses only those, and uses
        /// them even if every operation in the document says `security: []`.
        security: Option<IndexMap<String, SchemeConfig>>,
        /// A map from an operation to the server that it is sent to: a URL, a base path, or `none` for the
        /// provider's endpoint. In the operation, `*` matches any text, and the first entry that matches is
        /// used.
        ///
        /// Example: `{ "* /uploads/*": "https://uploads.example.com" }`
        servers: IndexMap<String, String>,
        /// A map from an operation, matched as in `servers`, to its `Accept` header.
        ///
        /// Example: `{ "GET /reports/*": application/json }`
        accept: IndexMap<String, String>,
        /// A map from an operation, matched as in `servers`, and then from a parameter's name, to the way
        /// that the parameter is serialised. An entry replaces everything that the document says about the
        /// parameter's serialisation.
        styles: IndexMap<String, IndexMap<String, StyleConfig>>,
        /// Parameters, such as a project or a region, that become arguments of the provider block, so that
        /// resources can omit them. By default these are the parameters that every path has.
        ///
        /// Example: `[project]`
        defaults: Option<Vec<String>>,
    }
}

section! {
    SettingConfig {
        /// The argument's name in the provider block.
        ///
        /// Example: `api_token`
        name: Option<String>,
        /// The argument's description in the provider's schema and documentation.
        ///
        /// Example: `The token from the account page.`
        description: Option<String>,
        /// With `true`, the argument's value is hidden in plans, logs and errors.
        sensitive: Option<bool>,
        /// For `requests_per_second`, `max_concurrent_requests` or `max_retries`, the value that applies
        /// if the user sets none.
        ///
        /// Example: `5`
        default: Option<f64>,
        /// With `true`, the argument is left out of the provider block.
        ignore: bool,
    }
}

section! {
    SchemeConfig {
        /// Text to send before the API key.
        ///
        /// Example: `"Token "`
        prefix: Option<String>,
        /// The name of the provider argument that holds the API key.
        ///
        /// Example: `token`
        setting: Option<String>,
        /// Declares an API key scheme that the document lacks, and names the header that carries the key.
        ///
        /// Example: `X-Api-Key`
        header: Option<String>,
        /// Declares a scheme of this type that the document lacks.
        ///
        /// Example: `bearer`
        r#type: Option<SchemeType>,
        /// For OAuth2, the URL of the token endpoint, for every grant. It may be relative to the provider's
        /// endpoint.
        ///
        /// Example: `/oauth/token`
        token_url: Option<String>,
        /// For OAuth2, the URL of the OpenID Connect or OAuth2 metadata that names the token endpoint.
        ///
        /// Example: `/.well-known/openid-configuration`
        discovery_url: Option<String>,
        /// For OAuth2, the scopes to request unless the user sets others.
        ///
        /// Example: `[read, write]`
        scopes: Option<Vec<String>>,
        /// For OAuth2, additional fields to send in each token request.
        ///
        /// Example: `{ audience: api }`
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
        /// How the parameter's value is written. The default is `plain`.
        ///
        /// Example: `deep_object`
        style: Option<spec::Style>,
        /// With `true`, each element or property is written separately with its own name, as in
        /// `tag=a&tag=b`.
        explode: bool,
        /// The text that joins the elements of a list. The default is a comma.
        ///
        /// Example: `";"`
        separator: Option<String>,
        /// With `true`, reserved characters are not percent-encoded, except those that would end the value.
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
    /// A string of JSON.
    Json,
    /// Any value, with the type that it is written in. Not inside a list, a set or a map.
    Dynamic,
    /// A list whose elements keep their inferred type, or are strings if that type was JSON.
    List,
    /// A set, with elements as for `list`.
    Set,
    /// A map, with values as for `list`.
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
