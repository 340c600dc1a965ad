//! The checks beyond the tests.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use xtask::tools::{OPENTOFU, TERRAFORM};
use xtask::{cargo, examples, provider_cargo, run};

const CLIPPY: [&str; 7] = [
    "clippy",
    "--workspace",
    "--all-targets",
    "--locked",
    "--",
    "--deny",
    "warnings",
];

pub fn lint() -> Result<()> {
    run(&mut cargo("", &["fmt", "--all", "--check"]))?;
    run(&mut cargo("", &CLIPPY))?;
    run(&mut cargo(
        "",
        &[
            "clippy",
            "--package",
            "tfsmith-runtime",
            "--no-default-features",
            "--locked",
            "--",
            "--deny",
            "warnings",
        ],
    ))?;
    // Generated crates are workspaces of their own.
    let mut folders = examples::COMMITTED
        .map(|name| format!("examples/{name}/provider"))
        .to_vec();
    folders.push("tests/snapshots".into());
    for name in examples::FETCHED {
        let folder = format!("examples/{name}/provider");
        if !xtask::root().join(&folder).join("Cargo.toml").exists() {
            examples::start(name, &xtask::program("tfsmith")?)?;
        }
        folders.push(folder);
    }
    for folder in &folders {
        run(&mut provider_cargo(folder, &["fmt", "--all", "--check"]))?;
        run(&mut provider_cargo(folder, &CLIPPY))?;
    }
    Ok(())
}

/// `folder` holds `conformance/run.py` and `corpus/check.py`, whose contents are not ours to commit.
pub fn outside(folder: &Path) -> Result<()> {
    let tfsmith = xtask::program("tfsmith")?;
    let script = |path: &str| {
        let mut command = Command::new("python3");
        command
            .arg("-B")
            .arg(folder.join(path))
            .arg("--tfsmith")
            .arg(&tfsmith);
        command.env("CARGO_TARGET_DIR", xtask::providers_target());
        xtask::forget_package(&mut command);
        command
    };
    for cli in [TERRAFORM, OPENTOFU] {
        run(script("conformance/run.py").arg("--cli").arg(cli.get()?))?;
    }
    run(&mut script("corpus/check.py"))?;
    // One of Swagger 2.0, and one of OpenAPI 3.1 with many unions.
    run(script("corpus/check.py")
        .args(["harbor", "kong", "--compile-for"])
        .arg(TERRAFORM.get()?))
}
