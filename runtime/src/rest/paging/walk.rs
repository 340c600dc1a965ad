//! One pass over a list's pages. A short page does not prove the end; an empty or repeated one does.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde_json::Value as Json;

use super::page::{MOST_ROWS, Page};
use super::{Lister, Listing, PAGING_REMEDY, Rows};
use crate::provider::{Error, Result};
use crate::rest::client::LARGEST_RESPONSE;
use crate::rest::hooks::Stage;
use crate::rest::reconcile::parse_time;
use crate::rest::table::{Operation, Paging};
use crate::rest::{Request, Response, answer, wire};
use crate::value::Value;

const MOST_PAGES: usize = 10_000;
/// Of pages in a row that bring nothing new. A filtered list may have some that are empty.
const MOST_IDLE_PAGES: usize = 200;
/// Parameters that choose a page by its position, so that rows can move past the reader.
const POSITIONS: [&str; 5] = ["page", "offset", "skip", "start", "startat"];

pub struct Walk<'a> {
    lister: Lister<'a>,
    paging: Paging,
    first: Request,
    rows: Rows,
    /// How many rows were served, with those that a shift served twice.
    served: usize,
    /// A hash of each row's id, or of its text if it has none.
    seen: HashSet<u64>,
    /// A hash of the text of each row that has an id.
    texts: HashSet<u64>,
    ids: Vec<u64>,
    asked: HashSet<String>,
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
}

impl<'a> Walk<'a> {
    pub fn new(lister: Lister<'a>) -> Result<Self> {
        let Lister {
            caller,
            operation,
            object,
        } = lister;
        Ok(Self {
            lister,
            paging: operation.paging.unwrap_or(Paging::LinkHeader),
            first: caller.request(operation, object, &Value::Null, None)?,
            rows: Rows::default(),
            served: 0,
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
        })
    }

