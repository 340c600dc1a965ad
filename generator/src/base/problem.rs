//! What is wrong with the user's input: where, why, and what to do. It uses no other module.

mod outline;
mod sources;

use std::fmt;
use std::path::Path;

use serde::{Serialize, Serializer};

use sources::Spot;
pub use sources::remember;

pub type Result<T, E = Problems> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// `FILE`, `FILE#POINTER` or `FILE:LINE:COLUMN`. A pointer is shown as a line and a column.
    #[serde(serialize_with = "serialize_position")]
    pub place: String,
    pub message: String,
    pub remedy: String,
}

impl Problem {
    pub fn new(place: impl ToString, message: impl ToString, remedy: impl ToString) -> Self {
        Self {
            place: place.to_string(),
            message: message.to_string(),
            remedy: remedy.to_string(),
        }
    }

    pub fn io(path: &Path, doing: &str, error: &std::io::Error) -> Self {
        Self::new(
            path.display(),
            format!("cannot {doing}: {error}"),
            "check the path and its permissions",
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            place,
            message,
            remedy,
        } = self;
        let report = match Spot::find(place) {
            Some(spot) => format!("{spot}: {message}\n{}", spot.excerpt()),
            None => format!("{place}: {message}"),
        };
        f.write_str(&printable(&format!("{report}\n  help: {remedy}")))
    }
}

/// A place as `FILE:LINE:COLUMN`, or as it is if it names no more than a file.
///
/// The first call for a file parses it again, so this is for what is about to be printed.
pub fn position(place: &str) -> String {
    Spot::find(place).map_or_else(|| place.to_owned(), |spot| spot.to_string())
}

fn serialize_position<S: Serializer>(place: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&position(place))
}

/// Text from a document, without the control characters that would act on a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// The errors that ended a run. There is at least one.
#[derive(Debug)]
pub struct Problems {
    pub all: Vec<Problem>,
    /// The command line is at fault, and not a file.
    pub usage: bool,
}

impl Problems {
    pub fn check(all: Vec<Problem>) -> Result<()> {
        if all.is_empty() {
            Ok(())
        } else {
            Err(Self { all, usage: false })
        }
    }

    pub fn usage(problem: Problem) -> Self {
        Self {
            all: vec![problem],
            usage: true,
        }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self {
            all: vec![problem],
            usage: false,
        }
    }
}

/// A remedy for a word that is none of `known`: the nearest of them, or else `otherwise`.
pub fn suggest<S: AsRef<str>>(
    word: &str,
    known: impl IntoIterator<Item = S>,
    otherwise: &str,
) -> String {
    let likeness = |other: &S| {
        strsim::normalized_damerau_levenshtein(&word.to_lowercase(), &other.as_ref().to_lowercase())
    };
    let nearest = known
        .into_iter()
        .map(|other| (likeness(&other), other))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, other)) if likeness >= 0.5 => format!("did you mean `{}`?", other.as_ref()),
        _ => otherwise.to_owned(),
    }
}
