//! The pass that compares what was made with all that the document says, and doubts what is left over.
//!
//! | Left over | File |
//! |---|---|
//! | A write that could change an argument which forces replacement | `replacement` |
//! | A parameter that nothing fills, or that a property of another name fills | `parameters` |
//! | A path with a read and writes that is no resource, or a DELETE that is not used | `paths` |
//! | A cursor, a link or a page size that nothing follows | `lists` |
//! | A status or a job that nothing waits for | `waits` |
//! | An argument that no read shows, or a property of the read that no attribute holds | `drift` |
//! | A destructive fact that the probe recorded with no control | `observations` |
//!
//! A configured or observed fact settles a doubt.

mod drift;
pub mod lists;
mod observations;
mod parameters;
pub mod paths;
mod replacement;
mod review;
mod waits;

use indexmap::IndexMap;
pub use replacement::mark_replacements;
pub use review::Review;

use super::resolver::decision::Doubt;

pub fn raise_about_resource(review: &Review) {
    replacement::check(review);
    observations::check(review);
    parameters::check(review);
    paths::check_create(review);
    paths::check_delete(review);
    waits::check(review);
    drift::check(review);
    let resource = review.resource;
    let list = resource.list.as_ref().map(|list| &list.read);
    for read in resource.read.iter().chain(list) {
        lists::check(review.resolver, read);
    }
}

/// One doubt for each cause, worst first.
pub fn merge(doubts: Vec<Doubt>) -> Vec<Doubt> {
    let mut by_cause = IndexMap::<_, Doubt>::new();
    for doubt in doubts {
        let alone = || format!("{} {}", doubt.resource, doubt.doubt);
        let cause = (doubt.kind, doubt.cause.clone().unwrap_or_else(alone));
        match by_cause.get_mut(&cause) {
            Some(first) if first.is_about(&doubt.resource) => {}
            Some(first) => first.also.push(doubt.resource),
            None => _ = by_cause.insert(cause, doubt),
        }
    }
    let mut merged: Vec<_> = by_cause.into_values().collect();
    merged.sort_by_key(|doubt| doubt.kind);
    merged
}
