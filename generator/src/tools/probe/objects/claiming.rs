//! Finds the object that a create has made, proves it the probe's own, and learns its key.

use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::envelopes;
use super::locating::{self, Search};
use super::ownership::{Evidence, Precedent, evidence, is_key_like};
use crate::base::words::is_same_name;
use crate::facts::config::TypeName;
use crate::infer::vocabulary::{ID, NAME};
use crate::resolve::resolver::decision::Risk;
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Names, Type, plain_text};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::Exchange;
use crate::tools::probe::engine::guard::PATIENCE_WHEN_ACCEPTED;
use crate::tools::probe::engine::json::{at, nested_properties, properties};
use crate::tools::probe::engine::results::{Snapshot, Step};
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::journal::Entry;

const MOST_KEYS: usize = 8;
/// How long a new object may take to appear.
const PATIENCE: Duration = Duration::from_secs(6);
const PAUSE: Duration = Duration::from_millis(250);

/// A value that may be the new object's key.
struct Candidate {
    id: String,
    key: Json,
    origin: Origin,
}

enum Origin {
    /// The engine took it for the key, or the arguments give it.
    Engine,
    /// The create's response has it at this path.
    Response(Names),
    Location,
    List,
}

pub struct Claim<'a> {
    /// The entry's number in the journal.
    pub number: usize,
    pub entry: &'a Entry,
    pub precedent: &'a Precedent<'a>,
    pub step: &'a Step,
    pub create: &'a Exchange,
}

