//! What a name is about, whichever way an operation spells it.

use crate::base::names::words;
use crate::infer::vocabulary::{IS, KIND_OF_KEY, NEW, OF_ANY_OBJECT, SWITCHED_ON, UNIT};
use crate::spec::Names;

/// A name without the words that only say how its value is given. For a server, `new_server_type`
/// and `type` have one subject, and so do `network_ids` and `networks`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject(Names);

impl Subject {
    pub fn of(name: &str, noun: &str) -> Self {
        let all = words(name);
        let mut rest = &all[..];
        while let [first, others @ ..] = rest
            && !others.is_empty()
            && (NEW.is(first) || IS.is(first) || SWITCHED_ON.is(first) || first == noun)
        {
            rest = others;
        }
        if let [others @ .., last] = rest
            && !others.is_empty()
            && (KIND_OF_KEY.is(last) || SWITCHED_ON.is(last) || UNIT.is(last))
        {
            rest = others;
        }
        Self(rest.to_vec())
    }

    /// Objects of every kind have such a property, so its name does not say whose it is.
    pub fn is_vague(&self) -> bool {
        self.is_one_word() && OF_ANY_OBJECT.is(self.last_word())
    }

    pub fn is_one_word(&self) -> bool {
        self.0.len() == 1
    }

    pub fn is_in(&self, words: &[String]) -> bool {
        !self.0.is_empty() && words.windows(self.0.len()).any(|run| run == self.0)
    }

    pub fn last_word(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }
}
