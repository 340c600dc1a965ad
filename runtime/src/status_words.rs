//! The words of statuses, by meaning. The generator infers waits from them, and the runtime uses
//! them for a status that the document does not describe.

use crate::text::squash;

/// The server is making the object.
pub const BEING_MADE: &[&str] = &[
    "creating",
    "provisioning",
    "initializing",
    "initialising",
    "deploying",
    "installing",
    "spawning",
    "allocating",
    "building",
    "preparing",
    "launching",
    "booting",
    "starting",
    "downloading",
    "being_created",
    "pending_create",
    "create_pending",
    "create_in_progress",
];
/// The server is changing the object.
pub const BEING_CHANGED: &[&str] = &[
    "updating",
    "upgrading",
    "resizing",
    "migrating",
    "modifying",
    "scaling",
    "rebooting",
    "restarting",
    "stopping",
    "forking",
    "restoring",
    "reconciling",
    "configuring",
    "attaching",
    "detaching",
    "rebuilding",
    "rebalancing",
    "resuming",
    "suspending",
    "renewing",
    "rotating",
    "snapshotting",
    "enabling",
    "disabling",
    "activating",
    "deactivating",
    "pending_update",
    "update_in_progress",
];
/// The server is deleting the object.
pub const BEING_DELETED: &[&str] = &[
    "deleting",
    "destroying",
    "terminating",
    "deprovisioning",
    "removing",
    "expunging",
    "shutting_down",
    "being_deleted",
    "delete_in_progress",
];
/// The object waits for the server, or for a person.
pub const NOT_YET: &[&str] = &["pending", "new", "queued", "in_progress", "processing"];
/// The work went wrong.
pub const FAILED: &[&str] = &["failed", "failure", "error", "errored", "faulted"];
/// How else a job can end without doing its work.
pub const ABANDONED: &[&str] = &[
    "canceled",
    "cancelled",
    "aborted",
    "rejected",
    "timeout",
    "timed_out",
];
/// A job has done its work.
pub const FINISHED: &[&str] = &[
    "success",
    "succeeded",
    "successful",
    "completed",
    "complete",
    "done",
    "finished",
];
/// The object is kept only as a record of its deletion.
pub const DELETED: &[&str] = &["deleted", "destroyed", "purged"];
/// The object may be deleted. The words alone do not show it, as a contract is terminated too.
pub const TERMINATED: &[&str] = &["terminated", "removed"];

/// Whether `status` is a word of one of these lists, whatever its case and punctuation.
pub fn is_among(status: &str, lists: &[&[&str]]) -> bool {
    let status = squash(status);
    let mut words = lists.iter().copied().flatten();
    words.any(|word| squash(word) == status)
}
