//! The sections of `tfsmith.yaml` for one resource or data source.

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::{TypeName, section};
use crate::spec::{Creation, Elements, Encoding, Equivalence, Mode, UpdateStyle};

section! {
    /// Operations are written `METHOD /path`, as in the document, or `none`.
    ResourceConfig {
        create: Option<String>,
        /// An item's GET, or a list's GET to search.
        read: Option<String>,
        /// The read is a list, in which the object is found by its key.
        search: Option<bool>,
        update: Option<String>,
        delete: Option<String>,
        /// A call with no body that the delete needs first, such as one that deactivates the object.
        before_delete: Option<String>,
        /// A call with no body that follows the delete, and removes what that only archives.
        after_delete: Option<String>,
        /// It stands for one member of a parent: `create` attaches, and `delete` detaches.
        attachment: Option<bool>,
        /// Where an attachment's calls name its member. Implies `attachment`.
        member: Option<MemberConfig>,
        /// The GET with which `terraform query` finds the objects.
        list: Option<String>,
        /// Earlier names that `moved` blocks may use, besides those that tfsmith.lock knows.
        moved_from: Vec<String>,
        /// By another provider's full type name: where its state has each part of the import id, as
        /// names joined by dots. `provider` stands for the provider's setting.
        moved_keys: IndexMap<String, Vec<String>>,
        /// Another provider had a resource of this type name, and users' state may come from it.
        successor: bool,
        description: Option<String>,
        /// The least schema version of its state. Raise it to have the `upgrade` hook run.
        version: Option<u32>,
        /// The attribute that holds the last parameter of an object's URL.
        key: Option<String>,
        /// The attribute that fills each of these parameters. `create.NAME` is the create's alone.
        parameters: IndexMap<String, String>,
        /// Fixed query parameters for every call.
        query: IndexMap<String, Json>,
        /// Fixed headers for every call.
        headers: IndexMap<String, Json>,
        /// Where requests hold the object, as names joined by dots; "" for nowhere deeper.
        request_envelope: Option<String>,
        /// The same for the update, where it differs from the create's.
        update_request_envelope: Option<String>,
        /// Where responses hold the object or list, as names joined by dots; "" for nowhere deeper.
        response_envelope: Option<String>,
        /// The same for the create's response, where it differs from the read's.
        create_response_envelope: Option<String>,
        /// The same for the update's response.
        update_response_envelope: Option<String>,
        /// The variants of a body that is a union lie side by side.
        flatten: Option<bool>,
        /// JSON:API's attributes and relationships lie at the top.
        json_api: Option<bool>,
        /// The objects in requests whose properties lie at the top, outermost first.
        wrappers: Option<Vec<String>>,
        /// An argument holds, as JSON, the body that the document does not describe.
        json_body: Option<bool>,
        creation: Option<Creation>,
        create_encoding: Option<Encoding>,
        /// The properties of the create's body that are files. A body that has one is sent as multipart.
        files: Option<Vec<String>>,
        /// The same for the update's body.
        update_files: Option<Vec<String>>,
        update_style: Option<UpdateStyle>,
        update_encoding: Option<Encoding>,
        /// The query parameter, or the property of its body, that lists the properties in an update.
        update_mask: Option<String>,
        /// Where the update's body holds attributes, if not under their own names.
        update_places: IndexMap<String, String>,
        /// How an update that is a JSON Patch departs from the standard.
        patch: Option<PatchConfig>,
        /// Calls of their own for some attributes.
        extra_calls: Vec<ExtraConfig>,
        /// How a deleted object reads, besides 404 and 410.
        gone: Option<GoneConfig>,
        job: Option<JobConfig>,
        /// After a write, wait for the object to reach a status.
        wait: Option<StatusConfig>,
        /// After a delete, wait until the object can no longer be read.
        wait_until_gone: Option<bool>,
        /// The attributes by which `list` finds a new object whose create gave no key, or no answer.
        unique_by: Option<Vec<String>>,
        /// The attributes from which the server makes the key, so that it changes with them.
        key_follows: Option<Vec<String>>,
        paging: Option<PagingConfig>,
        /// Writes under one lock's name take turns.
        lock: Option<String>,
        rules: RulesConfig,
        /// By path, as inferred names joined by dots.
        attributes: IndexMap<String, AttributeConfig>,
    }
}

section! {
    DataSourceConfig {
        /// As `GET /path`.
        read: Option<String>,
        /// The attribute that users may give in place of the key; or `none`.
        find_by: Option<String>,
        /// The GET in whose items that is looked for.
        list: Option<String>,
        description: Option<String>,
        /// The argument that fills each of these parameters.
        parameters: IndexMap<String, String>,
        /// Fixed query parameters.
        query: IndexMap<String, Json>,
        /// Fixed headers.
        headers: IndexMap<String, Json>,
        /// Where the response holds the object or list, as names joined by dots; "" for nowhere deeper.
        response_envelope: Option<String>,
        /// The variants of a body that is a union lie side by side.
        flatten: Option<bool>,
        /// JSON:API's attributes and relationships lie at the top.
        json_api: Option<bool>,
        paging: Option<PagingConfig>,
        /// By path, as inferred names joined by dots.
        attributes: IndexMap<String, AttributeConfig>,
    }
}

