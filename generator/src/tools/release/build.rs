//! Builds a provider for one platform, with whatever toolchain is at hand.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Platform;
use crate::base::problem::Problem;
use crate::project::Project;

pub const USUAL: [&str; 5] = [
    "linux_amd64",
    "linux_arm64",
    "darwin_amd64",
    "darwin_arm64",
    "windows_amd64",
];
const ZIGBUILD: &str = "`pip install cargo-zigbuild ziglang`";

/// Rust's targets for a platform, best first. musl gives the surest static binary.
fn triples(platform: &Platform) -> Option<Vec<String>> {
    let (arch, abi) = match &*platform.arch {
        "amd64" => ("x86_64", ""),
        "arm64" => ("aarch64", ""),
        "386" => ("i686", ""),
        "arm" => ("armv7", "eabihf"),
        _ => return None,
    };
    let rests = match &*platform.os {
        "linux" => vec![
            format!("unknown-linux-musl{abi}"),
            format!("unknown-linux-gnu{abi}"),
        ],
        "darwin" => vec!["apple-darwin".into()],
        "windows" if cfg!(windows) => vec!["pc-windows-msvc".into(), "pc-windows-gnu".into()],
        "windows" => vec![
            if arch == "aarch64" {
                "pc-windows-gnullvm"
            } else {
                "pc-windows-gnu"
            }
            .into(),
        ],
        "freebsd" => vec!["unknown-freebsd".into()],
        _ => return None,
    };
    Some(
        rests
            .into_iter()
            .map(|rest| format!("{arch}-{rest}"))
            .collect(),
    )
}

fn says(command: &mut Command) -> Option<String> {
    command
        .output()
        .ok()
        .filter(|output| output.status.success())
        .map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn has_rust() -> bool {
    says(Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version"))
        .is_some()
}

/// What has to run to build for a platform. The error says what is missing.
pub fn command(project: &Project, platform: &Platform) -> Result<Command, Problem> {
    let lacking = |what: &str, remedy: String| {
        Problem::new(
            platform,
            format!("cannot be built here: {what}"),
            format!("{remedy}; or build it elsewhere and pass --binary {platform}=FILE"),
        )
    };
    let triples = triples(platform).ok_or_else(|| {
        lacking(
            "tfsmith knows no Rust target for it",
            "check its name".into(),
        )
    })?;
    let rustc = |arguments: &[&str]| {
        says(
            Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
                .args(arguments)
                .current_dir(&project.folder),
        )
    };
    let installed: Vec<_> = triples
        .iter()
        .filter(|triple| {
            rustc(&["--print", "target-libdir", "--target", triple])
                .is_some_and(|folder| Path::new(&folder).exists())
        })
        .collect();
    let (host, has_zig) = (
        rustc(&["--print", "host-tuple"]).unwrap_or_default(),
        says(Command::new("cargo-zigbuild").arg("--version")).is_some(),
    );
    let is_native = |triple: &str| {
        triple == host
            || triple.ends_with("darwin") && host.ends_with("darwin")
            || triple.ends_with("msvc")
    };

    let mut cargo = project.cargo();
    cargo.env(
        "MACOSX_DEPLOYMENT_TARGET",
        std::env::var_os("MACOSX_DEPLOYMENT_TARGET").unwrap_or("11.0".into()),
    );
    for triple in &installed {
        let compiler = cross_compiler(triple).filter(|_| !is_native(triple));
        if is_native(triple) || compiler.is_some() && !has_zig {
            let setting = |key: &str, value: String| {
                [
                    "--config".to_owned(),
                    format!("target.{triple}.{key}={value}"),
                ]
            };
            cargo.args(["build", "--release", "--target", triple]);
            cargo.args(
                compiler
                    .iter()
                    .filter(|_| !triple.contains("musl"))
                    .flat_map(|compiler| setting("linker", format!("'{compiler}'"))),
            );
            if platform.os != "darwin" {
                cargo.args(setting(
                    "rustflags",
                    "['-Ctarget-feature=+crt-static']".into(),
                ));
            }
            return Ok(cargo);
        } else if has_zig {
            // zig cannot link glibc statically, so it links the oldest one that Rust supports.
            let target = if triple.contains("linux-gnu") {
                format!("{triple}.2.17")
            } else {
                (*triple).clone()
            };
            cargo.args(["zigbuild", "--release", "--target", &target]);
            return Ok(cargo);
        }
    }
    Err(match installed.is_empty() {
        true => lacking(
            "Rust's library for it is not installed",
            format!(
                "run `rustup target add {}`{}",
                triples[0],
                if has_zig {
                    String::new()
                } else {
                    format!(" and {ZIGBUILD}")
                }
            ),
        ),
        false => lacking(
            "there is no C compiler and linker for it",
            format!("run {ZIGBUILD}"),
        ),
    })
}

fn cross_compiler(triple: &str) -> Option<String> {
    let name = match triple {
        "x86_64-unknown-linux-musl" => "musl-gcc",
        "x86_64-unknown-linux-gnu" => "x86_64-linux-gnu-gcc",
        "aarch64-unknown-linux-gnu" => "aarch64-linux-gnu-gcc",
        "x86_64-pc-windows-gnu" => "x86_64-w64-mingw32-gcc",
        _ => return None,
    };
    says(Command::new(name).arg("--version")).map(|_| name.to_owned())
}

pub fn binary(
    project: &Project,
    platform: &Platform,
    mut command: Command,
) -> Result<PathBuf, Problem> {
    project
        .binary_from(&mut command)
        .map_err(|problem| Problem {
            place: platform.to_string(),
            ..problem
        })
}
