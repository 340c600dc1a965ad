//! Deletes the probe's objects, proves them gone, and learns what the engine needs to do the same.

use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tfsmith_runtime::rest::judgement::is_blank;
use tfsmith_runtime::session::Object;

use super::absence::{is_erased, sign_of_absence, tombstone};
use super::ownership::{fingerprint, is_another};
use super::{addressing, locating, parameters};
use crate::infer::operations::intent::says;
use crate::infer::vocabulary::BEING_DELETED;
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Attribute, Gone, Mode};
use crate::tools::probe::engine::driver::{Driver, response_name};
use crate::tools::probe::engine::exchange::{Exchange, Verdict};
use crate::tools::probe::engine::guard::{PATIENCE_WHEN_ACCEPTED, PATIENCE_WHEN_BUSY};
use crate::tools::probe::engine::json::status_among;
use crate::tools::probe::engine::limits::INTERRUPTED;
use crate::tools::probe::engine::refusal;
use crate::tools::probe::engine::results::{Snapshot, Step};
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::journal::Entry;
use crate::tools::probe::values::harmless::is_argument;
use crate::tools::probe::words::{ARCHIVE, MISSING};

/// How long a deleted object may still be read: after the delete that was guessed, and after another.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_FOR_ALTERNATIVE: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(250);

/// An object that is proved to be the probe's own, and is to be deleted.
pub struct Deletion<'a> {
    /// Its number in the journal.
    pub number: usize,
    pub entry: &'a Entry,
    pub id: &'a str,
    pub snapshot: &'a Snapshot,
    pub state: &'a Object,
}

