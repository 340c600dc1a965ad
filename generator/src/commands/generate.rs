use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{count, print, shell_word, show_warnings};
use crate::load::Location;
use crate::lock::{self, Lock};
use crate::pipeline::{Build, Input};
use crate::problem::{Problem, Problems, Result};
use crate::write::{self, Changes};
use crate::{emit, report, spec};

const MOST_NAMES: usize = 6;

#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  tfsmith gen openapi.json --name acme\n  tfsmith gen            with a tfsmith.yaml\n  tfsmith gen --check    in CI"
)]
pub struct Gen {
    #[command(flatten)]
    pub(super) input: Input,
    /// The crate's folder [default: terraform-provider-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write, as JSON, what became of each operation
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Leave the crate alone, and fail if it is out of date
    #[arg(long)]
    check: bool,
    /// Go on although a published resource or data source would disappear
    #[arg(long)]
    accept_breaking: bool,
}

impl Gen {
    pub fn run(self) -> Result<ExitCode> {
        let build = self.input.build(self.out.as_deref())?;
        show_warnings(&build.warnings);
        print(&self.write(&build)?)
    }

    /// Writes or checks the crate, and returns what to tell the user.
    pub(super) fn write(&self, build: &Build) -> Result<String> {
        let source = if let Location::File(path) = &build.source {
            Some(&**path)
        } else {
            None
        };
        let mut changes = Changes::for_crate(&build.out, emit::emit(&build.spec)?, source)?;
        let lock = Lock::of(&build.spec);
        changes.add(
            build.lock_folder.join(lock::FILE_NAME),
            spec::to_text(&lock),
        )?;
        if self.check {
            self.write_report(build)?;
            let stale = changes
                .writes
                .iter()
                .map(|(path, _)| (path, "is out of date"))
                .chain(
                    changes
                        .removals
                        .iter()
                        .map(|path| (path, "is no longer generated")),
                );
            Problems::check(
                stale
                    .map(|(path, fault)| {
                        Problem::new(
                            path.display(),
                            fault,
                            "run `tfsmith gen` and commit the result",
                        )
                    })
                    .collect(),
            )?;
            return Ok(format!("{} is up to date.\n", build.out.display()));
        }
        if !self.accept_breaking {
            Problems::check(build.published.losses(&lock, &build.lock_folder))?;
        }
        changes.apply()?;
        self.write_report(build)?;
        Ok(self.summary(build, &changes))
    }

    fn write_report(&self, build: &Build) -> Result<()> {
        let report = || {
            spec::to_text(&report::report(
                &build.spec,
                &build.skipped,
                &build.warnings,
            ))
        };
        self.report
            .as_ref()
            .map_or(Ok(()), |path| write::file(path, &report()))
    }

    fn summary(&self, build: &Build, changes: &Changes) -> String {
        let Build {
            spec, out, skipped, ..
        } = build;
        let name = &spec.provider.name;
        let changed = count(changes.writes.len() + changes.removals.len(), "file");
        let mut text = format!(
            "Generated terraform-provider-{name} in {} ({changed} changed).\n",
            out.display()
        );
        let resources: Vec<_> = spec
            .resources
            .iter()
            .map(|resource| &resource.name)
            .collect();
        let sources: Vec<_> = spec
            .data_sources
            .iter()
            .map(|source| &source.name)
            .collect();
        for (noun, names) in [("resource", resources), ("data source", sources)] {
            let shown: Vec<_> = names
                .iter()
                .take(MOST_NAMES)
                .map(|own| format!("{name}_{own}"))
                .collect();
            let (colon, more) = (
                if names.is_empty() { "" } else { ": " },
                if names.len() > MOST_NAMES {
                    ", ..."
                } else {
                    ""
                },
            );
            _ = writeln!(
                text,
                "  {}{colon}{}{more}",
                count(names.len(), noun),
                shown.join(", ")
            );
        }
        if !skipped.is_empty() {
            _ = writeln!(text, "  {} left out", count(skipped.len(), "operation"));
        }
        let word = |path: &std::path::Path| shell_word(&path.to_string_lossy());
        let document = self
            .input
            .spec
            .as_ref()
            .filter(|_| matches!(build.source, Location::File(_)))
            .map(|path| format!(" --spec {}", word(path)));
        let config = self
            .input
            .config
            .as_ref()
            .map(|path| format!(" --config {}", word(path)));
        _ = write!(
            text,
            "\nTo see what was inferred, and why:\n  tfsmith explain{}{}\n",
            document.unwrap_or_default(),
            config.unwrap_or_default()
        );
        _ = write!(
            text,
            "To build it, and point Terraform in this shell at it:\n  eval \"$(tfsmith dev --crate {})\"\n",
            word(out)
        );
        text
    }
}
