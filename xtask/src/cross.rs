//! Packages HashiCups for other platforms, and runs what can be run from Linux on x86_64.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use hashicups_server::{PASSWORD, Server, USERNAME};
use serde_json::{Value as Json, json};
use xtask::module::Module;
use xtask::servers::output;
use xtask::tools::TERRAFORM;
use xtask::{conda, root, run};

const ADDRESS: &str = "example.com/edu/hashicups";
/// A target's library must come from the same build as the compiler, so all come from conda-forge.
const TOOLCHAIN: [&str; 8] = [
    "rust=1.94.0",
    "rust-src=1.94.0",
    "rust-std-aarch64-unknown-linux-gnu",
    "rust-std-aarch64-apple-darwin",
    "rust-std-x86_64-apple-darwin",
    "qemu-execve-aarch64",
    "sysroot_linux-aarch64",
    "python=3.12",
];
const PARTS: [&str; 5] = ["package", "darwin", "musl", "windows", "engine"];
const BINARY: &str = "terraform-provider-hashicups";
const WINDOWS: &str = "x86_64-pc-windows-gnu";
const MACH_O_ARM64: [u8; 8] = [0xcf, 0xfa, 0xed, 0xfe, 0x0c, 0, 0, 1];
const MACH_O_AMD64: [u8; 8] = [0xcf, 0xfa, 0xed, 0xfe, 0x07, 0, 0, 1];
/// Rust's library takes random bytes from a function that Wine 8 lacks.
const RANDOM: &str = "
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long n) { return SystemFunction036(to, n); }
";

/// Runs the parts that are named, or all.
pub fn check(parts: &[&str]) -> Result<()> {
    let cross = Cross {
        programs: conda::programs(&TOOLCHAIN)?,
        scratch: tempfile::tempdir()?,
    };
    if !cross.programs.join("cargo-zigbuild").exists() {
        let install = "-m pip install --quiet --root-user-action=ignore cargo-zigbuild==0.24.1 ziglang==0.17.1";
        run(Command::new(cross.programs.join("python")).args(install.split(' ')))?;
    }
    for part in if parts.is_empty() { &PARTS } else { parts } {
        match *part {
            "package" => cross.package()?,
            "darwin" => cross.darwin()?,
            "musl" => cross.musl()?,
            "windows" => cross.windows()?,
            "engine" => cross.engine()?,
            _ => bail!("the parts are {}", PARTS.join(", ")),
        }
    }
    Ok(())
}

struct Cross {
    programs: PathBuf,
    scratch: tempfile::TempDir,
}

impl Cross {
    /// A program that runs in the example's crate, with the toolchain first on its path.
    fn command(&self, program: &Path) -> Result<Command> {
        let path = format!("{}:{}", self.programs.display(), std::env::var("PATH")?);
        let mut command = Command::new(program);
        command
            .current_dir(root().join("examples/hashicups/provider"))
            .env("PATH", path)
            .env("CARGO_TARGET_DIR", xtask::target().join("cross"));
        command
            .env_remove("CARGO")
            .env_remove("RUSTUP_TOOLCHAIN")
            .env_remove("LD_LIBRARY_PATH");
        xtask::forget_package(&mut command);
        Ok(command)
    }

    /// Makes a debug build, and gives its folder. Where conda-forge has no library for the target,
    /// that is built from source.
    fn build(&self, target: &str, more: &[&str]) -> Result<PathBuf> {
        let mut cargo = self.command(&self.programs.join("cargo"))?;
        cargo
            .args(["zigbuild", "--quiet", "--target", target])
            .args(more);
        if !TOOLCHAIN.contains(&&*format!("rust-std-{target}")) {
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
            // Such a library comes without musl's start-up files, and zig has its own.
            let flags = "CARGO_TARGET_X86_64_UNKNOWN_LINUX_MUSL_RUSTFLAGS";
            cargo.env(flags, "-Clink-self-contained=no");
        }
        run(&mut cargo)?;
        Ok(xtask::target().join("cross").join(target).join("debug"))
    }

