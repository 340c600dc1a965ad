use super::field::Field;
use super::operation::{Job, Operation, Status};
use super::upgrade::Upgrade;
use super::{Map, Names, Seq, Text, Validator, Version};

/// Declares resources, data sources, ephemeral resources and actions.
#[doc(hidden)]
#[macro_export]
macro_rules! resource_records {
    ($form:ident) => {
        $crate::declare_records! { $form;
            sparse Resource as ResourceTable {
                required name: Text,
                required spec_only attributes: Seq<Attribute>,
                description: Text,
                /// The heading that its page is listed under.
                spec_only category: Text,
                deprecated: bool,
                table_only fields: Seq<Field>,
                /// The schema version of its state.
                version: Version = 0,
                upgrades: Seq<Upgrade>,
                /// The full names of the types whose state a `moved` block may bring here.
                moved_from: Seq<Text>,
                /// For other providers' types, where their state has each part of the import id.
                moved_keys: Map<Names>,
                /// Another provider had a type of this name, and wrote any state below version 1000.
                successor: bool,
                spec_only hooks: bool,
                rules: Seq<Validator>,
                /// The attribute that tells an object from its siblings. A singleton has none.
                key: Names,
                /// It stands for one member of a parent, which is its key.
                attachment: Option<Attachment>,
                /// The attributes of an import id, in order.
                import_id: Seq<Names>,
                create: Option<Operation> as constant,
                read: Option<Operation> as constant,
                /// The read is its parent's, which lists it.
                spec_only is_read_from_parent: bool,
                update: Option<Operation> as constant,
                delete: Option<Operation> as constant,
                /// A call with no body that the delete needs first, such as a deactivation.
                before_delete: Option<Operation> as constant,
                /// A call with no body that removes an object which the delete only archives.
                after_delete: Option<Operation> as constant,
                spec_only list: Option<List>,
                table_only list: Option<List>,
                extras: Seq<Extra>,
                tags: Seq<Tags>,
                creation: Creation = Creation::New,
                /// The attributes by which `list` finds a new object whose key was not learnt.
                unique_by: Names,
                /// The server makes the key from these attributes, so it changes with them.
                key_follows: Names,
                update_style: UpdateStyle = UpdateStyle::Full,
                gone: Seq<Gone>,
                job: Option<Job>,
                wait: Option<Status>,
                /// A delete is finished only when the object can no longer be read.
                wait_until_gone: bool,
                /// Writes under one lock's name take turns.
                lock: Option<Text>,
                /// Arguments that the server accepts, for a create and then for an update, as JSON text.
                spec_only samples: Seq<Text>,
            }

            #[derive(Default)]
            enum Creation {
                /// The operation creates another object, or the API refuses the request.
                #[default]
                New,
                /// The operation overwrites or returns the object that has the same key or `unique_by` values, so the provider first checks that no such object exists.
                Upsert,
                /// The resource is meant to take over the existing object.
                Adopt,
                /// The operation replaces the whole collection, so the provider sends the request only if the collection is empty.
                ReplaceAll,
            }

            /// What an update's body holds, besides what it clears.
            #[derive(Default)]
            enum UpdateStyle {
                /// Every value that the user set, and the server's current values for the other writable attributes.
                #[default]
                Full,
                /// Every value that the user set.
                Configured,
                /// Only the values that changed.
                Changed,
            }

            /// A sign, besides 404 and 410, that an object no longer exists.
            enum Gone {
                Status(status: u16),
                /// A success with no body, or `{}`, `[]` or `null`.
                Empty,
                /// The object has this text at this place.
                Field[at: Names, is: Text],
                /// The object has a time, or `true`, at this place.
                Set(at: Names),
                /// Every key can be read, and one that no object has shows an empty list or text here.
                Blank(at: Names),
                /// An error whose body contains this text.
                Message(text: Text),
                /// An error with this status whose body contains this text.
                Refusal[status: u16, message: Text],
            }

            /// How `terraform query` finds a resource's objects.
            literal List {
                spec_only arguments: Seq<Attribute>,
                table_only arguments: Seq<Field>,
                required read: Operation,
                /// The arguments that every object has as an attribute, each with that attribute.
                carries: Map<Names>,
            }

            /// How the read of an attachment shows it. The resource's key is the member.
            literal Attachment {
                /// The attribute to look for in the rows: the member, or the parent if the read is of the member.
                required shown: Names,
                /// The paths at which a row may hold that value. An empty path means that the row is
                /// the value, as in a list of ids.
                required at: Seq<Names>,
                /// The read returns an object that contains the rows, and not a list.
                is_held: bool,
                /// The parent has at most one member, so the detach need not name it.
                is_single: bool,
            }

            /// Separate calls that write or read some top-level attributes.
            literal Extra {
                required attributes: Names,
                write: Option<Operation>,
                read: Option<Operation>,
            }

            /// An argument to which the provider adds its default tags or labels.
            literal Tags {
                required argument: Text,
                /// The output that shows the argument merged with the defaults.
                required output: Text,
                /// The usual name of the control that holds the defaults.
                required control: Text,
                /// In a list of objects, the attributes that hold a tag's key and its value.
                pair: Names,
            }

            sparse DataSource as DataSourceTable {
                required name: Text,
                required spec_only attributes: Seq<Attribute>,
                description: Text,
                /// The heading that its page is listed under.
                spec_only category: Text,
                deprecated: bool,
                spec_only hooks: bool,
                table_only fields: Seq<Field>,
                table_only rules: Seq<Validator>,
                read: Option<Operation> as constant,
                lookup: Option<Lookup>,
            }

            /// How a data source finds its object by name, if it is not given the key.
            literal Lookup {
                required list: Operation as constant,
                /// The attribute that is searched for.
                required by: Text,
                /// The attribute that the data source's read needs.
                required key: Text,
                /// The attribute of a row that holds that value.
                required shown_as: Text,
                /// What marks a row as deleted.
                gone: Seq<Gone>,
            }

            sparse Ephemeral as EphemeralTable {
                required name: Text,
                required spec_only attributes: Seq<Attribute>,
                description: Text,
                /// The heading that its page is listed under.
                spec_only category: Text,
                deprecated: bool,
                spec_only hooks: bool,
                table_only fields: Seq<Field>,
                rules: Seq<Validator>,
                required open: Operation as constant = Operation::DEFAULT,
                renew: Option<Operation> as constant,
                close: Option<Operation> as constant,
                /// The attribute with which `renew` and `close` authenticate, if not as the provider does.
                credential: Names,
                /// The attribute that says for how many seconds, or until when, the value lasts.
                lifetime: Names,
            }

            sparse Action as ActionTable {
                required name: Text,
                required spec_only attributes: Seq<Attribute>,
                description: Text,
                /// The heading that its page is listed under.
                spec_only category: Text,
                deprecated: bool,
                spec_only hooks: bool,
                table_only fields: Seq<Field>,
                rules: Seq<Validator>,
                required invoke: Operation as constant = Operation::DEFAULT,
                job: Option<Job>,
                /// The properties of its response that are not shown.
                secrets: Names,
            }
        }
    };
}

resource_records!(static_form);

impl ResourceTable {
    /// The first schema version of a `successor`. The CLIs refuse state of a later version than the
    /// provider's, so it lies above those that hand-written providers reach.
    pub const SUCCESSOR_VERSION: u32 = 1000;
    /// In `moved_keys`, it stands for the provider's setting. No attribute can have this name.
    pub const FROM_SETTING: &str = "provider";

    /// State, identities and private data of any earlier schema version are another provider's.
    pub(crate) fn first_version(&self) -> i64 {
        match self.successor {
            true => self.version.min(Self::SUCCESSOR_VERSION.into()),
            false => 0,
        }
    }
}
