//! Bytes from a file, standard input or a URL, as text.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use url::Url;

use super::escape_step;
use crate::base::problem::Problem;

const LARGEST_FILE: u64 = 128 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    File(PathBuf),
    Url(Url),
    StandardInput,
}

impl Location {
    /// What a user means by `text`, with a relative path taken from `folder`.
    pub fn new(text: &Path, folder: &Path) -> Self {
        match text.to_str().map(Url::parse) {
            _ if text == Path::new("-") => Self::StandardInput,
            Some(Ok(url)) if matches!(url.scheme(), "http" | "https") => Self::Url(url),
            _ => Self::File(folder.join(text)),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        let unreadable = |error: &dyn fmt::Display| {
            let remedy = match self {
                Location::Url(_) => {
                    "check the URL; if it needs credentials, download the file and give its path"
                }
                _ => "check the path and its permissions",
            };
            Problem::new(self, format!("cannot be read: {error}"), remedy)
        };
        let reader: Box<dyn Read> = match self {
            Location::File(path) => {
                Box::new(std::fs::File::open(path).map_err(|error| unreadable(&error))?)
            }
            Location::StandardInput => Box::new(std::io::stdin()),
            Location::Url(url) => {
                let response = crate::base::http::agent(&[]).get(url.as_str()).call();
                Box::new(
                    response
                        .map_err(|error| unreadable(&error))?
                        .into_body()
                        .into_reader(),
                )
            }
        };
        let mut bytes = Vec::new();
        reader
            .take(LARGEST_FILE + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(&error))?;
        if bytes.len() as u64 > LARGEST_FILE {
            let message = format!("is larger than the limit of {} MiB", LARGEST_FILE >> 20);
            return Err(Problem::new(
                self,
                message,
                "check that this file is the API's OpenAPI document",
            ));
        }
        Ok(bytes)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            // Its credentials and query may be secret.
            Self::Url(url) => write!(f, "{}{}", url.origin().ascii_serialization(), url.path()),
            Self::StandardInput => f.write_str("standard input"),
        }
    }
}

pub struct Text {
    pub location: Location,
    pub content: String,
}

impl Text {
    pub fn read(location: &Location) -> Result<Self, Problem> {
        Self::decode(location, &location.bytes()?)
    }

    pub fn decode(location: &Location, bytes: &[u8]) -> Result<Self, Problem> {
        // A byte-order mark overrides the encoding.
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        // DOS tools end a file with Ctrl-Z.
        let text = text
            .trim_start_matches('\u{feff}')
            .trim_end_matches(['\u{1a}', '\0']);
        let is_foreign = |c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER;
        if is_malformed || text.contains('\0') {
            let line = text
                .split(is_foreign)
                .next()
                .unwrap_or_default()
                .split('\n')
                .count();
            return Err(Problem::new(
                format!("{location}:{line}"),
                "is not text in UTF-8, nor in UTF-16 with a byte-order mark",
                "save the file as UTF-8; if it is an archive, unpack it",
            ));
        }
        let mut content = text.to_owned();
        if content.contains('\r') {
            content = content
                .replace("\r\r\n", "\n")
                .replace("\r\n", "\n")
                .replace('\r', "\n");
        }
        Ok(Self {
            location: location.clone(),
            content,
        })
    }

    /// The place that `steps` lead to, for a problem.
    pub fn place(&self, steps: &[impl AsRef<str>]) -> String {
        let file = format!("{}#", self.location);
        steps.iter().fold(file, |place, step| {
            place + "/" + &escape_step(step.as_ref())
        })
    }
}