    fn package(&self) -> Result<()> {
        let scratch = self.scratch.path();
        let line = "package --target linux_amd64 --target linux_arm64 --target darwin_arm64 --out";
        let mut tfsmith = self.command(&xtask::program("tfsmith")?)?;
        run(tfsmith.args(line.split(' ')).arg(scratch))?;
        let unpacked = |platform: &str| -> Result<PathBuf> {
            let zip = scratch.join(format!(
                "release/0.1.0/terraform-provider-hashicups_0.1.0_{platform}.zip"
            ));
            zip::ZipArchive::new(fs::File::open(zip)?)?.extract(scratch.join(platform))?;
            Ok(scratch
                .join(platform)
                .join("terraform-provider-hashicups_v0.1.0"))
        };

        let native = unpacked("linux_amd64")?;
        ensure_static(&native)?;
        order_with(&native.display().to_string(), &scratch.join("native"))?;
        println!(
            "linux_amd64: static, {} bytes, ran",
            fs::metadata(&native)?.len()
        );

        let emulated = format!(
            "{} -L {} {}",
            self.programs.join("qemu-execve-aarch64").display(),
            self.programs
                .with_file_name("")
                .join("aarch64-conda-linux-gnu/sysroot")
                .display(),
            unpacked("linux_arm64")?.display()
        );
        order_with(&emulated, &scratch.join("emulated"))?;
        println!("linux_arm64: ran under qemu-user");

        ensure!(
            fs::read(unpacked("darwin_arm64")?)?.starts_with(&MACH_O_ARM64),
            "darwin_arm64 is no Mach-O file for arm64"
        );
        println!("darwin_arm64: linked");
        Ok(())
    }

    fn darwin(&self) -> Result<()> {
        let binary = self.build("x86_64-apple-darwin", &[])?.join(BINARY);
        ensure!(
            fs::read(binary)?.starts_with(&MACH_O_AMD64),
            "darwin_amd64 is no Mach-O file for x86_64"
        );
        println!("darwin_amd64: linked");
        Ok(())
    }

    fn musl(&self) -> Result<()> {
        let binary = self.build("x86_64-unknown-linux-musl", &[])?.join(BINARY);
        ensure_static(&binary)?;
        order_with(
            &binary.display().to_string(),
            &self.scratch.path().join("musl"),
        )?;
        println!("linux_amd64 with musl: static, ran");
        Ok(())
    }

    fn windows(&self) -> Result<()> {
        let wine = Self::wine()?;
        let binaries = self.build(WINDOWS, &[])?;
        self.add_random(&binaries)?;
        let command = format!("{wine} {}.exe", binaries.join(BINARY).display());
        order_with(&command, &self.scratch.path().join("windows"))?;
        println!("windows_amd64: ran under Wine");
        Ok(())
    }

