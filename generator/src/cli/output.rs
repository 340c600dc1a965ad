//! Keeps a flag such as `--report` from overwriting what the project is made of.

use std::path::{Path, PathBuf};

use crate::base::problem::Problem;
use crate::facts::config;
use crate::history;
use crate::openapi::load::{Location, Text};
use crate::output::write;
use crate::tools::release::lock_file;

/// A file of one of these names would be read as that, whether or not it exists yet.
const NAMES: [&str; 8] = [
    config::FILE_NAME,
    config::SCHEMA_FILE_NAME,
    history::FILE_NAME,
    crate::facts::observed::FILE_NAME,
    write::LEDGER,
    lock_file::FILE_NAME,
    "Cargo.toml",
    "Cargo.lock",
];
const ENDINGS: [&str; 10] = [
    ".rs",
    ".tf",
    ".tf.json",
    ".tofu",
    ".hcl",
    ".tfvars",
    ".tfvars.json",
    ".tfstate",
    ".gitignore",
    "README.md",
];

/// `in_use` has the files that this run reads, and those that it writes for another purpose.
pub fn check(flag: &str, path: &Path, in_use: &[PathBuf]) -> Result<(), Problem> {
    let target = write::resolved(path);
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let is_source = ENDINGS.iter().any(|ending| name.ends_with(ending));
    let is_used = |other: &PathBuf| {
        write::resolved(other).starts_with(&target) || is_hard_link(other, &target)
    };
    let fault = if target.is_dir() {
        "a folder"
    } else if in_use.iter().any(is_used) {
        "a file that this command reads or writes already"
    } else if NAMES.contains(&&*name) || is_source && target.is_file() {
        "a file of the project"
    } else if write::is_generated(&target) {
        "a file of a generated crate"
    } else if is_document(&target) {
        "an OpenAPI document or overlay"
    } else {
        return Ok(());
    };
    Err(Problem::new(
        flag,
        format!("would overwrite {}, which is {fault}", path.display()),
        "name another file",
    ))
}

/// It may have come through standard input, or be another version's.
fn is_document(path: &Path) -> bool {
    let read = || Text::read(&Location::File(path.to_owned())).ok();
    let text = path.is_file().then(read).flatten();
    let tree = text.and_then(|text| text.parse(&mut Vec::new()).ok());
    tree.is_some_and(|tree| {
        ["openapi", "swagger", "overlay"]
            .iter()
            .any(|key| tree.get(key).is_some())
    })
}

#[cfg(unix)]
fn is_hard_link(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| {
        let file = path.metadata().ok().filter(|found| found.is_file())?;
        Some((file.dev(), file.ino()))
    };
    identity(b).is_some_and(|found| identity(a) == Some(found))
}

#[cfg(not(unix))]
fn is_hard_link(_: &Path, _: &Path) -> bool {
    false
}
