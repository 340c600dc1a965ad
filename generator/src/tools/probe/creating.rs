//! What a create does with the values that updates were given, and with an object that exists.

use serde_json::Value as Json;

use super::comparing::{self, Fate};
use super::making::{self, Failure, Specimen};
use super::subject::{Arguments, Subject};
use super::tap::Allowed;
use super::updating::{Changed, Updater};
use super::values::Maker;
use super::{ending, refusal};
use crate::resolve::resolver::decision::Risk;
use crate::spec::{Creation, Flag, Mode};

/// Sends the create again where it is doubted, to see whether it overwrites.
pub fn learn_overwriting(
    subject: &mut Subject,
    created: &Arguments,
    first: &Specimen,
) -> Result<(), String> {
    let is_chosen = subject.id_of(&created.clone().into()).as_ref() == Some(&first.id);
    let is_doubted =
        subject.doubts(Risk::Overwrite) && subject.resource().creation == Creation::New;
    if !is_doubted || !is_chosen {
        return Ok(());
    }
    let step = subject.create(created, Allowed::Create);
    match step.last_of(subject.resource().create.as_ref()) {
        Some(own) if own.is_rejected() => {
            subject.learn("creation", Creation::New, "a second create is refused")
        }
        Some(own) if own.is_success() => subject.learn(
            "creation",
            Creation::Upsert,
            "a second create overwrites the first",
        ),
        _ => {}
    }
    subject.reload()
}

/// Makes an object with all that updates were given, and learns which values a create ignores.
/// `born` is an object made without them. Gives the values that it stored and no update would take.
pub fn try_in_full(
    subject: &mut Subject,
    maker: &Maker,
    (mut arguments, born): (Arguments, &Json),
    changed: &Changed,
) -> Result<Arguments, String> {
    // A read that leaves out what is not set shows nothing of a value that updates ignore.
    let mut unseen = changed.unseen.clone();
    unseen.retain(|name, _| {
        let is_secret = (subject.attribute(name)).is_some_and(|own| own.has(Flag::Sensitive));
        !is_secret
            && subject
                .facts
                .contains_key(&subject.key_of(name, "returned"))
    });
    let all = [&changed.stored, &changed.ignored, &changed.refused, &unseen];
    let mut tried: Arguments = all
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    tried.retain(|name, value| {
        let attribute = subject.attribute(name);
        let is_new = arguments.get(name) != Some(value) && born[name] != *value;
        is_new && attribute.is_some_and(|own| !own.has(Flag::NotInCreate))
    });
    let is_in_doubt = |name: &String| {
        let attribute = subject.attribute(name);
        !changed.stored.contains_key(name)
            || attribute.is_some_and(|own| own.mode == Mode::Optional)
    };
    if !tried.keys().any(is_in_doubt) {
        return Ok(Arguments::new());
    }
    let facts = subject.facts.clone();
    arguments.extend(tried.clone());
    let made = making::make(subject, maker, arguments, Allowed::Create);
    // These refusals were about values that were never needed.
    subject.facts = facts;
    subject.reload()?;
    let full = match made {
        Err(Failure::Refused(_)) => return Ok(Arguments::new()),
        outcome => outcome?,
    };
    let mut suspects = Arguments::new();
    for (name, value) in tried {
        if full.arguments.get(&name) != Some(&value) {
            continue;
        }
        let is_optional = (subject.attribute(&name)).is_some_and(|own| own.mode == Mode::Optional);
        let is_updated = changed.stored.contains_key(&name);
        match comparing::judge(subject, &name, &value, &born[&name], &full.sight) {
            Fate::Stored if !is_updated => {
                if unseen.contains_key(&name) {
                    let key = subject.key_of(&name, "returned");
                    subject.facts.remove(&key);
                }
                suspects.insert(name, value);
            }
            Fate::Ignored if is_updated && is_optional => {
                let seen = "a create ignores it, and an update sets it";
                subject.learn_of(&name, "in_create", false, seen);
            }
            _ => {}
        }
    }
    subject.reload()?;
    ending::delete(subject, &full).map(|()| suspects)
}

impl Updater<'_, '_, '_> {
    /// Replacing destroys, so it takes firm evidence: a value that a create has stored, and that an
    /// update of it alone refuses by name, or ignores although others were seen to take effect.
    pub fn learn_immutable(
        &mut self,
        suspects: Arguments,
        changed: &Changed,
    ) -> Result<(), String> {
        let is_working = changed.stored.keys().any(|name| self.is_by_update(name));
        for (name, value) in suspects {
            let before = self.specimen.sight.state[&name].clone();
            let step = self.send(&Arguments::from_iter([(name.clone(), value.clone())]), None)?;
            let is_unchanged = self.specimen.sight.state[&name] == before && before != value;
            let is_evident = match step.refused() {
                Some(refused) => {
                    let attribute = self.subject.attribute(&name).into_iter();
                    refused.status < Some(500)
                        && !refusal::mentions(&refused.answer, attribute).is_empty()
                }
                None => is_working && step.error.is_none() && step.has_written(),
            };
            if is_unchanged && is_evident {
                let seen = "a create stores it, and an update does not change it";
                self.subject
                    .learn_of(&name, "forces_replacement", true, seen);
                self.subject.learn_of(&name, "in_update", false, seen);
            }
        }
        self.subject.reload()
    }
}
