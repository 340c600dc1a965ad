use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::unchanged::{self, Messages};
use super::{count, last_gen, output, print, shell_word, show_warnings, summary, warning_lines};
use crate::base::problem::{Problem, Problems, Result, suggest};
use crate::facts::config;
use crate::facts::observed;
use crate::history::{self, Difference, DifferenceKind, Lock};
use crate::openapi::load::Location;
use crate::output::docs;
use crate::output::workflows::{self, Layout};
use crate::output::write::{self, Changes};
use crate::output::{emit, report};
use crate::pipeline::{Build, Input};
use crate::spec::{self, Change, Upgrade};
use crate::tools::origin;

const STARTING_AFRESH: &str = "If nobody has state or configurations for this provider yet, delete tfsmith.lock and the crate's provider_code_spec.json to start afresh";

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
    /// Also write a JSON report of how each operation is used, with every doubt and warning
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Do not change the crate, and fail if it is out of date
    #[arg(long)]
    check: bool,
    /// Continue despite breaking changes, for which users may have to edit their configurations
    #[arg(long)]
    pub(super) accept_breaking: bool,
    /// Apply the renames and type changes that were held back to keep existing configurations valid, for these resources or for all
    #[arg(long, value_name = "NAME", num_args = 0..)]
    adopt: Option<Vec<String>>,
    /// An upgrade cannot be written before its hook file exists, so it is not demanded yet.
    #[arg(skip)]
    pub(super) is_adding_hook: bool,
    /// None if this run must not be skipped, nor let a later one be.
    #[arg(skip)]
    pub(super) skippable: Option<unchanged::Run>,
}

impl Gen {
    pub fn run(mut self) -> Result<ExitCode> {
        self.input.adopted.clone_from(&self.adopt);
        let last_out = last_gen::complete(&mut self.input);
        let out = self.out.as_deref().or(last_out.as_deref());
        if !self.check && self.report.is_none() && self.adopt.is_none() {
            self.skippable = unchanged::Run::start(&self.input, out);
        }
        let skippable = self.skippable.as_ref();
        if let Some(messages) = skippable.and_then(|run| run.done_before(&self.input, out)) {
            eprint!("{}", messages.warnings);
            return print(&messages.summary);
        }
        let build = self.input.build(out)?;
        Problems::check(unknown_names(
            &build,
            self.adopt.as_deref().unwrap_or_default(),
        ))?;
        show_warnings(&build.warnings);
        let said = self.write(&build)?;
        // The process is about to end, which frees a large document far sooner.
        std::mem::forget(build);
        print(&said)
    }

    /// Writes or checks the crate, and returns what to tell the user.
    pub(super) fn write(&self, build: &Build) -> Result<String> {
        Problems::check(Vec::from_iter(build.lock.taken.clone()))?;
        let files = emit::emit(&build.spec, &write::taken_over(&build.out)?)?;
        if let Some(report) = &self.report {
            let written = files.keys().map(|name| build.out.join(name));
            let in_use: Vec<_> = written.chain(build.inputs.iter().cloned()).collect();
            output::check("--report", report, &in_use)?;
        }
        let oversized = (files.iter())
            .filter_map(|(name, file)| docs::oversized(&build.out.join(name), file.content.len()));
        show_warnings(&oversized.collect::<Vec<_>>());
        let mut changes = Changes::for_crate(&build.out, files, editable_input(build))?;
        let lock = build.next_lock();
        changes.add(build.lock.path.clone(), lock.to_text())?;
        changes.removals.extend(build.lock.superseded.clone());
        let provider = &build.spec.provider;
        let wanted = Some(&provider.workflows).filter(|_| !provider.workspace_member);
        let new_workflows = workflows::add(&mut changes, &build.out, &self.layout(build), wanted)?;
        let differences = build.differences(&lock);
        let held = match self.adopt {
            None => self.hold(build, &differences),
            // What adopting changes was asked for. Only the other breaks need accepting.
            Some(_) => {
                let unadopted = Input {
                    adopted: None,
                    ..self.input.clone()
                };
                let lock = Lock::of(&unadopted.build(Some(&build.out))?.spec);
                self.hold(build, &build.differences(&lock))
            }
        };
        if self.check {
            self.write_report(build)?;
            Problems::check([stale_files(build, &changes), held].concat())?;
            return Ok(format!("{} is up to date.\n", build.out.display()));
        }
        Problems::check(held)?;
        changes.apply()?;
        origin::record(&self.input, build)?;
        self.write_report(build)?;
        // Once a change is published, the next run may have other things to say.
        if let Some(run) = self.skippable.as_ref().filter(|_| differences.is_empty()) {
            let messages = Messages {
                warnings: warning_lines(&build.warnings),
                summary: self.summary(build, &Changes::default(), &[], &[]),
            };
            run.record(build, &changes, messages);
        }
        Ok(self.summary(build, &changes, &differences, &new_workflows))
    }

