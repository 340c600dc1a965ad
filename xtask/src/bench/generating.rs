//! The commands that only read a document and write files, on documents of several sizes.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Bench, api, measure, table};

/// A column's title, the command's arguments, and the output to remove before each run.
const COMMANDS: [(&str, &[&str], Option<&str>); 8] = [
    ("`spec`", &["spec", "--out", "spec.json"], Some("spec.json")),
    ("`gen`", &["gen"], Some("crate")),
    ("`gen` unchanged", &["gen"], None),
    ("`gen --check`", &["gen", "--check"], None),
    ("`explain`", &["explain"], None),
    (
        "`explain --html`",
        &["explain", "--html", "review.html"],
        None,
    ),
    (
        "`diff`",
        &["diff", "tfsmith.lock", "crate/provider_code_spec.json"],
        None,
    ),
    (
        "`package`",
        &["package", "--target", "linux_amd64"],
        Some("dist"),
    ),
];

pub fn run(bench: &Bench) -> Result<()> {
    let mut documents = Vec::new();
    for (name, text) in [
        ("300 resources", api::document(300)),
        ("3,000 resources", api::document(3_000)),
        ("5,000 fields", api::wide_document(5_000)),
        ("50,000 fields", api::wide_document(50_000)),
    ] {
        let path = bench.path(&format!("{name}.json"));
        fs::write(&path, text)?;
        documents.push(path);
    }
    let mut titles = vec!["Document", "`json.load`"];
    titles.extend(COMMANDS.map(|(title, ..)| title));
    titles.push("Most memory");
    table::header(&titles);
    for document in documents.iter().chain(&bench.documents) {
        let name = document.file_stem().unwrap_or_default().to_string_lossy();
        let folder = bench.configure("generating", document)?;
        let mut cells = vec![name.into_owned(), json_load(document)?];
        let mut megabytes: f64 = 0.0;
        for (_, arguments, output) in COMMANDS {
            let cost = measure::best(&mut bench.command(&folder, arguments)?, || {
                if let Some(output) = output {
                    _ = fs::remove_dir_all(folder.join(output));
                    _ = fs::remove_file(folder.join(output));
                }
                // With a lock, `gen` would not be a first one.
                if output == Some("crate") {
                    _ = fs::remove_file(folder.join("tfsmith.lock"));
                }
            })?;
            megabytes = megabytes.max(cost.megabytes);
            cells.push(table::seconds(cost.seconds));
        }
        cells.push(table::megabytes(megabytes));
        table::row(&cells);
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

/// The time that Python takes merely to parse a JSON document. It is taken from inside Python, so
/// that starting Python does not count in our favour.
fn json_load(document: &Path) -> Result<String> {
    if document.extension().is_none_or(|ending| ending != "json") {
        return Ok("not JSON".into());
    }
    let script = "import json, sys, timeit; print(min(timeit.repeat(lambda: json.load(open(sys.argv[1], 'rb')), 'import gc; gc.enable()', number=1)))";
    let output =
        xtask::servers::output(Command::new("python3").args(["-c", script]).arg(document))?;
    Ok(table::seconds(output.trim().parse()?))
}
