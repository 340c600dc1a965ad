//! Which values an update changes, through which call, and what it does to the rest.

use std::collections::VecDeque;

use serde_json::Value as Json;

use super::comparing::{self, Fate, is_blank, likeness};
use super::making::Specimen;
use super::subject::{Arguments, Step, Subject};
use super::tap::Edit;
use super::values::{self, Maker, has_marker, is_argument};
use super::words::NAMING;
use super::{refusal, shape};
use crate::resolve::resolver::decision::Risk;
use crate::spec::{Attribute, Encoding, Flag, Mode, Type, UpdateStyle};

/// How many updates one batch may take before the rest of it is given up.
const MOST_UPDATES: usize = 10;

/// What became of a batch of changes.
#[derive(Default)]
pub struct Changed {
    pub stored: Arguments,
    /// Accepted, with no effect.
    pub ignored: Arguments,
    pub refused: Arguments,
    /// Accepted, and not shown by the read.
    pub unseen: Arguments,
    /// The last refusal.
    pub error: Option<String>,
    /// What the server did not refuse, whatever became of it.
    pub accepted: Vec<String>,
}

impl Changed {
    /// Adds a later batch. What was once stored can be changed, whatever happens to it later.
    pub fn absorb(&mut self, later: Self) {
        let is_retried =
            |name: &String| later.accepted.contains(name) || later.stored.contains_key(name);
        self.ignored.retain(|name, _| !is_retried(name));
        self.refused.retain(|name, _| !is_retried(name));
        self.stored.extend(later.stored);
        self.ignored.extend(later.ignored);
        self.refused.extend(later.refused);
        self.unseen.extend(later.unseen);
        self.accepted.extend(later.accepted);
        self.error = later.error.or(self.error.take());
    }

    pub fn is_unchanged(&self, name: &str) -> bool {
        self.ignored.contains_key(name) || self.refused.contains_key(name)
    }
}

pub struct Updater<'s, 'a, 'd> {
    pub subject: &'s mut Subject<'a, 'd>,
    pub specimen: &'s mut Specimen,
    pub maker: &'s Maker<'s>,
}

