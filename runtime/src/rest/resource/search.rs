//! Finding an object in a list, where it has no URL of its own to read.

use serde_json::Value as Json;

use super::Engine;
use super::read::Found;
use crate::provider::Result;
use crate::rest::paging::{Lister, Listing};
use crate::rest::reconcile::loosely;
use crate::rest::table::{Gone, Operation};
use crate::rest::{Response, answer, wire};
use crate::value::Value;

impl Engine<'_> {
    /// One row proves that the object exists. That it does not takes two whole readings that agree.
    pub async fn search(&self, operation: &Operation, address: &Value) -> Result<Option<Found>> {
        if let Some(attachment) = self.table.attachment.as_ref().filter(|own| own.is_held) {
            return self.search_holder(attachment, operation, address).await;
        }
        let lister = Lister {
            caller: self.caller,
            operation,
            object: address,
        };
        let listing = lister.once(usize::MAX).await?;
        if let Some(found) = self.find_row(operation, &listing, address)? {
            return Ok(Some(found));
        }
        let listing = lister.confirm(listing).await?;
        if let Some(found) = self.find_row(operation, &listing, address)? {
            return Ok(Some(found));
        }
        if let Some(detour) = &listing.detour {
            return Err(listing.first.unexpected(detour));
        }
        let may_be_blank = self
            .table
            .gone
            .iter()
            .any(|gone| matches!(gone, Gone::Empty));
        if listing.is_blank && !may_be_blank {
            let error = listing
                .first
                .unexpected("It holds nothing instead of a list.");
            return Err(answer::advice(error, &listing.first, self.table));
        }
        Ok(None)
    }

    /// One item of a list as attributes. A list of links may hold nothing but the keys.
    pub fn listed(&self, operation: &Operation, response: &Response, item: &Json) -> Result<Value> {
        match wire::text(item) {
            Some(key) => Ok(self.addressed(&Value::Null, Some(&key))),
            None => self.caller.attributes(operation, response, item),
        }
    }

    /// The row that has the wanted key, spelled exactly or else loosely.
    fn find_row(
        &self,
        operation: &Operation,
        listing: &Listing,
        address: &Value,
    ) -> Result<Option<Found>> {
        let response = &listing.first;
        if self.is_gone(response)? {
            return Ok(None);
        }
        if let Some(attachment) = &self.table.attachment {
            return self.find_member(attachment, response, listing.rows.iter(), address);
        }
        let wanted = self.key_in(address).unwrap_or_default();
        let (mut alike, mut likenesses) = (None, 0);
        let is_live = |row: &Json| !answer::is_tombstone(row, self.table.gone);
        for json in listing.rows.iter().filter(is_live) {
            let object = self.listed(operation, response, &json)?;
            let key = self.key_in(&object).ok_or_else(|| {
                response.unexpected(&format!(
                    "An item in it has no `{}`.",
                    self.table.key.join(".")
                ))
            })?;
            let found = Some(Found {
                object,
                json,
                entity_tag: None,
            });
            if key == wanted {
                return Ok(found);
            }
            if loosely(&key) == loosely(&wanted) {
                (alike, likenesses) = (found, likenesses + 1);
            }
        }
        // Once the server's spelling is known, a look-alike is another object.
        Ok(alike.filter(|_| likenesses == 1 && self.may_be_respelled))
    }
}
