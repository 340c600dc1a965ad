//! Finds operations without a scan of all of them, which would make each resource cost as much as
//! the whole document. Results are in the document's order.

use std::any::TypeId;
use std::cell::RefCell;

use foldhash::HashMap;

use super::{Api, Method, Operation, Route, Segment};

/// The values are positions among the operations.
#[derive(Default)]
pub(super) struct Index {
    /// The first operation that is written as this `METHOD /path`.
    by_text: HashMap<String, usize>,
    /// The first GET on each route, by the route's key.
    gets: HashMap<String, usize>,
    /// Sorted by their segments, so that the routes below a route come straight after it.
    by_route: Vec<usize>,
    /// The operations that pass each test, by the type of the test's function.
    by_test: RefCell<HashMap<TypeId, Vec<usize>>>,
}

fn words(route: &Route) -> impl Iterator<Item = Option<&str>> {
    route.0.iter().map(Segment::literal)
}

impl Index {
    pub fn new(operations: &[Operation]) -> Self {
        let mut index = Self::default();
        for (at, operation) in operations.iter().enumerate() {
            index.by_text.entry(operation.to_string()).or_insert(at);
            if operation.method == Method::Get {
                index.gets.entry(operation.route.key()).or_insert(at);
            }
            index.by_route.push(at);
        }
        let words_at = |at: usize| words(&operations[at].route);
        index
            .by_route
            .sort_by(|a, b| words_at(*a).cmp(words_at(*b)));
        index
    }
}

impl<'d> Api<'d> {
    /// The operation that is written exactly so, as `METHOD /path`.
    pub fn find(&self, text: &str) -> Option<&Operation<'d>> {
        self.operations.get(*self.index.by_text.get(text)?)
    }

    /// The GET on the route with this key.
    pub fn get_at(&self, key: &str) -> Option<&Operation<'d>> {
        self.operations.get(*self.index.gets.get(key)?)
    }

    /// The operations on this route, and on the routes that start as it does.
    pub fn at_and_below(&self, route: &Route) -> Vec<&Operation<'d>> {
        let (sorted, route_at) = (&self.index.by_route, |at: usize| &self.operations[at].route);
        let first = sorted.partition_point(|at| words(route_at(*at)).lt(words(route)));
        let following = sorted[first..].iter().copied();
        let mut found: Vec<_> = following
            .take_while(|at| route_at(*at).below(route).is_some())
            .collect();
        found.sort_unstable();
        found.into_iter().map(|at| &self.operations[at]).collect()
    }

    /// The operations that pass a test, which is run only once for each.
    pub fn passing<F: Fn(&Operation) -> bool + 'static>(&self, test: F) -> Vec<&Operation<'d>> {
        const { assert!(size_of::<F>() == 0, "the test must not capture anything") };
        let mut known = self.index.by_test.borrow_mut();
        let passed = known.entry(TypeId::of::<F>()).or_insert_with(|| {
            let all = 0..self.operations.len();
            all.filter(|at| test(&self.operations[*at])).collect()
        });
        passed.iter().map(|at| &self.operations[*at]).collect()
    }
}
