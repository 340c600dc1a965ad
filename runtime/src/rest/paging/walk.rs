//! One pass over a list's pages. A short page does not prove the end; an empty or repeated one does.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde_json::Value as Json;

use super::listing::{
    Listing, MOST_IDLE_PAGES, MOST_PAGES, MOST_ROWS, PAGING_REMEDY, Rows, too_long,
};
use super::next::{self, Next};
use super::page::Page;
use crate::provider::{Error, Result};
use crate::rest::call::Caller;
use crate::rest::client::LARGEST_RESPONSE;
use crate::rest::hooks::Stage;
use crate::rest::reconcile::parse_time;
use crate::rest::table::{Operation, Paging, Source};
use crate::rest::{Request, Response, answer, wire};
use crate::text::{PAGE_SIZES, squash};
use crate::value::Value;

/// Parameters that choose a page by its position, so that rows can move past the reader.
const POSITIONS: [&str; 5] = ["page", "offset", "skip", "start", "startat"];

pub struct Walk<'a> {
    caller: Caller<'a>,
    operation: &'a Operation,
    object: &'a Value,
    paging: Paging,
    first: Request,
    rows: Rows,
    /// How many rows were served, with those that a shift served twice.
    served: usize,
    /// The offset of the first row. It is 1 in SCIM, whose pages say where they start.
    first_offset: usize,
    /// A hash of each row's id, or of its text if it has none.
    seen: HashSet<u64>,
    /// A hash of the text of each row that has an id.
    texts: HashSet<u64>,
    ids: Vec<u64>,
    asked: HashSet<(String, Vec<u8>)>,
    pages: usize,
    idle_pages: usize,
    first_page: Vec<u64>,
    /// The number that the latest page gave itself.
    number: Option<usize>,
    /// A hash of the steady text of each row of the latest page.
    labels: Vec<u64>,
    fresh_pages: usize,
    /// What the first page and the latest said the list's length was.
    totals: [Option<usize>; 2],
    /// The server names its next pages, so a page that names none is the last.
    is_linked: bool,
    is_positional: bool,
    is_blank: bool,
    lacks_list: bool,
    /// The latest request is one that was sent before, as for a cursor that the server advances.
    is_asked_again: bool,
    /// The latest request has a cursor in a parameter that the document does not give.
    has_guessed_parameter: bool,
    cut_short: Option<Error>,
}

impl<'a> Walk<'a> {
    pub fn new(
        caller: Caller<'a>,
        operation: &'a Operation,
        object: &'a Value,
        first: Request,
    ) -> Self {
        Self {
            caller,
            operation,
            object,
            paging: operation.paging.unwrap_or(Paging::LinkHeader),
            first,
            rows: Rows::default(),
            served: 0,
            first_offset: 0,
            seen: HashSet::new(),
            texts: HashSet::new(),
            ids: Vec::new(),
            asked: HashSet::new(),
            pages: 0,
            idle_pages: 0,
            first_page: Vec::new(),
            number: None,
            labels: Vec::new(),
            fresh_pages: 0,
            totals: [None; 2],
            is_linked: false,
            is_positional: false,
            is_blank: false,
            lacks_list: false,
            is_asked_again: false,
            has_guessed_parameter: false,
            cut_short: None,
        }
    }

    pub async fn run(mut self, most: usize) -> Result<Listing> {
        let (caller, object) = (self.caller, self.object);
        let mut first = caller
            .exchange(Stage::Read, object, self.first.clone())
            .await?;
        let mut detour = answer::detour(&first);
        // The caller may know a failure of the first page for the sign of a deleted parent.
        let mut next = self.take(&mut first)?;
        if self.rows.count() > 0 {
            first.forget_body();
        }
        while let Some(request) = next.take_if(|_| self.rows.count() < most) {
            let mut response = caller.exchange(Stage::Read, object, request).await?;
            detour = detour.or_else(|| answer::detour(&response));
            // Some servers answer a page past the end with an error.
            if self.is_guessing() && (response.is_missing() || response.status() == 416) {
                break;
            }
            if self.has_guessed_parameter && matches!(response.status(), 400 | 422) {
                self.cut_short = Some(unreachable_page(&first));
                break;
            }
            next = self.take(&mut response)?;
            response.or_error()?;
        }
        let [first_total, total] = self.totals;
        let is_counted = total == Some(self.rows.count()) && first_total == total;
        let promised = total.filter(|total| *total > self.served);
        self.ids.sort_unstable();
        Ok(Listing {
            is_firm: is_counted || !self.is_positional && !self.lacks_list && promised.is_none(),
            rows: self.rows,
            first,
            is_blank: self.is_blank,
            detour,
            is_to_the_end: next.is_none() && self.cut_short.is_none(),
            cut_short: self.cut_short,
            promised,
            ids: self.ids,
        })
    }

