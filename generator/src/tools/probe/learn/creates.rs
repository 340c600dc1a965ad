//! What a create does with the values that updates were given, and with a name that is taken.

use std::time::Duration;

use tfsmith_runtime::rest::judgement::RANDOM_UUID;

use super::batches::Changed;
use super::comparing::{self, Fate};
use crate::spec::{Creation, Flag, Mode};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::failure::{Attempt, FailureKind};
use crate::tools::probe::journal::{CreateOutcome, Entry};
use crate::tools::probe::objects::creating::{Creator, remarked};
use crate::tools::probe::objects::locating;
use crate::tools::probe::objects::object::ProbeObject;
use crate::tools::probe::values::arguments::{chooses_key, is_in_create, renew_request_keys};
use crate::tools::probe::words::REQUEST_KEY;

/// Has the provider supply each idempotency key that the create took and the read does not show.
pub fn learn_request_keys(driver: &mut Driver, object: &mut ProbeObject) {
    for (name, value) in object.created_with.clone() {
        let is_key = REQUEST_KEY.is(&name) && value.is_string() && !driver.is_in_id(&name);
        if is_key && !comparing::is_anywhere(&object.snapshot, &value) {
            let seen = "the property is named like an idempotency key, accepted a random value, and was not stored";
            driver.learn_of(&name, "constant", RANDOM_UUID, seen);
            object.created_with.remove(&name);
            object.arguments.remove(&name);
        }
    }
}

/// Creates an object beside `plain`, with all that updates were given, and learns which values a
/// create ignores. Each of the `immutable` suspects that it stores is proved to be a valid value.
pub fn with_all_values(
    driver: &mut Driver,
    creator: &mut Creator,
    plain: &ProbeObject,
    changed: &Changed,
    immutable: &Arguments,
) -> Attempt<Option<ProbeObject>> {
    let all = [&changed.stored, &changed.unseen, immutable]
        .into_iter()
        .flatten();
    let is_tried = |(name, value): &(&String, &_)| {
        let is_new = plain.initial.state[*name] != **value && !plain.is_known_by(driver, name);
        is_new && driver.attribute(name).is_some_and(is_in_create)
    };
    let tried: Vec<_> = all
        .filter(is_tried)
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    let mut arguments = plain.created_with.clone();
    arguments.extend(tried.clone());
    let (maker, arguments) = remarked(&plain.maker, &arguments);
    // With no name of its own, a second object might overwrite the first.
    let is_distinct = !plain.entry(driver)?.marked.is_empty()
        && (!chooses_key(driver.resource(), &arguments)
            || plain.maker.values.marker.is_in_text(&plain.id));
    if !is_distinct || tried.is_empty() && driver.resource().list.is_none() {
        return Ok(None);
    }
    let mut full = match creator.try_create(driver, &maker, &arguments) {
        Ok(Ok(full)) => full,
        Err(failure) if failure.kind != FailureKind::Skipped => return Err(failure),
        _ => return Ok(None),
    };
    full.sync(driver)?;
    for (name, _) in &tried {
        let is_optional = driver
            .attribute(name)
            .is_some_and(|found| found.mode == Mode::Optional && !found.has(Flag::Parameter));
        match comparing::judge_created(
            driver,
            name,
            &arguments[name],
            &plain.initial.state[name],
            &full.snapshot,
        ) {
            Fate::Stored if immutable.contains_key(name) => {
                let seen =
                    "a create stored the value, and an update that changed other values did not";
                driver.learn_of(name, "forces_replacement", true, seen);
                driver.learn_of(name, "in_update", false, seen);
            }
            Fate::Ignored | Fate::Unseen
                if changed.stored.contains_key(name)
                    && is_optional
                    && full.snapshot.state[name] == plain.initial.state[name] =>
            {
                driver.forget_of(name, "returned");
                driver.learn_of(
                    name,
                    "in_create",
                    false,
                    "a create ignored the value, and an update set it",
                );
            }
            _ => {}
        }
    }
    full.sync(driver)?;
    Ok(Some(full))
}

/// Sends an object's create again, to see whether the server returns or overwrites that object.
/// Where the user chooses the key, the engine looks first in any case.
pub fn learn_overwriting(driver: &mut Driver, object: &ProbeObject) -> Attempt<()> {
    let (resource, entry) = (driver.resource(), object.entry(driver)?);
    let is_open =
        resource.creation == Creation::New && !chooses_key(resource, &object.created_with);
    if !is_open || !entry.shows_marker || locating::count_marked(driver, &entry) != Some(1) {
        return Ok(());
    }
    // If the server makes a second object, cleaning up finds it by this entry.
    let number = driver.context.journal().add(Entry {
        id: None,
        create: CreateOutcome::Unknown,
        ..entry.clone()
    })?;
    let mut arguments = object.created_with.clone();
    renew_request_keys(&mut arguments);
    let step = driver.create(&arguments, Duration::ZERO);
    let create = step.last_of(driver.resource().create.as_ref());
    if create.is_none_or(|create| !create.is_outage() && create.status != Some(202)) {
        driver
            .context
            .journal()
            .change(number, |entry| entry.create = CreateOutcome::Finished)?;
    }
    let new_id = driver.id_of(&serde_json::Value::from(&step.object.state));
    let is_accepted = create.is_some_and(|create| {
        create.is_success() && create.status != Some(202) && !create.reports_error
    });
    if is_accepted
        && new_id.is_none_or(|id| id == object.id)
        && locating::count_marked(driver, &entry) == Some(1)
    {
        let seen = "a second create with the same name gave the same object";
        driver.learn("creation", Creation::Upsert, seen);
        if driver.resource().unique_by.is_empty() {
            driver.learn("unique_by", &entry.marked[..1], seen);
        }
    }
    driver.reload()
}
