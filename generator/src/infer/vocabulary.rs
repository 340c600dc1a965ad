//! Every English word that a rule looks for, by meaning. Where rules take the first match, the
//! order is that of preference.

use tfsmith_runtime::secret_names::{self, Secrecy, secrecy};
use tfsmith_runtime::status_words;

use crate::base::words::Words;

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

// Secrets

// The names themselves are in the runtime, which needs them too.
pub const SECRET: Words = Words(secret_names::CERTAIN);
pub const UNMISTAKABLE_SECRET: Words = Words(secret_names::UNMISTAKABLE);
pub const CARRIER: Words = Words(secret_names::FORMS);
pub const KEY: Words = Words(&["key"]);
/// In a token, the half that gives access.
pub const SECRET_ID: Words = Words(&["secret_id"]);
pub const TOKEN: Words = Words(&["token"]);
/// A secret if only a create's response shows it.
pub const SHOWN_ONCE: Words = Words(&["key", "value", "code", "plaintext"]);
/// The end of an extension that marks a secret.
pub const SECRET_MARK: Words = Words(&["sensitive", "secret", "encrypted"]);
pub const ADDRESS: Words = Words(&["uri", "url", "string"]);
/// An object that says how to connect.
pub const CONNECTION: Words = Words(&[
    "connection",
    "connection_info",
    "connection_details",
    "connection_pool",
]);
pub const CALLED_CONNECTION: Words =
    Words(&["connection_string", "connection_uri", "uri_for_connecting"]);
/// The end of a name that leaves it to the description to say what the value is.
pub const VAGUE: Words = Words(&[
    "key", "keys", "key_alt", "value", "code", "data", "content", "contents", "pem", "seed",
    "config",
]);
/// In a description's first sentence.
pub const CALLED_SECRET: Words = Words(&[
    "private_key",
    "secret_key",
    "client_key",
    "api_key",
    "integration_key",
    "service_key",
    "as_secret",
    "a_secret",
    "shared_secret",
    "password",
    "kubeconfig",
]);
/// Anywhere in a description.
pub const KEPT_SECRET: Words = Words(&[
    "secret_value",
    "sensitive_value",
    "will_be_encrypted",
    "keep_it_secret",
    "keep_this_secret",
    "kept_secret",
    "shown_once",
    "only_shown_once",
    "shown_only_once",
    "only_returned_once",
    "returned_only_once",
]);
/// Words which show that a description is of where a secret is kept, and not of the secret itself.
pub const POINTER: Words = Words(&[
    "name",
    "id",
    "identifier",
    "path",
    "file",
    "field",
    "label",
    "reference",
    "whether",
    "configuration",
]);
pub const PUBLIC: Words = Words(&["public", "publishable"]);
/// A `key` that is one of these is the public half.
pub const PUBLIC_KIND_OF_KEY: Words = Words(&["public", "ssh", "gpg", "pgp", "deploy"]);
pub const PUBLIC_KEY: Words = Words(&[
    "public_key",
    "public_keys",
    "publishable_key",
    "public_key_pem",
    "authorized_keys",
]);
pub const AMOUNT: Words = Words(&["count", "total", "max", "min", "num", "size", "limit"]);
/// The end of a name whose value is no secret, even if responses never show it.
pub const NOT_SECRET: Words = Words(&[
    "id",
    "ids",
    "name",
    "names",
    "description",
    "title",
    "label",
    "labels",
    "tags",
    "ip",
    "ip_address",
    "host",
    "hostname",
    "port",
    "email",
    "region",
    "zone",
    "type",
    "format",
    "version",
    "date",
    "at",
]);
pub const PASSWORD: Words = Words(&["password"]);
/// What a sign-in gives, besides secrets.
pub const SESSION: Words = Words(&["key", "session", "session_id"]);
pub const REFRESH: Words = Words(&["refresh"]);
/// What goes before a key in `Authorization`, as documents spell it.
pub const KEY_PREFIX: Words = Words(&["Bearer", "Token", "token", "ApiKey", "Api-Key"]);
pub const BEARER: Words = Words(&["bearer"]);

// Envelopes

