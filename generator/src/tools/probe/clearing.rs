//! Each argument's default, and how to get back to it.

use serde_json::Value as Json;

use super::comparing::{is_blank, likeness};
use super::refusal;
use super::subject::Arguments;
use super::updating::{Updater, edit_object};
use super::values::{has_marker, is_argument};
use crate::infer::vocabulary::is_creation_time;
use crate::spec::{Attribute, Flag, Mode, Type};

const MOST_UPDATES: usize = 3;
/// A longer text is more likely to be data than a default.
const LONGEST_DEFAULT: usize = 40;

/// The values that the server gave two objects alike for arguments that neither create had.
pub fn defaults(updater: &Updater, [first, second]: [(&Arguments, &Json); 2]) -> Arguments {
    let is_default = |own: &&Attribute| {
        let (name, value) = (&own.name, &first.1[&own.name]);
        let is_plain = match &own.r#type {
            Type::Bool
            | Type::Integer
            | Type::Number
            | Type::Float32
            | Type::Float64
            | Type::String => true,
            Type::List(element) => **element == Type::String,
            _ => false,
        };
        let documented = own
            .server_default
            .as_ref()
            .and_then(|text| text.parse::<Json>().ok());
        is_argument(own)
            && is_plain
            && own.mode == Mode::Optional
            && ![
                Flag::Sensitive,
                Flag::Parameter,
                Flag::Deprecated,
                Flag::Stable,
            ]
            .iter()
            .any(|flag| own.has(*flag))
            && !first.0.contains_key(name)
            && !second.0.contains_key(name)
            && *value == second.1[name]
            && !is_blank(value)
            && documented.as_ref() != Some(value)
            && !updater.maker.may_refer(own)
            && !is_creation_time(name)
            && !looks_like_data(value)
            && !has_marker(value, &updater.subject.lab.marker)
    };
    let attributes = updater
        .subject
        .resource()
        .attributes
        .iter()
        .filter(is_default);
    attributes
        .map(|own| (own.name.clone(), first.1[&own.name].clone()))
        .collect()
}

/// An address, a date or a long text belongs to this account or this day, even if every object gets it.
fn looks_like_data(value: &Json) -> bool {
    let text = value.to_string();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    !value.is_number()
        && (text.len() > LONGEST_DEFAULT
            || text.contains('@')
            || text.contains("://")
            || digits >= 8)
}

impl Updater<'_, '_, '_> {
    /// Records each default, unless the server refuses to be sent it.
    pub fn learn_defaults(&mut self, defaults: Arguments) -> Result<(), String> {
        let differs = |(name, value): &(String, Json)| {
            self.specimen.sight.state[name] != *value
                && self
                    .subject
                    .attribute(name)
                    .is_some_and(|own| !own.has(Flag::ForcesReplacement))
        };
        let sent = defaults.clone().into_iter().filter(differs).collect();
        let changed = self.try_all(sent)?;
        for (name, value) in defaults
            .iter()
            .filter(|(name, _)| !changed.is_unchanged(name))
        {
            self.subject.learn_of(
                name,
                "server_default",
                value,
                "two creates without it gave this",
            );
        }
        self.look_if_learnt()
    }

    /// Sends null for the arguments whose removal the engine would send as null, or could not send.
    pub fn learn_nulls(&mut self, stored: &Arguments, defaults: &Arguments) -> Result<(), String> {
        let Some(envelope) = self.editable() else {
            return Ok(());
        };
        let is_open = |own: &&Attribute| {
            let has_empty_form = own.r#type.element().is_some()
                || own.r#type == Type::String && own.validators.is_empty();
            stored.contains_key(&own.name)
                && own.mode == Mode::Optional
                && own.server_default.is_none()
                && !defaults.contains_key(&own.name)
                && !own.has(Flag::NotInUpdate)
                && (own.has(Flag::Nullable) || !has_empty_form)
        };
        let mut open: Vec<_> = self
            .subject
            .resource()
            .attributes
            .iter()
            .filter(is_open)
            .cloned()
            .collect();
        for _ in 0..MOST_UPDATES {
            let mut others = stored.clone();
            others.retain(|name, _| open.iter().all(|own| own.name != *name));
            let Some(pilot) = self.pilot(&others).filter(|_| !open.is_empty()) else {
                break;
            };
            let wires: Vec<_> = open.iter().map(|own| own.wire_name().to_owned()).collect();
            let edit = edit_object(envelope.clone(), move |object| {
                object.extend(wires.iter().map(|wire| (wire.clone(), Json::Null)))
            });
            let step = self.send(&pilot, Some(edit))?;
            if step.is_accepted() {
                self.specimen.arguments.extend(pilot);
                for attribute in &open {
                    let name = &attribute.name;
                    let survives =
                        likeness(attribute, &stored[name], &self.specimen.sight.state[name])
                            .is_some();
                    self.learn_nullable(
                        attribute,
                        !survives,
                        if survives {
                            "null leaves it as it was"
                        } else {
                            "null clears it"
                        },
                    );
                    self.specimen.arguments.shift_remove(name);
                }
            }
            let Some(refused) = step.refused().filter(|own| own.is_rejected()) else {
                break;
            };
            let named = refusal::mentions(&refused.answer, open.iter());
            for attribute in open
                .extract_if(.., |own| named.contains(&own.name))
                .collect::<Vec<_>>()
            {
                self.learn_nullable(&attribute, false, "null is refused, with its name");
            }
            if named.is_empty() {
                break;
            }
        }
        self.look_if_learnt()
    }

    fn learn_nullable(&mut self, attribute: &Attribute, is_nullable: bool, seen: &str) {
        if attribute.has(Flag::Nullable) != is_nullable {
            self.subject
                .learn_of(&attribute.name, "nullable", is_nullable, seen);
        }
    }
}
