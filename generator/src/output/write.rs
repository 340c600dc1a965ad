//! Puts files on disk: only what changed, and never over something that tfsmith did not write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{fs, io};

use crate::base::problem::{Problem, Problems, Result};
use crate::output::docs::{FROM_PROVIDER, Texts};
use crate::output::emit::{Files, Owner, manifest};
use crate::output::parallel;

pub use crate::spec::LEDGER;
/// The ledgers of the runs that have begun to write and not finished. While it exists, a file may
/// be as any of them has it.
const JOURNAL: &str = ".tfsmith.unfinished";
const LEDGER_HEAD: &str = "# The files that tfsmith rewrites, so that it notices edits and removes what it no longer makes.\n";

/// What has to change on disk. Nothing is touched until [`Self::apply`].
#[derive(Default)]
pub struct Changes {
    pub writes: Vec<(PathBuf, Vec<u8>)>,
    pub removals: Vec<PathBuf>,
    /// Files in the way, which stop a run but not a check.
    pub conflicts: Vec<Problem>,
    /// The paths whose contents, or whose absence, these changes depend on.
    pub examined: Vec<PathBuf>,
    folder: PathBuf,
    /// What a run that was killed had staged.
    leftovers: Vec<PathBuf>,
    /// For a crate, the journal to keep while writing.
    journal: Option<String>,
}

impl Changes {
    pub fn within(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            ..Self::default()
        }
    }

    /// `input` is the file that generation started from, which the user is free to have edited.
    pub fn for_crate(folder: &Path, files: Files, input: Option<&Path>) -> Result<Self> {
        let mut changes = Self::within(folder);
        let earlier = ledgers(folder)?;
        let mut recorded = digests(&earlier);
        let is_ours = !recorded.is_empty();
        let mut ledger = LEDGER_HEAD.to_owned();
        changes.examined = vec![folder.join(LEDGER), folder.join(JOURNAL)];
        for (name, file) in files {
            changes.examined.push(folder.join(&name));
            let path = match file.owner {
                Owner::Both => through_link(folder.join(&name)),
                _ => folder.join(&name),
            };
            changes.note_leftover(&path);
            let (existing, known) = (read(&path)?, recorded.remove(&*name));
            if file.owner == Owner::Tfsmith {
                ledger.push_str(&format!("{}  {name}\n", digest(&file.content)));
            }
            let content = match (file.owner, &existing) {
                (_, None) => file.content,
                (Owner::User, Some(_)) => continue,
                (Owner::Both, Some(existing)) => {
                    if !is_ours && !manifest::uses_runtime(existing) {
                        changes.conflicts.push(Problem::new(
                            path.display(),
                            "belongs to a crate that tfsmith did not generate",
                            "choose another folder with --out",
                        ));
                    }
                    manifest::merge(existing, &file.content).map_err(|error| {
                        Problem::new(
                            path.display(),
                            error,
                            "correct it, or delete it to get a new one",
                        )
                    })?
                }
                (Owner::Tfsmith, Some(existing)) => {
                    let is_input = input
                        .is_some_and(|input| input.canonicalize().ok() == path.canonicalize().ok());
                    if !is_same(existing, &file.content)
                        && !known
                            .as_ref()
                            .is_some_and(|known| known.contains(&*digest(existing)))
                        && !is_input
                    {
                        changes.conflicts.push(in_the_way(&path, known.is_some()));
                    }
                    file.content
                }
            };
            changes.write_if_changed(path, existing, content);
        }
        // The ledger is committed, so it is no more to be trusted than any other input.
        let is_inside = |name: &str| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        for (name, known) in recorded.into_iter().filter(|(name, _)| is_inside(name)) {
            let path = folder.join(name);
            changes.note_leftover(&path);
            let Some(existing) = read(&path)? else {
                continue;
            };
            if !known.contains(&*digest(&existing)) {
                if may_be_taken_over(name, &existing) {
                    continue;
                }
                changes.conflicts.push(in_the_way(&path, true));
            }
            changes.removals.push(path);
        }
        changes.journal = Some(format!("{earlier}\n{ledger}"));
        let path = folder.join(LEDGER);
        let existing = read(&path)?;
        changes.note_leftover(&path);
        changes.write_if_changed(path, existing, ledger);
        Ok(changes)
    }

    /// Adds a file that is wholly tfsmith's. A link stays, and what it leads to changes.
    pub fn add(&mut self, path: PathBuf, content: String) -> Result<()> {
        self.examined.push(path.clone());
        let path = through_link(path);
        self.note_leftover(&path);
        let existing = read(&path)?;
        self.write_if_changed(path, existing, content);
        Ok(())
    }

    pub fn add_bytes(&mut self, path: PathBuf, content: Vec<u8>) {
        if fs::read(&path).ok().as_ref() != Some(&content) {
            self.writes.push((path, content));
        }
    }

    fn note_leftover(&mut self, path: &Path) {
        self.leftovers
            .extend(Some(staging(path)).filter(|staged| staged.is_file()));
    }

    fn write_if_changed(&mut self, path: PathBuf, existing: Option<String>, content: String) {
        if !existing.is_some_and(|existing| is_same(&existing, &content)) {
            self.writes.push((path, content.into()));
        }
    }

    /// All files are written beside their places first, so that a full disk or Ctrl-C changes none
    /// of them. After a kill, the journal lets the next run tell tfsmith's files from edited ones.
    pub fn apply(&self) -> Result<()> {
        Problems::check(self.conflicts.clone())?;
        let signals = HeldSignals::new();
        let journal = self.folder.join(JOURNAL);
        let was_unfinished = journal.exists();
        let is_idle = self.writes.is_empty() && self.removals.is_empty();
        if let Some(text) = self.journal.as_ref().filter(|_| !is_idle) {
            stage(&journal, text.as_bytes()).and_then(|()| place(&journal))?;
        }
        self.leftovers
            .iter()
            .for_each(|path| _ = fs::remove_file(path));
        let discard = |_: &Problem| {
            for (path, _) in &self.writes {
                _ = fs::remove_file(staging(path));
            }
        };
        let staged = parallel::map(&self.writes, |(path, content)| {
            signals.check()?;
            stage(path, content)
        });
        let staged: Result<(), Problem> = staged.into_iter().collect();
        if staged.is_err() && !was_unfinished {
            _ = fs::remove_file(&journal);
        }
        staged
            .and_then(|()| self.writes.iter().try_for_each(|(path, _)| place(path)))
            .inspect_err(discard)?;
        self.remove()?;
        if self.journal.is_some() {
            _ = fs::remove_file(staging(&journal));
            _ = fs::remove_file(journal);
        }
        Ok(())
    }

    fn remove(&self) -> Result<()> {
        for path in &self.removals {
            fs::remove_file(path).map_err(|error| Problem::io(path, "be removed", &error))?;
            // This fails at the first folder that still holds something.
            _ = path
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.folder)
                .try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

static IS_WRITING: AtomicBool = AtomicBool::new(false);
static WAS_SIGNALLED: AtomicBool = AtomicBool::new(false);

/// While it lives, Ctrl-C and SIGTERM wait for a point at which the files are whole.
struct HeldSignals;

impl HeldSignals {
    fn new() -> Self {
        IS_WRITING.store(true, SeqCst);
        _ = ctrlc::set_handler(|| match IS_WRITING.load(SeqCst) {
            true => WAS_SIGNALLED.store(true, SeqCst),
            false => std::process::exit(130),
        });
        Self
    }

    fn check(&self) -> Result<(), Problem> {
        match WAS_SIGNALLED.load(SeqCst) {
            true => Err(Problem::new(
                "tfsmith",
                "was interrupted, and changed no file",
                "run it again",
            )),
            false => Ok(()),
        }
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        IS_WRITING.store(false, SeqCst);
    }
}

fn stage(path: &Path, content: &[u8]) -> Result<(), Problem> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(staging(path), content)?;
        fs::metadata(path).map_or(Ok(()), |old| {
            fs::set_permissions(staging(path), old.permissions())
        })
    };
    write().map_err(|error| Problem::io(path, "be written", &error))
}

