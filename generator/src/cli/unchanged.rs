//! Lets `gen` skip its work when nothing has changed since it last wrote the crate.
//!
//! A run leaves a record of every path that it looked at, with one digest of their contents, of
//! its arguments and of tfsmith's own executable. Without a matching record, `gen` does everything.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};

use crate::facts::config::{self, ConfigFile};
use crate::history;
use crate::openapi::load::Location;
use crate::output::parallel;
use crate::output::write::{self, Changes};
use crate::pipeline::{Build, Input};
use crate::project::WORK_FOLDER;

const FILE_NAME: &str = "unchanged.json";

/// What a run that changes nothing prints.
#[derive(Serialize, Deserialize)]
pub struct Messages {
    pub warnings: String,
    pub summary: String,
}

#[derive(Serialize, Deserialize)]
struct Record {
    paths: Vec<PathBuf>,
    digest: u64,
    messages: Messages,
}

/// One run of `gen`, from before it reads anything.
pub struct Run {
    started: SystemTime,
    /// The configuration file, which need not exist.
    config: PathBuf,
    /// All that the result depends on, other than the contents of files.
    circumstances: String,
}

impl Run {
    /// None if tfsmith cannot tell which build of it is running, or where.
    pub fn start(input: &Input, out: Option<&Path>) -> Option<Self> {
        let program = fs::metadata(env::current_exe().ok()?).ok()?;
        let build = (crate::VERSION, program.len(), program.modified().ok()?);
        Some(Self {
            started: SystemTime::now(),
            config: input.config.clone().unwrap_or(config::FILE_NAME.into()),
            circumstances: format!("{:?}", (build, env::current_dir().ok()?, input, out)),
        })
    }

    /// What to print, if an earlier run has done this one's work.
    pub fn done_before(&self, input: &Input, out: Option<&Path>) -> Option<Messages> {
        possible_crates(input, out).iter().find_map(|folder| {
            let text = fs::read(folder.join(WORK_FOLDER).join(FILE_NAME)).ok()?;
            let record: Record = serde_json::from_slice(&text).ok()?;
            (self.digest(&record.paths) == record.digest).then_some(record.messages)
        })
    }

    /// Leaves the record, once `changes` are applied. A failure only costs the next run time.
    pub fn record(&self, build: &Build, changes: &Changes, messages: Messages) {
        let document = build.document.as_ref();
        let Location::File(source) = &build.source else {
            return;
        };
        if !source.is_file() || document.is_some_and(|document| !document.is_from_files) {
            return;
        }
        // The presence of any of these would change where the inputs or the outputs are.
        let beside = [
            self.config.clone(),
            self.config.with_file_name(history::FILE_NAME),
        ];
        let markers = [history::FILE_NAME, ".git"].map(|name| build.out.join(name));
        let paths: Vec<_> = (build.inputs.iter().chain(&changes.examined).cloned())
            .chain(beside)
            .chain(markers)
            .collect();
        let digest = self.digest(&paths);

        // The digest would vouch for a file that somebody saved after this run had read it.
        let written: HashSet<_> = changes.writes.iter().map(|(path, _)| path).collect();
        let is_unsettled = |path: &PathBuf| {
            let Ok(file) = fs::metadata(path) else {
                return false;
            };
            let is_older = file.modified().is_ok_and(|time| time < self.started);
            !(file.is_dir() || file.is_file() && is_older)
        };
        if (paths.iter().filter(|path| !written.contains(path))).any(is_unsettled) {
            return;
        }
        let record = Record {
            paths,
            digest,
            messages,
        };
        if let Ok(text) = serde_json::to_string(&record) {
            _ = write::if_changed(&build.out.join(WORK_FOLDER).join(FILE_NAME), &text);
        }
    }

    /// It guards against accidents, not attacks.
    fn digest(&self, paths: &[PathBuf]) -> u64 {
        let hasher = FixedState::default();
        let contents = parallel::map(paths, |path| {
            let file = fs::metadata(path).ok()?;
            // A pipe would wait for a writer.
            let content = file.is_file().then(|| fs::read(path).ok());
            Some(hasher.hash_one(content))
        });
        hasher.hash_one((&self.circumstances, paths, contents))
    }
}

/// The crate's usual name may come from the document's title, which takes long to get at. A wrong
/// guess is harmless, since a record matches only the run that it is of.
fn possible_crates(input: &Input, out: Option<&Path>) -> Vec<PathBuf> {
    if let Some(out) = out {
        return vec![out.to_owned()];
    }
    // A pipe can be read only once.
    if input.config.as_ref().is_some_and(|path| !path.is_file()) {
        return Vec::new();
    }
    let file = ConfigFile::find(input.config.as_deref(), &mut Vec::new()).unwrap_or_default();
    let folder = Path::new(".").join(file.folder().unwrap_or_default());
    if let Some(out) = &file.config.out {
        return vec![folder.join(out)];
    }
    let below = fs::read_dir(folder).into_iter().flatten().flatten();
    below
        .filter(|entry| (entry.file_name().to_string_lossy()).starts_with("terraform-provider-"))
        .map(|entry| entry.path())
        .collect()
}