    /// The workflows run a bare `tfsmith gen`, so they lie beside tfsmith.yaml only if that makes this crate.
    fn layout(&self, build: &Build) -> Layout {
        let (own, config) = (&self.input, &build.config);
        let file = own.config.clone().unwrap_or(config::FILE_NAME.into());
        let (Some(root), Some(document)) = (file.parent(), &config.spec) else {
            return Layout::Crate;
        };
        let usual = format!("terraform-provider-{}", build.spec.provider.name);
        let usual = root.join(config.out.as_ref().unwrap_or(&usual));
        let is_configured = file.ends_with(config::FILE_NAME)
            && build.lock.path.parent() == Some(root)
            && (own.name.is_none() || config.name.is_none() || own.name == config.name)
            && write::resolved(&usual) == write::resolved(&build.out);
        let is_file = matches!(Location::new(document.as_ref(), root), Location::File(_));
        match is_configured {
            true => Layout::of(root, &build.out, is_file.then_some(document)),
            false => Layout::Crate,
        }
    }

    /// What would break users unannounced, or leave their state unreadable.
    fn hold(&self, build: &Build, differences: &[Difference]) -> Vec<Problem> {
        let place = build.lock.path.display();
        let (breaking, urgent): (Vec<_>, Vec<_>) = (differences.iter())
            .filter(|change| change.breaking)
            .cloned()
            .partition(|change| build.needs_accepting(change));
        let warnings = urgent.iter().map(|change| {
            let effect = match change.kind {
                DifferenceKind::MadeSensitive => {
                    "an output that shows the value now needs `sensitive = true`"
                }
                _ => "changing the value in place would erase data or affect another object",
            };
            Problem::new(
                &place,
                change,
                format!("{effect}; tell the provider's users"),
            )
        });
        show_warnings(&warnings.collect::<Vec<_>>());

        let mut held = Vec::new();
        if !self.accept_breaking && !breaking.is_empty() {
            let lines: Vec<_> = breaking.iter().map(ToString::to_string).collect();
            let mut remedy = format!(
                "pass --accept-breaking to continue, and raise the major version number. {STARTING_AFRESH}"
            );
            if let Some(lines) = history::keeping_names(&breaking) {
                _ = write!(
                    remedy,
                    ". For a rename, these lines in tfsmith.yaml keep the published name:\n\n{lines}"
                );
            }
            held.push(Problem::new(
                &place,
                format!(
                    "{} since the published version:\n    {}",
                    count(lines.len(), "breaking change"),
                    lines.join("\n    ")
                ),
                remedy,
            ));
        }
        match self.is_adding_hook {
            true => show_warnings(&missing_upgrades(build)),
            false => held.extend(missing_upgrades(build)),
        }
        held
    }

    fn write_report(&self, build: &Build) -> Result<()> {
        let report = || {
            spec::to_text(&report::report(
                &build.spec,
                &build.findings,
                &build.warnings,
            ))
        };
        self.report
            .as_ref()
            .map_or(Ok(()), |path| write::file(path, &report()))
    }

    fn summary(
        &self,
        build: &Build,
        changes: &Changes,
        gains: &[Difference],
        new_workflows: &[PathBuf],
    ) -> String {
        let (spec, out) = (&build.spec, &build.out);
        let name = &spec.provider.name;
        let changed = count(changes.writes.len() + changes.removals.len(), "file");
        let mut text = format!(
            "Generated terraform-provider-{name} in {} ({changed} changed).\n",
            out.display()
        );
        text += &summary::contents(spec, &build.findings);
        // Outside the crate they may be a surprise, and GitHub will run them.
        if let Some(first) = new_workflows.first().filter(|path| !path.starts_with(out)) {
            _ = writeln!(
                text,
                "  {} in {}; to leave one out, list it under `workflows.skip` in tfsmith.yaml",
                count(new_workflows.len(), "new workflow"),
                first.parent().unwrap_or(first).display()
            );
        }
        text += &summary::gains(gains);
        text += &summary::waiting(&build.findings.waiting);
        text += &summary::doubts(&build.findings.doubts);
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
        let flags = document.unwrap_or_default() + config.as_deref().unwrap_or_default();
        _ = write!(
            text,
            "\nTo review every resource, in a table or on a web page:\n  tfsmith explain{flags}\n  tfsmith explain{flags} --html review.html\n",
        );
        // The file is among the inputs wherever there is a configuration, which `probe` needs.
        let mut inputs = build.inputs.iter();
        let is_unprobed = inputs.any(|path| path.ends_with(observed::FILE_NAME) && !path.exists());
        if is_unprobed && build.document.is_some() && !build.spec.resources.is_empty() {
            let config = config.as_deref().unwrap_or_default();
            _ = writeln!(
                text,
                "To check those inferences against the live API:\n  tfsmith probe{config}"
            );
        }
        _ = write!(
            text,
            "To make Terraform use the provider in this shell:\n  {}\n",
            super::evaluated(&format!("tfsmith dev --crate {}", word(out)))
        );
        text
    }
}

