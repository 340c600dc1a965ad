//! The provider code specification: everything that the emitter needs, and nothing of OpenAPI.
//!
//! The records that providers' tables also have are declared in the runtime's `rest/table`.

mod attribute;
mod check;
pub mod controls;

mod operation;
mod record;
pub(crate) mod settings;
mod thing;
mod workflows;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::names;
use crate::base::problem::{Problem, suggest};

pub use attribute::*;
pub use check::{load, read};
pub use operation::*;
pub use record::Names;
use record::{Map, Security, Seq, Text, Version, owned_form};
pub(crate) use record::{is_default, record};
pub use thing::{Section, Thing};
pub use workflows::{Workflow, Workflows};

pub const FORMAT_VERSION: u32 = 1;
pub const FILE_NAME: &str = "provider_code_spec.json";
/// The file beside it that lists what tfsmith wrote.
pub const LEDGER: &str = "tfsmith.files";

tfsmith_runtime::provider_records!(owned_form);
tfsmith_runtime::resource_records!(owned_form);
tfsmith_runtime::upgrade_records!(owned_form);

record! {
    /// A tfsmith provider code specification.
    Spec {
        /// The version of this format.
        version: u32,
        provider: Provider,
        resources: Vec<Resource>,
        data_sources: Vec<DataSource>,
        ; optional
        ephemeral_resources: Vec<Ephemeral>,
        actions: Vec<Action>,
        /// Resources that were published, and are gone or renamed. Using one gives advice.
        removed_resources: BTreeMap<String, Removed>,
        /// Nested objects that several attributes have in common.
        shapes: BTreeMap<String, Vec<Attribute>>,
    }
}

record! {
    /// What is left of a resource that is no longer offered.
    Removed {
        /// The names of its top-level attributes.
        attributes: Vec<String>,
    }
}

record! {
    /// An argument of the provider block.
    Setting {
        /// What the runtime calls it, whatever its name.
        role: String,
        attribute: Attribute,
    }
}

record! {
    /// A Cargo dependency on `tfsmith-runtime`. Give `path`; or `git` with `rev`, `tag` or `branch`; or
    /// `version` with `registry`.
    Runtime {
        ; optional
        /// The version requirement, as in `Cargo.toml`.
        ///
        /// Example: `"0.3"`
        version: Option<String>,
        /// The runtime's folder, relative to the generated crate.
        ///
        /// Example: `../tfsmith/runtime`
        path: Option<String>,
        /// The URL of a git repository that contains the runtime.
        ///
        /// Example: `https://git.example.com/tfsmith.git`
        git: Option<String>,
        /// With `git`, the commit to use.
        ///
        /// Example: `4f2a9c1`
        rev: Option<String>,
        /// With `git`, the tag to use.
        ///
        /// Example: `v0.3.0`
        tag: Option<String>,
        /// With `git`, the branch to use.
        ///
        /// Example: `main`
        branch: Option<String>,
        /// With `version`, the name of the Cargo registry that has the runtime.
        ///
        /// Example: `internal`
        registry: Option<String>,
    }
}

impl Provider {
    /// The arguments of the provider block.
    pub fn attributes(&self) -> Vec<Attribute> {
        let settings = self.settings.iter();
        settings.map(|setting| setting.attribute.clone()).collect()
    }

    /// The variable in the environment that the setting with this role falls back to.
    pub fn variable(&self, role: &str) -> String {
        let setting = self.settings.iter().find(|setting| setting.role == role);
        names::variable(
            &self.name,
            setting.map_or(role, |setting| &setting.attribute.name),
        )
    }

    /// Where requests go if the provider block does not say.
    pub fn endpoint(&self) -> Option<String> {
        let has_setting = self
            .settings
            .iter()
            .any(|setting| setting.role == "endpoint");
        let given = std::env::var(self.variable("endpoint")).ok();
        let given = given.filter(|url| has_setting && !url.is_empty());
        given.or(self.default_endpoint.clone())
    }
}

impl DataSource {
    pub fn rules(&self) -> Vec<Validator> {
        let either =
            |lookup: &Lookup| Validator::ExactlyOneOf(vec![lookup.key.clone(), lookup.by.clone()]);
        self.lookup.iter().map(either).collect()
    }

    pub fn operations_mut(&mut self) -> impl Iterator<Item = &mut Operation> {
        let list = self.lookup.as_mut().map(|lookup| &mut lookup.list);
        self.read.iter_mut().chain(list)
    }
}

impl Spec {
    pub fn has_hooks(&self) -> bool {
        self.provider.hooks || self.hookables().any(|thing| thing.has_hooks)
    }

    /// A resource's name with the provider's before it.
    pub fn type_name(&self, resource: &Resource) -> String {
        format!("{}_{}", self.provider.name, resource.name)
    }

    /// The position of a resource that the command line names.
    pub fn position_of(&self, given: &str) -> Result<usize, Problem> {
        let names = self.resources.iter().map(|resource| &resource.name);
        let position = |wanted: &str| names.clone().position(|name| name == wanted);
        let bare = given.strip_prefix(&format!("{}_", self.provider.name));
        position(given).or_else(|| position(bare?)).ok_or_else(|| {
            let remedy = suggest(given, names, "`tfsmith explain` lists the resources");
            Problem::new(
                "the command line",
                format!("no resource is named `{given}`"),
                remedy,
            )
        })
    }

