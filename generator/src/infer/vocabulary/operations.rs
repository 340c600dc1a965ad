//! Words in the paths and summaries of operations.

use crate::base::words::Words;

// What an operation says that it does

pub const CREATES: Words = Words(&[
    "create", "add", "upsert", "assign", "attach", "grant", "register", "new", "insert",
]);
pub const CHANGES: Words = Words(&["update", "edit", "modify", "change", "rename"]);
pub const REPLACES: Words = Words(&["replace", "overwrite"]);
pub const EVERY: Words = Words(&["all", "every"]);
pub const UPSERT: Words = Words(&["upsert"]);
/// What gives an object new contents, or makes another from it.
pub const WIPES: Words = Words(&[
    "rebuild",
    "restore",
    "reinstall",
    "reimage",
    "reset",
    "clone",
    "copy",
    "fork",
    "duplicate",
    "generate",
]);
/// What moves a property to a value that the call does not take.
pub const SHIFTS: Words = Words(&["upgrade", "downgrade", "enable", "disable", "toggle"]);
pub const SETS: Words = Words(&["set", "configure"]);
/// What a write says that both makes an object and changes it.
pub const WRITES: Words = Words(&["write", "save", "store", "put", "upsert"]);
/// What can be done to an object only once.
pub const STARTS: Words = Words(&[
    "enable", "mount", "install", "import", "upload", "issue", "generate",
]);
pub const SEARCHES: Words = Words(&["search", "query", "retrieve", "lookup"]);
/// What ends work before it is done.
pub const CALLS_OFF: Words = Words(&["cancel", "abort", "stop"]);
pub const QUERY: Words = Words(&["query"]);
/// The last word of the path of a POST that gives a list.
pub const LISTING: Words = Words(&["search", "filter", "list", "find", "lookup", "query"]);
/// What such a POST says that it does. A query may well write, as one in SQL does.
pub const READS: Words = Words(&[
    "search", "list", "find", "lookup", "get", "read", "retrieve", "fetch",
]);

// Words in paths

