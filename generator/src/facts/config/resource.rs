//! The sections of `tfsmith.yaml` for one resource or data source.

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::{TypeName, section};
use crate::spec::{Creation, Elements, Encoding, Equivalence, Mode, UpdateStyle};

section! {
    ResourceConfig {
        /// The operation that creates the object.
        ///
        /// Example: `POST /orders`
        create: Option<String>,
        /// The operation that reads the object. It may be the GET of a list, which the provider then
        /// searches for the object.
        ///
        /// Example: `GET /orders/{id}`
        read: Option<String>,
        /// With `true`, `read` returns a list, and the provider finds the object in the list by its key.
        search: Option<bool>,
        /// The operation that updates the object, or `none`.
        ///
        /// Example: `PATCH /orders/{id}`
        update: Option<String>,
        /// The operation that deletes the object. With `none`, destroying the resource only removes it from
        /// state.
        ///
        /// Example: `DELETE /orders/{id}`
        delete: Option<String>,
        /// An operation to send before the delete, such as one that deactivates the object. The request has
        /// no body. If the API refuses the request, for example because the object is already inactive, the
        /// provider still tries the delete.
        ///
        /// Example: `POST /orders/{id}/deactivate`
        before_delete: Option<String>,
        /// An operation to send after a delete that only archives the object. It removes the object for
        /// good, so that the name can be used again. The request has no body, and a 404 counts as success.
        ///
        /// Example: `DELETE /trash/{id}`
        after_delete: Option<String>,
        /// With `true`, the resource is the membership of one object in a parent: `create` attaches the
        /// member, and `delete` detaches it.
        attachment: Option<bool>,
        /// Where an attachment's requests and responses hold the member. This implies `attachment`.
        member: Option<MemberConfig>,
        /// The GET operation that lists the objects for `terraform query`.
        ///
        /// Example: `GET /orders`
        list: Option<String>,
        /// Earlier names of the resource that `moved` blocks may use, besides those that `tfsmith.lock`
        /// records.
        ///
        /// Example: `[purchase]`
        moved_from: Vec<String>,
        /// A map from another provider's resource type to the location, in that type's state, of each part
        /// of the import id. `provider` stands for the value in the provider block.
        ///
        /// Example: `{ legacy_order: [shop, order_id] }`
        moved_keys: IndexMap<String, Vec<String>>,
        /// With `true`, the resource takes over the state of another provider's resource that had the same
        /// type name.
        successor: bool,
        /// The resource's description in the provider's schema and documentation.
        ///
        /// Example: `An order of coffee.`
        description: Option<String>,
        /// The minimum schema version of the resource's state. Raise it to make the `upgrade` hook run on
        /// existing state.
        ///
        /// Example: `2`
        version: Option<u32>,
        /// The attribute that identifies the object. Its value fills the last parameter of the object's
        /// URL.
        ///
        /// Example: `slug`
        key: Option<String>,
        /// A map from each other parameter to the attribute that fills it. To affect only one operation,
        /// prefix the parameter's name, as in `create.NAME`.
        ///
        /// Example: `{ org: organization }`
        parameters: IndexMap<String, String>,
        /// Fixed query parameters to send in each of the resource's requests.
        ///
        /// Example: `{ api-version: "2024-01-01" }`
        query: IndexMap<String, Json>,
        /// Fixed headers to send in each of the resource's requests.
        ///
        /// Example: `{ X-Tenant: main }`
        headers: IndexMap<String, Json>,
        /// The location of the object in request bodies, such as `data` for `{"data": {...}}`. Use `""` if
        /// the body is the object itself.
        ///
        /// Example: `data`
        request_envelope: Option<String>,
        /// The location of the object in the update request, if that differs from the create request.
        ///
        /// Example: `changes`
        update_request_envelope: Option<String>,
        /// The location of the object, or of the list, in response bodies. Use `""` if the body is the
        /// object itself.
        ///
        /// Example: `result.order`
        response_envelope: Option<String>,
        /// The location of the object in the create response, if that differs from the read response.
        ///
        /// Example: `created`
        create_response_envelope: Option<String>,
        /// The location of the object in the update response, if that differs from the read response.
        ///
        /// Example: `updated`
        update_response_envelope: Option<String>,
        /// Whether the variants of a body that is a union are flattened into one set of attributes.
        flatten: Option<bool>,
        /// Whether the contents of JSON:API's `attributes` and `relationships` become top-level attributes.
        json_api: Option<bool>,
        /// The wrapper objects in requests whose properties become top-level attributes. List the outermost
        /// first, and spell them as the document does. Use `[]` for none.
        ///
        /// Example: `[spec]`
        wrappers: Option<Vec<String>>,
        /// With `true`, the resource has an argument named `body` that holds the request body as JSON. This
        /// is for an operation whose body the document does not describe.
        json_body: Option<bool>,
        /// What the create operation does if the object already exists.
        ///
        /// Example: `upsert`
        creation: Option<Creation>,
        /// The encoding of the create request's body. `merge_patch` and `json_patch` are only for updates.
        ///
        /// Example: `form`
        create_encoding: Option<Encoding>,
        /// The properties that are files in the create request. A body that has a file is sent as
        /// `multipart/form-data`.
        ///
        /// Example: `[logo]`
        files: Option<Vec<String>>,
        /// The properties that are files in the update request.
        ///
        /// Example: `[logo]`
        update_files: Option<Vec<String>>,
        /// Which values an update request contains, besides those that it clears.
        ///
        /// Example: `full`
        update_style: Option<UpdateStyle>,
        /// The encoding of the update request's body.
        ///
        /// Example: `merge_patch`
        update_encoding: Option<Encoding>,
        /// The query parameter or body property in which an update request lists the properties that it
        /// changes.
        ///
        /// Example: `updateMask`
        update_mask: Option<String>,
        /// A map from an attribute to its location in the update request, for attributes that the update
        /// accepts under another name.
        ///
        /// Example: `{ name: new_name }`
        update_places: IndexMap<String, String>,
        /// For an update by JSON Patch, how the API differs from the standard.
        patch: Option<PatchConfig>,
        /// Additional operations that write or read particular attributes.
        extra_calls: Vec<ExtraConfig>,
        /// The responses, besides 404 and 410, which mean that the object was deleted.
        gone: Option<GoneConfig>,
        /// The asynchronous job that each write starts, and that the provider waits for.
        job: Option<JobConfig>,
        /// Makes the provider wait after a write until the object reaches a status.
        wait: Option<StatusConfig>,
        /// With `true`, the provider waits after a delete until the object can no longer be read.
        wait_until_gone: Option<bool>,
        /// The attributes by which the provider finds a new object in `list`, if the create response is
        /// lost or has no key.
        ///
        /// Example: `[name]`
        unique_by: Option<Vec<String>>,
        /// The attributes from which the server derives the key, so that changing one of them changes the
        /// key.
        ///
        /// Example: `[title]`
        key_follows: Option<Vec<String>>,
        /// How to request the next page of the resource's list.
        paging: Option<PagingConfig>,
        /// The name of a lock. The provider sends only one write at a time for all resources that have the
        /// same lock.
        ///
        /// Example: `firewall`
        lock: Option<String>,
        /// With `false`, the resource's `tags` and `labels` do not take the provider's `default_tags` and
        /// `default_labels`.
        default_tags: Option<bool>,
        /// Validation rules across top-level attributes.
        rules: RulesConfig,
        /// Settings for individual attributes, by path.
        attributes: IndexMap<String, AttributeConfig>,
    }
}