    pub async fn run(mut self, most: usize) -> Result<Listing> {
        let Lister { caller, object, .. } = self.lister;
        let mut first = caller
            .exchange(Stage::Read, object, self.first.clone())
            .await?;
        let mut detour = answer::detour(&first);
        // The caller may know a failure of the first page for the sign of a deleted parent.
        let mut next = self.take(&mut first)?;
        if self.rows.count > 0 {
            first.forget_body();
        }
        while let Some(request) = next.filter(|_| self.rows.count < most) {
            let mut response = caller.exchange(Stage::Read, object, request).await?;
            detour = detour.or_else(|| answer::detour(&response));
            // Some servers answer a page past the end with an error.
            if self.is_guessing() && (response.is_missing() || response.status() == 416) {
                break;
            }
            next = self.take(&mut response)?;
            response.or_error()?;
        }
        let [first_total, total] = self.totals;
        let is_counted = total == Some(self.rows.count) && first_total == total;
        let promised = total.filter(|total| *total > self.served);
        self.ids.sort_unstable();
        Ok(Listing {
            is_firm: is_counted || !self.is_positional && !self.lacks_list && promised.is_none(),
            rows: self.rows,
            first,
            is_blank: self.is_blank,
            detour,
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
        let doubt = match Page::read(self.lister.operation, response)? {
            Ok(page) => return self.add_page(response, &page),
            Err(doubt) => doubt,
        };
        response.doubt = Some(doubt);
        Ok(None)
    }

    fn add_page(&mut self, response: &Response, page: &Page) -> Result<Option<Request>> {
        let is_promised = self.pages > 0 && !self.is_guessing();
        if page.is_blank && is_promised {
            return Err(response.unexpected("It is empty, and the page before it promised more."));
        }
        self.is_blank |= page.is_blank && self.pages == 0;
        self.lacks_list |= !page.has_list;
        let (is_fresh, is_first_again) = match self.is_disguised_repeat(page)? {
            true => (false, false),
            false => self.add_rows(page)?,
        };
        self.pages += 1;
        self.fresh_pages += usize::from(is_fresh);
        self.idle_pages = if is_fresh { 0 } else { self.idle_pages + 1 };
        if self.pages > MOST_PAGES || self.idle_pages > MOST_IDLE_PAGES {
            return Err(too_long(self.lister.operation));
        }

        // The first request names no page, so page 1 is a repeat unless the server counts from 0.
        let may_repeat = self.pages == 2 && matches!(self.paging, Paging::Page { .. });
        let is_repeat = !is_fresh && !page.rows.is_empty();
        let next = match self.next(response, page)? {
            Some(_) if self.is_guessing() && self.is_counted_out(page) => None,
            Some(_) if is_repeat && self.is_guessing() && !may_repeat => None,
            next => next.filter(|request| self.asked.insert(request.url())),
        };
        let has_pages = self.is_linked || !matches!(self.paging, Paging::LinkHeader);
        if let Some(total) = page.total(has_pages) {
            self.totals = [self.totals[0].or(Some(total)), Some(total)];
        }
        let is_stuck = is_promised && is_first_again && page.rows.len() > 1;
        if next.is_none() && (is_stuck || page.has_more() == Some(true)) {
            return Err(response
                .unexpected("The list goes on, but no request reaches its next page.")
                .detail(PAGING_REMEDY));
        }
        Ok(next)
    }

    /// Whether the counts of pages and of rows both say that this page is the last.
    fn is_counted_out(&self, page: &Page) -> bool {
        page.page_count() == Some(self.fresh_pages) && page.total(true) == Some(self.rows.count)
    }

    /// Whether a page is the one before over again, although its rows have no ids and some of their
    /// values, such as counters and times, have moved.
    fn is_disguised_repeat(&mut self, page: &Page) -> Result<bool> {
        if !self.is_guessing() {
            return Ok(false);
        }
        let mut labels = Vec::new();
        for row in &page.rows {
            let row = page.row(row)?;
            let values = row.as_object().into_iter().flat_map(|all| all.values());
            let texts = values.filter_map(Json::as_str);
            let steady: Vec<_> = texts.filter(|text| parse_time(text).is_none()).collect();
            labels.push(hash((steady, wire::text(&row["id"]))));
        }
        let earlier_number = std::mem::replace(&mut self.number, page.number());
        let earlier_labels = std::mem::replace(&mut self.labels, labels);
        if self.labels.is_empty() || self.labels != earlier_labels {
            return Ok(false);
        }
        if let Some((earlier, now)) = earlier_number.zip(self.number) {
            return Ok(earlier == now);
        }
        let are_distinct = self.labels.len() > 1
            && HashSet::<&u64>::from_iter(&self.labels).len() == self.labels.len();
        Ok(match page.total(true) {
            Some(total) => self.served >= total || are_distinct && self.pages == 1,
            None => are_distinct,
        })
    }

    /// Says whether the page had a new row, and whether it was the first page over again.
    fn add_rows(&mut self, page: &Page) -> Result<(bool, bool)> {
        let mut marks = Vec::with_capacity(page.rows.len());
        for row in &page.rows {
            let id = wire::text(&page.row(row)?["id"]);
            marks.push((hash(id.as_deref().unwrap_or(row.get())), id.is_some()));
        }
        let identities = marks.iter().map(|(identity, _)| *identity);
        let is_first_again = identities.clone().eq(self.first_page.iter().copied());
        if self.pages == 0 {
            self.first_page.extend(identities.clone());
        }
        if identities.clone().all(|mark| self.seen.contains(&mark)) {
            return Ok((false, is_first_again));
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
        if self.served > MOST_ROWS || self.rows.text.len() > LARGEST_RESPONSE {
            return Err(too_long(self.lister.operation));
        }
        Ok((true, false))
    }

    fn next(&mut self, response: &Response, page: &Page) -> Result<Option<Request>> {
        let link = match self.paging {
            Paging::NextUrl(names) => page.next_link().or(wire::at(&page.outline, names).as_str()),
            _ => page.next_link(),
        };
        if let Some(link) = link.filter(|link| !link.is_empty()) {
            self.is_linked = true;
            return Ok(Some(self.follow(response, link)));
        }
        let (parameter, value) = match self.paging {
            _ if self.is_linked || page.has_more() == Some(false) => return Ok(None),
            Paging::Cursor { parameter, next } => {
                (parameter, wire::text(wire::at(&page.outline, next)))
            }
            Paging::LinkHeader | Paging::NextUrl(_) => return Ok(None),
            _ if page.rows.is_empty() => return Ok(None),
            Paging::After {
                parameter,
                property,
            } => {
                let last = page.rows.last().map(|row| page.row(row)).transpose()?;
                (parameter, wire::text(&last.unwrap_or(Json::Null)[property]))
            }
            Paging::Page { parameter } => (parameter, Some(self.pages.to_string())),
            Paging::Offset { parameter } => (parameter, Some(self.served.to_string())),
        };
        let Some(value) = value.filter(|value| !value.is_empty()) else {
            return Ok(None);
        };
        let is_link = value.starts_with("http://") || value.starts_with("https://");
        if is_link && matches!(self.paging, Paging::Cursor { .. }) {
            return Ok(Some(self.follow(response, &value)));
        }
        // An empty page that was only guessed at may be a fault, so it too is worth a second look.
        self.is_positional |= self.is_guessing() || POSITIONS.contains(&parameter);
        let mut request = self.first.clone();
        request.set_query(parameter, &value);
        Ok(Some(request))
    }

    fn follow(&mut self, response: &Response, link: &str) -> Request {
        let query = link.split_once('?').unwrap_or_default().1;
        self.is_positional |= form_urlencoded::parse(query.as_bytes()).any(|(name, value)| {
            let name = name.to_lowercase();
            value.parse::<u64>().is_ok() && POSITIONS.iter().any(|word| name.contains(word))
        });
        self.first.follow(response, link)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub fn too_long(operation: &Operation) -> Error {
    Error::new(format!("{operation} gave too long a list")).detail(format!(
        "The limits are {MOST_ROWS} rows, {} MiB, {MOST_PAGES} pages, and {MOST_IDLE_PAGES} pages in a row with nothing new. Narrow it with a filter. If its pages never end, the provider's author can correct `paging` in tfsmith.yaml.",
        LARGEST_RESPONSE >> 20
    ))
}
