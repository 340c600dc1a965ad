//! Runs the suites that are kept outside this repository, since their contents are not ours to commit.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::tools::{Cli, OPENTOFU, TERRAFORM};

const BOTH: &[Cli] = &[TERRAFORM, OPENTOFU];

/// A script with its arguments, and the CLIs to run it with. In the line, `{dir}` stands for the
/// suites' folder and `{cli}` for a CLI's path.
const SUITES: &[(&str, &[Cli])] = &[
    ("conformance/run.py --cli {cli}", BOTH),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/faults.py",
        BOTH,
    ),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/shapes.py
            OpenObject AsterisksKept RedirectedRead",
        BOTH,
    ),
    (
        "corpus/commands.py
            init_keeps_history other_provider_keeps_lock report_keeps_input
            diff_sees_lost_delete diff_sees_smaller_enum diff_sees_lost_sensitivity
            sensitive_reaches_data_sources query_keeps_spelling wait_needs_done
            code_specification_heeds_resources code_specification_heeds_hooks
            enum_keeps_spelling quoted_write_only property_named_mapping pattern_ends
            placeholder_is_no_endpoint docs_keep_links
            package_keeps_other_namespace package_refuses_text
            lock_check_needs_a_mirror lock_keeps_symlink",
        &[],
    ),
    ("corpus/check.py", &[]),
    // One of Swagger 2.0, and one of OpenAPI 3.1 with many unions.
    (
        "corpus/check.py harbor kong --compile-for {cli}",
        &[TERRAFORM],
    ),
];

/// Every suite runs, so that one run shows all that fails.
pub fn check(folder: &Path) -> Result<()> {
    let (tfsmith, folder) = (xtask::program("tfsmith")?, std::path::absolute(folder)?);
    let scratch = tempfile::tempdir()?;
    let serving = path_that_serves(&tfsmith, scratch.path())?;
    let mut failures = Vec::new();
    for (line, clis) in SUITES {
        let mut runs = Vec::new();
        for (index, cli) in clis.iter().enumerate() {
            // The first CLI gets the compiled provider, and the second the served one.
            runs.push((cli.get()?, index > 0));
        }
        if runs.is_empty() {
            runs.push(Default::default());
        }
        for (cli, is_served) in runs {
            let mut words = line.split_whitespace().map(|word| {
                word.replace("{dir}", &folder.to_string_lossy())
                    .replace("{cli}", &cli.to_string_lossy())
            });
            let mut command = Command::new("python3");
            command
                .arg("-B")
                .args(words.next().map(|script| folder.join(script)));
            command.arg("--tfsmith").arg(&tfsmith).args(words);
            if is_served {
                command.env("PATH", &serving).env_remove("CARGO_TARGET_DIR");
            } else {
                command.env("CARGO_TARGET_DIR", xtask::providers_target());
            }
            xtask::forget_package(&mut command);
            failures.extend(
                xtask::run(&mut command)
                    .err()
                    .map(|error| error.to_string()),
            );
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// A PATH on which `cargo build --target-dir DIR` builds nothing, and puts the served provider there.
fn path_that_serves(tfsmith: &Path, folder: &Path) -> Result<OsString> {
    let script = format!(
        r#"#!/bin/sh
set -e
while [ "$1" != --target-dir ]; do shift; done
CARGO=false {tfsmith:?} dev --crate . --no-gen > /dev/null
mkdir -p "$2/debug"
cp -P target/tfsmith/* "$2/debug"
"#
    );
    std::fs::write(folder.join("cargo"), script)?;
    xtask::run(Command::new("chmod").arg("+x").arg(folder.join("cargo")))?;
    let usual = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::iter::once(folder.to_owned()).chain(std::env::split_paths(&usual));
    Ok(std::env::join_paths(folders)?)
}
