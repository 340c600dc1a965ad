//! What the document says that a finished resource may have left unexplained.
//!
//! These searches are apart from the rules that make a resource, so that an idiom which no rule
//! knows still shows here.

pub mod lists;
pub mod paths;
pub mod slots;
pub mod subject;
pub mod writes;

use super::family::{Family, Op};
use crate::openapi::normalise::Api;

/// The operations on the item's path, and those on paths below it that name no other object.
pub fn around_item<'d>(api: &'d Api<'d>, family: &Family<'d>) -> Vec<Op<'d>> {
    let Some(item) = family.item() else {
        return Vec::new();
    };
    let is_around = |other: &Op<'d>| {
        let tail = other.route.below(&item.route);
        tail.is_some_and(|tail| tail.len() <= 2 && tail.iter().all(|step| step.literal().is_some()))
    };
    let below = api.at_and_below(&item.route);
    below.into_iter().filter(is_around).collect()
}
