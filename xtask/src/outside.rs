//! Runs the suites that are kept outside this repository, since their contents are not ours to commit.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, ensure};
use xtask::tools::{Cli, OPENTOFU, TERRAFORM};

/// What a suite drives, and how it gets the provider that it generates.
enum Run {
    WithNoCli,
    Compiled(Cli),
    /// The tables and the engine are the same, so few runs need a compiler.
    Served(Cli),
}

const BOTH: &[Run] = &[Run::Served(TERRAFORM), Run::Served(OPENTOFU)];
/// The suites spend much of their time waiting.
const AT_ONCE: usize = 3;

/// A script with its arguments, and its runs. In the line, `{dir}` stands for the suites' folder,
/// `{root}` for this repository and `{cli}` for a CLI's path.
const SUITES: &[(&str, &[Run])] = &[
    // It installs its servers with micromamba and pip, and starts and stops them.
    ("servers/live.py --cli {cli}", BOTH),
    (
        "conformance/run.py --cli {cli}",
        &[Run::Compiled(TERRAFORM), Run::Served(OPENTOFU)],
    ),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/faults.py",
        BOTH,
    ),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/shapes.py",
        BOTH,
    ),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/reported.py",
        BOTH,
    ),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/safety.py",
        BOTH,
    ),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/styles.py",
        BOTH,
    ),
    (
        "conformance/run.py --cli {cli} --cases {dir}/conformance/plans.py",
        BOTH,
    ),
    ("conformance/estate.py --cli {cli}", BOTH),
    ("conformance/probing.py", &[Run::WithNoCli]),
    (
        "{root}/generator/tests/probing/unharmed.py --cli {cli} --cases {dir}/conformance/cases.py",
        &[Run::Served(TERRAFORM)],
    ),
    ("corpus/commands.py", &[Run::WithNoCli]),
    ("corpus/regenerating.py", &[Run::WithNoCli]),
    ("corpus/check.py", &[Run::WithNoCli]),
    // One of Swagger 2.0, and one of OpenAPI 3.1 with many unions.
    (
        "corpus/check.py harbor kong --compile-for {cli}",
        &[Run::Compiled(TERRAFORM)],
    ),
    ("corpus/official.py", &[Run::WithNoCli]),
    (
        "corpus/official.py --facts {dir}/corpus/official_2.tsv",
        &[Run::WithNoCli],
    ),
];

/// Every suite runs, so that one run shows all that fails.
pub fn check(folder: &Path) -> Result<()> {
    let (tfsmith, folder) = (xtask::program("tfsmith")?, std::path::absolute(folder)?);
    let mut suites = Vec::new();
    for (line, runs) in SUITES {
        let each = |run| command(line, run, &tfsmith, &folder);
        suites.push(runs.iter().map(each).collect::<Result<Vec<_>>>()?);
    }
    let (waiting, failures) = (Mutex::new(suites.into_iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no worker panics").next();
    std::thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(|| {
                for mut command in std::iter::from_fn(next).flatten() {
                    let failure = run_whole(&mut command).err().map(|error| error.to_string());
                    failures.lock().expect("no worker panics").extend(failure);
                }
            });
        }
    });
    let failures = failures.into_inner()?;
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

fn command(line: &str, run: &Run, tfsmith: &Path, folder: &Path) -> Result<Command> {
    let cli = match run {
        Run::WithNoCli => PathBuf::new(),
        Run::Compiled(cli) | Run::Served(cli) => cli.get()?,
    };
    let mut words = line.split_whitespace().map(|word| {
        word.replace("{dir}", &folder.to_string_lossy())
            .replace("{root}", &xtask::root().to_string_lossy())
            .replace("{cli}", &cli.to_string_lossy())
    });
    let mut command = Command::new("python3");
    command
        .arg("-B")
        .args(words.next().map(|script| folder.join(script)));
    command.arg("--tfsmith").arg(tfsmith).args(words);
    // Where the scripts of the live suite install their servers.
    command.env("TOOLS", xtask::root().join(".tools/outside"));
    match run {
        Run::Served(_) => command.env("SERVED", "1").env_remove("CARGO_TARGET_DIR"),
        _ => (command.env_remove("SERVED")).env("CARGO_TARGET_DIR", xtask::providers_target()),
    };
    xtask::forget_package(&mut command);
    Ok(command)
}

/// Prints a suite's output in one piece, since others run beside it.
fn run_whole(command: &mut Command) -> Result<()> {
    let started = Instant::now();
    let output = command.output()?;
    let seconds = started.elapsed().as_secs();
    let words: Vec<_> = command.get_args().map(OsStr::to_string_lossy).collect();
    let (line, text) = (words.join(" "), [output.stderr, output.stdout].concat());
    println!(
        "== {line} ({seconds} s)\n{}",
        String::from_utf8_lossy(&text)
    );
    ensure!(output.status.success(), "{line} failed");
    Ok(())
}
