//! Sends many changes in one update, and splits them only when the server refuses.

use std::collections::{BTreeMap, VecDeque};

use serde_json::Value as Json;

use super::comparing::{self, Fate};
use crate::infer::vocabulary::REVISION;
use crate::spec::{Attribute, Encoding, Flag, Mode};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::{Exchange, Verdict};
use crate::tools::probe::engine::guard::Edit;
use crate::tools::probe::engine::json::{Arguments, properties};
use crate::tools::probe::engine::refusal;
use crate::tools::probe::engine::results::Step;
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::objects::object::ProbeObject;
use crate::tools::probe::objects::{envelopes, shape};
use crate::tools::probe::words::NAMING;

/// How many updates one batch may take before the rest of it is given up.
const MOST_UPDATES: usize = 16;
/// How many unchanged values one update may turn out to need.
const MOST_ADDITIONS: usize = 3;

/// What became of a batch of changes. Those that got no verdict are in none of the maps.
#[derive(Default)]
pub struct Changed {
    pub stored: Arguments,
    /// Accepted, with no effect.
    pub ignored: Arguments,
    pub refused: Arguments,
    /// Accepted, and not shown by the read.
    pub unseen: Arguments,
    /// The engine's error for each change that failed, with a verdict or without.
    pub errors: BTreeMap<String, String>,
    /// The last update that failed, and the engine's error.
    pub refusal: Option<Exchange>,
    pub error: Option<String>,
}

impl Changed {
    /// Adds a later batch. What was once stored can be changed, whatever happens to it later.
    pub fn absorb(&mut self, later: Self) {
        self.stored.extend(later.stored);
        self.ignored.extend(later.ignored);
        self.refused.extend(later.refused);
        self.unseen.extend(later.unseen);
        for map in [&mut self.ignored, &mut self.refused, &mut self.unseen] {
            map.retain(|name, _| !self.stored.contains_key(name));
        }
        self.errors.extend(later.errors);
        (self.errors).retain(|name, _| !self.stored.contains_key(name));
        self.refusal = later.refusal.or(self.refusal.take());
        self.error = later.error.or(self.error.take());
    }
}

/// One of the probe's objects, and the engine that updates it.
pub struct Editor<'a, 'd> {
    pub driver: &'a mut Driver<'d>,
    pub object: &'a mut ProbeObject,
}

