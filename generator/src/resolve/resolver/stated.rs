//! Applies the order of origins: configured, published, observed, and then the rules' proposal.

use serde::Serialize;
use serde_json::Value as Json;

use super::decision::{Decided, Decision, Origin};
use super::inputs::Fault;
use super::notes::Resolver;
use super::paths::spelled;
use super::unused_keys;
use crate::facts::observed::Observation;
use crate::infer::fields::field::Field;
use crate::infer::rule::Proposal;
use crate::spec::{Names, plain_text};

/// One source of facts, in the form of a section of `tfsmith.yaml`, whose type is `C`.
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
    /// `defaults`, at these keys. A value that does not fit is skipped, and is an error if it fits nowhere.
    Default(Names),
    Observed(&'a Observation),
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

/// Whether this value, or none, would break the users of the published one.
type Breaks<'q, T> = Box<dyn Fn(Option<&T>) -> bool + 'q>;

/// One key, and the claims on it so far.
pub struct Question<'q, 'd, C, T> {
    stated: &'q Stated<'q, 'd, C>,
    key: &'q str,
    claims: Vec<(T, &'q Voice<'q>)>,
    published: Option<(T, Breaks<'q, T>)>,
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
        self.about_by_voice(key, |says, _| pick(says))
    }

    /// The same, where the meaning of a value depends on who states it.
    pub fn about_by_voice<'q, T>(
        &'q self,
        key: &'q str,
        pick: impl Fn(&'q C, &Voice) -> Option<T>,
    ) -> Question<'q, 'd, C, T> {
        let claims = self.layers.iter().filter_map(|layer| {
            let value = pick(layer.says, &layer.voice)?;
            self.note_used_in(&layer.voice, key);
            Some((value, &layer.voice))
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
            Some(pick(says).clone()).filter(|value| *value != T::default())
        });
        question
            .or(None)
            .map(|decided| decided.value)
            .unwrap_or_default()
    }

    /// For a key whose entries are asked about one by one.
    pub fn note_used(&self, key: &str) {
        for layer in &self.layers {
            self.note_used_in(&layer.voice, key);
        }
    }

    /// Records a decision for `explain`, where `tfsmith.yaml` has no key for it.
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
    pub fn refuse_unused_keys(&self)
    where
        C: Serialize,
    {
        for layer in &self.layers {
            if let Voice::Own(steps) = &layer.voice {
                let faults = unused_keys::faults(self.resolver.inputs, steps, layer.says);
                self.resolver.notes.borrow_mut().errors.extend(faults);
            }
        }
    }

    /// Notes that a key was consulted.
    pub fn note_used_in(&self, voice: &Voice, key: &str) {
        if let Voice::Own(steps) | Voice::Default(steps) = voice {
            let steps = [&steps[..], &[first_step(key).to_owned()]].concat();
            self.resolver.inputs.used_keys.borrow_mut().insert(steps);
        }
    }

    /// Notes that a key keeps its published value, although `inferred` would otherwise win.
    pub fn hold_back(&self, key: &str, inferred: Option<impl Serialize>) {
        let change = match inferred.and_then(|value| serde_json::to_value(value).ok()) {
            Some(value) => format!("`{key}: {}`", plain_text(&value)),
            None => format!("the inferred `{key}`"),
        };
        self.resolver.hold_back(match self.attribute {
            Some((path, _)) => format!("{change} for `{}`", spelled(path)),
            None => change,
        });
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
        let cited = match (origin.keyword(), self.attribute) {
            (Some(keyword), Some((_, field))) => field.node(keyword),
            (Some(_), None) => node,
            (None, _) => None,
        };
        let decision = Decision {
            attribute: self.path(),
            key: key_steps(key),
            value: serde_json::to_value(value).unwrap_or_default(),
            origin: origin.clone(),
            place: None,
            // As a line, a published decision would outlast `--adopt`, and lose its deprecation.
            is_line: is_line && self.has_lines && *origin != Origin::Published,
        };
        let mut notes = self.resolver.notes.borrow_mut();
        notes.decisions.push((decision, cited));
    }
}

impl<'q, 'd, C, T: PartialEq + Serialize> Question<'q, 'd, C, T> {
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

    /// The value that users depend on. Only a line of `tfsmith.yaml` changes it.
    pub fn published(self, value: Option<T>) -> Self {
        self.published_if(value, |_| true)
    }

    /// Like [`Self::published`], but another value wins unless `breaks` says that it would break users.
    pub fn published_if(self, value: Option<T>, breaks: impl Fn(Option<&T>) -> bool + 'q) -> Self {
        let published = value.map(|value| (value, Box::new(breaks) as Breaks<T>));
        Self { published, ..self }
    }

    /// The first claim, and whether it is a line that ranks above what was published.
    pub fn claim(&self) -> Option<(&T, bool)> {
        let is_observed = |voice: &Voice| matches!(voice, Voice::Observed(_));
        let (value, voice) = self
            .claims
            .iter()
            .min_by_key(|(_, voice)| is_observed(voice))?;
        Some((value, matches!(voice, Voice::Own(_) | Voice::Default(_))))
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
        let proposed = proposal.map(|proposal| (proposal.value, Origin::of(proposal.ground)));
        match self.strongest(proposed.as_ref().map(|(value, _)| value)) {
            Some(claim) => Some(self.settle(claim, |value| {
                proposed.is_none_or(|(other, _)| other != *value)
            })),
            None => Some(self.settle(proposed?, |_| false)),
        }
    }

    /// The same, with `absent` for when no rule finds anything.
    pub fn or_absent(mut self, proposal: Option<Proposal<T>>, absent: T) -> Decided<T> {
        let proposed = proposal.map(|proposal| (proposal.value, Origin::of(proposal.ground)));
        let proposed = proposed.unwrap_or((absent, Origin::Unfound));
        match self.strongest(Some(&proposed.0)) {
            Some(claim) => self.settle(claim, |value| proposed.0 != *value),
            None => self.settle(proposed, |_| false),
        }
    }

    /// The claim of the highest rank, of those that outrank the rules.
    fn strongest(&mut self, proposed: Option<&T>) -> Option<(T, Origin)> {
        let (stated, key) = (self.stated, self.key);
        let is_configured = self.claim().is_some_and(|(_, is_line)| is_line);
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
        let implied = self
            .implied
            .take()
            .map(|implied| (implied.value, implied.origin));
        let claim = configured.or(observed).or(implied);
        let rival = claim.as_ref().map(|(value, _)| value).or(proposed);
        let Some((published, breaks)) = self.published.take() else {
            return claim;
        };
        if rival == Some(&published) || !breaks(rival) {
            return claim;
        }
        if !is_configured {
            stated.hold_back(key, rival);
            return Some((published, Origin::Published));
        }
        if stated.attribute.is_none() {
            stated.resolver.leave_baseline();
        }
        claim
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

fn contradiction<T: PartialEq + Serialize>(
    key: &str,
    (configured, line): &(T, Origin),
    (observed, evidence): &(T, Origin),
) -> Option<(Names, Fault)> {
    let (Origin::Configured(steps), Origin::Observed(evidence)) = (line, evidence) else {
        return None;
    };
    let seen = plain_text(&serde_json::to_value(observed).ok()?);
    let message =
        format!("this line overrides `{key}: {seen}`, which the probe observed: {evidence}");
    let remedy = "remove the line, or probe again if the API has changed";
    (configured != observed).then(|| (steps.clone(), Fault::new(message, remedy)))
}

fn first_step(key: &str) -> &str {
    key.split_once('.').map_or(key, |(first, _)| first)
}

fn key_steps(key: &str) -> Names {
    key.splitn(2, '.').map(str::to_owned).collect()
}
