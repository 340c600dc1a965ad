//! Removes what the journal lists, and names whatever it cannot prove gone.

use std::time::{Duration, Instant};

use super::deleting::{self, Deletion};
use super::locating::{self, Search};
use super::ownership::{Evidence, evidence, fingerprint, is_another};
use super::restoring::restore;
use crate::spec::plain_text;
use crate::tools::probe::engine::context::Context;
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::failure::{Attempt, Failure, FailureKind};
use crate::tools::probe::journal::{CreateOutcome, Entry};

/// How long the object of a create with no final answer, or a list that lags, is waited for.
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(500);
/// One create may have been stored more than once.
const MOST_COPIES: usize = 10;

/// An object that exists or may exist, and stays in the journal.
#[derive(Clone)]
pub struct Leftover {
    pub resource: String,
    /// Its id, or else its marker.
    pub name: String,
    pub reason: String,
    pub remedy: String,
}

/// Removes all that the journal lists, children first.
pub fn clean_up(context: Context) -> Vec<Leftover> {
    context.limits().set_cleaning(true);
    let mut pass = one_pass(context, false);
    // Deleting a parent may have taken its children, or freed an object that it referred to.
    if pass.has_removed_later {
        pass = one_pass(context, true);
    }
    context.limits().set_cleaning(false);
    // A search finds again what is named by its id already.
    let is_named_by_id = |searched: &Entry| {
        let mut others = pass.left.iter();
        others.any(|(other, _)| other.id.is_some() && other.marker == searched.marker)
    };
    let mut named = Vec::<Leftover>::new();
    for (entry, leftover) in &pass.left {
        let is_search = entry.id.is_none() && entry.candidate_ids.is_empty();
        let is_same = |other: &Leftover| {
            (&other.resource, &other.name) == (&leftover.resource, &leftover.name)
        };
        if !(is_search && is_named_by_id(entry) || named.iter().any(is_same)) {
            named.push(leftover.clone());
        }
    }
    named
}

#[derive(Default)]
struct Pass {
    left: Vec<(Entry, Leftover)>,
    /// An object was removed after another had been left.
    has_removed_later: bool,
}

fn one_pass(context: Context, has_removed_parents: bool) -> Pass {
    let (mut pass, entries) = (Pass::default(), context.journal().entries());
    let mut driver = None::<Driver>;
    for (number, mut entry) in entries {
        let done = open(context, &mut driver, &entry).and_then(|driver| {
            // A child's list goes with its parent, and can then confirm nothing.
            let is_child = (entry.place.keys()).any(|name| driver.resource().key != [name.clone()]);
            if has_removed_parents && is_child {
                entry.is_deleted = true;
                (context.journal()).change(number, |entry| entry.is_deleted = true)?;
            }
            remove(driver, number, &entry)
        });
        let failure = match done {
            Err(failure) => failure,
            Ok(()) if context.journal().entry(number).is_ok() => {
                entry.delete_only_hides = true;
                "the delete only archives the object, so the server still has it".into()
            }
            Ok(()) => {
                pass.has_removed_later |= !pass.left.is_empty() && entry.id.is_some();
                continue;
            }
        };
        let leftover = leftover(driver.as_ref(), &entry, failure);
        pass.left.push((entry, leftover));
    }
    pass
}

/// A driver under the entry's facts. Entries of one resource mostly follow each other.
fn open<'a, 'd>(
    context: Context<'d>,
    slot: &'a mut Option<Driver<'d>>,
    entry: &Entry,
) -> Attempt<&'a mut Driver<'d>> {
    let driver = match slot
        .take()
        .filter(|driver| driver.resource().name == entry.resource)
    {
        Some(driver) => driver,
        None => Driver::open(context, &entry.resource, &entry.read, entry.facts.clone())?,
    };
    let driver = slot.insert(driver);
    driver.use_facts(entry.facts.clone())?;
    Ok(driver)
}

fn remove(driver: &mut Driver, number: usize, entry: &Entry) -> Attempt<()> {
    let Some(id) = &entry.id else {
        return remove_by_search(driver, number, entry);
    };
    if entry.restore.is_some() {
        return restore(driver, number, id);
    }
    let snapshot = driver.look(id);
    if snapshot.is_absent() && !entry.may_have_moved {
        return deleting::settle(driver, number, id, &snapshot);
    }
    if snapshot.is_absent() || is_another(entry, id, &snapshot) && !snapshot.state.is_null() {
        if entry.is_recent && !snapshot.is_absent() {
            return Err(Failure::unproved(
                "the id now reads an object with another name",
            ));
        }
        return match entry.may_have_moved {
            true => remove_by_search(driver, number, entry),
            false => Ok(driver.context.journal().remove(number)?),
        };
    }
    let is_proved = entry.marker.is_in_text(id)
        || evidence(entry, &snapshot.shown) == Evidence::Marker
        || !snapshot.state.is_null()
            && !entry.shows_marker
            && entry.fingerprint == Some(fingerprint(driver, &snapshot));
    match &snapshot.error {
        // An earlier run may have deleted it before it learnt how a missing object reads.
        Some(_) if super::absence::is_missing(driver, &snapshot) => {
            deleting::settle(driver, number, id, &snapshot)
        }
        Some(error) if !is_proved => Err(error.clone().into()),
        _ if !is_proved => Err(Failure::unproved(
            "nothing shows that the object with this id is still the probe's",
        )),
        _ => delete(driver, number, entry, id, &snapshot),
    }
}

