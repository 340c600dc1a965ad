//! Words for kinds of value and for parameters.

use crate::base::words::Words;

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
/// What a header that says where an object is has in its name, besides `SCOPE` and `LOCATION`.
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
/// The arguments that take a provider's defaults.
pub const TAGS: Words = Words(&["tags", "labels"]);
/// The parts of a tag that is an object.
pub const TAG_KEY: Words = Words(&["key", "name", "tag_key", "tag_name"]);
pub const TAG_VALUE: Words = Words(&["value", "tag_value"]);
