//! What an operation's own words say that it does.

use crate::base::names::{self, snake};
use crate::discover::Op;

/// The words of an operation's id and summary, or else the start of its description.
fn words(operation: Op) -> Vec<String> {
    let summary = if operation.summary.is_empty() {
        operation
            .description
            .split(['.', '\n'])
            .next()
            .unwrap_or_default()
    } else {
        operation.summary
    };
    [operation.id, summary]
        .map(snake)
        .iter()
        .flat_map(|text| text.split('_'))
        .map(names::singular)
        .collect()
}

/// Whether an operation says that it creates, or says that it only changes.
pub(super) fn creates(operation: Op) -> Option<bool> {
    let words = words(operation);
    let says = |any: &[&str]| words.iter().any(|word| any.contains(&&**word));
    if operation.answers("201")
        || says(&[
            "create", "add", "upsert", "assign", "attach", "grant", "register", "new", "insert",
        ])
    {
        return Some(true);
    }
    let sets = operation.method == "POST" && says(&["set", "configure"]);
    (sets || says(&["update", "edit", "modify", "change", "rename"])).then_some(false)
}

/// A POST on a collection that is not its create.
pub(super) fn is_action(post: Op) -> bool {
    let words = words(post);
    creates(post) != Some(true)
        && words
            .iter()
            .any(|word| ["search", "query", "retrieve", "lookup"].contains(&&**word))
        && !post.route.last_literal().starts_with("quer")
}
