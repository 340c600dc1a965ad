//! How long providers take to compile, and a large one to serve its schema.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use xtask::provider_cargo;

use super::{Bench, measure, report, running};

pub fn run(bench: &Bench) -> Result<()> {
    let build = |folder| {
        measure::seconds(
            provider_cargo(folder, &["build"]).env("CARGO_TARGET_DIR", bench.path("cold")),
        )
    };
    xtask::run(&mut provider_cargo(
        "examples/hashicups/provider",
        &["fetch", "--quiet"],
    ))?;
    report(
        "HashiCups from cold, s",
        String::new(),
        build(xtask::root().join("examples/hashicups/provider"))?,
        50.0,
    );
    for document in &bench.documents {
        let name = document.file_name().unwrap_or_default().to_string_lossy();
        let folder = bench.generate(&name, document)?;
        let config = folder.with_file_name("tfsmith.yaml");
        fs::write(
            &config,
            fs::read_to_string(&config)?.replacen('{', "{\"hooks\":[\"provider\"],", 1),
        )?;
        xtask::servers::output(
            Command::new(&bench.tfsmith)
                .arg("gen")
                .arg("--config")
                .arg(config),
        )?;
        measure::seconds(
            provider_cargo(&folder, &["build", "--package", "tfsmith-runtime"])
                .env("CARGO_TARGET_DIR", bench.path("cold")),
        )?;
        report(
            &format!("{name}: debug build, s"),
            String::new(),
            build(folder.clone())?,
            30.0,
        );

        let hook = folder.join("src/hooks/provider.rs");
        let edited = "impl ProviderHooks for Provider { fn settings(&self) -> Vec<tfsmith_runtime::Attribute> { Vec::new() } }";
        fs::write(
            &hook,
            fs::read_to_string(&hook)?.replace("impl ProviderHooks for Provider {}", edited),
        )?;
        report(
            &format!("{name}: after a hook edit, s"),
            String::new(),
            build(folder.clone())?,
            5.0,
        );

        let module = running::module(
            &folder.with_file_name("module"),
            "bench",
            &running::release_build(&folder)?,
            "provider \"bench\" {}",
        )?;
        let log = module.folder.join("log");
        measure::seconds(
            module
                .command(&["validate"])
                .env("TF_LOG_PROVIDER", "debug")
                .env("TF_LOG_PATH", &log),
        )?;
        let log = fs::read_to_string(log)?;
        let bytes: f64 = log
            .split("the schema has ")
            .nth(1)
            .and_then(|rest| rest.split(' ').next()?.parse().ok())
            .context("the provider logged no size")?;
        report(
            &format!("{name}: schema, MiB"),
            String::new(),
            bytes / f64::from(1 << 20),
            64.0,
        );
        let cpu = measure::costs(&module.folder.join("costs"))?
            .iter()
            .map(|cost| cost.cpu)
            .fold(0.0, f64::max);
        report(
            &format!("{name}: serving it, s"),
            "the process's whole CPU time".into(),
            cpu,
            0.3,
        );
    }
    Ok(())
}