/// What wraps a payload.
pub const WRAPPER: Words = Words(&[
    "data",
    "result",
    "results",
    "item",
    "items",
    "response",
    "payload",
    "value",
    "records",
    "content",
    "resources",
    "embedded",
]);
/// What says something about the call, beside a payload.
pub const ASIDE: Words = Words(&[
    "meta",
    "metadata",
    "links",
    "success",
    "errors",
    "error",
    "messages",
    "message",
    "status",
    "code",
    "ok",
    "request_id",
    "update_mask",
    "pagination",
    "included",
    "warnings",
    "time",
    "usage",
    "json_api",
    "result_info",
    "timestamp",
]);
/// What says something about a page, beside its items.
pub const ABOUT_A_PAGE: Words = Words(&[
    "total",
    "total_count",
    "count",
    "page",
    "per_page",
    "page_size",
    "next",
    "prev",
    "previous",
    "cursor",
    "limit",
    "offset",
    "more",
    "link",
    "uri",
    "url",
    "start",
    "end",
    "size",
    "token",
    "paging",
    "pagination",
    "paginated",
    "next_page",
    "next_token",
    "next_link",
    "page_count",
    "page_token",
    "total_pages",
    "total_items",
    "has_more",
    "kind",
    "api_version",
    "object",
]);

// Paging

pub const PAGE_NUMBER: Words = Words(&[
    "page",
    "page_number",
    "page_num",
    "page_no",
    "page_index",
    "current_page",
]);
pub const OFFSET: Words = Words(&["offset", "page_offset", "skip", "start_index"]);
/// An offset, or else a filter.
pub const START: Words = Words(&["start", "start_at", "from", "first"]);
/// What closes the range that a start opens.
pub const END_OF_RANGE: Words = Words(&["to", "end", "until", "stop"]);
/// In a description, what makes a start a moment and no offset.
pub const MOMENT: Words = Words(&[
    "time",
    "timestamp",
    "date",
    "datetime",
    "epoch",
    "unix",
    "second",
    "millisecond",
    "period",
    "year",
]);
pub const CURSOR: Words = Words(&[
    "cursor",
    "page_cursor",
    "next_cursor",
    "start_cursor",
    "page_token",
    "next_token",
    "next_page_token",
    "continue",
    "continuation",
    "continuation_token",
    "marker",
    "skip_token",
    "start_key",
    "next",
]);
/// It takes a cursor if the response has one, and otherwise the last item's id.
pub const AFTER_ITEM: Words = Words(&["page_after", "starting_after", "after_id", "since_id"]);
/// The same, or else a filter.
pub const AFTER: Words = Words(&["after"]);
pub const BEFORE_ITEM: Words = Words(&["page_before", "ending_before"]);
pub const PAGE_SIZE: Words = Words(&[
    "limit",
    "per_page",
    "page_size",
    "page_limit",
    "size",
    "max_results",
    "max_items",
    "max",
    "top",
    "take",
    "items_per_page",
]);
pub const PAGE: Words = Words(&["page"]);
pub const NEXT_CURSOR: Words = Words(&[
    "next_cursor",
    "next_page_token",
    "next_token",
    "next_page_cursor",
    "next_marker",
    "continuation_token",
    "continuation",
    "continue",
    "end_cursor",
    "next_page",
    "next",
    "after",
    "cursor",
    "marker",
]);
pub const NEXT_URL: Words = Words(&[
    "next_url",
    "next_link",
    "odata_next_link",
    "next_page_url",
    "next_page_uri",
    "next_page_link",
    "next_href",
    "next",
]);
pub const NEXT: Words = Words(&["next"]);
pub const LINK: Words = Words(&["link"]);
/// Beside "link" in a description, what says that the server makes the cursor.
pub const HANDED_OUT: Words = Words(&["header", "opaque"]);
pub const HREF: Words = Words(&["href"]);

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

// Jobs

/// The name of a schema that describes work.
pub const JOB: Words = Words(&["job", "task", "operation"]);
/// Together, the properties of a long-running operation.
pub const OPERATION_PARTS: Words = Words(&["name", "done", "error"]);
/// What a path or an id may call such work.
pub const WORK: Words = Words(&["job", "task", "operation", "action"]);
pub const JOB_ID: Words = Words(&["id", "uuid", "name"]);
pub const PROGRESS: Words = Words(&["status", "state", "done"]);

// Statuses

