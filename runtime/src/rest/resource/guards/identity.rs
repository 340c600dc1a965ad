//! Guard 1: what a read shows is our object, and not another that the same URL or key leads to.

use serde_json::Value as Json;
use time::Duration;

use super::marks;
use crate::provider::{DiagnosticKind, Error, Result};
use crate::rest::attributes::{field_at, quoted};
use crate::rest::reconcile::{looks_masked, loosely, same};
use crate::rest::resource::engine::{Engine, Found, Look};
use crate::rest::resource::key;
use crate::rest::table::{Field, Mode, Names, Place, Source};
use crate::rest::wire::content;
use crate::rest::{Response, answer, wire};
use crate::text::squash;
use crate::value::Value;

/// What people know an object by, likeliest first.
pub const NAMES: [&str; 6] = ["display_name", "name", "title", "username", "slug", "label"];
/// What a server knows an object by, surest first.
const IDS: [&str; 8] = ["id", "uuid", "uid", "guid", "pk", "sid", "arn", "urn"];
/// Where an object may keep its ids apart from its other attributes.
const HOLDERS: [&str; 2] = ["metadata", "meta"];

/// An attribute, with its value in our object and in the one that was read.
struct Mark<'a> {
    path: String,
    ours: &'a Value,
    shown: &'a Value,
}

impl Mark<'_> {
    fn texts(&self) -> [String; 2] {
        [self.ours, self.shown].map(|value| value.to_text().unwrap_or_default())
    }

    /// A server may turn a key into a slug, put the names of its parents before it, or put a domain
    /// after it.
    fn is_same_key(&self) -> bool {
        let [ours, shown] = &self.texts();
        let ends_in = |whole: &str, part: &str| {
            (whole.strip_suffix(part)).is_some_and(|rest| rest.ends_with(['/', ':']))
        };
        let has_domain =
            (shown.strip_prefix(ours.as_str())).is_some_and(|rest| rest.starts_with(['.', '@']));
        squash(ours) == squash(shown) || ends_in(ours, shown) || ends_in(shown, ours) || has_domain
    }

    /// Whether both are one UUID, which no two objects share.
    fn is_same_uuid(&self) -> bool {
        let digits = squash(&self.texts()[0]);
        digits.len() == 32
            && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
            && self.is_same_key()
    }

    /// Whether it is made from `other`, as the URN `acme:bucket:logs` is from the name `logs`.
    fn is_made_from(&self, other: &Mark) -> bool {
        let ([ours, _], [part, _]) = (self.texts(), other.texts());
        ours != part && ours.split(['/', ':']).any(|segment| segment == part)
    }

    /// A server may also add a prefix or a number to a name, or cut it short.
    fn is_same_name(&self) -> bool {
        let [ours, shown] = self.texts().map(|text| squash(&text));
        ours.contains(&shown) || shown.contains(&ours)
    }

    fn is_within(&self, span: Duration) -> bool {
        let [ours, shown] = self.texts().map(|text| marks::time(&text));
        (ours.zip(shown)).is_none_or(|(ours, shown)| (ours - shown).abs() < span)
    }
}

fn mark<'a>(names: &[&str], ours: &'a Value, shown: &'a Value) -> Option<Mark<'a>> {
    let [ours, shown] = [ours, shown].map(|object| object.at(names));
    // Zeros stand for an id that the server has not given yet.
    let has_text = |value: &Value| {
        value
            .to_text()
            .is_some_and(|text| text.contains(|c| c != '0' && c != '-'))
    };
    (has_text(ours) && has_text(shown)).then(|| Mark {
        path: names.join("."),
        ours,
        shown,
    })
}

