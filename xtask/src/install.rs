//! What an installed tfsmith has to carry with it.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use xtask::{cargo, provider_cargo, root, run};

/// Both ways of installing must give a tool whose crates build far from any checkout. The one from
/// git sees only what is committed.
pub fn check() -> Result<()> {
    let scratch = std::env::temp_dir().join(format!("tfsmith-install-{}", std::process::id()));
    fs::create_dir_all(&scratch)?;
    let [generator, runtime] = unpack(&scratch)?;
    let repository = format!("file://{}", root().display());
    // A registry would supply the runtime's package.
    let patch = format!("patch.crates-io.tfsmith-runtime.path={runtime:?}");
    for (name, source) in [
        ("fromgit", &["--git", &repository, "tfsmith"][..]),
        ("frompackage", &["--path", &generator, "--config", &patch]),
    ] {
        let home = scratch.join(name);
        let mut install = cargo(
            &scratch,
            &["install", "--quiet", "--locked", "--debug", "--root", name],
        );
        // A package lacks the workspace's profile, and would compile every dependency again.
        run(install
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .args(source)
            .arg("--target-dir")
            // In the workspace's own folder, cargo would take the workspace's build for this one.
            .arg(xtask::target().join("install")))?;
        generate_and_build(&home, name)?;
        let script = format!("empty/terraform-provider-{name}/.github/install-tfsmith.sh");
        let script = fs::read_to_string(home.join(script))?;
        ensure!(
            script.contains(&repository) == (name == "fromgit"),
            "its workflows do not install it from where it came:\n{script}"
        );
    }
    Ok(fs::remove_dir_all(scratch)?)
}

/// Makes the generator's package and the runtime's, and gives the folders that they unpack to.
fn unpack(scratch: &Path) -> Result<[String; 2]> {
    let line =
        "package --package tfsmith --package tfsmith-runtime --locked --no-verify --allow-dirty";
    let mut package = cargo("", &line.split(' ').collect::<Vec<_>>());
    run(package.arg("--target-dir").arg(scratch))?;
    let mut folders = Vec::new();
    for entry in fs::read_dir(scratch.join("package"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == "crate") {
            run(Command::new("tar")
                .arg("-xzf")
                .arg(&path)
                .current_dir(scratch))?;
            let folder = scratch.join(path.file_stem().unwrap_or_default());
            folders.push(folder.to_string_lossy().into_owned());
        }
    }
    // A version's digit sorts before `runtime`.
    folders.sort();
    folders
        .try_into()
        .ok()
        .context("there should be two packages")
}

fn generate_and_build(home: &Path, name: &str) -> Result<()> {
    let empty = home.join("empty");
    fs::create_dir_all(&empty)?;
    fs::copy(
        root().join("examples/hashicups/openapi.json"),
        empty.join("openapi.json"),
    )?;
    run(Command::new(home.join("bin/tfsmith"))
        .args(["gen", "openapi.json", "--name", name])
        .current_dir(&empty))?;
    // With nothing on PATH, it can only serve.
    run(Command::new(home.join("bin/tfsmith"))
        .args(["dev", "--"])
        .arg(empty.join(format!(
            "terraform-provider-{name}/target/tfsmith/terraform-provider-{name}"
        )))
        .arg("--schema")
        .env("PATH", "")
        .env_remove("CARGO")
        .stdout(Stdio::null())
        .current_dir(&empty))?;
    run(&mut provider_cargo(
        empty.join(format!("terraform-provider-{name}")),
        &["build", "--quiet", "--locked"],
    ))
}

/// Prunes the workspace's lock file down to each generated workspace's needs, and makes the
/// template from HashiCups's.
pub fn seed_lock() -> Result<()> {
    for folder in [
        "tests/snapshots",
        "examples/hashicups/provider",
        "examples/postgres/provider",
        "examples/filebox/provider",
    ] {
        fs::copy(
            root().join("Cargo.lock"),
            root().join(folder).join("Cargo.lock"),
        )?;
        run(&mut provider_cargo(
            folder,
            &["update", "--quiet", "--workspace"],
        ))?;
    }
    let lock = fs::read_to_string(root().join("examples/hashicups/provider/Cargo.lock"))?;
    Ok(fs::write(
        root().join("templates/Cargo.lock.j2"),
        lock.replace(
            "terraform-provider-hashicups",
            "terraform-provider-{{ name }}",
        ),
    )?)
}
