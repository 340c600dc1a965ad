//! Reads the whole of a list, or fails: a part of one is never taken for all of it.

mod listing;
mod next;
mod page;
mod walk;

use super::call::Caller;
use super::client::retry::backoff;
use super::table::{Operation, Place, Source};
use super::{Request, wire};
use crate::provider::{Error, Result};
use crate::value::Value;
use listing::PAGING_REMEDY;
pub use listing::{Listing, Rows};
use walk::Walk;

/// How often a list is read before it is given up as changing too fast.
const MOST_WALKS: u32 = 5;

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
        let mut listing = self.once(most).await?;
        let is_empty = listing.rows.count() == 0 && listing.first.is_success();
        if let Some(detour) = listing.detour.as_ref().filter(|_| is_empty) {
            return Err(listing.first.unexpected(detour));
        }
        if listing.rows.count() >= most {
            return Ok(listing);
        }
        if !listing.is_firm && listing.first.is_success() && listing.cut_short.is_none() {
            listing = self.confirm(&listing).await?;
        }
        listing.cut_short.take().map_or(Ok(listing), Err)
    }

    /// The request for the first page.
    pub fn request(self) -> Result<Request> {
        (self.caller).request(self.operation, self.object, &Value::Null, None)
    }

    /// What one pass finds. That is proof of the rows in it, and not of the absence of others.
    pub async fn once(self, most: usize) -> Result<Listing> {
        let walk = |first| Walk::new(self.caller, self.operation, self.object, first).run(most);
        let mut requests = self.first_requests()?.into_iter();
        let mut listing = walk(requests.next().map_or_else(|| self.request(), Ok)?).await?;
        for request in requests {
            let part = walk(request).await?;
            if !part.first.is_success() {
                return Ok(part);
            }
            listing.append(part);
        }
        Ok(listing)
    }

    /// One request for each combination of the values of filters that cannot be switched off.
    fn first_requests(self) -> Result<Vec<Request>> {
        let mut requests = vec![self.request()?];
        for parameter in self.operation.parameters {
            let Source::EachOf(choices) = parameter.source else {
                continue;
            };
            let filtered = |request: &Request, choice: &str| {
                let mut request = request.clone();
                match parameter.place {
                    Place::Body => request.set_property(parameter.name, wire::literal(choice)),
                    _ => request.set_query(parameter.name, choice),
                }
                request
            };
            requests = (requests.iter())
                .flat_map(|request| choices.iter().map(|choice| filtered(request, choice)))
                .collect();
        }
        Ok(requests)
    }

    /// Reads the list again and again, until one reading still has every row of the one before.
    ///
    /// When a row is deleted between two pages, another moves to a page that was already read.
    pub async fn confirm(self, earlier: &Listing) -> Result<Listing> {
        let (mut ids, mut count) = (earlier.ids.clone(), earlier.rows.count());
        let mut promised = None;
        for tries in 1..MOST_WALKS {
            let awaited = format!("another read of {}", self.operation);
            let pause = self.caller.client.pause(backoff(tries) / 2, &awaited);
            pause.await?;
            let later = self.once(usize::MAX).await?;
            let has_all = later.rows.count() >= count
                && ids.iter().all(|id| later.ids.binary_search(id).is_ok());
            // A failure is for the caller to report, or to know for the sign of a deleted parent.
            if !later.first.is_success() && (count == 0 || !later.first.is_missing()) {
                return Ok(later);
            }
            promised = later.promised.map(|total| (later.rows.count(), total));
            if has_all && promised.is_none() {
                return Ok(later);
            }
            (count, ids) = (later.rows.count(), later.ids);
        }
        let error = Error::new(format!(
            "{} returned only a part of its list",
            self.operation
        ));
        Err(match promised {
            Some((count, total)) => error.detail(format!(
                "The API says that the list has {total} items, and its pages hold {count}. {PAGING_REMEDY}"
            )),
            None => error.detail(format!(
                "The provider read the list {MOST_WALKS} times, and each time items of the previous read were missing. Try again when the list is changing less."
            )),
        })
    }
}