/// The errors of `--check`: one for each file that `gen` would change, or one summary if there are many.
fn stale_files(build: &Build, changes: &Changes) -> Vec<Problem> {
    const MOST_LISTED: usize = 8;
    let remedy = "run `tfsmith gen` and commit the result";
    let written = (changes.writes.iter()).map(|(path, _)| (path.display(), "is out of date"));
    let removed = (changes.removals.iter()).map(|path| (path.display(), "is no longer generated"));
    let stale: Vec<_> = written.chain(removed).collect();
    if stale.len() <= MOST_LISTED {
        let each = stale.iter();
        return (each.map(|(path, fault)| Problem::new(path, fault, remedy))).collect();
    }
    let mut message = format!(
        "is out of date: `tfsmith gen` would change {} files",
        stale.len()
    );
    let (then, now) = (&build.published.tfsmith, env!("CARGO_PKG_VERSION"));
    if !then.is_empty() && then != now {
        _ = write!(
            message,
            ". The crate was generated by tfsmith {then}, and this is tfsmith {now}"
        );
    }
    for (path, fault) in &stale[..MOST_LISTED] {
        _ = write!(message, "\n    {path}: {fault}");
    }
    _ = write!(message, "\n    and {} more", stale.len() - MOST_LISTED);
    vec![Problem::new(build.out.display(), message, remedy)]
}

/// The names after `--adopt` that are neither published nor generated.
fn unknown_names(build: &Build, names: &[String]) -> Vec<Problem> {
    if names.is_empty() {
        return Vec::new();
    }
    let now = Lock::of(&build.spec);
    let sections = [&build.published, &now]
        .into_iter()
        .flat_map(Lock::sections);
    let known =
        sections.flat_map(|(section, entries)| entries.keys().map(move |name| (section, name)));
    let unknown = names.iter().filter(|given| {
        !(known.clone()).any(|(section, name)| section.is_named(&now.provider, name, given))
    });
    let problem = |name: &String| {
        let remedy = suggest(
            name,
            known.clone().map(|(_, name)| name),
            "give a name that `tfsmith gen` lists as held back, and put SPEC before --adopt",
        );
        Problem::new("--adopt", format!("nothing is named `{name}`"), remedy)
    };
    unknown.map(problem).collect()
}

/// A code specification of tfsmith's may be edited in the crate, and generated from where it lies.
fn editable_input(build: &Build) -> Option<&std::path::Path> {
    match &build.source {
        Location::File(path) if build.is_own_format => Some(path),
        _ => None,
    }
}

/// The conversions of state that only a hook can make, and that none does.
fn missing_upgrades(build: &Build) -> Vec<Problem> {
    let mut missing = Vec::new();
    for resource in &build.spec.resources {
        let (name, file) = (&resource.name, emit::hook_file("resources", &resource.name));
        for Upgrade { from, changes } in &resource.upgrades {
            for change in changes {
                let Change::Hook(path) = change else { continue };
                let attribute = path
                    .iter()
                    .rfind(|step| *step != "*")
                    .map_or("", String::as_str);
                let source = std::fs::read_to_string(build.out.join(&file)).unwrap_or_default();
                let remedy = match resource.hooks {
                    true if history::hook::upgrades(&source, attribute) => continue,
                    true => format!(
                        "convert the attribute in `upgrade` in {file}, which `tfsmith hook {name} --accept-breaking` creates"
                    ),
                    false => format!(
                        "run `tfsmith hook {name} --accept-breaking`, and convert the attribute in `upgrade` in {file}"
                    ),
                };
                let message = format!(
                    "the type of `{}` in `{name}` has changed, and tfsmith cannot convert state of version {from}",
                    path.join(".")
                );
                let remedy = format!("{remedy}. {STARTING_AFRESH}");
                missing.push(Problem::new(build.lock.path.display(), message, remedy));
            }
        }
    }
    missing
}
