//! Packages HashiCups for other platforms, and runs what can be run from Linux on x86_64.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use hashicups_server::{PASSWORD, Server, USERNAME};
use xtask::module::Module;
use xtask::servers::output;
use xtask::tools::TERRAFORM;
use xtask::{conda, root, run};

const ADDRESS: &str = "example.com/edu/hashicups";
/// A target's library must come from the same build as the compiler, so all come from conda-forge.
const TOOLCHAIN: [&str; 7] = [
    "rust=1.94.0",
    "rust-src=1.94.0",
    "rust-std-aarch64-unknown-linux-gnu",
    "rust-std-aarch64-apple-darwin",
    "qemu-execve-aarch64",
    "sysroot_linux-aarch64",
    "python=3.12",
];

pub fn check() -> Result<()> {
    let (tfsmith, programs) = (xtask::program("tfsmith")?, conda::programs(&TOOLCHAIN)?);
    let prefix = programs.with_file_name("");
    if !programs.join("cargo-zigbuild").exists() {
        run(Command::new(programs.join("python"))
            .args("-m pip install --quiet --root-user-action=ignore cargo-zigbuild==0.24.1 ziglang==0.17.1".split(' ')))?;
    }
    let (scratch, path) = (
        tempfile::tempdir()?,
        format!("{}:{}", programs.display(), std::env::var("PATH")?),
    );
    let with_toolchain = |program: &Path| {
        let mut command = Command::new(program);
        command
            .current_dir(root().join("examples/hashicups/provider"))
            .env("PATH", &path)
            .env("CARGO_TARGET_DIR", xtask::target().join("cross"));
        command
            .env_remove("CARGO")
            .env_remove("RUSTUP_TOOLCHAIN")
            .env_remove("LD_LIBRARY_PATH");
        xtask::forget_package(&mut command);
        command
    };
    run(with_toolchain(&tfsmith)
        .args(
            "package --target linux_amd64 --target linux_arm64 --target darwin_arm64 --out"
                .split(' '),
        )
        .arg(scratch.path()))?;
    let unpacked = |platform: &str| -> Result<PathBuf> {
        let zip = scratch.path().join(format!(
            "release/0.1.0/terraform-provider-hashicups_0.1.0_{platform}.zip"
        ));
        zip::ZipArchive::new(fs::File::open(zip)?)?.extract(scratch.path().join(platform))?;
        Ok(scratch
            .path()
            .join(platform)
            .join("terraform-provider-hashicups_v0.1.0"))
    };

    let native = unpacked("linux_amd64")?;
    let headers = output(
        Command::new("readelf")
            .args(["--program-headers", "--dynamic"])
            .arg(&native),
    )?;
    ensure!(
        !headers.contains("INTERP") && !headers.contains("NEEDED"),
        "linux_amd64 is not static"
    );
    order_with(
        &native.display().to_string(),
        &scratch.path().join("native"),
    )?;
    println!(
        "linux_amd64: static, {} bytes, ran",
        fs::metadata(&native)?.len()
    );

    let emulated = format!(
        "{} -L {} {}",
        programs.join("qemu-execve-aarch64").display(),
        prefix.join("aarch64-conda-linux-gnu/sysroot").display(),
        unpacked("linux_arm64")?.display()
    );
    order_with(&emulated, &scratch.path().join("emulated"))?;
    println!("linux_arm64: ran under qemu-user");

    const MACH_O_ARM64: [u8; 8] = [0xcf, 0xfa, 0xed, 0xfe, 0x0c, 0, 0, 1];
    ensure!(
        fs::read(unpacked("darwin_arm64")?)?.starts_with(&MACH_O_ARM64),
        "darwin_arm64 is no Mach-O file for arm64"
    );
    println!("darwin_arm64: linked");

    // conda-forge has no library for this target, so it is built from source.
    run(with_toolchain(&programs.join("cargo"))
        .args("zigbuild --quiet -Zbuild-std --target x86_64-pc-windows-gnu".split(' '))
        .env("RUSTC_BOOTSTRAP", "1"))?;
    println!("windows_amd64: linked");
    Ok(())
}

/// Applies the example, with `command` for the provider.
fn order_with(command: &str, folder: &Path) -> Result<()> {
    let mut module = Module::new(&TERRAFORM.get()?, folder, ADDRESS)?;
    module.use_binaries_in(folder, ADDRESS)?;
    let wrapper = folder.join("terraform-provider-hashicups");
    fs::write(&wrapper, format!("#!/bin/sh\nexec {command}\n"))?;
    run(Command::new("chmod").arg("+x").arg(wrapper))?;
    fs::copy(
        root().join("examples/hashicups/terraform/main.tf"),
        folder.join("main.tf"),
    )?;
    let server = Server::start(0)?;
    // By name, since a static binary has to resolve names without the system's modules.
    module.set(
        "HASHICUPS_HOST",
        &server.url().replace("127.0.0.1", "localhost"),
    );
    module.set("HASHICUPS_USERNAME", USERNAME);
    module.set("HASHICUPS_PASSWORD", PASSWORD);
    output(&mut module.command(&["apply", "-auto-approve"]))?;
    output(&mut module.command(&["plan", "-detailed-exitcode"])).map(drop)
}
