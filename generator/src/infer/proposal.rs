//! A value that a rule proposes, and the rule behind it.

/// What `explain` says of a rule.
#[derive(Debug, PartialEq)]
pub struct Ground {
    /// The name of its function.
    pub rule: &'static str,
    pub says: &'static str,
    pub basis: Basis,
}

#[derive(Debug, PartialEq)]
pub enum Basis {
    /// It only repeats what this keyword of the document states.
    Keyword(&'static str),
    /// Nobody who reads the document would dispute it: `GET /orders/{id}` reads an order.
    Evident,
    Guess,
}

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
