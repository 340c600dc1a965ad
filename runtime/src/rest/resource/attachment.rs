//! Finding one member among the rows that show what is attached.

use serde_json::Value as Json;

use super::Engine;
use super::read::Found;
use crate::provider::{Error, Result};
use crate::rest::answer::{self, signs};
use crate::rest::hooks::Stage;
use crate::rest::reconcile::loosely;
use crate::rest::table::{Attachment, Operation};
use crate::rest::{Response, wire};
use crate::value::Value;

impl Engine<'_> {
    /// Looks among the rows that an object holds. Only the object itself can show that it has none.
    pub async fn search_holder(
        &self,
        attachment: &Attachment,
        operation: &Operation,
        address: &Value,
    ) -> Result<Option<Found>> {
        let request = (self.caller).request(operation, address, &Value::Null, None)?;
        let response = self.caller.exchange(Stage::Read, address, request).await?;
        if self.is_gone(&response)? {
            return Ok(None);
        }
        let body = response.json()?;
        let way = operation.response_envelope;
        let rows = match wire::at(&body, way) {
            Json::Array(rows) => rows.clone(),
            nothing if wire::is_blank(nothing) => Vec::new(),
            only => vec![only.clone()],
        };
        let found = self.find_member(attachment, &response, rows.into_iter(), address)?;
        if found.is_some() {
            return Ok(found);
        }
        if let Some(detour) = answer::detour(&response) {
            return Err(response.unexpected(&detour));
        }
        let Some((last, above)) = way.split_last() else {
            return Ok(None);
        };
        let holder = wire::at(&body, above);
        // Many servers leave out what is empty.
        let is_left_out = !operation.always_listed
            && signs::has_identity(holder)
            && !answer::is_only_a_message(holder);
        match holder.get(last).is_some() || is_left_out {
            true => Ok(None),
            false => Err(response.unexpected(&format!("It has no `{}`.", way.join(".")))),
        }
    }

    /// The attachment at `address`, if a row names it exactly, or just one does loosely.
    pub fn find_member(
        &self,
        attachment: &Attachment,
        response: &Response,
        rows: impl Iterator<Item = Json>,
        address: &Value,
    ) -> Result<Option<Found>> {
        let wanted = address.at(attachment.shown).to_text().unwrap_or_default();
        let (mut alike, mut has_rows, mut has_names) = (Vec::new(), false, false);
        for row in rows.filter(|row| !answer::is_tombstone(row, self.table.gone)) {
            let ways = attachment.at.iter();
            let mut names: Vec<_> = ways
                .filter_map(|way| wire::text(wire::at(&row, way)))
                .collect();
            (has_rows, has_names) = (true, has_names || !names.is_empty());
            if names.contains(&wanted) {
                return Ok(Some(self.attached(attachment, row, address, &wanted)));
            }
            names.retain(|name| loosely(name) == loosely(&wanted));
            alike.extend(names.pop().map(|name| (row, name)));
        }
        // Rows that cannot be told apart prove nothing about this member.
        if has_rows && !has_names {
            let ways: Vec<_> = attachment.at.iter().map(|way| way.join(".")).collect();
            let fault = format!(
                "No item in it has a name or id at `{}`.",
                ways.join("` or `")
            );
            return Err(response.unexpected(&fault).detail(self.showing_remedy()));
        }
        // Once the server's spelling is known, a look-alike is another member.
        let only = alike
            .pop()
            .filter(|_| alike.is_empty() && self.may_be_respelled);
        Ok(only.map(|(row, name)| self.attached(attachment, row, address, &name)))
    }

    /// What a row says of the attachment. The rest of it is about the member, and need not fit.
    fn attached(&self, attachment: &Attachment, row: Json, address: &Value, name: &str) -> Found {
        let mut object = Value::object::<&str>([]);
        let shown = wire::decode(self.shape(), &row, &mut Vec::new());
        for field in self.table.fields.iter().filter(|field| !field.unread) {
            let source = if field.parameter { address } else { &shown };
            object.set(field.name, source.get(field.name).clone());
        }
        let key = Some(name).filter(|_| attachment.shown == self.table.key);
        Found {
            object: self.addressed(&object, key),
            // A member's own status would be taken for that of the attachment.
            json: if self.table.wait.is_some() {
                row
            } else {
                Json::Null
            },
            entity_tag: None,
        }
    }

    pub fn never_attached(&self, attachment: &Attachment) -> Error {
        Error::new(format!("The {} was made but cannot be read", self.table.name))
            .detail(format!(
                "For a minute the API did not show this `{}` as attached. If you gave a name, try its id.",
                attachment.shown.join(".")
            ))
            .detail(self.showing_remedy())
    }

    fn showing_remedy(&self) -> String {
        format!(
            "The provider's author can say where an item names it, with `member.shown_at` under `resources.{}` in tfsmith.yaml.",
            self.table.name
        )
    }
}
