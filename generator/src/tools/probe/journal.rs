//! The objects that the probe has created and not yet proved gone. It is written before each create, so
//! that the next run can finish cleaning up after one that was killed.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value as Json};
use sha2::{Digest, Sha256};

use super::marker::Marker;
use crate::base::problem::{Problem, Result};
use crate::facts::observed::Facts;

pub const FILE_NAME: &str = ".tfsmith.probe.json";
const FORMAT_VERSION: u32 = 1;

/// An object that exists, or that a create may have left.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// The resource's name and read, and the facts under which its objects can be found.
    pub resource: String,
    pub read: String,
    pub facts: Facts,
    pub marker: Marker,
    /// Its create had the marker. Not every resource has a text that can hold one.
    pub is_marked: bool,
    /// The properties that were given the marker, by their names in the API.
    #[serde(default)]
    pub marked: Vec<String>,
    /// The arguments that say where it is.
    pub place: Map<String, Json>,
    /// Its import id, once that is known.
    pub id: Option<String>,
    /// Until then, the ids that its create's response suggests. They are not proved.
    #[serde(default)]
    pub candidate_ids: Vec<String>,
    /// Its read shows the marker, so an object that does not is another.
    pub shows_marker: bool,
    /// For an object that shows no marker, a digest of its values at the last read. Servers give ids out again.
    #[serde(default)]
    pub fingerprint: Option<String>,
    /// Until its id is known, digests of the keys that its list had before the create.
    #[serde(default)]
    pub earlier_keys: Option<Vec<String>>,
    #[serde(default)]
    pub create: CreateOutcome,
    /// An update that may give it another id has been sent, and the new id is not known yet.
    #[serde(default)]
    pub may_have_moved: bool,
    /// The resource's delete was seen to hide an object and keep its name.
    #[serde(default)]
    pub delete_only_hides: bool,
    /// The server may have acted on a delete of it.
    #[serde(default)]
    pub is_deleted: bool,
    /// Why a write to its id might reach another object, so that none may be sent.
    #[serde(default)]
    pub barred: Option<String>,
    /// For a singleton, the arguments that put it back as it was.
    pub restore: Option<Map<String, Json>>,
    /// This run wrote the entry.
    #[serde(skip)]
    pub is_recent: bool,
}

/// What is known of the create that an entry is for.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CreateOutcome {
    /// No final answer came, so the object may still appear.
    #[default]
    Unknown,
    /// The server said that it made the object, and no read has shown that yet.
    Accepted,
    /// The server has finished with the request, and may have stored the object.
    Finished,
    /// The server found fault with an argument or with the caller, which servers check first.
    Rejected,
}

#[derive(Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    endpoint: String,
    /// A digest of the credentials, and its salt.
    account: String,
    salt: u64,
    /// Oldest first, so parents come before their children. A removed object leaves a gap.
    #[serde(serialize_with = "without_gaps")]
    entries: Vec<Option<Entry>>,
    /// The objects that this run deleted, and that the API still shows with a mark that says so.
    #[serde(skip)]
    pub marked_as_deleted: Vec<String>,
    #[serde(skip)]
    path: PathBuf,
}

impl Journal {
    pub fn open(folder: &Path, endpoint: &str, credentials: &[String]) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            let salt = RandomState::new().hash_one(());
            return Ok(Self {
                version: FORMAT_VERSION,
                endpoint: endpoint.to_owned(),
                account: account(salt, credentials),
                salt,
                entries: Vec::new(),
                marked_as_deleted: Vec::new(),
                path,
            });
        }
        let by_hand = "remove the objects that this file lists yourself, and then delete the file";
        let bytes = std::fs::read(&path).map_err(|error| Problem::io(&path, "be read", &error))?;
        let journal: Self = serde_json::from_slice(&bytes).map_err(|error| {
            Problem::new(path.display(), format!("is damaged: {error}"), by_hand)
        })?;
        if journal.version != FORMAT_VERSION {
            return Err(Problem::new(
                path.display(),
                "was written by a newer version of tfsmith",
                "upgrade tfsmith",
            )
            .into());
        }
        // The same id at another endpoint would be somebody else's object.
        if journal.endpoint != endpoint {
            let message = format!(
                "lists objects that an earlier probe left at {}",
                journal.endpoint
            );
            let remedy = format!("run `tfsmith probe` with that endpoint; or {by_hand}");
            return Err(Problem::new(path.display(), message, remedy).into());
        }
        // So would the same id, or the same singleton, in another account.
        if journal.account != account(journal.salt, credentials) {
            let message = "lists objects that an earlier probe left with other credentials";
            let remedy = format!("run `tfsmith probe` with those credentials; or {by_hand}");
            return Err(Problem::new(path.display(), message, remedy).into());
        }
        Ok(Self { path, ..journal })
    }

    /// With their numbers, newest first.
    pub fn entries(&self) -> Vec<(usize, Entry)> {
        let numbered = self.entries.iter().cloned().enumerate().rev();
        numbered
            .filter_map(|(number, entry)| Some((number, entry?)))
            .collect()
    }

    pub fn entry(&self, number: usize) -> Result<Entry, String> {
        let entry = self.entries[number].clone();
        entry.ok_or("the object is no longer in the journal".into())
    }

    /// Whether cleaning up will look in a list for this object's marker already.
    pub fn has_search_for(&self, object: &Entry) -> bool {
        let mut entries = self.entries.iter().flatten();
        entries.any(|entry| {
            entry.id.is_none() && entry.read == object.read && entry.marker == object.marker
        })
    }

    pub fn add(&mut self, entry: Entry) -> Result<usize, String> {
        self.entries.push(Some(entry));
        self.save().map(|()| self.entries.len() - 1)
    }

    pub fn change(&mut self, number: usize, change: impl FnOnce(&mut Entry)) -> Result<(), String> {
        if let Some(entry) = &mut self.entries[number] {
            change(entry);
        }
        self.save()
    }

    /// Forbids writes to each object with this marker, since a search may find one by it.
    pub fn bar(&mut self, marker: &Marker, reason: &str) -> Result<(), String> {
        let entries = self.entries.iter_mut().flatten();
        for entry in entries.filter(|entry| entry.marker == *marker) {
            entry.barred = Some(reason.to_owned());
        }
        self.save()
    }

    pub fn remove(&mut self, number: usize) -> Result<(), String> {
        self.entries[number] = None;
        self.save()
    }

    /// The file is replaced whole, and only its owner can read it: a singleton's values are in it.
    fn save(&self) -> Result<(), String> {
        let write = || {
            if self.entries.iter().all(Option::is_none) {
                return match self.path.exists() {
                    true => std::fs::remove_file(&self.path),
                    false => Ok(()),
                };
            }
            let folder = std::path::absolute(&self.path)?.with_file_name("");
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec_pretty(self)?)?;
            file.persist(&self.path)
                .map(drop)
                .map_err(|failure| failure.error)
        };
        write().map_err(|error| format!("{} cannot be written: {error}", self.path.display()))
    }
}

/// An entry's number matters only within a run, and a long run would write ever more gaps.
fn without_gaps<S: Serializer>(entries: &[Option<Entry>], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(entries.iter().flatten())
}

fn account(salt: u64, credentials: &[String]) -> String {
    digest(&format!("{salt}\n{}", credentials.join("\n")))
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
