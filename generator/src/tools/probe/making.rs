//! Makes an object, mending its arguments by the server's refusals, and makes sure that what the
//! engine then reads is that object and no other.

use std::collections::HashMap;

use serde_json::Value as Json;
use tfsmith_runtime::session::Object;

use super::journal::Entry;
use super::subject::{Arguments, Sight, Step, Subject};
use super::tap::{Allowed, Exchange};
use super::values::{self, Maker, has_marker, is_argument};
use super::{ending, refusal, shape};
use crate::infer::vocabulary::{ID, NAME, NUMBER, ends_in_id};
use crate::resolve::resolver::decision::Risk;
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Flag, Mode, plain_text};

const MOST_TRIES: usize = 8;

/// An object of the probe's own.
pub struct Specimen {
    /// Its import id.
    pub id: String,
    /// Its number in the journal.
    pub entry: usize,
    /// What it has been given, as far as the server took it.
    pub arguments: Arguments,
    /// What the read last showed.
    pub sight: Sight,
    /// What Terraform would have stored, if the engine's create went well.
    pub created: Option<Object>,
}

pub enum Failure {
    /// The server would not make it, for all the mending.
    Refused(String),
    Other(String),
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self::Other(reason)
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        let (Failure::Refused(reason) | Failure::Other(reason)) = failure;
        reason
    }
}

/// `allowed` lets the engine write again straight after the create, which is safe once an earlier
/// object has shown that its key is right.
pub fn make(
    subject: &mut Subject,
    maker: &Maker,
    mut arguments: Arguments,
    allowed: Allowed,
) -> Result<Specimen, Failure> {
    let mut mender = Mender::default();
    let mut reason = String::new();
    for _ in 0..MOST_TRIES {
        let entry =
            subject
                .lab
                .journal
                .borrow_mut()
                .add(entry(subject, &maker.marker, &arguments))?;
        let step = subject.create(&arguments, allowed);
        let sent = step.last_of(subject.resource().create.as_ref()).cloned();
        // With no answer, or one from a server that failed, the object may exist all the same.
        let is_unmade = sent.as_ref().is_none_or(|own| {
            own.status
                .is_some_and(|status| (400..500).contains(&status))
        });
        if is_unmade
            || sent.as_ref().is_some_and(Exchange::is_refused)
                && is_absent(subject, maker, &arguments)
        {
            subject.lab.journal.borrow_mut().remove(entry)?;
        }
        reason = step.error.clone().unwrap_or_default();
        match sent {
            Some(sent) if sent.is_success() => {
                mender.learn(subject);
                return Ok(claim(
                    subject,
                    (entry, &maker.marker),
                    arguments,
                    &step,
                    &sent,
                )?);
            }
            Some(sent) if sent.is_refused() && sent.status != Some(401) => {
                if !mender.mend(subject, maker, &sent.answer, &mut arguments) {
                    break;
                }
            }
            // The engine reads first, and did not take the answer to mean that nothing is there.
            None if has_marker(&arguments.clone().into(), &maker.marker)
                && ending::learn_absence(subject, &step) =>
            {
                subject.reload()?
            }
            _ => return Err(Failure::Other(reason)),
        }
    }
    Err(Failure::Refused(reason))
}

fn entry(subject: &Subject, marker: &str, arguments: &Arguments) -> Entry {
    let is_place = |name: &String| {
        subject
            .resource()
            .import_id
            .iter()
            .any(|path| path.first() == Some(name))
            || subject
                .attribute(name)
                .is_some_and(|own| own.has(Flag::Parameter))
    };
    Entry {
        resource: subject.resource().name.clone(),
        read: subject.read.clone(),
        facts: subject.facts.clone(),
        marker: marker.to_owned(),
        place: arguments
            .clone()
            .into_iter()
            .filter(|(name, _)| is_place(name))
            .collect(),
        id: None,
        shows_marker: false,
        restore: None,
    }
}

/// Whether a create that failed on the server's side is seen to have made nothing.
fn is_absent(subject: &Subject, maker: &Maker, arguments: &Arguments) -> bool {
    matches!(
        ending::find(subject, &entry(subject, &maker.marker, arguments)),
        Ok(None)
    )
}

