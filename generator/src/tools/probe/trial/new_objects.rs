//! Probes a resource on objects that it creates: one to learn on, one that is given every value at
//! once, and one that the engine takes through its life by itself.

use std::time::Duration;

use tfsmith_runtime::session::Object;

use super::findings::{Findings, Parent};
use crate::facts::observed::Facts;
use crate::spec::Flag;
use crate::tools::probe::engine::driver::{Driver, has_facts};
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::failure::{Attempt, FailureKind};
use crate::tools::probe::journal::{CreateOutcome, Entry};
use crate::tools::probe::learn::batches::{Changed, Editor};
use crate::tools::probe::learn::{
    archives, clearing, comparing, creates, fixed, immutable, omitting, paging, update_call,
    waiting,
};
use crate::tools::probe::life::{self, Life, StepResult};
use crate::tools::probe::objects::creating::{Creator, remarked};
use crate::tools::probe::objects::object::ProbeObject;
use crate::tools::probe::objects::{deleting, shape};
use crate::tools::probe::plan::other_creates;
use crate::tools::probe::values::arguments::ArgumentMaker;
use crate::tools::probe::values::harmless::is_argument;

/// How long the engine may wait by itself for a deleted object to go.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a deleted object's name may take to become free.
const NAME_LAG: Duration = Duration::from_secs(2);
/// With one of these facts, the engine was seen to reach the wrong object or none without it.
const ADDRESSING: [&str; 5] = ["key", "key_follows", "parameters", "create", "update"];

pub struct Trial<'a, 'd> {
    driver: &'a mut Driver<'d>,
    findings: &'a mut Findings,
    creator: Creator,
    /// The facts that the trial starts from, and how the resource does under them.
    start: Facts,
    baseline: Life,
    /// What updates did to the first object.
    changed: Changed,
}

impl<'a, 'd> Trial<'a, 'd> {
    pub fn new(driver: &'a mut Driver<'d>, findings: &'a mut Findings) -> Self {
        Self {
            start: driver.facts.clone(),
            driver,
            findings,
            creator: Creator::default(),
            baseline: Life::default(),
            changed: Changed::default(),
        }
    }

    /// With `is_needed`, it leaves an object for other resources to refer to.
    pub fn run(mut self, maker: &ArgumentMaker, is_needed: bool) -> Attempt<()> {
        let first = self.create_first(maker).inspect_err(|failure| {
            if failure.kind != FailureKind::Skipped {
                self.findings.life.create = StepResult::Failed(failure.message.clone());
            }
        })?;
        let (last, is_deleted) = match has_facts(self.driver.resource()) {
            true => self.learn_and_test(first)?,
            false => self.only_test(first)?,
        };
        self.driver.context.limits().check()?;
        match self.findings.life.step_worse_than(&self.baseline) {
            Some(step) => self.findings.notes.push(format!(
                "the observed facts are discarded, since `{step}` passes without them and not with them"
            )),
            None if self.findings.life.create.is_failed() => {}
            None => self.findings.facts = Some(self.driver.facts.clone()),
        }
        if is_needed {
            let (maker, arguments) = remarked(&last.maker, &last.created_with);
            let mut parent = match is_deleted {
                true => self.creator.create(self.driver, &maker, arguments)?,
                false => last,
            };
            parent.sync(self.driver)?;
            self.plan_last_look(&parent)?;
            let (state, key) = (
                (&parent.state(self.driver).state).into(),
                self.driver.resource().key.clone(),
            );
            self.findings.parent = Some(Parent { state, key });
        }
        Ok(())
    }