impl Engine<'_> {
    /// The outputs beside the key that no update changes, among those whose names `fit`.
    fn lasting<'v>(
        &self,
        fits: impl Fn(&str) -> bool,
        ours: &'v Value,
        shown: &'v Value,
    ) -> Vec<Mark<'v>> {
        let above = self
            .table
            .key
            .split_last()
            .map_or(&[][..], |(_, above)| above);
        let mut holders = vec![(
            above.to_vec(),
            field_at(self.table.fields, above)
                .map_or(self.table.fields, |holder| holder.kind.fields()),
        )];
        for name in HOLDERS.into_iter().filter(|_| above.is_empty()) {
            holders.extend(
                field_at(self.table.fields, &[name])
                    .map(|holder| (vec![name], holder.kind.fields())),
            );
        }
        let is_lasting =
            |field: &&Field| field.stable && field.mode == Mode::Computed && fits(field.name);
        let paths = holders.iter().flat_map(|(above, fields)| {
            fields
                .iter()
                .filter(is_lasting)
                .map(|field| [above, &[field.name][..]].concat())
        });
        let marks = paths
            .filter(|path| path != self.table.key)
            .filter_map(|path| mark(&path, ours, shown));
        marks
            .filter(|mark| !self.private.followers.contains_key(&mark.path))
            .collect()
    }

    fn name_mark<'v>(&self, ours: &'v Value, shown: &'v Value) -> Option<Mark<'v>> {
        let names = self.table.unique_by.iter().chain(&NAMES);
        let mut names =
            names.filter(|name| self.shown_arguments().any(|field| field.name() == **name));
        names.find_map(|name| mark(&[name], ours, shown))
    }

    /// Whether both have a name, and the names are not the same.
    pub fn is_named_otherwise(&self, ours: &Value, shown: &Value) -> bool {
        (self.name_mark(ours, shown)).is_some_and(|name| !name.is_same_name())
    }

    /// Whether state has nothing but an import id, which may name the object in any way.
    pub fn is_bare(&self, state: &Value) -> bool {
        let mut parts = state.entries().iter().filter(|(_, value)| !value.is_null());
        let is_in_id = |name: &str| {
            self.table
                .import_id
                .iter()
                .any(|names| names.first() == Some(&name))
        };
        self.private.imported && parts.all(|(name, _)| is_in_id(name))
    }

    fn is_id(&self, name: &str) -> bool {
        IDS.contains(&name) || name.strip_suffix("_id") == Some(self.table.name)
    }

    /// Fails if another object has taken the key since state was refreshed, as it can where users
    /// choose keys. Any other failure of the read is left for the delete to meet.
    pub async fn require_still_ours(&self, ours: &Value) -> Result<()> {
        let has_id = !self.lasting(|name| self.is_id(name), ours, ours).is_empty();
        let is_read_alone = self.table.read.is_some_and(|read| read.paging.is_none());
        if !has_id || !is_read_alone || !key::is_chosen(self.table, ours) {
            return Ok(());
        }
        match self.fetch_even_if_marked(ours, Look::FOR_NOTHING).await {
            Err(error) if error.kind() == DiagnosticKind::NotOurs => Err(error),
            _ => Ok(()),
        }
    }

    /// Fails if `shown`, which was read at the address of `ours`, is another object.
    pub fn require_ours(&self, ours: &Value, shown: &Value) -> Result<()> {
        if self.table.attachment.is_some() || self.private.moved || self.is_bare(ours) {
            return Ok(());
        }
        let key = mark(self.table.key, ours, shown).filter(|_| !self.table.key.is_empty());
        let name = self.name_mark(ours, shown);
        let mut ids = self.lasting(|name| self.is_id(name), ours, shown);
        ids.retain(|id| !key.iter().chain(&name).any(|other| id.is_made_from(other)));
        // A lesser id, such as `uid`, may be the owner's.
        let id = (ids.iter()).min_by_key(|id| {
            IDS.iter()
                .position(|name| id.path.rsplit('.').next() == Some(name))
        });
        if id.is_some_and(Mark::is_same_key) || ids.iter().chain(&key).any(Mark::is_same_uuid) {
            return Ok(());
        }
        let name = name.filter(|name| !name.is_same_name());
        // A create's answer may give a time more exactly than a read does, or in another zone.
        let span = if self.private.unconfirmed {
            Duration::DAY
        } else {
            2 * Duration::SECOND
        };
        let births = self.lasting(|name| name.contains("creat"), ours, shown);
        let birth = births.iter().find(|birth| !birth.is_within(span));
        // Some servers give an object new ids whenever it is updated.
        let is_just_updated = self.updated_key.is_some() && self.updated_key == self.key_in(ours);
        let other = match &key {
            Some(key) if !key.is_same_key() => Some(key),
            None if self.private.unconfirmed && name.is_some() => name.as_ref(),
            _ if is_just_updated || self.table.key.is_empty() => None,
            // A server may give a deleted object's number to a new one.
            _ => id.or(birth.filter(|_| name.is_some())),
        };
        other.map_or(Ok(()), |mark| Err(self.led_elsewhere(ours, mark)))
    }

    /// A sentence on why `found` is not the object that another provider's state `described`. The key
    /// is only a guess there, so this asks for more than `require_ours` does.
    pub fn contradiction(&self, described: &Value, found: &Found) -> Option<String> {
        if self.table.attachment.is_some() {
            return None;
        }
        let shown = &found.object;
        let differs = |mark: &Mark| {
            let [ours, shown] = mark.texts();
            loosely(&ours) != loosely(&shown)
        };
        let ids = self.lasting(|name| self.is_id(name), described, shown);
        let key = mark(self.table.key, described, shown);
        // A lesser id, such as `uid`, may be the owner's.
        if ids.iter().all(Mark::is_same_key) && ids.iter().chain(&key).any(Mark::is_same_uuid) {
            return None;
        }
        let mut parents = (self.table.import_id.iter()).filter(|part| **part != self.table.key);
        if let Some(part) = parents.find(|part| !self.may_have(&found.json, part, described)) {
            return Some(format!("The API shows another `{}`.", part.join(".")));
        }
        let births = self.lasting(|name| name.contains("creat"), described, shown);
        let name = self.name_mark(described, shown);
        let is_clue = |argument: &str| {
            !self.table.import_id.contains(&&[argument][..])
                && name.as_ref().is_none_or(|name| name.path != argument)
        };
        let arguments = self.shown_arguments().map(|argument| argument.name());
        let mut clues: Vec<_> = (arguments.filter(|argument| is_clue(argument)))
            .filter_map(|argument| mark(&[argument], described, shown))
            .collect();
        clues.retain(|clue| !matches!(clue.ours, Value::Bool(_)) && !looks_masked(clue.shown));
        let disagrees = |clue: &Mark| {
            differs(clue) && !same(self.shape().child(&clue.path), clue.ours, clue.shown)
        };
        let is_create_only = |clue: &Mark| self.shape().child(&clue.path).field.forces_replacement;
        // Objects of different parents often share a name. Of the arguments that may have drifted,
        // one that agrees will do.
        let mark = (ids.iter().find(|id| !id.is_same_key()))
            .or((births.iter()).find(|birth| !birth.is_within(2 * Duration::SECOND)))
            .or(name.as_ref().filter(|name| differs(name)))
            .or((clues.iter()).find(|clue| is_create_only(clue) && disagrees(clue)))
            .or((clues.first()).filter(|_| clues.iter().all(disagrees)))?;
        let (ours, shown) = (quoted(mark.ours), quoted(mark.shown));
        Some(format!(
            "The state has {ours} for `{}`, and the API shows {shown}.",
            mark.path
        ))
    }

    /// Notes the outputs that an update changed although none should, so that they are never taken
    /// for signs of another object.
    pub fn note_moved(&mut self, before: &Value, after: &Value) {
        for mark in self.lasting(|_| true, before, after) {
            if mark.ours != mark.shown {
                self.private.followers.entry(mark.path).or_default();
            }
        }
    }

    /// Fails if the first read of a new object does not show what the create's answer did.
    pub fn require_created(
        &self,
        planned: &Value,
        written: &Value,
        response: Option<&Response>,
        found: &Found,
    ) -> Result<()> {
        if self.table.attachment.is_some() || found.is_from_hook {
            return Ok(());
        }
        let is_planned = |name: &Mark| {
            mark(&[&name.path], planned, &found.object).is_some_and(|name| name.is_same_name())
        };
        if let Some(name) = self
            .name_mark(written, &found.object)
            .filter(|name| !name.is_same_name() && !is_planned(name))
        {
            return Err(self.led_elsewhere(written, &name));
        }
        // An answer that has our name only outside its supposed envelope holds another object there.
        let (Some(create), Some(body)) = (
            &self.table.create,
            response.and_then(|response| response.json().ok()),
        ) else {
            return Ok(());
        };
        let Some(name) = self.name_mark(planned, planned).map(|name| name.path) else {
            return Ok(());
        };
        let (field, ours) = (self.shape().child(&name).field, planned.get(&name));
        let is_ours = |json: &Json| {
            json[field.wire]
                .as_str()
                .is_some_and(|text| Some(text) == ours.as_str())
        };
        let is_shown =
            mark(&[&name], planned, &found.object).is_some_and(|name| name.is_same_name());
        let is_outside = count(&body, &is_ours) > count(content(create, &body), &is_ours);
        match is_outside && !is_shown {
            true => Err(self
                .led_elsewhere(written, &Mark { ours, shown: found.object.get(&name), path: name.clone() })
                .detail("The create response has the new object's name at an unexpected location, so `response_envelope` may be wrong instead.")),
            false => Ok(()),
        }
    }

    fn led_elsewhere(
        &self,
        ours: &Value,
        Mark {
            path,
            ours: expected,
            shown,
        }: &Mark,
    ) -> Error {
        let (name, key) = (self.table.name, self.table.key.join("."));
        let error = Error::new(format!("The API returned another {name} in place of this one"))
            .detail(format!(
                "A read of {:?} returned an object whose `{path}` is {}, and this {name}'s is {}. That object was not changed.",
                self.import_id(ours),
                quoted(shown),
                quoted(expected)
            ))
            .of_kind(DiagnosticKind::NotOurs);
        if self.private.unconfirmed {
            return error
                .detail(format!("The new {name} was created, but Terraform cannot manage it. Delete it on the server, and remove it from state if it is there."))
                .detail(format!("`{key}` is most likely not the attribute that the object's URL needs. The provider's author can choose another with `key` under `resources.{name}` in tfsmith.yaml."));
        }
        error
            .detail(format!("If this {name} was deleted and another was created, remove this one from state with `terraform state rm`, and import the other if you want to manage it."))
            .detail(format!("If the two are the same object, the provider's author can set `stable: false` for `{path}`, or correct `key`, under `resources.{name}` in tfsmith.yaml."))
    }

    /// The one row that has every part of the key at `address`. The list was asked with the parts in
    /// `asked`. A row that is marked as deleted counts only if no other matches.
    pub fn only_match(
        &self,
        mut rows: Vec<Json>,
        address: &Value,
        asked: &[Names],
    ) -> Result<Option<Json>> {
        let parts = self
            .table
            .import_id
            .iter()
            .copied()
            .chain(key::scopes(self.table));
        for part in parts.filter(|part| *part != self.table.key && !asked.contains(part)) {
            rows.retain(|row| self.may_have(row, part, address));
        }
        let wanted = self.key_in(address);
        let shown = |row: &Json| self.key_in(&self.roughly(row));
        // Once the server's spelling is known, a look-alike is another object.
        let is_exact = !self.may_be_respelled || rows.iter().any(|row| shown(row) == wanted);
        rows.retain(|row| match shown(row).zip(wanted.as_ref()) {
            Some((shown, wanted)) if is_exact => shown == *wanted,
            Some((shown, wanted)) => loosely(&shown) == loosely(wanted),
            None => true,
        });
        let is_live = |row: &Json| !answer::is_tombstone(row, self.table.gone);
        if rows.iter().any(is_live) {
            rows.retain(is_live);
        } else {
            rows.truncate(1);
        }
        // Rows that share the key can be told apart only if every write names one of them.
        let writes = [&self.table.update, &self.table.delete]
            .into_iter()
            .flatten();
        let reaches = |row: &Json| {
            writes.clone().any(|write| {
                write
                    .parameters
                    .iter()
                    .all(|parameter| match parameter.source {
                        Source::Attribute(part) if parameter.place == Place::Path => {
                            asked.contains(&part) || self.may_have(row, part, address)
                        }
                        _ => true,
                    })
            })
        };
        if rows.len() > 1 && writes.clone().next().is_some() {
            rows.retain(reaches);
        }
        match rows.len() {
            0 | 1 => Ok(rows.pop()),
            count => Err(self.ambiguous(address, count)),
        }
    }

    /// Whether `row` has the same value as `address` for one part of the key, as far as it shows.
    pub fn may_have(&self, row: &Json, part: Names, address: &Value) -> bool {
        let mut json = row;
        for length in 1..=part.len() {
            json = field_at(self.table.fields, &part[..length])
                .map_or(&Json::Null, |field| wire::property(field, json));
        }
        let Some((shown, ours)) = wire::text(json).zip(address.at(part).to_text()) else {
            return true;
        };
        // A row may give a parent's number where the path takes its name.
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        is_number(&shown) != is_number(&ours) || loosely(&shown) == loosely(&ours)
    }

    fn ambiguous(&self, address: &Value, count: usize) -> Error {
        let (name, key) = (self.table.name, self.table.key.join("."));
        Error::new(format!("More than one {name} has the `{key}` {}", quoted(address.at(self.table.key))))
            .detail(format!("The API lists {count} such objects, and a request with that `{key}` could reach any of them. None was changed. Rename or delete the others."))
            .detail(format!("If another attribute tells them apart, the provider's author can name it as `key` under `resources.{name}` in tfsmith.yaml."))
            .of_kind(DiagnosticKind::NotOurs)
    }
}

/// How many objects in `json`, at any depth, fit.
fn count(json: &Json, fits: &dyn Fn(&Json) -> bool) -> usize {
    let properties = json.as_object().into_iter().flat_map(|all| all.values());
    let parts = properties.chain(json.as_array().into_iter().flatten());
    usize::from(fits(json)) + parts.map(|part| count(part, fits)).sum::<usize>()
}
