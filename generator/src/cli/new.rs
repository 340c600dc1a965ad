use std::path::PathBuf;
use std::process::ExitCode;

use super::{print, shell_word};
use crate::base::names;
use crate::base::problem::{Problem, Result};
use crate::output::emit;
use crate::output::workflows::{self, Layout};
use crate::output::write::Changes;
use crate::project::Choice;
use crate::spec;
use crate::spec::Workflows;

#[derive(clap::Args)]
#[command(
    after_help = "If you run this command again for the same folder, it upgrades the runtime there and leaves your files alone.\n\nExample:\n  tfsmith new acme"
)]
pub struct New {
    /// The provider's name
    name: String,
    /// The crate's folder [default: terraform-provider-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result<ExitCode> {
        if let Some(fault) = names::provider_name_fault(&self.name) {
            return Err(Problem::new(
                "the command line",
                fault,
                "try a short name, such as `acme`",
            )
            .into());
        }
        let out = self
            .out
            .unwrap_or_else(|| format!("terraform-provider-{}", self.name).into());
        if out.join(spec::FILE_NAME).exists() {
            return Err(Problem::new(
                out.display(),
                "holds a generated provider",
                "to add hand-written resources to it, run `tfsmith hook provider`",
            )
            .into());
        }
        let existing = Choice {
            folder: Some(out.clone()),
        }
        .open()
        .ok();
        if let Some(other) = existing.filter(|project| project.name != self.name) {
            return Err(Problem::new(
                out.display(),
                format!("holds the provider `{}`", other.name),
                "give that name to upgrade its runtime, or choose another folder with --out",
            )
            .into());
        }
        let mut files = emit::scaffold(&self.name)?;
        let is_upgrade = out.join("Cargo.toml").exists();
        // The examples that the user has deleted are to stay so.
        files.retain(|path, _| !is_upgrade || path.starts_with("runtime/") || path == "Cargo.toml");
        let mut changes = Changes::for_crate(&out, files, None)?;
        let created = workflows::add(
            &mut changes,
            &out,
            &Layout::ByHand,
            Some(&Workflows::default()),
        )?;
        changes
            .writes
            .retain(|(path, _)| !is_upgrade || !created.contains(path));
        changes.apply()?;
        let folder = shell_word(&out.to_string_lossy());
        print(&match is_upgrade {
            true => format!("The runtime in {folder} is up to date.\n"),
            false => format!(
                "Created {folder}, with a resource, a data source and a function. Next:\n  cd {folder}\n  cargo test\n"
            ),
        })
    }
}
