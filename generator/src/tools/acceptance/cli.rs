//! Runs Terraform or OpenTofu, and reads what it says.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;

use crate::base::problem::Problem;

pub struct Cli {
    program: PathBuf,
    pub environment: Vec<(String, String)>,
    /// The text of the files that every module is to have.
    pub(super) files: Vec<String>,
}

/// An error or a warning.
pub struct Diagnostic {
    pub is_error: bool,
    pub summary: String,
    pub text: String,
    /// The resource's type, if it is about one.
    pub subject: Option<String>,
}

impl Cli {
    pub fn find(named: Option<PathBuf>, files: &[PathBuf]) -> Result<Self, Problem> {
        let files = files
            .iter()
            .map(|path| {
                std::fs::read_to_string(path).map_err(|error| Problem::io(path, "be read", &error))
            })
            .collect::<Result<_, _>>()?;
        let runs = |program: &PathBuf| {
            Command::new(program)
                .arg("-help")
                .env("CHECKPOINT_DISABLE", "1")
                .output()
                .is_ok()
        };
        let program = named
            .map_or_else(
                || vec!["terraform".into(), "tofu".into()],
                |program| vec![program],
            )
            .into_iter()
            .find(runs);
        let program = program.ok_or_else(|| {
            Problem::new(
                "--cli",
                "Terraform or OpenTofu cannot be run",
                "put one on PATH, or name it with --cli",
            )
        })?;
        // Commands run in another folder.
        let program = if program.components().count() > 1 {
            std::path::absolute(&program).unwrap_or(program)
        } else {
            program
        };
        Ok(Self {
            program,
            environment: Vec::new(),
            files,
        })
    }

    fn output(&self, folder: &Path, arguments: &[&str]) -> std::io::Result<std::process::Output> {
        let mut command = Command::new(&self.program);
        command
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::null())
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_INPUT", "0");
        command
            .env_remove("TF_CLI_ARGS")
            .env_remove("TF_WORKSPACE")
            .env_remove("TF_DATA_DIR")
            .envs(self.environment.iter().cloned())
            .output()
    }

    /// Runs a command that takes `-json`. A failure gives at least one error.
    pub fn run(&self, folder: &Path, arguments: &[&str]) -> Vec<Diagnostic> {
        let general = |text: String| Diagnostic {
            is_error: true,
            summary: text.clone(),
            text,
            subject: None,
        };
        let output = match self.output(folder, &[arguments, &["-json"]].concat()) {
            Ok(output) => output,
            Err(error) => return vec![general(error.to_string())],
        };
        let messages = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Json>()
            .map_while(Result::ok);
        let all = messages.flat_map(|mut message| match message["diagnostics"].take() {
            Json::Array(all) => all,
            _ => Vec::from_iter(message.get("diagnostic").cloned()),
        });
        let mut found: Vec<_> = all
            .map(|value| {
                let [summary, detail] =
                    ["summary", "detail"].map(|key| value[key].as_str().unwrap_or_default());
                // Each resource's files are named after its type.
                let place = value["range"]["filename"]
                    .as_str()
                    .filter(|name| name.contains('.') && !name.starts_with("tfsmith"))
                    .or(value["address"].as_str());
                Diagnostic {
                    is_error: value["severity"] == "error",
                    summary: summary.to_owned(),
                    text: format!("{summary}\n{detail}").trim().to_owned(),
                    subject: place
                        .and_then(|place| place.split('.').next())
                        .map(str::to_owned),
                }
            })
            .collect();
        if !output.status.success() && !found.iter().any(|diagnostic| diagnostic.is_error) {
            found.push(general(format!(
                "{} failed: {}",
                arguments[0],
                String::from_utf8_lossy(&output.stderr).trim()
            )));
        }
        found
    }

    /// The saved plan, in the CLI's JSON form.
    pub fn show(&self, folder: &Path, plan: &str) -> Json {
        self.output(folder, &["show", "-json", plan])
            .ok()
            .and_then(|output| serde_json::from_slice(&output.stdout).ok())
            .unwrap_or_default()
    }
}
