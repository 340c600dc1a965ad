//! What a parameter's description says that it is.

use super::search::Search;
use crate::base::names::{singular, snake};
use crate::infer::attributes::case::Case;
use crate::infer::attributes::secrets::SENSITIVE;
use crate::infer::vocabulary::{AFTER_SUBJECT, ARTICLE, EITHER_KEY};
use crate::spec::Names;

/// The first sentence, in snake_case.
fn sentence(search: &Search) -> String {
    snake(
        search
            .sought
            .description
            .split(['.', '\n', ',', '('])
            .next()
            .unwrap_or_default(),
    )
}

/// `/addresses/{address}`, "Name or ID of the address", although the object has an `address`.
pub fn name_or_id(search: &Search, parameter: &str) -> Option<Names> {
    let sentence = format!("_{}_", sentence(search));
    let is_either = EITHER_KEY
        .iter()
        .any(|term| sentence.contains(&format!("_{term}_")));
    if !is_either || search.sought.is_chosen || !search.is_noun(parameter) {
        return None;
    }
    search.own(parameter)?;
    let name = search.named("name").filter(|_| search.sought.is_scoped);
    Some(name.or_else(|| search.id())?.path)
}

/// "The `code` of the voucher", or "The voucher's code"; but not "The name of the shop".
pub fn subject_of_description(search: &Search, _: &str) -> Option<Names> {
    let sentence = sentence(search);
    let words: Vec<_> = sentence.split('_').collect();
    let end = words.iter().position(|word| AFTER_SUBJECT.is(word));
    let (subject, rest) = words.split_at(end.unwrap_or(words.len()));
    // A path may shorten its noun, as `repo` does.
    let is_noun = |word: &str| {
        search
            .noun
            .split('_')
            .any(|text| singular(word).starts_with(text))
    };
    if search.sought.is_chosen || !rest.is_empty() && !rest.iter().any(|word| is_noun(word)) {
        return None;
    }
    let (start, path) = (0..subject.len()).find_map(|start| {
        let name = subject[start..].join("_");
        search
            .named(&name)
            .filter(|found| !Case::new(search.inference, found.field).affirms(SENSITIVE))?;
        Some((start, search.own(&name)?))
    })?;
    let is_its_own = subject[..start]
        .iter()
        .all(|word| ARTICLE.is(word) || is_noun(word));
    is_its_own.then_some(path)
}
