//! Which values an update changes, through which call, and what it does to the rest.

use serde_json::Value as Json;

use super::comparing::{self, Fate, is_blank, likeness};
use super::making::Specimen;
use super::subject::{Arguments, Step, Subject};
use super::tap::Edit;
use super::values::{self, Maker, is_argument};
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
    /// Refused, or accepted with no effect.
    pub unchanged: Arguments,
    /// The last refusal.
    pub error: Option<String>,
    is_accepted: bool,
}

pub struct Updater<'s, 'a, 'd> {
    pub subject: &'s mut Subject<'a, 'd>,
    pub specimen: &'s mut Specimen,
    pub maker: &'s Maker<'s>,
}

impl Updater<'_, '_, '_> {
    /// A new value for each argument that `fits`. A name stays, so that the object stays recognisable.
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
            let is_ours = !first.contains_key(name)
                && !is_bare_number
                && sent.is_none_or(|own| !own.is_number() || !self.maker.may_refer(attribute));
            let made = || {
                self.maker
                    .candidates(attribute, sent.unwrap_or(held))
                    .into_iter()
                    .find(|own| own != held)
            };
            let value = second.get(name).cloned().or_else(|| is_ours.then(made)?);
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

    /// Sends one update, and looks at the object again if it was accepted.
    pub fn send(&mut self, changes: &Arguments, edit: Option<Edit>) -> Result<Step, String> {
        let mut arguments = self.specimen.arguments.clone();
        arguments.extend(changes.clone());
        let step = self
            .subject
            .update(&self.specimen.sight.object, &arguments, edit);
        let has_written = step
            .exchanges
            .iter()
            .any(|own| own.method != "GET" && own.is_success());
        if has_written {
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
        let (mut changed, mut batches) = (Changed::default(), vec![changes]);
        for _ in 0..MOST_UPDATES {
            let Some(mut batch) = batches.pop() else {
                break;
            };
            if batch.is_empty() {
                continue;
            }
            let before = self.specimen.sight.state.clone();
            let step = self.send(&batch, None)?;
            if step.error.is_none()
                || step.refused().is_none() && step.exchanges.iter().any(|own| own.method != "GET")
            {
                changed.is_accepted = true;
                self.note_effects(&step, &before);
                self.sort(batch, &before, &mut changed);
                continue;
            }
            let answer = step
                .refused()
                .map(|own| own.answer.clone())
                .unwrap_or_default();
            changed.error = step.error;
            let named = refusal::mentions(&answer, self.subject.resource().attributes.iter());
            let (blamed, others): (Vec<_>, Vec<_>) =
                named.into_iter().partition(|name| batch.contains_key(name));
            if blamed.is_empty() && self.add_required(&others)? {
                batches.push(batch);
            } else if batch.len() == 1 {
                changed.unchanged.extend(batch);
            } else if blamed.is_empty() {
                let half: Vec<_> = batch.keys().skip(batch.len() / 2).cloned().collect();
                let second = half
                    .iter()
                    .filter_map(|name| batch.shift_remove_entry(name))
                    .collect();
                batches.extend([second, batch]);
            } else {
                changed.unchanged.extend(
                    blamed
                        .iter()
                        .filter_map(|name| batch.shift_remove_entry(name)),
                );
                batches.push(batch);
            }
        }
        Ok(changed)
    }

    fn sort(&mut self, batch: Arguments, before: &Json, changed: &mut Changed) {
        for (name, value) in batch {
            let fate = comparing::judge(
                self.subject,
                &name,
                &value,
                &before[&name],
                &self.specimen.sight,
            );
            match fate {
                Fate::Stored => _ = changed.stored.insert(name.clone(), value.clone()),
                Fate::Ignored => _ = changed.unchanged.insert(name.clone(), value.clone()),
                Fate::Unseen | Fate::Other => {}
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
    fn add_required(&mut self, named: &[String]) -> Result<bool, String> {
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
            return Ok(false);
        };
        self.subject.learn_of(
            name,
            "always_send",
            true,
            "an update without it is refused, with its name",
        );
        self.look_if_learnt().map(|()| true)
    }

    /// Changes all that the update is thought to change. If it changes nothing, another call may.
    pub fn find_update(&mut self) -> Result<Changed, String> {
        let facts = self.subject.facts.clone();
        let mut changed = self.try_all(self.changes(|own| !own.has(Flag::ForcesReplacement)))?;
        if !changed.stored.is_empty() || changed.is_accepted && changed.unchanged.is_empty() {
            return Ok(changed);
        }
        let is_faulty = !changed.is_accepted && changed.error.is_some() && self.is_create_again();
        for candidate in self
            .other_updates()
            .into_iter()
            .chain(is_faulty.then(|| "none".into()))
        {
            self.subject.facts.clone_from(&facts);
            let seen = match &*candidate {
                "none" => "the create's call refuses an object that exists",
                _ => "it changes the object in place",
            };
            self.subject.learn("update", &candidate, seen);
            self.look_if_learnt()?;
            let other = self.try_all(self.changes(|own| !own.has(Flag::ForcesReplacement)))?;
            if !other.stored.is_empty() || candidate == "none" {
                return Ok(other);
            }
        }
        // What was noted on the way was not seen to work.
        self.subject.facts = facts;
        self.look_if_learnt()?;
        changed.unchanged.retain(|_, _| changed.is_accepted);
        Ok(changed)
    }

    fn is_create_again(&self) -> bool {
        let resource = self.subject.resource();
        let [create, update] =
            [&resource.create, &resource.update].map(|own| own.as_ref().map(ToString::to_string));
        create == update
    }

    /// The other writes on the object's own path.
    fn other_updates(&self) -> Vec<String> {
        let resource = self.subject.resource();
        let item = resource
            .read
            .as_ref()
            .filter(|own| own.paging.is_none())
            .or(resource.delete.as_ref());
        let used = resource.update.as_ref().map(ToString::to_string);
        let writes = ["PATCH", "PUT", "POST"].into_iter().filter_map(|method| {
            let mut all = self.subject.lab.api.operations.iter();
            let found = all.find(|own| {
                own.method.as_str() == method && item.is_some_and(|item| item.path == own.path)
            })?;
            found.request.as_ref()?.encoding.map(|_| found.to_string())
        });
        writes
            .filter(|own| Some(own) != used.as_ref() && !resource.key.is_empty())
            .collect()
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
        if witnesses.is_empty() || self.send(&pilot, Some(edit))?.refused().is_some() {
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
