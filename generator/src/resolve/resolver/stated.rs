//! Applies the order of origins: configured, published, observed, and then the rules' proposal.

use serde::Serialize;
use serde_json::Value as Json;

use super::decision::{Decided, Decision, Origin};
use super::inputs::Fault;
use super::notes::Resolver;
use super::unheard;
use crate::facts::observed::Observation;
use crate::infer::fields::field::Field;
use crate::infer::rule::{Ground, Proposal, Standing};
use crate::spec::{Names, plain_text};

/// Someone who may state facts in a section of type `C`.
pub struct Layer<'a, C> {
    pub says: &'a C,
    pub voice: Voice<'a>,
}

#[derive(Clone)]
pub enum Voice<'a> {
    /// The thing's own section, at these keys. What does not fit there is an error.
    Own(Names),
    /// The resource whose objects it reads.
    Inherited(Origin),
    /// `defaults`, at these keys. What does not fit is meant for something else, if anything takes it.
    Default(Names),
    Observed(&'a Observation),
}

/// The keys that can change a published name or type.
const RESHAPING: [&str; 9] = [
    "name",
    "type",
    "mode",
    "ignore",
    "constant",
    "key",
    "parameters",
    "request_envelope",
    "response_envelope",
];

/// Nobody asked for these by name, so they wait like a rule where they would break users.
pub const OBSERVED_SHAPE: Ground = reshaping("observed_shape", "what the live API showed");
const OBSERVED_ENVELOPE: Ground = reshaping("observed_envelope", "where answers held the object");
const OBSERVED_NEED: Ground = reshaping("observed_need", "what a create was refused without");
const OBSERVED_REPLACEMENT: Ground = reshaping("observed_replacement", "what no update changed");
pub const INHERITED_SHAPE: Ground = reshaping("inherited_shape", "what is stated for its resource");

pub const fn reshaping(rule: &'static str, says: &'static str) -> Ground {
    Ground {
        rule,
        says,
        keyword: None,
        standing: Standing::Reshaping,
    }
}

/// All that is stated about a thing, or about one of its attributes.
pub struct Stated<'a, 'd, C> {
    pub resolver: &'a Resolver<'a, 'd>,
    /// In order of rank.
    pub layers: Vec<Layer<'a, C>>,
    /// The attribute's path and field.
    pub attribute: Option<(&'a [&'a str], &'a Field<'d>)>,
    /// With `false`, the section has no keys for these decisions.
    pub has_lines: bool,
}

/// One key, and the claims on it so far.
pub struct Question<'q, 'd, C, T> {
    stated: &'q Stated<'q, 'd, C>,
    key: &'q str,
    claims: Vec<(T, &'q Voice<'q>)>,
    published: Option<T>,
    implied: Option<Decided<T>>,
    node: Option<&'d Json>,
}

impl<'a, 'd, C> Stated<'a, 'd, C> {
    pub fn new(resolver: &'a Resolver<'a, 'd>, layers: Vec<Layer<'a, C>>) -> Self {
        Self {
            resolver,
            layers,
            attribute: None,
            has_lines: true,
        }
    }

    /// For decisions about which nothing can be stated.
    pub fn closed(resolver: &'a Resolver<'a, 'd>) -> Self {
        Self {
            has_lines: false,
            ..Self::new(resolver, Vec::new())
        }
    }

    /// Asks each layer about a key. An entry of a map is `KEY.ENTRY`.
    pub fn about<'q, T>(
        &'q self,
        key: &'q str,
        pick: impl Fn(&'q C) -> Option<T>,
    ) -> Question<'q, 'd, C, T> {
        let claims = self.layers.iter().filter_map(|layer| {
            let value = pick(layer.says)?;
            self.hears(&layer.voice, key)
                .then_some((value, &layer.voice))
        });
        Question {
            stated: self,
            key,
            claims: claims.collect(),
            published: None,
            implied: None,
            node: None,
        }
    }

    /// The value of a key that no rule proposes, or its default.
    pub fn only<T>(&self, key: &str, pick: impl Fn(&C) -> &T) -> T
    where
        T: Clone + Default + PartialEq + Serialize,
    {
        let question = self.about(key, |says| {
            Some(pick(says).clone()).filter(|own| *own != T::default())
        });
        question.or(None).map(|own| own.value).unwrap_or_default()
    }

