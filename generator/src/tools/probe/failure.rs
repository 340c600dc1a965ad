//! Why a resource could not be probed to the end.

pub type Attempt<T> = Result<T, Failure>;

#[derive(Clone)]
pub struct Failure {
    pub kind: FailureKind,
    /// With the server's words, and no secret.
    pub message: String,
    /// The top-level arguments for which a sample may help.
    pub needs_samples: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FailureKind {
    /// No create was sent, because none could be sent safely.
    Skipped,
    /// The server refused the create for what it asked.
    Refused,
    /// The server refused the create because the name is taken.
    NameTaken,
    /// The engine looked first, and did not send the create.
    Unsent,
    /// A key may lead to an object of somebody else's.
    Unproved,
    Other,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl ToString) -> Self {
        Self {
            kind,
            message: message.to_string(),
            needs_samples: Vec::new(),
        }
    }

    pub fn skipped(message: impl ToString) -> Self {
        Self::new(FailureKind::Skipped, message)
    }

    pub fn unproved(message: impl ToString) -> Self {
        Self::new(FailureKind::Unproved, message)
    }

    pub fn needing_samples(self, needs_samples: Vec<String>) -> Self {
        Self {
            needs_samples,
            ..self
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::new(FailureKind::Other, message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::new(FailureKind::Other, message)
    }
}
