//! Words in descriptions, and in the names of what changes or is left unexplained.

use crate::base::words::Words;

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
/// Beside `TIME`, the same as [`CHANGED`].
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

// Descriptions for the docs

/// Verbs whose object is the resource itself.
pub const MAKING: Words = Words(&[
    "create",
    "provision",
    "register",
    "update",
    "set",
    "configure",
    "replace",
]);
pub const READING: Words = Words(&["get", "retrieve", "show", "fetch", "read", "view"]);
/// Other verbs that open the description of an operation.
pub const ACTING: Words = Words(&["add", "attach", "assign", "list", "enable", "upload"]);
/// What follows the purpose in "To create a volume, send a POST request".
pub const SENDING: Words = Words(&["send", "make", "submit", "perform"]);
/// Phrases of a sentence that is about HTTP, and not about the object.
pub const ABOUT_CALL: Words = Words(&[
    "this_endpoint",
    "these_endpoints",
    "the_body_should",
    "this_request",
    "the_request",
    "request_body",
    "json_body",
    "the_response",
    "this_operation",
    "this_call",
    "this_method",
    "query_parameter",
    "table_below",
    "described_below",
    "following_attributes",
]);
/// In the refusal of a request that should have carried a file.
pub const UPLOAD_REFUSAL: Words = Words(&["file", "upload", "multipart", "encoding", "media"]);
