//! Values that an update ignores unless another is sent with them.

use super::subject::Arguments;
use super::updating::{Changed, Updater};
use super::values::is_argument;
use super::words::GATE;
use crate::spec::{Attribute, Flag, Type, UpdateStyle};

const MOST_COMPANIONS: usize = 3;
const SEEN: &str = "an update ignores some values unless this is sent too";

/// Whether it switches a feature on, whose settings may count only then.
pub fn is_gate(attribute: &Attribute) -> bool {
    let first = attribute.name.split('_').next().unwrap_or_default();
    attribute.r#type == Type::Bool && (GATE.is(first) || GATE.ends(&attribute.name))
}

impl Updater<'_, '_, '_> {
    /// Sends what was ignored again, beside the object's other values, and narrows those down to
    /// the one that makes the difference.
    pub fn find_companions(&mut self, changed: &mut Changed) -> Result<(), String> {
        for _ in 0..MOST_COMPANIONS {
            let (gates, others) = self.unsent(changed);
            let mut found = None;
            for suspects in [gates, others] {
                let taken = self.take_with(&suspects, &changed.ignored)?;
                if !taken.is_empty() {
                    found = Some((suspects, taken));
                    break;
                }
            }
            let Some((suspects, taken)) = found else {
                break;
            };
            // These can be changed, even if no single companion is found.
            changed.absorb(Changed {
                stored: taken.clone(),
                ..Changed::default()
            });
            let Some(companion) = self.narrow(suspects, &taken)? else {
                break;
            };
            self.subject.learn_of(&companion, "always_send", true, SEEN);
            self.look_if_learnt()?;
            // The others that were taken may have had another companion.
            let again = self.changes(|own| taken.contains_key(&own.name));
            changed.absorb(self.try_all(again)?);
        }
        Ok(())
    }

    /// The arguments that have a value which updates leave out: the gates, and the others.
    fn unsent(&self, changed: &Changed) -> (Vec<String>, Vec<String>) {
        let resource = self.subject.resource();
        let is_sent = |own: &Attribute| match resource.update_style {
            UpdateStyle::Full => true,
            UpdateStyle::Configured => self.specimen.arguments.contains_key(&own.name),
            UpdateStyle::Changed => false,
        };
        let is_suspect = |own: &&Attribute| {
            let others = [Flag::AlwaysSent, Flag::Parameter, Flag::NotInUpdate];
            is_argument(own)
                && self.is_by_update(&own.name)
                && !is_sent(own)
                && !others.iter().any(|flag| own.has(*flag))
                && own.r#type.element().is_none()
                && !changed.ignored.contains_key(&own.name)
                && !self.specimen.sight.state[&own.name].is_null()
        };
        let suspects = resource.attributes.iter().filter(is_suspect);
        let (gates, others): (Vec<_>, Vec<_>) = suspects.partition(|own| is_gate(own));
        let names = |all: Vec<&Attribute>| all.iter().map(|own| own.name.clone()).collect();
        (names(gates), names(others))
    }

    /// The one of `suspects` with which the first of `taken` changes, and without which it does not.
    fn narrow(
        &mut self,
        mut suspects: Vec<String>,
        taken: &Arguments,
    ) -> Result<Option<String>, String> {
        let witness = Arguments::from_iter(taken.clone().into_iter().take(1));
        let mut is_proved = true;
        while suspects.len() > 1 {
            let rest = suspects.split_off(suspects.len() / 2);
            is_proved = !self.take_with(&suspects, &witness)?.is_empty();
            if !is_proved {
                suspects = rest;
            }
        }
        is_proved = is_proved || !self.take_with(&suspects, &witness)?.is_empty();
        Ok(suspects.pop().filter(|_| is_proved))
    }

    /// Changes the arguments in `wanted` while `companions` are always sent, and gives those that took.
    fn take_with(
        &mut self,
        companions: &[String],
        wanted: &Arguments,
    ) -> Result<Arguments, String> {
        let changes = self.changes(|own| wanted.contains_key(&own.name));
        if companions.is_empty() || changes.is_empty() {
            return Ok(Arguments::new());
        }
        for name in companions {
            self.subject.learn_of(name, "always_send", true, SEEN);
        }
        self.subject.reload()?;
        let changed = self.try_once(changes);
        for name in companions {
            let key = self.subject.key_of(name, "always_send");
            self.subject.facts.remove(&key);
        }
        self.subject.reload()?;
        Ok(changed?.stored)
    }
}