    /// Creates the first object, by another call if the inferred create is refused.
    fn create_first(&mut self, maker: &ArgumentMaker) -> Attempt<ProbeObject> {
        let create = |trial: &mut Self| {
            trial.driver.reload()?;
            let arguments = maker.for_create(trial.driver.spec(), trial.driver.resource())?;
            trial.creator.create(trial.driver, maker, arguments)
        };
        let refused = match create(self) {
            Err(failure)
                if failure.kind == FailureKind::Refused && has_facts(self.driver.resource()) =>
            {
                failure
            }
            outcome => return outcome,
        };
        let used = self
            .driver
            .resource()
            .create
            .as_ref()
            .map(ToString::to_string);
        for other in other_creates(self.driver.context.api, &self.driver.read) {
            if Some(&other) == used.as_ref() {
                continue;
            }
            self.driver.facts.clone_from(&self.start);
            self.driver.learn(
                "create",
                other,
                "this operation created the object, and the guessed create did not",
            );
            if let Ok(object) = create(self) {
                return Ok(object);
            }
        }
        Err(refused)
    }

    /// Gives the last object, and whether that is deleted.
    fn learn_and_test(&mut self, mut first: ProbeObject) -> Attempt<(ProbeObject, bool)> {
        self.measure_baseline(&first)?;
        self.learn_from_create(&mut first)?;
        let immutable = self.learn_from_updates(&mut first)?;
        let state = first.state(self.driver);
        let entry = first.entry(self.driver)?;
        match first.delete(self.driver, &state, Duration::ZERO) {
            Ok(error) => self.baseline.delete = StepResult::of_error(error),
            Err(failure) if failure.kind == FailureKind::Unproved => return Err(failure),
            Err(failure) => {
                // A second object could not be removed either, so the first must do.
                clearing::confirm_defaults(self.driver, None)?;
                self.driver.facts.remove("job");
                self.baseline.import = StepResult::Untried;
                first.refresh(self.driver)?;
                self.findings.life.create = first
                    .create_error
                    .as_ref()
                    .map_or(StepResult::Passed, |_| StepResult::Untried);
                let state = first.state(self.driver);
                self.test_while_alive(&mut first, state)?;
                self.findings.life.delete = match self.driver.resource().delete {
                    Some(_) => StepResult::Failed(failure.message),
                    None => StepResult::NotApplicable,
                };
                return Ok((first, false));
            }
        }
        let mut second = self.create_again(&first, entry, &state)?;
        self.confirm(&first, &mut second)?;
        if let Some(full) = creates::with_all_values(
            self.driver,
            &mut self.creator,
            &second,
            &self.changed,
            &immutable,
        )? {
            clearing::confirm_defaults_beside(self.driver, &full)?;
            paging::learn(self.driver, &second.entry(self.driver)?.place)?;
            self.plan_last_look(&full)?;
            // If this fails, cleaning up tries again.
            _ = full.delete(self.driver, &full.state(self.driver), Duration::ZERO);
        }
        creates::learn_overwriting(self.driver, &second)?;
        second.sync(self.driver)?;
        self.test(second)
    }

    /// For a resource that shares its read with another, and so can have no facts.
    fn only_test(&mut self, mut object: ProbeObject) -> Attempt<(ProbeObject, bool)> {
        object.refresh(self.driver)?;
        self.changed.stored = object.changes(self.driver, |attribute| !attribute.has(Flag::Unread));
        self.test(object)
    }

    /// The steps that need no write, under the facts that the trial started from.
    fn measure_baseline(&mut self, first: &ProbeObject) -> Attempt<()> {
        let is_unaided = !self.is_readdressed() && !self.driver.facts.contains_key("gone");
        if first.create_error.is_none() && is_unaided {
            let learnt = self.driver.facts.clone();
            self.driver.use_facts(self.start.clone())?;
            self.baseline.create = StepResult::Passed;
            self.baseline.plan =
                StepResult::of(life::settle(self.driver, &first.created, &first.arguments));
            self.baseline.import = StepResult::of(life::import(self.driver, first));
            self.driver.use_facts(learnt)?;
        }
        Ok(())
    }

    fn is_readdressed(&self) -> bool {
        ADDRESSING
            .iter()
            .any(|key| self.driver.facts.get(*key) != self.start.get(*key))
    }