pub const STATUS: Words = Words(&[
    "provisioning_state",
    "provisioning_status",
    "lifecycle_state",
    "lifecycle_status",
    "status",
    "state",
    "phase",
    "run_state",
]);
/// What a status may be of, and still be that of the object itself.
pub const LIFE: Words = Words(&[
    "lifecycle",
    "provision",
    "provisioning",
    "deployment",
    "creation",
    "installation",
    "setup",
    "resource",
    "current",
    "operational",
]);
/// Besides [`SERVING`] and [`ACTIVE`], what an object is once the server has done its work.
pub const SETTLED: Words = Words(&[
    "enabled",
    "deployed",
    "installed",
    "synced",
    "connected",
    "ok",
]);
/// The word inside a status that is an object.
pub const STATUS_VALUE: Words = Words(&["value", "code", "name", "current"]);
/// Words in a status that lasts, or that only a person ends, although it may end in "ing".
pub const LASTING: Words = Words(&[
    "running",
    "serving",
    "listening",
    "operating",
    "working",
    "streaming",
    "broadcasting",
    "monitoring",
    "replicating",
    "recording",
    "accepting",
    "receiving",
    "sending",
    "firing",
    "alerting",
    "passing",
    "failing",
    "warning",
    "missing",
    "existing",
    "expiring",
    "ongoing",
    "recurring",
    "upcoming",
    "incoming",
    "outgoing",
    "outstanding",
    "sleeping",
    "idling",
    "hibernating",
    "waiting",
    "awaiting",
    "pending",
    "trialing",
    "testing",
    "staging",
    "billing",
    "onboarding",
    "reviewing",
    "verifying",
    "validating",
    "inviting",
    "approval",
    "acceptance",
    "review",
    "payment",
    "not",
]);
pub const BEING_MADE: Words = Words(status_words::BEING_MADE);
pub const BEING_CHANGED: Words = Words(status_words::BEING_CHANGED);
pub const BEING_DELETED: Words = Words(status_words::BEING_DELETED);
pub const NOT_YET: Words = Words(status_words::NOT_YET);
/// What only a machine becomes, and an order or an invitation does not.
pub const SERVING: Words = Words(&["ready", "available", "running", "online", "provisioned"]);
pub const ACTIVE: Words = Words(&["active", "healthy", "succeeded", "created"]);
pub const FAILED: Words = Words(status_words::FAILED);
pub const ABANDONED: Words = Words(status_words::ABANDONED);
pub const FINISHED: Words = Words(status_words::FINISHED);
/// After a verb in a status, what says that the server is not at work on it.
pub const HALTED: Words = Words(&[
    "paused",
    "blocked",
    "disabled",
    "enabled",
    "required",
    "needed",
    "scheduled",
    "available",
    "stopped",
    "suspended",
    "canceled",
    "cancelled",
]);
pub const DELETED: Words = Words(status_words::DELETED);
pub const TERMINATED: Words = Words(status_words::TERMINATED);
pub const DELETED_FLAG: Words = Words(&["deleted", "is_deleted"]);
pub const DELETED_TIME: Words = Words(&[
    "deleted_at",
    "deleted_on",
    "deleted_time",
    "deleted_date",
    "time_deleted",
    "date_deleted",
    "destroyed_at",
]);

// What descriptions say

pub const TO_COME: Words = Words(&["will", "scheduled", "pending"]);
pub const NEGATION: Words = Words(&["not", "never", "non", "cannot", "t"]);
pub const UNIQUE: Words = Words(&["unique"]);
pub const CHANGING: Words = Words(&["changes", "change", "regenerated"]);
/// What people call an object by.
pub const LABEL: Words = Words(&[
    "name", "slug", "username", "email", "title", "label", "key", "code",
]);
/// What a data source may find an object by.
pub const FOUND_BY: Words = Words(&[
    "name",
    "display_name",
    "label",
    "slug",
    "friendly_name",
    "username",
    "email",
    "title",
    "hostname",
    "alias",
]);
/// The same for a [`PERSON`], whose name need not be unique.
pub const PERSON_FOUND_BY: Words = Words(&["email", "email_address", "username", "login"]);
pub const PERSON: Words = Words(&["user", "member", "person", "contact", "employee"]);
/// A switch in a body that is about the request, and no property of the object.
pub const REHEARSAL: Words = Words(&[
    "validate_only",
    "dry_run",
    "check_only",
    "preview_only",
    "allow_missing",
]);
pub const OWN_NAME: Words = Words(&["name"]);
/// A parameter that takes an id, among other things perhaps.
pub const IDENTIFIER: Words = Words(&["identifier"]);
/// A job that is never an object for people to manage.
pub const MERE_WORK: Words = Words(&["action", "operation"]);

