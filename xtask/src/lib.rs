//! What the project's scripts and tests share: the pinned CLIs, real servers, and ways to drive them.

pub mod browser;
pub mod conda;
pub mod examples;
pub mod module;
pub mod pki;
pub mod servers;
pub mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.parent().unwrap_or(own)
}

/// Where the workspace builds.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// All generated crates build here, so that the runtime's dependencies are compiled once.
pub fn providers_target() -> PathBuf {
    target().join("providers")
}

/// `cargo` in a folder of this repository.
pub fn cargo(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments).current_dir(root().join(folder));
    forget_package(&mut command);
    command
}

/// `cargo run` and `cargo test` describe their package in the environment. Some build scripts watch
/// those variables, and would be rebuilt each time that another caller set them.
pub fn forget_package(command: &mut Command) {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let is_of_package = |name: &String| {
        name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") || name == "OUT_DIR"
    };
    for name in names.filter(is_of_package) {
        command.env_remove(name);
    }
}

/// `cargo` in a generated crate.
pub fn provider_cargo(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = cargo(folder, arguments);
    command.env("CARGO_TARGET_DIR", providers_target());
    command
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let shown = std::iter::once(command.get_program())
        .chain(command.get_args())
        .map(|word| word.to_string_lossy().into_owned());
    let shown = shown.collect::<Vec<_>>().join(" ");
    let status = command
        .status()
        .with_context(|| format!("cannot run `{shown}`"))?;
    ensure!(status.success(), "`{shown}` failed ({status})");
    Ok(())
}

/// Builds one of the workspace's programs. With the tests, its dependencies have the features that
/// they have there, and nothing is compiled twice.
pub fn program(name: &str) -> Result<PathBuf> {
    run(&mut cargo(
        "",
        &[
            "build",
            "--quiet",
            "--locked",
            "--workspace",
            "--bins",
            "--tests",
        ],
    ))?;
    Ok(target().join("debug").join(name))
}
