//! Makes an object, mending its arguments by the server's refusals, and makes sure that what the
//! engine then reads is that object and no other.

use std::time::Duration;

use serde_json::Value as Json;
use tfsmith_runtime::session::Object;

use super::journal::Entry;
use super::mending::Mender;
use super::subject::{Arguments, Sight, Step, Subject};
use super::tap::{Allowed, Exchange};
use super::values::{Maker, has_marker};
use super::words::NAMING;
use super::{cleanup, comparing, ending, shape};
use crate::infer::vocabulary::{ID, NAME, NUMBER, ends_in_id};
use crate::resolve::resolver::decision::Risk;
use crate::resolve::resolver::paths::spelled;
use crate::spec::{Creation, Flag, Mode, plain_text};

const MOST_TRIES: usize = 8;
const NOT_IMPLEMENTED: u16 = 501;
const PAUSE: Duration = Duration::from_millis(250);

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
    /// The create and its answer.
    pub made: Exchange,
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
        if let Some(id) = occupied(subject, &arguments) {
            return Err(Failure::Refused(format!(
                "`{id}` exists already, and a create might overwrite it"
            )));
        }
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
                .is_some_and(|status| (400..500).contains(&status) || status == NOT_IMPLEMENTED)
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

/// The id that these arguments spell, if it is not made up for this run and an object has it.
fn occupied(subject: &Subject, arguments: &Arguments) -> Option<String> {
    let resource = subject.resource();
    let key = arguments.get(resource.key.first()?)?;
    if resource.creation != Creation::New || has_marker(key, &subject.lab.marker) {
        return None;
    }
    let id = subject.id_of(&arguments.clone().into())?;
    (!subject.look(&id).state.is_null()).then_some(id)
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
        is_marked: has_marker(&arguments.clone().into(), marker),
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
        cleanup::find(subject, &entry(subject, &maker.marker, arguments)),
        Ok(None)
    )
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
    let mut tries = tries.collect::<Vec<_>>().into_iter();
    let is_marked = has_marker(&arguments.clone().into(), marker);
    let mut may_search = is_marked;
    while let Some((place, id)) = tries.next().or_else(|| {
        let id = std::mem::take(&mut may_search).then(|| find_by_name(subject, marker, &arguments));
        Some((None, id??))
    }) {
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
        if !shows_marker && (!is_trusted || has_other_name(subject, &answer, &arguments, marker)) {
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
            made: made.clone(),
        });
    }
    let reason = step.error.clone().unwrap_or_default();
    Err(format!(
        "the create succeeded, and no key in its answer reads the new object. {reason}"
    ))
}

/// Whether a read shows some other text where the create was given the marker.
fn has_other_name(subject: &Subject, answer: &Json, arguments: &Arguments, marker: &str) -> bool {
    let marked = arguments
        .iter()
        .filter(|(_, value)| has_marker(value, marker));
    let mut names = marked.filter_map(|(name, _)| subject.attribute(name));
    names.any(|own| {
        let holders = shape::objects(answer).into_iter();
        let mut shown = holders.map(|(_, holder)| &holder[own.wire_name()]);
        NAMING.ends(&own.name)
            && shown.any(|value| value.is_string() && !comparing::is_blank(value))
    })
}

/// Looks in the list for an object whose create named no key, and learns the name that finds it.
fn find_by_name(subject: &mut Subject, marker: &str, arguments: &Arguments) -> Option<String> {
    let sought = entry(subject, marker, arguments);
    let id = (0..MOST_TRIES).find_map(|attempt| {
        std::thread::sleep(PAUSE * attempt as u32);
        cleanup::find(subject, &sought).transpose()
    })?;
    let is_name = |name: &&String| NAMING.is(name) && has_marker(&arguments[*name], marker);
    if let Some(name) = arguments.keys().find(is_name).filter(|_| id.is_ok()) {
        let seen = "a create names no key, and its list shows the object by this";
        let wire = subject
            .attribute(name)
            .map(|own| own.wire_name().to_owned());
        subject.learn("unique_by", [wire], seen);
    }
    id.ok()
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