/// Declares the section for an attribute, with the keys that the runtime's list of flags asks for.
macro_rules! attribute_section {
    ($(#[$doc:meta] $flag:ident $(=> $member:ident $((key $key:ident))?)?,)*) => {
        section! {
            AttributeConfig {
                name: Option<String>,
                description: Option<String>,
                /// Also adds an attribute that the document lacks.
                r#type: Option<TypeName>,
                mode: Option<Mode>,
                $($($(#[$doc] $key: Option<bool>,)?)?)*
                /// With `true`, no update changes it. With `false`, any may, so it is unknown in the plan.
                stable: Option<bool>,
                /// The attribute beside it that holds the same value; "" for none.
                mirrors: Option<String>,
                /// The attributes that identify an element of the list. Implies `unordered`.
                keyed_by: Vec<String>,
                equivalence: Option<Equivalence>,
                /// Its name in requests.
                request_name: Option<String>,
                /// Where responses hold it, as names joined by dots.
                response_name: Option<String>,
                /// With `false`, what responses say of it is disregarded.
                readable: Option<bool>,
                /// With `false`, the read is not expected to show it.
                returned: Option<bool>,
                /// Responses give a whole object, and this property of it is the value; "" for none.
                reference: Option<String>,
                in_create: Option<bool>,
                in_update: Option<bool>,
                /// What the provider uses where the configuration is silent; "" for nothing.
                fallback: Option<String>,
                /// Where the create's whole response holds it, outside the object, as names joined by dots.
                issued_at: Option<String>,
                /// What the server uses when it is given none.
                server_default: Option<Json>,
                /// With `false`, the document's constraints on it are not checked.
                validate: Option<bool>,
                /// Leave it out of the provider.
                ignore: bool,
                /// Leave it out of the schema, and always send this. `{uuid}` is a new UUID each time.
                constant: Option<Json>,
            }
        }
    };
}

tfsmith_runtime::attribute_flags!(attribute_section);

section! {
    ExtraConfig {
        /// The call that sets the attributes in its body.
        write: Option<String>,
        /// The call that reads them, if the resource's own read does not.
        read: Option<String>,
        /// The one attribute that these calls carry, if their body names it otherwise or is a bare value.
        attribute: Option<String>,
        /// The resource's attributes that the write changes, each with its place in the body, or `?NAME` in the query.
        carries: IndexMap<String, String>,
        /// The attributes that its body needs besides, each with its place.
        sends: IndexMap<String, String>,
        /// Fixed values in its body, by place.
        constants: IndexMap<String, Json>,
        /// The value that the write gives its one attribute, without being sent it.
        sets: Option<Json>,
        /// The write clears its one attribute.
        unsets: bool,
        /// With `sets`, the update needs this write first. With `unsets`, a new value does.
        required_first: bool,
        /// The write is sent only these elements of its one list.
        elements: Option<Elements>,
        /// The write leaves alone what it is not sent.
        partial: bool,
        /// Where the read's response holds the one attribute that is carried.
        read_at: Option<String>,
    }
}

section! {
    /// Places are names joined by dots, with `0` for an array of one.
    MemberConfig {
        /// The name of its argument.
        name: String,
        /// Where the attach's body holds it, unless it is the last parameter of the path.
        attach_at: String,
        /// Fixed properties of that body.
        attach_with: IndexMap<String, Json>,
        /// Where the detach's body holds it, if it does.
        detach_at: String,
        /// Fixed properties of that body.
        detach_with: IndexMap<String, Json>,
        /// Where a row of the read may hold the member. With none, each row is a member, as in a list of ids.
        shown_at: Vec<String>,
        /// The read is of the member, and its rows name parents.
        shows_parent: bool,
    }
}

section! {
    PatchConfig {
        /// Where the body holds the array of steps, as names joined by dots.
        at: Option<String>,
        /// The values of `op` that the API takes, if not all.
        ops: Vec<String>,
    }
}

section! {
    GoneConfig {
        /// A success with no body, or `{}`, `[]` or `null`.
        empty: bool,
        statuses: Vec<u16>,
        /// An error whose body contains this text.
        message: Option<String>,
        /// The status that an error must have for `message` to count. Without it, any error counts.
        message_status: Option<u16>,
        /// The object has one of these values, each under its dotted path.
        fields: IndexMap<String, Json>,
        /// The object has a time, or `true`, at one of these dotted paths.
        when_set: Vec<String>,
        /// The object has an empty list or string at this dotted path.
        when_blank: Option<String>,
    }
}

section! {
    /// The job that each write starts.
    JobConfig {
        /// The job's GET, whose last parameter takes the id; or `none`.
        read: String,
        /// Where a write's response holds the job's id. Defaults to `id`.
        id: Option<String>,
        /// With `false`, only a 202 names a job.
        always: Option<bool>,
        status: Option<StatusConfig>,
    }
}

section! {
    StatusConfig {
        /// Where the response holds the status, as names joined by dots; or `none`, for no wait.
        at: String,
        done: Vec<Json>,
        failed: Vec<Json>,
        /// If there are any, every other value ends the wait.
        pending: Vec<Json>,
    }
}

section! {
    /// One of `page`, `offset`, `cursor` and `next_url`. With none, only `Link` headers are followed.
    PagingConfig {
        /// The parameter, in the query or the body, that numbers the pages.
        page: Option<String>,
        /// The parameter that counts the items to pass over.
        offset: Option<String>,
        /// The parameter that takes a cursor.
        cursor: Option<String>,
        /// Where the response holds the next cursor. Without it, the last item's `id` is the cursor.
        next_cursor: Option<String>,
        /// Where the response holds the next page's URL.
        next_url: Option<String>,
    }
}

section! {
    /// Each rule is a list of groups of top-level attributes.
    RulesConfig {
        exactly_one_of: Vec<Vec<String>>,
        at_least_one_of: Vec<Vec<String>>,
        at_most_one_of: Vec<Vec<String>>,
        all_or_none_of: Vec<Vec<String>>,
    }
}
