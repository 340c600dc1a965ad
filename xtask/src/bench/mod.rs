//! The figures of `docs/performance.md`. Each ratio has both of its sides measured in this run.

mod api;
mod building;
mod exporting;
mod generating;
pub mod measure;
mod objects;
mod probing;
mod running;
mod server;
mod table;
mod trying;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xtask::tools::TERRAFORM;
use xtask::{cargo, root, run};

type Part = fn(&Bench) -> Result<()>;

const PARTS: [(&str, Part); 8] = [
    ("trying", trying::run),
    ("generating", generating::run),
    ("running", running::against_peer),
    ("objects", objects::run),
    ("lists", running::long_lists),
    ("probing", probing::run),
    ("exporting", exporting::run),
    ("building", building::run),
];

/// Each argument is a part to run, a large document to measure with, or `--program=FILE` for a
/// tfsmith to measure in place of a new release build.
pub fn run_parts(arguments: &[&str]) -> Result<()> {
    let (mut parts, mut documents, mut program) = (Vec::new(), Vec::new(), None);
    for argument in arguments {
        if let Some(part) = PARTS.iter().find(|(name, _)| name == argument) {
            parts.push(*part);
        } else if let Some(path) = argument.strip_prefix("--program=") {
            program = Some(fs::canonicalize(path).with_context(|| format!("no file {path}"))?);
        } else {
            documents.push(fs::canonicalize(argument).with_context(|| {
                let names = PARTS.map(|(name, _)| name).join(", ");
                format!("{argument} is neither a document nor one of {names}")
            })?);
        }
    }
    if program.is_none() {
        run(&mut cargo(
            "",
            &["build", "--quiet", "--release", "--locked"],
        ))?;
    }
    let bench = Bench {
        tfsmith: program.unwrap_or_else(|| xtask::target().join("release/tfsmith")),
        scratch: tempfile::tempdir()?,
        documents,
    };
    if parts.is_empty() {
        parts = PARTS.to_vec();
    }
    for (name, part) in parts {
        println!("\n## {name}");
        part(&bench)?;
    }
    Ok(())
}

struct Bench {
    tfsmith: PathBuf,
    scratch: tempfile::TempDir,
    documents: Vec<PathBuf>,
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A command of tfsmith for `measure`, with Terraform and no compiler on its `PATH`.
    fn command(&self, folder: &Path, arguments: &[&str]) -> Result<Command> {
        let mut command = measure::measured(&self.tfsmith, folder)?;
        command.args(arguments).env_remove("CARGO");
        command.env("PATH", TERRAFORM.get()?.with_file_name(""));
        command.env("CHECKPOINT_DISABLE", "1");
        command.env("TF_CLI_CONFIG_FILE", self.path("none.tfrc"));
        Ok(command)
    }

    /// Makes a folder of this name with a `tfsmith.yaml` for the provider `bench`.
    fn configure(&self, folder: &str, document: &Path) -> Result<PathBuf> {
        let folder = self.path(folder);
        fs::create_dir_all(&folder)?;
        let config = serde_json::json!({ "name": "bench", "address": "example.com/bench/bench", "spec": document, "out": "crate" });
        fs::write(folder.join("tfsmith.yaml"), config.to_string())?;
        Ok(folder)
    }

    /// Generates the provider `bench` in a folder of this name, and gives the crate's folder.
    fn generate(&self, folder: &str, document: &Path) -> Result<PathBuf> {
        let folder = self.configure(folder, document)?;
        measure::once(&mut self.command(&folder, &["gen"])?)?;
        Ok(folder.join("crate"))
    }

    fn generate_text(&self, folder: &str, document: &str) -> Result<PathBuf> {
        let path = self.path(&format!("{folder}.json"));
        fs::write(&path, document)?;
        self.generate(folder, &path)
    }

    /// Adds these keys to the configuration of a crate, and has it share the workspace's runtime,
    /// so that crates which are compiled one after another compile the runtime once.
    fn prepare_to_build(&self, folder: &Path, keys: serde_json::Value) -> Result<()> {
        let project = folder.with_file_name("");
        let path = project.join("tfsmith.yaml");
        let mut config: serde_json::Value = fs::read_to_string(&path)?.parse()?;
        config["runtime"] = serde_json::json!({ "path": root().join("runtime") });
        for (key, value) in keys.as_object().into_iter().flatten() {
            config[key] = value.clone();
        }
        fs::write(path, config.to_string())?;
        measure::once(&mut self.command(&project, &["gen"])?).map(drop)
    }

    /// The program through which tfsmith serves a crate's provider.
    fn serve(&self, folder: &Path) -> Result<PathBuf> {
        measure::once(&mut self.command(folder, &["dev", "--no-gen"])?)?;
        Ok(folder.join("target/tfsmith/terraform-provider-bench"))
    }
}
