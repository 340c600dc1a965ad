//! From a document and the facts about it to the provider code specification.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::provider::block;
use super::published::baseline::{self, Baseline};
use super::resolver::decision::{Doubt, Name, Origin, Record, Section, Waiting};
use super::resolver::inputs::{Facts, Inputs};
use super::resolver::notes::{Notes, Resolver, Untyped};
use super::resolver::outputs::SharedOutputs;
use super::resolver::unused_keys;
use super::selection::left_out::LeftOut;
pub use super::selection::left_out::SkipKind;
pub use super::selection::resources::ChosenResource;
use super::selection::{calls, filter, lookups, resources};
use super::things::calls::{action, ephemeral};
use super::things::reads::data_source;
use super::things::resource::attachment;
use super::{crate_keys, doubts};
use crate::base::problem::Problem;
use crate::history::{Digests, Excluded, Lock};
use crate::infer::family::Op;
use crate::infer::rule::Ground;
use crate::openapi::load::address;
use crate::openapi::normalise::Api;
use crate::spec::{self, Spec};

/// What resolving found, besides the specification. Errors are left with the configuration's file.
#[derive(Default)]
pub struct Findings {
    /// Every operation of the document, in its order.
    pub operations: Vec<Documented>,
    pub skipped: Vec<Skipped>,
    /// Empty unless they were asked for.
    pub records: Vec<Record>,
    /// Worst first.
    pub doubts: Vec<Doubt>,
    pub waiting: Vec<Waiting>,
    /// The names of the rules that proposed something.
    pub rules: BTreeSet<&'static str>,
    /// Each resource and published attribute for which an update in place has turned out to be unsafe.
    pub unsafe_updates: Vec<(String, String)>,
    /// The parts of the next lock that the specification does not have.
    pub digests: Digests,
    pub excluded: Excluded,
    /// The properties that became strings of JSON, although their schemas are sound.
    pub untyped: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

/// An operation as the document introduces it.
pub struct Documented {
    /// As `METHOD /path`.
    pub operation: String,
    pub id: String,
    pub summary: String,
    /// Its first tag, or empty.
    pub tag: String,
}

/// An operation that nothing calls.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Skipped {
    pub operation: String,
    pub reason: String,
    #[serde(skip)]
    pub kind: SkipKind,
    /// What it would have been a part of, if that had been named before it was left out.
    #[serde(skip)]
    pub name: Option<(Section, String)>,
}

impl Skipped {
    pub fn is_filtered(&self) -> bool {
        matches!(self.kind, SkipKind::Filtered | SkipKind::Incidental)
    }
}

pub fn resolve<'d>(
    api: &'d Api<'d>,
    facts: Facts<'d>,
    name: &str,
    is_explaining: bool,
    disabled_rule: Option<String>,
) -> (Spec, Findings) {
    let mut inputs = Inputs::new(api, facts, is_explaining);
    inputs.inference.disabled_rule = disabled_rule;
    inputs.outputs = RefCell::new((!is_explaining).then(SharedOutputs::default));
    let mut run = Run {
        inputs: &inputs,
        left_out: LeftOut::default(),
        findings: Findings::default(),
        cited: Vec::new(),
        untyped: Vec::new(),
    };
    let mut spec = run.make_things();
    let resolver = Resolver::new(&inputs, Section::Provider, "");
    block::make(&resolver, name, &mut spec);
    let name = Name {
        text: name.to_owned(),
        origin: Origin::Unfound,
        better: None,
        is_adopted: false,
        published: None,
        operation: None,
    };
    run.keep(Section::Provider, &name, resolver.notes.into_inner());
    for (steps, fault) in unused_keys::in_defaults(&inputs) {
        facts.file.reject(&steps, fault.message, fault.remedy);
    }
    let outputs = inputs.outputs.take().unwrap_or_default();
    crate_keys::finish(facts.file, &mut spec, outputs.into_objects());
    run.findings.digests = baseline::digests(&inputs, &Lock::of(&spec));
    let findings = run.finish(&mut spec);
    (spec, findings)
}