    /// The attributes of an object type, or of the objects in a collection.
    pub fn attributes_of<'a>(&'a self, of: &'a Type) -> &'a [Attribute] {
        of.attributes(&self.shapes)
    }

    pub fn attribute_at<'a>(
        &'a self,
        attributes: &'a [Attribute],
        names: &[String],
    ) -> Option<&'a Attribute> {
        self.attributes_along(attributes, names)
            .nth(names.len().checked_sub(1)?)
    }

    /// The attribute at each step of a path, as far as it leads.
    pub fn attributes_along<'a>(
        &'a self,
        attributes: &'a [Attribute],
        names: &[String],
    ) -> impl Iterator<Item = &'a Attribute> {
        names.iter().scan(attributes, |siblings, name| {
            let found = siblings.iter().find(|attribute| attribute.name == *name)?;
            *siblings = self.attributes_of(&found.r#type);
            Some(found)
        })
    }

    /// The top-level attributes of each thing, with its name.
    pub fn attribute_lists(&mut self) -> impl Iterator<Item = (&String, &mut Vec<Attribute>)> {
        let resources = self.resources.iter_mut().flat_map(
            |Resource {
                 name,
                 attributes,
                 list,
                 ..
             }| {
                let name = &*name;
                [attributes]
                    .into_iter()
                    .chain(list.as_mut().map(|list| &mut list.arguments))
                    .map(move |attributes| (name, attributes))
            },
        );
        resources
            .chain(
                self.data_sources
                    .iter_mut()
                    .map(|source| (&source.name, &mut source.attributes)),
            )
            .chain(
                self.ephemeral_resources
                    .iter_mut()
                    .map(|lease| (&lease.name, &mut lease.attributes)),
            )
            .chain(
                self.actions
                    .iter_mut()
                    .map(|action| (&action.name, &mut action.attributes)),
            )
    }

    pub fn operations_mut(&mut self) -> impl Iterator<Item = &mut Operation> {
        let leases = self.ephemeral_resources.iter_mut().flat_map(|lease| {
            [
                Some(&mut lease.open),
                lease.renew.as_mut(),
                lease.close.as_mut(),
            ]
        });
        self.resources
            .iter_mut()
            .flat_map(Resource::operations_mut)
            .chain(
                self.data_sources
                    .iter_mut()
                    .flat_map(DataSource::operations_mut),
            )
            .chain(leases.flatten())
            .chain(self.actions.iter_mut().map(|action| &mut action.invoke))
    }

    pub fn json_schema() -> String {
        to_text(&schemars::schema_for!(Self))
    }
}

impl Resource {
    /// The operation that it is known by: its read, unless that is another object's.
    pub fn identity(&self) -> Option<&Operation> {
        match self.is_held() {
            true => self.create.as_ref(),
            false => self.read.as_ref(),
        }
    }

    /// The import id of the object with these attributes. Where any text will do, it is `this`.
    pub fn import_id_of(&self, attributes: &serde_json::Value) -> String {
        let parts = self.import_id.iter().map(|names| {
            let value = names.iter().fold(attributes, |json, name| &json[name]);
            plain_text(value).replace('%', "%25").replace('/', "%2F")
        });
        Some(parts.collect::<Vec<_>>().join("/"))
            .filter(|id| !id.is_empty())
            .unwrap_or("this".into())
    }

    /// The first part of an import id that these attributes lack.
    pub fn missing_from_import_id(&self, attributes: &serde_json::Value) -> Option<&Names> {
        let value = |names: &Names| names.iter().fold(attributes, |json, name| &json[name]);
        self.import_id.iter().find(|names| value(names).is_null())
    }

    /// Whether its read is of another object, which holds the rows that are searched.
    pub fn is_held(&self) -> bool {
        self.is_read_from_parent
            || self
                .attachment
                .as_ref()
                .is_some_and(|attachment| attachment.is_held)
    }

    pub fn operations_mut(&mut self) -> impl Iterator<Item = &mut Operation> {
        let extras = self
            .extras
            .iter_mut()
            .flat_map(|extra| [&mut extra.write, &mut extra.read]);
        [
            &mut self.create,
            &mut self.read,
            &mut self.update,
            &mut self.delete,
            &mut self.before_delete,
            &mut self.after_delete,
        ]
        .into_iter()
        .chain(extras)
        .flatten()
        .chain(self.list.as_mut().map(|list| &mut list.read))
    }
}

/// An import id with its parts in capitals, such as `TEAM_ID/ID`. Empty if any text will do.
pub fn import_form(parts: &[Names]) -> String {
    let parts = parts.iter().map(|names| names.join(".").to_uppercase());
    parts.collect::<Vec<_>>().join("/")
}

/// JSON as tfsmith writes its files.
pub fn to_text(value: &impl Serialize) -> String {
    // Serializing fails only for a map whose keys are not strings, and there is none.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// A scalar as it is written in a URL: a string has no quotes.
pub(crate) fn plain_text(json: &serde_json::Value) -> String {
    json.as_str()
        .map_or_else(|| json.to_string(), str::to_owned)
}
