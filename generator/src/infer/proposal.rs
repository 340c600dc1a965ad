//! A value that a rule proposes, and the rule behind it.

/// What `explain` says of a rule.
#[derive(Debug, PartialEq)]
pub struct Ground {
    /// The name of its function.
    pub rule: &'static str,
    pub says: &'static str,
    /// The keyword that it reads, if it only repeats what the document states.
    pub keyword: Option<&'static str>,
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
