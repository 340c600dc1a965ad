//! How a list goes on past its first page.

use serde_json::{Value as Json, json};

use crate::infer::vocabulary::{CURSOR, NEXT_CURSOR, NEXT_URL, OFFSET, PAGE_NUMBER, PAGE_SIZE};
use crate::resolve::resolver::paths::spelled;
use crate::spec::Place;
use crate::tools::probe::engine::driver::Driver;
use crate::tools::probe::engine::guard::Rules;
use crate::tools::probe::engine::json::{Arguments, nested_properties};
use crate::tools::probe::engine::results::Listing;
use crate::tools::probe::failure::Attempt;

/// What is tried where the document names no such parameter.
const USUAL_SIZES: [&str; 3] = ["limit", "per_page", "page_size"];
const USUAL_CURSORS: [&str; 2] = ["cursor", "page_token"];
const MOST_TRIES: usize = 6;
const MOST_PAGES: usize = 3;

/// Asks for pages of one item, while the probe has two objects under the parents in `place`. If the
/// engine does not get to a second page, it is given other ways until it does.
pub fn learn(driver: &mut Driver, place: &Arguments) -> Attempt<()> {
    let list = driver.resource().list.as_ref();
    let list = list.and_then(|list| driver.context.operation(&list.read));
    let parameters = list.into_iter().flat_map(|list| &list.parameters);
    let query = parameters.filter(|parameter| parameter.place == Place::Query);
    let query: Vec<_> = query.map(|parameter| parameter.name).collect();
    let sizes = documented_or(&query, |name| PAGE_SIZE.is(name), &USUAL_SIZES);
    let first_pages = |driver: &Driver| {
        let (page_sizes, most_requests) = (sizes.clone(), Some(MOST_PAGES));
        driver.list(
            place,
            Rules {
                page_sizes,
                most_requests,
                ..Rules::default()
            },
        )
    };
    let Some(listing) = first_pages(driver).filter(|listing| !goes_on(listing)) else {
        return Ok(());
    };
    let mut ways = ways_in(&listing.first_body, &query);
    if listing.pages.first().is_some_and(|page| page.len() == 1) {
        let numbers = documented_or(&query, |name| PAGE_NUMBER.is(name), &["page"]);
        let offsets = documented_or(&query, |name| OFFSET.is(name), &["offset"]);
        ways.extend(numbers.iter().map(|name| json!({ "page": name })));
        ways.extend(offsets.iter().map(|name| json!({ "offset": name })));
    }
    let facts = driver.facts.clone();
    for way in ways.into_iter().take(MOST_TRIES) {
        driver.learn("paging", way, "this led to the list's second page");
        driver.reload()?;
        if first_pages(driver).is_some_and(|listing| goes_on(&listing)) {
            return Ok(());
        }
    }
    driver.use_facts(facts)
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
fn goes_on(listing: &Listing) -> bool {
    let first = listing.pages.first();
    first.is_some_and(|first| listing.items().any(|item| !first.contains(item)))
}

/// The `paging` lines that a page's own links and cursors suggest.
fn ways_in(page: &Json, query: &[&str]) -> Vec<Json> {
    let mut ways = Vec::new();
    for property in nested_properties(page) {
        let is_in_item = property.holder.iter().any(|step| step == "0");
        let Some(text) = property
            .value
            .as_str()
            .filter(|text| !text.is_empty() && !is_in_item)
        else {
            continue;
        };
        let (name, path) = (property.name, spelled(&property.path()));
        if NEXT_URL.is(name) && text.contains('?') {
            ways.push(json!({ "next_url": path }));
        } else if NEXT_CURSOR.is(name) {
            let usual = [&USUAL_CURSORS[..], &[name]].concat();
            let cursors = documented_or(query, |name| CURSOR.is(name), &usual);
            ways.extend(
                cursors
                    .iter()
                    .map(|cursor| json!({ "cursor": cursor, "next_cursor": path })),
            );
        }
    }
    ways
}