section! {
    DataSourceConfig {
        /// The operation that the data source reads.
        ///
        /// Example: `GET /orders/{id}`
        read: Option<String>,
        /// The attribute that users may give in place of the key to find the object. Use `none` to allow
        /// only the key.
        ///
        /// Example: `name`
        find_by: Option<String>,
        /// The list operation in which the provider searches for the value of `find_by`.
        ///
        /// Example: `GET /orders`
        list: Option<String>,
        /// The data source's description in the provider's schema and documentation.
        ///
        /// Example: `Looks up an order.`
        description: Option<String>,
        /// A map from a parameter to the argument that fills it.
        ///
        /// Example: `{ org: organization }`
        parameters: IndexMap<String, String>,
        /// Fixed query parameters to send in each of the data source's requests.
        ///
        /// Example: `{ expand: owner }`
        query: IndexMap<String, Json>,
        /// Fixed headers to send in each of the data source's requests.
        ///
        /// Example: `{ X-Tenant: main }`
        headers: IndexMap<String, Json>,
        /// The location of the object, or of the list, in the response body. Use `""` if the body is the
        /// object itself.
        ///
        /// Example: `data`
        response_envelope: Option<String>,
        /// Whether the variants of a body that is a union are flattened into one set of attributes.
        flatten: Option<bool>,
        /// Whether the contents of JSON:API's `attributes` and `relationships` become top-level attributes.
        json_api: Option<bool>,
        /// How to request the next page of the list.
        paging: Option<PagingConfig>,
        /// Settings for individual attributes, by path.
        attributes: IndexMap<String, AttributeConfig>,
    }
}

