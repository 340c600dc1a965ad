//! The static tables that generated code consists of.
//!
//! They are no stable API: a generated crate and its runtime always come from one tfsmith.
#![allow(missing_docs)]

/// Declares `const fn` setters, which keep a table's entry to one chain of calls.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) => $($field:ident = $value:expr),+;)*) => {
        $(
            $(#[$doc])*
            pub const fn $name(mut self, $($argument: $type),*) -> Self {
                $(self.$field = $value;)+
                self
            }
        )*
    };
}

mod field;
mod operation;
mod upgrade;

pub use field::{Equivalence, Field, Kind, Mode, Undeclared};
pub use operation::{
    Body, Media, Operation, Paging, Parameter, Part, PartKind, Place, Source, Style,
};

pub use upgrade::{Change, Lifted, Upgrade};

pub use crate::schema::Validator;

/// Names that lead into nested objects.
pub type Names = &'static [&'static str];

/// Alternatives, each a list of security schemes that must all be satisfied.
pub type Security = &'static [Names];

#[derive(Debug)]
pub struct ProviderTable {
    pub name: &'static str,
    pub address: &'static str,
    pub description: &'static str,
    pub default_endpoint: Option<&'static str>,
    /// The document's servers, if they are not just the default endpoint. They may be relative.
    pub servers: Names,
    /// Operations' own servers on other origins, each with the role of the setting that replaces it.
    pub other_servers: &'static [(&'static str, &'static str)],
    pub settings: &'static [Setting],
    pub schemes: &'static [(&'static str, Scheme)],
    pub security: Security,
    pub resources: &'static [&'static ResourceTable],
    pub data_sources: &'static [&'static DataSourceTable],
    pub ephemeral_resources: &'static [&'static EphemeralTable],
    pub actions: &'static [&'static ActionTable],
    pub removed: &'static [RemovedTable],
}

/// A resource that was published, and is no longer offered.
#[derive(Debug)]
pub struct RemovedTable {
    pub name: &'static str,
    /// The resource that a `moved` block can take its objects to.
    pub heir: Option<&'static str>,
    pub attributes: Names,
}

/// An argument of the provider block.
#[derive(Debug)]
pub struct Setting {
    /// What the engine calls it. Its name in Terraform is the field's.
    pub role: &'static str,
    pub field: Field,
}

impl Setting {
    pub const fn new(role: &'static str, field: Field) -> Self {
        Self { role, field }
    }
}

#[derive(Debug)]
pub enum Scheme {
    /// The setting's value after a prefix. A bearer token is one of these.
    Key {
        setting: &'static str,
        place: Place,
        name: &'static str,
        prefix: &'static str,
    },
    Basic,
    /// A `token` that the user supplies, or else one that is fetched.
    OAuth2(OAuth2),
}

/// Where tokens are issued, and what to ask for.
#[derive(Debug)]
pub struct OAuth2 {
    /// For a client's own credentials.
    pub token_url: Option<&'static str>,
    pub password_url: Option<&'static str>,
    pub refresh_url: Option<&'static str>,
    /// Metadata that names the token endpoint for any grant.
    pub discovery_url: Option<&'static str>,
    pub scopes: Names,
    /// Further fields of every token request.
    pub parameters: &'static [(&'static str, &'static str)],
}

impl OAuth2 {
    pub const DEFAULT: Self = Self {
        token_url: None,
        password_url: None,
        refresh_url: None,
        discovery_url: None,
        scopes: &[],
        parameters: &[],
    };
}

#[derive(Debug)]
pub struct ResourceTable {
    pub name: &'static str,
    pub description: &'static str,
    pub deprecated: bool,
    pub version: i64,
    pub upgrades: &'static [Upgrade],
    /// The full names of the types whose state a `moved` block may bring here.
    pub moved_from: Names,
    pub fields: &'static [Field],
    pub rules: &'static [Validator],
    /// The attributes of an import id, in order.
    pub import_id: &'static [Names],
    /// The attribute that tells the object from its siblings. A singleton has none.
    pub key: Names,
    pub attachment: Option<Attachment>,
    pub create: Option<Operation>,
    pub read: Option<Operation>,
    pub update: Option<Operation>,
    pub delete: Option<Operation>,
    /// What the delete needs first, such as a deactivation.
    pub before_delete: Option<Operation>,
    pub list: Option<List>,
    pub extras: &'static [Extra],
    pub creation: Creation,
    /// The attributes by which `list` finds a new object whose key was not learnt.
    pub unique_by: Names,
    /// The server makes the key from these attributes, so it changes with them.
    pub key_follows: Names,
    pub update_style: UpdateStyle,
    pub gone: &'static [Gone],
    pub job: Option<Job>,
    pub wait: Option<Status>,
    /// Whether a delete is finished only when the object can no longer be read.
    pub wait_until_gone: bool,
    /// Writes under one lock's name take turns.
    pub lock: Option<&'static str>,
}

