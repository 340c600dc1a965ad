//! Completes a lock of version 1 or 2, which has no calls, from the crate's code specification.

use super::compare::{DifferenceKind, compare};
use super::lock::{AWAITED, Lock, Published};

/// The lock may be older than the crate, so it keeps its own history. It takes the crate's fuller
/// attributes only if both describe the same schemas.
pub fn complete(lock: &mut Lock, generated: &Lock) {
    // Version 1 names no waits, and they must not pass as new.
    let is_same = compare(lock, generated)
        .iter()
        .all(|difference| difference.kind == DifferenceKind::Awaited);
    let is_first_version = !lock.knows_behaviour();
    let sections = [
        &mut lock.resources,
        &mut lock.data_sources,
        &mut lock.ephemeral_resources,
        &mut lock.list_resources,
        &mut lock.actions,
    ];
    for (section, (_, fuller)) in sections.into_iter().zip(generated.sections()) {
        for (name, entry) in section {
            let is_it = |fuller: &&Published| fuller.operation == entry.operation;
            let Some(fuller) = fuller.get(name).filter(is_it).cloned() else {
                continue;
            };
            (entry.calls, entry.attachment) = (fuller.calls, fuller.attachment);
            (entry.find_by, entry.credential) = (fuller.find_by, fuller.credential);
            if is_first_version {
                let subjects = fuller.behaviour.into_iter();
                let waits = subjects.filter(|(subject, _)| AWAITED.contains(&&**subject));
                entry.behaviour.extend(waits);
            }
            if is_same {
                (entry.attributes, entry.rules) = (fuller.attributes, fuller.rules);
            }
        }
    }
    if is_same {
        lock.shapes.clone_from(&generated.shapes);
    }
}
