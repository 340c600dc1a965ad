//! Guard 2: a create or a rename takes nothing over, and no two resources hold one object.

use std::sync::Arc;

use serde_json::Value as Json;
use time::{Duration, OffsetDateTime};

use super::absence::Presence;
use super::marks;
use crate::provider::{DiagnosticKind, Error, Result};
use crate::rest::reconcile::{Write, is_default, is_empty};
use crate::rest::resource::attachment::names_in;
use crate::rest::resource::engine::{Engine, Found, Look, Sent};
use crate::rest::resource::key;
use crate::rest::resource::lists::Extent;
use crate::rest::resource::readings::Reading;
use crate::rest::table::{Creation, Kind, Operation};
use crate::rest::wire::content;
use crate::rest::{Response, answer};
use crate::value::Value;

/// The longest list that is read only to check a create's answer against it.
const AFFORDABLE_ROWS: usize = 300;

/// What was there before a create.
pub enum Before {
    /// The object that the create takes over, as it is meant to.
    Adopted(Found),
    /// Nothing was at the key that the user chose.
    Free,
    /// The collection, or its start if it is long.
    Listed(Arc<Reading>),
    Unknown,
}

impl Engine<'_> {
    /// Fails if the create could overwrite, return or push out an object that exists.
    pub async fn look_before_create(&self, create: &Operation, planned: &Value) -> Result<Before> {
        if self.table.creation == Creation::ReplaceAll {
            self.require_empty_collection(create, planned).await?;
        }
        match (key::is_chosen(self.table, planned), self.table.creation) {
            (true, Creation::Adopt) => Ok(self
                .fetch(planned)
                .await?
                .map_or(Before::Free, Before::Adopted)),
            (false, Creation::Adopt) => Ok(Before::Unknown),
            (true, _) => self.look_at_key(create, planned).await,
            (false, _) => self.look_in_list(create, planned).await,
        }
    }

    async fn look_at_key(&self, create: &Operation, planned: &Value) -> Result<Before> {
        let identity = key::identity(self.table, planned);
        let overwrites = self.table.creation == Creation::Upsert && self.table.attachment.is_none();
        // An earlier reading lacks only what this run has made since, and that is claimed.
        let is_shared = !overwrites && !self.run.claims.is_held(&identity);
        let mut presence = self
            .presence(
                planned,
                Look {
                    is_shared,
                    ..Look::FOR_NOTHING
                },
            )
            .await;
        let is_searched = self.table.read.is_some_and(|read| read.paging.is_some());
        if is_shared && is_searched && matches!(presence, Presence::Present(_)) {
            presence = self.presence(planned, Look::FOR_NOTHING).await;
        }
        match presence {
            Presence::Absent => self.require_room(planned).await?,
            Presence::Present(found) if self.table.key.is_empty() && self.is_vacant(&found) => {}
            Presence::Present(found) => {
                // A mark that only the tables take for a deletion is no leave to overwrite.
                let is_deleted = marks::of_deletion(&found.json).next().is_some()
                    || answer::is_tombstone(&found.json, self.table.gone)
                        && (!overwrites || self.run.claims.was_released(&identity));
                if !is_deleted {
                    return Err(self.occupied(create, planned));
                }
            }
            Presence::Unknown(error) => {
                // Some APIs refuse the read of a name that is free, or answer it with another object.
                let may_be_free = match error.kind() {
                    DiagnosticKind::Refused(400 | 422) => !overwrites || create.method == "POST",
                    DiagnosticKind::Refused(403)
                    | DiagnosticKind::MaybeGone
                    | DiagnosticKind::NotOurs => self.table.creation == Creation::New,
                    _ => false,
                };
                return match may_be_free {
                    true => Ok(Before::Unknown),
                    false => Err(self.unchecked(error, create)),
                };
            }
        }
        Ok(Before::Free)
    }

    async fn look_in_list(&self, create: &Operation, planned: &Value) -> Result<Before> {
        let Some(list) = self.collection(planned, self.table.unique_by) else {
            return Ok(Before::Unknown);
        };
        let has_name = key::unique_name(self.table, planned).is_some();
        if has_name && self.table.creation == Creation::Upsert {
            let reading = self.whole_reading(&list).await;
            let reading = reading.map_err(|error| self.unchecked(error, create))?;
            return match self.namesakes(&list, &reading, planned).first() {
                Some(occupant) => Err(self.occupied(
                    create,
                    &self.addressed(planned, self.key_in(occupant).as_deref()),
                )),
                None => Ok(Before::Listed(reading)),
            };
        }
        let may_give_no_key = create.answers.is_none() || !create.returns_object;
        let reading = match has_name {
            true if may_give_no_key => self.whole_reading(&list).await,
            // With hooks no reading is shared, and one for each create would cost too much.
            false if self.has_hooks => return Ok(Before::Unknown),
            _ => {
                self.reading(&list, 0, Extent::Start(AFFORDABLE_ROWS), None)
                    .await
            }
        };
        // Credentials that may create need not be allowed to list.
        let reading =
            reading.and_then(|reading| reading.listing.first.error().map_or(Ok(reading), Err));
        Ok(reading.map_or_else(
            |error| {
                log::warn!("cannot tell which objects exist already: {error}");
                Before::Unknown
            },
            Before::Listed,
        ))
    }

    /// Whether an object that always exists has nothing set.
    pub fn is_vacant(&self, found: &Found) -> bool {
        let mut fields: Vec<_> = self.shown_arguments().collect();
        if fields.is_empty() {
            fields.extend(
                self.shape()
                    .fields()
                    .filter(|field| matches!(field.kind, Kind::Bool)),
            );
        }
        !fields.is_empty()
            && fields.into_iter().all(|field| {
                let value = found.object.get(field.name());
                is_empty(field, value) || is_default(field, value)
            })
    }

    /// Fails if the parent has room for one member, and has another already.
    async fn require_room(&self, planned: &Value) -> Result<()> {
        let attachment = self
            .table
            .attachment
            .as_ref()
            .filter(|attachment| attachment.is_single);
        let Some((attachment, list)) = attachment.zip(self.collection(planned, &[])) else {
            return Ok(());
        };
        let reading = self.whole_reading(&list).await?;
        let names = reading
            .listing
            .rows
            .iter()
            .flat_map(|row| names_in(attachment, &row));
        // A server may write "none" as a zero or an empty string.
        let Some(other) = names.into_iter().find(|name| !matches!(&**name, "" | "0")) else {
            return Ok(());
        };
        Err(Error::new(format!("This {} would displace another", self.table.name))
            .detail(format!("Only one `{}` can be attached, and {other:?} is attached already. Nothing was changed. Detach that one first, or import its attachment.", attachment.shown.join(".")))
            .of_kind(DiagnosticKind::Occupied))
    }

    async fn require_empty_collection(&self, create: &Operation, planned: &Value) -> Result<()> {
        let name = self.table.name;
        let others = match self.collection(planned, &[]) {
            Some(list) => match self.whole_reading(&list).await?.listing.rows.count() {
                0 => return Ok(()),
                count => format!("all the objects in it ({count} at present)"),
            },
            None => "any objects that exist".to_owned(),
        };
        Err(Error::new(format!("Creating this {name} would delete others"))
            .detail(format!("{create} replaces the whole collection, so it would delete {others}. Nothing was sent."))
            .detail(format!("If the operation only adds objects, the provider's author can say so with `creation: new` under `resources.{name}` in tfsmith.yaml."))
            .of_kind(DiagnosticKind::Occupied))
    }

    /// Fails if an update would give the object the key of another.
    pub async fn require_free_key(&self, write: Write<'_>) -> Result<()> {
        let [old, new] =
            [write.prior, write.planned].map(|object| key::identity(self.table, object));
        if old == new || !key::is_chosen(self.table, write.planned) {
            return Ok(());
        }
        let mut address = Value::object::<&str>([]);
        for field in self.shape().fields().filter(|field| !field.is_computed()) {
            address.set(field.name(), write.planned.get(field.name()).clone());
        }
        let is_at_old_key = |found: &Found| {
            self.key_in(write.prior) != self.key_in(write.planned)
                && self.key_in(&found.object) == self.key_in(write.before)
        };
        match self.presence(&address, Look::FOR_NOTHING).await {
            // The new key may be another spelling of the old one, or redirect to it.
            Presence::Present(found) if found.object != *write.before && !is_at_old_key(&found) && !self.is_marked_gone(&address, &found) => {
                Err(Error::new(format!("Another {} has the id {:?} already", self.table.name, self.import_id(&address)))
                    .detail("The update could overwrite that object, so nothing was sent. Choose another value, or delete that object first.")
                    .of_kind(DiagnosticKind::Occupied))
            }
            _ => Ok(()),
        }
    }

    /// Fails if a create's answer turns out to be about an object that is older than the request.
    pub fn require_new(
        &self,
        create: &Operation,
        response: &Response,
        planned: &Value,
        sent: &Sent,
        before: &Before,
    ) -> Result<()> {
        if self.table.creation == Creation::Adopt || self.table.attachment.is_some() {
            return Ok(());
        }
        let key = sent.keys.iter().flatten().next();
        let ours = self.addressed(planned, key.map(String::as_str));
        let is_listed = |reading: &Reading| {
            let claims = &self.run.claims;
            let rows = key.map(|key| reading.rows_with(key)).unwrap_or_default();
            let asked = self
                .collection(planned, &[])
                .map(|list| list.asked)
                .unwrap_or_default();
            let row = self
                .only_match(rows, &ours, &asked)
                .unwrap_or(Some(Json::Null));
            // After a delete, a new object may well get a key that the list had.
            row.is_some_and(|row| {
                let was_deleted = answer::is_tombstone(&row, self.table.gone)
                    || claims.was_released(&key::identity(self.table, &ours))
                    || claims.was_any_released()
                        && self.is_named_otherwise(planned, &self.roughly(&row));
                !was_deleted
            })
        };
        let sign = match before {
            Before::Listed(_) | Before::Unknown
                if create.ok_if_existing && response.status() == 200 =>
            {
                "returned 200, which is its status for an object that exists already"
            }
            Before::Listed(reading) if is_listed(reading) => {
                "returned an object that the list had before the request"
            }
            _ if self.is_old(create, response, planned, &sent.written) => {
                "returned an object that was created long before the request"
            }
            _ => return Ok(()),
        };
        Err(self.found_existing(&ours, &format!("{create} {sign}.")))
    }

    /// An old time of creation may be in another zone, or a placeholder. It counts beside a fresh
    /// time of change, or beside values other than those that were sent.
    fn is_old(
        &self,
        create: &Operation,
        response: &Response,
        planned: &Value,
        written: &Value,
    ) -> bool {
        let body = response.json().unwrap_or_default();
        let time_of = |stems: &[&str]| {
            marks::latest_time(content(create, &body), stems, |name| {
                self.is_configured(name)
            })
        };
        let date = response
            .header("date")
            .and_then(|date| httpdate::parse_http_date(date).ok());
        let now = date.map_or_else(OffsetDateTime::now_utc, OffsetDateTime::from);
        let Some(birth) = time_of(&["creat"])
            .filter(|_| response.status() != 201 || self.table.creation == Creation::Upsert)
        else {
            return false;
        };
        let is_rewritten = time_of(&["updat", "modif"]).is_some_and(|change| {
            (now - change).abs() < Duration::MINUTE && change - birth > 5 * Duration::MINUTE
        });
        is_rewritten || now - birth > Duration::DAY && self.contradicts(planned, written)
    }

    /// Notes that this resource holds the new object. Fails if another resource of this run does.
    pub fn claim(&self, planned: &Value, ours: &Value) -> Result<()> {
        let is_free = self.run.claims.hold(key::identity(self.table, ours));
        // With its key still unknown, the planned object names its collection.
        (self.run.claims).note_made(key::identity(self.table, planned), self.key_in(ours));
        // A key that the user chose has just been read, which is better proof.
        match is_free || key::is_chosen(self.table, planned) || self.table.creation == Creation::Adopt {
            true => Ok(()),
            false => Err(self.found_existing(ours, "The create returned an object that another resource of this configuration manages.")),
        }
    }

    fn occupied(&self, create: &Operation, occupant: &Value) -> Error {
        let name = self.table.name;
        let harm = match (&self.table.attachment, self.table.creation) {
            (Some(_), _) => {
                "Someone else may depend on the attachment, and a destroy would undo it".to_owned()
            }
            (None, Creation::Upsert) => format!("{create} would overwrite the object"),
            (None, _) => format!("{create} could overwrite the object"),
        };
        let line = match key::is_chosen(self.table, occupant) && self.table.unique_by.is_empty() {
            true => {
                "If a create is meant to take over the existing object, the provider's author can say so with `creation: adopt`"
            }
            false => "If names may repeat, the provider's author can say so with `creation: new`",
        };
        Error::new(format!("This {name} already exists"))
            .detail(format!(
                "{harm}, so nothing was sent. To manage the existing object, import it with the id {:?}.",
                self.import_id(occupant)
            ))
            .detail(format!("{line} under `resources.{name}` in tfsmith.yaml."))
            .of_kind(DiagnosticKind::Occupied)
    }

    fn unchecked(&self, error: Error, create: &Operation) -> Error {
        let name = self.table.name;
        let advice = self.gone_advice(&error);
        error.detail(format!(
            "Without that read it is not known whether this {name} exists already, so {create} was not sent. {advice}"
        ))
    }

    /// For a read that failed. A lack of rights that was taken for absence would drop live objects from state.
    pub fn gone_advice(&self, error: &Error) -> String {
        let name = self.table.name;
        match error.kind() {
            DiagnosticKind::Refused(401 | 403) => {
                format!("Check that the credentials are valid and may read a {name}.")
            }
            _ => format!(
                "If this is how the API shows that a {name} does not exist, the provider's author can say so with `gone` under `resources.{name}` in tfsmith.yaml."
            ),
        }
    }

    fn found_existing(&self, existing: &Value, seen: &str) -> Error {
        let name = self.table.name;
        Error::new(format!("This {name} already existed"))
            .detail(format!("{seen} The request may have changed that object, so check it on the server. The object is not in state, and Terraform will not delete it. To manage it, import it with the id {:?}.", self.import_id(existing)))
            .detail(format!("Under `resources.{name}` in tfsmith.yaml, the provider's author can add `creation: upsert` and `unique_by` so that the provider checks first, or `creation: adopt` if a create is meant to take over the existing object."))
            .of_kind(DiagnosticKind::Occupied)
    }
}
