//! What `dev` and `test` share: an up-to-date provider, served or built, for Terraform to start.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::shell_word;
use crate::base::problem::{Problem, Result, printable};
use crate::project::{Choice, Project};
use crate::tools::origin::{self, Freshness};
use crate::tools::serve;

#[derive(clap::Args)]
pub struct Launch {
    #[command(flatten)]
    pub project: Choice,
    /// Build the crate with cargo, even if tfsmith could run the provider without compiling it
    #[arg(long)]
    build: bool,
    /// Do not run `gen` first, even if the document or the configuration has changed
    #[arg(long)]
    no_gen: bool,
}

impl Launch {
    /// Opens the crate, after `gen` if it needs that. `config` stands in for `tfsmith.yaml`.
    pub fn open(&self, config: Option<&Path>) -> Result<Project> {
        let project = self.project.open_with(config)?;
        if self.no_gen || project.spec.is_none() {
            return Ok(project);
        }
        match origin::freshness(&project, config) {
            Freshness::Current => Ok(project),
            Freshness::Unknown(reason) => {
                let message = format!("may be out of date: {reason}");
                let remedy = "run `tfsmith gen` on the document, or pass --no-gen";
                super::show_warnings(&[Problem::new(project.folder.display(), message, remedy)]);
                Ok(project)
            }
            Freshness::Stale(folder, arguments) => {
                regenerate(&project, &folder, &arguments)?;
                Choice {
                    folder: Some(project.folder),
                }
                .open()
            }
        }
    }

    /// Puts the provider alone in `folder`, and gives a CLI configuration that uses it.
    pub fn install(&self, project: &Project, folder: &Path, release: bool) -> Result<PathBuf> {
        let name = &project.name;
        let reason = match (self.build, release) {
            (_, true) => Some("--release is given".to_owned()),
            (true, _) => Some("--build is given".to_owned()),
            _ => serve::obstacle(project)?,
        };
        match reason {
            Some(reason) => {
                eprintln!(
                    "Building terraform-provider-{name}, because {}.",
                    printable(&reason)
                );
                project.link(&project.build(release)?, folder)?;
            }
            None => {
                eprintln!(
                    "Serving terraform-provider-{name} from its code specification, with no build."
                );
                serve::install(project, folder)?;
            }
        }
        project.override_with(folder)
    }
}

/// `gen` runs as a process of its own, since it has its own folder and takes over Ctrl-C.
fn regenerate(project: &Project, folder: &Path, arguments: &[OsString]) -> Result<()> {
    let output = std::env::current_exe()
        .and_then(|tfsmith| {
            let mut command = Command::new(tfsmith);
            command.arg("gen").args(arguments).current_dir(folder);
            command.stderr(Stdio::inherit()).output()
        })
        .map_err(|error| Problem::io(folder, "be used to run `tfsmith gen`", &error))?;
    if !output.status.success() {
        let words: Vec<_> = (arguments.iter())
            .map(|word| shell_word(&word.to_string_lossy()))
            .collect();
        let remedy = format!(
            "fix what `tfsmith gen {}` reports in {}, or pass --no-gen to use the crate as it is",
            words.join(" "),
            folder.display()
        );
        return Err(Problem::new(
            project.folder.display(),
            "could not be brought up to date",
            remedy,
        )
        .into());
    }
    // The rest is advice on what to run next.
    let said = String::from_utf8_lossy(&output.stdout);
    eprintln!(
        "{}",
        said.split("\nTo ").next().unwrap_or_default().trim_end()
    );
    Ok(())
}
