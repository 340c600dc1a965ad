//! A decision, and where it came from.

use serde_json::Value as Json;

use crate::infer::rule::{Basis, Ground, Proposal};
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
    /// By a keyword of the document, or by a reading of it that nobody would dispute.
    Documented(&'static Ground),
    Guessed(&'static Ground),
    /// No rule found anything.
    Unfound,
}

/// The ground of a proposal that is taken from `tfsmith.lock`.
pub static PUBLISHED: Ground = Ground {
    rule: "published",
    says: "tfsmith.lock records this value, so users may depend on it",
    basis: Basis::Guess,
};

pub fn as_published<T>(value: T) -> Proposal<T> {
    let ground = &PUBLISHED;
    Proposal { value, ground }
}

impl Origin {
    pub fn of(ground: &'static Ground) -> Self {
        match ground.basis {
            _ if std::ptr::eq(ground, &PUBLISHED) => Self::Published,
            Basis::Keyword(_) | Basis::Evident => Self::Documented(ground),
            Basis::Guess => Self::Guessed(ground),
        }
    }

    /// The keyword of the document that states the value.
    pub fn keyword(&self) -> Option<&'static str> {
        match self {
            Self::Documented(Ground {
                basis: Basis::Keyword(keyword),
                ..
            }) => Some(keyword),
            _ => None,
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

/// Something that the document says and the provider does not account for.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Doubt {
    pub resource: String,
    pub attribute: Option<String>,
    pub kind: Risk,
    pub doubt: String,
    pub remedy: String,
    /// The other resources and data sources that have a doubt with the same cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Names,
    /// What is the same in all doubts that are reported as one.
    #[serde(skip)]
    pub cause: Option<String>,
}

impl Doubt {
    pub fn new(kind: Risk, doubt: impl ToString, remedy: impl ToString) -> Self {
        Self {
            resource: String::new(),
            attribute: None,
            kind,
            doubt: doubt.to_string(),
            remedy: remedy.to_string(),
            also: Names::new(),
            cause: None,
        }
    }

    pub fn about(mut self, attribute: &str) -> Self {
        self.attribute = Some(attribute.to_owned());
        self
    }

    pub fn caused_by(mut self, cause: impl ToString) -> Self {
        self.cause = Some(cause.to_string());
        self
    }

    /// Each resource, `data.NAME` or path that it holds for.
    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.resource)
            .chain(&self.also)
            .map(String::as_str)
    }

    pub fn is_about(&self, resource: &str) -> bool {
        self.subjects().any(|subject| subject == resource)
    }
}

/// What a doubt risks, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Replacement,
    Overwrite,
    GuessedKey,
    UnsentParameter,
    /// An object that exists may be taken for deleted.
    MistakenDeletion,
    Paging,
    Unawaited,
    UnseenDrift,
    UnusedDelete,
    LostOutput,
    MissingResource,
}

impl Risk {
    pub fn title(self) -> &'static str {
        match self {
            Self::Replacement => "replacement",
            Self::Overwrite => "overwrite",
            Self::GuessedKey => "guessed key",
            Self::UnsentParameter => "unsent parameter",
            Self::MistakenDeletion => "mistaken deletion",
            Self::Paging => "paging",
            Self::Unawaited => "unawaited",
            Self::UnseenDrift => "unseen drift",
            Self::UnusedDelete => "unused delete",
            Self::LostOutput => "lost output",
            Self::MissingResource => "missing resource",
        }
    }
}

/// The changes to one thing that are held back, since they would break its users.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Waiting {
    /// As `--adopt` takes it.
    pub name: String,
    pub gain: String,
}
