//! An object that is proved to be the probe's own.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::Value as Json;
use tfsmith_runtime::session::Object;

use super::deleting::Deletion;
use super::locating::{self, Search};
use super::ownership::{self, Evidence, evidence, fingerprint, is_another};
use super::{addressing, shape};
use crate::spec::{Attribute, Mode};
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::Exchange;
use crate::tools::probe::engine::guard::Edit;
use crate::tools::probe::engine::json::{Arguments, objects};
use crate::tools::probe::engine::results::{Snapshot, Step};
use crate::tools::probe::failure::Attempt;
use crate::tools::probe::journal::Entry;
use crate::tools::probe::values::arguments::{ArgumentMaker, Values, is_sampled};

/// How long a read may lag behind an update.
const PATIENCE: Duration = Duration::from_secs(8);

pub struct ProbeObject {
    /// Its import id.
    pub id: String,
    /// Its number in the journal.
    pub entry: usize,
    pub maker: ArgumentMaker,
    pub created_with: Arguments,
    /// What it has been given, as far as the server took it.
    pub arguments: Arguments,
    /// Its read when it was new, and its last one.
    pub initial: Snapshot,
    pub snapshot: Snapshot,
    /// The create and its response. A singleton has none.
    pub create: Option<Exchange>,
    /// What Terraform would have stored after the engine's create, even one that failed.
    pub created: Object,
    pub create_error: Option<String>,
    /// The attributes that an update changed without being asked to.
    pub side_effects: BTreeSet<String>,
    /// The names whose change gave it another id.
    pub moved_by: BTreeSet<String>,
}

impl ProbeObject {
    pub fn entry(&self, driver: &Driver) -> Attempt<Entry> {
        Ok(driver.context.journal().entry(self.entry)?)
    }

    /// Reads it again if there are new facts.
    pub fn sync(&mut self, driver: &mut Driver) -> Attempt<()> {
        driver.reload()?;
        match self.snapshot.facts == driver.facts {
            true => Ok(()),
            false => self.refresh(driver),
        }
    }

    pub fn refresh(&mut self, driver: &mut Driver) -> Attempt<()> {
        driver.reload()?;
        let snapshot = driver.look(&self.id);
        self.adopt(driver, snapshot)
    }

    fn adopt(&mut self, driver: &Driver, snapshot: Snapshot) -> Attempt<()> {
        if snapshot.state.is_null() {
            let error = snapshot
                .error
                .unwrap_or("the object can no longer be found".into());
            return Err(error.into());
        }
        if is_another(&self.entry(driver)?, &self.id, &snapshot) {
            return Err(format!("`{}` now reads an object with another name", self.id).into());
        }
        // Others may change a singleton meanwhile, and no update must take their values back.
        if self.create.is_none() {
            for (name, value) in &mut self.arguments {
                if !is_sampled(driver.resource(), name) && !snapshot.state[name].is_null() {
                    value.clone_from(&snapshot.state[name]);
                }
            }
        }
        self.snapshot = snapshot;
        self.record(driver)
    }

    /// Brings the journal up to date, so that a later run can find the object and prove it.
    pub fn record(&self, driver: &Driver) -> Attempt<()> {
        let entry = self.entry(driver)?;
        let is_marked = entry.shows_marker || entry.marker.is_in_text(&self.id);
        let fingerprint = (!is_marked).then(|| fingerprint(driver, &self.snapshot));
        let id = Some(self.id.clone());
        if (&entry.id, &entry.facts, &entry.fingerprint) == (&id, &driver.facts, &fingerprint)
            && !entry.may_have_moved
        {
            return Ok(());
        }
        Ok(driver.context.journal().change(self.entry, |entry| {
            (entry.id, entry.fingerprint, entry.may_have_moved) = (id, fingerprint, false);
            entry.facts.clone_from(&driver.facts);
        })?)
    }

    /// Its state as an import gives it, with the outputs that only the create returned.
    pub fn state(&self, driver: &Driver) -> Object {
        let mut object = self.snapshot.object.clone();
        for attribute in driver
            .attributes()
            .filter(|found| found.mode == Mode::Computed)
        {
            let issued = self.created.state.get(&attribute.name);
            if object.state.get(&attribute.name).is_null() && !issued.is_null() {
                object.state.set(&attribute.name, issued.clone());
            }
        }
        object
    }

    /// A new, harmless value for each argument that `fits`.
    pub fn changes(&self, driver: &Driver, fits: impl Fn(&Attribute) -> bool) -> Arguments {
        let values = Values {
            resource: driver.resource(),
            initial: &self.initial.state,
            held: &self.snapshot.state,
            sent: &self.arguments,
        };
        let change = |attribute: &Attribute| {
            let value =
                (self.maker).change(driver.context.api, driver.spec(), attribute, &values)?;
            Some((attribute.name.clone(), value))
        };
        driver
            .attributes()
            .filter(|attribute| fits(attribute))
            .filter_map(change)
            .collect()
    }