#[derive(Default)]
struct Mender {
    /// How many of each argument's candidates were refused.
    tried: HashMap<String, usize>,
    /// The optional arguments that a refusal asked for.
    added: Vec<String>,
}

impl Mender {
    /// Changes the arguments that a refusal is about. False if there is nothing left to try.
    fn mend(
        &mut self,
        subject: &Subject,
        maker: &Maker,
        answer: &Json,
        arguments: &mut Arguments,
    ) -> bool {
        let resource = subject.resource();
        let (before, stated) = (arguments.clone(), values::given(resource, 0));
        let sendable = || {
            resource.attributes.iter().filter(|own| {
                is_argument(own) && (!own.has(Flag::NotInCreate) || own.has(Flag::Parameter))
            })
        };
        let named = refusal::mentions(answer, sendable());
        let is_about_sent = named.iter().any(|name| arguments.contains_key(name));
        for attribute in sendable().filter(|own| named.contains(&own.name)) {
            let name = &attribute.name;
            let tried = self.tried.entry(name.clone()).or_default();
            let held = arguments.get(name).cloned();
            let others = stated
                .get(name)
                .cloned()
                .into_iter()
                .chain(maker.candidates(attribute, &Json::Null));
            let next = others.filter(|own| Some(own) != held.as_ref()).nth(*tried);
            let is_kept = attribute.mode == Mode::Required
                || self.added.contains(name)
                || stated.contains_key(name);
            match (held, next) {
                // What the user gave, or what refers to another object, is not ours to replace.
                (Some(held), _)
                    if stated.get(name) == Some(&held)
                        || attribute.has(Flag::Parameter) && !has_marker(&held, &maker.marker) => {}
                (Some(_), Some(next)) if is_kept => {
                    *tried += 1;
                    arguments.insert(name.clone(), next);
                }
                (Some(_), _) if !is_kept => {
                    *tried = usize::MAX;
                    arguments.shift_remove(name);
                }
                (None, Some(next))
                    if !is_about_sent || named.len() > 1 && self.added.is_empty() =>
                {
                    self.added.push(name.clone());
                    arguments.insert(name.clone(), next);
                }
                _ => {}
            }
        }
        if *arguments == before {
            // The refusal names nothing that helps, so do without all that can be done without.
            let is_needed = |name: &String| {
                stated.contains_key(name)
                    || self.added.contains(name)
                    || resource.key.first() == Some(name)
                    || super::words::NAMING.is(name)
                    || subject
                        .attribute(name)
                        .is_some_and(|own| own.mode == Mode::Required || own.has(Flag::Variant))
            };
            arguments.retain(|name, _| is_needed(name));
        }
        *arguments != before
    }

    /// If one argument alone was asked for, it is required. Of several, any one might have done.
    fn learn(&self, subject: &mut Subject) {
        if let [name] = &self.added[..] {
            subject.learn_of(
                name,
                "mode",
                Mode::Required,
                "a create without it is refused, with its name",
            );
        }
    }
}