impl ResourceTable {
    pub const DEFAULT: Self = Self {
        name: "",
        description: "",
        deprecated: false,
        version: 0,
        upgrades: &[],
        moved_from: &[],
        fields: &[],
        rules: &[],
        import_id: &[],
        key: &[],
        attachment: None,
        create: None,
        read: None,
        update: None,
        delete: None,
        before_delete: None,
        list: None,
        extras: &[],
        creation: Creation::New,
        unique_by: &[],
        key_follows: &[],
        update_style: UpdateStyle::Full,
        gone: &[],
        job: None,
        wait: None,
        wait_until_gone: false,
        lock: None,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Creation {
    /// The server refuses or allows duplicates itself.
    New,
    /// The call would overwrite an object that exists, so look first.
    Upsert,
    /// The object always exists.
    Adopt,
    /// The call replaces the whole collection.
    ReplaceAll,
}

/// What an update's body holds, besides what it clears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateStyle {
    /// Every writable value, the server's own included.
    Full,
    /// Every configured value.
    Configured,
    /// The values that changed.
    Changed,
}

/// How `terraform query` finds a resource's objects.
#[derive(Debug)]
pub struct List {
    pub arguments: &'static [Field],
    pub read: Operation,
    /// The arguments that every object has as an attribute, each with that attribute.
    pub carries: &'static [(&'static str, Names)],
}

/// How the read of an attachment shows it. The resource's key is the member.
#[derive(Debug)]
pub struct Attachment {
    /// The attribute that rows name: the member, or the parent if the read is of the member.
    pub shown: Names,
    /// The ways in a row to what may name it. The empty way is the row itself.
    pub at: &'static [Names],
    /// The read is of an object that holds the rows, and not of a list.
    pub is_held: bool,
    /// There is room for one row, and so the detach need not say which it is about.
    pub is_single: bool,
}

/// Calls of their own for some top-level attributes.
#[derive(Debug)]
pub struct Extra {
    pub attributes: Names,
    pub write: Option<Operation>,
    pub read: Option<Operation>,
}

/// A sign, besides 404 and 410, that the object no longer exists.
#[derive(Debug)]
pub enum Gone {
    Status(u16),
    /// A success with no body, or `{}`, `[]` or `null`.
    Empty,
    /// The object has this text at this place.
    Field(Names, &'static str),
    /// The object has a time, or `true`, at this place.
    Set(Names),
    /// An error whose body contains this text.
    Message(&'static str),
    /// An error with this status whose body contains this text.
    Refusal(u16, &'static str),
}

/// A job to poll that a write names in its body.
#[derive(Debug)]
pub struct Job {
    /// A path whose last parameter takes the job's id. Any others are the write's own.
    pub path: &'static str,
    /// What the path is added to, if not the endpoint.
    pub server: Option<&'static str>,
    pub id: Names,
    /// Whether any success names a job, and not only a 202.
    pub always: bool,
    pub status: Option<Status>,
}

/// Where progress is reported, and the values that end the wait.
#[derive(Debug)]
pub struct Status {
    pub at: Names,
    pub done: Names,
    pub failed: Names,
    /// If there are any, every other value ends the wait.
    pub pending: Names,
}

#[derive(Debug)]
pub struct DataSourceTable {
    pub name: &'static str,
    pub description: &'static str,
    pub deprecated: bool,
    pub fields: &'static [Field],
    pub rules: &'static [Validator],
    pub read: Option<Operation>,
    pub lookup: Option<Lookup>,
}

/// How a data source finds its object by name, if it is not given the key.
#[derive(Debug)]
pub struct Lookup {
    pub list: Operation,
    /// The attribute that is searched for.
    pub by: &'static str,
    /// The attribute that `read` needs.
    pub key: &'static str,
    /// The attribute of a row that holds that value.
    pub shown_as: &'static str,
    /// What marks a row as deleted.
    pub gone: &'static [Gone],
}

impl DataSourceTable {
    pub const DEFAULT: Self = Self {
        name: "",
        description: "",
        deprecated: false,
        fields: &[],
        rules: &[],
        read: None,
        lookup: None,
    };
}

#[derive(Debug)]
pub struct EphemeralTable {
    pub name: &'static str,
    pub description: &'static str,
    pub deprecated: bool,
    pub fields: &'static [Field],
    pub rules: &'static [Validator],
    pub open: Operation,
    pub renew: Option<Operation>,
    pub close: Option<Operation>,
    /// The attribute with which `renew` and `close` authenticate, if not as the provider does.
    pub credential: Names,
    /// The attribute that says for how many seconds, or until when, the value lasts.
    pub lifetime: Names,
}

impl EphemeralTable {
    pub const DEFAULT: Self = Self {
        name: "",
        description: "",
        deprecated: false,
        fields: &[],
        rules: &[],
        open: Operation::new("", ""),
        renew: None,
        close: None,
        credential: &[],
        lifetime: &[],
    };
}

#[derive(Debug)]
pub struct ActionTable {
    pub name: &'static str,
    pub description: &'static str,
    pub deprecated: bool,
    pub fields: &'static [Field],
    pub rules: &'static [Validator],
    pub invoke: Operation,
    pub job: Option<Job>,
    /// The properties of its answer that are not shown.
    pub secrets: Names,
}

impl ActionTable {
    pub const DEFAULT: Self = Self {
        name: "",
        description: "",
        deprecated: false,
        fields: &[],
        rules: &[],
        invoke: Operation::new("", ""),
        job: None,
        secrets: &[],
    };
}
