//! Where responses hold the object.

use serde_json::Value as Json;

use crate::infer::vocabulary::ASIDE;
use crate::resolve::resolver::decision::Risk;
use crate::resolve::resolver::paths::spelled;
use crate::spec::Names;
use crate::tools::probe::engine::driver::{Driver, response_name};
use crate::tools::probe::engine::json::{at, objects};
use crate::tools::probe::values::harmless::is_argument;

/// Says whether a property's name belongs to the API, and not to the account's data.
pub type IsApiName<'a> = &'a dyn Fn(&str) -> bool;

/// The path to the part of a body that has most of the resource's properties, if that is more than
/// the part at `current` has. A property that an envelope might have too counts for less.
fn better_envelope(
    driver: &Driver,
    body: &Json,
    current: &[String],
    is_api_name: IsApiName,
) -> Option<Names> {
    let score = |json: &Json| -> usize {
        let shown = driver.attributes().map(response_name);
        let shown = shown.filter(|name| json.get(name).is_some());
        shown.map(|name| if ASIDE.is(name) { 1 } else { 3 }).sum()
    };
    let mut all = objects(body);
    all.retain(|(path, _)| path.iter().all(|step| step == "0" || is_api_name(step)));
    let (path, best) = all.into_iter().rev().max_by_key(|(_, json)| score(json))?;
    (score(best) > score(at(body, current))).then_some(path)
}

/// Learns the envelope of the read's response, or confirms one that is in doubt.
pub fn learn_for_read(driver: &mut Driver, body: &Json, is_api_name: IsApiName) {
    let read = driver.resource().read.clone();
    let Some(read) = read.filter(|read| read.paging.is_none() && read.returns_only.is_none())
    else {
        return;
    };
    let better = better_envelope(driver, body, &read.response_envelope, is_api_name);
    let shown = at(body, &read.response_envelope);
    let is_confirmed = (driver.doubts(Risk::UnseenDrift)).any(|doubt| doubt.attribute.is_none())
        && (driver.attributes())
            .any(|found| is_argument(found) && shown.get(response_name(found)).is_some());
    if let Some(path) = better.or(is_confirmed.then_some(read.response_envelope)) {
        let seen = "the read response had the object's properties at this location";
        driver.learn("response_envelope", spelled(&path), seen);
    }
}

/// Learns where a write's response holds the object, if that is not where the engine looks.
pub fn learn_for_write(driver: &mut Driver, key: &str, current: &[String], body: &Json) {
    let is_api_name = |name: &str| driver.context.is_api_name(name);
    if let Some(path) = better_envelope(driver, body, current, &is_api_name) {
        driver.learn(
            key,
            spelled(&path),
            "the response had the object's properties at this location",
        );
    }
}