/// The resources that there are under these facts, with their names and operations.
pub fn choose<'d>(api: &'d Api<'d>, facts: Facts<'d>) -> Vec<ChosenResource<'d>> {
    let (inputs, mut left_out) = (Inputs::new(api, facts, false), LeftOut::default());
    let operations = filter::operations(&inputs, &mut left_out);
    resources::choose(&inputs, &operations, &mut left_out)
}

/// The provider and its resources alone, with none of their published attributes kept. The probe
/// tries facts out on this. `only` has the read of the one resource to make, and what [`choose`]
/// gives with no observations, so that a new fact does not cost as much as the whole document.
pub fn resources<'d>(
    api: &'d Api<'d>,
    facts: Facts<'d>,
    name: &str,
    only: Option<(&str, &[ChosenResource<'d>])>,
) -> (Spec, Vec<Doubt>) {
    let inputs = Inputs::new(api, facts, false);
    let (mut left_out, mut spec, mut doubts) = (LeftOut::default(), Spec::default(), Vec::new());
    let reused = only.and_then(|(read, unobserved)| resources::reuse(&inputs, unobserved, read));
    for chosen in reused.map_or_else(|| choose(api, facts), |chosen| vec![chosen]) {
        let is_asked = only.is_none_or(|(read, _)| chosen.family.read == inputs.operation(read));
        let listing = (&chosen.name, chosen.sources.config.is_some());
        // Observations are keyed by the read, and these resources may share their parent's read.
        let is_guest = chosen.family.is_held || chosen.family.is_attachment && only.is_some();
        if is_asked
            && !is_guest
            && filter::keeps(
                &inputs,
                listing,
                chosen.incidental,
                chosen.family.operations().collect(),
                &mut left_out,
            )
        {
            let resolver = Resolver::new(&inputs, Section::Resources, &chosen.name.text);
            spec.resources
                .extend(attachment::make(&resolver, &chosen).map(|made| made.resource));
            doubts.extend(resolver.notes.into_inner().doubts);
        }
    }
    block::make(
        &Resolver::new(&inputs, Section::Provider, ""),
        name,
        &mut spec,
    );
    (spec, doubts)
}

struct Run<'a, 'd> {
    inputs: &'a Inputs<'d>,
    left_out: LeftOut<'d>,
    findings: Findings,
    /// For each decision in turn, the node that it cites.
    cited: Vec<Option<&'d Json>>,
    untyped: Vec<Untyped<'d>>,
}

/// A thing that has been chosen and named.
struct Subject<'a, 'd> {
    section: Section,
    name: &'a Name,
    /// It has a section of its own in `tfsmith.yaml`.
    is_listed: bool,
    /// The rule that leaves it out, unless it is asked for.
    incidental: Option<&'static Ground>,
    operations: Vec<Op<'d>>,
}

impl<'d> Run<'_, 'd> {
    fn make_things(&mut self) -> Spec {
        let inputs = self.inputs;
        let operations = filter::operations(inputs, &mut self.left_out);
        let resources = resources::choose(inputs, &operations, &mut self.left_out);
        let lookups = lookups::choose(inputs, &operations, &resources, &mut self.left_out);
        let calls = calls::choose(inputs, &operations, &resources);
        let names = resources.iter().map(|resource| &resource.name);
        let names = names
            .chain(lookups.iter().map(|lookup| &lookup.name))
            .chain(calls.leases.iter().map(|call| &call.name))
            .chain(calls.actions.iter().map(|call| &call.name));
        filter::check_names(inputs, names);

        let mut spec = Spec {
            version: spec::FORMAT_VERSION,
            ..Spec::default()
        };
        let mut facts_by_resource = HashMap::new();
        for chosen in &resources {
            let subject = Subject {
                section: Section::Resources,
                name: &chosen.name,
                is_listed: chosen.sources.config.is_some(),
                incidental: chosen.incidental,
                operations: chosen.family.operations().collect(),
            };
            if let Some(made) = self.make(subject, |resolver| attachment::make(resolver, chosen)) {
                facts_by_resource.insert(&chosen.name.text, made.resource_facts);
                spec.resources.push(made.resource);
            }
        }
        for chosen in &lookups {
            let subject = Subject {
                section: Section::DataSources,
                name: &chosen.name,
                is_listed: chosen.lookup.config.is_some(),
                incidental: chosen.incidental,
                operations: vec![chosen.lookup.read],
            };
            let resource_facts = chosen
                .lookup
                .owner
                .as_ref()
                .and_then(|name| facts_by_resource.get(&name.text));
            let made = self.make(subject, |resolver| {
                let source = data_source::make(resolver, chosen, resource_facts);
                if let Some(read) = &source.read {
                    doubts::lists::check(resolver, read);
                }
                Ok(source)
            });
            spec.data_sources.extend(made);
        }
        for chosen in &calls.leases {
            let subject = Subject::of_call(Section::Ephemeral, chosen);
            let made = self.make(subject, |resolver| ephemeral::make(resolver, chosen));
            spec.ephemeral_resources.extend(made);
        }
        for chosen in &calls.actions {
            let subject = Subject::of_call(Section::Actions, chosen);
            spec.actions
                .extend(self.make(subject, |resolver| action::make(resolver, chosen)));
        }
        spec
    }

    /// None if a filter leaves it out, or it could not work.
    fn make<T>(
        &mut self,
        subject: Subject<'_, 'd>,
        make: impl Fn(&Resolver<'_, 'd>) -> Result<T, String>,
    ) -> Option<T> {
        let Subject {
            section,
            name,
            is_listed,
            incidental,
            operations,
        } = subject;
        if !filter::keeps(
            self.inputs,
            (name, is_listed),
            incidental,
            operations.clone(),
            &mut self.left_out,
        ) {
            self.left_out.add_name(&operations, section, &name.text);
            if filter::has_name(&self.inputs.config.exclude, &name.text) {
                let excluded = self
                    .findings
                    .excluded
                    .entry(section.key().into())
                    .or_default();
                excluded.extend(name.operation.clone().zip(Some(name.text.clone())));
            }
            return None;
        }
        let resolver = Resolver {
            baseline: (name.kept()).and_then(|kept| Baseline::find(self.inputs, section, kept)),
            ..Resolver::new(self.inputs, section, &name.text)
        };
        let made = make(&resolver);
        let notes = resolver.notes.into_inner();
        match made {
            Ok(made) => {
                self.keep(section, name, notes);
                return Some(made);
            }
            // A line that was refused is the likelier cause.
            Err(_) if !notes.errors.is_empty() => self.keep(section, name, notes),
            Err(reason) if is_listed => {
                let remedy = match section {
                    Section::Resources => "set its `key`, or choose another `read`",
                    _ => "choose other operations, or write it by hand and register it in a hook",
                };
                let message = format!("this {} cannot work: {reason}", section.noun());
                self.inputs
                    .facts
                    .file
                    .reject(&[section.key(), &name.text], message, remedy);
            }
            Err(reason) => {
                self.left_out.add_name(&operations, section, &name.text);
                self.left_out.add(operations, SkipKind::Other, &reason);
            }
        }
        None
    }

    fn keep(&mut self, section: Section, name: &Name, notes: Notes<'d>) {
        let renamed = name
            .better
            .iter()
            .map(|better| format!("the name `{better}`"));
        let changes: IndexSet<_> = renamed.chain(notes.held_back).collect();
        self.findings
            .waiting
            .extend((!changes.is_empty()).then(|| Waiting {
                name: match section {
                    Section::DataSources => format!("data.{}", name.text),
                    _ => name.text.clone(),
                },
                gain: Vec::from_iter(changes).join(", "),
            }));
        let unsafe_updates = notes.unsafe_updates.into_iter();
        (self.findings.unsafe_updates).extend(unsafe_updates.map(|path| (name.text.clone(), path)));
        let file = self.inputs.facts.file;
        for (steps, fault) in notes.errors {
            file.reject(&steps, fault.message, fault.remedy);
        }
        for (steps, fault) in notes.warnings {
            let warning = Problem::new(file.place(&steps), fault.message, fault.remedy);
            self.findings.warnings.push(warning);
        }
        self.findings.doubts.extend(notes.doubts);
        self.untyped.extend(notes.untyped);
        if self.inputs.is_explaining {
            let (decisions, cited): (_, Vec<_>) = notes.decisions.into_iter().unzip();
            self.cited.extend(cited);
            self.findings.records.push(Record {
                section,
                name: name.text.clone(),
                named: name.origin.clone(),
                decisions,
            });
        }
    }

    fn finish(mut self, spec: &mut Spec) -> Findings {
        let api = self.inputs.api;
        let used: HashSet<_> = spec
            .operations_mut()
            .map(|operation| operation.to_string())
            .collect();
        let mut unexplained = Vec::new();
        for operation in &api.operations {
            let text = operation.to_string();
            self.findings.operations.push(Documented {
                operation: text.clone(),
                id: operation.id.to_owned(),
                summary: operation.summary.to_owned(),
                tag: operation
                    .tags
                    .first()
                    .copied()
                    .unwrap_or_default()
                    .to_owned(),
            });
            if !used.contains(&text) {
                if self.left_out.kind(operation) != SkipKind::Filtered {
                    unexplained.push(operation);
                }
                self.findings.skipped.push(Skipped {
                    operation: text,
                    reason: self.left_out.reason(operation).to_owned(),
                    kind: self.left_out.kind(operation),
                    name: self.left_out.name(operation).cloned(),
                });
            }
        }
        let mut raised = std::mem::take(&mut self.findings.doubts);
        raised.extend(doubts::paths::missing_resources(
            self.inputs,
            spec,
            &unexplained,
        ));
        self.findings.doubts = doubts::merge(raised);
        self.findings.rules = BTreeSet::from_iter(self.inputs.inference.used_rules.take());

        let mut seen = HashSet::new();
        self.untyped
            .retain(|untyped| seen.insert(address(untyped.node)));
        // A dynamic attribute loses nothing, although a list of its objects has a string in its place.
        self.untyped
            .retain(|untyped| untyped.is_fault || !untyped.is_dynamic);
        // Finding places walks the whole document, so it is done once for all.
        let nodes = self.untyped.iter().map(|untyped| untyped.node);
        let nodes: Vec<_> = nodes.chain(self.cited.iter().flatten().copied()).collect();
        let mut places = api.document.places(&nodes).into_iter();
        for (own, place) in self.untyped.into_iter().zip(&mut places) {
            let (form, effect) = match own.is_dynamic {
                true => ("dynamic", "the attribute accepts any value"),
                false => (
                    "a string of JSON",
                    "users write the value with `jsonencode`",
                ),
            };
            let remedy = format!(
                "{effect}; to give it a more exact type, set its `type` in tfsmith.yaml or use an overlay"
            );
            let message = format!("`{}` is {form}, because {}", own.wire, own.cause);
            let list = match own.is_fault {
                true => &mut self.findings.warnings,
                false => &mut self.findings.untyped,
            };
            list.push(Problem::new(place, message, remedy));
        }
        let decisions = self
            .findings
            .records
            .iter_mut()
            .flat_map(|record| &mut record.decisions);
        for (decision, node) in decisions.zip(self.cited) {
            decision.place = node.and_then(|_| places.next());
        }
        self.findings
    }
}

impl<'a, 'd> Subject<'a, 'd> {
    fn of_call<C>(section: Section, chosen: &'a calls::ChosenCall<'d, C>) -> Self {
        Self {
            section,
            name: &chosen.name,
            is_listed: chosen.call.config.is_some(),
            incidental: None,
            operations: chosen.call.operations(),
        }
    }
}