impl Deletion<'_> {
    /// Deletes it, and gives the engine's error if the engine alone would not have managed.
    /// `patience` is how long the engine may wait by itself.
    pub fn run(&self, driver: &mut Driver, patience: Duration) -> Attempt<Option<String>> {
        addressing::check(driver, self.entry, self.snapshot)?;
        let call = driver
            .resource()
            .delete
            .clone()
            .ok_or("the resource has no delete")?;
        let step = driver.delete(self.state, patience);
        let Some(delete) = step.last_of(Some(&call)) else {
            return Err(step
                .error
                .unwrap_or("the provider sent no delete".into())
                .into());
        };
        // The engine reads the object after a delete, unless the delete's job has failed.
        let job_error = step.error.clone().filter(|_| {
            delete.status == Some(202) && step.exchanges.last().is_some_and(Exchange::is_write)
        });
        let watch = match (delete.verdict(), delete.status) {
            (Verdict::Accepted, Some(202)) if job_error.is_none() => PATIENCE_WHEN_ACCEPTED,
            (Verdict::Accepted, _) | (_, None | Some(500..)) => PATIENCE,
            _ => Duration::ZERO,
        };
        if !watch.is_zero() {
            self.note_deleted(driver)?;
        }
        let mut last = self.await_absence(driver, watch)?;
        if !last.is_gone && self.may_be_successor(driver, delete, &last.snapshot) {
            let reason = "the id still reads an object after the delete, and no name shows whether that object is the probe's";
            return Err(addressing::bar(driver, self.entry, reason));
        }
        if !last.is_gone
            && job_error.is_none()
            && !last.snapshot.state.is_null()
            && !delete.is_outage()
            && !matches!(delete.status, Some(402 | 403))
        {
            last = self.try_other_parameters(driver, last)?;
        }
        if last.is_gone {
            settle(driver, self.number, self.id, &last.snapshot)?;
            return Ok(step.error.or(last.snapshot.error));
        }
        if let Some(error) = job_error {
            return Err(error.into());
        }
        Err(match (delete.verdict(), last.snapshot.error) {
            (Verdict::Accepted, Some(error)) => {
                format!("the server accepted the delete, and the read then failed: {error}")
            }
            (Verdict::Accepted, None) => {
                "the server accepted the object's delete, and still shows it".into()
            }
            _ => step
                .error
                .unwrap_or("the server refused the object's delete, and still shows it".into()),
        }
        .into())
    }

    fn note_deleted(&self, driver: &Driver) -> Attempt<()> {
        Ok((driver.context.journal()).change(self.number, |entry| entry.is_deleted = true)?)
    }

    /// Whether what the id reads after the delete may be another object, to which the id has passed.
    fn may_be_successor(&self, driver: &Driver, delete: &Exchange, now: &Snapshot) -> bool {
        self.entry.fingerprint.is_some()
            && !now.state.is_null()
            && (delete.verdict() == Verdict::Accepted
                || fingerprint(driver, now) != fingerprint(driver, self.snapshot))
    }

    fn try_other_parameters(
        &self,
        driver: &mut Driver,
        mut last: Observation,
    ) -> Attempt<Observation> {
        let (Some(call), facts) = (driver.resource().delete.clone(), driver.facts.clone()) else {
            return Ok(last);
        };
        let state = Json::from(&self.state.state);
        let bindings = parameters::alternatives(
            driver,
            ("delete", &call),
            &self.entry.marker,
            (&state, self.snapshot),
        );
        for binding in bindings {
            parameters::learn(driver, &binding);
            if driver.reload().is_ok() && driver.delete(self.state, Duration::ZERO).is_accepted() {
                self.note_deleted(driver)?;
                last = self.await_absence(driver, PATIENCE_FOR_ALTERNATIVE)?;
            }
            if last.is_gone {
                return Ok(last);
            }
            driver.use_facts(facts.clone())?;
        }
        Ok(last)
    }

    /// Reads the object until it is gone. A sign of absence counts once two reads have shown it.
    fn await_absence(&self, driver: &mut Driver, patience: Duration) -> Attempt<Observation> {
        let (started, mut has_lingered, mut earlier_sign) = (Instant::now(), false, None);
        loop {
            let snapshot = driver.look(self.id);
            if snapshot.is_absent() || is_another(self.entry, self.id, &snapshot) {
                if has_lingered
                    && !driver.resource().wait_until_gone
                    && started.elapsed() > PATIENCE / 2
                {
                    driver.learn(
                        "wait_until_gone",
                        true,
                        "a deleted object could still be read for a while",
                    );
                    driver.reload()?;
                }
                return Ok(Observation {
                    is_gone: true,
                    snapshot,
                });
            }
            let sign = snapshot
                .read
                .as_ref()
                .filter(|_| !patience.is_zero())
                .and_then(|read| {
                    sign_of_absence(driver, read)
                        .or_else(|| tombstone(driver, &self.snapshot.shown, &snapshot.shown))
                });
            let is_new = |sign: &&Json| {
                driver
                    .facts
                    .get("gone")
                    .is_none_or(|known| known.is != **sign)
            };
            if let Some(sign) = sign
                .as_ref()
                .filter(|_| sign == earlier_sign)
                .filter(is_new)
            {
                driver.learn(
                    "gone",
                    sign,
                    "the read gave this response for a deleted object, and not for one that exists",
                );
                driver.reload()?;
                continue;
            }
            // The error offers another cause too, so it cannot be a fact, and the list must decide.
            let may_be_missing = (snapshot.read.as_ref())
                .is_some_and(|read| !read.is_success() && refusal::says(&read.body, MISSING));
            if may_be_missing
                && sign.is_none()
                && locating::is_unlisted(driver, self.entry, self.id) == Some(true)
            {
                return Ok(Observation {
                    is_gone: true,
                    snapshot,
                });
            }
            let is_going = status_among(&snapshot.shown, &[BEING_DELETED]).is_some();
            let limit = match is_going {
                _ if INTERRUPTED.load(SeqCst) => patience.min(PATIENCE),
                true => PATIENCE_WHEN_BUSY / 10,
                false => patience,
            };
            if started.elapsed() >= limit {
                return Ok(Observation {
                    is_gone: false,
                    snapshot,
                });
            }
            driver.context.limits().check()?;
            has_lingered |= sign.is_none() && !snapshot.state.is_null();
            earlier_sign = sign;
            std::thread::sleep(PAUSE.max(started.elapsed() / 4));
        }
    }
}