    fn learn_from_create(&mut self, object: &mut ProbeObject) -> Attempt<()> {
        let driver = &mut *self.driver;
        object.snapshot = shape::learn_own(driver, &object.id, &object.arguments)?;
        waiting::learn_status(driver, object)?;
        creates::learn_request_keys(driver, object);
        for (name, value) in &object.created_with {
            comparing::judge_created(
                driver,
                name,
                value,
                &serde_json::Value::Null,
                &object.snapshot,
            );
        }
        object.sync(driver)?;
        object.initial = object.snapshot.clone();
        clearing::propose_defaults(driver, object);
        object.sync(driver)
    }

    /// Gives the values that no update seems to change.
    fn learn_from_updates(&mut self, object: &mut ProbeObject) -> Attempt<Arguments> {
        let varied = object.changes(self.driver, |_| true);
        let is_unvaried = |name: &String| !varied.contains_key(name) && !self.driver.is_in_id(name);
        let unvaried = self
            .driver
            .attributes()
            .filter(|found| is_argument(found) && is_unvaried(&found.name));
        self.findings.unvaried = unvaried
            .map(|attribute| attribute.wire_name().to_owned())
            .collect();

        let editor = &mut Editor {
            driver: self.driver,
            object,
        };
        let mut changed = update_call::learn(editor)?;
        comparing::learn_shuffling(editor.driver, editor.object)?;
        omitting::learn_update_style(editor, &changed)?;
        fixed::learn(editor, &mut changed)?;
        omitting::learn_kept_secrets(editor, &changed)?;
        let immutable = immutable::suspects(editor, &changed)?;
        clearing::learn(editor, &changed)?;
        omitting::learn_outputs(editor, &changed)?;
        waiting::propose_job(editor.driver, editor.object);
        editor.sync()?;
        self.changed = changed;
        Ok(immutable)
    }

    /// Creates the first object again. Only the same name shows whether the delete has freed it.
    fn create_again(
        &mut self,
        first: &ProbeObject,
        entry: Entry,
        state: &Object,
    ) -> Attempt<ProbeObject> {
        let is_archived = deleting::only_hides(self.driver, &entry);
        if is_archived && archives::learn_purge(self.driver, first, state)? {
            self.driver.context.journal().remove(first.entry)?;
        }
        // The object may have been renamed, and it is the last name that the server would keep.
        let mut arguments = first.created_with.clone();
        for (name, value) in &mut arguments {
            if first.is_known_by(self.driver, name) {
                value.clone_from(&first.arguments[name]);
            }
        }
        for attempt in 0.. {
            match self
                .creator
                .create(self.driver, &first.maker, arguments.clone())
            {
                Err(failure) if failure.kind == FailureKind::NameTaken => {}
                outcome => return outcome,
            }
            match attempt {
                0 => std::thread::sleep(NAME_LAG),
                1 if !is_archived && archives::learn_purge(self.driver, first, state)? => {}
                _ => break,
            }
        }
        self.driver.facts.remove("after_delete");
        self.driver.reload()?;
        self.creator.delete_only_hides = true;
        let facts = self.driver.facts.clone();
        self.driver.context.journal().add(Entry {
            delete_only_hides: true,
            facts,
            ..entry
        })?;
        self.findings.notes.push(
            "the name stays in use after the delete, so an object that is destroyed cannot be created again"
                .into(),
        );
        let (maker, arguments) = remarked(&first.maker, &arguments);
        self.creator.create(self.driver, &maker, arguments)
    }

