//! What the command line asks for.

use std::str::FromStr;

use super::state::Managed;

pub struct Choice {
    /// The positions of the resources that are named. None means all.
    pub resources: Vec<usize>,
    /// Patterns for the names of objects.
    pub names: Vec<String>,
    /// A resource's position, and the name or import id of one of its objects.
    pub parents: Vec<(usize, String)>,
    /// Values for parameters, each named as `NAME` or `TYPE.NAME`.
    pub values: Vec<Assignment>,
    pub managed: Managed,
}

/// `NAME=VALUE`.
#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            Some((name, value)) if !name.is_empty() && !value.is_empty() => Ok(Self {
                name: name.into(),
                value: value.into(),
            }),
            _ => Err("it needs a name, `=` and a value"),
        }
    }
}
