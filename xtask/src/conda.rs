//! Programs from conda-forge, installed under `.tools/`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

/// The folder of the programs in `packages`, which are installed on first use.
pub fn programs(packages: &[&str]) -> Result<PathBuf> {
    programs_under(&crate::root().join(".tools"), packages)
}

pub fn programs_under(tools: &Path, packages: &[&str]) -> Result<PathBuf> {
    let name = packages
        .first()
        .context("no package is named")?
        .replace('=', "-");
    let (prefix, done) = (tools.join(&name), tools.join(&name).join("installed"));
    fs::create_dir_all(tools)?;
    let lock = File::create(tools.join(format!("{name}.lock")))?;
    lock.lock()?;
    let list = packages.join(" ");
    if fs::read_to_string(&done).ok().as_ref() != Some(&list) {
        eprintln!("Installing {list} in {}", prefix.display());
        create("micromamba", &prefix, packages)
            .or_else(|first| create("conda", &prefix, packages).map_err(|_| first))
            .with_context(|| format!("cannot get {list} from conda-forge; install micromamba or conda, and run this again"))?;
        fs::write(done, list)?;
    }
    Ok(prefix.join("bin"))
}

pub(crate) fn create(installer: &str, prefix: &Path, packages: &[&str]) -> Result<()> {
    _ = fs::remove_dir_all(prefix);
    let mut command = Command::new(installer);
    command.args("create --yes --quiet --override-channels --channel conda-forge".split(' '));
    crate::run(
        command
            .arg("--prefix")
            .arg(prefix)
            .args(packages)
            .stdout(Stdio::null()),
    )
}
