//! Words for the calls that change an object or attach it.

use crate::base::words::Words;

// Changing a field in place

/// Segments of a path that only say that an action follows.
pub const ACTION_PATH: Words = Words(&["action", "actions", "lifecycle", "commands"]);
/// The property that says which action is meant.
pub const ACTION_KIND: Words = Words(&[
    "type",
    "action",
    "action_type",
    "operation",
    "command",
    "kind",
]);
/// What holds an action's arguments.
pub const ARGUMENTS: Words = Words(&["params", "arguments", "args", "data", "attributes"]);
pub const ALTERS: Words = Words(&[
    "change",
    "set",
    "update",
    "modify",
    "edit",
    "configure",
    "reconfigure",
    "retype",
]);
pub const RENEWS_SECRET: Words = Words(&["reset", "rotate"]);
pub const RENAMES: Words = Words(&["rename"]);
pub const RESIZES: Words = Words(&["resize", "rescale", "scale", "extend", "expand", "grow"]);
pub const UPGRADES: Words = Words(&["upgrade"]);
pub const MOVES: Words = Words(&["migrate", "move", "relocate"]);
pub const ASSIGNS: Words = Words(&["assign", "reassign"]);
pub const UNASSIGNS: Words = Words(&["unassign"]);
pub const ATTACHES: Words = Words(&["attach"]);
pub const DETACHES: Words = Words(&["detach"]);
pub const TOGGLES: Words = Words(&["toggle"]);
/// In a call for one field, the property that holds the new value.
pub const THE_VALUE: Words = Words(&["value", "new_value", "to"]);
pub const ADDS: Words = Words(&["add", "added", "addition", "append"]);
pub const REMOVES: Words = Words(&["remove", "removed", "removal", "delete", "deleted"]);
/// How a description says that a list is merged into the one that the server holds.
pub const MERGES: Words = Words(&["merge", "merged", "upsert", "upserted"]);
pub const NULL: Words = Words(&["null"]);
/// What the elements of such a list are told apart by.
pub const MERGE_KEY: Words = Words(&["name", "key"]);
/// How a description speaks of an update.
pub const UPDATING: Words = Words(&[
    "update",
    "updated",
    "updating",
    "change",
    "changed",
    "changing",
    "modify",
    "modified",
    "modifying",
    "edit",
    "edited",
    "editing",
    "replace",
    "replaced",
    "replacing",
]);
/// A call that adds to a value, and does not set it.
pub const ADDS_OR_REMOVES: Words = Words(&["add", "append", "remove", "delete", "create", "bulk"]);
/// Besides `WIPES`, what discards something or only pretends.
pub const NO_MERE_CHANGE: Words = Words(&[
    "recreate",
    "reprovision",
    "revert",
    "rollback",
    "wipe",
    "erase",
    "purge",
    "regenerate",
    "rotate",
    "import",
    "preview",
    "validate",
    "check",
    "test",
    "estimate",
    "simulate",
]);
/// The name of an object's settings, or of the path that takes them.
pub const SETTINGS: Words = Words(&["config", "configuration", "setting", "option", "tune"]);
/// What comes before a field's name to say that this is its next value.
pub const NEW: Words = Words(&["new", "target", "desired"]);
/// What people call an object by.
pub const CALLED_BY: Words = Words(&["name", "label", "title", "slug", "hostname"]);
/// Where an object is.
pub const LOCATION: Words = Words(&[
    "region",
    "zone",
    "location",
    "datacenter",
    "project",
    "organization",
    "account",
    "namespace",
    "tenant",
    "folder",
    "parent",
]);
pub const SIZE: Words = Words(&["size", "capacity", "count", "replica", "flavor", "plan"]);
pub const VERSION_OR_TIER: Words = Words(&["version", "plan", "tier", "level"]);
/// The end of an extension that lists a property's values.
pub const CHOICES: Words = Words(&["enum", "values"]);
pub const IS: Words = Words(&["is", "has"]);
pub const STATE: Words = Words(&["status", "state"]);

