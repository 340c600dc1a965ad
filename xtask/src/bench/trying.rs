//! From a document to an object that exists, with nothing built and no compiler on PATH.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::server::Server;
use super::{Bench, api, measure, table};

pub fn run(bench: &Bench) -> Result<()> {
    let server = Server::start(0)?;
    table::header(&["Document", "`gen` and `apply`"]);
    let small = bench.path("small.json");
    fs::write(&small, api::document(45))?;
    apply(bench, &server.url, "45 resources", &small, &[])?;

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
        let name = document.file_stem().unwrap_or_default().to_string_lossy();
        apply(
            bench,
            &server.url,
            &name,
            document,
            &["--overlay", &overlay.to_string_lossy()],
        )?;
    }
    Ok(())
}

/// Reports the best of three runs, each in an empty folder.
fn apply(bench: &Bench, url: &str, name: &str, document: &Path, flags: &[&str]) -> Result<()> {
    let mut best = f64::MAX;
    for _ in 0..3 {
        let folder = tempfile::tempdir_in(bench.path(""))?;
        fs::write(
            folder.path().join("main.tf"),
            "resource \"bench_kind1\" \"x\" {\nname = \"a\"\n}",
        )?;
        let mut generate = bench.command(folder.path(), &["gen", "--name", "bench"])?;
        let (generating, _) = measure::once(generate.arg(document).args(flags))?;
        let arguments = ["dev", "--", "terraform", "apply", "-auto-approve"];
        let mut apply = bench.command(folder.path(), &arguments)?;
        let (applying, _) = measure::once(apply.env("BENCH_ENDPOINT", url))?;
        best = best.min(generating.seconds + applying.seconds);
    }
    table::row(&[name, &table::seconds(best)]);
    Ok(())
}
