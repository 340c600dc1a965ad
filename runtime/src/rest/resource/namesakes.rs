//! Finding a new object by its name, when its create gave no key or no answer.
//!
//! The name is also looked up before the create, so that no object that was there is ever taken.

use std::collections::BTreeSet;

use super::Engine;
use crate::provider::Result;
use crate::rest::answer;
use crate::rest::call::Caller;
use crate::rest::paging::{Lister, Listing};
use crate::rest::reconcile::loosely;
use crate::rest::table::{Creation, Operation, Place, Source};
use crate::rest::waiting::Waiting;
use crate::value::Value;

/// The longest list that is read before a create, only in case its answer is lost.
const AFFORDABLE_ROWS: usize = 300;
/// Looks for a new object, since a list may lag: about five seconds' worth.
const LOOKS: u32 = 6;

/// The keys of the objects that have one name.
pub type Namesakes = BTreeSet<String>;

impl Engine<'_> {
    /// Those there before a create. `None` if that is not known, and so none may be taken later.
    pub async fn earlier_namesakes(
        &mut self,
        create: &Operation,
        planned: &Value,
    ) -> Option<Namesakes> {
        let has_key = self.key_in(planned).is_some();
        if has_key && self.table.creation != Creation::New {
            // The create has just read it.
            return (self.table.creation == Creation::Upsert).then(Namesakes::new);
        }
        let may_be_keyless = !has_key && (create.answers.is_none() || !create.returns_object);
        let most = if may_be_keyless {
            usize::MAX
        } else {
            AFFORDABLE_ROWS
        };
        self.expects_nothing = true;
        let found = self.namesakes(planned, most).await;
        self.expects_nothing = false;
        // Credentials that may create need not be allowed to list.
        found.unwrap_or_else(|error| {
            log::warn!("cannot tell which objects have this name already: {error}");
            None
        })
    }

    /// The key of the one object with the planned name that is not among `earlier`.
    pub async fn newcomer(&self, planned: &Value, earlier: Option<&Namesakes>) -> Option<String> {
        let earlier = earlier?;
        let awaited = format!("the new {} to be found by its name", self.table.name);
        let mut waiting = Waiting::new(self.caller.client, awaited);
        loop {
            let now = self.namesakes(planned, usize::MAX).await.ok()??;
            match Vec::from_iter(now.difference(earlier))[..] {
                [only] => return Some(only.clone()),
                [] if waiting.tries + 1 < LOOKS => waiting.pause("").await.ok()?,
                _ => return None,
            }
        }
    }

    /// The key of the object with this name, if there is just one.
    pub async fn key_by_name(&self, object: &Value) -> Option<String> {
        self.newcomer(object, Some(&Namesakes::new())).await
    }

    /// `None` if the object has no name to go by, or its list has more than `most` rows.
    async fn namesakes(&self, planned: &Value, most: usize) -> Result<Option<Namesakes>> {
        if let Some(key) = self.key_in(planned) {
            let found = self.fetch(planned).await?;
            return Ok(Some(found.map(|_| key).into_iter().collect()));
        }
        let name_of = |object: &Value| -> Option<Vec<String>> {
            let parts = self.table.unique_by.iter();
            parts
                .map(|name| Some(loosely(&object.get(name).to_text()?)))
                .collect()
        };
        let wanted = name_of(planned).filter(|parts| !parts.is_empty());
        let Some((list, wanted)) = self.table.list.as_ref().zip(wanted) else {
            return Ok(None);
        };
        let mut arguments = Value::object::<&str>([]);
        for (argument, attribute) in list.carries {
            arguments.set(argument, planned.at(attribute).clone());
        }
        for filter in (list.read.parameters.iter()).filter(|p| p.place == Place::Query) {
            if let Source::Attribute([name]) = filter.source
                && self.table.unique_by.contains(name)
            {
                arguments.set(name, planned.get(name).clone());
            }
        }
        let lister = Lister {
            caller: Caller {
                fields: list.arguments,
                key: &[],
                ..self.caller
            },
            operation: &list.read,
            object: &arguments,
        };
        let Listing { rows, first, .. } = lister.all(most).await?;
        let (response, mut keys) = (first.or_error()?, Namesakes::new());
        for (index, row) in rows.iter().enumerate() {
            if index + 1 >= most {
                return Ok(None);
            }
            let object = self.listed(&list.read, &response, &row)?;
            let is_live = !answer::is_tombstone(&row, self.table.gone);
            if is_live && name_of(&object).as_ref() == Some(&wanted) {
                keys.extend(self.key_in(&object));
            }
        }
        Ok(Some(keys))
    }
}
