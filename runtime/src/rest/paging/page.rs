//! One page of a list: its rows, still as text, and what it says of the rest.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::listing::{MOST_ROWS, too_long};
use crate::provider::Result;
use crate::rest::table::Operation;
use crate::rest::{Response, answer, wire};

/// Where a page may keep its facts about the list.
const ASIDES: [&[&str]; 7] = [
    &[],
    &["meta"],
    &["meta", "pagination"],
    &["metadata"],
    &["page"],
    &["pagination"],
    &["result_info"],
];
const TOTALS: [&str; 8] = [
    "total_count",
    "totalCount",
    "total_items",
    "totalItems",
    "total_entries",
    "totalElements",
    "total_results",
    "totalResults",
];
const PAGE_NUMBERS: [&str; 5] = [
    "page",
    "current_page",
    "currentPage",
    "page_number",
    "pageNumber",
];
const PAGE_COUNTS: [&str; 6] = [
    "total_pages",
    "totalPages",
    "page_count",
    "pageCount",
    "last_page",
    "num_pages",
];
const HAS_MORE: [&str; 9] = [
    "has_more",
    "hasMore",
    "has_next",
    "hasNext",
    "has_next_page",
    "hasNextPage",
    "is_truncated",
    "isTruncated",
    "truncated",
];
/// In a list that has no pages, these may as well be a sum of money.
const VAGUE_TOTALS: [&str; 2] = ["total", "count"];

pub struct Page<'a> {
    response: &'a Response,
    pub rows: Vec<&'a RawValue>,
    /// The body without its rows.
    pub outline: Json,
    /// The body is `null`, or the status 204. Some servers send that for a list with no rows.
    pub is_blank: bool,
    /// It holds an array, if only an empty one.
    pub has_list: bool,
}

impl<'a> Page<'a> {
    /// The inner error says why the response is not a page of the API's.
    pub fn read(operation: &Operation, response: &'a Response) -> Result<Result<Self, String>> {
        let body = response.trimmed();
        let list = find_list(body, operation.response_envelope);
        let (rows, rest) = match list {
            Some(list) if wire::count_values(list, 1) > MOST_ROWS => {
                return Err(too_long(operation));
            }
            Some(list) => {
                let rows =
                    serde_json::from_slice(list).map_err(|error| response.not_json(&error))?;
                let start = list.as_ptr().addr() - body.as_ptr().addr();
                (
                    rows,
                    [&body[..start], b"[]", &body[start + list.len()..]].concat(),
                )
            }
            None if body.is_empty() => (Vec::new(), b"null".to_vec()),
            None => (Vec::new(), body.to_vec()),
        };
        let page = Self {
            response,
            rows,
            outline: parse(response, &rest)?,
            is_blank: body == b"null" || response.status() == 204,
            has_list: list.is_some(),
        };
        Ok(match answer::doubt_of_page(&page.outline) {
            Some(doubt) => Err(doubt.to_owned()),
            None if page.has_list || page.is_blank || page.omits_list(operation) => Ok(page),
            None => Err(format!(
                "The response holds {} instead of a list.",
                wire::type_name(&page.outline)
            )),
        })
    }

    /// An envelope may give an empty list as null, or leave it out unless the document forbids it.
    fn omits_list(&self, operation: &Operation) -> bool {
        let (Some((last, way)), Json::Object(properties)) =
            (operation.response_envelope.split_last(), &self.outline)
        else {
            return false;
        };
        match wire::at(&self.outline, way).get(last) {
            Some(list) => list.is_null(),
            None => {
                !operation.always_listed
                    && !answer::is_only_a_message(&self.outline)
                    && properties
                        .values()
                        .all(|value| value.as_array().is_none_or(Vec::is_empty))
            }
        }
    }

    pub fn row(&self, row: &RawValue) -> Result<Json> {
        parse(self.response, row.get().as_bytes())
    }

    fn fact(&self, names: &[&str]) -> Option<&Json> {
        let asides = ASIDES.iter().map(|place| wire::at(&self.outline, place));
        asides
            .flat_map(|aside| names.iter().filter_map(|name| aside.get(name)))
            .next()
    }

    /// How many rows the whole list is said to have.
    pub fn total(&self, has_pages: bool) -> Option<usize> {
        let vague = || self.fact(&VAGUE_TOTALS).filter(|_| has_pages);
        let in_body = self.fact(&TOTALS).or_else(vague).and_then(wire::text);
        let in_header = ["x-total-count", "x-total"]
            .into_iter()
            .find_map(|name| self.response.header(name));
        let in_range = || Some(self.response.header("content-range")?.rsplit_once('/')?.1);
        in_body
            .as_deref()
            .or(in_header)
            .or_else(in_range)?
            .trim()
            .parse()
            .ok()
    }

    /// Which page this says that it is.
    pub fn number(&self) -> Option<usize> {
        wire::text(self.fact(&PAGE_NUMBERS)?)?.parse().ok()
    }

    pub fn page_count(&self) -> Option<usize> {
        wire::text(self.fact(&PAGE_COUNTS)?)?.parse().ok()
    }

    pub fn has_more(&self) -> Option<bool> {
        self.fact(&HAS_MORE)?.as_bool()
    }
}

fn parse(response: &Response, text: &[u8]) -> Result<Json> {
    if wire::has_too_many_values(text) {
        return Err(response.unexpected(&wire::too_many_values()));
    }
    serde_json::from_slice(text).map_err(|error| response.not_json(&error))
}

/// The text of the array in `body`. A server that sends no envelope is taken as it is.
fn find_list<'a>(body: &'a [u8], envelope: &[&str]) -> Option<&'a [u8]> {
    let is_array = |text: &[u8]| text.starts_with(b"[");
    if is_array(body) && envelope.first() != Some(&"0") {
        return Some(body);
    }
    let inner = envelope.iter().try_fold(body, |text, name| {
        if wire::count_values(text, 1) > wire::MOST_VALUES {
            return None;
        }
        let inner: &RawValue = match name.parse::<usize>() {
            Ok(index) if is_array(text) => {
                let items: Vec<&RawValue> = serde_json::from_slice(text).ok()?;
                items.get(index).copied()?
            }
            _ => {
                let properties: BTreeMap<String, &RawValue> = serde_json::from_slice(text).ok()?;
                properties.get(*name).copied()?
            }
        };
        Some(inner.get().as_bytes())
    });
    inner.filter(|text| is_array(text))
}
