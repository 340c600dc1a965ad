//! The project's scripts: `cargo xtask COMMAND`.

mod bench;
mod checks;
mod cross;
mod demo;
mod install;
mod outside;
mod shell;
mod survey;

use anyhow::{Result, bail};
use xtask::tools::{OPENTOFU, TERRAFORM};
use xtask::{cargo, run};

const USAGE: &str = "usage: cargo xtask COMMAND

  demo                  generate the HashiCups provider, and apply, update and destroy with it
  try EXAMPLE           start an example's real server, and a shell to run Terraform in
  test [FILTER]         run the tests, in real Terraform and OpenTofu too
  lint                  rustfmt and clippy, on generated code too, and a type check of the review page's script
  snapshots [--accept]  show how generated files differ from the committed ones, or accept that
  install-check         install from git and from a package, and build what each generates
  outside-checks DIR    run the conformance suites and the checks of the corpus in DIR
  cross-check [PART]... build HashiCups for other platforms, and run it on those that Linux can
  bench [PART|FILE]...  measure each command and a running provider, or the parts named; FILE is a large document
  survey DIR [PROGRAM]  count what is left unexplained in DIR's documents, and the publishers of each rule
  seed-lock             give generated crates the dependency versions that the workspace tests";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["demo"] => demo::run(),
        ["test", filter @ ..] => {
            TERRAFORM.get()?;
            OPENTOFU.get()?;
            run(cargo("", &["test", "--workspace", "--locked", "--no-fail-fast"]).args(filter))
        }
        ["try", name] => shell::run(name),
        ["lint"] => checks::lint(),
        ["snapshots", rest @ ..] if matches!(rest, [] | ["--accept"]) => {
            let mut test = cargo(
                "",
                &[
                    "test",
                    "--workspace",
                    "--quiet",
                    "--test",
                    "generating",
                    "are_current",
                ],
            );
            run(test.env("ACCEPT_SNAPSHOTS", if rest.is_empty() { "" } else { "yes" }))
        }
        ["install-check"] => install::check(),
        ["outside-checks", folder] => outside::check(folder.as_ref()),
        ["cross-check", parts @ ..] => cross::check(parts),
        ["bench", arguments @ ..] => bench::run_parts(arguments),
        ["measure", log, program, arguments @ ..] => bench::measure::child(log, program, arguments),
        ["survey", folder, program @ ..] if program.len() < 2 => {
            survey::run(folder.as_ref(), program.first().map(AsRef::as_ref))
        }
        ["seed-lock"] => install::seed_lock(),
        _ => bail!(USAGE),
    }
}
