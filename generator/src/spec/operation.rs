use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attribute::Undeclared;
use super::record::{Names, Security, Seq, Text, owned_form, record};

tfsmith_runtime::operation_records!(owned_form);

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

record! {
    /// A property that this body holds at `to`, and the create's at `from`. `from` may lead into
    /// an object, or into each object of a list. With no `to`, the object's properties lie
    /// directly in the body.
    Move {
        from: Names,
        ; optional
        to: Names,
    }
}

record! {
    /// A value that every body holds.
    Constant {
        at: Names,
        /// As JSON text.
        value: String,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    Json,
    MergePatch,
    JsonPatch,
    /// A form that repeats a list's name for each element, as in `tags=a&tags=b`.
    Form,
    /// A form that numbers a list's elements, as in `tags[0]=a`.
    IndexedForm,
    /// `multipart/form-data`.
    Multipart,
}

impl Paging {
    pub fn parameter(&self) -> Option<&str> {
        match self {
            Self::LinkHeader | Self::NextUrl(_) => None,
            Self::Cursor { parameter, .. }
            | Self::After { parameter, .. }
            | Self::Page { parameter }
            | Self::Offset { parameter } => Some(parameter),
        }
    }
}
