//! The kinds of write, by what the server does with the values that a request leaves out.

use super::shape::Shape;

/// How the server treats the object that it is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sending {
    Create,
    /// What is left out is lost.
    Replace,
    /// What is left out may be lost or kept, so everything is sent and removals are spelled out.
    Restate,
    /// What is left out at the top is kept. Deeper down it may be kept or lost.
    Patch,
    /// An object inside such a patch.
    InPatch,
    /// What is left out is kept at any depth, and null removes.
    Merge,
    /// What is left out is kept at any depth, and an empty value removes where it is allowed.
    Form,
    /// Each top-level property is put in place whole, or removed by a null.
    Steps,
    /// The call performs an action with the value, which an empty string or a null does not undo.
    Action,
}

impl Sending {
    /// Whether what is left out may be lost.
    pub(super) fn may_lose(self) -> bool {
        matches!(self, Self::Replace | Self::Restate | Self::InPatch)
    }

    /// How the parts of a field's value are treated.
    pub(super) fn inside(self, field: Shape) -> Self {
        match self {
            Self::Patch => Self::InPatch,
            // A variant's properties lie beside those of its parent, and so do further ones.
            Self::Steps if field.field.rest => self,
            Self::Steps | Self::Action if !field.field.variant => Self::Replace,
            other => other,
        }
    }

    pub(super) fn removes_keys_by_null(self, map: Shape) -> bool {
        match self {
            Self::Merge | Self::Form => true,
            Self::Steps => map.field.rest,
            Self::Patch | Self::InPatch => map.field.null_removes_keys,
            _ => false,
        }
    }
}