    /// For a key whose entries are asked about one by one.
    pub fn note_heard(&self, key: &str) {
        for layer in &self.layers {
            self.hears(&layer.voice, key);
        }
    }

    /// Records what a rule concluded where no line could say it.
    pub fn remark<T: Serialize>(&self, key: &str, proposal: Proposal<T>) {
        self.record(
            key,
            &proposal.value,
            &Origin::of(proposal.ground),
            None,
            false,
        );
    }

    /// Refuses each key of the thing's own section that no decision has consulted.
    pub fn refuse_unheard(&self)
    where
        C: Serialize,
    {
        for layer in &self.layers {
            if let Voice::Own(steps) = &layer.voice {
                let faults = unheard::faults(self.resolver.inputs, steps, layer.says);
                self.resolver.notes.borrow_mut().errors.extend(faults);
            }
        }
    }

    /// Notes that a key was consulted, and tells whether this voice counts for it.
    pub fn hears(&self, voice: &Voice, key: &str) -> bool {
        let (inputs, key) = (self.resolver.inputs, first_step(key));
        let ground = match voice {
            Voice::Own(steps) | Voice::Default(steps) => {
                let steps = [&steps[..], &[key.to_owned()]].concat();
                inputs.heard.borrow_mut().insert(steps);
                return true;
            }
            Voice::Inherited(_) => RESHAPING.contains(&key).then_some(&INHERITED_SHAPE),
            Voice::Observed(seen) => {
                let fact = seen.fact(&self.path(), key);
                observed_ground(key, fact.map_or(&Json::Null, |own| &own.is))
            }
        };
        ground.is_none_or(|ground| inputs.inference.allows(ground))
    }

    /// The attribute's path, in inferred names.
    pub fn path(&self) -> Names {
        let path = self.attribute.map_or(&[][..], |(path, _)| path);
        path.iter().copied().map(str::to_owned).collect()
    }

    pub fn origin(&self, voice: &Voice, key: &str) -> Origin {
        match voice {
            Voice::Own(steps) | Voice::Default(steps) => {
                Origin::Configured([&steps[..], &key_steps(key)].concat())
            }
            Voice::Inherited(origin) => origin.clone(),
            Voice::Observed(seen) => Origin::Observed(seen.evidence(&self.path(), key)),
        }
    }

    fn record<T: Serialize>(
        &self,
        key: &str,
        value: &T,
        origin: &Origin,
        node: Option<&'d Json>,
        is_line: bool,
    ) {
        if !self.resolver.inputs.is_explaining {
            return;
        }
        let cited = match (origin, self.attribute) {
            (Origin::Documented(ground), Some((_, field))) => {
                field.node(ground.keyword.unwrap_or_default())
            }
            (Origin::Documented(_), None) => node,
            _ => None,
        };
        let decision = Decision {
            attribute: self.path(),
            key: key_steps(key),
            value: serde_json::to_value(value).unwrap_or_default(),
            origin: origin.clone(),
            place: None,
            is_line: is_line && self.has_lines,
        };
        let mut notes = self.resolver.notes.borrow_mut();
        notes.decisions.push((decision, cited));
    }
}

