//! A Terraform root module whose providers come from the shared build folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

pub struct Module {
    cli: PathBuf,
    pub folder: PathBuf,
    pub environment: Vec<(String, String)>,
}

impl Module {
    /// Gives `folder` a CLI configuration of its own, which overrides the provider at `address`.
    pub fn new(cli: &Path, folder: &Path, address: &str) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let module = Self {
            cli: cli.to_owned(),
            folder: folder.to_owned(),
            environment: Vec::new(),
        };
        module.use_binaries_in(&crate::providers_target().join("debug"), address)?;
        Ok(module)
    }

    pub fn use_binaries_in(&self, binaries: &Path, address: &str) -> Result<()> {
        let overrides = format!(
            "  dev_overrides {{\n    {address:?} = {}\n  }}",
            serde_json::json!(binaries)
        );
        Ok(fs::write(
            self.folder.join("cli.tfrc"),
            format!("provider_installation {{\n{overrides}\n}}\n"),
        )?)
    }

    pub fn set(&mut self, variable: &str, value: &str) {
        self.environment
            .push((variable.to_owned(), value.to_owned()));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.cli);
        command.args(arguments).current_dir(&self.folder);
        command
            .env("TF_CLI_CONFIG_FILE", self.folder.join("cli.tfrc"))
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_INPUT", "0");
        command
            .env("TF_IN_AUTOMATION", "1")
            .envs(self.environment.iter().cloned());
        command
    }
}
