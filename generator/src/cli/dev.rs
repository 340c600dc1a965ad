use std::ffi::OsString;
use std::process::{Command, ExitCode};

use super::launch::Launch;
use super::{export, print};
use crate::base::problem::{Problem, Result};
use crate::project::{Project, WORK_FOLDER};

#[derive(clap::Args)]
#[command(
    after_help = "Your own CLI configuration is never changed.\n\nExamples:\n  eval \"$(tfsmith dev)\"            for the rest of this shell\n  tfsmith dev -- terraform apply   for one command"
)]
pub struct Dev {
    #[command(flatten)]
    launch: Launch,
    /// Build with optimisations
    #[arg(long)]
    release: bool,
    /// A command to run with the provider. Without one, tfsmith prints the line that sets up a shell
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Dev {
    pub fn run(self) -> Result<ExitCode> {
        let project = self.launch.open(None)?;
        let folder = std::path::absolute(project.folder.join(WORK_FOLDER))
            .map_err(|error| Problem::io(&project.folder, "be found", &error))?;
        let settings = self.launch.install(&project, &folder, self.release)?;
        let Project { name, address, .. } = project;
        let Some((program, arguments)) = self.command.split_first() else {
            eprintln!("The provider needs no `terraform init`. Require it with:\n");
            eprintln!(
                "  terraform {{\n    required_providers {{\n      {name} = {{ source = \"{address}\" }}\n    }}\n  }}\n"
            );
            return print(&export("TF_CLI_CONFIG_FILE", &settings.to_string_lossy()));
        };
        let mut command = Command::new(program);
        command.args(arguments).env("TF_CLI_CONFIG_FILE", &settings);
        hand_over(command).map_err(|error| {
            Problem::new(
                program.display(),
                format!("cannot be run: {error}"),
                "check that it is installed and on PATH",
            )
            .into()
        })
    }
}

/// Becomes the command where that is possible, so that Ctrl-C is its alone to handle.
fn hand_over(mut command: Command) -> std::io::Result<ExitCode> {
    #[cfg(unix)]
    if cfg!(unix) {
        return Err(std::os::unix::process::CommandExt::exec(&mut command));
    }
    // Ctrl-C reaches both, and the prompt must not come back while Terraform is saving state.
    _ = ctrlc::set_handler(|| {});
    let code = command.status()?.code();
    Ok(code
        .and_then(|code| u8::try_from(code).ok())
        .unwrap_or(1)
        .into())
}
