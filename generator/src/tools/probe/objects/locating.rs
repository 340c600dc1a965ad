//! Finds an object whose id is not known, by its marker.

use serde_json::Value as Json;

use super::absence::{is_erased, is_missing};
use super::ownership::{Evidence, evidence, is_key_like, item_key};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::guard::Rules;
use crate::tools::probe::engine::json::properties;
use crate::tools::probe::engine::results::Snapshot;
use crate::tools::probe::journal::{CreateOutcome, Entry};

pub enum Search {
    /// With its import id.
    Found(String, Box<Snapshot>),
    /// A whole list, or the read of its key, shows that there is none.
    Absent,
    /// The list shows its marker, and no key reads it.
    OnlyListed,
    /// An object may be it, or may be somebody else's, for this reason.
    Unproved(String),
    /// Nothing shows whether it exists, for this reason.
    Unknown(String),
}

pub fn search(driver: &Driver, entry: &Entry) -> Search {
    for id in &entry.candidate_ids {
        let snapshot = driver.look(id);
        if evidence(entry, &snapshot.shown) == Evidence::Marker && !snapshot.is_absent() {
            return found_if_new(driver, entry, id.clone(), snapshot);
        }
        let is_answered = !entry.is_marked && entry.create == CreateOutcome::Accepted;
        if is_answered && !snapshot.state.is_null() {
            return match is_new(driver, entry, &snapshot.shown) {
                true => unproved(id),
                false => overwritten(id),
            };
        }
    }
    let by_key = (driver.id_of(&entry.place.clone().into())).map(|id| by_key(driver, entry, id));
    if let Some(found @ (Search::Found(..) | Search::Unproved(_))) = by_key {
        return found;
    }
    match (by_list(driver, entry), by_key) {
        (Search::Unknown(_), Some(by_key)) if !entry.may_have_moved => by_key,
        (by_list, _) => by_list,
    }
}

/// A create that overwrites another object gives that the marker too.
fn found_if_new(driver: &Driver, entry: &Entry, id: String, snapshot: Snapshot) -> Search {
    match is_new(driver, entry, &snapshot.shown) || entry.marker.is_in_text(&id) {
        true => Search::Found(id, snapshot.into()),
        false => overwritten(&id),
    }
}

fn overwritten(id: &str) -> Search {
    Search::Unproved(format!(
        "the key `{id}` was listed before the probe's create, which may have overwritten that object"
    ))
}

fn unproved(id: &str) -> Search {
    Search::Unproved(format!(
        "`{id}` exists, and nothing shows that it is the probe's"
    ))
}

fn is_new(driver: &Driver, entry: &Entry, item: &Json) -> bool {
    let earlier = entry.earlier_keys.as_ref();
    earlier.is_none_or(|keys| !keys.contains(&item_key(driver, item)))
}

fn by_key(driver: &Driver, entry: &Entry, id: String) -> Search {
    let snapshot = driver.look(&id);
    let is_ours =
        entry.marker.is_in_text(&id) || evidence(entry, &snapshot.shown) == Evidence::Marker;
    match &snapshot.error {
        _ if snapshot.is_absent() || is_missing(driver, &snapshot) => Search::Absent,
        Some(error) if snapshot.shown.is_null() => Search::Unknown(error.clone()),
        _ if is_ours => Search::Found(id, snapshot.into()),
        _ => unproved(&id),
    }
}

fn by_list(driver: &Driver, entry: &Entry) -> Search {
    let Some(listing) = driver.list(&entry.place, Rules::default()) else {
        return Search::Unknown(
            "the object's key is not known, and the resource has no list".into(),
        );
    };
    let live = || listing.items().filter(|item| !is_erased(item));
    let is_marked = |item: &&Json| evidence(entry, item) == Evidence::Marker;
    let marked: Vec<_> = live().filter(is_marked).collect();
    for item in &marked {
        // The key may be a wrong guess, under which another object answers.
        let others = properties(item).filter(|(name, _)| is_key_like(name));
        let keys = [driver.key_in(item)]
            .into_iter()
            .chain(others.map(|(_, value)| value));
        for id in keys.filter_map(|key| driver.id_with_key(&entry.place, key)) {
            let snapshot = driver.look(&id);
            let is_ours = entry.marker.is_in_text(&id) && !snapshot.shown.is_null()
                || evidence(entry, &snapshot.shown) == Evidence::Marker;
            if is_ours && !snapshot.is_absent() {
                return found_if_new(driver, entry, id, snapshot);
            }
        }
    }
    // An item that shows none of the marked properties cannot be told from the probe's object.
    let is_unclear = |item: &Json| item.is_object() && evidence(entry, item) == Evidence::None;
    let has_unclear_item = live().any(|item| is_new(driver, entry, item) && is_unclear(item));
    match listing.error {
        _ if !marked.is_empty() => Search::OnlyListed,
        Some(error) => Search::Unknown(format!(
            "the object's key is not known, and the list failed: {error}"
        )),
        None if !entry.is_marked && entry.earlier_keys.is_some() && has_unclear_item => {
            Search::Unproved(
                "the list has a new object, and no name shows whether that object is the probe's"
                    .into(),
            )
        }
        None if has_unclear_item => Search::Unknown(
            "the object's key is not known, and the list does not show names".into(),
        ),
        None => Search::Absent,
    }
}

/// How many items of the list hold the entry's marker. None if the list is not whole.
pub fn count_marked(driver: &Driver, entry: &Entry) -> Option<usize> {
    let listing = driver.list(&entry.place, Rules::default())?;
    let marked = listing
        .items()
        .filter(|item| evidence(entry, item) == Evidence::Marker);
    listing.error.is_none().then(|| marked.count())
}

/// Whether a whole list lacks the object with this id. None if the resource has no list.
pub fn is_unlisted(driver: &Driver, entry: &Entry, id: &str) -> Option<bool> {
    let listing = driver.list(&entry.place, Rules::default())?;
    let has_id = |item: &Json| {
        driver
            .id_with_key(&entry.place, driver.key_in(item))
            .as_deref()
            == Some(id)
    };
    let is_listed = listing.items().any(|item| has_id(item) && !is_erased(item));
    Some(listing.error.is_none() && !is_listed)
}
