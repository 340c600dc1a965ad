//! How a list goes on past its first page.

use serde_json::{Value as Json, json};

use super::shape;
use super::subject::{Arguments, Subject};
use super::tap::Exchange;
use crate::infer::vocabulary::{CURSOR, NEXT_CURSOR, NEXT_URL, OFFSET, PAGE_NUMBER, PAGE_SIZE};
use crate::resolve::resolver::paths::spelled;
use crate::spec::Place;

/// What is tried where the document names no such parameter.
const USUAL_SIZES: [&str; 3] = ["limit", "per_page", "page_size"];
const USUAL_CURSORS: [&str; 2] = ["cursor", "page_token"];
const MOST_TRIES: usize = 6;

/// Asks for pages of one item, while two objects of ours exist under the parents in `place`. If the
/// engine does not get to a second page, it is given other ways until it does.
pub fn learn(subject: &mut Subject, place: &Arguments) -> Result<(), String> {
    let Some(list) = subject.resource().list.as_ref().map(|own| &own.read) else {
        return Ok(());
    };
    let mut operations = subject.lab.api.operations.iter();
    let operation = operations.find(|own| own.to_string() == list.to_string());
    let parameters = operation.into_iter().flat_map(|own| &own.parameters);
    let query: Vec<_> = (parameters.filter(|own| own.place == Place::Query))
        .map(|own| own.name)
        .collect();
    let sizes = documented_or(&query, |name| PAGE_SIZE.is(name), &USUAL_SIZES);

    let pages = subject.first_pages(place, &sizes);
    let Some(first) = pages.first().filter(|_| !goes_on(subject, &pages)) else {
        return Ok(());
    };
    let mut ways = ways_in(&first.answer, &query);
    if subject.items(first).len() == 1 {
        let numbers = documented_or(&query, |name| PAGE_NUMBER.is(name), &["page"]);
        let offsets = documented_or(&query, |name| OFFSET.is(name), &["offset"]);
        ways.extend(numbers.iter().map(|name| json!({ "page": name })));
        ways.extend(offsets.iter().map(|name| json!({ "offset": name })));
    }
    let facts = subject.facts.clone();
    for way in ways.into_iter().take(MOST_TRIES) {
        subject.learn("paging", way, "it leads to the list's second page");
        subject.reload()?;
        if goes_on(subject, &subject.first_pages(place, &sizes)) {
            return Ok(());
        }
    }
    subject.facts = facts;
    subject.reload()
}

fn documented_or(query: &[&str], fits: impl Fn(&str) -> bool, usual: &[&str]) -> Vec<String> {
    let documented: Vec<_> = query.iter().copied().filter(|name| fits(name)).collect();
    let names = match documented.is_empty() {
        true => usual,
        false => &documented,
    };
    names.iter().map(|name| (*name).to_owned()).collect()
}

/// Whether a later page has an item that the first has not. The second may be the first again,
/// since the engine cannot know which number that had.
fn goes_on(subject: &Subject, pages: &[Exchange]) -> bool {
    let [first, later @ ..] = pages else {
        return false;
    };
    let mut items = later.iter().flat_map(|page| subject.items(page));
    items.any(|item| !subject.items(first).contains(item))
}

/// The `paging` lines that a page's own links and cursors suggest.
fn ways_in(answer: &Json, query: &[&str]) -> Vec<Json> {
    let mut ways = Vec::new();
    let outside_items = shape::objects(answer)
        .into_iter()
        .filter(|(way, _)| !way.contains(&"0".to_owned()));
    for (way, holder) in outside_items {
        for (name, value) in holder.as_object().into_iter().flatten() {
            let Some(text) = value.as_str().filter(|text| !text.is_empty()) else {
                continue;
            };
            let at = spelled(&[&way[..], std::slice::from_ref(name)].concat());
            if NEXT_URL.is(name) && text.contains('?') {
                ways.push(json!({ "next_url": at }));
            } else if NEXT_CURSOR.is(name) {
                let usual = [&USUAL_CURSORS[..], &[name]].concat();
                let cursors = documented_or(query, |own| CURSOR.is(own), &usual);
                let each = |cursor| json!({ "cursor": cursor, "next_cursor": at });
                ways.extend(cursors.iter().map(each));
            }
        }
    }
    ways
}