impl<'d, C, T: PartialEq + Serialize> Question<'_, 'd, C, T> {
    /// Drops the claims that cannot be taken. In the thing's own section, they are errors.
    pub fn check(mut self, check: impl Fn(&T) -> Result<(), Fault>) -> Self {
        let (notes, key) = (&self.stated.resolver.notes, self.key);
        let misfits = &self.stated.resolver.inputs.misfits;
        let line = |steps: &Names| [&steps[..], &key_steps(key)].concat();
        self.claims.retain(|(value, voice)| {
            let fault = check(value).err();
            let fits = fault.is_none();
            match (voice, fault) {
                (Voice::Own(steps), Some(fault)) => {
                    notes.borrow_mut().errors.push((line(steps), fault));
                }
                (Voice::Default(steps), None) => _ = misfits.borrow_mut().insert(line(steps), None),
                (Voice::Default(steps), fault) => {
                    misfits.borrow_mut().entry(line(steps)).or_insert(fault);
                }
                _ => {}
            }
            fits
        });
        self
    }

    pub fn published(self, published: Option<T>) -> Self {
        Self { published, ..self }
    }

    /// What follows from another decision. It ranks below all that is stated about this key.
    pub fn implied(self, implied: Option<Decided<T>>) -> Self {
        Self { implied, ..self }
    }

    /// The node that a documented proposal about a whole thing cites.
    pub fn citing(self, node: Option<&'d Json>) -> Self {
        Self { node, ..self }
    }

    /// Decides, with `proposal` as the last resort.
    pub fn or(mut self, proposal: Option<Proposal<T>>) -> Option<Decided<T>> {
        let proposed = proposal.map(|own| (own.value, Origin::of(own.ground)));
        match self.strongest() {
            Some(claim) => {
                Some(self.settle(claim, |value| proposed.is_none_or(|(own, _)| own != *value)))
            }
            None => Some(self.settle(proposed?, |_| false)),
        }
    }

    /// The same, with `absent` for when no rule finds anything.
    pub fn or_absent(mut self, proposal: Option<Proposal<T>>, absent: T) -> Decided<T> {
        let proposed = proposal.map(|own| (own.value, Origin::of(own.ground)));
        let proposed = proposed.unwrap_or((absent, Origin::Unfound));
        match self.strongest() {
            Some(claim) => self.settle(claim, |value| proposed.0 != *value),
            None => self.settle(proposed, |_| false),
        }
    }

    /// The claim of the highest rank, of those that outrank the rules.
    fn strongest(&mut self) -> Option<(T, Origin)> {
        let (stated, key) = (self.stated, self.key);
        let (mut configured, mut observed) = (None, None);
        for (value, voice) in self.claims.drain(..) {
            let slot = match voice {
                Voice::Observed(_) => &mut observed,
                _ => &mut configured,
            };
            slot.get_or_insert_with(|| (value, stated.origin(voice, key)));
        }
        if let Some((line, seen)) = configured.as_ref().zip(observed.as_ref()) {
            let contradiction = contradiction(key, line, seen);
            let mut notes = stated.resolver.notes.borrow_mut();
            notes.warnings.extend(contradiction);
        }
        configured
            .or(self
                .published
                .take()
                .map(|value| (value, Origin::Published)))
            .or(observed)
            .or(self.implied.take().map(|own| (own.value, own.origin)))
    }

    fn settle(
        self,
        (value, origin): (T, Origin),
        overrides: impl FnOnce(&T) -> bool,
    ) -> Decided<T> {
        let (stated, key) = (self.stated, self.key);
        // That a read did not show a value may mean that it is ignored, or shown only sometimes.
        let hides = key == "returned"
            && matches!(origin, Origin::Observed(_))
            && serde_json::json!(value) == false;
        if hides {
            stated
                .resolver
                .notes
                .borrow_mut()
                .unseen
                .insert(stated.path());
        } else if origin.is_fact() {
            let mut notes = stated.resolver.notes.borrow_mut();
            notes.settled.insert((stated.path(), key.to_owned()));
        }
        stated.record(key, &value, &origin, self.node, true);
        Decided {
            overrides: overrides(&value),
            value,
            origin,
        }
    }
}

/// Observations that could break users wait by kind, so that one does not hold up the others.
fn observed_ground(key: &str, value: &Json) -> Option<&'static Ground> {
    match key {
        "request_envelope" | "response_envelope" => Some(&OBSERVED_ENVELOPE),
        "mode" if *value == "required" => Some(&OBSERVED_NEED),
        "forces_replacement" if *value == true => Some(&OBSERVED_REPLACEMENT),
        "in_update" if *value == false => Some(&OBSERVED_REPLACEMENT),
        _ => RESHAPING.contains(&key).then_some(&OBSERVED_SHAPE),
    }
}

fn contradiction<T: PartialEq + Serialize>(
    key: &str,
    (configured, line): &(T, Origin),
    (observed, evidence): &(T, Origin),
) -> Option<(Names, Fault)> {
    let (Origin::Configured(steps), Origin::Observed(evidence)) = (line, evidence) else {
        return None;
    };
    let seen = plain_text(&serde_json::to_value(observed).ok()?);
    let message = format!("this overrides `{key}: {seen}`, which was observed: {evidence}");
    let remedy = "remove the line, or probe again if the API has changed";
    (configured != observed).then(|| (steps.clone(), Fault::new(message, remedy)))
}

fn first_step(key: &str) -> &str {
    key.split_once('.').map_or(key, |(first, _)| first)
}

fn key_steps(key: &str) -> Names {
    key.splitn(2, '.').map(str::to_owned).collect()
}
