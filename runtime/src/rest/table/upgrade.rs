use super::Names;

/// What turns state of one schema version into that of the next.
#[derive(Debug)]
pub struct Upgrade {
    pub from: i64,
    pub changes: &'static [Change],
}

/// In these paths, `*` stands for each element of a list or map.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Remove(Names),
    /// Attributes of the object at this path, all at once, since two may swap names.
    Rename(Names, &'static [(&'static str, &'static str)]),
    /// A number or boolean becomes a string.
    ToText(Names),
    /// A value becomes a string of JSON.
    ToJson(Names),
    /// A string of JSON that held a number or a string becomes that text.
    FromJson(Names),
    /// Top-level objects give way to what was in them, all at once, since names may be reused.
    Lift(&'static [Lifted]),
    /// A value becomes a list of one.
    Wrap(Names),
    /// A list of one becomes its element.
    Unwrap(Names),
}

/// A value that comes out of a top-level object, unless it is null.
#[derive(Clone, Copy, Debug)]
pub struct Lifted {
    pub from: Names,
    pub to: &'static str,
    /// JSON to set in its place.
    pub value: Option<&'static str>,
}

impl Change {
    pub(crate) fn path(self) -> Names {
        match self {
            Self::Remove(path)
            | Self::Rename(path, _)
            | Self::ToText(path)
            | Self::ToJson(path)
            | Self::FromJson(path)
            | Self::Wrap(path)
            | Self::Unwrap(path) => path,
            Self::Lift(_) => &[],
        }
    }
}