pub const CREATE_VERB: Words = Words(&["create", "new", "add"]);
pub const UPDATE_VERB: Words = Words(&["update", "edit"]);
pub const DELETE_VERB: Words = Words(&["delete", "destroy"]);
pub const READ_VERB: Words = Words(&["search", "query", "list", "count", "lookup", "preview"]);
/// Besides the verbs above, what starts or ends the name of a remote procedure.
pub const MODIFY_VERB: Words = Words(&["modify", "patch"]);
pub const REMOVE_VERB: Words = Words(&["remove"]);
pub const GET_VERB: Words = Words(&["get", "describe", "read", "retrieve", "fetch", "show"]);
pub const LIST_VERB: Words = Words(&["list"]);
/// What may follow the noun in the name of a procedure that reads one object.
pub const DETAILS: Words = Words(&["info", "detail", "details"]);
/// What belongs in no name.
pub const FILLER: Words = Words(&["create", "new", "add", "get", "api", "apis", "rest"]);
/// A noun that says nothing until some word comes before it.
pub const VAGUE_NOUN: Words = Words(&[
    "resource",
    "item",
    "entry",
    "object",
    "value",
    "data",
    "type",
    "config",
    "configuration",
    "setting",
    "option",
    "rule",
    "policy",
    "key",
    "check",
    "endpoint",
    "attachment",
    "binding",
    "mapping",
    "assignment",
    "association",
    "link",
    "protection",
    "trigger",
    "action",
    "schema",
    "provider",
    "destination",
    "target",
    "source",
    "update",
    "version",
    "status",
    "default",
    "metadata",
    "property",
    "credential",
    "execution",
    "run",
    "channel",
    "connection",
    "stream",
    "alert",
    "override",
    "field",
    "definition",
    "instance",
    "cluster",
    "request",
    "template",
    "device",
]);
/// A noun that means one thing by itself, and another inside a parent.
pub const PART: Words = Words(&[
    "user",
    "group",
    "role",
    "token",
    "secret",
    "variable",
    "comment",
    "note",
    "label",
    "tag",
    "topic",
    "pool",
    "replica",
    "db",
    "route",
    "router",
    "service",
    "subscription",
    "event",
    "session",
    "invite",
    "invitation",
    "grant",
    "claim",
    "scope",
    "review",
    "reaction",
    "post",
    "page",
    "document",
    "image",
    "file",
    "asset",
    "port",
    "listener",
    "peering",
    "rotation",
    "integration",
    "certificate",
    "domain",
    "snapshot",
    "backup",
    "schedule",
    "alias",
    "acl",
    "ban",
    "log",
    "message",
    "profile",
    "revision",
    "factor",
    "registration",
    "interface",
    "node",
    "address",
    "assignee",
    "part",
    "step",
    "condition",
    "filter",
    "export",
    "line",
]);
/// A noun that always needs to say whose it is.
pub const BELONGING: Words = Words(&[
    "member",
    "membership",
    "collaborator",
    "owner",
    "participant",
    "subscriber",
    "permission",
    "hook",
    "webhook",
    "record",
    "setting",
    "config",
    "configuration",
]);
/// A parent that holds objects of every kind.
pub const SCOPE: Words = Words(&[
    "org",
    "organization",
    "organisation",
    "account",
    "project",
    "tenant",
    "workspace",
    "namespace",
    "subscription",
    "region",
    "location",
    "zone",
]);
/// A part of a path that says who may call it, and not what it is about.
pub const AUDIENCE: Words = Words(&[
    "admin",
    "system",
    "core",
    "public",
    "private",
    "internal",
    "experimental",
    "alpha",
    "beta",
    "me",
    "management",
]);
/// What passes a request on, or runs it.
pub const REMOTE_CALL: Words = Words(&[
    "rpc",
    "proxy",
    "exec",
    "execute",
    "invoke",
    "forward",
    "passthrough",
    "relay",
]);
/// A part of a path below which each word is a function.
pub const PROCEDURES: Words = Words(&["rpc"]);
/// The last word of a path that lists what has happened.
pub const ACTIVITY: Words = Words(&[
    "action",
    "event",
    "log",
    "audit",
    "activity",
    "history",
    "timeline",
    "delivery",
    "attempt",
    "execution",
    "invocation",
    "count",
    "summary",
    "report",
    "progress",
    "diff",
    "preview",
    "ping",
    "audit_log",
    "invoice",
    "transaction",
    "notification",
    "login",
    "logout",
    "trace",
    "job",
    "operation",
    "run",
]);
/// Besides a secret, what a client needs to connect.
pub const ACCESS: Words = Words(&[
    "ca",
    "cert",
    "certificate",
    "ssl",
    "public_key",
    "connection",
    "connection_info",
    "endpoint",
]);
/// A word anywhere in a path that measures or searches.
pub const MEASURES: Words = Words(&[
    "metrics",
    "stats",
    "statistics",
    "analytics",
    "insights",
    "usage",
    "traffic",
    "timeseries",
    "search",
    "autocomplete",
    "watch",
]);
pub const ACTIONS: Words = Words(&["action", "actions"]);
pub const SIGN_IN: Words = Words(&["sign_in", "log_in", "log_on", "authenticate"]);
pub const SIGN_OUT: Words = Words(&["sign_out", "log_out", "log_off", "revoke"]);
/// Not `refresh`, which gives a new value where Terraform can only keep the old.
pub const RENEW: Words = Words(&["renew", "extend", "keep_alive", "heartbeat"]);
pub const CREDENTIAL: Words = Words(&[
    "token",
    "access_token",
    "session",
    "credential",
    "lease",
    "key",
    "api_key",
]);
pub const LIFETIME: Words = Words(&[
    "expires_in",
    "lease_duration",
    "ttl",
    "expires_at",
    "expire_time",
    "expiration",
    "expiry",
    "expires",
]);
