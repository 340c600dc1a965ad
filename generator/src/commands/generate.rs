use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{count, print, shell_word, show_warnings};
use crate::history::{self, Lock};
use crate::load::Location;
use crate::pipeline::{Build, Input};
use crate::problem::{Problem, Problems, Result};
use crate::spec::{self, Change, Upgrade};
use crate::write::{self, Changes};
use crate::{emit, report};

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
    /// Go on although users' configurations may have to change
    #[arg(long)]
    pub(super) accept_breaking: bool,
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
        let mut changes = Changes::for_crate(
            &build.out,
            emit::emit(&build.spec, &write::taken_over(&build.out)?)?,
            source,
        )?;
        let lock = Lock::of(&build.spec);
        changes.add(build.lock_folder.join(history::FILE_NAME), lock.to_text())?;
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
        self.hold(build, &lock)?;
        changes.apply()?;
        self.write_report(build)?;
        Ok(self.summary(build, &changes))
    }

    /// Stops what would break users unannounced, or leave their state unreadable.
    fn hold(&self, build: &Build, lock: &Lock) -> Result<()> {
        let place = build.lock_folder.join(history::FILE_NAME);
        let mut held = Vec::new();
        if !self.accept_breaking && build.published.version > 0 {
            let breaking: Vec<_> = history::compare(&build.published, lock)
                .into_iter()
                .filter(|change| change.breaking)
                .map(|change| format!("\n    {change}"))
                .collect();
            let message = format!(
                "{} with what was published:{}",
                count(breaking.len(), "break"),
                breaking.concat()
            );
            held.extend((!breaking.is_empty()).then(|| {
                Problem::new(
                    place.display(),
                    message,
                    "pass --accept-breaking to go on, and raise the major version number",
                )
            }));
        }
        for resource in &build.spec.resources {
            let known = build
                .published
                .resources
                .get(&resource.name)
                .map_or(0, |published| published.upgrades.len());
            for (index, Upgrade { from, changes }) in resource.upgrades.iter().enumerate() {
                for change in changes.iter().filter(|_| !resource.hooks || index >= known) {
                    let Change::Hook(path) = change else { continue };
                    let name = &resource.name;
                    let message = format!(
                        "state of `{name}` at version {from} has no `{}` that tfsmith can convert",
                        path.join(".")
                    );
                    match resource.hooks {
                    true => show_warnings(&[Problem::new(place.display(), message, format!("set it in `upgrade` in {}", emit::hook_file(name, false)))]),
                    false => held.push(Problem::new(place.display(), message, format!("run `tfsmith hook {name} --accept-breaking`, and set it in `upgrade`"))),
                }
                }
            }
        }
        Problems::check(held)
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
        let leases = spec
            .ephemeral_resources
            .iter()
            .map(|lease| &lease.name)
            .collect();
        let actions = spec.actions.iter().map(|action| &action.name).collect();
        let all = [
            ("resource", resources),
            ("data source", sources),
            ("ephemeral resource", leases),
            ("action", actions),
        ];
        for (noun, names) in all
            .into_iter()
            .filter(|(noun, names)| *noun == "resource" || !names.is_empty())
        {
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
