//! What private state knows about a value, in a tree that mirrors it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};

use super::meaning::ABSENT;
use crate::rest::table::{Change, Lifted};
use crate::value::{Step, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub(super) owner: Owner,
    /// For a leaf, the digest of what the server answered instead. For a list, that of the
    /// elements which the server added. For an element that the server dropped, `ABSENT`.
    pub(super) echo: Option<u64>,
    /// For a list that has drifted, the digest of the elements that the server had respelled and
    /// of its answer to them, so that the answer is known again once the list is put right.
    pub(super) former: Option<u64>,
    /// The server masked it while it was configured, and still does.
    pub(super) masked: bool,
    pub(super) unordered: bool,
    /// The keys that the server added to a map.
    pub(super) server_keys: BTreeSet<String>,
    pub(super) children: BTreeMap<String, Memory>,
    pub(super) elements: Vec<Memory>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Owner {
    #[default]
    Server,
    /// Configured, with what `children` or `elements` say of its parts.
    User,
    /// Configured in every part, so that a large plain value costs nothing to remember.
    UserWholly,
}

pub(super) static NOTHING: Memory = Memory::owned_by(Owner::Server);
static WHOLE: Memory = Memory::owned_by(Owner::UserWholly);

impl Memory {
    pub(super) const fn owned_by(owner: Owner) -> Self {
        Self {
            owner,
            echo: None,
            former: None,
            masked: false,
            unordered: false,
            server_keys: BTreeSet::new(),
            children: BTreeMap::new(),
            elements: Vec::new(),
        }
    }

    pub fn is_configured(&self) -> bool {
        self.owner != Owner::Server
    }

    /// Whether this holds a value that the user never set and that reads do not give back.
    pub(super) fn is_shown_once(&self) -> bool {
        !self.is_configured() && *self != NOTHING
    }

    /// Whether the server has shown something else for this value, or for a part of it.
    pub(super) fn may_be_masked(&self) -> bool {
        let mut parts = self.children.values().chain(&self.elements);
        self.masked || self.echo.is_some() || parts.any(Self::may_be_masked)
    }

    /// Makes the value at the end of `steps` the server's.
    pub fn release(&mut self, steps: &[Step]) {
        match steps.split_first() {
            Some((step, rest)) => {
                let child = step.name().and_then(|name| self.children.get_mut(name));
                child.into_iter().for_each(|child| child.release(rest));
            }
            None => {
                (self.owner, self.former) = (Owner::Server, None);
                let parts = self.children.values_mut().chain(&mut self.elements);
                parts.for_each(|part| part.release(&[]));
                if !self.may_be_masked() {
                    *self = Self::default();
                }
            }
        }
        self.children.retain(|_, child| *child != NOTHING);
    }

    /// Takes over what `other` knows of one attribute.
    pub fn copy_child(&mut self, name: &str, other: &Self) {
        self.owner = Owner::User;
        self.children.remove(name);
        self.set_child(name, other.child(name).clone());
    }

    pub fn child(&self, name: &str) -> &Self {
        self.children.get(name).unwrap_or(self.implied())
    }

    pub(super) fn element(&self, index: usize) -> &Self {
        self.elements.get(index).unwrap_or(self.implied())
    }

    fn implied(&self) -> &'static Self {
        if self.owner == Owner::UserWholly {
            &WHOLE
        } else {
            &NOTHING
        }
    }

    /// The same facts about the container itself, ready to be given its parts.
    pub(super) fn without_parts(&self) -> Self {
        let owner = if self.is_configured() {
            Owner::User
        } else {
            Owner::Server
        };
        Self {
            former: self.former,
            masked: self.masked,
            unordered: self.unordered,
            server_keys: self.server_keys.clone(),
            ..Self::owned_by(owner)
        }
    }

    pub(super) fn set_child(&mut self, name: &str, child: Self) {
        if child != NOTHING {
            self.children.insert(name.to_owned(), child);
        }
    }

    /// Drops the parts of a list or map with `length` parts, if they say nothing special.
    pub(super) fn compact(mut self, length: usize) -> Self {
        let parts = || self.children.values().chain(&self.elements);
        if self.is_configured() && parts().count() == length && parts().all(|part| *part == WHOLE) {
            self.owner = Owner::UserWholly;
            self.children.clear();
            self.elements.clear();
        } else if self.elements.iter().all(|element| *element == NOTHING) {
            self.elements.clear();
        }
        self
    }

    /// The part of `value` that the user configured; all of it if none was.
    pub(super) fn configured_part(&self, value: &Value) -> Value {
        match value {
            Value::Object(entries) if self.owner == Owner::User => {
                let configured = entries
                    .iter()
                    .filter(|(name, _)| self.child(name).is_configured());
                Value::object(
                    configured.map(|(name, entry)| (name, self.child(name).configured_part(entry))),
                )
            }
            Value::List(items) if self.owner == Owner::User => items
                .iter()
                .enumerate()
                .map(|(i, item)| self.element(i).configured_part(item))
                .collect(),
            _ => value.clone(),
        }
    }

    /// Keeps it in step with a change to the schema of the value that it mirrors.
    pub(crate) fn migrate(&mut self, change: Change, path: &[&str]) {
        let Some((name, rest)) = path.split_first() else {
            return match change {
                Change::Rename(_, names) => {
                    let moved: Vec<_> = names
                        .iter()
                        .filter_map(|(old, new)| Some((*new, self.children.remove(*old)?)))
                        .collect();
                    moved
                        .into_iter()
                        .for_each(|(new, child)| self.set_child(new, child));
                }
                Change::Lift(moves) => self.lift(moves),
                Change::Hook(_) | Change::ToDynamic(_) | Change::FromDynamic(_) => {}
                Change::Remove(_) => *self = Self::default(),
                Change::Wrap(_) => {
                    *self = Self {
                        elements: vec![self.clone()],
                        ..Self::owned_by(self.without_parts().owner)
                    }
                    .compact(1)
                }
                Change::Unwrap(_) => *self = self.element(0).clone(),
                // An echo's digest is of a value of the old type.
                Change::ToText(_) | Change::ToJson(_) | Change::FromJson(_) => {
                    self.echo = self.echo.filter(|echo| *echo == ABSENT)
                }
            };
        };
        let children = self
            .children
            .iter_mut()
            .filter(|(key, _)| *name == "*" || key == name)
            .map(|(_, child)| child);
        children
            .chain(self.elements.iter_mut().filter(|_| *name == "*"))
            .for_each(|part| part.migrate(change, rest));
        self.children.retain(|_, child| *child != NOTHING);
    }

    fn lift(&mut self, moves: &[Lifted]) {
        let before = self.clone();
        let is_holder = |name: &str| {
            moves
                .iter()
                .any(|lifted| lifted.from.first() == Some(&name))
        };
        self.children.retain(|name, _| !is_holder(name));
        for Lifted { from, to, value } in moves {
            let steps = from.iter().take_while(|name| **name != "*");
            let found = steps.fold(&before, |memory, name| memory.child(name));
            // Digests are of the values that were there, which a tag or a list of ids is not.
            let moved = match value.is_some() || from.contains(&"*") {
                true => Self {
                    unordered: found.unordered,
                    ..if found.is_configured() {
                        &WHOLE
                    } else {
                        &NOTHING
                    }
                    .clone()
                },
                false => found.clone(),
            };
            self.set_child(to, moved);
        }
    }

    /// The stored form, described in `docs/formats.md`.
    pub fn to_json(&self) -> Json {
        let (plain, special): (Vec<_>, Vec<_>) = self
            .children
            .iter()
            .partition(|(_, child)| **child == WHOLE);
        let runs = self
            .elements
            .chunk_by(|a, b| a == b)
            .map(|run| json!([run.len(), run[0].to_json()]));
        let entries = [
            ("own", json!(self.owner as u8)),
            ("echo", json!(self.echo.map(|echo| format!("{echo:x}")))),
            ("former", json!(self.former.map(|echo| format!("{echo:x}")))),
            ("masked", json!(u8::from(self.masked))),
            ("unordered", json!(u8::from(self.unordered))),
            ("added", json!(self.server_keys)),
            ("set", plain.iter().map(|(name, _)| name.as_str()).collect()),
            (
                "in",
                special
                    .iter()
                    .map(|(name, child)| (*name, child.to_json()))
                    .collect(),
            ),
            ("runs", runs.collect()),
        ];
        let says_something =
            |json: &Json| ![json!(null), json!(0), json!([]), json!({})].contains(json);
        entries
            .into_iter()
            .filter(|(_, json)| says_something(json))
            .collect()
    }

    pub fn from_json(json: &Json) -> Self {
        let list = |key| json[key].as_array().into_iter().flatten();
        let digest = |key: &str| u64::from_str_radix(json[key].as_str()?, 16).ok();
        let names = |key| list(key).filter_map(Json::as_str).map(str::to_owned);
        let special = json["in"].as_object().into_iter().flat_map(Map::iter);
        let special = special.map(|(name, child)| (name.clone(), Self::from_json(child)));
        let run =
            |run: &Json| vec![Self::from_json(&run[1]); run[0].as_u64().unwrap_or(0) as usize];
        Self {
            owner: match json["own"].as_u64() {
                Some(1) => Owner::User,
                Some(2) => Owner::UserWholly,
                _ => Owner::Server,
            },
            echo: digest("echo"),
            former: digest("former"),
            masked: json["masked"] == 1,
            unordered: json["unordered"] == 1,
            server_keys: names("added").collect(),
            children: names("set")
                .map(|name| (name, WHOLE.clone()))
                .chain(special)
                .collect(),
            elements: list("runs").flat_map(run).collect(),
        }
    }
}