    /// Packages a provider that has no hooks with the engine for Windows, and runs what the zip holds.
    fn engine(&self) -> Result<()> {
        let (wine, scratch) = (Self::wine()?, self.scratch.path().join("engine"));
        let manifest = root().join("generator/Cargo.toml").display().to_string();
        let binaries = self.build(
            WINDOWS,
            &["--manifest-path", &manifest, "--bin", "tfsmith-engine"],
        )?;
        fs::create_dir(&scratch)?;
        let name = "tfsmith-engine-windows_amd64";
        fs::copy(binaries.join("tfsmith-engine.exe"), scratch.join(name))?;
        let sums = output(Command::new("sha256sum").arg(name).current_dir(&scratch))?;
        fs::write(scratch.join("SHA256SUMS"), sums)?;
        fs::copy(
            root().join("examples/hashicups/openapi.json"),
            scratch.join("openapi.json"),
        )?;
        let tfsmith = xtask::program("tfsmith")?;
        for line in [
            "gen openapi.json --name hashicups",
            "package --target windows_amd64 --engines .",
        ] {
            output(
                Command::new(&tfsmith)
                    .args(line.split(' '))
                    .env("PATH", "")
                    .current_dir(&scratch),
            )?;
        }
        let zip = scratch.join(format!(
            "dist/release/0.1.0/{BINARY}_0.1.0_windows_amd64.zip"
        ));
        let unpacked = scratch.join("unpacked");
        zip::ZipArchive::new(fs::File::open(zip)?)?.extract(&unpacked)?;
        self.add_random(&unpacked)?;

        let command = format!("{wine} {}/{BINARY}_v0.1.0.exe", unpacked.display());
        let (module, server) = (
            module_with(&command, &scratch.join("module"))?,
            Server::start(0)?,
        );
        // Signing in is the work of the example's hook.
        let account = json!({ "username": USERNAME, "password": PASSWORD }).to_string();
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--noproxy", "*", "--json", &account]);
        let session: Json = output(curl.arg(format!("{}/signin", server.url())))?.parse()?;
        let main = json!({
            "terraform": { "required_providers": { "hashicups": { "source": ADDRESS } } },
            "provider": { "hashicups": { "endpoint": server.url(), "headers": { "Authorization": session["token"] } } },
            "resource": { "hashicups_order": { "it": { "items": [{ "coffee": { "id": 1 }, "quantity": 2 }] } } },
        });
        fs::write(module.folder.join("main.tf.json"), main.to_string())?;
        apply_and_destroy(&module)?;
        println!("windows_amd64 with the prebuilt engine: ran under Wine");
        Ok(())
    }

    /// The command that runs a Windows program.
    fn wine() -> Result<String> {
        output(Command::new("wine").arg("--version"))
            .context("this part needs Wine: install Debian's `wine` and `wine64`")?;
        let home = xtask::target().join("cross/wine");
        fs::create_dir_all(&home)?;
        let wine = format!("env WINEDEBUG=-all WINEPREFIX={} wine", home.display());
        // Its first start takes longer than Terraform waits for a provider.
        output(Command::new("sh").args(["-c", &format!("{wine} cmd /c exit > /dev/null 2>&1")]))?;
        Ok(wine)
    }

    /// Puts the library that has [`RANDOM`] beside the programs in `folder`.
    fn add_random(&self, folder: &Path) -> Result<()> {
        let source = self.scratch.path().join("random.c");
        fs::write(&source, RANDOM)?;
        run(Command::new(self.programs.join("python"))
            .args("-m ziglang cc -target x86_64-windows-gnu -shared -ladvapi32 -o".split(' '))
            .args([folder.join("bcryptprimitives.dll"), source]))
    }
}

fn ensure_static(binary: &Path) -> Result<()> {
    let mut readelf = Command::new("readelf");
    let headers = output(readelf.args(["--program-headers", "--dynamic"]).arg(binary))?;
    ensure!(
        !headers.contains("INTERP") && !headers.contains("NEEDED"),
        "{} is not static",
        binary.display()
    );
    Ok(())
}

/// A root module with `command` for the provider.
fn module_with(command: &str, folder: &Path) -> Result<Module> {
    let module = Module::new(&TERRAFORM.get()?, folder, ADDRESS)?;
    module.use_binaries_in(folder, ADDRESS)?;
    let wrapper = folder.join(BINARY);
    fs::write(&wrapper, format!("#!/bin/sh\nexec {command}\n"))?;
    run(Command::new("chmod").arg("+x").arg(wrapper))?;
    Ok(module)
}

/// Applies the example, with `command` for the provider.
fn order_with(command: &str, folder: &Path) -> Result<()> {
    let mut module = module_with(command, folder)?;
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
    apply_and_destroy(&module)
}

fn apply_and_destroy(module: &Module) -> Result<()> {
    output(&mut module.command(&["apply", "-auto-approve"]))?;
    output(&mut module.command(&["plan", "-detailed-exitcode"]))?;
    output(&mut module.command(&["destroy", "-auto-approve"])).map(drop)
}
