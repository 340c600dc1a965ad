//! The test that a resource works: the steps that a user's object goes through, run by the engine
//! with no help from the probe.

use serde_json::Value as Json;
use tfsmith_runtime::session::Object;

use super::engine::driver::Driver;
use super::engine::json::Arguments;
use super::failure::Attempt;
use super::learn::batches::Changed;
use super::objects::object::ProbeObject;
use super::values::harmless::is_argument;
use crate::spec::{Attribute, Flag};

#[derive(Clone, Default, PartialEq)]
pub enum StepResult {
    #[default]
    Untried,
    /// The resource has no such step.
    NotApplicable,
    Passed,
    Failed(String),
}

#[derive(Clone, Default)]
pub struct Life {
    pub create: StepResult,
    /// The plan after the create is empty.
    pub plan: StepResult,
    pub update: StepResult,
    /// A refresh shows a change that was made elsewhere.
    pub drift: StepResult,
    pub import: StepResult,
    pub delete: StepResult,
}

impl Life {
    pub fn steps(&self) -> [(&'static str, &StepResult); 6] {
        [
            ("create", &self.create),
            ("plan", &self.plan),
            ("update", &self.update),
            ("drift", &self.drift),
            ("import", &self.import),
            ("delete", &self.delete),
        ]
    }

    /// The first step that fails here, and passed in `other`.
    pub fn step_worse_than(&self, other: &Self) -> Option<&'static str> {
        let mut pairs = self.steps().into_iter().zip(other.steps());
        let is_worse = |((_, here), (_, there)): &((_, &StepResult), (_, &StepResult))| {
            here.is_failed() && **there == StepResult::Passed
        };
        pairs.find(is_worse).map(|((name, _), _)| name)
    }
}

impl StepResult {
    pub fn is_failed(&self) -> bool {
        matches!(self, Self::Failed(_))
    }

    pub fn of_error(error: Option<String>) -> Self {
        error.map_or(Self::Passed, Self::Failed)
    }

    pub fn of<T>(attempt: Attempt<T>) -> Self {
        Self::of_error(attempt.err().map(|failure| failure.message))
    }
}

/// Refreshes a state, and requires that the plan for these arguments is then empty.
pub fn settle(driver: &Driver, state: &Object, arguments: &Arguments) -> Attempt<Object> {
    let refreshed = driver.refresh(state).into_object()?;
    if refreshed.state.is_null() {
        return Err("a refresh treats the object as deleted".into());
    }
    require_no_change(driver, &refreshed, arguments, |_| true)?;
    Ok(refreshed)
}

/// An import may lack the values that no read shows, but it must not plan to replace the object.
pub fn import(driver: &Driver, object: &ProbeObject) -> Attempt<()> {
    let snapshot = driver.look(&object.id);
    if snapshot.state.is_null() {
        return Err(snapshot
            .error
            .unwrap_or("an import finds no object".into())
            .into());
    }
    let is_readable = |attribute: &Attribute| {
        object.arguments.contains_key(&attribute.name)
            && !is_hidden(driver, attribute)
            && !snapshot.state[&attribute.name].is_null()
    };
    require_no_change(driver, &snapshot.object, &object.arguments, is_readable)
}

fn is_hidden(driver: &Driver, attribute: &Attribute) -> bool {
    let mut children = driver.spec().attributes_of(&attribute.r#type).iter();
    attribute.has(Flag::Unread)
        || attribute.has(Flag::Sensitive)
        || children.any(|child| is_hidden(driver, child))
}

fn require_no_change(
    driver: &Driver,
    state: &Object,
    arguments: &Arguments,
    counts: impl Fn(&Attribute) -> bool,
) -> Attempt<()> {
    let plan = driver.plan(state, arguments)?;
    if let Some(path) = plan.replace.first() {
        return Err(format!("the next plan replaces the object, because of `{path}`").into());
    }
    let is_changed = |attribute: &&Attribute| {
        let planned = plan.planned.get(&attribute.name);
        counts(attribute)
            && is_argument(attribute)
            && !planned.is_unknown()
            && planned != plan.prior.get(&attribute.name)
    };
    let names: Vec<_> = driver
        .attributes()
        .filter(is_changed)
        .map(|attribute| &*attribute.name)
        .collect();
    match names.is_empty() {
        true => Ok(()),
        false => Err(format!("the next plan still changes `{}`", names.join("`, `")).into()),
    }
}

/// Updates the object from `state`, and gives the results of the update and of the test for drift.
/// `changed` says what earlier updates did. `state` becomes what Terraform would then hold.
pub fn update(
    driver: &mut Driver,
    object: &mut ProbeObject,
    state: &mut Object,
    changed: &Changed,
) -> Attempt<[StepResult; 2]> {
    let is_updatable = |attribute: &Attribute| {
        is_argument(attribute)
            && !attribute.has(Flag::ForcesReplacement)
            && !attribute.has(Flag::Parameter)
    };
    // With nothing else to go by, an update that no read can show counts if it is accepted.
    let is_known = |attribute: &Attribute| match changed.stored.is_empty() {
        true => {
            changed.ignored.is_empty()
                && changed.unseen.contains_key(&attribute.name)
                && is_hidden(driver, attribute)
        }
        false => changed.stored.contains_key(&attribute.name),
    };
    let changes = object.changes(driver, |attribute| {
        is_updatable(attribute) && is_known(attribute)
    });
    if changes.is_empty() {
        let unshown = changed.ignored.keys().chain(changed.unseen.keys()).next();
        let unshown = unshown.map(|name| {
            format!("the server accepts a change of `{name}`, and the read does not show it")
        });
        let result = match changed.error.clone().or(unshown) {
            _ if !driver.attributes().any(is_updatable) => StepResult::NotApplicable,
            Some(error) if changed.stored.is_empty() => StepResult::Failed(error),
            _ => StepResult::Untried,
        };
        return Ok([result, StepResult::Untried]);
    }
    let (stale, mut arguments) = (state.clone(), object.arguments.clone());
    arguments.extend(changes.clone());
    let step = object.update(driver, state, arguments.clone(), None)?;
    *state = step.object.clone();
    if let Some(error) = step.error {
        return Ok([StepResult::Failed(error), StepResult::Untried]);
    }
    let settled = settle(driver, state, &arguments);
    object.arguments = arguments;
    // To the state from before the update, the update is a change that someone else has made.
    let drift = match driver.refresh(&stale).into_object() {
        _ if changed.stored.is_empty() || settled.is_err() => StepResult::Untried,
        Err(failure) => StepResult::Failed(failure.message),
        Ok(refreshed) => {
            let [before, after] = [&stale, &refreshed].map(|object| Json::from(&object.state));
            let unseen = changes
                .keys()
                .find(|name| before[*name] == after[*name] && !after.is_null());
            StepResult::of_error(
                unseen.map(|name| format!("a refresh does not show a change of `{name}`")),
            )
        }
    };
    Ok([StepResult::of(settled), drift])
}
