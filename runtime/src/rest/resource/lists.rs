//! Reading the lists that hold a resource's objects, at most once where that is enough.

use std::sync::Arc;

use serde_json::Value as Json;

use super::engine::{Engine, Look};
use super::readings::{Moment, Reading};
use crate::provider::Result;
use crate::rest::call::Caller;
use crate::rest::paging::Lister;
use crate::rest::table::{Field, Names, Operation, Place, Source};
use crate::rest::wire;
use crate::value::Value;

/// A list that would hold some object, with the arguments that ask for it.
pub struct ListOf {
    pub operation: &'static Operation,
    fields: &'static [Field],
    arguments: Value,
    /// The object's attributes that the request has, so that every row has their values.
    pub asked: Vec<Names>,
}

/// How much of a list is needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The pages that hold this many rows.
    Start(usize),
    OnePass,
    /// As many passes as it takes to be sure that no row was missed.
    Confirmed,
}

impl Engine<'_> {
    /// The list that a read searches.
    pub fn searched_list(&self, operation: &'static Operation, address: &Value) -> ListOf {
        let asked = operation
            .parameters
            .iter()
            .filter_map(|parameter| match parameter.source {
                Source::Attribute(names) => Some(names),
                _ => None,
            });
        ListOf {
            operation,
            fields: self.table.fields,
            arguments: address.clone(),
            asked: asked.collect(),
        }
    }

    /// The collection that holds `object`, or would. `filters` names the attributes whose values may
    /// narrow it.
    pub fn collection(&self, object: &Value, filters: Names) -> Option<ListOf> {
        if let Some(read) = self
            .table
            .read
            .as_ref()
            .filter(|read| read.paging.is_some())
        {
            return Some(self.searched_list(read, object));
        }
        let list = self.table.list.as_ref()?;
        let mut arguments = Value::object::<&str>([]);
        for (argument, attribute) in list.carries {
            arguments.set(argument, object.at(attribute).clone());
        }
        for filter in (list.read.parameters.iter()).filter(|filter| filter.place == Place::Query) {
            if let Source::Attribute([name]) = filter.source
                && filters.contains(name)
            {
                arguments.set(name, object.get(name).clone());
            }
        }
        Some(ListOf {
            operation: &list.read,
            fields: list.arguments,
            arguments,
            asked: list
                .carries
                .iter()
                .map(|(_, attribute)| *attribute)
                .collect(),
        })
    }

    /// The moment after which a reading must have started to serve this look.
    pub fn since(&self, look: Look) -> Moment {
        match look.is_shared {
            true => 0,
            false => self.run.readings.now(),
        }
    }

    /// A reading that started after `since`: the latest one if that will do, or else a new one.
    /// `earlier` is one that this call has seen already.
    pub async fn reading(
        &self,
        list: &ListOf,
        since: Moment,
        extent: Extent,
        earlier: Option<&Arc<Reading>>,
    ) -> Result<Arc<Reading>> {
        if self.has_hooks {
            return self.read_list(list, extent, earlier).await;
        }
        let is_partial = matches!(extent, Extent::Start(_));
        let request = self.lister(list).request()?;
        let headers = list
            .operation
            .parameters
            .iter()
            .map(|parameter| match parameter.place {
                Place::Cookie => request.header("cookie"),
                _ => request.header(parameter.name),
            });
        let name = (
            self.table.name,
            request.url(),
            request.body_bytes(),
            Vec::from_iter(headers),
            is_partial,
        );
        let mut latest = self.run.readings.latest(format!("{name:?}")).await;
        let usable = match &*latest {
            Some(Ok(reading)) if reading.started <= since => None,
            Some(Ok(reading)) if extent == Extent::Confirmed && !reading.is_confirmed => {
                Some(reading)
            }
            Some(result) => return result.clone(),
            None => None,
        };
        let result = self.read_list(list, extent, usable.or(earlier)).await;
        // A failure may pass, so it is kept only where nothing depends on the list.
        let is_answered = result.as_ref().is_ok_and(|reading| {
            reading.listing.first.is_success() || reading.listing.first.is_missing()
        });
        if is_answered || is_partial {
            *latest = Some(result.clone());
        }
        result
    }

    async fn read_list(
        &self,
        list: &ListOf,
        extent: Extent,
        earlier: Option<&Arc<Reading>>,
    ) -> Result<Arc<Reading>> {
        let (started, lister) = (self.run.readings.now(), self.lister(list));
        let holder = self
            .table
            .attachment
            .as_ref()
            .filter(|attachment| attachment.is_held);
        let listing = match (extent, earlier) {
            _ if holder.is_some() => self.rows_of_holder(lister).await?,
            (Extent::Start(most), _) => lister.once(most).await?,
            (Extent::OnePass, _) => lister.once(usize::MAX).await?,
            (Extent::Confirmed, Some(earlier)) => lister.confirm(&earlier.listing).await?,
            (Extent::Confirmed, None) => lister.confirm(&lister.once(usize::MAX).await?).await?,
        };
        let is_confirmed = extent == Extent::Confirmed || holder.is_some();
        let keys = |row: &Json| match &self.table.attachment {
            Some(attachment) => super::attachment::names_in(attachment, row),
            None => Vec::from_iter(self.key_in(&self.roughly(row))),
        };
        Ok(Arc::new(Reading::new(listing, started, is_confirmed, keys)))
    }

    /// A reading that lacks no row of the list.
    pub async fn whole_reading(&self, list: &ListOf) -> Result<Arc<Reading>> {
        let since = self.since(Look::NOW);
        let mut reading = self.reading(list, since, Extent::OnePass, None).await?;
        if !reading.listing.is_firm {
            reading = self
                .reading(list, since, Extent::Confirmed, Some(&reading))
                .await?;
        }
        self.require_whole(&reading)?;
        Ok(reading)
    }

    fn lister<'l>(&'l self, list: &'l ListOf) -> Lister<'l> {
        let is_own = std::ptr::eq(list.fields, self.table.fields);
        Lister {
            caller: Caller {
                fields: list.fields,
                key: if is_own { self.table.key } else { &[] },
                ..self.caller
            },
            operation: list.operation,
            object: &list.arguments,
        }
    }

    /// A row as attributes, with null for whatever does not fit. It may be someone else's object.
    pub fn roughly(&self, row: &Json) -> Value {
        if let Some(key) = wire::text(row) {
            return self.addressed(&Value::Null, Some(&key));
        }
        let mut object = wire::decode(self.shape(), row, &mut Vec::new());
        // A hook's error for another object's row is no reason to lose ours.
        _ = self
            .caller
            .hooks
            .transforms()
            .inward(self.shape(), &mut object);
        object
    }
}