impl Claim<'_> {
    /// Has the cleanup read the ids in a refusal, since the server may have stored the object.
    pub fn record_refused(&self, driver: &Driver) -> Attempt<()> {
        let mut candidates = self.candidates(driver);
        let resource = driver.resource();
        let key = (driver.spec()).attribute_at(&resource.attributes, &resource.key);
        let takes_number = key.is_some_and(|key| key.r#type == Type::Integer);
        // An error has a name and an id of its own, and a leftover's remedy must not offer those.
        candidates.retain(|candidate| match &candidate.origin {
            Origin::Engine => false,
            _ if self.entry.marker.is_in(&candidate.key) => true,
            Origin::Response(path) if path.last().is_some_and(|name| NAME.is(name)) => false,
            _ => !takes_number || plain_text(&candidate.key).parse::<i64>().is_ok(),
        });
        self.record(driver, &candidates)
    }

    fn record(&self, driver: &Driver, candidates: &[Candidate]) -> Attempt<()> {
        let ids = candidates.iter().map(|found| found.id.clone()).collect();
        Ok((driver.context.journal()).change(self.number, |entry| entry.candidate_ids = ids)?)
    }

    /// The import id of the new object, and its read.
    pub fn find(&self, driver: &mut Driver) -> Attempt<(String, Snapshot)> {
        let candidates = self.candidates(driver);
        self.record(driver, &candidates)?;
        let patience = match self.create.status {
            Some(202) => PATIENCE_WHEN_ACCEPTED,
            _ => PATIENCE,
        };
        let started = Instant::now();
        loop {
            let mut found = candidates
                .iter()
                .find_map(|candidate| Some((candidate, self.prove(driver, candidate)?)));
            let listed = found.is_none().then(|| self.listed(driver)).flatten();
            found =
                found.or_else(|| Some((listed.as_ref()?, self.prove(driver, listed.as_ref()?)?)));
            if let Some((candidate, snapshot)) = found {
                // The engine's own key may only have been read too early.
                let guessed = candidates.first().filter(|first| {
                    matches!(first.origin, Origin::Engine) && first.id != candidate.id
                });
                let guessed =
                    guessed.and_then(|first| Some((first, self.await_proof(driver, first)?)));
                let (candidate, snapshot) = guessed.unwrap_or((candidate, snapshot));
                self.learn(driver, candidate, &snapshot)?;
                return Ok((candidate.id.clone(), snapshot));
            }

            if started.elapsed() > patience {
                let error = self.step.error.clone().unwrap_or_default();
                let message = "the probe could read no object that is proved to be the new one, so it sent no update or delete";
                return Err(format!("{message}. {error}").into());
            }
            std::thread::sleep(PAUSE.max(started.elapsed() / 2));
        }
    }

    fn candidates(&self, driver: &Driver) -> Vec<Candidate> {
        let (resource, place) = (driver.resource(), &self.entry.place);
        let states = [Json::from(&self.step.object.state), place.clone().into()];
        let known = states
            .iter()
            .filter(|state| !state.is_null())
            .filter_map(|state| {
                let key = at(state, &resource.key).clone();
                Some(Candidate {
                    id: driver.id_of(state)?,
                    key,
                    origin: Origin::Engine,
                })
            });
        let wanted = driver.key_path().pop().unwrap_or_default();
        let mut shown: Vec<_> = nested_properties(&self.create.body).collect();
        shown.retain(|property| {
            (property.name == wanted
                || is_key_like(property.name)
                || self.entry.marker.is_in(property.value))
                && (property.value.is_string() || property.value.is_number())
        });
        shown.sort_by_key(|property| {
            (
                property.name != wanted,
                !ID.is(property.name),
                !NAME.is(property.name),
            )
        });
        let shown = shown
            .iter()
            .map(|property| (property.value.clone(), Origin::Response(property.path())));
        let location = self.create.location.as_ref();
        let location = location.and_then(|url| url.trim_end_matches('/').rsplit('/').next());
        let others = shown.chain(location.map(|key| (key.into(), Origin::Location)));
        let others = others.filter(|_| resource.key.len() == 1 && resource.attachment.is_none());
        let others = others.filter_map(|(key, origin)| {
            Some(Candidate {
                id: driver.id_with_key(place, &key)?,
                key,
                origin,
            })
        });
        let mut all: Vec<Candidate> = Vec::new();
        for candidate in known.chain(others) {
            if all.len() < MOST_KEYS && all.iter().all(|other| other.id != candidate.id) {
                all.push(candidate);
            }
        }
        all
    }

    fn listed(&self, driver: &Driver) -> Option<Candidate> {
        let Search::Found(id, snapshot) = locating::search(driver, self.entry) else {
            return None;
        };
        let address = Json::from(&driver.import(&id).object.state);
        let key = at(&address, &driver.resource().key).clone();
        (!snapshot.shown.is_null()).then_some(Candidate {
            id,
            key,
            origin: Origin::List,
        })
    }

    /// The same as [`Self::prove`], for a key that may take a while to read anything.
    fn await_proof(&self, driver: &Driver, candidate: &Candidate) -> Option<Snapshot> {
        let started = Instant::now();
        loop {
            let snapshot = driver.look(&candidate.id);
            if !snapshot.shown.is_null() || started.elapsed() > PATIENCE {
                return self.judge(driver, candidate, snapshot);
            }
            std::thread::sleep(PAUSE.max(started.elapsed() / 4));
        }
    }

    /// The candidate's read, if that is of the new object and no other.
    fn prove(&self, driver: &Driver, candidate: &Candidate) -> Option<Snapshot> {
        self.judge(driver, candidate, driver.look(&candidate.id))
    }

    fn judge(
        &self,
        driver: &Driver,
        candidate: &Candidate,
        snapshot: Snapshot,
    ) -> Option<Snapshot> {
        if snapshot.is_absent() || snapshot.state.is_null() && snapshot.shown.is_null() {
            return None;
        }
        let (precedent, key_path) = (self.precedent, driver.key_path());
        let is_free = precedent.free_id.as_ref() == Some(&candidate.id);
        let shown_key = at(&snapshot.shown, &key_path);
        let is_older = !shown_key.is_null() && precedent.was_listed(&key_path, shown_key);
        let is_by_engine = matches!(candidate.origin, Origin::Engine);
        let is_proved = match evidence(self.entry, &snapshot.shown) {
            _ if is_free && self.entry.marker.is_in_text(&candidate.id) => true,
            Evidence::Marker => !is_older || precedent.is_in_own_parent,
            Evidence::OtherName => false,
            Evidence::None if is_free || self.entry.marker.is_in_text(&candidate.id) => true,
            // The read must agree on the key, or else it is of an object that the key only happens to reach.
            Evidence::None if shown_key.is_null() => is_by_engine && precedent.is_in_own_parent,
            Evidence::None => {
                plain_text(shown_key) == plain_text(&candidate.key)
                    && (is_by_engine || matches!(candidate.origin, Origin::Location))
                    && !is_older
                    && (precedent.is_in_own_parent
                        || precedent.whole_list().is_some() && !self.may_have_returned_one(driver))
            }
        };
        is_proved.then_some(snapshot)
    }

    /// A 200 where 201 is documented is how servers return an object that exists, and that their
    /// list may hide.
    fn may_have_returned_one(&self, driver: &Driver) -> bool {
        let create = driver.resource().create.as_ref();
        let create = create.and_then(|call| driver.context.operation(call));
        self.create.status == Some(200) && create.is_some_and(|create| create.answers("201"))
    }

    fn learn(
        &self,
        driver: &mut Driver,
        candidate: &Candidate,
        snapshot: &Snapshot,
    ) -> Attempt<()> {
        let body = snapshot
            .read
            .as_ref()
            .map_or(&Json::Null, |read| &read.body);
        let context = driver.context;
        envelopes::learn_for_read(driver, body, &|name| context.is_api_name(name));
        driver.reload()?;
        let envelope = |driver: &Driver| {
            let create = driver.resource().create.as_ref();
            create
                .map(|create| create.response_envelope.clone())
                .unwrap_or_default()
        };
        envelopes::learn_for_write(
            driver,
            "create_response_envelope",
            &envelope(driver),
            &self.create.body,
        );
        driver.reload()?;
        let shown = match &driver.resource().read {
            Some(read) if !driver.is_searched() => at(body, &read.response_envelope),
            _ => body,
        };
        let is_key =
            |value: &Json| !value.is_null() && plain_text(value) == plain_text(&candidate.key);
        let mut key = driver.key_path().pop().unwrap_or_default();
        let answered = match &candidate.origin {
            Origin::Response(path) => path.last(),
            _ => None,
        };
        if matches!(candidate.origin, Origin::Engine) || is_key(at(shown, &driver.key_path())) {
            let doubted = driver
                .doubts(Risk::GuessedKey)
                .find_map(|doubt| doubt.attribute.clone());
            // A search finds an object by any of its values, and so confirms no key.
            if let Some(key) = doubted.filter(|_| !driver.is_searched()) {
                driver.learn("key", key, "this key read the object that was created");
            }
        } else {
            let mut holders: Vec<_> = properties(shown)
                .filter(|(_, value)| is_key(value))
                .map(|(name, _)| name)
                .collect();
            holders.sort_by_key(|name| (Some(*name) != answered, !is_key_like(name)));
            if let Some(name) = holders.first().copied().or(answered) {
                if driver.attribute_shown_as(name).is_none() {
                    driver.learn_output(
                        name,
                        TypeName::String,
                        "a response had the property, and the document lacks it",
                    );
                }
                let seen = "this key read the object that was created, and the guessed key did not";
                driver.learn("key", spelled(&[name]), seen);
                key.clone_from(name);
            }
        }
        let in_object = at(
            at(&self.create.body, &envelope(driver)),
            std::slice::from_ref(&key),
        );
        match &candidate.origin {
            Origin::Response(path) if !is_key(in_object) => {
                driver.learn_of(
                    &key,
                    "issued_at",
                    spelled(path),
                    "the create response had the key at this location",
                );
            }
            Origin::List if self.create.is_success() && driver.resource().unique_by.is_empty() => {
                let is_marked = |name: &&str| {
                    self.entry
                        .marked
                        .iter()
                        .any(|marked| is_same_name(marked, name))
                };
                let name = driver
                    .attributes()
                    .map(|attribute| attribute.wire_name())
                    .find(is_marked);
                if let Some(name) = name.map(str::to_owned) {
                    driver.learn(
                        "unique_by",
                        [name],
                        "the create response had no key, and the list showed the object by this attribute",
                    );
                }
            }
            _ => {}
        }
        driver.reload()
    }
}
