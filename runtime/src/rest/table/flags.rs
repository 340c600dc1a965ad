/// Calls the macro `$form` with the boolean facts of an attribute, in the order that they are printed.
///
/// - `Name` is a variant of the generator's `Flag`.
/// - `=> name` adds a member to `Field`, and a setter that generated code calls. A flag without
///   this has a setter in `field.rs`.
/// - `(key name)` adds a key for attributes to `tfsmith.yaml`.
///
/// The comment on a flag is one line, which both JSON Schemas show.
#[doc(hidden)]
#[macro_export]
macro_rules! attribute_flags {
    ($form:ident) => {
        $form! {
            /// One alternative of a union. Its properties lie directly in the parent's JSON.
            Variant => variant,
            /// It addresses the object, and is never taken from a response.
            Parameter => parameter,
            /// Responses hold something under its name that cannot be compared with it.
            Opaque,
            /// The create's body does not hold it.
            NotInCreate,
            /// The update's body does not hold it.
            NotInUpdate,
            /// Every write sends the attribute, even if it has not changed. A nullable attribute with no value is sent as null.
            AlwaysSent => always_sent (key always_send),
            /// An update sends the attribute only if it changed, even if the update otherwise sends the whole object.
            SentIfChanged => sent_if_changed (key send_if_changed),
            /// The provider sends only a value that the user set, and never sends back the server's own value.
            SentIfSet => sent_if_set (key send_if_set),
            /// It may be a string: any string if it is dynamic, and text that is not JSON if it is a string of JSON.
            TakesText => takes_text (key takes_text),
            /// Reads are not documented to return it.
            Unread => unread,
            /// Responses contain a path such as `shelves/1/books/2`, and the attribute's value is the path's last segment.
            LastSegment => last_segment (key last_segment),
            /// The provider may clear the attribute by sending null.
            Nullable => nullable (key nullable),
            /// The provider may clear the attribute by sending an empty string, whatever the attribute's type.
            Emptiable => emptiable (key emptiable),
            /// An update removes an entry of this map, or an element of this list with `keyed_by`, by sending null as its value.
            NullRemovesKeys => null_removes_keys (key null_removes_keys),
            /// A map of all properties of the parent's JSON, except those that `withheld` names.
            Rest => rest,
            /// The order of the list's elements has no meaning.
            Unordered => unordered (key unordered),
            /// The server may reorder the list without causing drift. If the user reorders the list, the provider still sends the new order.
            Unique => unique (key unique),
            /// A change to the attribute replaces the object.
            ForcesReplacement => forces_replacement (key forces_replacement),
            /// No update changes it, whatever else changes.
            Stable => stable,
            /// Any update may change it, so it is unknown in the plan of one.
            Volatile => volatile,
            /// The API keeps this secret when a PUT omits it.
            KeptIfOmitted => kept_if_omitted (key kept_if_omitted),
            /// The value is a secret, and is hidden in plans, logs and errors.
            Sensitive => sensitive (key sensitive),
            /// `NAME_wo` may stand in for it, and `NAME_wo_version` says when to send that.
            HasTwins,
            /// It is in the configuration alone.
            WriteOnly,
            /// It is in state, and the API knows nothing of it.
            Local,
            /// The attribute is deprecated, so users who set it get a warning.
            Deprecated => deprecated (key deprecated),
        }
    };
}