/// Two opposite verbs, and what an object is after each.
pub struct Switch {
    pub on: Words,
    pub off: Words,
    pub is_on: Words,
    pub is_off: Words,
}

type Terms = &'static [&'static str];

const fn switch(on: Terms, off: Terms, is_on: Terms, is_off: Terms) -> Switch {
    Switch {
        on: Words(on),
        off: Words(off),
        is_on: Words(is_on),
        is_off: Words(is_off),
    }
}

pub const WORKING: Terms = &["enabled", "active", "activated"];
const IDLE: Terms = &["disabled", "inactive", "deactivated"];

/// A verb that puts an object out of use, and what the object is then.
pub struct Shutdown {
    pub verb: Words,
    pub state: Words,
}

pub const SHUTDOWNS: &[Shutdown] = &[
    Shutdown {
        verb: Words(&["deactivate"]),
        state: Words(&["inactive", "deactivated", "deprovisioned"]),
    },
    Shutdown {
        verb: Words(&["disable"]),
        state: Words(&["disabled"]),
    },
];
/// What makes the next verb a task for the reader.
pub const OBLIGES: Words = Words(&["must", "should", "first"]);
/// What makes a sentence state a precondition.
pub const PRECONDITION: Words = Words(&["only", "must", "before", "first", "unless"]);
/// What stands between a subject and what is said of it.
pub const AUXILIARY: Words = Words(&[
    "is", "are", "be", "been", "has", "have", "must", "should", "needs", "to", "first",
]);
pub const PRONOUN: Words = Words(&["it", "they", "that", "which"]);

pub const SWITCHES: &[Switch] = &[
    switch(&["enable"], &["disable"], WORKING, IDLE),
    switch(&["activate"], &["deactivate"], WORKING, IDLE),
    switch(&["pause"], &["unpause", "resume"], &["paused"], WORKING),
    switch(
        &["suspend"],
        &["unsuspend", "resume"],
        &["suspended"],
        WORKING,
    ),
    switch(&["lock"], &["unlock"], &["locked"], &["unlocked"]),
    switch(&["block"], &["unblock"], &["blocked"], &["unblocked"]),
    switch(&["archive"], &["unarchive"], &["archived"], &["unarchived"]),
    switch(
        &["publish"],
        &["unpublish"],
        &["published"],
        &["unpublished"],
    ),
    switch(
        &["protect"],
        &["unprotect"],
        &["protected"],
        &["unprotected"],
    ),
    switch(&["mute"], &["unmute"], &["muted"], &["unmuted"]),
    switch(&["pin"], &["unpin"], &["pinned"], &["unpinned"]),
    switch(&["start"], &["stop"], &["started", "running"], &[]),
    switch(&["add"], &["remove"], &["enabled"], &["disabled"]),
];

// Attachments

/// A verb that puts one object in another's care, those that undo it, and what it results in.
pub struct Joining {
    pub verb: &'static str,
    pub opposites: Terms,
    pub result: &'static str,
}

const fn joining(verb: &'static str, opposites: Terms, result: &'static str) -> Joining {
    Joining {
        verb,
        opposites,
        result,
    }
}

pub const JOINING: &[Joining] = &[
    joining("attach", &["detach"], "attachment"),
    joining("assign", &["unassign", "deassign"], "assignment"),
    joining("associate", &["disassociate", "dissociate"], "association"),
    joining("link", &["unlink"], "link"),
    joining("bind", &["unbind"], "binding"),
    joining("connect", &["disconnect"], "connection"),
    joining("mount", &["unmount"], "mount"),
    joining("grant", &["revoke"], "grant"),
    joining("add", &["remove"], "member"),
];
/// What stands between such a verb and its object.
pub const DIRECTION: Words = Words(&["to", "from"]);
/// A row that is about someone's belonging to something.
pub const MEMBERSHIP: Words = Words(&["member", "membership"]);
/// What says which sort of object an id is of.
pub const SORT_OF_OBJECT: Words = Words(&["type", "kind"]);
