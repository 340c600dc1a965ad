//! Words for jobs and statuses.

use tfsmith_runtime::status_words;

use crate::base::words::Words;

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
