//! A decision, and where it came from.

use serde_json::Value as Json;

use crate::infer::rule::{Ground, Proposal};
use crate::spec::Names;
pub use crate::spec::Section;

/// In order of rank: the first origin that has a value decides.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// By the line of `tfsmith.yaml` that these keys lead to.
    Configured(Names),
    /// `tfsmith.lock` shows that users depend on it.
    Published,
    /// On the live API, with this evidence.
    Observed(String),
    /// By a keyword of the document.
    Documented(&'static Ground),
    Guessed(&'static Ground),
    /// No rule found anything.
    Unfound,
}

/// The ground of a proposal that is taken from `tfsmith.lock`.
pub static PUBLISHED: Ground = Ground {
    rule: "published",
    says: "users depend on it",
    keyword: None,
};

pub fn as_published<T>(value: T) -> Proposal<T> {
    let ground = &PUBLISHED;
    Proposal { value, ground }
}

impl Origin {
    pub fn of(ground: &'static Ground) -> Self {
        match ground.keyword {
            _ if std::ptr::eq(ground, &PUBLISHED) => Self::Published,
            Some(_) => Self::Documented(ground),
            None => Self::Guessed(ground),
        }
    }

    /// Whether a person or the live API has said so, which settles a doubt.
    pub fn is_fact(&self) -> bool {
        matches!(self, Self::Configured(_) | Self::Observed(_))
    }
}

/// A value, with the origin that decided it.
#[derive(Clone)]
pub struct Decided<T> {
    pub value: T,
    pub origin: Origin,
    /// The rules would have said otherwise.
    pub overrides: bool,
}

impl<T> Decided<T> {
    pub fn absent(value: T) -> Self {
        Self {
            value,
            origin: Origin::Unfound,
            overrides: false,
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Decided<U> {
        Decided {
            value: change(self.value),
            origin: self.origin,
            overrides: self.overrides,
        }
    }
}

/// A decision as `explain` shows it.
#[derive(Clone, Debug)]
pub struct Decision {
    /// In inferred names; empty if it is about the thing itself.
    pub attribute: Names,
    /// Its key in `tfsmith.yaml`, then the entry's if that holds a map.
    pub key: Names,
    pub value: Json,
    pub origin: Origin,
    /// Where the document says so.
    pub place: Option<String>,
    /// With `false`, it follows from other lines, and has none of its own.
    pub is_line: bool,
}

/// The name of a resource, data source and so on.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub origin: Origin,
    /// What the rules would call it, if the published name were given up.
    pub better: Option<String>,
    pub is_adopted: bool,
    /// Its name in `tfsmith.lock`.
    pub published: Option<String>,
    /// The operation that the name stays with, as `METHOD /path`.
    pub operation: Option<String>,
}

impl Name {
    /// Its name in `tfsmith.lock`, unless `--adopt` gives up what was published.
    pub fn kept(&self) -> Option<&str> {
        self.published.as_deref().filter(|_| !self.is_adopted)
    }
}

/// The decisions about one resource, data source and so on.
#[derive(Clone, Debug)]
pub struct Record {
    pub section: Section,
    pub name: String,
    pub named: Origin,
    pub decisions: Vec<Decision>,
}

/// A guess that could destroy or hide something.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Doubt {
    pub resource: String,
    pub attribute: Option<String>,
    pub kind: Risk,
    pub doubt: String,
    pub remedy: String,
}

/// What a doubt risks, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Replacement,
    Overwrite,
    GuessedKey,
    /// An object that exists may be taken for deleted.
    MistakenDeletion,
    Unawaited,
    UnseenDrift,
    UnusedDelete,
    NoWayToClear,
}

/// The changes to one thing that are held back, since they would break its users.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Waiting {
    /// As `--adopt` takes it.
    pub name: String,
    pub gain: String,
}