    /// Whether the next page is asked for without the server having said that there is one.
    fn is_guessing(&self) -> bool {
        !self.is_linked
            && matches!(
                self.paging,
                Paging::Page { .. } | Paging::Offset { .. } | Paging::After { .. }
            )
    }

    /// Adds a page's rows, and returns the request for the next. What is no page is put in doubt.
    fn take(&mut self, response: &mut Response) -> Result<Option<Request>> {
        if !response.is_success() {
            return Ok(None);
        }
        let doubt = match Page::read(self.operation, response)? {
            Ok(page) => return self.add_page(response, &page),
            Err(doubt) => doubt,
        };
        response.doubt = Some(doubt);
        Ok(None)
    }

    fn add_page(&mut self, response: &Response, page: &Page) -> Result<Option<Request>> {
        let is_promised = self.pages > 0 && !self.is_guessing();
        if page.is_blank && is_promised {
            return Err(response.unexpected(
                "This page is empty, although the page before it promised more items.",
            ));
        }
        self.is_blank |= page.is_blank && self.pages == 0;
        self.lacks_list |= !page.has_list;
        let (mut labels, mut marks) = (Vec::new(), Vec::new());
        for row in &page.rows {
            let json = page.row(row)?;
            let id = wire::text(&json["id"]);
            marks.push((hash(id.as_deref().unwrap_or(row.get())), id.is_some()));
            labels.push(hash((steady_texts(&json), id)));
        }
        let identities = marks.iter().map(|(identity, _)| *identity);
        let is_first_again = identities.clone().eq(self.first_page.iter().copied());
        if self.pages == 0 {
            self.first_page.extend(identities);
        }
        let is_fresh = !self.is_disguised_repeat(page, labels) && self.add_rows(page, marks)?;
        self.pages += 1;
        self.fresh_pages += usize::from(is_fresh);
        self.idle_pages = if is_fresh { 0 } else { self.idle_pages + 1 };
        if self.pages > MOST_PAGES || self.idle_pages > MOST_IDLE_PAGES {
            return Err(too_long(self.operation));
        }

        // The first request names no page, so page 1 is a repeat unless the server counts from 0.
        let may_repeat = self.pages == 2 && matches!(self.paging, Paging::Page { .. });
        let is_repeat = !is_fresh && !page.rows.is_empty();
        let had_guessed_parameter = std::mem::take(&mut self.has_guessed_parameter);
        let next = match self.next(response, page)? {
            Some(_) if self.is_guessing() && self.is_counted_out(page) => None,
            Some(_) if is_repeat && self.is_guessing() && !may_repeat => match is_first_again {
                // The server may ignore the parameter, and name its next page in another way.
                true => {
                    self.paging = Paging::LinkHeader;
                    self.undocumented_next(response, page, "")
                }
                false => None,
            },
            next => next,
        };
        // A server may give one cursor for every page, and remember how far it has come.
        self.is_asked_again = (next.as_ref())
            .is_some_and(|request| !self.asked.insert((request.url(), request.body_bytes())));
        let next = next.filter(|_| is_fresh || !self.is_asked_again);
        let has_pages = self.is_linked || !matches!(self.paging, Paging::LinkHeader);
        if let Some(total) = page.total(has_pages) {
            self.totals = [self.totals[0].or(Some(total)), Some(total)];
        }
        let is_stuck = is_promised
            && (is_first_again && page.rows.len() > 1 || is_repeat && had_guessed_parameter);
        if next.is_none() && (is_stuck || page.has_more() == Some(true)) {
            self.cut_short = Some(unreachable_page(response));
        } else if next.is_none() && self.is_cut_at_limit(response, page) {
            let fault = format!(
                "The list has as many items as the limit of {} allows, so it may have more, but the provider has no way to request its next page.",
                page.rows.len()
            );
            self.cut_short = Some(response.unexpected(&fault).detail(PAGING_REMEDY));
        }
        Ok(next)
    }

