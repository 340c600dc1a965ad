//! The experiments on one resource, in order. They take up to three objects: one to learn on, one
//! made with every value at once, and one to see that the engine then gets a plain life right.

use serde_json::Value as Json;

use super::journal::Entry;
use super::making::{self, Failure, Specimen};
use super::plan::other_creates;
use super::subject::{Arguments, Subject};
use super::tap::{Allowed, Exchange};
use super::updating::{Changed, Updater};
use super::values::{self, Fixtures, Maker};
use super::words::NAMING;
use super::{clearing, comparing, creating, ending, paging, reading, waiting};
use crate::output::sample::{Examples, Members};
use crate::spec::{Attribute, Flag, Mode, Spec};

pub const UNMADE: &str = "an object that it needs could not be made";

pub struct Trial<'t> {
    /// The whole provider, before anything was learnt.
    pub spec: &'t Spec,
    /// The resource's position in it.
    pub index: usize,
    pub fixtures: &'t Fixtures,
    /// Other resources need an object of this one, so the last is kept until they are done.
    pub is_needed: bool,
}

impl Trial<'_> {
    fn maker(&self, subject: &Subject, object: char) -> Maker<'_> {
        Maker {
            spec: self.spec,
            marker: format!("{}{}{object}", subject.lab.marker, self.index),
        }
    }

    /// The least that a create needs, under the facts so far.
    fn arguments(&self, subject: &Subject, maker: &Maker) -> Result<Arguments, String> {
        let mut spec = self.spec.clone();
        spec.resources[self.index] = subject.resource().clone();
        let examples = Examples::new(&spec);
        let (example, resource) = (&examples.all[self.index], subject.resource());
        let stated = values::given(resource, 0);
        let is_needed = |own: &Attribute| {
            let is_sent = !own.has(Flag::NotInCreate) || own.has(Flag::Parameter);
            let is_ruled = resource.rules.iter().any(|rule| {
                rule.clone()
                    .names_mut()
                    .iter()
                    .any(|names| names.contains(&own.name) && !own.has(Flag::HasTwins))
            });
            own.mode == Mode::Required
                || stated.contains_key(&own.name) && is_sent
                || is_sent
                    && (is_ruled
                        || NAMING.is(&own.name)
                        || resource.key.first() == Some(&own.name)
                        || own.has(Flag::HasTwins))
        };
        let mut members: Members = example.members.clone();
        members.retain(|(name, _)| subject.attribute(name).is_some_and(is_needed));
        // With a sample, the example has no name unless it needs one. Ours must be recognisable.
        let is_name =
            |own: &&Attribute| values::is_argument(own) && own.name == "name" && is_needed(own);
        let unnamed = resource
            .attributes
            .iter()
            .find(is_name)
            .filter(|own| members.iter().all(|(name, _)| *name != own.name));
        members.extend(unnamed.map(|own| {
            (
                own.name.clone(),
                crate::output::sample::Sampler::new(&spec, "", 0).attribute(own, &[]),
            )
        }));
        let is_guess = |(name, sample): &&(String, _)| {
            let is_own_key = resource.key.first() == Some(name)
                && subject
                    .attribute(name)
                    .is_some_and(|own| own.r#type == crate::spec::Type::String);
            let may_refer = subject
                .attribute(name)
                .is_some_and(|own| maker.may_refer(own));
            let is_made_up =
                !stated.contains_key(name) && !crate::output::sample::Sample::refers(sample);
            is_made_up && may_refer && !is_own_key
        };
        let guess = example.guesses.first().map(|(path, _)| path.join("."));
        if let Some(name) = guess.or(members.iter().find(is_guess).map(|own| own.0.clone())) {
            return Err(format!(
                "`{name}` names something that must exist already, and the probe never guesses an id"
            ));
        }
        let mut arguments = values::arguments(&members, self.fixtures).ok_or(UNMADE)?;
        for attribute in &resource.attributes {
            let value = arguments.get_mut(&attribute.name).into_iter();
            value.for_each(|value| values::convert(&spec, value, &attribute.r#type));
        }
        maker.mark(resource, &members, &mut arguments);
        Ok(arguments)
    }

    /// Makes the first object, by another create if the inferred one is refused.
    fn make_first(&self, subject: &mut Subject, maker: &Maker) -> Result<Specimen, String> {
        let facts = subject.facts.clone();
        let reason = match making::make(
            subject,
            maker,
            self.arguments(subject, maker)?,
            Allowed::Create,
        ) {
            Err(Failure::Refused(reason)) => reason,
            outcome => return Ok(outcome?),
        };
        let (read, create) = (
            subject.read.clone(),
            subject.resource().create.as_ref().map(ToString::to_string),
        );
        for other in other_creates(subject.lab.api, &read)
            .into_iter()
            .filter(|own| Some(own) != create.as_ref())
        {
            subject.facts.clone_from(&facts);
            subject.learn(
                "create",
                other,
                "it makes the object, and the guessed create does not",
            );
            let Ok(arguments) = subject
                .reload()
                .and_then(|()| self.arguments(subject, maker))
            else {
                continue;
            };
            match making::make(subject, maker, arguments, Allowed::Create) {
                Err(Failure::Refused(_)) => {}
                outcome => return Ok(outcome?),
            }
        }
        Err(reason)
    }

    /// Gives the state of the object that is kept, if one is.
    pub fn run(&self, subject: &mut Subject, kept: &mut Option<Json>) -> Result<(), String> {
        let maker = self.maker(subject, 'x');
        let mut first = self.make_first(subject, &maker)?;
        first.sight = reading::learn_shape(subject, &first.id, first.sight)?;
        waiting::learn_status(subject, &mut first)?;
        let has_new_job = waiting::propose_job(subject, &first.made)?;
        let (created, born) = (first.arguments.clone(), first.sight.state.clone());
        for (name, value) in &created {
            comparing::judge(subject, name, value, &Json::Null, &first.sight);
        }
        let mut updater = Updater {
            subject,
            specimen: &mut first,
            maker: &maker,
        };
        updater.look_if_learnt()?;
        let changed = updater.find_update()?;
        updater.look_if_learnt()?;
        updater.merge_or_replace(&changed.stored)?;
        updater.try_fixed()?;
        creating::learn_overwriting(updater.subject, &created, updater.specimen)?;

        // What the first create needed is needed again, under new names. Where there are none, or
        // a sample must be unique, there is room for only one object at a time.
        let other_maker = self.maker(updater.subject, 'y');
        let plain = other_maker.rename(&maker, &created);
        let make_plain = |subject: &mut Subject| {
            making::make(subject, &other_maker, plain.clone(), Allowed::Writes)
        };
        let second = match (plain != created).then(|| make_plain(updater.subject)) {
            None | Some(Err(Failure::Refused(_))) => None,
            Some(outcome) => Some(outcome?),
        };
        if let Some(made) = &second {
            *kept = Some(made.sight.state.clone());
            let defaults = clearing::defaults(
                &updater,
                [(&created, &born), (&made.arguments, &made.sight.state)],
            );
            updater.look_if_learnt()?;
            updater.learn_nulls(&changed.stored, &defaults)?;
            updater.learn_defaults(defaults)?;
            paging::learn(updater.subject, &plain)?;
        }
        if subject.resource().delete.is_none() {
            return Ok(());
        }
        ending::delete(subject, &first)?;
        let suspects = creating::try_in_full(subject, &maker, (created, &born), &changed)?;
        let mut last = match second {
            Some(second) => second,
            None => make_plain(subject)?,
        };
        *kept = Some(last.sight.state.clone());
        if has_new_job {
            waiting::confirm_job(subject, &mut last)?;
        }
        let verdict = settles(subject, &last);
        self.finish(subject, &mut last, &other_maker, (suspects, &changed))?;
        verdict
    }

    /// The last object shows what cannot be changed, and then goes unless others need it.
    fn finish(
        &self,
        subject: &mut Subject,
        last: &mut Specimen,
        maker: &Maker,
        (suspects, changed): (Arguments, &Changed),
    ) -> Result<(), String> {
        let journal = &subject.lab.journal;
        (journal.borrow_mut()).change(last.entry, |own| own.facts.clone_from(&subject.facts))?;
        last.sight = subject.look(&last.id);
        let mut updater = Updater {
            subject,
            specimen: last,
            maker,
        };
        updater.learn_immutable(suspects, changed)?;
        match self.is_needed {
            true => Ok(()),
            false => ending::delete(subject, last),
        }
    }

    /// Changes a singleton, with the way back in the journal, and puts it back.
    pub fn run_on_singleton(&self, subject: &mut Subject) -> Result<(), String> {
        let maker = self.maker(subject, 'x');
        let mut place = self.arguments(subject, &maker)?;
        place.retain(|name, _| {
            subject
                .attribute(name)
                .is_some_and(|own| own.has(Flag::Parameter))
        });
        let id = subject
            .id_of(&place.clone().into())
            .ok_or("its parent is not known")?;
        let sight = subject.look(&id);
        let sight = reading::learn_shape(subject, &id, sight)?;
        // Only what the read shows can be put back, and the journal is no place for a secret.
        let shown = |own: &Attribute| {
            !sight.state[&own.name].is_null() && !holds_secret(own) && values::is_argument(own)
        };
        let held = subject
            .resource()
            .attributes
            .iter()
            .filter(|own| shown(own));
        let restore: Arguments = held
            .map(|own| (own.name.clone(), sight.state[&own.name].clone()))
            .chain(place.clone())
            .collect();
        let entry = subject.lab.journal.borrow_mut().add(Entry {
            resource: subject.resource().name.clone(),
            read: subject.read.clone(),
            facts: subject.facts.clone(),
            marker: maker.marker.clone(),
            is_marked: false,
            place,
            id: Some(id.clone()),
            shows_marker: false,
            restore: Some(restore.clone()),
        })?;
        let mut specimen = Specimen {
            id,
            entry,
            arguments: restore.clone(),
            sight,
            created: None,
            made: Exchange::default(),
        };
        let mut updater = Updater {
            subject,
            specimen: &mut specimen,
            maker: &maker,
        };
        let changes = updater
            .changes(|own| restore.contains_key(&own.name) && !own.has(Flag::ForcesReplacement));
        let changed = updater.try_all(changes)?;
        updater.subject.reload()?;
        changed
            .error
            .filter(|_| changed.stored.is_empty())
            .map_or(Ok(()), Err)
    }
}

fn holds_secret(attribute: &Attribute) -> bool {
    attribute.has(Flag::Sensitive) || attribute.children().iter().any(holds_secret)
}

/// Whether the engine made this object without error, and then plans no change.
fn settles(subject: &Subject, specimen: &Specimen) -> Result<(), String> {
    let created = specimen
        .created
        .as_ref()
        .ok_or("the provider's create still fails, although the object is made")?;
    let step = subject.refresh(created);
    if let Some(error) = step.error {
        return Err(error);
    }
    match &subject.planned_changes(&step.object, &specimen.arguments)[..] {
        [] => Ok(()),
        names => Err(format!(
            "the plan after a create still changes `{}`",
            names.join("`, `")
        )),
    }
}