fn place(path: &Path) -> Result<(), Problem> {
    fs::rename(staging(path), path).map_err(|error| Problem::io(path, "be replaced", &error))
}

/// The ledger, with those of any runs that did not finish.
fn ledgers(folder: &Path) -> Result<String> {
    let ledger = folder.join(LEDGER);
    let mut texts = Vec::new();
    for path in [staging(&ledger), folder.join(JOURNAL), ledger] {
        texts.extend(read(&path)?);
    }
    Ok(texts.join("\n"))
}

fn digests(ledgers: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut digests = BTreeMap::<_, BTreeSet<_>>::new();
    for (digest, path) in ledgers.lines().filter_map(|line| line.split_once("  ")) {
        digests.entry(path).or_default().insert(digest);
    }
    digests
}

/// Whether tfsmith has written a crate to this folder.
pub fn has_written(folder: &Path) -> bool {
    folder.join(LEDGER).exists()
}

/// Whether the ledger of a folder above lists this file.
pub fn is_generated(path: &Path) -> bool {
    path.ancestors()
        .filter(|folder| has_written(folder))
        .any(|folder| {
            let ledgers = ledgers(folder).unwrap_or_default();
            digests(&ledgers)
                .keys()
                .any(|name| folder.join(name) == path)
        })
}

