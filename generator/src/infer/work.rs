//! Tells a job from the object that it works on.

use super::body::Body;
use super::family::Op;
use super::vocabulary::{JOB, OPERATION_PARTS, PROGRESS};
use crate::openapi::normalise::Api;

/// Whether a write's response describes the work rather than its result.
pub fn is_job<'d>(api: &Api<'d>, write: Op<'d>, body: &Body<'d>) -> bool {
    let names = body.names(api);
    if !names.iter().any(|name| PROGRESS.is(name)) {
        return false;
    }
    let steps = body.envelope.iter().map(|step| step.as_str());
    // An `Operation` of Google's AIPs is known by its properties, even where it has no name.
    let is_named = (steps.chain(body.schema.name.as_deref())).any(|name| JOB.ends(name))
        || OPERATION_PARTS.iter().all(|part| names.contains(part));
    let sent = Body::request(api, write).map(|sent| sent.names(api));
    let sent = sent.unwrap_or_default();
    let is_its_own = |name: &String| !sent.contains(name) || name == "name" && is_named;
    (is_named || write.answers("202")) && names.iter().all(is_its_own)
}