    /// Whether an argument holds the marker by which the object is known.
    pub fn is_known_by(&self, driver: &Driver, name: &str) -> bool {
        let marker = &self.maker.values.marker;
        let created_with =
            |attribute: &&Attribute| marker.is_in(&self.initial.state[&attribute.name]);
        let marked = ownership::marked_attributes(driver, marker, &self.arguments);
        marked
            .iter()
            .copied()
            .filter(created_with)
            .any(|attribute| attribute.name == name)
    }

    /// Sends one update with these changes.
    pub fn change(
        &mut self,
        driver: &mut Driver,
        changes: &Arguments,
        edit: Option<Edit>,
    ) -> Attempt<Step> {
        self.sync(driver)?;
        let mut arguments = self.arguments.clone();
        arguments.extend(changes.clone());
        self.update(driver, &self.state(driver), arguments, edit)
    }

    /// Updates it from `prior` to `arguments`, and reads it again. Even a refusal may have changed it.
    pub fn update(
        &mut self,
        driver: &mut Driver,
        prior: &Object,
        arguments: Arguments,
        edit: Option<Edit>,
    ) -> Attempt<Step> {
        let entry = self.entry(driver)?;
        addressing::check(driver, &entry, &self.snapshot)?;
        let before = self.snapshot.state.clone();
        let is_renamed =
            |name: &&String| self.is_known_by(driver, name) && before[*name] != arguments[*name];
        let renamed: Vec<_> = arguments.keys().filter(is_renamed).cloned().collect();
        if !renamed.is_empty() {
            let has_marked_id = self.maker.values.marker.is_in_text(&self.id);
            (driver.context.journal())
                .change(self.entry, |entry| entry.may_have_moved = has_marked_id)?;
        }
        let step = driver.update(prior, &arguments, PATIENCE, edit);
        if step.last_write().is_some() {
            // Cleaning up knows an object with no marker only by its values at the last read.
            let mut snapshot = match entry.fingerprint {
                Some(_) => driver.guard.essential(|| driver.look(&self.id)),
                None => driver.look(&self.id),
            };
            addressing::check_answer(driver, &entry, &step, [&self.snapshot, &snapshot])?;
            if !renamed.is_empty()
                && let Some((id, moved)) = self.moved_to(driver, &step, &snapshot)?
            {
                (self.id, snapshot) = (id, moved);
                self.moved_by.extend(renamed);
            }
            // The read may show a value in another shape than it was written in, once it has one.
            if snapshot.error.is_some() && !snapshot.shown.is_null() {
                snapshot = shape::learn_own(driver, &self.id, &arguments)?;
            }
            self.adopt(driver, snapshot)?;
            let is_side_effect = |name: &&String| {
                let held = &before[*name];
                !arguments.contains_key(*name)
                    && !held.is_null()
                    && *held != self.snapshot.state[*name]
            };
            let names = driver.attributes().map(|attribute| &attribute.name);
            self.side_effects
                .extend(names.filter(is_side_effect).cloned());
        }
        driver.context.limits().check()?;
        Ok(step)
    }

    /// Deletes it and proves it gone. Gives the engine's error if the engine alone did not manage.
    pub fn delete(
        &self,
        driver: &mut Driver,
        state: &Object,
        patience: Duration,
    ) -> Attempt<Option<String>> {
        let deletion = Deletion {
            number: self.entry,
            entry: &self.entry(driver)?,
            id: &self.id,
            snapshot: &self.snapshot,
            state,
        };
        deletion.run(driver, patience)
    }

    /// The id and read of an object that a rename has taken from its old id.
    fn moved_to(
        &self,
        driver: &Driver,
        update: &Step,
        at_old_id: &Snapshot,
    ) -> Attempt<Option<(String, Snapshot)>> {
        let entry = self.entry(driver)?;
        if !at_old_id.state.is_null() && !is_another(&entry, &self.id, at_old_id) {
            return Ok(None);
        }
        let answered = update.last_write().map(|write| &write.body).into_iter();
        let answered = answered.flat_map(objects);
        let answered = answered
            .filter_map(|(_, object)| driver.id_with_key(&entry.place, driver.key_in(object)));
        let ids = driver
            .id_of(&Json::from(&update.object.state))
            .into_iter()
            .chain(answered);
        let mut reads = ids
            .filter(|id| *id != self.id)
            .map(|id| (driver.look(&id), id));
        if let Some((snapshot, id)) =
            reads.find(|(read, _)| evidence(&entry, &read.shown) == Evidence::Marker)
        {
            return Ok(Some((id, snapshot)));
        }
        Ok(match locating::search(driver, &entry) {
            Search::Found(id, snapshot) if id != self.id => Some((id, *snapshot)),
            _ => None,
        })
    }
}