/// With [`OVERWRITES`], what says that a create can meet an object that is already there.
pub const EXISTS: Words = Words(&["exists", "already"]);
pub const EXISTING: Words = Words(&["existing"]);
pub const CONDITIONAL: Words = Words(&["if", "or", "otherwise"]);
pub const OVERWRITES: Words = Words(&[
    "update",
    "updated",
    "overwrite",
    "overwritten",
    "replace",
    "replaced",
    "modified",
    "merged",
]);
pub const RETURNS: Words = Words(&["return", "returned", "reused"]);
/// What says that a request is turned down.
pub const REFUSAL: Words = Words(&[
    "error", "fail", "conflict", "rejected", "refused", "400", "409", "422",
]);
/// With [`CONTENTS`], what says that a call destroys what the object holds.
pub const ERASES: Words = Words(&[
    "erase",
    "erased",
    "wipe",
    "wiped",
    "destroy",
    "destroyed",
    "lose",
    "lost",
    "loss",
    "delete",
    "deleted",
    "discard",
    "discarded",
    "reformat",
    "reformatted",
]);
pub const CONTENTS: Words = Words(&["data", "disk", "file", "content"]);
pub const CHANGES_IT: Words = Words(&["changing", "updating", "modifying", "changed"]);
pub const WITHOUT: Words = Words(&["no", "without"]);
/// What shows that a sentence about lost data is a precaution, a retention rule or an offer, and no effect.
pub const PRECAUTION: Words = Words(&["avoid", "prevent", "would", "older", "allow", "let"]);
/// With [`KEEPS`], what says that a request may leave a value out without losing it.
pub const OMITS: Words = Words(&[
    "omit", "omitted", "omitting", "absent", "leave", "left", "unset",
]);
/// After "not", the same as [`OMITS`].
pub const GIVEN: Words = Words(&[
    "provided",
    "specified",
    "given",
    "sent",
    "set",
    "included",
    "supplied",
    "present",
    "passed",
]);
pub const KEEPS: Words = Words(&[
    "keep",
    "kept",
    "unchanged",
    "preserve",
    "preserved",
    "retain",
    "retained",
    "untouched",
]);
/// What a sentence about all of a body's properties calls them.
pub const PROPERTY: Words = Words(&["field", "property", "attribute", "parameter", "secret"]);

// Outputs that change with every update

pub const CHANGED: Words = Words(&["updated", "modified", "changed", "edited"]);
/// Beside [`TIME`], the same as [`CHANGED`].
pub const CHANGE: Words = Words(&["update", "modification", "modify", "change", "edit"]);
/// A whole name for the number of an object's edition. An `engine_version` is something else.
pub const EDITION: Words = Words(&[
    "version",
    "resource_version",
    "lock_version",
    "row_version",
    "version_id",
    "version_number",
    "generation",
    "observed_generation",
    "revision",
    "rev",
    "serial",
    "modify_index",
]);
pub const DIGEST: Words = Words(&["etag", "digest", "hash", "checksum", "sha", "sha256", "md5"]);
pub const TALLY: Words = Words(&["count", "total", "num"]);

// What a resource leaves unexplained

/// A call that takes an object a step further in its life, such as a payment's `capture`.
pub const NEXT_STEP: Words = Words(&[
    "accept", "approve", "cancel", "capture", "confirm", "decline", "execute", "finalize", "pay",
    "refund", "reject", "retry", "run", "send", "submit", "verify",
]);
/// A property that objects of every kind have.
pub const OF_ANY_OBJECT: Words = Words(&[
    "id",
    "uuid",
    "name",
    "label",
    "title",
    "slug",
    "key",
    "value",
    "type",
    "kind",
    "description",
    "comment",
    "note",
    "status",
    "state",
    "enabled",
    "url",
    "data",
]);
/// A word in the name of a parameter or property that leads to more rows.
pub const LEADS_ON: Words = Words(&[
    "next",
    "cursor",
    "marker",
    "continuation",
    "bookmark",
    "page",
    "offset",
    "more",
    "truncated",
]);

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
/// Besides [`WIPES`], what discards something or only pretends.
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

// Values with several spellings

pub const DURATION_FORMAT: Words = Words(&["duration", "time_span", "time_delta", "interval"]);
pub const DECIMAL_FORMAT: Words = Words(&[
    "decimal",
    "big_decimal",
    "decimal128",
    "money",
    "number",
    "double",
    "float",
]);
pub const DURATION: Words = Words(&[
    "duration", "ttl", "timeout", "interval", "period", "delay", "lifetime", "lifespan",
]);
pub const QUANTITY: Words = Words(&["quantity"]);
pub const MONEY: Words = Words(&["amount", "price", "cost", "fee"]);
pub const UNIT: Words = Words(&[
    "s", "sec", "secs", "seconds", "ms", "millis", "minutes", "hours", "days", "bytes", "mb", "gb",
]);
pub const NO_ORDER: Words = Words(&[
    "no_particular_order",
    "no_specific_order",
    "in_any_order",
    "unordered",
    "order_does_not_matter",
    "order_is_not_significant",
    "order_is_not_important",
    "order_is_not_guaranteed",
    "order_is_not_preserved",
]);
/// What a sentence says that names a deprecated property's successor.
pub const SUCCEEDS: Words = Words(&[
    "use",
    "instead",
    "replaced",
    "replaces",
    "superseded",
    "supersedes",
    "renamed",
    "former",
    "formerly",
    "alias",
    "favor",
    "favour",
    "same_as",
    "prefer",
]);

