//! What the rules for an item's operations look at.

use super::routes::Routes;
use crate::infer::family::Op;
use crate::infer::rule::{Proposal, Rule};
use crate::openapi::normalise::Method;

pub type Finds = for<'d> fn(&Item<'_, 'd>) -> Option<Op<'d>>;

/// An item's path, with what has been found for it so far.
pub struct Item<'a, 'd> {
    pub routes: &'a Routes<'a, 'd>,
    /// Any operation on the path.
    pub at: Op<'d>,
    pub key: String,
    pub collection: String,
    pub can_delete: bool,
    pub create: Option<Op<'d>>,
}

impl<'a, 'd> Item<'a, 'd> {
    pub fn new(routes: &'a Routes<'a, 'd>, at: Op<'d>, create: Option<Op<'d>>) -> Self {
        Self {
            routes,
            at,
            key: at.route.key(),
            collection: at.route.parent_key(),
            can_delete: false,
            create,
        }
    }

    pub fn find(&self, rules: &'static [Rule<Finds>]) -> Option<Proposal<Op<'d>>> {
        self.routes.inference.first(rules, |rule| rule(self))
    }

    pub fn own(&self, method: Method) -> Option<Op<'d>> {
        self.routes.on(&self.key, method)
    }
}