    /// Whether the only page is as long as the limit that was sent, and nothing says that the list
    /// ends there. A limit that the user chose asks for no more, and does not count.
    fn is_cut_at_limit(&self, response: &Response, page: &Page) -> bool {
        let count = page.rows.len();
        let is_full = self.operation.parameters.iter().any(|parameter| {
            matches!(parameter.source, Source::Constant(limit) if limit.parse::<usize>() == Ok(count))
                && is_page_size(parameter.name)
        });
        let tells_its_end = !matches!(self.paging, Paging::LinkHeader)
            || self.is_linked
            || response.header("link").is_some()
            || page.has_more().is_some()
            || page.total(false).is_some();
        is_full && count > 0 && self.fresh_pages == 1 && !tells_its_end
    }

    /// Whether the counts of pages and of rows both say that this page is the last.
    fn is_counted_out(&self, page: &Page) -> bool {
        page.page_count() == Some(self.fresh_pages) && page.total(true) == Some(self.rows.count())
    }

    /// Whether a page is the one before over again, although its rows have no ids and some of their
    /// values, such as counters and times, have moved.
    fn is_disguised_repeat(&mut self, page: &Page, labels: Vec<u64>) -> bool {
        let earlier_number = std::mem::replace(&mut self.number, page.number());
        let earlier_labels = std::mem::replace(&mut self.labels, labels);
        if self.labels.is_empty() || self.labels != earlier_labels {
            return false;
        }
        if !self.is_guessing() {
            return self.is_asked_again;
        }
        if let Some((earlier, now)) = earlier_number.zip(self.number) {
            return earlier == now;
        }
        let are_distinct = self.labels.len() > 1
            && HashSet::<&u64>::from_iter(&self.labels).len() == self.labels.len();
        match page.total(true) {
            Some(total) => self.served >= total || are_distinct && self.pages == 1,
            None => are_distinct,
        }
    }

    /// Says whether the page had a new row. `marks` has each row's hash, and whether that is of an id.
    fn add_rows(&mut self, page: &Page, marks: Vec<(u64, bool)>) -> Result<bool> {
        let identities = marks.iter().map(|(identity, _)| *identity);
        if identities.clone().all(|mark| self.seen.contains(&mark)) {
            return Ok(false);
        }
        self.seen.extend(identities);
        self.served += page.rows.len();
        for (row, (identity, has_id)) in page.rows.iter().zip(marks) {
            // A row that is added to an earlier page pushes another onto this one too.
            if !has_id || self.texts.insert(hash(row.get())) || self.pages == 0 {
                self.rows.push(row.get());
                self.ids.extend(has_id.then_some(identity));
            }
        }
        if self.served > MOST_ROWS || self.rows.bytes() > LARGEST_RESPONSE {
            return Err(too_long(self.operation));
        }
        Ok(true)
    }

