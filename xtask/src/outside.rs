//! Runs the suites that are kept outside this repository, since their contents are not ours to commit.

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
    let mut failures = Vec::new();
    for (line, clis) in SUITES {
        let mut paths = clis
            .iter()
            .map(|cli| cli.get())
            .collect::<Result<Vec<_>>>()?;
        if paths.is_empty() {
            paths.push(Default::default());
        }
        for cli in paths {
            let mut words = line.split_whitespace().map(|word| {
                word.replace("{dir}", &folder.to_string_lossy())
                    .replace("{cli}", &cli.to_string_lossy())
            });
            let mut command = Command::new("python3");
            command
                .arg("-B")
                .args(words.next().map(|script| folder.join(script)));
            command.arg("--tfsmith").arg(&tfsmith).args(words);
            command.env("CARGO_TARGET_DIR", xtask::providers_target());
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
