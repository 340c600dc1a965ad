//! Lets commands follow `tfsmith gen DOCUMENT` in a folder that has no `tfsmith.yaml`.

use std::path::{Path, PathBuf};

use super::init::write_config;
use crate::base::problem::Result;
use crate::facts::config::{ConfigFile, FILE_NAME};
use crate::pipeline::Input;
use crate::tools::origin;

fn last_run() -> Option<(Input, PathBuf)> {
    (!Path::new(FILE_NAME).exists()).then(origin::last_run_here)?
}

/// If nothing names a document, completes `input` from the last `gen`, and returns that run's crate.
pub fn complete(input: &mut Input) -> Option<PathBuf> {
    if input.spec.is_some() || input.config.is_some() {
        return None;
    }
    let (last, out) = last_run()?;
    eprintln!(
        "There is no {FILE_NAME}, so this uses the arguments of the `tfsmith gen` that wrote {}.",
        out.display()
    );
    (input.spec, input.config) = (last.spec, last.config);
    input.name = input.name.take().or(last.name);
    input.overlay.splice(..0, last.overlay);
    input.allow_remote_refs |= last.allow_remote_refs;
    Some(out)
}

/// For a command that needs `tfsmith.yaml`: writes the file from the last `gen`, if it is missing.
pub fn ensure_config() -> Result<()> {
    // The new file would hide a configuration that was named with --config.
    let Some((last, out)) = last_run().filter(|(last, _)| last.config.is_none()) else {
        return Ok(());
    };
    write_config(last, &ConfigFile::default(), Some(out))?;
    eprintln!(
        "This command needs {FILE_NAME}, so tfsmith wrote one with the arguments of the last `tfsmith gen`."
    );
    Ok(())
}
