//! One call from Terraform for one object. The other files here each add a part of its work.

use super::private::Private;
use super::run::Run;
use super::tags::Tagging;
use crate::provider::Context;
use crate::rest::Response;
use crate::rest::call::Caller;
use crate::rest::reconcile::{self, Shape};
use crate::rest::table::{Field, Mode, ResourceTable};
use crate::value::Value;
use serde_json::Value as Json;

pub const TIMEOUTS: &str = "timeouts";

pub struct Engine<'a> {
    pub table: &'static ResourceTable,
    pub caller: Caller<'a>,
    pub context: &'a Context,
    pub run: &'a Run,
    /// A hook may change a request or its answer for one object, so no reading can be shared.
    pub has_hooks: bool,
    /// The `timeouts` block, which no API sees but every stored state must hold.
    pub timeouts: Value,
    pub taggings: Vec<Tagging>,
    /// The state or the plan as Terraform gave it, with the resource's own tags apart from the defaults.
    pub given: Value,
    pub is_write: bool,
    pub private: Private,
    /// The key at hand is in the user's spelling, which may not be the server's.
    pub may_be_respelled: bool,
    /// The key of the object that an update has just been sent to.
    pub updated_key: Option<String>,
    /// The status that the object had before this update.
    pub old_failure: Option<String>,
}

/// An object as the server shows it.
#[derive(Default)]
pub struct Found {
    pub object: Value,
    pub json: Json,
    pub entity_tag: Option<String>,
    /// A hook gave the whole object, and there is no JSON.
    pub is_from_hook: bool,
}

/// What the server said to a write.
#[derive(Default)]
pub struct Sent {
    pub written: Value,
    /// The keys that the object may now have, likeliest first.
    pub keys: Vec<Option<String>>,
    pub work: Work,
}

/// How far the server has got with a write.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Work {
    #[default]
    Done,
    /// It accepted the write, and names no job to follow.
    UnderWay,
    /// It named a job, which was never seen to end.
    Unseen,
}

impl Work {
    /// After an answer that names no job.
    pub fn after(response: &Response) -> Self {
        match response.status() {
            202 => Self::UnderWay,
            _ => Self::Done,
        }
    }
}

/// How a read is made.
#[derive(Clone, Copy)]
pub struct Look {
    /// Any reading of a list from this run will do, and not only one that starts now.
    pub is_shared: bool,
    /// The object is not expected to be there, so one sound reading of a list may show that.
    pub expects_nothing: bool,
}

impl Look {
    pub const NOW: Self = Self {
        is_shared: false,
        expects_nothing: false,
    };
    pub const FOR_NOTHING: Self = Self {
        is_shared: false,
        expects_nothing: true,
    };
}

impl Engine<'_> {
    pub fn shape(&self) -> Shape {
        self.caller.shape()
    }

    /// The top-level arguments that a read is documented to show as they were written.
    pub fn shown_arguments(&self) -> impl Iterator<Item = Shape> {
        let is_hidden = |field: &Field| field.unread || field.parameter || field.sensitive;
        (self.shape().fields())
            .filter(move |shape| shape.field.mode != Mode::Computed && !is_hidden(shape.field))
    }

    /// Stores the private data, and returns `state` as Terraform wants it.
    pub fn finish(&self, mut state: Value) -> Value {
        self.private.store(self.context, self.table);
        reconcile::hide_write_only(self.shape(), &mut state, &Value::Null);
        state.set(TIMEOUTS, self.timeouts.clone());
        self.split_tags(&mut state);
        state
    }

    pub fn split_tags(&self, state: &mut Value) {
        for tagging in &self.taggings {
            tagging.split_state(state, &self.given, self.is_write);
        }
    }
}
