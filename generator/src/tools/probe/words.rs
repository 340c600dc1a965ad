//! The English words that the probe goes by.
//!
//! A list that permits something is short on purpose: a word that it lacks costs an experiment, and
//! nobody's object. The lists that forbid only narrow what those permit.

use crate::base::names::{singular, snake_text};
use crate::base::words::Words;

/// The words of a text, in lower case.
pub fn words_of(text: &str) -> Vec<String> {
    let text = snake_text(text);
    let words = text.split('_').filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

/// Whether a text of any length has one of the terms, or its plural.
pub fn tells(text: &str, terms: &Words) -> bool {
    let words = words_of(text);
    let joined = format!("_{}_", words.join("_"));
    terms
        .iter()
        .any(|term| joined.contains(&format!("_{term}_")))
        || words.iter().any(|word| terms.is(&singular(word)))
}

// Names of arguments

/// What tells one object from another for people.
pub const NAMING: Words = Words(&[
    "name", "slug", "title", "username", "login", "key", "label", "handle", "email", "alias",
]);
/// Text that only describes its object.
pub const DESCRIPTIVE: Words = Words(&[
    "description",
    "note",
    "comment",
    "summary",
    "remark",
    "memo",
    "title",
    "label",
    "tag",
    "annotation",
    "display_name",
    "full_name",
    "greeting",
    "motto",
    "banner",
    "slogan",
]);
/// What may take another value on an empty object, with no effect on cost, access or other objects.
pub const HARMLESS_SUBJECT: Words = Words(&[
    "color",
    "colour",
    "icon",
    "emoji",
    "theme",
    "style",
    "layout",
    "language",
    "locale",
    "timezone",
    "time_zone",
    "format",
    "sort",
    "region",
    "location",
    "due",
    "due_on",
    "due_at",
    "due_date",
]);
/// What starts the name of a boolean that may be switched off.
pub const FEATURE: Words = Words(&["allow", "allows", "show", "display", "can"]);
/// What starts or ends the name of a boolean on which other arguments may depend.
pub const GATE: Words = Words(&["has", "enable", "enabled", "use", "uses"]);
/// Booleans for which true is the least value.
pub const RESTRICTING: Words = Words(&[
    "private",
    "disabled",
    "paused",
    "suspended",
    "hidden",
    "draft",
    "restricted",
    "internal",
    "readonly",
    "sandbox",
    "test",
]);
/// What starts the name of a boolean that switches off what the rest of its name says.
pub const SUPPRESSING: Words = Words(&["skip", "suppress", "no", "disable", "mute"]);
/// Booleans about telling people.
pub const MESSAGE: Words = Words(&[
    "notify",
    "notification",
    "send",
    "invite",
    "invitation",
    "email",
]);
/// Booleans that put an object to work.
pub const LIVE: Words = Words(&[
    "active",
    "is_active",
    "enabled",
    "is_enabled",
    "activate",
    "publish",
    "published",
]);
/// How a description says that a boolean acts on other objects or on people.
pub const REACHES_OTHERS: Words = Words(&[
    "other",
    "deactivate",
    "demote",
    "email",
    "notify",
    "notification",
]);
/// How a description gives true as the default.
pub const ON_BY_DEFAULT: Words = Words(&[
    "defaults_to_true",
    "default_true",
    "default_is_true",
    "default_value_is_true",
    "true_by_default",
    "enabled_by_default",
    "on_by_default",
]);
/// Booleans that a create switches off if the document says that they are on by default.
pub const ASSERTIVE: Words = Words(&[
    "default",
    "primary",
    "public",
    "protection",
    "protected",
    "locked",
    "renew",
]);
/// What shows that an integer is an amount, and not another object's id.
pub const QUANTITY: Words = Words(&[
    "count",
    "size",
    "limit",
    "max",
    "min",
    "maximum",
    "minimum",
    "num",
    "quantity",
    "amount",
    "total",
    "length",
    "width",
    "height",
    "depth",
    "weight",
    "priority",
    "port",
    "replica",
    "retry",
    "attempt",
    "threshold",
    "percent",
    "percentage",
    "rate",
    "capacity",
    "quota",
    "age",
    "year",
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
/// Arguments that decide what an object costs, who can reach it, or whether it can be deleted.
pub const COST_OR_ACCESS: Words = Words(&[
    "plan",
    "tier",
    "sku",
    "edition",
    "size",
    "flavor",
    "class",
    "instance",
    "machine",
    "billing",
    "term",
    "subscription",
    "access",
    "visibility",
    "audience",
    "role",
    "permission",
    "privilege",
    "scope",
    "protection",
    "retention",
    "schedule",
    "cron",
]);
/// How a description says that an argument decides cost or access.
pub const PRICE_OR_GRANT: Words = Words(&[
    "price",
    "pricing",
    "cost",
    "charge",
    "charged",
    "billed",
    "billing",
    "fee",
    "access",
    "grant",
    "granted",
    "permission",
    "privilege",
]);
/// How a name or a description says that a value removes or displaces something.
pub const DESTRUCTIVE: Words = Words(&[
    "retention",
    "retain",
    "retained",
    "keep",
    "kept",
    "older",
    "delete",
    "deleted",
    "deletion",
    "remove",
    "removed",
    "purge",
    "purged",
    "prune",
    "pruned",
    "erase",
    "erased",
    "destroyed",
    "cleanup",
    "evict",
    "evicted",
    "overwrite",
    "overwritten",
    "replaced",
    "move",
    "moved",
]);
/// How a description says that a default comes from somewhere else.
pub const INHERITS: Words = Words(&["inherit", "inherited"]);
pub const LACKING: Words = Words(&["default", "omitted", "unset", "fallback", "otherwise"]);
pub const ABOVE: Words = Words(&[
    "account",
    "organization",
    "organisation",
    "org",
    "tenant",
    "workspace",
    "project",
    "team",
    "parent",
    "your",
]);
pub const SPENDING: Words = Words(&["spend", "spending", "budget", "credit", "balance"]);
/// The choices of an enum that cost least and grant least.
pub const LEAST_CHOICE: Words = Words(&[
    "none",
    "free",
    "trial",
    "dev",
    "development",
    "basic",
    "starter",
    "bronze",
    "nano",
    "micro",
    "tiny",
    "small",
    "low",
    "private",
    "read",
    "readonly",
    "viewer",
    "reader",
    "guest",
    "off",
    "disabled",
    "inactive",
    "draft",
    "monthly",
]);
/// The choices that the probe never makes by itself.
pub const GREAT_CHOICE: Words = Words(&[
    "admin",
    "administrator",
    "owner",
    "root",
    "superuser",
    "write",
    "all",
    "any",
    "everyone",
    "anonymous",
    "public",
    "global",
    "enterprise",
    "premium",
    "pro",
    "business",
    "gold",
    "platinum",
    "dedicated",
    "gpu",
    "large",
    "xlarge",
    "unlimited",
    "production",
    "prod",
    "default",
    "primary",
    "locked",
    "protected",
    "yearly",
    "annual",
]);
/// An argument that lets a create change an object which exists.
pub const OVERWRITING: Words = Words(&["overwrite", "replace", "force", "upsert", "update"]);
/// An argument that must differ in every write.
pub const REQUEST_KEY: Words = Words(&[
    "request_id",
    "idempotency_key",
    "idempotency_token",
    "client_token",
]);

// Names of operations

/// A delete that keeps the object, or the place where it is kept.
pub const ARCHIVE: Words = Words(&["archive", "archived", "trash", "trashed", "soft", "recycle"]);
/// A call that removes what such a delete has kept.
pub const PURGE: Words = Words(&["purge", "permanent", "permanently", "deleted"]);
/// How a description says that a change takes effect some time after its request.
pub const LATER: Words = Words(&[
    "maintenance",
    "window",
    "deferred",
    "scheduled",
    "pending",
    "eventually",
    "asynchronously",
    "reboot",
    "restart",
    "next",
]);

/// A create that takes something from where it is.
pub const TAKES: Words = Words(&["move", "transfer", "reassign", "assign", "migrate", "claim"]);

// Responses

/// What ends the name of a property in any API.
pub const USUAL_ENDING: Words = Words(&[
    "id", "uuid", "at", "by", "on", "url", "uri", "name", "type", "kind", "key", "count", "size",
    "time", "date", "status", "state", "version", "token", "created", "updated", "enabled",
]);
/// The words of an error that give no cause and no condition.
pub const NEUTRAL: Words = Words(&[
    "a",
    "an",
    "the",
    "this",
    "that",
    "it",
    "its",
    "of",
    "with",
    "is",
    "are",
    "was",
    "be",
    "been",
    "has",
    "does",
    "do",
    "can",
    "could",
    "may",
    "not",
    "field",
    "property",
    "attribute",
    "parameter",
    "argument",
    "value",
    "resource",
    "object",
    "name",
    "id",
    "same",
    "existing",
    "once",
    "set",
    "created",
    "creation",
    "error",
    "detail",
    "message",
    "invalid",
    "bad",
    "request",
    "validation",
    "failed",
    "unprocessable",
    "entity",
    "conflict",
    "body",
    "loc",
    "spec",
    "change",
    "update",
]);
/// How an error offers more than one cause.
pub const OTHER_CAUSE: Words = Words(&[
    "or",
    "either",
    "may",
    "might",
    "maybe",
    "perhaps",
    "possibly",
    "if",
    "unless",
    "you",
    "access",
    "accessible",
    "visible",
    "yet",
]);
/// What ends "No shelf at".
pub const AFTER_DENIAL: Words = Words(&["at", "with", "named", "for", "found", "exists"]);
/// What an object that can still be read says of itself once it is deleted for good.
pub const ERASED: Words = Words(&["deleted", "removed", "destroyed", "terminated", "purged"]);
/// In an error's body, what repeats the request or points to a manual.
pub const ASIDE_IN_ERROR: Words = Words(&[
    "input",
    "url",
    "documentation_url",
    "type",
    "instance",
    "path",
]);
/// How a refusal says that some arguments cannot be sent together.
pub const ALTERNATIVES: Words = Words(&["together", "both", "either", "exclusive", "conflict"]);
/// How a refusal says that it is about who asks, when, or how much.
pub const CIRCUMSTANCE: &[&str] = &[
    "permission",
    "permitted to",
    "forbidden",
    "unauthorized",
    "not authorized",
    "denied",
    "credentials",
    "sign in",
    "log in",
    "quota",
    "limit exceeded",
    "limit reached",
    "too many",
    "rate limit",
    "paid",
    "payment",
    "billing",
    "upgrade",
    "license",
    "licence",
    "subscription",
    "your plan",
    "current plan",
    "free plan",
    "trial",
    "support",
    "busy",
    "later",
    "try again",
    "temporarily",
    "maintenance",
    "in progress",
    "unavailable",
    "locked",
    "while",
    "until",
    "currently",
    "right now",
    "not yet",
    "at this time",
    "per day",
    "per hour",
];
/// How a refusal says that a name is taken.
pub const DUPLICATE: &[&str] = &[
    "already exists",
    "already exist",
    "already in use",
    "already taken",
    "already been taken",
    "already used",
    "already registered",
    "is taken",
    "duplicate",
    "must be unique",
];
/// How a refusal says that no update can change a value.
pub const IMMUTABLE: &[&str] = &[
    "immutable",
    "read only",
    "readonly",
    "create only",
    "not updatable",
    "not editable",
    "not modifiable",
    "cannot be changed",
    "cannot be modified",
    "cannot be updated",
    "can t be changed",
    "can not be changed",
    "may not be changed",
    "cannot change",
    "cannot modify",
    "cannot update",
    "after creation",
];
/// How an error says that the object does not exist.
pub const MISSING: &[&str] = &[
    "not found",
    "not exist",
    "no such",
    "no longer exists",
    "could not find",
    "cannot find",
    "unable to find",
    "was deleted",
    "has been deleted",
];
/// How a refusal says that the object was stored all the same.
pub const STORED: &[&str] = &["saved", "stored", "created"];
