use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use serde_json::{Value as Json, json};

use super::{print, shell_word};
use crate::config::ConfigFile;
use crate::emit::templates;
use crate::load::{Location, Text};
use crate::problem::{Problem, Result};
use crate::{spec, write};

#[derive(clap::Args)]
#[command(
    after_help = "Your own CLI configuration is never changed.\n\nExamples:\n  eval \"$(tfsmith dev)\"            for the rest of this shell\n  tfsmith dev -- terraform apply   for one command"
)]
pub struct Dev {
    /// The generated crate [default: `out` in tfsmith.yaml, or the one in or below this folder]
    #[arg(long = "crate", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Build with optimisations
    #[arg(long)]
    release: bool,
    /// A command to run with the provider. Without one, the line that sets up a shell is printed
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Dev {
    pub fn run(self) -> Result<ExitCode> {
        let folder = self.folder.clone().map_or_else(find_crate, Ok)?;
        let text = Text::read(&Location::File(folder.join(spec::FILE_NAME)))
            .map_err(|_| no_crate(&folder))?;
        let spec::Provider { name, address, .. } =
            spec::read(&text, &text.parse(&mut Vec::new())?)?.provider;
        let binary = self.build(&folder, &name)?;

        // The second address serves a configuration that has no `required_providers`.
        let mut addresses = vec![
            hcl_string(&address),
            hcl_string(&format!("hashicorp/{name}")),
        ];
        addresses.dedup();
        let binaries = binary.parent().unwrap_or(&binary).to_string_lossy();
        let settings = binary.with_file_name(format!("{name}.tfrc"));
        write::file(
            &settings,
            &templates::render(
                "dev.tfrc",
                &json!({ "addresses": addresses, "folder": hcl_string(&binaries) }),
            )?,
        )?;

        let Some((program, arguments)) = self.command.split_first() else {
            eprintln!(
                "Built terraform-provider-{name}. It needs no `terraform init`; require it with:\n"
            );
            eprintln!(
                "  terraform {{\n    required_providers {{\n      {name} = {{ source = \"{address}\" }}\n    }}\n  }}\n"
            );
            let settings = settings.to_string_lossy();
            return print(&match cfg!(windows) {
                true => format!(
                    "$env:TF_CLI_CONFIG_FILE = '{}'\n",
                    settings.replace('\'', "''")
                ),
                false => format!("export TF_CLI_CONFIG_FILE={}\n", shell_word(&settings)),
            });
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

    fn build(&self, folder: &Path, name: &str) -> Result<PathBuf, Problem> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .args(["build", "--message-format=json-render-diagnostics"])
            .args(self.release.then_some("--release"));
        let output = cargo.current_dir(folder).stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| {
            Problem::new(
                "cargo",
                format!("cannot be run: {error}"),
                "install Rust, which building a provider needs",
            )
        })?;
        let messages = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Json>()
            .map_while(Result::ok);
        let mut built = messages
            .filter(|message| message["target"]["name"] == format!("terraform-provider-{name}"));
        let binary = built
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .filter(|_| output.status.success());
        binary.ok_or_else(|| {
            Problem::new(
                folder.display(),
                "did not build",
                "cargo's messages are above",
            )
        })
    }
}

/// Becomes the command where that is possible, so that Ctrl-C is its alone to handle.
fn hand_over(mut command: Command) -> std::io::Result<ExitCode> {
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    return Ok(ExitCode::from(command.status()?.code().unwrap_or(1) as u8));
}

fn find_crate() -> Result<PathBuf> {
    let file = ConfigFile::find(None, &mut Vec::new())?;
    if let Some(out) = &file.config.out {
        return Ok(out.into());
    }
    let is_crate = |folder: &PathBuf| {
        folder.join(spec::FILE_NAME).exists() && folder.join("Cargo.toml").exists()
    };
    let below = std::fs::read_dir(".")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    match &[PathBuf::from(".")]
        .into_iter()
        .chain(below)
        .filter(is_crate)
        .collect::<Vec<_>>()[..]
    {
        [only] => Ok(only.clone()),
        [] => Err(no_crate(Path::new(".")).into()),
        _ => Err(Problem::new(
            ".",
            "holds several generated crates",
            "choose one with --crate",
        )
        .into()),
    }
}

fn no_crate(folder: &Path) -> Problem {
    Problem::new(
        folder.display(),
        "holds no generated crate",
        "run `tfsmith gen` first, or name its folder with --crate",
    )
}

fn hcl_string(text: &str) -> String {
    json!(text).to_string()
}
