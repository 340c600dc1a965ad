//! From a document to an object that exists, with nothing built and no compiler on PATH.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value as Json, json};
use xtask::tools::TERRAFORM;

use super::{Bench, api, measure, report};

pub fn run(bench: &Bench) -> Result<()> {
    let (_server, url) = api::serve()?;
    let small = bench.path("small.json");
    fs::write(&small, api::document(45))?;
    apply(bench, &url, "45 resources", &small, &[], 2.0)?;

    // A vendor's API cannot be had here, so its document gains resources that the server knows.
    let own: Json = api::document(2).parse()?;
    let update = json!({ "paths": own["paths"], "components": own["components"] });
    let overlay = bench.path("overlay.json");
    let actions = json!([{ "target": "$", "update": update }]);
    fs::write(
        &overlay,
        json!({ "overlay": "1.0.0", "actions": actions }).to_string(),
    )?;
    for document in &bench.documents {
        let name = document.file_name().unwrap_or_default().to_string_lossy();
        apply(
            bench,
            &url,
            &name,
            document,
            &["--overlay", &overlay.to_string_lossy()],
            4.0,
        )?;
    }
    Ok(())
}

/// Reports the best of three runs, each in an empty folder.
fn apply(
    bench: &Bench,
    url: &str,
    name: &str,
    document: &Path,
    flags: &[&str],
    target: f64,
) -> Result<()> {
    let terraform = TERRAFORM.get()?;
    let mut best = [f64::MAX, 0.0];
    for _ in 0..3 {
        let folder = tempfile::tempdir_in(bench.path(""))?;
        fs::write(
            folder.path().join("main.tf"),
            "resource \"bench_kind1\" \"x\" {\nname = \"a\"\n}",
        )?;
        let tfsmith = || {
            let mut command = Command::new(&bench.tfsmith);
            command.current_dir(folder.path()).env_remove("CARGO");
            command.env("PATH", terraform.with_file_name(""));
            command
                .env("BENCH_ENDPOINT", url)
                .env("CHECKPOINT_DISABLE", "1");
            command
        };
        let seconds = [
            measure::seconds(
                tfsmith()
                    .arg("gen")
                    .arg(document)
                    .args(["--name", "bench"])
                    .args(flags),
            )?,
            measure::seconds(tfsmith().args(["dev", "--", "terraform", "apply", "-auto-approve"]))?,
        ];
        if seconds[0] + seconds[1] < best[0] + best[1] {
            best = seconds;
        }
    }
    let [generating, applying] = best;
    report(
        &format!("{name}: gen and apply, s"),
        format!("{generating:.2} s + {applying:.2} s"),
        generating + applying,
        target,
    );
    Ok(())
}