struct Observation {
    is_gone: bool,
    snapshot: Snapshot,
}

/// Takes an object that the engine finds absent out of the journal, unless it is only hidden.
pub fn settle(driver: &Driver, number: usize, id: &str, snapshot: &Snapshot) -> Attempt<()> {
    let entry = &driver.context.journal().entry(number)?;
    let journal = || driver.context.journal();
    let reads_any_key = (driver.resource().gone.iter()).any(|sign| matches!(sign, Gone::Blank(_)));
    let is_shown = snapshot.is_absent()
        && !reads_any_key
        && snapshot.shown.is_object()
        && !driver.key_in(&snapshot.shown).is_null();
    if is_shown && is_erased(&snapshot.shown) {
        journal()
            .marked_as_deleted
            .push(format!("{} {id}", entry.resource));
    } else if is_shown || only_hides(driver, entry) {
        return Ok(journal().change(number, |entry| {
            (entry.delete_only_hides, entry.facts) = (true, driver.facts.clone());
        })?);
    } else if !entry.is_deleted {
        require_gone(driver, entry, id)?;
    }
    Ok(journal().remove(number)?)
}

/// A read also finds nothing once the credentials have lapsed, so an object that the probe has not
/// deleted needs more proof. With no list, that is the time since an earlier run named it.
pub fn require_gone(driver: &Driver, entry: &Entry, id: &str) -> Attempt<()> {
    match locating::is_unlisted(driver, entry, id).unwrap_or(!entry.is_recent) {
        true => Ok(()),
        false => {
            Err("the read no longer finds the object, but neither a delete nor a list has confirmed it gone".into())
        }
    }
}

/// Whether the delete is seen or said to keep the object, and no later call removes that.
pub fn only_hides(driver: &Driver, entry: &Entry) -> bool {
    let resource = driver.resource();
    let delete = resource
        .delete
        .as_ref()
        .and_then(|call| driver.context.operation(call));
    let is_said =
        delete.is_some_and(|delete| says(delete, &ARCHIVE) && !ARCHIVE.occurs_in(&resource.name));
    (entry.delete_only_hides || is_said) && resource.after_delete.is_none()
}

/// Learns from the failed read of a name that no object has. False if that teaches nothing.
pub fn learn_absence(driver: &mut Driver, step: &Step) -> Attempt<bool> {
    let read = step.last_of(driver.resource().read.as_ref());
    let sign = read.and_then(|read| sign_of_absence(driver, read));
    let Some(sign) = sign.filter(|_| !driver.facts.contains_key("gone")) else {
        return Ok(false);
    };
    driver.learn(
        "gone",
        sign,
        "the read gave this response for a name that no object has",
    );
    driver.reload().map(|()| true)
}

/// Learns from the successful read of `id`, which no object can have, if that shows the resource's
/// one value as empty. An object then exists only by having that value, whose attribute this gives.
pub fn learn_vacancy(driver: &mut Driver, id: &str) -> Attempt<Option<Attribute>> {
    let values = driver
        .attributes()
        .filter(|attribute| is_argument(attribute) && !driver.is_in_id(&attribute.name));
    let [value] = &values.cloned().collect::<Vec<_>>()[..] else {
        return Ok(None);
    };
    let wire = response_name(value);
    let is_vacant = |snapshot: Snapshot| {
        let shown = &snapshot.shown[wire];
        !snapshot.state.is_null() && !shown.is_null() && is_blank(shown)
    };
    if driver.facts.contains_key("gone")
        || !is_vacant(driver.look(id))
        || !is_vacant(driver.look(id))
    {
        return Ok(None);
    }
    let seen = "the read gave this response for a name that no object has";
    driver.learn("gone", json!({ "when_blank": spelled(&[wire]) }), seen);
    driver.learn_of(
        &value.name,
        "mode",
        Mode::Required,
        "an object without this value read as if it did not exist",
    );
    driver.reload().map(|()| Some(value.clone()))
}