/// The one spelling of a path, which need not exist: absolute, with links and `..` followed.
pub fn resolved(path: &Path) -> PathBuf {
    fn follow(path: &Path, links_left: u8) -> PathBuf {
        if let Ok(real) = path.canonicalize() {
            return real;
        }
        let parent = path.parent().map(|parent| follow(parent, links_left));
        let mut own = parent.unwrap_or_default();
        match path.components().next_back() {
            Some(Component::ParentDir) => _ = own.pop(),
            last => own.extend(last),
        }
        match fs::read_link(&own) {
            Ok(target) if links_left > 0 => follow(&own.with_file_name(target), links_left - 1),
            _ => own,
        }
    }
    follow(&std::path::absolute(path).unwrap_or(path.to_owned()), 8)
}

fn through_link(path: PathBuf) -> PathBuf {
    if path.is_symlink() {
        resolved(&path)
    } else {
        path
    }
}

fn may_be_taken_over(name: &str, content: &str) -> bool {
    name.starts_with("examples/")
        || name.starts_with(".github/")
        || name.starts_with("docs/") && content.contains(FROM_PROVIDER)
}

/// The examples that the user has edited, and the pages that `tfsmith docs` wrote.
pub fn taken_over(folder: &Path) -> Result<Texts> {
    let ledger = ledgers(folder)?;
    let (recorded, mut texts) = (digests(&ledger), texts_under(folder, "examples")?);
    texts.append(&mut texts_under(folder, "docs")?);
    texts.retain(|name, text| {
        may_be_taken_over(name, text)
            && !recorded
                .get(&**name)
                .is_some_and(|known| known.contains(&*digest(text)))
    });
    Ok(texts)
}

/// The pages and configurations below a folder of the crate, by their paths in the crate.
pub fn texts_under(folder: &Path, inner: &str) -> Result<Texts> {
    files_under(folder, inner, &[".md", ".tf", ".hcl"])
}

fn files_under(folder: &Path, inner: &str, endings: &[&str]) -> Result<Texts> {
    let mut texts = Texts::new();
    for entry in fs::read_dir(folder.join(inner))
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = format!("{inner}/{}", entry.file_name().display());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !name.contains("/.") {
            texts.append(&mut files_under(folder, &name, endings)?);
        } else if endings.iter().any(|ending| name.ends_with(ending)) {
            texts.extend(read(&entry.path())?.map(|text| (name, text.replace("\r\n", "\n"))));
        }
    }
    Ok(texts)
}

/// The Rust files of a crate that the user has added, edited or removed.
pub fn own_code(folder: &Path) -> Result<Vec<String>> {
    let ledger = ledgers(folder)?;
    let recorded = digests(&ledger);
    let mut code = files_under(folder, "src", &[".rs"])?;
    code.append(&mut files_under(folder, "runtime/src", &[".rs"])?);
    code.extend(read(&folder.join("build.rs"))?.map(|text| ("build.rs".to_owned(), text)));
    let is_own = |name: &str, text: &str| {
        !recorded
            .get(name)
            .is_some_and(|known| known.contains(&*digest(text)))
    };
    let changed = code.iter().filter(|(name, text)| is_own(name, text));
    let removed = (recorded.keys().copied())
        .filter(|name| name.starts_with("src/") && !code.contains_key(*name));
    Ok(changed
        .map(|(name, _)| &**name)
        .chain(removed)
        .map(str::to_owned)
        .collect())
}

/// As [`file`], but one that has this content already is not touched.
pub fn if_changed(path: &Path, content: &str) -> Result<()> {
    match fs::read(path) {
        Ok(old) if old == content.as_bytes() => Ok(()),
        _ => file(path, content),
    }
}

/// Writes one file that the user named.
pub fn file(path: &Path, content: &str) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    Ok(folder
        .and_then(|()| fs::write(path, content))
        .map_err(|error| Problem::io(path, "be written", &error))?)
}

fn in_the_way(path: &Path, was_generated: bool) -> Problem {
    match was_generated {
        true => Problem::new(
            path.display(),
            "was edited since tfsmith wrote it",
            "move the change to tfsmith.yaml or a hook, then delete the file and run again",
        ),
        false => Problem::new(
            path.display(),
            "is in the way, and tfsmith did not write it",
            "move or delete it, or choose another folder with --out",
        ),
    }
}

fn staging(path: &Path) -> PathBuf {
    path.with_file_name(format!(
        ".{}.new",
        path.file_name().unwrap_or_default().display()
    ))
}

pub(super) fn read(path: &Path) -> Result<Option<String>, Problem> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Problem::io(path, "be read", &error)),
    }
}

/// Git may check files out with other line endings, which is no edit.
fn content_bytes(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| *byte != b'\r')
}

fn is_same(a: &str, b: &str) -> bool {
    a == b || content_bytes(a).eq(content_bytes(b))
}

/// FNV-1a. It guards against accidents, not attacks.
pub(super) fn digest(text: &str) -> String {
    let hash = content_bytes(text).fold(0xcbf2_9ce4_8422_2325_u64, |state, byte| {
        (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}
