//! One thing as it was published, and whether the document has changed since.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use super::declarations::{self, Declaration};
use super::digests::{self, COVERED_DEPTH};
use crate::history::{Digests, Lock, Published};
use crate::infer::family::Op;
use crate::resolve::resolver::inputs::Inputs;
use crate::spec::{Attribute, Mode, Operation, Section};

/// The keys of a thing's digests, besides its arguments' names.
const CALLS: &str = "#calls";
const RESPONSES: &str = "#responses";

pub struct Baseline<'a, 'd> {
    inputs: &'a Inputs<'d>,
    pub name: &'d str,
    pub entry: &'d Published,
    digests: Option<&'d BTreeMap<String, String>>,
    declarations: OnceCell<Vec<Declaration<'d>>>,
    is_intact: Cell<bool>,
}

/// The digests to record with a lock that was made from this document.
pub fn digests(inputs: &Inputs, lock: &Lock) -> Digests {
    let mut all = Digests::from([("provider".into(), digests::of_provider(inputs.api))]);
    for (section, entries) in lock.sections() {
        let key = section.key();
        for (name, entry) in entries {
            let thing = declarations::of_thing(inputs, entry);
            let arguments = entry.attributes.iter().filter_map(|attribute| {
                let digest = declarations::argument_digest(inputs, &thing, attribute)?;
                Some((attribute.name.clone(), digest))
            });
            let others = [
                (CALLS.into(), declarations::thing_digest(inputs, &thing)),
                (
                    RESPONSES.into(),
                    declarations::response_digest(inputs, &thing),
                ),
            ];
            all.insert(format!("{key}.{name}"), arguments.chain(others).collect());
        }
    }
    all
}

/// Whether the provider block is to be kept, and the document says the same of it as before.
pub fn keeps_provider(inputs: &Inputs) -> bool {
    let recorded = inputs.facts.lock.digests.get("provider");
    inputs.facts.adopted != Some(&[]) && recorded == Some(&digests::of_provider(inputs.api))
}

impl<'a, 'd> Baseline<'a, 'd> {
    pub fn find(inputs: &'a Inputs<'d>, section: Section, name: &str) -> Option<Self> {
        let lock = inputs.facts.lock;
        let (name, entry) = lock.entries(section).get_key_value(name)?;
        Some(Self {
            inputs,
            name,
            entry,
            digests: lock.digests.get(&format!("{}.{name}", section.key())),
            declarations: OnceCell::new(),
            is_intact: Cell::new(true),
        })
    }

    /// Whether the thing still has the operations and the layout that were published.
    pub fn is_intact(&self) -> bool {
        self.is_intact.get()
    }

    /// Notes that it no longer has them, so that the decisions which rest on them are inferred afresh.
    pub fn leave(&self) {
        self.is_intact.set(false);
    }

    /// The published call in this role, if it was to the same operation.
    pub fn call(&self, role: &str, operation: Op) -> Option<&'d Operation> {
        let call = self.entry.call(role);
        call.filter(|call| call.to_string() == operation.to_string())
    }

    /// The attributes inside the last of `path`, or those at the top if it is empty.
    pub fn attributes_in(&self, path: &[&'d Attribute]) -> &'d [Attribute] {
        match path.last() {
            Some(parent) => self.inputs.facts.lock.attributes_of(&parent.r#type),
            None => &self.entry.attributes,
        }
    }

    /// Locks of versions 1 and 2 have none.
    pub fn has_digests(&self) -> bool {
        self.digests.is_some()
    }

    /// Whether the calls have and require the parameters and top-level properties that they did.
    pub fn has_same_calls(&self) -> bool {
        self.has_digest(CALLS, || {
            Some(declarations::thing_digest(self.inputs, self.of_thing()))
        })
    }

    /// Whether the document says of this attribute what it said when that was published. An empty
    /// path stands for the thing's top level.
    pub fn is_unchanged(&self, path: &[&Attribute]) -> bool {
        let (Some(top), Some(last)) = (path.first(), path.last()) else {
            return self.has_same_calls();
        };
        let is_sent = self.digests.is_some_and(|all| all.contains_key(&top.name));
        let (inputs, thing) = (self.inputs, self.of_thing());
        let has_same_requests = match is_sent {
            true => self.has_digest(&top.name, || {
                declarations::argument_digest(inputs, thing, top)
            }),
            false => self.has_same_calls(),
        };
        let is_argument = is_sent && last.mode != Mode::Computed;
        path.len() <= COVERED_DEPTH
            && has_same_requests
            && (is_argument || self.has_same_responses())
    }

    pub fn has_same_responses(&self) -> bool {
        self.has_digest(RESPONSES, || {
            Some(declarations::response_digest(self.inputs, self.of_thing()))
        })
    }

    fn has_digest(&self, key: &str, current: impl FnOnce() -> Option<String>) -> bool {
        let recorded = self.digests.and_then(|digests| digests.get(key));
        self.is_intact() && recorded.is_some() && recorded == current().as_ref()
    }

    /// Whether a request or a response still has this attribute.
    pub fn is_declared(&self, path: &[&Attribute]) -> bool {
        !self.declarations(path).is_empty()
    }

    /// Whether a request still takes this attribute.
    pub fn is_writable(&self, path: &[&Attribute]) -> bool {
        let mut all = self.declarations(path).into_iter();
        all.any(|declaration| declaration.is_request && !declaration.schema.read_only)
    }

    fn declarations(&self, path: &[&Attribute]) -> Vec<Declaration<'d>> {
        let thing = self.of_thing().iter().filter(|_| self.is_intact());
        path.iter()
            .fold(thing.cloned().collect(), |around, attribute| {
                declarations::of_attribute(self.inputs.api, &around, attribute)
            })
    }

    fn of_thing(&self) -> &[Declaration<'d>] {
        (self.declarations).get_or_init(|| declarations::of_thing(self.inputs, self.entry))
    }
}
