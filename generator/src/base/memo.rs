//! Remembers what a pure function gives for a text. Many rules ask about the same name or
//! description, and a document repeats its descriptions wherever it uses a schema.

use std::cell::RefCell;

use foldhash::HashMap;

/// More than the largest public documents need, and a bound for processes that run for long.
const MOST_TEXTS: usize = 200_000;

pub struct Memo<T> {
    compute: fn(&str) -> T,
    known: RefCell<HashMap<Box<str>, T>>,
}

impl<T: Clone> Memo<T> {
    pub fn new(compute: fn(&str) -> T) -> Self {
        let known = RefCell::default();
        Self { compute, known }
    }

    pub fn get(&self, text: &str) -> T {
        if let Some(value) = self.known.borrow().get(text) {
            return value.clone();
        }
        let value = (self.compute)(text);
        let mut known = self.known.borrow_mut();
        if known.len() >= MOST_TEXTS {
            known.clear();
        }
        known.insert(text.into(), value.clone());
        value
    }
}