fn delete(
    driver: &mut Driver,
    number: usize,
    entry: &Entry,
    id: &str,
    snapshot: &Snapshot,
) -> Attempt<()> {
    // Under the journal's facts, the engine may not understand the read's response.
    let state = match snapshot.error {
        Some(_) => driver.import(id).into_object()?,
        None => snapshot.object.clone(),
    };
    let deletion = Deletion {
        number,
        entry,
        id,
        snapshot,
        state: &state,
    };
    deletion.run(driver, Duration::ZERO).map(drop)
}

fn remove_by_search(driver: &mut Driver, number: usize, entry: &Entry) -> Attempt<()> {
    let (started, mut removed) = (Instant::now(), 0);
    loop {
        let may_wait = entry.is_recent && started.elapsed() < PATIENCE;
        let may_appear = entry.is_recent && entry.create == CreateOutcome::Unknown && removed == 0;
        let is_unseen = (entry.create == CreateOutcome::Accepted
            || entry.may_have_moved && entry.is_recent)
            && removed == 0;
        match locating::search(driver, entry) {
            Search::Found(id, snapshot) if removed < MOST_COPIES => {
                let found = Entry {
                    id: Some(id.clone()),
                    shows_marker: evidence(entry, &snapshot.shown) == Evidence::Marker,
                    may_have_moved: false,
                    ..entry.clone()
                };
                let copy = driver.context.journal().add(found.clone())?;
                let done = delete(driver, copy, &found, &id, &snapshot);
                // The object has an entry of its own now, which says what became of it.
                if done.is_err() || driver.context.journal().entry(copy).is_ok() {
                    driver.context.journal().remove(number)?;
                    let failure = done
                        .err()
                        .unwrap_or("the delete only archives the object".into());
                    let message = format!("the object is `{id}`, and {}", failure.message);
                    return Err(Failure { message, ..failure });
                }
                removed += 1;
            }
            Search::Unproved(reason) => return Err(Failure::unproved(reason)),
            Search::Found(..) => return Err("the server has many objects with this name".into()),
            Search::Absent if may_wait && may_appear => std::thread::sleep(PAUSE),
            Search::Absent if may_appear => {
                return Err(
                    "the create got no final response, so the object may still appear".into(),
                );
            }
            Search::Absent if is_unseen => {
                return Err(
                    "the server accepted the create, and no read shows the object now".into(),
                );
            }
            Search::Absent => return Ok(driver.context.journal().remove(number)?),
            Search::Unknown(_) if entry.create == CreateOutcome::Rejected || removed > 0 => {
                return Ok(driver.context.journal().remove(number)?);
            }
            Search::OnlyListed if may_wait => std::thread::sleep(PAUSE),
            Search::OnlyListed => {
                return Err("the list shows the object, and no key reads it".into());
            }
            Search::Unknown(reason) => return Err(reason.into()),
        }
    }
}

fn leftover(driver: Option<&Driver>, entry: &Entry, failure: Failure) -> Leftover {
    let delete = driver.and_then(|driver| driver.resource().delete.as_ref());
    let place: Vec<_> = entry.place.values().map(plain_text).collect();
    let mut name = match (&entry.id, entry.is_marked) {
        (Some(id), true) if !entry.marker.is_in_text(id) => {
            format!("{id}, named like `{}`", entry.marker.text())
        }
        (Some(id), _) => id.clone(),
        (None, true) => format!("named like `{}`", entry.marker.text()),
        (None, false) if place.is_empty() => "with no name".into(),
        (None, false) => format!("at {}", place.join("/")),
    };
    if let Some(id) = entry.candidate_ids.first() {
        name += &format!(", perhaps with the id {id}");
    }
    let remedy = match delete {
        _ if entry.restore.is_some() => {
            "The probe's journal has the object's old values under `restore`.".into()
        }
        _ if failure.kind == FailureKind::Unproved => {
            "Inspect the object by hand: restore anything that belongs to someone else, and remove only what the probe created.".into()
        }
        Some(delete) if entry.id.is_some() && !entry.delete_only_hides => {
            format!("Remove it with `{delete}`, or by hand.")
        }
        _ => "Remove it by hand.".into(),
    };
    Leftover {
        resource: entry.resource.clone(),
        name,
        reason: failure.message,
        remedy,
    }
}
