//! Rule 5: the arguments that have left the configuration, and what will become of each.

use super::clearing::{Clearing, clearing};
use super::meaning::{is_default, same};
use super::memory::Memory;
use super::plan::is_removed;
use super::sending::Sending;
use super::shape::{Form, Shape};
use crate::rest::table::{Kind, Names};
use crate::value::{Path, Step, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// It has the value that would clear it.
    Done,
    /// The update sets it to this.
    Becomes(Value),
    /// The update clears it, to a value that only the server knows.
    Cleared,
    /// The update empties an object, of which the server may keep a part.
    Emptied,
    /// The update leaves it out. If the server then keeps it, there is nothing else to try.
    LeftOut,
    /// There is no way to clear it.
    Stays,
    /// Only a create can set it.
    Fixed,
}

#[derive(Debug)]
pub struct Removal {
    pub path: Path,
    pub fate: Fate,
}

/// Those inside a list are not among them, as every update replaces a list whole.
#[derive(Debug, Default)]
pub struct Removals(pub Vec<Removal>);

impl Removals {
    /// `how` says how each top-level attribute is updated. The object's `key` is never cleared.
    pub fn find(
        root: Shape,
        key: Names,
        [config, prior]: [&Value; 2],
        memory: &Memory,
        how: &dyn Fn(Shape) -> Sending,
    ) -> Self {
        let mut search = Search {
            key: key
                .iter()
                .fold(Path::ROOT, |path, name| path.attribute(name)),
            found: Vec::new(),
        };
        search.object(root, [config, prior], memory, how, &Path::ROOT);
        Self(search.found)
    }

    pub fn fate(&self, path: &Path) -> Option<&Fate> {
        let found = self.0.iter().find(|removal| removal.path == *path);
        found.map(|removal| &removal.fate)
    }

    /// `memory`, in which the values that no update will touch are the server's from now on.
    pub fn released(&self, memory: &Memory) -> Memory {
        let mut memory = memory.clone();
        for Removal { path, fate } in &self.0 {
            if matches!(fate, Fate::Done | Fate::Stays) {
                memory.release(path.steps());
            }
        }
        memory
    }

    /// Puts into a plan the values that the update is known to send.
    pub fn foretell(&self, planned: &mut Value) {
        for Removal { path, fate } in &self.0 {
            let names: Vec<_> = path.steps().iter().filter_map(Step::name).collect();
            if let Fate::Becomes(value) = fate
                && planned.at(&names).is_unknown()
            {
                planned.set_at(&names, value.clone());
            }
        }
    }
}

struct Search {
    key: Path,
    found: Vec<Removal>,
}

impl Search {
    fn object(
        &mut self,
        shape: Shape,
        object: [&Value; 2],
        memory: &Memory,
        how: &dyn Fn(Shape) -> Sending,
        path: &Path,
    ) {
        for field in shape.fields() {
            let [config, prior] = object.map(|object| object.get(field.name()));
            let (memory, path) = (memory.child(field.name()), path.attribute(field.name()));
            let versions = field
                .field
                .twins
                .map(|(_, version)| object.map(|object| !object.get(version).is_null()));
            let fate = match versions {
                _ if !config.is_null() => {
                    let inner = how(field).inside(field);
                    self.within(field, [config, prior], memory, inner, &path);
                    None
                }
                _ if field.field.variant => None,
                // Its write-only twin stands in for it, or did until now.
                Some([true, _]) => None,
                Some([false, true]) => Some(fate(field, prior, memory, how(field)))
                    .filter(|fate| *fate == Fate::Stays && !field.fixed),
                _ if field.fixed => is_left_in_sight(field, prior, memory).then_some(Fate::Fixed),
                _ if !is_removed(field, prior, memory) => None,
                _ if path == self.key => Some(Fate::Stays),
                _ => Some(fate(field, prior, memory, how(field))),
            };
            self.found.extend(fate.map(|fate| Removal { path, fate }));
        }
    }

    fn within(
        &mut self,
        shape: Shape,
        [config, prior]: [&Value; 2],
        memory: &Memory,
        how: Sending,
        path: &Path,
    ) {
        match shape.form(config) {
            _ if config.is_null() || config.is_unknown() || prior.is_null() => {}
            Form::Object => self.object(shape, [config, prior], memory, &|_| how, path),
            Form::Map if shape.has_attributes() => {
                for (key, entry) in config.entries() {
                    let values = [entry, prior.get(key)];
                    let path = path.key(key);
                    self.within(shape.element(), values, memory.child(key), how, &path);
                }
            }
            _ => {}
        }
    }
}

/// An option of the create that no read shows leaves nothing behind to speak of.
fn is_left_in_sight(field: Shape, prior: &Value, memory: &Memory) -> bool {
    memory.is_configured()
        && !prior.is_null()
        && !is_default(field, prior)
        && !field.field.unread
        && !field.field.parameter
}

fn fate(field: Shape, prior: &Value, memory: &Memory, how: Sending) -> Fate {
    let spelled_out = || clearing(field, prior, memory, Sending::Patch);
    let is_object = |value: &Value| matches!(field.kind, Kind::Object(_)) && !value.is_null();
    match clearing(field, prior, memory, how) {
        Clearing::Impossible => Fate::Stays,
        Clearing::Send(value) if is_object(&value) => Fate::Emptied,
        Clearing::Send(value) if !fits_a_plan(field, &value) => Fate::Cleared,
        Clearing::Send(value) if !prior.is_null() && same(field, &value, prior) => Fate::Done,
        Clearing::Send(value) => Fate::Becomes(value),
        Clearing::LeaveOut => match spelled_out() {
            Clearing::Send(value) if is_object(&value) => Fate::Emptied,
            Clearing::Send(_) => Fate::Cleared,
            Clearing::LeaveOut | Clearing::Impossible => Fate::LeftOut,
        },
    }
}

/// Whether `value` is of the field's type, and has no part that the server may fill in.
fn fits_a_plan(field: Shape, value: &Value) -> bool {
    match (field.kind, value) {
        (Kind::String, Value::String(_)) | (Kind::Bool, Value::Bool(_)) => true,
        (Kind::Integer | Kind::Number | Kind::Float32 | Kind::Float64, Value::Number(_)) => true,
        (Kind::List(_) | Kind::Set(_), Value::List(items)) => {
            items.is_empty() || !field.has_attributes()
        }
        _ => false,
    }
}
