//! Finding an object in a list, where it has no URL of its own to read.

use serde_json::Value as Json;

use super::engine::{Engine, Found, Look};
use super::lists::{Extent, ListOf};
use super::readings::Reading;
use crate::provider::Result;
use crate::rest::call::missing_operation;
use crate::rest::table::{Gone, Operation};
use crate::rest::{Response, answer, wire};
use crate::value::Value;

impl Engine<'_> {
    /// One row proves that the object exists. That it does not takes two whole readings that agree.
    pub async fn search(
        &self,
        list: &ListOf,
        address: &Value,
        look: Look,
    ) -> Result<Option<Found>> {
        let since = self.since(look);
        let mut reading = self.reading(list, since, Extent::OnePass, None).await?;
        let mut found = self.find_row(list, &reading, address)?;
        let is_sure = reading.is_confirmed || look.expects_nothing && reading.listing.is_firm;
        if found.is_none() && !is_sure {
            reading = self
                .reading(list, since, Extent::Confirmed, Some(&reading))
                .await?;
            found = self.find_row(list, &reading, address)?;
        }
        if found.is_none() {
            self.require_whole(&reading)?;
        }
        Ok(found)
    }

    /// Fails unless a row that `reading` lacks does not exist.
    pub fn require_whole(&self, reading: &Reading) -> Result<()> {
        let listing = &reading.listing;
        if self.is_gone(&listing.first)? {
            return Ok(());
        }
        if let Some(detour) = &listing.detour {
            return Err(listing.first.unexpected(detour));
        }
        if let Some(error) = &listing.cut_short {
            return Err(error.clone());
        }
        let may_be_blank = (self.table.gone.iter()).any(|gone| matches!(gone, Gone::Empty));
        if listing.is_blank && !may_be_blank {
            let error = listing
                .first
                .unexpected("The response holds nothing instead of a list.");
            return Err(answer::advice(error, &listing.first, self.table));
        }
        match &self.table.attachment {
            _ if !reading.has_keyless_row => Ok(()),
            // A list of members may hold some of another kind, which have other names.
            Some(_) if reading.has_keys() => Ok(()),
            Some(attachment) => Err(self.nameless_rows(attachment, &listing.first)),
            None => Err(listing.first.unexpected(&format!(
                "An item in the response has no `{}`.",
                self.table.key.join(".")
            ))),
        }
    }

    /// The key of each row that the read searches. An attachment's row has one for each place at
    /// which it may name its member.
    pub async fn row_keys(&self, address: &Value) -> Result<Json> {
        let list = self.collection(address, &[]);
        let list = list.ok_or_else(|| missing_operation(self.table.name, "list"))?;
        let reading = self.whole_reading(&list).await?;
        // The parent was there a moment ago, so this is no sign that it has no members.
        if let Some(error) = reading.listing.first.error() {
            return Err(error);
        }
        let rows = reading.listing.rows.iter();
        let rows = rows.filter(|row| !answer::is_tombstone(row, self.table.gone));
        let keys = |row: Json| match &self.table.attachment {
            Some(attachment) => (attachment.at.iter())
                .map(|way| wire::text(wire::at(&row, way)))
                .collect(),
            None => vec![self.key_in(&self.roughly(&row))],
        };
        Ok(rows.map(keys).collect())
    }

    /// One item of a list as attributes. A list of links may hold nothing but the keys.
    pub fn listed(&self, operation: &Operation, response: &Response, item: &Json) -> Result<Value> {
        match wire::text(item) {
            Some(key) => Ok(self.addressed(&Value::Null, Some(&key))),
            None => self.caller.attributes(operation, response, item),
        }
    }

    fn find_row(&self, list: &ListOf, reading: &Reading, address: &Value) -> Result<Option<Found>> {
        let response = &reading.listing.first;
        if self.is_gone(response)? {
            return Ok(None);
        }
        if let Some(attachment) = &self.table.attachment {
            return Ok(self.find_member(attachment, reading, address));
        }
        let rows = reading.rows_with(&self.key_in(address).unwrap_or_default());
        let Some(json) = self.only_match(rows, address, &list.asked)? else {
            return Ok(None);
        };
        Ok(Some(Found {
            object: self.listed(list.operation, response, &json)?,
            json,
            ..Found::default()
        }))
    }
}
