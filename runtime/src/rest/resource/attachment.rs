//! Finding one member among the rows that show what is attached.

use serde_json::Value as Json;

use super::engine::{Engine, Found};
use super::readings::Reading;
use crate::provider::{Error, Result};
use crate::rest::answer::{self, signs};
use crate::rest::hooks::Stage;
use crate::rest::paging::{Lister, Listing, Rows};
use crate::rest::reconcile::loosely;
use crate::rest::table::Attachment;
use crate::rest::{Response, wire};
use crate::value::Value;

/// The names and ids by which a row may name a member.
pub fn names_in(attachment: &Attachment, row: &Json) -> Vec<String> {
    let ways = attachment.at.iter();
    ways.filter_map(|way| wire::text(wire::at(row, way)))
        .collect()
}

impl Engine<'_> {
    /// The rows that an object holds. Only the object itself can show that it has none.
    pub async fn rows_of_holder(&self, lister: Lister<'_>) -> Result<Listing> {
        let (operation, request) = (lister.operation, lister.request()?);
        let response = self
            .caller
            .exchange(Stage::Read, lister.object, request)
            .await?;
        let mut rows = Rows::default();
        if self.is_gone(&response)? {
            return Ok(Listing::whole(response, rows));
        }
        let (body, way) = (response.json()?, operation.response_envelope);
        match wire::at(&body, way) {
            Json::Array(items) => items.iter().for_each(|row| rows.push(&row.to_string())),
            nothing if wire::is_blank(nothing) => {}
            only => rows.push(&only.to_string()),
        }
        let lacks_rows = way.split_last().is_some_and(|(last, above)| {
            let holder = wire::at(&body, above);
            // Many servers leave out what is empty.
            let is_left_out = !operation.always_listed
                && signs::has_identity(holder)
                && !answer::is_only_a_message(holder);
            holder.get(last).is_none() && !is_left_out
        });
        let fault = format!("The response has no `{}`.", way.join("."));
        let mut listing = Listing::whole(response, rows);
        listing.detour = answer::detour(&listing.first);
        listing.cut_short = lacks_rows.then(|| listing.first.unexpected(&fault));
        Ok(listing)
    }

    /// The attachment at `address`, if a row names it exactly, or just one does loosely.
    pub fn find_member(
        &self,
        attachment: &Attachment,
        reading: &Reading,
        address: &Value,
    ) -> Option<Found> {
        let wanted = address.at(attachment.shown).to_text().unwrap_or_default();
        let (rows, mut alike) = (reading.rows_with(&wanted).into_iter(), Vec::new());
        for row in rows.filter(|row| !answer::is_tombstone(row, self.table.gone)) {
            let mut names = names_in(attachment, &row);
            if names.contains(&wanted) {
                return Some(self.attached(attachment, row, address, &wanted));
            }
            names.retain(|name| loosely(name) == loosely(&wanted));
            alike.extend(names.pop().map(|name| (row, name)));
        }
        // Once the server's spelling is known, a look-alike is another member.
        let (row, name) = alike
            .pop()
            .filter(|_| alike.is_empty() && self.may_be_respelled)?;
        Some(self.attached(attachment, row, address, &name))
    }

    /// Rows that cannot be told apart prove nothing about any member.
    pub fn nameless_rows(&self, attachment: &Attachment, response: &Response) -> Error {
        let ways: Vec<_> = attachment.at.iter().map(|way| way.join(".")).collect();
        let fault = format!(
            "No item in the response has a name or id at `{}`.",
            ways.join("` or `")
        );
        response.unexpected(&fault).detail(self.showing_remedy())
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
            ..Found::default()
        }
    }

    pub fn never_attached(&self, attachment: &Attachment) -> Error {
        Error::new(format!("The {} was created but cannot be read", self.table.name))
            .detail(format!(
                "For a minute the API did not show this `{}` as attached. If you gave a name, try its id.",
                attachment.shown.join(".")
            ))
            .detail(self.showing_remedy())
    }

    fn showing_remedy(&self) -> String {
        format!(
            "The provider's author can say where an item identifies the member, with `member.shown_at` under `resources.{}` in tfsmith.yaml.",
            self.table.name
        )
    }
}
