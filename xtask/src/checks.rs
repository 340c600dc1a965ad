//! Formatting and lints, of generated code too.

use std::process::Command;

use anyhow::Result;
use xtask::{cargo, conda, examples, provider_cargo, run};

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
    check_script()?;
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

/// Checks the review page's script against the types in its comments.
fn check_script() -> Result<()> {
    let programs = conda::programs(&["typescript=5.9.3"])?;
    let flags = "--allowJs --checkJs --strict --noEmit --target es2022 --skipLibCheck";
    run(Command::new(programs.join("node"))
        .arg(programs.join("../lib/node_modules/typescript/bin/tsc"))
        .args(flags.split(' '))
        .arg(xtask::root().join("templates/review/script.js")))
}
