//! The provider code specification: everything that the emitter needs, and nothing of OpenAPI.

mod attribute;
mod call;
mod check;
mod hookable;
mod operation;
pub(crate) mod settings;
mod upgrade;
mod workflows;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use attribute::{Attribute, Equivalence, Flag, Mode, Tag, Type, Undeclared, Validator};
pub use call::{Action, Ephemeral, List};
pub use check::{load, read};
pub use operation::{
    Constant, Encoding, Media, Move, Operation, Paging, Parameter, Part, PartKind, Place, Source,
    Style,
};
pub use upgrade::{Change, Lifted, Removed, Upgrade};
pub use workflows::{Workflow, Workflows};

pub const FORMAT_VERSION: u32 = 1;
pub const FILE_NAME: &str = "provider_code_spec.json";
/// The file beside it that lists what tfsmith wrote.
pub const LEDGER: &str = "tfsmith.files";

/// Names that lead into nested objects.
pub type Names = Vec<String>;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a record of the format. An `optional` field is left out while it has its default.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$meta:meta])* $field:ident: $type:ty,)*
        $(; optional $($(#[$optional_meta:meta])* $optional:ident: $optional_type:ty,)*)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$meta])* pub $field: $type,)*
            $($(
                $(#[$optional_meta])*
                #[serde(default, skip_serializing_if = "crate::spec::is_default")]
                pub $optional: $optional_type,
            )*)?
        }
    };
}
pub(crate) use record;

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
    Provider {
        name: String,
        /// The source address, as HOST/NAMESPACE/NAME.
        address: String,
        settings: Vec<Setting>,
        ; optional
        description: String,
        default_endpoint: Option<String>,
        /// The document's servers, if they are not just the default endpoint. They may be relative.
        servers: Names,
        /// Operations' own servers on other origins, each with the role of the setting that replaces it.
        other_servers: BTreeMap<String, String>,
        schemes: BTreeMap<String, Scheme>,
        /// Alternatives, each a list of schemes that must all be satisfied.
        security: Vec<Names>,
        hooks: bool,
        /// Where the crate gets the runtime. By default it is vendored.
        runtime: Option<Runtime>,
        /// The crate belongs to a Cargo workspace around it.
        workspace_member: bool,
        workflows: Workflows,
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
    /// A Cargo dependency on `tfsmith-runtime`. A path is relative to the generated crate.
    Runtime {
        ; optional
        version: Option<String>,
        path: Option<String>,
        git: Option<String>,
        rev: Option<String>,
        tag: Option<String>,
        branch: Option<String>,
        registry: Option<String>,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Scheme {
    /// A setting's value after a prefix. A bearer token is one of these.
    Key {
        setting: String,
        place: Place,
        name: String,
        prefix: String,
    },
    Basic,
    Oauth2(Oauth2),
}

record! {
    /// Where tokens are issued, and what to ask for. A URL may be relative to the endpoint.
    Oauth2 {
        /// For a client's own credentials.
        token_url: Option<String>,
        ; optional
        password_url: Option<String>,
        refresh_url: Option<String>,
        /// Metadata that names the token endpoint for any grant.
        discovery_url: Option<String>,
        /// What is asked for unless the user says otherwise.
        scopes: Names,
        /// Further fields of every token request.
        parameters: BTreeMap<String, String>,
    }
}

record! {
    Resource {
        name: String,
        attributes: Vec<Attribute>,
        ; optional
        description: String,
        /// The heading that its page is listed under.
        category: String,
        deprecated: bool,
        /// The schema version of its state.
        version: u32,
        upgrades: Vec<Upgrade>,
        /// The full names of the types whose state a `moved` block may bring here.
        moved_from: Vec<String>,
        hooks: bool,
        rules: Vec<Validator>,
        /// The attribute that tells an object from its siblings.
        key: Names,
        /// It stands for one member of a parent, which is its key.
        attachment: Option<Attachment>,
        /// The attributes of an import id, in order.
        import_id: Vec<Names>,
        create: Option<Operation>,
        read: Option<Operation>,
        /// The read is its parent's, which lists it.
        is_read_from_parent: bool,
        update: Option<Operation>,
        delete: Option<Operation>,
        /// What the delete needs first. It has no body.
        before_delete: Option<Operation>,
        list: Option<List>,
        extras: Vec<Extra>,
        creation: Creation,
        /// The attributes by which `list` finds a new object whose key was not learnt.
        unique_by: Names,
        /// The server makes the key from these attributes, so it changes with them.
        key_follows: Names,
        update_style: UpdateStyle,
        gone: Vec<Gone>,
        job: Option<Job>,
        wait: Option<Status>,
        wait_until_gone: bool,
        lock: Option<String>,
        /// Arguments that the server accepts, for a create and then for an update, as JSON text.
        samples: Vec<String>,
    }
}

record! {
    /// How the read of an attachment shows it.
    Attachment {
        /// The attribute that rows name: the member, or the parent if the read is of the member.
        shown: Names,
        /// The ways in a row to what may name it. The empty way is the row itself.
        at: Vec<Names>,
        ; optional
        /// The read is of an object that holds the rows, and not of a list.
        is_held: bool,
        /// There is room for one row, and so the detach need not say which it is about.
        is_single: bool,
    }
}

record! {
    DataSource {
        name: String,
        attributes: Vec<Attribute>,
        ; optional
        description: String,
        /// The heading that its page is listed under.
        category: String,
        deprecated: bool,
        hooks: bool,
        read: Option<Operation>,
        lookup: Option<Lookup>,
    }
}

record! {
    /// How a data source finds its object by name, if it is not given the key.
    Lookup {
        list: Operation,
        /// The attribute that is searched for.
        by: String,
        /// The attribute that the data source's read needs.
        key: String,
        /// The attribute of a row that holds that value.
        shown_as: String,
        ; optional
        /// What marks a row as deleted.
        gone: Vec<Gone>,
    }
}

impl DataSource {
    pub fn rules(&self) -> Vec<Validator> {
        let either = |own: &Lookup| Validator::ExactlyOneOf(vec![own.key.clone(), own.by.clone()]);
        self.lookup.iter().map(either).collect()
    }

    pub fn operations_mut(&mut self) -> impl Iterator<Item = &mut Operation> {
        let list = self.lookup.as_mut().map(|lookup| &mut lookup.list);
        self.read.iter_mut().chain(list)
    }
}

record! {
    /// Calls of their own for some top-level attributes.
    Extra {
        attributes: Names,
        ; optional
        write: Option<Operation>,
        read: Option<Operation>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Creation {
    /// The create makes a new object, and the server decides whether names may repeat.
    #[default]
    New,
    /// The create may overwrite or return an object that has the same key or name, so look first.
    Upsert,
    /// Take over the object if it exists.
    Adopt,
    /// The create replaces the whole collection, so send it only if the collection is empty.
    ReplaceAll,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum UpdateStyle {
    /// Send every writable value, the server's own included.
    #[default]
    Full,
    /// Send every configured value.
    Configured,
    /// Send the values that changed.
    Changed,
}

/// A sign, besides 404 and 410, that an object no longer exists.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Gone {
    Status(u16),
    Empty,
    Field {
        at: Names,
        is: String,
    },
    /// The object has a time, or `true`, at this place.
    Set(Names),
    Message(String),
    /// An error with this status whose body contains this text.
    Refusal {
        status: u16,
        message: String,
    },
}

record! {
    /// A job to poll that a write names in its body.
    Job {
        /// A path whose last parameter takes the job's id. Any others are the write's own.
        path: String,
        /// Where the write's response holds that id. `0` is every element of a list.
        id: Names,
        ; optional
        /// What the path is added to, if not the endpoint.
        server: Option<String>,
        /// Any success names a job, and not only a 202.
        always: bool,
        status: Option<Status>,
    }
}

record! {
    /// Where progress is reported, and the values that end the wait.
    Status {
        at: Names,
        done: Vec<String>,
        ; optional
        failed: Vec<String>,
        /// If there are any, every other value ends the wait.
        pending: Vec<String>,
    }
}

impl Spec {
    pub fn has_hooks(&self) -> bool {
        self.provider.hooks || self.hookables().any(|own| own.has_hooks)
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

    /// Whether its read is of another object, which holds the rows that are searched.
    pub fn is_held(&self) -> bool {
        self.is_read_from_parent || self.attachment.as_ref().is_some_and(|own| own.is_held)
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
        ]
        .into_iter()
        .chain(extras)
        .flatten()
        .chain(self.list.as_mut().map(|list| &mut list.read))
    }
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