    fn next(&mut self, response: &Response, page: &Page) -> Result<Option<Request>> {
        let documented = match self.paging {
            Paging::NextUrl(names) => next::target(wire::at(&page.outline, names)),
            _ => None,
        };
        // What the document calls a link may be a cursor, which is then found by its name.
        let documented = documented.filter(|text| next::is_link(text) || text.starts_with('/'));
        if let Some(link) = next::in_link_header(response).or(documented) {
            self.is_linked = true;
            return Ok(Some(self.follow(response, link)));
        }
        if page.has_more() == Some(false) {
            return Ok(None);
        }
        let (parameter, value) = match self.paging {
            Paging::Cursor { parameter, next } => {
                (parameter, wire::text(wire::at(&page.outline, next)))
            }
            Paging::LinkHeader | Paging::NextUrl(_) => ("", None),
            _ if self.is_linked || page.rows.is_empty() => return Ok(None),
            Paging::After {
                parameter,
                property,
            } => {
                let last = page.rows.last().map(|row| page.row(row)).transpose()?;
                (parameter, wire::text(&last.unwrap_or(Json::Null)[property]))
            }
            Paging::Page { parameter } => (parameter, Some(self.pages.to_string())),
            Paging::Offset { parameter } => {
                // After a single row, a 1 could also be the offset of the next page.
                if self.served == page.rows.len() && self.served > 1 && page.outline[parameter] == 1
                {
                    self.first_offset = 1;
                }
                (
                    parameter,
                    Some((self.first_offset + self.served).to_string()),
                )
            }
        };
        let is_cursor = matches!(self.paging, Paging::Cursor { .. });
        Ok(match value.filter(|value| !value.is_empty()) {
            Some(link) if is_cursor && next::is_link(&link) => Some(self.follow(response, &link)),
            Some(value) if !self.is_linked => Some(self.with_page(parameter, &value)),
            _ => self.undocumented_next(response, page, parameter),
        })
    }

    /// Follows a link or a cursor that the tables do not know of. `documented` is the parameter for
    /// a cursor, or empty.
    fn undocumented_next(
        &mut self,
        response: &Response,
        page: &Page,
        documented: &str,
    ) -> Option<Request> {
        if page.total(false).is_some_and(|total| total <= self.served) {
            return None;
        }
        Some(match next::by_usual_name(response, &page.outline)? {
            Next::Link(link) => {
                self.is_linked = true;
                self.follow(response, &link)
            }
            // Some servers go on handing out cursors after the last row.
            Next::Cursor { .. } if self.is_linked || self.pages > 1 && page.rows.is_empty() => {
                return None;
            }
            Next::Cursor { value, .. } if !documented.is_empty() => {
                self.with_page(documented, &value)
            }
            Next::Cursor { parameter, value } => {
                self.has_guessed_parameter = true;
                self.with_page(&parameter, &value)
            }
        })
    }

    fn with_page(&mut self, parameter: &str, value: &str) -> Request {
        // An empty page that was only guessed at may be a fault, so it too is worth a second look.
        self.is_positional |= self.is_guessing() || POSITIONS.contains(&parameter);
        let mut request = self.first.clone();
        let is_number = matches!(self.paging, Paging::Page { .. } | Paging::Offset { .. })
            || POSITIONS.contains(&parameter);
        match (self.operation.pages_in_body, is_number) {
            (false, _) => request.set_query(parameter, value),
            (true, true) => request.set_property(parameter, wire::literal(value)),
            (true, false) => request.set_property(parameter, value.into()),
        }
        request
    }

    fn follow(&mut self, response: &Response, link: &str) -> Request {
        let query = link.split_once('?').unwrap_or_default().1;
        self.is_positional |= form_urlencoded::parse(query.as_bytes()).any(|(name, value)| {
            let name = name.to_lowercase();
            value.parse::<u64>().is_ok() && POSITIONS.iter().any(|word| name.contains(word))
        });
        self.first.follow_page(response, link)
    }
}

/// The name may be that of a group's member, as `paging[limit]` is.
fn is_page_size(name: &str) -> bool {
    let member = name.rsplit(['.', '[']).next().unwrap_or(name);
    PAGE_SIZES.iter().any(|size| squash(size) == squash(member))
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A row's strings, without the times among them.
fn steady_texts(row: &Json) -> Vec<&str> {
    let values = row.as_object().into_iter().flat_map(|all| all.values());
    let texts = values.filter_map(Json::as_str).chain(row.as_str());
    texts.filter(|text| parse_time(text).is_none()).collect()
}

fn unreachable_page(response: &Response) -> Error {
    response
        .unexpected(
            "The list has more items, but the provider has no way to request its next page.",
        )
        .detail(PAGING_REMEDY)
}
