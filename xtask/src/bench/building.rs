//! How long providers take to compile, and to start when they are served and when they are built.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use xtask::provider_cargo;

use super::{Bench, api, measure, running, table};

pub fn run(bench: &Bench) -> Result<()> {
    let build = |folder: &Path, arguments: &[&str]| {
        let mut cargo = provider_cargo(folder, arguments);
        measure::seconds(cargo.env("CARGO_TARGET_DIR", bench.path("cold"))).map(table::seconds)
    };
    let hashicups = xtask::root().join("examples/hashicups/provider");
    build(&hashicups, &["fetch"])?;
    println!("\nHashiCups from cold: {}", build(&hashicups, &["build"])?);

    let small = bench.path("40 resources.json");
    fs::write(&small, api::document(40))?;
    table::header(&[
        "Document",
        "Build",
        "After editing a hook",
        "Schema",
        "Start, served",
        "Start, built",
    ]);
    for document in [&small].into_iter().chain(&bench.documents) {
        let name = document.file_stem().unwrap_or_default().to_string_lossy();
        let folder = bench.generate(&name, document)?;
        let (served, _) = start(&folder, &bench.serve(&folder)?)?;
        bench.prepare_to_build(&folder, json!({ "hooks": ["provider"] }))?;
        build(&folder, &["build", "--package", "tfsmith-runtime"])?;
        let first = build(&folder, &["build"])?;

        let hook = folder.join("src/hooks/provider.rs");
        let edited = "impl ProviderHooks for Provider { fn settings(&self) -> Vec<tfsmith_runtime::Attribute> { Vec::new() } }";
        fs::write(
            &hook,
            fs::read_to_string(&hook)?.replace("impl ProviderHooks for Provider {}", edited),
        )?;
        let again = build(&folder, &["build"])?;
        let (built, schema) = start(&folder, &running::release_build(&folder)?)?;
        table::row(&[name.into_owned(), first, again, schema, served, built]);
    }
    Ok(())
}

/// The CPU time of a provider that starts and sends its schema, and the size of that schema.
fn start(folder: &Path, binary: &Path) -> Result<(String, String)> {
    let place = tempfile::tempdir_in(folder)?;
    let module = running::module(place.path(), "bench", binary, "provider \"bench\" {}")?;
    let log = module.folder.join("log");
    let mut validate = module.command(&["validate"]);
    validate.env("TF_LOG_PROVIDER", "debug");
    measure::seconds(validate.env("TF_LOG_PATH", &log))?;
    let bytes: f64 = fs::read_to_string(log)?
        .split("the schema has ")
        .nth(1)
        .and_then(|rest| rest.split(' ').next()?.parse().ok())
        .context("the provider logged no size")?;
    let costs = measure::costs(&module.folder.join("costs"))?;
    let cpu = costs.iter().map(|cost| cost.cpu).fold(0.0, f64::max);
    Ok((table::seconds(cpu), table::megabytes(bytes / 1e6)))
}