impl Updater<'_, '_, '_> {
    /// A new value for each argument that `fits`. A name keeps the marker, whatever the samples say.
    pub fn changes(&self, fits: impl Fn(&Attribute) -> bool) -> Arguments {
        let resource = self.subject.resource();
        let (first, second) = (values::given(resource, 0), values::given(resource, 1));
        let each = |attribute: &Attribute| {
            let (name, held) = (&attribute.name, &self.specimen.sight.state[&attribute.name]);
            let sent = self.specimen.arguments.get(name);
            // With no default to show that it is a quantity, a number may be an id.
            let is_bare_number = attribute.r#type == Type::Integer
                && held.is_null()
                && attribute.validators.is_empty();
            let is_marked_name =
                NAMING.is(name) && sent.is_some_and(|own| has_marker(own, &self.maker.marker));
            let is_ours = (is_marked_name || !first.contains_key(name))
                && !is_bare_number
                && sent.is_none_or(|own| !own.is_number() || !self.maker.may_refer(attribute));
            let made = || {
                self.maker
                    .candidates(attribute, sent.unwrap_or(held))
                    .into_iter()
                    .find(|own| own != held)
            };
            // Samples take turns, so that a value can be changed again.
            let mut stated = second.get(name).into_iter().chain(first.get(name));
            let stated = stated
                .find(|own| !is_marked_name && Some(*own) != sent)
                .cloned();
            let value = stated.or_else(|| is_ours.then(made)?);
            Some((name.clone(), value.filter(|own| Some(own) != sent)?))
        };
        let is_address = |own: &Attribute| {
            own.has(Flag::Parameter)
                || resource
                    .import_id
                    .iter()
                    .any(|path| path.first() == Some(&own.name))
        };
        let attributes = resource
            .attributes
            .iter()
            .filter(|own| is_argument(own) && !is_address(own) && fits(own));
        attributes.filter_map(each).collect()
    }

    /// Sends one update, and looks at the object again. Even a refused one may have changed it.
    pub fn send(&mut self, changes: &Arguments, edit: Option<Edit>) -> Result<Step, String> {
        let mut arguments = self.specimen.arguments.clone();
        arguments.extend(changes.clone());
        let step = self
            .subject
            .update(&self.specimen.sight.object, &arguments, edit);
        if step.has_written() {
            self.look()?;
        }
        self.subject
            .lab
            .tap
            .halt()
            .map_or(Ok(step), |reason| Err(reason.into()))
    }

    /// Takes up any new facts, and reads the object under them.
    pub fn look_if_learnt(&mut self) -> Result<(), String> {
        match self.subject.has_new_facts() {
            true => self.look(),
            false => Ok(()),
        }
    }

    /// Whether the update itself carries an argument, and no extra call.
    pub fn is_by_update(&self, name: &String) -> bool {
        let mut extras = self.subject.resource().extras.iter();
        extras.all(|own| !own.attributes.contains(name))
    }

    fn look(&mut self) -> Result<(), String> {
        self.subject.reload()?;
        let sight = self.subject.look(&self.specimen.id);
        if sight.state.is_null() {
            return Err(sight
                .error
                .unwrap_or("after an update the object was no longer found".into()));
        }
        self.specimen.sight = sight;
        Ok(())
    }

    /// Sends all the changes at once, and splits them only when the server refuses.
    pub fn try_all(&mut self, changes: Arguments) -> Result<Changed, String> {
        self.try_in(changes, MOST_UPDATES)
    }

    pub fn try_once(&mut self, changes: Arguments) -> Result<Changed, String> {
        self.try_in(changes, 1)
    }

    fn try_in(&mut self, changes: Arguments, updates: usize) -> Result<Changed, String> {
        let (mut changed, mut batches) = (Changed::default(), VecDeque::from([changes]));
        let (mut refusals, mut added) = (Vec::new(), None::<String>);
        for _ in 0..updates {
            batches.retain(|batch| !batch.is_empty());
            let Some(mut batch) = batches.pop_front() else {
                break;
            };
            let before = self.specimen.sight.state.clone();
            let step = self.send(&batch, None)?;
            if step.error.is_none() || step.is_accepted() {
                self.note_effects(&step, &before);
                changed.accepted.extend(batch.keys().cloned());
                self.sort(batch, &before, &mut changed);
                added = None;
                continue;
            }
            self.keep_stored(&mut batch, &before, &mut changed);
            let answer = step
                .refused()
                .map(|own| own.answer.clone())
                .unwrap_or_default();
            changed.error = step.error;
            let (blamed, mut others) = self.blame(&answer, &batch);
            others.retain(|name| !changed.refused.contains_key(name));
            // What was added for the last refusal was not the cure if that comes again.
            if let Some(name) = added.take().filter(|_| refusals.last() == Some(&answer)) {
                let key = self.subject.key_of(&name, "always_send");
                self.subject.facts.remove(&key);
                self.look_if_learnt()?;
                others.clear();
            }
            refusals.push(answer);
            // A create that refuses the whole and both halves alike is refusing the object.
            if let [a, b, c] = &refusals[..]
                && (a, b) == (b, c)
                && self.is_create_again()
            {
                break;
            }
            if blamed.is_empty() {
                added = self.add_required(&others)?;
            }
            if added.is_some() {
                batches.push_front(batch);
            } else if batch.len() == 1 {
                changed.refused.extend(batch);
            } else if blamed.is_empty() {
                let half: Vec<_> = batch.keys().skip(batch.len() / 2).cloned().collect();
                let second = half
                    .iter()
                    .filter_map(|name| batch.shift_remove_entry(name));
                let second = second.collect();
                batches.extend([batch, second]);
            } else {
                let taken_out = blamed
                    .iter()
                    .filter_map(|name| batch.shift_remove_entry(name));
                changed.refused.extend(taken_out);
                batches.push_front(batch);
            }
        }
        Ok(changed)
    }

    /// The arguments of a batch that a refusal is about, and the others that it names.
    fn blame(&self, answer: &Json, batch: &Arguments) -> (Vec<String>, Vec<String>) {
        let quoted = refusal::quotes(answer, batch, &self.maker.marker);
        if !quoted.is_empty() {
            return (quoted, Vec::new());
        }
        let named = refusal::mentions(answer, self.subject.resource().attributes.iter());
        named.into_iter().partition(|name| batch.contains_key(name))
    }

    /// Takes out of a refused batch what took effect all the same, by an earlier call or in part.
    fn keep_stored(&mut self, batch: &mut Arguments, before: &Json, changed: &mut Changed) {
        let mut moved = batch.clone();
        moved.retain(|name, _| before[name] != self.specimen.sight.state[name]);
        self.sort(moved, before, changed);
        batch.retain(|name, _| !changed.stored.contains_key(name));
    }

    fn sort(&mut self, batch: Arguments, before: &Json, changed: &mut Changed) {
        for (name, value) in batch {
            let sight = &self.specimen.sight;
            let fate = comparing::judge(self.subject, &name, &value, &before[&name], sight);
            match fate {
                Fate::Stored => _ = changed.stored.insert(name.clone(), value.clone()),
                Fate::Ignored => _ = changed.ignored.insert(name.clone(), value.clone()),
                Fate::Unseen => _ = changed.unseen.insert(name.clone(), value.clone()),
                Fate::Other => {}
            }
            if matches!(fate, Fate::Stored | Fate::Unseen) {
                self.specimen.arguments.insert(name, value);
            }
        }
    }

    /// Learns where the update's answer holds the object, and which outputs do not stay after all.
    fn note_effects(&mut self, step: &Step, before: &Json) {
        let resource = self.subject.resource().clone();
        if let Some((update, own)) = resource
            .update
            .as_ref()
            .zip(step.last_of(resource.update.as_ref()))
        {
            shape::learn_write_envelope(
                self.subject,
                "update_response_envelope",
                &update.response_envelope,
                &own.answer,
            );
        }
        let outputs = resource
            .attributes
            .iter()
            .filter(|own| own.mode == Mode::Computed && own.has(Flag::Stable));
        for Attribute { name, .. } in outputs {
            if !is_blank(&before[name]) && before[name] != self.specimen.sight.state[name] {
                self.subject
                    .learn_of(name, "stable", false, "an update changes it");
            }
        }
    }

    /// A refusal that names only what was not changed asks for that to be sent too.
    fn add_required(&mut self, named: &[String]) -> Result<Option<String>, String> {
        let is_new = |name: &&String| {
            let attribute = self.subject.attribute(name);
            attribute.is_some_and(|own| {
                !own.has(Flag::AlwaysSent)
                    && !own.has(Flag::Parameter)
                    && !own.has(Flag::NotInUpdate)
            }) && !self.specimen.sight.state[*name].is_null()
                && !self.specimen.arguments.contains_key(*name)
                && !self
                    .subject
                    .facts
                    .contains_key(&self.subject.key_of(name, "always_send"))
        };
        let Some(name) = named.iter().find(is_new) else {
            return Ok(None);
        };
        self.subject.learn_of(
            name,
            "always_send",
            true,
            "an update without it is refused, with its name",
        );
        self.look_if_learnt().map(|()| Some(name.clone()))
    }

    pub fn is_create_again(&self) -> bool {
        let resource = self.subject.resource();
        let [create, update] =
            [&resource.create, &resource.update].map(|own| own.as_ref().map(ToString::to_string));
        create == update
    }

    /// An argument that is known to change, with a new value for it, to set an update off.
    pub fn pilot(&self, stored: &Arguments) -> Option<Arguments> {
        let is_plain = |own: &Attribute| {
            stored.contains_key(&own.name)
                && !own.has(Flag::NotInUpdate)
                && own.r#type.element().is_none()
        };
        let mut changes: Vec<_> = self.changes(is_plain).into_iter().collect();
        changes.sort_by_key(|(name, value)| (!value.is_string(), !NAMING.is(name)));
        changes
            .into_iter()
            .next()
            .map(|change| Arguments::from_iter([change]))
    }

    /// Whether the update's body is the object's properties, which an experiment can edit.
    pub fn editable(&self) -> Option<Vec<String>> {
        let update = self.subject.resource().update.as_ref()?;
        let is_plain = matches!(update.encoding?, Encoding::Json | Encoding::MergePatch)
            && update.sends_only.is_none();
        is_plain.then(|| update.request_envelope.clone())
    }

    /// Leaves values out of an update, to see whether they survive.
    pub fn merge_or_replace(&mut self, stored: &Arguments) -> Result<(), String> {
        let resource = self.subject.resource().clone();
        let Some((pilot, envelope)) = self
            .pilot(stored)
            .zip(self.editable())
            .filter(|_| resource.update_style != UpdateStyle::Full)
        else {
            return Ok(());
        };
        let is_witness = |own: &&Attribute| {
            stored.contains_key(&own.name)
                && !pilot.contains_key(&own.name)
                && own.mode == Mode::Optional
                && !own.has(Flag::AlwaysSent)
                && !own.has(Flag::NotInUpdate)
        };
        let witnesses: Vec<_> = resource.attributes.iter().filter(is_witness).collect();
        let wires: Vec<_> = witnesses
            .iter()
            .map(|own| own.wire_name().to_owned())
            .collect();
        let edit = edit_object(envelope, move |object| {
            object.retain(|key, _| !wires.contains(key))
        });
        let before = self.specimen.sight.state.clone();
        if witnesses.is_empty() || !self.send(&pilot, Some(edit))?.is_accepted() {
            return Ok(());
        }
        self.specimen.arguments.extend(pilot);
        let survives = |own: &&Attribute| {
            likeness(
                own,
                &before[&own.name],
                &self.specimen.sight.state[&own.name],
            )
            .is_some()
        };
        if !witnesses.iter().all(survives) {
            self.subject.learn(
                "update_style",
                UpdateStyle::Full,
                "an update resets what it is not sent",
            );
        } else if self.subject.doubts(Risk::NoWayToClear) {
            self.subject.learn(
                "update_style",
                resource.update_style,
                "an update keeps what it is not sent",
            );
        }
        self.look_if_learnt()
    }
}

/// An edit of the object inside an update's envelope.
pub fn edit_object(
    envelope: Vec<String>,
    change: impl Fn(&mut Arguments) + Send + 'static,
) -> Edit {
    Box::new(move |body| {
        let inner = envelope
            .iter()
            .try_fold(body, |json, step| match json.is_array() {
                true => json.get_mut(0),
                false => json.get_mut(step),
            });
        if let Some(Json::Object(object)) = inner {
            change(object);
        }
    })
}
