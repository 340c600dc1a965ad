//! What an operation's own words say that it does.

use crate::base::words::Words;
use crate::infer::family::Op;
use crate::infer::vocabulary::{CHANGES, CREATES, QUERY, READS, SEARCHES, SETS};
use crate::openapi::normalise::Method;

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Creates,
    OnlyChanges,
    Unstated,
}

pub fn intent(operation: Op) -> Intent {
    if operation.answers("201") || says(operation, &CREATES) {
        Intent::Creates
    } else if says(operation, &CHANGES)
        || operation.method == Method::Post && says(operation, &SETS)
    {
        Intent::OnlyChanges
    } else {
        Intent::Unstated
    }
}

/// A POST on a collection that reads it, unless the collection is one of queries.
pub fn is_search(post: Op) -> bool {
    // Only the summary's verb counts, since a mailing list and a read replica are objects.
    let verb = post.summary.split_whitespace().next();
    intent(post) != Intent::Creates
        && (says(post, &SEARCHES) || verb.is_some_and(|verb| READS.is(verb)))
        && !QUERY.occurs_in(post.route.last_literal())
}

/// Whether an operation's id or summary, or else the start of its description, has such a word.
pub fn says(operation: Op, words: &Words) -> bool {
    let summary = match operation.summary {
        "" => operation.description.split(['.', '\n']).next(),
        summary => Some(summary),
    };
    words.occurs_in(operation.id) || summary.is_some_and(|summary| words.occurs_in(summary))
}
