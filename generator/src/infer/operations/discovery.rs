//! Goes through the paths, and gives each operation to at most one family.

use super::found::Found;
use super::routes::Routes;
use super::{held, item, keyless, lookalikes, procedures, unworkable};
use crate::infer::attachments::pairs;
use crate::infer::family::{Family, Op};
use crate::infer::rule::{Ground, Inference};
use crate::openapi::normalise::Method;

#[derive(Default)]
pub struct Discovery<'d> {
    pub found: Vec<Found<'d>>,
    /// The families that could not work, each with the rule that says so.
    pub unworkable: Vec<(Family<'d>, &'static Ground)>,
}

pub fn discover<'d>(inference: &Inference<'d>, operations: &[Op<'d>]) -> Discovery<'d> {
    let mut routes = Routes::new(inference, operations);
    // Paths that can delete choose their create first; then those that can at least update.
    let mut order: Vec<_> = routes.paths().collect();
    order.sort_by_cached_key(|at| {
        let lacks = |method| routes.on(&at.route.key(), method).is_none();
        (
            at.route.own_parameter().is_none(),
            routes.on(&at.route.parent_key(), Method::Post).is_none(),
            lacks(Method::Delete),
            lacks(Method::Get),
        )
    });
    let mut discovery = Discovery::default();
    let mut unread = Vec::new();
    for at in order {
        let found = match at.route.own_parameter() {
            Some(_) => item::family(&routes, at),
            None => keyless::family(&routes, at),
        };
        let Some(found) = found else { continue };
        let found = pairs::in_place_of(&routes, &found).unwrap_or(found);
        let family = found.family();
        if let Some(ground) = unworkable::fault(inference, &family) {
            discovery.unworkable.push((family, ground));
            unread.extend(family.read.is_none().then_some(found));
            continue;
        }
        routes.claim(family.operations());
        match lookalikes::fault(&routes, &family, &discovery.found) {
            Some(ground) => discovery.unworkable.push((family, ground)),
            None => discovery.found.push(found),
        }
    }
    for found in procedures::families(&routes) {
        let family = found.family();
        match unworkable::fault(inference, &family) {
            Some(ground) => discovery.unworkable.push((family, ground)),
            None => {
                routes.claim(family.operations());
                discovery.found.push(found);
            }
        }
    }
    for &attach in operations {
        if let Some(found) = pairs::family(&routes, attach) {
            // Several attachments may be read from one object.
            let family = found.family();
            let is_shared = |operation: &Op<'d>| family.is_held && family.read == Some(*operation);
            routes.claim(
                family
                    .operations()
                    .filter(|operation| !is_shared(operation)),
            );
            discovery.found.push(found);
        }
    }
    // These come last, since what only names a member is better as an attachment.
    for found in unread {
        let is_workable =
            |found: &Found<'d>| unworkable::fault(inference, &found.family()).is_none();
        if let Some(with_read) = held::family(&routes, &found).filter(is_workable) {
            routes.claim(found.family().operations());
            discovery.found.push(with_read);
        }
    }
    discovery
}
