//! Formatting and lints, of generated code too.

use anyhow::Result;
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
