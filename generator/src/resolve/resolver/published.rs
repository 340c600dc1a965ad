//! Keeps the shape of what is published, by holding back the rules that would change it.

use super::decision::{Origin, Record, Section, Waiting};
use super::inputs::Inputs;
use super::notes::{Notes, Resolver};
use crate::history::{self, Lock, Published};
use crate::infer::rule::{Hold, RuleNames};
use crate::spec::Spec;

/// The name of a resource, data source and so on.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub origin: Origin,
    /// What the rules would call it, if the published name were given up.
    pub better: Option<String>,
    /// What earlier releases of tfsmith called it, if that differs.
    pub former: Option<String>,
    pub is_adopted: bool,
    /// Its name in `tfsmith.lock`.
    pub published: Option<String>,
}

impl Name {
    /// What was published of it, unless that is being given up.
    pub fn kept<'d>(&self, inputs: &Inputs<'d>, section: Section) -> Option<&'d Published> {
        let name = self.published.as_ref().filter(|_| !self.is_adopted)?;
        section.published(inputs.facts.lock)?.get(name)
    }
}

/// Something that an attempt makes.
pub trait Thing {
    /// A specification with nothing but this in it.
    fn alone(&self) -> Spec;
}

pub struct Attempt<'d, T> {
    /// The error says why it could not work.
    pub made: Result<T, String>,
    pub notes: Notes<'d>,
    /// The rules that were held back.
    held: RuleNames,
}

/// Makes a thing with every rule that neither breaks its users nor its configuration.
pub fn best<'d, T: Thing>(
    inputs: &Inputs<'d>,
    section: Section,
    name: &Name,
    make: impl Fn(&Resolver<'_, 'd>) -> Result<T, String>,
) -> Attempt<'d, T> {
    let attempt = |hold: Hold| {
        let resolver = Resolver::new(inputs, section, &name.text);
        let (made, met) = inputs.inference.holding(hold.clone(), || make(&resolver));
        let held = match hold {
            Hold::Nothing => RuleNames::new(),
            Hold::Only(names) => names,
            Hold::Everything => met.clone(),
        };
        let notes = resolver.notes.into_inner();
        (Attempt { made, notes, held }, met)
    };
    let is_kept = name.kept(inputs, section).is_some();
    let harm = |attempt: &Attempt<T>| {
        let breaks = match &attempt.made {
            _ if !is_kept => 0,
            Ok(made) => history::breaks(inputs.facts.lock, &Lock::of(&made.alone())),
            Err(_) => usize::MAX,
        };
        (attempt.notes.errors.len(), breaks)
    };
    let (newest, met) = attempt(Hold::Nothing);
    if met.is_empty() || harm(&newest) == (0, 0) {
        return newest;
    }
    let (mut best, _) = attempt(Hold::Everything);
    best.held.extend(met);
    let mut least = harm(&best);
    if least >= harm(&newest) {
        return newest;
    }
    for rule in best.held.clone() {
        let mut held = best.held.clone();
        held.remove(rule);
        let (other, _) = attempt(Hold::Only(held));
        if harm(&other) <= least {
            least = harm(&other);
            best = other;
        }
    }
    best
}

impl<T> Attempt<'_, T> {
    /// The gains that `--adopt` would take.
    pub fn waiting(&self, section: Section, name: &Name) -> Option<Waiting> {
        let renamed = name
            .better
            .iter()
            .map(|better| format!("the name `{better}`"));
        let attributes = self.notes.better_names.iter();
        let attributes = attributes.map(|(old, new)| format!("`{new}` for `{old}`"));
        let held = self.held.iter().filter(|_| name.published.is_some());
        let shapes = held.map(|rule| format!("the shape that rule `{rule}` gives"));
        let gains: Vec<_> = renamed.chain(attributes).chain(shapes).collect();
        (!gains.is_empty()).then(|| Waiting {
            name: match section {
                Section::DataSources => format!("data.{}", name.text),
                _ => name.text.clone(),
            },
            gain: gains.join(", "),
        })
    }
}

impl Record {
    pub fn new(section: Section, name: &Name) -> Self {
        Self {
            section,
            name: name.text.clone(),
            named: name.origin.clone(),
            decisions: Vec::new(),
        }
    }
}
