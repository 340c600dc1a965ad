//! Changes a create's arguments by what the server said when it refused them.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::refusal;
use super::subject::{Arguments, Subject};
use super::values::{self, Maker, has_marker, is_argument};
use super::words::NAMING;
use crate::spec::{Attribute, Flag, Mode};

#[derive(Default)]
pub struct Mender {
    /// How many of each argument's candidates were refused.
    tried: HashMap<String, usize>,
    /// The optional arguments that a refusal asked for.
    added: Vec<String>,
    has_tried_all: bool,
}

impl Mender {
    /// Changes the arguments that a refusal is about. False if there is nothing left to try.
    pub fn mend(
        &mut self,
        subject: &Subject,
        maker: &Maker,
        answer: &Json,
        arguments: &mut Arguments,
    ) -> bool {
        let before = arguments.clone();
        let mut named = refusal::quotes(answer, arguments, &maker.marker);
        named.retain(|name| subject.resource().key.first() != Some(name));
        if named.is_empty() {
            named = refusal::mentions(answer, sendable(subject));
        }
        // It asked for one of several, and was given them all.
        let is_rival = |name: &&String| named.contains(name) && arguments.contains_key(*name);
        if let [_, .., last] = self.added.iter().filter(is_rival).collect::<Vec<_>>()[..]
            && refusal::is_conflict(answer)
        {
            arguments.shift_remove(last);
            return true;
        }
        self.change_named(subject, maker, &named, arguments);
        // If the refusal names nothing that helps, try with as little as may do, and then with all.
        if *arguments == before {
            arguments.retain(|name, _| {
                let is_variant =
                    (subject.attribute(name)).is_some_and(|own| own.has(Flag::Variant));
                self.is_kept(subject, name) || NAMING.is(name) || is_variant
            });
        }
        if *arguments == before && named.is_empty() && !self.has_tried_all {
            self.has_tried_all = true;
            for attribute in sendable(subject).filter(|own| !before.contains_key(&own.name)) {
                let value = maker.candidates(attribute, &Json::Null).into_iter().next();
                arguments.extend(value.map(|value| (attribute.name.clone(), value)));
            }
        }
        *arguments != before
    }

    /// Gives each named argument its next value, or takes it out, or puts it in.
    fn change_named(
        &mut self,
        subject: &Subject,
        maker: &Maker,
        named: &[String],
        arguments: &mut Arguments,
    ) {
        let stated = values::given(subject.resource(), 0);
        let is_about_sent = named.iter().any(|name| arguments.contains_key(name));
        for attribute in sendable(subject).filter(|own| named.contains(&own.name)) {
            let name = &attribute.name;
            let is_kept = self.is_kept(subject, name);
            let tried = self.tried.entry(name.clone()).or_default();
            let held = arguments.get(name).cloned();
            let others = stated
                .get(name)
                .cloned()
                .into_iter()
                .chain(maker.candidates(attribute, &Json::Null));
            let next = others.filter(|own| Some(own) != held.as_ref()).nth(*tried);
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
    }

    /// Whether a create cannot do without it.
    fn is_kept(&self, subject: &Subject, name: &String) -> bool {
        let resource = subject.resource();
        (subject.attribute(name)).is_some_and(|own| own.mode == Mode::Required)
            || self.added.contains(name)
            || resource.key.first() == Some(name)
            || values::given(resource, 0).contains_key(name)
    }

    /// If one argument alone was asked for, it is required. Of several, any one might have done.
    pub fn learn(&self, subject: &mut Subject) {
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

fn sendable<'s>(subject: &'s Subject) -> impl Iterator<Item = &'s Attribute> {
    let attributes = subject.resource().attributes.iter();
    attributes
        .filter(|own| is_argument(own) && (!own.has(Flag::NotInCreate) || own.has(Flag::Parameter)))
}
