//! The root document and the files that it refers to, each read once and when first asked for.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::{Location, Reach, Text};
use crate::base::problem::Problem;

const MOST_FILES: usize = 20_000;
const MOST_BYTES: usize = 256 << 20;

/// The position of the root document.
pub const ROOT: usize = 0;

/// Starts a reference that was moved to another file. The position of its first file follows.
const MOVED: &str = "x-tfsmith-from:";

pub struct Files {
    pub all: Vec<File>,
    known: HashMap<Location, Result<usize, Refusal>>,
    reach: Reach,
    bytes: usize,
    /// A reference led to no file, and might lead to one in a later run.
    has_missed: Cell<bool>,
}

pub struct File {
    pub location: Location,
    pub tree: Json,
    /// These count only if the file is still referred to once the overlays are applied.
    pub error: Option<Problem>,
    pub warnings: Vec<Problem>,
}

/// Why a file cannot be had, and the remedy.
pub type Refusal = (String, String);

/// A node of one of the files.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spot {
    pub file: usize,
    pub pointer: String,
}

impl Spot {
    pub fn top(file: usize) -> Self {
        let pointer = String::new();
        Self { file, pointer }
    }

    /// `steps` is a pointer from this node on.
    pub fn join(&self, steps: &str) -> Self {
        Self {
            file: self.file,
            pointer: format!("{}{steps}", self.pointer),
        }
    }
}

impl Files {
    pub fn new(location: &Location, tree: Json, reach: Reach) -> Self {
        let root = File {
            location: location.clone(),
            tree,
            error: None,
            warnings: Vec::new(),
        };
        Self {
            all: vec![root],
            known: HashMap::from([(tidy(location.clone()), Ok(ROOT))]),
            reach,
            bytes: 0,
            has_missed: Cell::new(false),
        }
    }

    pub fn node(&self, spot: &Spot) -> Option<&Json> {
        self.all[spot.file].tree.pointer(&spot.pointer)
    }

    pub fn node_mut(&mut self, spot: &Spot) -> Option<&mut Json> {
        self.all[spot.file].tree.pointer_mut(&spot.pointer)
    }

    /// The file that `name` means in the file at `from`.
    pub fn locate(&self, from: usize, name: &str) -> Option<Location> {
        let found = locate(&self.all[from].location, name);
        let is_file = matches!(&found, Some(Location::File(path)) if path.is_file());
        if !is_file && !name.is_empty() {
            self.has_missed.set(true);
        }
        found
    }

    /// Whether each file that a reference named was on this machine, and was read.
    pub fn are_all_found(&self) -> bool {
        !self.has_missed.get() && self.known.values().all(Result::is_ok)
    }

    /// The file that a reference in `file` was written in, and the reference as it was written.
    pub fn as_written<'r>(&self, file: usize, reference: &'r str) -> (usize, &'r str) {
        let moved = || {
            let (from, rest) = reference.strip_prefix(MOVED)?.split_once(':')?;
            Some((
                from.parse().ok().filter(|from| *from < self.all.len())?,
                rest,
            ))
        };
        moved().unwrap_or((file, reference))
    }

    pub fn open(&mut self, location: &Location) -> Result<usize, Refusal> {
        if let Some(known) = self.known.get(location) {
            return known.clone();
        }
        let added = self.add(location);
        self.known.insert(location.clone(), added.clone());
        added
    }

    fn add(&mut self, location: &Location) -> Result<usize, Refusal> {
        let is_beside_root = |url: &url::Url| match &self.all[ROOT].location {
            Location::Url(root) => root.origin() == url.origin(),
            _ => false,
        };
        match location {
            Location::Url(url) if !self.reach.allows_remote && !is_beside_root(url) => {
                let remedy =
                    "to fetch it, pass --allow-remote-refs or set `allow_remote_refs: true`";
                return Err(("is on the network".into(), remedy.into()));
            }
            Location::File(path) if self.reach.excludes(path) => {
                let cause = "is outside the project, the document's folder and its git work tree";
                let remedy = "if you trust the document with that file, list the file's folder under `allow_refs_in` in tfsmith.yaml";
                return Err((cause.into(), remedy.into()));
            }
            Location::File(path) if path.exists() && !path.is_file() => {
                return Err(("is not a file".into(), "correct the reference".into()));
            }
            _ if self.all.len() > MOST_FILES || self.bytes > MOST_BYTES => {
                let cause = format!(
                    "is past the limit of {MOST_FILES} files or {} MiB in total",
                    MOST_BYTES >> 20
                );
                return Err((
                    cause,
                    "check that the references do not lead to new files without end".into(),
                ));
            }
            _ => {}
        }
        let text = Text::read(location).map_err(|problem| (problem.message, problem.remedy))?;
        self.bytes += text.content.len();
        let mut warnings = Vec::new();
        let parsed = text.parse(&mut warnings);
        self.all.push(File {
            location: text.location,
            error: parsed.as_ref().err().cloned(),
            tree: parsed.unwrap_or_default(),
            warnings,
        });
        Ok(self.all.len() - 1)
    }
}

/// Keeps the references in a value from the file at `from` good in any other file. The value is to
/// go under `key`.
pub fn mark_as_moved(key: &str, value: &mut Json, from: usize) {
    match value {
        Json::String(text) if key == "$ref" && !text.starts_with(MOVED) => {
            *text = format!("{MOVED}{from}:{text}");
        }
        Json::Array(items) => items
            .iter_mut()
            .for_each(|item| mark_as_moved("", item, from)),
        Json::Object(entries) => entries
            .iter_mut()
            .for_each(|(key, entry)| mark_as_moved(key, entry, from)),
        _ => {}
    }
}

/// A document from the network can never name a local file.
fn locate(from: &Location, other: &str) -> Option<Location> {
    let folder = match from {
        Location::Url(url) => {
            return url
                .join(other)
                .ok()
                .filter(|url| url.scheme().starts_with("http"))
                .map(Location::Url);
        }
        Location::File(path) => path.parent()?,
        Location::StandardInput => Path::new(""),
    };
    match Location::new(Path::new(other), folder) {
        Location::Url(url) => Some(Location::Url(url)),
        // A bare word is a schema's name written without its pointer, and `urn:x` is no file.
        _ if other.contains(':')
            || !other.contains(['/', '.']) && !folder.join(other).is_file() =>
        {
            None
        }
        _ => Some(tidy(Location::File(
            folder.join(&*percent_decode_str(other).decode_utf8_lossy()),
        ))),
    }
}

/// One spelling for each file, so that it is bundled once and its schemas keep one identity.
fn tidy(location: Location) -> Location {
    let Location::File(path) = location else {
        return location;
    };
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            other => tidied.push(other),
        }
    }
    Location::File(tidied)
}
