use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Names, record};

record! {
    /// What turns state of one schema version into that of the next.
    Upgrade {
        from: u32,
        changes: Vec<Change>,
    }
}

record! {
    /// A value that comes out of a top-level object, unless it is null.
    Lifted {
        from: Names,
        to: String,
        ; optional
        /// JSON text to set in its place.
        value: Option<String>,
    }
}

/// In these paths, `*` stands for each element of a list or map.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Remove(Names),
    /// Attributes of the object at this path, from old name to new.
    Rename(Names, BTreeMap<String, String>),
    /// A number or boolean becomes a string.
    ToText(Names),
    /// A value becomes a string of JSON.
    ToJson(Names),
    /// A string of JSON that held a number or a string becomes that text.
    FromJson(Names),
    /// Top-level objects give way to what was in them.
    Lift(Vec<Lifted>),
    /// A value becomes a list of one.
    Wrap(Names),
    /// A list of one becomes its element.
    Unwrap(Names),
    /// Only the `upgrade` hook can supply it.
    Hook(Names),
}
