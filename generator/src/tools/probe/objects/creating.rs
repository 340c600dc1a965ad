//! Creates the objects of one resource. Each create is in the journal before it is sent.

use std::collections::BTreeSet;
use std::time::Duration;

use super::addressing;
use super::claiming::Claim;
use super::deleting;
use super::mending::{self, Mender};
use super::object::ProbeObject;
use super::ownership::{self, Evidence, Precedent, evidence, item_key};
use crate::spec::Mode;
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::exchange::{Exchange, Verdict};
use crate::tools::probe::engine::guard::Rules;
use crate::tools::probe::engine::json::Arguments;
use crate::tools::probe::engine::refusal;
use crate::tools::probe::engine::results::{Listing, Step};
use crate::tools::probe::failure::{Attempt, Failure, FailureKind};
use crate::tools::probe::journal::{CreateOutcome, Entry};
use crate::tools::probe::marker::Marker;
use crate::tools::probe::values::arguments::{ArgumentMaker, renew_request_keys};
use crate::tools::probe::words::{NAMING, STORED};

const MOST_TRIES: usize = 8;
/// How much of the list is read before a create whose name will prove its object anyway.
const PAGES_FOR_NAMED: usize = 3;
/// How long the engine may wait for the first object, whose key may be a wrong guess, and for others.
const FIRST_PATIENCE: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Creator {
    /// The list before the first create.
    earlier: Option<Listing>,
    has_read_all: bool,
    has_created: bool,
    /// The resource's delete was seen to hide an object and keep its name.
    pub delete_only_hides: bool,
}

impl Creator {
    /// Creates an object, and mends its arguments for as long as the server's refusals say how.
    pub fn create(
        &mut self,
        driver: &mut Driver,
        maker: &ArgumentMaker,
        mut arguments: Arguments,
    ) -> Attempt<ProbeObject> {
        let (mut mender, mut failure) = (Mender::default(), None::<Failure>);
        for _ in 0..MOST_TRIES {
            renew_request_keys(&mut arguments);
            self.avoid_taken_choices(driver, maker, &mut mender, &mut arguments);
            let refusal = match self.try_create(driver, maker, &arguments) {
                Ok(Ok(object)) => {
                    mender.learn(driver, &arguments);
                    return Ok(object);
                }
                Ok(Err(refusal)) => refusal,
                // The mended arguments are not safe to send, and the refusal says more.
                Err(skipped) if skipped.kind == FailureKind::Skipped => {
                    return Err(failure.unwrap_or(skipped));
                }
                Err(unsent) if unsent.kind == FailureKind::Unsent => {
                    let id = driver.id_of(&arguments.clone().into());
                    let id = id.filter(|id| maker.values.marker.is_in_text(id));
                    let value = deleting::learn_vacancy(driver, &id.ok_or(unsent.clone())?)?;
                    mender.advance(driver, maker, &value.ok_or(unsent)?, &mut arguments);
                    continue;
                }
                Err(other) => return Err(other),
            };
            let kind = match refusal.create.status {
                _ if refusal.create.is_duplicate() => FailureKind::NameTaken,
                Some(401..=403) => FailureKind::Other,
                _ if refusal.create.is_outage() => FailureKind::Other,
                _ => FailureKind::Refused,
            };
            let is_mended = kind == FailureKind::Refused
                && mender.mend(driver, maker, &refusal.create, &mut arguments);
            let mut needs_samples = mender.blamed.clone();
            if needs_samples.is_empty() && kind == FailureKind::Refused {
                let required = driver
                    .attributes()
                    .filter(|found| found.mode == Mode::Required);
                let made_up = required.filter(|found| {
                    !maker
                        .references
                        .contains_key(std::slice::from_ref(&found.name))
                });
                needs_samples = made_up.map(|found| found.name.clone()).collect();
            }
            failure = Some(Failure::new(kind, refusal.message).needing_samples(needs_samples));
            if !is_mended {
                break;
            }
        }
        Err(failure.unwrap_or("no create was sent".into()))
    }

