//! The second call that removes what a delete has only archived, and so frees the name.

use std::time::Duration;

use tfsmith_runtime::session::Object;

use crate::base::names::{singular, snake};
use crate::infer::family::Op;
use crate::infer::operations::intent::says;
use crate::openapi::normalise::{Method, Route};
use crate::spec::Place;
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::Verdict;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::objects::object::ProbeObject;
use crate::tools::probe::words::{ARCHIVE, PURGE};

/// Tries each such call on an object that was just deleted. False if the server took none.
pub fn learn_purge(driver: &mut Driver, deleted: &ProbeObject, state: &Object) -> Attempt<bool> {
    let facts = driver.facts.clone();
    for call in candidates(driver, deleted) {
        driver.learn(
            "after_delete",
            call,
            "this operation removed an object that the delete had only archived",
        );
        if driver.reload().is_ok() {
            let step = driver.delete(state, Duration::from_secs(1));
            let purge = step.last_of(driver.resource().after_delete.as_ref());
            if purge.is_some_and(|purge| purge.verdict() == Verdict::Accepted) {
                return Ok(true);
            }
        }
        driver.use_facts(facts.clone())?;
    }
    Ok(false)
}

/// The calls that are named for an archive or a purge, and can reach only this object: they are
/// below its path, or they take its key and that holds the marker.
fn candidates(driver: &Driver, deleted: &ProbeObject) -> Vec<String> {
    let Some(delete) = &driver.resource().delete else {
        return Vec::new();
    };
    let item = Route::new(&delete.path);
    let key = deleted.id.rsplit('/').next().unwrap_or_default();
    let is_named_for_it = |call: Op| {
        [ARCHIVE, PURGE]
            .iter()
            .any(|words| words.occurs_in(call.path))
    };
    let is_candidate = |call: &Op| {
        let is_below = call.route.0.len() == item.0.len() + 1
            && call.route.key_of(item.0.len()) == item.key()
            && PURGE.occurs_in(call.route.last_literal());
        let noun = singular(item.last_literal());
        let is_for_same_kind = call.route.own_parameter() == item.own_parameter()
            || snake(call.path)
                .split('_')
                .any(|word| singular(word) == noun);
        let takes_marked_key = call.method == Method::Delete
            && call.route.own_parameter().is_some()
            && call.route.parameter_count() <= item.parameter_count()
            && deleted.maker.values.marker.is_in_text(key)
            && is_for_same_kind
            && (is_named_for_it(call) || says(call, &PURGE));
        matches!(call.method, Method::Delete | Method::Post)
            && call.path != delete.path
            && call.request.is_none()
            && (call.parameters.iter())
                .all(|parameter| parameter.place == Place::Path || !parameter.required)
            && (is_below || takes_marked_key)
    };
    let calls = driver.context.api.operations.iter().filter(is_candidate);
    calls.map(ToString::to_string).collect()
}
