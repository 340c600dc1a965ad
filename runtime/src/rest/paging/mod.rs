//! Reads the whole of a list, or fails: a part of one is never taken for all of it.

mod page;
mod walk;

use serde_json::Value as Json;

use super::Response;
use super::call::Caller;
use super::client::retry::backoff;
use super::table::Operation;
use crate::provider::{Error, Result};
use crate::value::Value;
use walk::Walk;

/// How often a list is read before it is given up as changing too fast.
const MOST_WALKS: u32 = 5;

/// The rows of a list. They are kept as text, as parsed JSON takes many times the room.
#[derive(Default)]
pub struct Rows {
    text: String,
    count: usize,
}

impl Rows {
    fn push(&mut self, row: &str) {
        self.text.extend([row, "\n"]);
        self.count += 1;
    }

    /// Whether they are too many to hold as values all at once.
    pub fn is_long(&self) -> bool {
        self.text.len() > 16 << 10
    }

    pub fn iter(&self) -> impl Iterator<Item = Json> + '_ {
        // Each row was parsed once before it was kept.
        let rows = serde_json::Deserializer::from_str(&self.text).into_iter();
        rows.map_while(std::result::Result::ok)
    }
}

/// One reading of a list.
pub struct Listing {
    pub rows: Rows,
    /// The first page's response. If that is no success there are no rows.
    pub first: Response,
    /// The first page was `null` or a 204, in place of a list.
    pub is_blank: bool,
    /// Why the pages cannot speak for what is not in them, if one came from some other place.
    pub detour: Option<String>,
    /// Nothing suggests that another reading would find more.
    is_firm: bool,
    /// The number of rows that the server says it has, if it gave fewer.
    promised: Option<usize>,
    /// A hash of each row's id, in ascending order. Empty if the rows have none.
    ids: Vec<u64>,
}

/// A list to read, and the object that supplies its parameters.
#[derive(Clone, Copy)]
pub struct Lister<'a> {
    pub caller: Caller<'a>,
    pub operation: &'a Operation,
    pub object: &'a Value,
}

impl Lister<'_> {
    /// All rows, or the pages that hold the first `most`.
    pub async fn all(self, most: usize) -> Result<Listing> {
        let listing = self.once(most).await?;
        let is_empty = listing.rows.count == 0 && listing.first.is_success();
        if let Some(detour) = listing.detour.as_ref().filter(|_| is_empty) {
            return Err(listing.first.unexpected(detour));
        }
        if listing.is_firm || listing.rows.count >= most || !listing.first.is_success() {
            return Ok(listing);
        }
        self.confirm(listing).await
    }

    /// What one pass finds. That is proof of the rows in it, and not of the absence of others.
    pub async fn once(self, most: usize) -> Result<Listing> {
        Walk::new(self)?.run(most).await
    }

    /// Reads the list again, until a reading has lost no row of the one before.
    ///
    /// When a row is deleted between two pages, another moves to a page that was already read.
    pub async fn confirm(self, mut earlier: Listing) -> Result<Listing> {
        let mut promised = None;
        for tries in 1..MOST_WALKS {
            let (ids, count) = (std::mem::take(&mut earlier.ids), earlier.rows.count);
            drop(earlier);
            let awaited = format!("another reading of {}", self.operation);
            self.caller
                .client
                .pause(backoff(tries) / 2, &awaited)
                .await?;
            let later = self.once(usize::MAX).await?;
            let has_all = later.rows.count >= count
                && ids.iter().all(|id| later.ids.binary_search(id).is_ok());
            // A failure is for the caller to report, or to know for the sign of a deleted parent.
            if !later.first.is_success() && (count == 0 || !later.first.is_missing()) {
                return Ok(later);
            }
            promised = later.promised.map(|total| (later.rows.count, total));
            if has_all && promised.is_none() {
                return Ok(later);
            }
            earlier = later;
        }
        let error = Error::new(format!("{} gave only a part of its list", self.operation));
        Err(match promised {
            Some((count, total)) => error.detail(format!(
                "It says that it has {total} rows, and its pages hold {count}. {PAGING_REMEDY}"
            )),
            None => error.detail(format!(
                "Rows went missing between each of {MOST_WALKS} readings. Try again when it changes less."
            )),
        })
    }
}

const PAGING_REMEDY: &str = "If its pages are reached in some other way, the provider's author can say how with `paging` in tfsmith.yaml.";
