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
            /// Every write sends it, changed or not. If it is nullable and has no value, null is sent.
            AlwaysSent => always_sent (key always_send),
            /// An update sends it only when it changes, even an update of the whole object.
            SentIfChanged => sent_if_changed (key send_if_changed),
            /// Only a configured value is sent, and never the server's own.
            SentIfSet => sent_if_set (key send_if_set),
            /// In this string of JSON, text that is not JSON is sent as a string.
            TakesText => takes_text (key takes_text),
            /// Reads are not documented to return it.
            Unread => unread,
            /// Responses hold a path, and the last segment of that is its value.
            LastSegment => last_segment (key last_segment),
            /// Null may be sent to clear it.
            Nullable => nullable (key nullable),
            /// The empty string may be sent to clear it, whatever its type.
            Emptiable => emptiable (key emptiable),
            /// An update removes an entry of this map, or an element of this list with `keyed_by`, by sending null for its value.
            NullRemovesKeys => null_removes_keys (key null_removes_keys),
            /// A map of all properties of the parent's JSON, except those that `withheld` names.
            Rest => rest,
            /// The order of the list's elements means nothing.
            Unordered => unordered (key unordered),
            /// The server may permute the list, although a new order is still sent.
            Unique => unique (key unique),
            /// A change to it replaces the object.
            ForcesReplacement => forces_replacement (key forces_replacement),
            /// No update changes it, whatever else changes.
            Stable => stable,
            /// Any update may change it, so it is unknown in the plan of one.
            Volatile => volatile,
            /// An update that replaces the object keeps this secret if the request leaves it out.
            KeptIfOmitted => kept_if_omitted (key kept_if_omitted),
            /// Its value is a secret, and is hidden in plans, errors and logs.
            Sensitive => sensitive (key sensitive),
            /// `NAME_wo` may stand in for it, and `NAME_wo_version` says when to send that.
            HasTwins,
            /// It is in the configuration alone.
            WriteOnly,
            /// It is in the configuration and in state, and the API knows nothing of it.
            Local,
            /// Users are told that it is deprecated.
            Deprecated => deprecated (key deprecated),
        }
    };
}