// Parameters

/// What shapes a response or a call, and is no property of the object.
pub const PRESENTATION: Words = Words(&[
    "fields",
    "expand",
    "include",
    "exclude",
    "embed",
    "select",
    "format",
    "pretty",
    "view",
    "callback",
    "dry_run",
    "validate_only",
    "wait",
    "timeout",
    "watch",
    "async",
    "force",
    "verbose",
]);
/// The end of a header that says who makes a call or why, or that tells it from other calls.
pub const CALLER: Words = Words(&[
    "from",
    "actor",
    "requested_by",
    "requester",
    "reason",
    "request_id",
    "correlation_id",
    "interaction_id",
    "trace_id",
]);
pub const VERSION: Words = Words(&["version", "api_version"]);
/// The version of the API that a request is written for.
pub const API_VERSION: Words = Words(&["api_version", "accept_version"]);
/// The value of a list's filter that lets every row pass.
pub const UNFILTERED: Words = Words(&["all", "any", "both"]);
/// With [`SET_ASIDE`], a switch that adds rows to a list.
pub const SHOWS: Words = Words(&["include", "show", "with"]);
pub const SET_ASIDE: Words = Words(&[
    "all",
    "archived",
    "closed",
    "disabled",
    "expired",
    "hidden",
    "inactive",
    "paused",
    "suspended",
]);
/// What a header that says where an object is has in its name, besides [`SCOPE`] and [`LOCATION`].
pub const PARTITION: Words = Words(&["environment", "realm", "partition", "team", "site", "scope"]);
/// What its description says, whatever its name.
pub const WHEREABOUTS: Words = Words(&["in_which", "belongs_to", "scoped_to", "resides"]);
/// What shows that such a header is about the call or its answer after all.
pub const NO_PLACE: Words = Words(&[
    "accept", "language", "locale", "format", "time", "trace", "span", "request", "key",
]);
pub const FILTER: Words = Words(&["filter"]);
pub const UPDATE_MASK: Words = Words(&["update_mask", "field_mask"]);
pub const IDEMPOTENCY_KEY: Words = Words(&["idempotency_key", "x_idempotency_key"]);
/// An idempotency key, or else only a mark for the server's logs.
pub const REQUEST_ID: Words = Words(&["request_id", "client_token", "idempotency_token"]);
/// What the description of the first says.
pub const DEDUPLICATES: Words = Words(&[
    "idempotent",
    "idempotence",
    "idempotency",
    "duplicate",
    "deduplicate",
    "deduplication",
    "dedupe",
    "retry",
]);
pub const IF_MATCH: Words = Words(&["if_match"]);
pub const CONDITION: Words = Words(&["if_match", "if_none_match"]);
/// Headers that the engine sets itself.
pub const OWN_HEADER: Words = Words(&[
    "accept",
    "content_type",
    "content_length",
    "authorization",
    "user_agent",
    "host",
]);

/// Whether a name's last word is an id, alone or run together with its noun.
pub fn ends_in_id(name: &str) -> bool {
    let word = crate::base::words::last_word(name);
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

/// How surely a name in snake_case is that of a secret. `owner` names the object around it.
pub fn secrecy_in(name: &str, owner: &str) -> Secrecy {
    // A secret's own payload, as in `secret.value`.
    let is_payload = name.split('_').all(|word| CARRIER.occurs_in(word));
    secrecy(if is_payload { owner } else { name })
}

pub fn is_secret(name: &str, owner: &str) -> bool {
    secrecy_in(name, owner) == Secrecy::Certain
}

/// Whether any words of a name are those of a secret, as in `secret_id`.
pub fn mentions_secret(name: &str) -> bool {
    let name = crate::base::names::snake(name);
    let mut beginnings = name.match_indices('_').map(|(end, _)| &name[..end]);
    is_secret(&name, "") || beginnings.any(|words| is_secret(words, ""))
}

/// Whether an output of a sign-in, or of a call that issues a token, is that token.
pub fn is_credential(name: &str) -> bool {
    is_secret(name, "") && !PASSWORD.occurs_in(name) || SESSION.is(name)
}

#[cfg(test)]
mod tests {
    use super::is_secret;

    #[test]
    fn a_payload_is_as_secret_as_the_object_around_it() {
        assert!(is_secret("value", "repo_secret"));
        assert!(is_secret("sealed_value", "repo_secret") && !is_secret("raw_value", "metric"));
    }
}