/// Declares the section for an attribute, with the keys that the runtime's list of flags asks for.
macro_rules! attribute_section {
    ($(#[$doc:meta] $flag:ident $(=> $member:ident $((key $key:ident))?)?,)*) => {
        section! {
            AttributeConfig {
                /// The attribute's name, as users see it.
                ///
                /// Example: `display_name`
                name: Option<String>,
                /// The attribute's description in the provider's schema and documentation.
                ///
                /// Example: `The name that is shown to customers.`
                description: Option<String>,
                /// The attribute's type. If the document has no such attribute, `type` adds it.
                ///
                /// Example: `set`
                r#type: Option<TypeName>,
                /// Whether users must set the attribute, may set it, or can only read it.
                ///
                /// Example: `optional`
                mode: Option<Mode>,
                $($($(#[$doc] $key: Option<bool>,)?)?)*
                /// With `true`, no update changes the value, so it is always known in the plan. With
                /// `false`, any update may change the value, so it is unknown in the plan of every update.
                stable: Option<bool>,
                /// A sibling attribute that holds the same value. When one of the two changes, the provider
                /// does not send the other's old value. Use `""` for none.
                ///
                /// Example: `owner_id`
                mirrors: Option<String>,
                /// The attributes that identify an element of the list. This implies `unordered`.
                ///
                /// Example: `[name]`
                keyed_by: Vec<String>,
                /// Which different strings count as the same value.
                ///
                /// Example: `duration`
                equivalence: Option<Equivalence>,
                /// The property's name in request bodies.
                ///
                /// Example: `displayName`
                request_name: Option<String>,
                /// The location of the value in response bodies.
                ///
                /// Example: `owner.login`
                response_name: Option<String>,
                /// With `false`, the provider ignores whatever responses contain for this attribute.
                ///
                /// Example: `false`
                readable: Option<bool>,
                /// With `false`, the provider does not expect the read response to contain the attribute.
                ///
                /// Example: `false`
                returned: Option<bool>,
                /// For an attribute that responses return as a whole object, the property of that object
                /// that holds the value. With `id`, the response `{"id": 7, "name": "web"}` gives the value
                /// 7. Use `""` for none.
                ///
                /// Example: `id`
                reference: Option<String>,
                /// Whether the create request includes the attribute.
                ///
                /// Example: `false`
                in_create: Option<bool>,
                /// Whether the update request includes the attribute.
                in_update: Option<bool>,
                /// The string that the provider uses if the user does not set the attribute. It applies to
                /// a parameter, or to a top-level argument of a resource. Use `""` for no fallback.
                ///
                /// Example: `default`
                fallback: Option<String>,
                /// The location of the value in the whole create response, for a value that is returned
                /// next to the object and not inside it.
                ///
                /// Example: `credentials.secret`
                issued_at: Option<String>,
                /// The value that the server uses when a request gives none. The provider can send it when
                /// the user removes the argument.
                ///
                /// Example: `30`
                server_default: Option<Json>,
                /// With `false`, the provider does not check the document's constraints on the value.
                ///
                /// Example: `false`
                validate: Option<bool>,
                /// With `true`, the attribute is left out of the provider.
                ignore: bool,
                /// A fixed value that the provider always sends. The attribute is left out of the schema.
                /// `"{uuid}"` stands for a new random UUID in each request, for use as an idempotency key.
                ///
                /// Example: `v2`
                constant: Option<Json>,
            }
        }
    };
}

tfsmith_runtime::attribute_flags!(attribute_section);

section! {
    ExtraConfig {
        /// The operation that sets the attributes.
        ///
        /// Example: `PUT /volumes/{id}/size`
        write: Option<String>,
        /// The operation that reads the attributes, if the resource's own read does not return them.
        ///
        /// Example: `GET /volumes/{id}/rules`
        read: Option<String>,
        /// The single attribute that the operations handle. Its value is the whole body, or the body's only
        /// property.
        ///
        /// Example: `topics`
        attribute: Option<String>,
        /// The attributes that `write` updates, each with its location in the request body, or `?NAME` for
        /// a query parameter. Write `owner.id` for one property of an object attribute.
        ///
        /// Example: `{ size: params.gigabytes }`
        carries: IndexMap<String, String>,
        /// Other attributes that the request must include although `write` does not change them, each with
        /// its location. A name that the resource does not have adds an optional argument.
        ///
        /// Example: `{ region: region }`
        sends: IndexMap<String, String>,
        /// Fixed values to send in the request body, by location.
        ///
        /// Example: `{ type: resize }`
        constants: IndexMap<String, Json>,
        /// The value that `write` gives to its one attribute. The request does not contain the value:
        /// sending `POST /lock` is what sets `locked` to `true`.
        ///
        /// Example: `true`
        sets: Option<Json>,
        /// With `true`, `write` clears its one attribute.
        unsets: bool,
        /// With `sets`, the main update works only while the attribute has that value, so the provider
        /// sends `write` before the update and reverses it afterwards. With `unsets`, the provider sends
        /// `write` before it gives the attribute a different value.
        required_first: bool,
        /// Makes the request contain only the elements that were added to its one list, or only those that
        /// were removed.
        ///
        /// Example: `added`
        elements: Option<Elements>,
        /// With `true`, `write` keeps any value that the request omits. Without it, a PUT also includes the
        /// server's current values.
        partial: bool,
        /// The location of the one attribute in the response of `read`.
        ///
        /// Example: `rules`
        read_at: Option<String>,
    }
}

section! {
    /// In a location, `0` stands for an array with one element, so `disks.0` sends `{"disks": [ID]}`.
    MemberConfig {
        /// The name of the argument that identifies the member.
        ///
        /// Example: `disk_id`
        name: String,
        /// The location of the member in the body of the attach request. Omit it if the member is the last
        /// parameter of the path.
        ///
        /// Example: `disks.0`
        attach_at: String,
        /// Fixed properties to add to the body of the attach request.
        ///
        /// Example: `{ type: plug }`
        attach_with: IndexMap<String, Json>,
        /// The location of the member in the body of the detach request. Omit it if the member is a path
        /// parameter.
        ///
        /// Example: `disk`
        detach_at: String,
        /// Fixed properties to add to the body of the detach request.
        ///
        /// Example: `{ type: eject }`
        detach_with: IndexMap<String, Json>,
        /// The locations, in each element of the list that is read, that may identify the member. If you
        /// give none, each element is itself the member's id or name.
        ///
        /// Example: `[disk.id]`
        shown_at: Vec<String>,
        /// With `true`, `read` fetches the member and not the parent, and the list in its response holds
        /// the member's parents.
        shows_parent: bool,
    }
}

section! {
    PatchConfig {
        /// The location of the array of patch operations in the request body.
        ///
        /// Example: `operations`
        at: Option<String>,
        /// The values of `op` that the API accepts, if it does not accept all.
        ///
        /// Example: `[replace]`
        ops: Vec<String>,
    }
}

section! {
    GoneConfig {
        /// With `true`, a successful read whose body is empty, `{}`, `[]` or `null` means that the object
        /// was deleted.
        empty: bool,
        /// Further HTTP statuses that mean that the object was deleted.
        ///
        /// Example: `[403]`
        statuses: Vec<u16>,
        /// Text that appears in the error response for a deleted object.
        ///
        /// Example: `does not exist`
        message: Option<String>,
        /// The HTTP status that the error response must have for `message` to count. Without it, any error
        /// status counts.
        ///
        /// Example: `400`
        message_status: Option<u16>,
        /// A map from a location in the object to the value that marks the object as deleted.
        ///
        /// Example: `{ status: deleted }`
        fields: IndexMap<String, Json>,
        /// The locations of timestamps or booleans that are set when the object is deleted.
        ///
        /// Example: `[deleted_at]`
        when_set: Vec<String>,
        /// The location of a list or a string that is empty when the object does not exist. This is for an
        /// API in which a read of any key succeeds.
        ///
        /// Example: `members`
        when_blank: Option<String>,
    }
}

section! {
    JobConfig {
        /// The GET operation to poll, whose last parameter takes the job's id. With `none`, there are no
        /// jobs.
        ///
        /// Example: `GET /jobs/{id}`
        read: String,
        /// The location of the job's id in the response to a write. The default is `id`.
        ///
        /// Example: `job.id`
        id: Option<String>,
        /// With `false`, only a 202 response identifies a job.
        ///
        /// Example: `false`
        always: Option<bool>,
        /// How to tell from the job that it has finished or failed.
        status: Option<StatusConfig>,
    }
}

section! {
    StatusConfig {
        /// The location of the status in the response. With `none`, the provider does not wait.
        ///
        /// Example: `status`
        at: String,
        /// The values that end the wait.
        ///
        /// Example: `[ready]`
        done: Vec<Json>,
        /// The values that fail the apply.
        ///
        /// Example: `[error]`
        failed: Vec<Json>,
        /// If you give this list, the provider keeps waiting only for these values, and any other value
        /// ends the wait.
        ///
        /// Example: `[creating, updating]`
        pending: Vec<Json>,
    }
}

section! {
    /// Give one of `page`, `offset`, `cursor` and `next_url`. With none of them, the provider follows only
    /// `Link` headers. If the list is read by POST, a parameter may be a property of the request body.
    PagingConfig {
        /// The parameter that takes the number of the page.
        ///
        /// Example: `page`
        page: Option<String>,
        /// The parameter that takes the number of items to skip.
        ///
        /// Example: `skip`
        offset: Option<String>,
        /// The parameter that takes a cursor.
        ///
        /// Example: `after`
        cursor: Option<String>,
        /// With `cursor`, the location of the next cursor in the response. Without it, the last item's `id`
        /// is the cursor.
        ///
        /// Example: `meta.next`
        next_cursor: Option<String>,
        /// The location of the next page's URL in the response.
        ///
        /// Example: `links.next`
        next_url: Option<String>,
    }
}

section! {
    /// Each rule is a list of groups of top-level attributes.
    RulesConfig {
        /// Users must set exactly one attribute of each group.
        ///
        /// Example: `[[image, snapshot]]`
        exactly_one_of: Vec<Vec<String>>,
        /// Users must set one or more attributes of each group.
        ///
        /// Example: `[[email, phone]]`
        at_least_one_of: Vec<Vec<String>>,
        /// Users may set no more than one attribute of each group.
        ///
        /// Example: `[[password, ssh_key]]`
        at_most_one_of: Vec<Vec<String>>,
        /// Users must set either every attribute of a group or none.
        ///
        /// Example: `[[certificate, private_key]]`
        all_or_none_of: Vec<Vec<String>>,
    }
}
