//! A provider straight from its code specification, with no compiler.
//!
//! Terraform looks for a program named `terraform-provider-NAME`. [`install`] gives tfsmith that
//! name, beside a note of where the specification is, and under it tfsmith is that provider.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use tfsmith_runtime::rest::RestProvider;

use crate::base::problem::{Problem, Result};
use crate::openapi::load::{Location, Text};
use crate::output::tables::Tables;
use crate::spec::{self, Spec};

const PREFIX: &str = "terraform-provider-";

#[derive(Serialize, Deserialize)]
struct Note {
    spec: PathBuf,
    /// The crate's.
    version: String,
}

/// The provider that the crate of `spec` would be if it had no hooks. A
/// [`tfsmith_runtime::session::Session`] drives it in this process.
pub fn provider(spec: &Spec, version: &str) -> RestProvider {
    RestProvider::new(Tables::of(spec).provider, version.to_owned().leak())
}

/// Makes `folder` hold the provider `name`, which reads `spec` at each start. Gives its path.
pub fn install(folder: &Path, name: &str, spec: &Path, version: &str) -> Result<PathBuf> {
    let program = folder.join(format!("{PREFIX}{name}{}", env::consts::EXE_SUFFIX));
    let failed = |error| Problem::io(&program, "be written", &error);
    let note = Note {
        spec: std::path::absolute(spec).map_err(failed)?,
        version: version.to_owned(),
    };
    crate::output::write::file(&note_of(&program, name), &spec::to_text(&note))?;
    link(&env::current_exe().map_err(failed)?, &program).map_err(failed)?;
    Ok(program)
}

/// Its name must not start as the program's does, or Terraform could take it for the program.
fn note_of(program: &Path, name: &str) -> PathBuf {
    program.with_file_name(format!("served-{name}.json"))
}

#[cfg(unix)]
fn link(own: &Path, program: &Path) -> io::Result<()> {
    if fs::read_link(program).is_ok_and(|target| target == own) {
        return Ok(());
    }
    _ = fs::remove_file(program);
    std::os::unix::fs::symlink(own, program)
}

/// Symbolic links need privileges there.
#[cfg(not(unix))]
fn link(own: &Path, program: &Path) -> io::Result<()> {
    fs::copy(own, program).map(drop)
}

/// The path and name under which this process was started, if they are a provider's.
pub fn started_as() -> Option<(PathBuf, String)> {
    let program = PathBuf::from(env::args_os().next()?);
    let name = program
        .file_stem()?
        .to_str()?
        .strip_prefix(PREFIX)?
        .to_owned();
    Some((program, name))
}

/// Serves the provider that [`install`] put at `program`, until Terraform is done with it.
pub fn run(program: &Path, name: &str) -> Result<ExitCode> {
    let again = "run `tfsmith dev` again";
    let note = Text::read(&Location::File(note_of(program, name)))?;
    let note: Note = serde_json::from_str(&note.content)
        .map_err(|error| Problem::new(&note.location, error, again))?;
    let spec = spec::load(&note.spec)?;
    if spec.has_hooks() {
        let fault = "now has hooks, which only a built provider runs";
        return Err(Problem::new(note.spec.display(), fault, again).into());
    }
    Ok(tfsmith_runtime::serve(provider(&spec, &note.version)))
}