    /// Sends one create, and gives its object or the server's refusal.
    pub fn try_create(
        &mut self,
        driver: &mut Driver,
        maker: &ArgumentMaker,
        arguments: &Arguments,
    ) -> Attempt<Result<ProbeObject, Refusal>> {
        driver.context.limits().check()?;
        let mut entry = ownership::entry_for(driver, &maker.values.marker, arguments);
        self.read_list(driver, &entry);
        let precedent = Precedent::establish(driver, maker, arguments, self.earlier.as_ref())?;
        entry.delete_only_hides = self.delete_only_hides;
        let keys = |list: &Listing| list.items().map(|item| item_key(driver, item)).collect();
        entry.earlier_keys = match entry.is_marked {
            true => precedent
                .earlier
                .filter(|_| !precedent.is_in_own_parent)
                .map(keys),
            false => precedent.whole_list().map(keys),
        };
        let number = driver.context.journal().add(entry.clone())?;
        let patience = if self.has_created {
            PATIENCE
        } else {
            FIRST_PATIENCE
        };
        let mut step = driver.create(arguments, patience);
        let is_unsent = |driver: &Driver, step: &Step| {
            step.last_of(driver.resource().create.as_ref()).is_none()
        };
        let is_name_unused = precedent
            .free_id
            .as_ref()
            .is_some_and(|id| entry.marker.is_in_text(id));
        // The engine looks first, and may not understand the response about a name that is free.
        if is_unsent(driver, &step) && is_name_unused && deleting::learn_absence(driver, &step)? {
            step = driver.create(arguments, patience);
        }
        let Some(create) = step.last_of(driver.resource().create.as_ref()).cloned() else {
            driver.context.journal().remove(number)?;
            let error = step.error.unwrap_or("the provider sent no create".into());
            return Err(Failure::new(FailureKind::Unsent, error));
        };
        let outcome = outcome_of(driver, &create, arguments);
        driver
            .context
            .journal()
            .change(number, |entry| entry.create = outcome)?;
        let may_exist = create.verdict() == Verdict::Accepted
            || !step.object.state.is_null()
            || outcome == CreateOutcome::Unknown;
        let claim = Claim {
            number,
            entry: &entry,
            precedent: &precedent,
            step: &step,
            create: &create,
        };
        if !may_exist {
            claim.record_refused(driver)?;
            let message = step.error.unwrap_or_default();
            return Ok(Err(Refusal { create, message }));
        }
        // Only the create's response may tell where the object is, so it must be found now.
        let (id, snapshot) = driver.guard.clone().essential(|| claim.find(driver))?;
        self.has_created = true;
        let shows_marker = evidence(&entry, &snapshot.shown) == Evidence::Marker;
        driver.context.journal().change(number, |entry| {
            entry.id = Some(id.clone());
            (entry.candidate_ids, entry.earlier_keys) = (Vec::new(), None);
            (entry.shows_marker, entry.create) = (shows_marker, CreateOutcome::Finished);
        })?;
        let object = ProbeObject {
            id,
            entry: number,
            maker: maker.clone(),
            created_with: arguments.clone(),
            arguments: arguments.clone(),
            initial: snapshot.clone(),
            snapshot,
            create: Some(create),
            created: step.object,
            create_error: step.error,
            side_effects: BTreeSet::new(),
            moved_by: BTreeSet::new(),
        };
        object.record(driver)?;
        addressing::check_against_list(driver, &entry, &precedent, &object.snapshot)?;
        Ok(Ok(object))
    }

    /// Moves a named object on to choices and numbers that no other object has, where there are any.
    fn avoid_taken_choices(
        &mut self,
        driver: &Driver,
        maker: &ArgumentMaker,
        mender: &mut Mender,
        arguments: &mut Arguments,
    ) {
        let entry = ownership::entry_for(driver, &maker.values.marker, arguments);
        self.read_list(driver, &entry);
        let Some(list) = self.earlier.as_ref().filter(|_| is_named(&entry)) else {
            return;
        };
        while let Some(attribute) = ownership::taken_choice(driver, maker, arguments, list)
            && mender.advance(driver, maker, attribute, arguments)
        {}
    }

    fn read_list(&mut self, driver: &Driver, entry: &Entry) {
        let is_named = is_named(entry);
        let is_enough = |list: &Listing| is_named || list.error.is_none() || self.has_read_all;
        if !self.earlier.as_ref().is_some_and(is_enough) {
            let most_requests = is_named.then_some(PAGES_FOR_NAMED);
            self.has_read_all = !is_named;
            self.earlier = driver.list(
                &entry.place,
                Rules {
                    most_requests,
                    ..Rules::default()
                },
            );
        }
    }
}

fn is_named(entry: &Entry) -> bool {
    entry.marked.iter().any(|name| NAMING.ends(name))
}

/// A create that the server refused.
pub struct Refusal {
    pub create: Exchange,
    /// The engine's error.
    pub message: String,
}

fn outcome_of(driver: &Driver, create: &Exchange, arguments: &Arguments) -> CreateOutcome {
    let is_about_caller = matches!(create.status, Some(401..=405 | 415 | 429 | 501));
    let is_about_argument =
        create.status < Some(500) && !mending::blame(driver, create, arguments).is_empty();
    match create.status {
        None | Some(202 | 408 | 502..=504) => CreateOutcome::Unknown,
        _ if create.verdict() == Verdict::Accepted => CreateOutcome::Accepted,
        _ if create.is_success() || refusal::says(&create.body, STORED) => CreateOutcome::Finished,
        _ if is_about_caller || is_about_argument || create.is_duplicate() => {
            CreateOutcome::Rejected
        }
        _ => CreateOutcome::Finished,
    }
}

/// The same maker and arguments for another object, which has a marker of its own.
pub fn remarked(maker: &ArgumentMaker, arguments: &Arguments) -> (ArgumentMaker, Arguments) {
    let mut other = maker.clone();
    other.values.marker = Marker::random();
    let (old, new) = (maker.values.marker.tag(), other.values.marker.tag());
    let text = serde_json::Value::from(arguments.clone()).to_string();
    let text = text
        .replace(old, new)
        .replace(&old.to_uppercase(), &new.to_uppercase());
    (other, serde_json::from_str(&text).unwrap_or_default())
}
