//! The figures of `docs/performance.md`. Each ratio has both of its sides measured in this run.

mod api;
mod building;
mod generating;
pub mod measure;
mod running;
mod trying;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::{cargo, root, run};

const PARTS: [&str; 5] = ["trying", "generating", "running", "lists", "building"];

/// Each argument is a part to run, or a large JSON document to generate from and to build.
pub fn run_parts(arguments: &[&str]) -> Result<()> {
    let (parts, documents): (Vec<&str>, Vec<&str>) = arguments
        .iter()
        .partition(|argument| PARTS.contains(argument));
    let documents = documents
        .into_iter()
        .map(std::fs::canonicalize)
        .collect::<Result<Vec<_>, _>>();
    ensure!(
        documents.is_ok(),
        "each argument must be a document, or one of {}",
        PARTS.join(", ")
    );
    run(&mut cargo(
        "",
        &["build", "--quiet", "--release", "--locked"],
    ))?;
    let bench = Bench {
        tfsmith: xtask::target().join("release/tfsmith"),
        scratch: tempfile::tempdir()?,
        documents: documents?,
    };
    for part in if parts.is_empty() {
        PARTS.to_vec()
    } else {
        parts
    } {
        println!("\n{part}");
        match part {
            "trying" => trying::run(&bench)?,
            "generating" => generating::run(&bench)?,
            "running" => running::against_peer(&bench)?,
            "lists" => running::long_lists(&bench)?,
            _ => building::run(&bench)?,
        }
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

    /// Generates the provider `bench` in a folder of this name, and gives the crate's folder.
    fn generate(&self, folder: &str, document: &Path) -> Result<PathBuf> {
        let folder = self.path(folder);
        std::fs::create_dir_all(&folder)?;
        let config = serde_json::json!({ "name": "bench", "spec": document, "out": "crate", "runtime": { "path": root().join("runtime") } });
        std::fs::write(folder.join("tfsmith.yaml"), config.to_string())?;
        xtask::servers::output(Command::new(&self.tfsmith).arg("gen").current_dir(&folder))?;
        Ok(folder.join("crate"))
    }
}

fn report(what: &str, detail: String, value: f64, target: f64) {
    println!(
        "  {what:38} {detail:40} {value:8.3}  target {target:<5} {}",
        if value <= target { "met" } else { "MISSED" }
    );
}
