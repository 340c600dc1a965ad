//! The English words by which the probe keeps its experiments harmless.

use crate::base::words::Words;

/// What tells one object from another for people, and so should be recognisable.
pub const NAMING: Words = Words(&[
    "name", "slug", "title", "username", "login", "key", "label", "handle", "email",
]);
/// What names somebody or something else, even without `id` after it.
pub const RELATION: Words = Words(&[
    "parent",
    "owner",
    "user",
    "group",
    "team",
    "member",
    "assignee",
    "reviewer",
    "author",
    "account",
    "org",
    "organization",
    "project",
    "tenant",
    "customer",
    "manager",
    "collaborator",
    "recipient",
    "source",
    "target",
]);
/// What could grant access, show the object to others, cost money or keep it from being deleted.
pub const RISKY: Words = Words(&[
    "admin",
    "superuser",
    "staff",
    "root",
    "owner",
    "public",
    "private",
    "visibility",
    "publish",
    "published",
    "archived",
    "lock",
    "locked",
    "protect",
    "protected",
    "protection",
    "immutable",
    "finalizer",
    "force",
    "default",
    "primary",
    "notify",
    "send",
    "invite",
    "plan",
    "billing",
    "retention",
    "hold",
]);
/// In an error's body, what repeats the request or points to a manual.
pub const ASIDE_IN_ERROR: Words = Words(&[
    "input",
    "url",
    "documentation_url",
    "type",
    "instance",
    "path",
]);
/// How a refusal says that some arguments are alternatives.
pub const CONFLICT: Words = Words(&["together", "both", "either", "exclusive", "conflict"]);
/// What starts or ends the name of a switch for a whole feature.
pub const GATE: Words = Words(&["has", "enable", "enabled", "use", "uses"]);
/// What a deleted object that can still be read says of itself.
pub const TOMBSTONE: Words = Words(&["deleted", "removed", "destroyed", "terminated", "archived"]);
pub const MASK: [&str; 4] = ["***", "•••", "xxxx", "redacted"];
/// How a server that fails says that the object is missing.
pub const MISSING: [&str; 3] = ["not found", "not exist", "no such"];
