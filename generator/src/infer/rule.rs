//! What a rule is, and how a table of rules gives a proposal.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::openapi::normalise::{Api, Schema};

/// One entry of a table. The first entry that has something to say is the table's proposal.
pub struct Rule<F> {
    pub ground: Ground,
    pub apply: F,
}

/// What `explain` says of a rule.
#[derive(Debug, PartialEq)]
pub struct Ground {
    /// The name of its function.
    pub rule: &'static str,
    pub says: &'static str,
    /// The keyword that it reads, if it only repeats what the document states.
    pub keyword: Option<&'static str>,
    pub standing: Standing,
}

/// How a rule treats providers that were published without it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// It applies to every provider.
    Settled,
    /// It can change a name or a type, so it is held back where that would break users.
    Reshaping,
    /// A release had it and was wrong. It applies only where users depend on its result.
    Retired,
}

/// Makes a table's entry from a function and the sentence that `explain` prints for it.
macro_rules! rule {
    ($apply:ident, $says:literal) => {
        rule!(@ $apply, $says, None, Settled)
    };
    ($apply:ident, keyword $keyword:literal, $says:literal) => {
        rule!(@ $apply, $says, Some($keyword), Settled)
    };
    (reshaping $apply:ident, $says:literal) => {
        rule!(@ $apply, $says, None, Reshaping)
    };
    (retired $apply:ident, $says:literal) => {
        rule!(@ $apply, $says, None, Retired)
    };
    (@ $apply:ident, $says:literal, $keyword:expr, $standing:ident) => {
        $crate::infer::rule::Rule {
            ground: $crate::infer::rule::Ground {
                rule: stringify!($apply),
                says: $says,
                keyword: $keyword,
                standing: $crate::infer::rule::Standing::$standing,
            },
            apply: $apply,
        }
    };
}
pub(crate) use rule;

#[derive(Clone, Copy)]
pub struct Proposal<T> {
    pub value: T,
    pub ground: &'static Ground,
}

impl<T> Proposal<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Proposal<U> {
        Proposal {
            value: change(self.value),
            ground: self.ground,
        }
    }

    /// Another value on the same ground.
    pub fn with<U>(&self, value: U) -> Proposal<U> {
        Proposal {
            value,
            ground: self.ground,
        }
    }
}

/// Whose conventions names and kinds follow.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Tfsmith,
    Hashicorp,
}

/// The names of some rules.
pub type RuleNames = BTreeSet<&'static str>;

/// Which of the rules that are not settled behave as in earlier releases.
#[derive(Clone)]
pub enum Hold {
    Nothing,
    Only(RuleNames),
    Everything,
}

/// Answers about schemas, by address and direction. Each keeps its schema, and so the address.
type Answers<'d> = HashMap<(usize, bool), (Rc<Schema<'d>>, bool)>;

/// All that a rule may consult: the document, and the other rules.
pub struct Inference<'d> {
    pub api: &'d Api<'d>,
    pub dialect: Dialect,
    /// Which schemas hold a secret, since one search may cover most of a document.
    pub secret_holders: RefCell<Answers<'d>>,
    hold: RefCell<Hold>,
    /// The rules that are not settled and had something to say.
    met: RefCell<RuleNames>,
}

impl<'d> Inference<'d> {
    pub fn new(api: &'d Api<'d>, dialect: Dialect) -> Self {
        Self {
            api,
            dialect,
            secret_holders: RefCell::default(),
            hold: RefCell::new(Hold::Nothing),
            met: RefCell::default(),
        }
    }

    /// The proposal of the first rule that has one.
    pub fn first<F, T>(
        &self,
        rules: &'static [Rule<F>],
        apply: impl Fn(&F) -> Option<T>,
    ) -> Option<Proposal<T>> {
        rules.iter().find_map(|rule| {
            let value = apply(&rule.apply)?;
            self.allows(&rule.ground).then_some(Proposal {
                value,
                ground: &rule.ground,
            })
        })
    }

    /// Whether a rule that has something to say is heard.
    pub fn allows(&self, ground: &Ground) -> bool {
        if ground.standing == Standing::Settled {
            return true;
        }
        self.met.borrow_mut().insert(ground.rule);
        let is_held = match &*self.hold.borrow() {
            Hold::Nothing => false,
            Hold::Only(names) => names.contains(ground.rule),
            Hold::Everything => true,
        };
        is_held == (ground.standing == Standing::Retired)
    }

    /// Does some work under a hold, and tells which rules a hold would bear on.
    pub fn holding<T>(&self, hold: Hold, work: impl FnOnce() -> T) -> (T, RuleNames) {
        let (outer_hold, outer_met) = (self.hold.replace(hold), self.met.take());
        let done = work();
        self.hold.replace(outer_hold);
        (done, self.met.replace(outer_met))
    }
}
