use std::fmt;

use crate::value::Path;

/// What provider code returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A [`Diagnostic`] returned as a failure. `?` makes one from any standard error.
pub type Error = Diagnostic;

/// A message for the person who runs Terraform.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) summary: String,
    pub(crate) detail: String,
    pub(crate) path: Path,
    kind: DiagnosticKind,
}

/// What a diagnostic is about, for code that acts on it. No code acts on a message's wording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    /// Nothing acts on it.
    Other,
    /// The API itself turned a request down, with this status.
    Refused(u16),
    /// A read's response is in doubt, but may be how the API shows that an object does not exist.
    MaybeGone,
    /// A create or a delete may or may not have taken effect.
    UnknownOutcome,
    /// The same for a create whose connection broke soon, and with no response.
    Unanswered,
    /// A create or a rename would have taken over an object that exists.
    Occupied,
    /// A read showed another object than ours.
    NotOurs,
    /// A written object cannot be found again.
    Unreadable,
    /// The object is still there after its delete, or that cannot be told.
    NotDeleted,
    /// The server accepted a value, and holds another.
    IgnoredWrite,
    /// An update changed an output that its plan showed as unchanged.
    ChangedOutput,
    /// An update would have dropped a secret that reads back masked.
    WouldDropSecret,
}

impl Diagnostic {
    /// A message with this one-line summary.
    pub fn new(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            detail: String::new(),
            path: Path::ROOT,
            kind: DiagnosticKind::Other,
        }
    }

    /// Adds a paragraph: what happened, or what to do about it.
    pub fn detail(mut self, paragraph: impl AsRef<str>) -> Self {
        if !self.detail.is_empty() {
            self.detail.push_str("\n\n");
        }
        self.detail.push_str(paragraph.as_ref());
        self
    }

    /// Points at an attribute in the configuration.
    pub fn at(mut self, path: impl Into<Path>) -> Self {
        self.path = path.into();
        self
    }

    #[doc(hidden)]
    pub fn kind(&self) -> DiagnosticKind {
        self.kind
    }

    #[doc(hidden)]
    pub fn of_kind(self, kind: DiagnosticKind) -> Self {
        Self { kind, ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        if !self.detail.is_empty() {
            write!(f, ": {}", self.detail)?;
        }
        Ok(())
    }
}

impl<E: std::error::Error> From<E> for Diagnostic {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        let causes: Vec<_> = causes.map(ToString::to_string).collect();
        Self::new(error.to_string()).detail(causes.join(": "))
    }
}
