//! The generator, against merely parsing its input, and against itself on less.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::measure::{Cost, best};
use super::{Bench, api, report};

pub fn run(bench: &Bench) -> Result<()> {
    let folder = bench.path("");
    let generate = |document: &Path| -> Result<Cost> {
        best(
            &folder,
            &bench.tfsmith,
            &[
                "gen",
                &document.to_string_lossy(),
                "--name",
                "bench",
                "--out",
                "out",
            ],
            || _ = fs::remove_dir_all(folder.join("out")),
        )
    };
    for document in bench
        .documents
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
    {
        let (name, path) = (
            document.file_name().unwrap_or_default().display(),
            document.to_string_lossy(),
        );
        // Timed from inside, so that starting Python does not count in our favour.
        let script = "import json, sys, timeit; print(min(timeit.repeat(lambda: json.load(open(sys.argv[1], 'rb')), 'import gc; gc.enable()', number=1)))";
        let load: f64 = xtask::servers::output(
            std::process::Command::new("python3").args(["-c", script, &path]),
        )?
        .trim()
        .parse()?;
        let spec = best(
            &folder,
            &bench.tfsmith,
            &["spec", &path, "--name", "bench", "--out", "spec.json"],
            || {},
        )?;
        let whole = generate(document)?;
        report(
            &format!("{name}: spec / json.load"),
            format!("{:.3} s / {load:.3} s", spec.seconds),
            spec.seconds / load,
            2.0,
        );
        report(
            &format!("{name}: gen / json.load"),
            format!("{:.3} s / {load:.3} s", whole.seconds),
            whole.seconds / load,
            4.0,
        );
        report(
            &format!("{name}: gen, MB"),
            String::new(),
            whole.megabytes,
            500.0,
        );
    }
    let [few, many] = [300, 3000].map(|count| {
        fs::write(folder.join("many.json"), api::document(count))?;
        generate(&folder.join("many.json"))
    });
    let (few, many) = (few?, many?);
    report(
        "3,000 / 300 resources, time",
        format!("{:.2} s / {:.2} s", many.seconds, few.seconds),
        many.seconds / few.seconds,
        12.0,
    );
    report(
        "3,000 / 300 resources, memory",
        format!("{:.0} MB / {:.0} MB", many.megabytes, few.megabytes),
        many.megabytes / few.megabytes,
        12.0,
    );
    let [few, many] = [5_000, 50_000].map(|count| {
        fs::write(folder.join("wide.json"), api::wide_document(count))?;
        generate(&folder.join("wide.json"))
    });
    let (few, many) = (few?, many?);
    report(
        "50,000 / 5,000 fields, CPU",
        format!("{:.2} s / {:.2} s", many.cpu, few.cpu),
        many.cpu / few.cpu,
        12.0,
    );
    Ok(())
}
