//! Embeds the templates and the runtime's source in the binary, with where the source came from.
//!
//! `cargo package` takes nothing from outside this folder, so `embedded/` links to them.

#[path = "build/origin.rs"]
mod origin;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    describe_origin(&root);
    let mut files = Vec::new();
    for (name, link) in [
        ("templates", "embedded/templates"),
        ("runtime/src", "embedded/runtime-src"),
        ("runtime/Cargo.toml", "embedded/runtime.toml"),
        ("runtime/LICENSE-MIT", "LICENSE-MIT"),
        ("runtime/LICENSE-APACHE", "LICENSE-APACHE"),
    ] {
        let path = target_of(&root.join(link))?;
        println!("cargo::rerun-if-changed={}", path.display());
        collect(name, &path, &mut files)?;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());

    files.sort();
    describe_runtime(&files)?;
    let mut code = String::from("&[\n");
    for (name, path) in files {
        _ = writeln!(code, "({name:?}, include_str!({path:?})),");
    }
    fs::write(out.join("embedded.rs"), code + "]")
}

/// Builds of one version from different commits may differ, and an engine must match its tfsmith.
fn describe_runtime(files: &[(String, PathBuf)]) -> io::Result<()> {
    let mut digest = Sha256::new();
    for (_, path) in files
        .iter()
        .filter(|(name, _)| name.starts_with("runtime/src"))
    {
        // Git may change line endings on Windows.
        digest.update(fs::read_to_string(path)?.replace('\r', ""));
    }
    let digest = format!("{:x}", digest.finalize());
    println!("cargo::rustc-env=TFSMITH_RUNTIME_DIGEST={}", &digest[..12]);
    Ok(())
}

fn describe_origin(package: &Path) {
    let root = package.parent().unwrap_or(package);
    // Cargo unpacks a registry's packages in `registry/src/INDEX/`.
    if root
        .parent()
        .is_some_and(|all| all.ends_with("registry/src"))
    {
        println!("cargo::rustc-env=TFSMITH_FROM_REGISTRY=yes");
    }
    let Some(origin) = origin::of(root) else {
        return;
    };
    println!("cargo::rustc-env=TFSMITH_REPOSITORY={}", origin.url);
    println!("cargo::rustc-env=TFSMITH_COMMIT={}", origin.commit);
    // A build for working on tfsmith is not worth repeating for each commit.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        let logs = ["logs/HEAD", "config"].into_iter();
        let logs = logs.filter_map(|name| origin::git(root, &["rev-parse", "--git-path", name]));
        for path in logs
            .map(|path| root.join(path))
            .filter(|path| path.exists())
        {
            println!("cargo::rerun-if-changed={}", path.display());
        }
    }
}

/// In a checkout without symbolic links, a link is a file that holds its target's path.
fn target_of(link: &Path) -> io::Result<PathBuf> {
    match fs::read_to_string(link) {
        Ok(text) if text.starts_with("../") => link.with_file_name(text.trim()).canonicalize(),
        _ => link.canonicalize(),
    }
}

fn collect(name: &str, path: &Path, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    if path.is_file() {
        files.push((name.to_owned(), path.to_owned()));
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let file = entry.file_name().to_string_lossy().into_owned();
        if !file.starts_with('.') && !file.ends_with('~') {
            collect(&format!("{name}/{file}"), &entry.path(), files)?;
        }
    }
    Ok(())
}
