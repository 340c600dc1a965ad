//! Where a provider's history is kept. It lies beside `tfsmith.yaml` or in the crate, and a run
//! never takes the place of another provider's.

use std::path::{Path, PathBuf};

use super::lock::{FILE_NAME, Lock};
use super::migration;
use crate::base::problem::{Problem, Result};
use crate::openapi::load::{Location, Text};
use crate::spec;

#[derive(Default)]
pub struct Place {
    /// The lock to write.
    pub path: PathBuf,
    /// The lock in the crate, which that one takes over from.
    pub superseded: Option<PathBuf>,
    /// Why the crate and the lock must not be written.
    pub taken: Option<Problem>,
}

/// What `provider` has published, and where to record it next. `beside` is the configuration's folder.
pub fn find(beside: Option<&Path>, out: &Path, provider: &str) -> Result<(Lock, Place)> {
    let is_own = |lock: &Lock| lock.provider == provider;
    let mut place = Place {
        path: out.join(FILE_NAME),
        ..Place::default()
    };
    let outer = beside.map(Lock::read).transpose()?.flatten();
    // With no lock left in the crate, its code specification still has every name and upgrade.
    let (locked, generated) = match outer.as_ref().is_some_and(is_own) {
        true => (None, None),
        false => (Lock::read(out)?, last_generated(out)),
    };
    if let Some(folder) = beside.filter(|_| outer.as_ref().is_none_or(is_own)) {
        let inner = std::mem::replace(&mut place.path, folder.join(FILE_NAME));
        place.superseded = locked.is_some().then_some(inner);
    }

    let owners = [
        (FILE_NAME, locked.as_ref().map(|lock| lock.provider.clone())),
        (spec::FILE_NAME, provider_of_crate(out)),
    ];
    let (files, others): (Vec<_>, Vec<_>) = owners
        .into_iter()
        .filter_map(|(file, owner)| Some((file, owner.filter(|owner| owner != provider)?)))
        .unzip();
    place.taken = others.first().map(|other| {
        Problem::new(
            out.display(),
            format!("holds the provider `{other}`, and this run is for `{provider}`"),
            format!(
                "choose another folder with --out; or, to abandon `{other}` and its users' state, delete {} in this folder",
                files.join(" and ")
            ),
        )
    });
    let mut published = [outer, locked, generated]
        .into_iter()
        .flatten()
        .find(is_own);
    if let Some(lock) = published.as_mut().filter(|lock| lock.version < 3)
        && let Some(generated) = last_generated(out).filter(is_own)
    {
        migration::complete(lock, &generated);
    }
    Ok((published.unwrap_or_default(), place))
}

/// The generated crates in `folder` or directly below it, each with what it has published.
pub fn crates_in(folder: &Path) -> Vec<(PathBuf, Lock)> {
    let below = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<_> = below.map(|entry| entry.path()).collect();
    folders.sort();
    folders.insert(0, folder.to_owned());
    folders
        .into_iter()
        .filter_map(|folder| last_generated(&folder).map(|lock| (folder, lock)))
        .collect()
}

fn code_specification(out: &Path) -> Option<Text> {
    let path = Location::File(out.join(spec::FILE_NAME));
    out.join(spec::LEDGER)
        .exists()
        .then(|| Text::read(&path).ok())?
}

/// A file that cannot be read was edited, which writing the crate reports.
fn last_generated(out: &Path) -> Option<Lock> {
    let text = code_specification(out)?;
    let spec = spec::read(&text, &text.parse(&mut Vec::new()).ok()?).ok()?;
    Some(Lock::of(&spec))
}

/// Every run asks this, so the rest of a large file is skipped and not built.
fn provider_of_crate(out: &Path) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Head {
        provider: Named,
    }
    #[derive(serde::Deserialize)]
    struct Named {
        name: String,
    }
    let head: Head = serde_json::from_str(&code_specification(out)?.content).ok()?;
    Some(head.provider.name)
}
