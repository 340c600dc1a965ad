//! Words for what identifies an object, and for what the server sets.

use crate::base::words::{Words, last_word};

// What identifies an object

/// A key that the server assigns.
pub const ID: Words = Words(&["id", "uuid", "pk", "uid", "sid", "guid"]);
/// Further identifiers that never change, but that no URL takes.
pub const GLOBAL_ID: Words = Words(&["arn", "urn", "node_id"]);
/// A key that people choose.
pub const NAME: Words = Words(&["slug", "key", "name", "username", "login", "code", "handle"]);
/// The name of a person's account.
pub const LOGIN: Words = Words(&["username", "login"]);
pub const USER: Words = Words(&["user", "username"]);
/// What may stand before a type's name to say which part the object plays, as in `parent_team_id`.
pub const REFERENCE_ROLE: Words = Words(&[
    "parent",
    "child",
    "root",
    "owner",
    "owning",
    "lead",
    "admin",
    "manager",
    "member",
    "author",
    "creator",
    "assignee",
    "assigned",
    "reviewer",
    "approver",
    "default",
    "primary",
    "secondary",
    "main",
    "backup",
    "fallback",
    "source",
    "src",
    "from",
    "target",
    "destination",
    "dest",
    "dst",
    "to",
    "base",
    "template",
    "next",
    "previous",
    "current",
    "active",
    "peer",
    "linked",
    "related",
    "associated",
    "attached",
    "allowed",
    "blocked",
    "included",
    "excluded",
    "selected",
    "required",
]);
/// A key that counts objects within their parent.
pub const NUMBER: Words = Words(&["number", "index", "num"]);
/// A parameter's name that says nothing without its collection's.
pub const BARE_KEY: Words = Words(&["id", "uuid", "pk", "sid", "name", "key", "slug", "number"]);
/// In a path, what may say which key follows.
pub const KIND_OF_KEY: Words = Words(&["id", "uuid", "name", "slug"]);
/// Besides a name, a key that only a client could choose.
pub const CHOSEN_KEY: Words = Words(&["path", "label", "alias"]);
/// An address on a network; and the formats that say so.
pub const IP_ADDRESS: Words = Words(&["ip", "ip_address", "address", "ipv4", "ipv6"]);
/// The same, for mail.
pub const EMAIL_ADDRESS: Words = Words(&["email", "email_address", "address", "mail"]);
/// In a description, a parameter that takes either.
pub const EITHER_KEY: Words = Words(&["name_or_id", "id_or_name"]);
/// What may stand before the subject of a description, and says nothing.
pub const ARTICLE: Words = Words(&["the", "a", "an", "s", "its", "unique", "full"]);
/// What ends the subject of a description.
pub const AFTER_SUBJECT: Words = Words(&[
    "of", "for", "that", "which", "to", "in", "as", "used", "by", "assigned",
]);
/// The part that an object is known by.
pub const MAIN: Words = Words(&["primary", "main"]);
/// What stands for an object that another refers to.
pub const REFERENCE: Words = Words(&[
    "id", "uuid", "value", "key", "slug", "name", "login", "username", "code",
]);
/// The end of the name of a schema that only stands for another object.
pub const REFERS: Words = Words(&["reference", "ref"]);
/// The property that says what an object is.
pub const KIND_OF_OBJECT: Words = Words(&["type", "kind"]);
/// The boolean in an object that stands for a switch.
pub const SWITCHED_ON: Words = Words(&[
    "enabled",
    "enable",
    "is_enabled",
    "isEnabled",
    "active",
    "on",
]);
/// What stands for a parent in a URL, if its id does not.
pub const PARENT_NAME: Words = Words(&["slug", "username", "login", "name", "key"]);
/// Ordinary words that only look like an id run together with its noun, as `userid` is.
pub const NOT_AN_ID: Words = Words(&[
    "valid", "invalid", "paid", "grid", "hybrid", "android", "raid", "bid", "void", "solid",
]);
/// Objects that hold a resource's own facts, not those of something it refers to.
pub const HOLDER: Words = Words(&[
    "metadata",
    "meta",
    "sys",
    "attributes",
    "properties",
    "info",
    "identity",
]);

/// Further words for an object that is a part of the resource itself, as in `spec` or `update_info`.
pub const OWN_PART: Words = Words(&[
    "spec",
    "specification",
    "config",
    "configuration",
    "settings",
    "options",
    "details",
    "definition",
    "params",
    "parameters",
    "data",
    "fields",
    "values",
    "input",
    "payload",
    "body",
    "request",
    "result",
    "item",
    "resource",
    "create",
    "update",
    "updates",
    "changes",
    "patch",
    "new",
    "desired",
]);
/// In a description, what says that responses no longer give a property's value.
pub const ALWAYS_EMPTY: Words = Words(&[
    "always_null",
    "always_be_null",
    "always_none",
    "always_be_none",
    "always_empty",
    "always_be_empty",
    "no_longer_populated",
    "no_longer_returned",
]);

// What the server sets

pub const CREATED: Words = Words(&["created", "inserted"]);
pub const CREATION: Words = Words(&["creation", "create"]);
pub const TIME: Words = Words(&["time", "timestamp", "date"]);
pub const ASSIGNED: Words = Words(&["id", "updated_at"]);
/// A whole sentence that says so.
pub const OUTPUT_ONLY: Words = Words(&["read_only", "output_only"]);
/// A whole sentence that says that no response has the value.
pub const INPUT_ONLY: Words = Words(&["input_only"]);
/// A whole sentence that says that only a create can set the value.
pub const IMMUTABLE: Words = Words(&["immutable"]);
/// The property that may hold an object's whole path.
pub const RESOURCE_NAME: Words = Words(&["name", "path"]);
/// What its description calls it then.
pub const CALLED_RESOURCE_NAME: Words = Words(&["resource_name", "resource_path"]);
/// A revision that cannot be anything else.
pub const ENTITY_TAG: Words = Words(&["etag", "conflict_token"]);
/// What the description of a revision says, and that of a software's version does not.
pub const LOCKING: Words = Words(&[
    "match",
    "optimistic",
    "concurrency",
    "concurrent",
    "conflict",
    "stale",
]);
/// What shows that an update is based on the server's last answer.
pub const REVISION: Words = Words(&["version", "etag", "revision", "fingerprint"]);
/// A name that says only that this is the object's payload.
pub const PAYLOAD: Words = Words(&["value", "data", "content", "contents", "text"]);

/// Whether a name's last word is an id, alone or run together with its noun.
pub fn ends_in_id(name: &str) -> bool {
    let word = last_word(name);
    ID.is(word) || word.ends_with("id") && !NOT_AN_ID.is(word)
}

pub fn is_creation_time(name: &str) -> bool {
    let has = |words: &Words| name.split('_').any(|word| words.is(word));
    has(&CREATED) || has(&CREATION) && has(&TIME)
}

/// Whether the server sets it, even where a schema for both directions requires it.
pub fn is_assigned(name: &str) -> bool {
    ASSIGNED.is(name) || is_creation_time(name)
}