    /// Tests on a second object the facts that one object could only suggest.
    fn confirm(&mut self, deleted: &ProbeObject, second: &mut ProbeObject) -> Attempt<()> {
        if second.create_error.is_some() && self.driver.facts.remove("job").is_some() {
            second.sync(self.driver)?;
            second.delete(self.driver, &second.state(self.driver), Duration::ZERO)?;
            let (maker, arguments) = remarked(&second.maker, &second.created_with);
            *second = self.creator.create(self.driver, &maker, arguments)?;
        }
        second.sync(self.driver)?;
        waiting::learn_status(self.driver, second)?;
        second.initial = second.snapshot.clone();
        // The sign of absence must last, and stay with the deleted object while another is read.
        if self.driver.facts.contains_key("gone") && deleted.id != second.id {
            let snapshot = self.driver.look(&deleted.id);
            let is_plain = snapshot
                .read
                .as_ref()
                .is_some_and(|read| matches!(read.status, Some(404 | 410)));
            if is_plain || !snapshot.state.is_null() {
                self.driver.facts.remove("gone");
            }
        }
        clearing::confirm_defaults(self.driver, Some(second))
    }

    /// Takes a new object through the rest of its life.
    fn test(&mut self, mut object: ProbeObject) -> Attempt<(ProbeObject, bool)> {
        self.findings.life.create = StepResult::of_error(object.create_error.clone());
        let state = match object.create_error {
            None => object.created.clone(),
            Some(_) => object.state(self.driver),
        };
        let state = self.test_while_alive(&mut object, state)?;
        if self.driver.resource().delete.is_none() {
            self.findings.life.delete = StepResult::NotApplicable;
            return Ok((object, false));
        }
        self.plan_last_look(&object)?;
        let deleted = object.delete(self.driver, &state, PATIENCE);
        let (is_deleted, life) = (deleted.is_ok(), &mut self.findings.life);
        life.delete = StepResult::of_error(deleted.unwrap_or_else(|failure| Some(failure.message)));
        // Where no value can be changed, the one change left to be seen is the deletion.
        if is_deleted && life.drift == StepResult::Untried && !life.update.is_failed() {
            let refreshed = self.driver.refresh(&state).into_object();
            life.drift = StepResult::of(refreshed);
        }
        Ok((object, is_deleted))
    }

    /// Has the cleanup look for an object's marker in the list, which may still show the object after
    /// its delete, or a copy that a retry has made.
    fn plan_last_look(&self, object: &ProbeObject) -> Attempt<()> {
        let entry = object.entry(self.driver)?;
        // A second search would remove the copy that the first is for, which then could not account for it.
        let is_planned = self.driver.context.journal().has_search_for(&entry);
        if entry.shows_marker && self.driver.resource().list.is_some() && !is_planned {
            let facts = self.driver.facts.clone();
            let search = Entry {
                id: None,
                create: CreateOutcome::Rejected,
                facts,
                ..entry
            };
            self.driver.context.journal().add(search)?;
        }
        Ok(())
    }

    /// Gives the state that Terraform would hold afterwards.
    fn test_while_alive(&mut self, object: &mut ProbeObject, state: Object) -> Attempt<Object> {
        let is_new = object.arguments == object.created_with && object.create_error.is_none();
        let settled = life::settle(self.driver, &state, &object.arguments);
        let mut state = settled.clone().unwrap_or(state);
        self.findings.life.import = StepResult::of(life::import(self.driver, object));
        let [update, drift] = life::update(self.driver, object, &mut state, &self.changed)?;
        let life = &mut self.findings.life;
        (life.update, life.drift) = (update, drift);
        life.plan = if is_new || settled.is_ok() {
            StepResult::of(settled)
        } else {
            StepResult::Untried
        };

        let has_failed = life.update.is_failed() || life.drift.is_failed();
        if has_failed && self.driver.facts != self.start && !self.is_readdressed() {
            let learnt = std::mem::replace(&mut self.driver.facts, self.start.clone());
            if object.refresh(self.driver).is_ok() {
                let mut imported = object.state(self.driver);
                let results = life::update(self.driver, object, &mut imported, &self.changed);
                [self.baseline.update, self.baseline.drift] = results.unwrap_or_default();
            }
            self.driver.facts = learnt;
            object.refresh(self.driver)?;
        }
        self.findings.note_unchanged(self.driver, &self.changed);
        Ok(state)
    }
}