/// Finds the object that a create has made.
fn claim(
    subject: &mut Subject,
    (entry, marker): (usize, &str),
    arguments: Arguments,
    step: &Step,
    made: &Exchange,
) -> Result<Specimen, String> {
    let state = Json::from(&step.object.state);
    let known = subject
        .id_of(&state)
        .filter(|_| !state.is_null())
        .or_else(|| subject.id_of(&arguments.clone().into()));
    let tries = known
        .map(|id| (None, id))
        .into_iter()
        .chain(keys_in(subject, &arguments, made));
    let tries: Vec<_> = tries.collect();
    let is_marked = has_marker(&arguments.clone().into(), marker);
    for (place, id) in tries {
        let mut sight = subject.look(&id);
        let Some(answer) = sight
            .exchange
            .as_ref()
            .filter(|own| own.is_success())
            .map(|own| own.answer.clone())
        else {
            continue;
        };
        let shows_marker = is_marked && has_marker(&answer, marker);
        // An id that the user's own arguments spell, or that the engine took from the create's
        // answer, is right unless that answer shows the marker and the read does not.
        let is_trusted = place.is_none()
            && (has_marker(&id.as_str().into(), marker) || !has_marker(&made.answer, marker));
        if !shows_marker && !is_trusted {
            continue;
        }
        subject.lab.journal.borrow_mut().change(entry, |own| {
            (own.id, own.shows_marker) = (Some(id.clone()), shows_marker)
        })?;
        let facts = subject.facts.clone();
        learn_key(subject, place, shows_marker);
        shape::learn_envelope(subject, &answer);
        subject.reload()?;
        let envelope = subject
            .resource()
            .create
            .as_ref()
            .map(|own| own.response_envelope.clone())
            .unwrap_or_default();
        shape::learn_write_envelope(subject, "create_response_envelope", &envelope, &made.answer);
        subject.reload()?;
        if subject.facts != facts {
            subject
                .lab
                .journal
                .borrow_mut()
                .change(entry, |own| own.facts.clone_from(&subject.facts))?;
            sight = subject.look(&id);
        }
        if sight.state.is_null() {
            return Err(sight
                .error
                .unwrap_or("the engine does not find the object in its read's answer".into()));
        }
        return Ok(Specimen {
            id,
            entry,
            arguments,
            sight,
            created: step.error.is_none().then(|| step.object.clone()),
        });
    }
    let reason = step.error.clone().unwrap_or_default();
    Err(format!(
        "the create succeeded, and no key in its answer reads the new object. {reason}"
    ))
}

/// Each property of a create's answer that could be the key, with the import id that it would give.
fn keys_in(
    subject: &Subject,
    arguments: &Arguments,
    made: &Exchange,
) -> Vec<(Option<String>, String)> {
    let [key] = &subject.resource().key[..] else {
        return Vec::new();
    };
    let own = subject.key_place().pop().unwrap_or_default();
    let objects = shape::objects(&made.answer);
    let properties = objects
        .iter()
        .flat_map(|(_, object)| object.as_object())
        .flatten();
    let is_key_like = |name: &str| {
        name == own
            || ID.is(name)
            || NAME.is(name)
            || NUMBER.is(name)
            || ends_in_id(&crate::base::names::snake(name))
    };
    let mut found: Vec<_> = properties
        .filter(|(name, value)| is_key_like(name) && (value.is_string() || value.is_number()))
        .map(|(name, value)| (name.clone(), plain_text(value)))
        .collect();
    found.sort_by_key(|(name, _)| (*name != own, !ID.is(name), !NAME.is(name)));
    let located = made
        .location
        .as_ref()
        .and_then(|url| url.trim_end_matches('/').rsplit('/').next());
    found.extend(located.map(|value| (own.clone(), value.to_owned())));
    let with_id = found
        .into_iter()
        .take(MOST_TRIES)
        .filter_map(|(name, value)| {
            let mut values = arguments.clone();
            values.insert(key.clone(), value.into());
            Some((Some(name), subject.id_of(&values.into())?))
        });
    with_id.collect()
}

/// `found` is the property that read the object, if the engine's own choice did not.
fn learn_key(subject: &mut Subject, found: Option<String>, is_shown: bool) {
    let own = subject.key_place();
    match found.filter(|name| Some(name) != own.last()) {
        Some(name) => {
            if subject
                .resource()
                .attributes
                .iter()
                .all(|other| other.wire_name() != name)
            {
                let seen = "the create returns it, and the document lacks it";
                subject.learn_of(&name, "type", crate::facts::config::TypeName::String, seen);
                subject.learn_of(&name, "mode", Mode::Computed, seen);
            }
            subject.learn(
                "key",
                spelled(&[name]),
                "it reads the object that was made, and the guessed key does not",
            );
        }
        None if is_shown && subject.doubts(Risk::GuessedKey) => {
            let key = subject
                .doubts
                .iter()
                .find(|own| own.kind == Risk::GuessedKey)
                .and_then(|own| own.attribute.clone());
            subject.learn("key", key, "it reads the object that was made");
        }
        None => {}
    }
}
