//! What a rule is, and how a table of rules gives a proposal.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::fields::interned::InternedObjects;
pub use super::proposal::{Basis, Ground, Proposal};
use crate::openapi::normalise::{Api, Schema};

/// One entry of a table. The first entry that has something to say is the table's proposal.
pub struct Rule<F> {
    pub ground: Ground,
    pub apply: F,
}

/// Makes a table's entry from a function and the sentence that `explain` prints for it.
macro_rules! rule {
    ($apply:ident, $says:literal) => {
        rule!(@ $apply, $says, $crate::infer::rule::Basis::Guess)
    };
    ($apply:ident, $says:literal, evident) => {
        rule!(@ $apply, $says, $crate::infer::rule::Basis::Evident)
    };
    ($apply:ident, keyword $keyword:literal, $says:literal) => {
        rule!(@ $apply, $says, $crate::infer::rule::Basis::Keyword($keyword))
    };
    (@ $apply:ident, $says:literal, $basis:expr) => {
        $crate::infer::rule::Rule {
            ground: $crate::infer::rule::Ground {
                rule: stringify!($apply),
                says: $says,
                basis: $basis,
            },
            apply: $apply,
        }
    };
}
pub(crate) use rule;

/// Whose conventions names and kinds follow.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Tfsmith,
    Hashicorp,
}

/// Answers about schemas, by address and direction. Each keeps its schema, and so the address.
type Answers<'d> = HashMap<(usize, bool), (Rc<Schema<'d>>, bool)>;

/// All that a rule may consult: the document, and the other rules.
pub struct Inference<'d> {
    pub api: &'d Api<'d>,
    pub dialect: Dialect,
    /// Which schemas hold a secret, since one search may cover most of a document.
    pub secret_holders: RefCell<Answers<'d>>,
    pub objects: InternedObjects<'d>,
    /// The name of a rule that is not heard. Tests use it to show that any rule can be deleted.
    pub disabled_rule: Option<String>,
    /// The names of the rules that have proposed something.
    pub used_rules: RefCell<foldhash::HashSet<&'static str>>,
}

impl<'d> Inference<'d> {
    pub fn new(api: &'d Api<'d>, dialect: Dialect) -> Self {
        Self {
            api,
            dialect,
            secret_holders: RefCell::default(),
            objects: InternedObjects::default(),
            disabled_rule: None,
            used_rules: RefCell::default(),
        }
    }

    /// The proposal of the first rule that has one.
    pub fn first<F, T>(
        &self,
        rules: &'static [Rule<F>],
        apply: impl Fn(&F) -> Option<T>,
    ) -> Option<Proposal<T>> {
        let proposal = rules.iter().find_map(|rule| {
            let value = apply(&rule.apply)?;
            let is_enabled = self.disabled_rule.as_deref() != Some(rule.ground.rule);
            is_enabled.then_some(Proposal {
                value,
                ground: &rule.ground,
            })
        })?;
        self.used_rules.borrow_mut().insert(proposal.ground.rule);
        Some(proposal)
    }
}