impl<'d> Editor<'_, 'd> {
    pub fn changes(&self, fits: impl Fn(&Attribute) -> bool) -> Arguments {
        self.object.changes(self.driver, fits)
    }

    pub fn send(&mut self, changes: &Arguments, edit: Option<Edit>) -> Attempt<Step> {
        self.object.change(self.driver, changes, edit)
    }

    pub fn sync(&mut self) -> Attempt<()> {
        self.object.sync(self.driver)
    }

    /// Runs an experiment under the facts that `propose` adds, and keeps them only if it succeeds.
    pub fn try_facts(
        &mut self,
        propose: impl FnOnce(&mut Driver<'d>),
        experiment: impl FnOnce(&mut Self) -> Attempt<bool>,
    ) -> Attempt<bool> {
        self.sync()?;
        let facts = self.driver.facts.clone();
        propose(self.driver);
        let is_kept = match self.sync() {
            Ok(()) => experiment(self),
            Err(_) => Ok(false),
        };
        if !matches!(is_kept, Ok(true)) {
            self.driver.use_facts(facts)?;
        }
        self.sync()?;
        is_kept
    }

    /// Sends the changes, in as many updates as it takes to tell which of them the server refuses.
    pub fn try_all(&mut self, changes: Arguments) -> Attempt<Changed> {
        let (mut changed, mut batches) = (Changed::default(), VecDeque::from([changes]));
        for _ in 0..MOST_UPDATES {
            batches.retain(|batch| !batch.is_empty());
            let Some(mut batch) = batches.pop_front() else {
                break;
            };
            let mut outcome = self.try_once(&batch)?;
            if outcome.error.is_some() {
                self.add_what_is_missing(&batch, &mut outcome)?;
            }
            batch.retain(|name, _| outcome.error.is_some() && !outcome.stored.contains_key(name));
            let refusal = outcome.refusal.clone();
            changed.absorb(outcome);
            if refusal.as_ref().is_some_and(Exchange::is_outage) {
                break;
            }
            let mut blamed = refusal
                .as_ref()
                .map(|refusal| self.blame(refusal, &batch))
                .unwrap_or_default();
            blamed.retain(|name| batch.contains_key(name));
            if batch.len() > 1 && blamed.is_empty() {
                let half: Vec<_> = batch.keys().skip(batch.len() / 2).cloned().collect();
                let second = half
                    .iter()
                    .filter_map(|name| batch.shift_remove_entry(name))
                    .collect();
                batches.extend([batch, second]);
                continue;
            }
            let (taken_out, rest): (Arguments, _) = (batch.into_iter())
                .partition(|(name, _)| blamed.is_empty() || blamed.contains(name));
            // A word in a refusal may be an argument's name by chance, so each is tried alone too.
            if !rest.is_empty() || taken_out.len() > 1 {
                let quoted = refusal
                    .iter()
                    .flat_map(|refusal| refusal::quotes(&refusal.body, &taken_out))
                    .count();
                let alone = taken_out.clone().into_iter().filter(|_| quoted == 0);
                batches.extend(alone.map(|change| Arguments::from_iter([change])));
            }
            let error = changed.error.clone().unwrap_or_default();
            (changed.errors).extend(taken_out.keys().map(|name| (name.clone(), error.clone())));
            if refusal.is_some_and(|refusal| refusal.verdict() == Verdict::Refused) {
                changed.refused.extend(taken_out);
            }
            batches.push_front(rest);
        }
        Ok(changed)
    }

    /// Sends the changes in one update, and says what became of each.
    pub fn try_once(&mut self, batch: &Arguments) -> Attempt<Changed> {
        self.sync()?;
        let before = self.object.snapshot.state.clone();
        let step = self.send(batch, None)?;
        let (is_accepted, mut changed) = (step.is_accepted(), Changed::default());
        if let Some(update) = self
            .driver
            .resource()
            .update
            .clone()
            .filter(|_| is_accepted)
            && let Some(sent) = step.last_of(Some(&update))
        {
            envelopes::learn_for_write(
                self.driver,
                "update_response_envelope",
                &update.response_envelope,
                &sent.body,
            );
        }
        for (name, value) in batch {
            // Part of a refused update may have taken effect, by an earlier call.
            let snapshot = &self.object.snapshot;
            if !is_accepted && before[name] == snapshot.state[name] {
                continue;
            }
            let fate = comparing::judge(self.driver, name, value, &before[name], snapshot);
            match fate {
                Fate::Stored | Fate::Rewritten => {
                    changed.stored.insert(name.clone(), value.clone())
                }
                Fate::Ignored => changed.ignored.insert(name.clone(), value.clone()),
                Fate::Unseen | Fate::Other => changed.unseen.insert(name.clone(), value.clone()),
            };
            if matches!(fate, Fate::Stored | Fate::Rewritten | Fate::Unseen) {
                self.object.arguments.insert(name.clone(), value.clone());
            }
        }
        if !is_accepted {
            changed.refusal = step.last_write().cloned();
            changed.error = step.error;
        }
        Ok(changed)
    }

    /// The attributes that a refusal is about.
    pub fn blame(&self, refusal: &Exchange, batch: &Arguments) -> Vec<String> {
        let quoted = refusal::quotes(&refusal.body, batch);
        match quoted.is_empty() {
            true => refusal::mentions(&refusal.body, self.driver.attributes()),
            false => quoted,
        }
    }

    /// A refusal that names only what was not changed, such as the object's version, may ask for
    /// that to be sent too. It is believed if the update then works.
    fn add_what_is_missing(&mut self, batch: &Arguments, outcome: &mut Changed) -> Attempt<()> {
        let (facts, mut refusal) = (self.driver.facts.clone(), outcome.refusal.clone());
        for _ in 0..MOST_ADDITIONS {
            let Some(name) = refusal
                .as_ref()
                .and_then(|refusal| self.missing(refusal, batch))
            else {
                break;
            };
            let seen = "an update was refused without the attribute, and accepted with it";
            if self.driver.attribute(&name).is_none() {
                let of = shape::type_of(&self.object.snapshot.shown[&name]);
                self.driver.learn_output(
                    &name,
                    of,
                    "the read response had the property, and the document lacks it",
                );
            }
            if (self.driver.attribute(&name)).is_none_or(|found| found.mode == Mode::Computed) {
                self.driver.learn_of(&name, "in_update", true, seen);
            }
            self.driver.learn_of(&name, "always_send", true, seen);
            let again = self.try_once(batch)?;
            if again.error.is_none() {
                *outcome = again;
                return Ok(());
            }
            refusal = again.refusal;
        }
        self.driver.use_facts(facts)
    }

    fn missing(&self, refusal: &Exchange, batch: &Arguments) -> Option<String> {
        let (named, snapshot) = (self.blame(refusal, batch), &self.object.snapshot);
        let is_about_request = refusal.verdict() == Verdict::Refused || refusal.status == Some(409);
        if !is_about_request || named.iter().any(|name| batch.contains_key(name)) {
            return None;
        }
        let is_unsent = |attribute: &&Attribute| {
            let is_writable = !attribute.has(Flag::NotInUpdate) && attribute.mode != Mode::Computed;
            !attribute.has(Flag::AlwaysSent)
                && !attribute.has(Flag::Parameter)
                && (is_writable || REVISION.ends(&attribute.name))
                && !snapshot.state[&attribute.name].is_null()
        };
        let mentioned = named
            .iter()
            .filter_map(|name| self.driver.attribute(name))
            .find(is_unsent);
        let is_stale = matches!(refusal.status, Some(409 | 412 | 428));
        let mut versions = properties(&snapshot.shown)
            .map(|(name, _)| name)
            .filter(|name| {
                REVISION.ends(name) && (is_stale || refusal::says(&refusal.body, &[name]))
            });
        let version = versions.find_map(|name| match self.driver.attribute_shown_as(name) {
            Some(attribute) => Some(attribute)
                .filter(is_unsent)
                .map(|found| found.name.clone()),
            None => Some(name.clone()),
        });
        mentioned
            .map(|attribute| attribute.name.clone())
            .or(version)
    }

    /// A change that is known to take effect, which shows that an update as a whole worked.
    pub fn control(
        &self,
        stored: &Arguments,
        fits: impl Fn(&Attribute) -> bool,
    ) -> Option<Arguments> {
        let is_known = |attribute: &Attribute| {
            stored.contains_key(&attribute.name)
                && self.is_in_main_update(attribute)
                && fits(attribute)
        };
        let changes = self.changes(is_known).into_iter();
        let best = changes.min_by_key(|(name, value)| (!value.is_string(), NAMING.ends(name)))?;
        Some(Arguments::from_iter([best]))
    }

    /// Whether the update itself carries an argument, and no extra call.
    pub fn is_in_main_update(&self, attribute: &Attribute) -> bool {
        let mut extras = self.driver.resource().extras.iter();
        !attribute.has(Flag::NotInUpdate)
            && extras.all(|extra| !extra.attributes.contains(&attribute.name))
    }

    /// An edit that takes these attributes out of the update's body, if that is plain JSON.
    pub fn omitting(&self, attributes: &[Attribute]) -> Option<Edit> {
        let update = self.driver.resource().update.as_ref()?;
        let is_plain = matches!(update.encoding?, Encoding::Json | Encoding::MergePatch)
            && update.sends_only.is_none()
            && update.moves.is_empty();
        let envelope = update.request_envelope.clone();
        let names: Vec<_> = attributes
            .iter()
            .map(|found| found.wire_name().to_owned())
            .collect();
        let edit = move |body: &mut Json| {
            let inner = envelope
                .iter()
                .try_fold(body, |json, step| match json.is_array() {
                    true => json.get_mut(0),
                    false => json.get_mut(step),
                });
            if let Some(Json::Object(object)) = inner {
                object.retain(|name, _| !names.contains(name));
            }
        };
        is_plain.then(|| Box::new(edit) as Edit)
    }
}
