mod environment;
mod prompt;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{print, summary};
use crate::base::problem::{Problem, Problems, Result, printable};
use crate::facts::config::{self, ConfigFile};
use crate::facts::observed::{self, Facts, File};
use crate::openapi::normalise::Api;
use crate::output::write;
use crate::pipeline::{Build, Input};

use crate::tools::probe::engine::context::{Context, Shared};
use crate::tools::probe::engine::limits::{INTERRUPTED, Limits};
use crate::tools::probe::journal::{self, Journal};
use crate::tools::probe::objects::cleanup::clean_up;
use crate::tools::probe::plan;
use crate::tools::probe::run::Run;
use table::Row;

#[derive(clap::Args)]
#[command(
    after_help = "The endpoint and credentials come from the provider's environment variables.\n\nExamples:\n  ACME_ENDPOINT=https://staging.example.com ACME_TOKEN=... tfsmith probe\n  tfsmith probe order webhook\n  tfsmith probe --check --yes    in a nightly job"
)]
pub struct Probe {
    /// The resources to probe [default: all that can be created and deleted]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Do not ask before creating objects
    #[arg(long)]
    yes: bool,
    /// Only read existing objects, and create or change nothing
    #[arg(long)]
    read_only: bool,
    /// Do not update tfsmith.observed.yaml, and fail if the API now behaves differently
    #[arg(long)]
    check: bool,
    /// The maximum number of requests per second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
    /// The maximum number of requests, counting retries and polls but not clean-up
    #[arg(long, value_name = "N", default_value_t = 5_000)]
    max_requests: usize,
    /// The configuration file [default: ./tfsmith.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Probe {
    pub fn run(self) -> Result<ExitCode> {
        if self.config.is_none() && !self.check {
            super::last_gen::ensure_config()?;
        }
        let mut file = ConfigFile::find(self.config.as_deref(), &mut Vec::new())?;
        let folder = file.folder().ok_or_else(|| {
            Problem::new(
                config::FILE_NAME,
                "is not in this folder, and `probe` needs it",
                "write one with `tfsmith init SPEC`",
            )
        })?;
        let before = File::read(&folder)?;
        let build = self.build_unprobed(&mut file)?;
        let document = build.document.as_ref().ok_or_else(|| {
            Problem::new(
                &build.source,
                "is a provider code specification",
                "`probe` needs the OpenAPI document",
            )
        })?;
        let (api, endpoint) = (Api::new(document), environment::endpoint(&build.spec)?);
        let journal = Journal::open(&folder, &endpoint, &environment::credentials(&build.spec))?;
        let shared = Shared {
            document,
            config: &file.config,
            lock: &build.published,
            unprobed: &build.spec,
            limits: Arc::new(Limits::new(self.rate, self.max_requests)),
            journal: journal.into(),
            words: Default::default(),
            nouns: Default::default(),
        };
        let context = Context {
            shared: &shared,
            api: &api,
            file: &file,
            chosen: &Default::default(),
        };
        let start = self.start(&api, &build, &before);
        let (spec, _) = context.resolve(&start, None);
        // These are the mistakes in `samples`.
        file.take_errors()?;
        let named = self.names.iter().map(|name| spec.position_of(name));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let plan = plan::plan(&spec, &context.nouns(), &named, self.read_only);
        environment::check(&spec)?;
        eprint!(
            "{}",
            printable(&prompt::intent(
                context,
                &endpoint,
                &spec,
                &plan,
                self.read_only
            ))
        );
        if !self.yes && !self.read_only {
            super::confirm("tfsmith probe", "it sent nothing")?;
        }

        _ = ctrlc::set_handler(interrupt);
        let clean_up = || {
            if self.read_only {
                Vec::new()
            } else {
                clean_up(context)
            }
        };
        clean_up();
        let run = Run {
            shared: &shared,
            spec: &spec,
            plan: &plan,
            start: &start,
            is_read_only: self.read_only,
        };
        let findings = run.all(|number, name| eprintln!("[{number}/{}] {name}", plan.items.len()));
        let leftovers = clean_up();
        let rows = plan.items.iter().zip(&findings);
        let rows = rows.map(|(item, findings)| Row {
            resource: &spec.resources[item.index],
            item,
            findings,
        });
        let rows: Vec<_> = rows.collect();
        let is_reached = !shared.limits.has_failed_to_reach();
        print(&printable(&table::table(&spec, &plan, &rows, is_reached)))?;
        let outcome = self
            .require_whole(&shared.limits, &endpoint)
            .and_then(|()| self.finish(&folder, &before, &rows));
        // What is left on the account matters most, so it comes last.
        print(&printable(&table::leftovers(
            &leftovers,
            &context.journal().marked_as_deleted,
        )))?;
        outcome
    }

    /// Fails if the run was cut short in a way that makes its findings worthless.
    fn require_whole(&self, limits: &Limits, endpoint: &str) -> Result<()> {
        let (message, remedy) = match limits.check() {
            _ if INTERRUPTED.load(Ordering::SeqCst) => (
                "the probe was interrupted, so it wrote nothing".into(),
                "run it again",
            ),
            _ if limits.has_failed_to_reach() => (
                "the API was not reached, or refused the credentials".into(),
                "check the provider's environment variables, which docs/index.md in the crate lists",
            ),
            Err(reason) if self.check => (
                format!("{reason}, so the check is incomplete"),
                "raise --max-requests",
            ),
            _ => return Ok(()),
        };
        Err(Problem::new(endpoint, message, remedy).into())
    }

    /// The provider as the document and the configuration alone give it. Samples may be for
    /// resources that only the probe finds, so they are checked later.
    fn build_unprobed(&self, file: &mut ConfigFile) -> Result<Build> {
        let input = Input {
            config: self.config.clone(),
            is_unobserved: true,
            ..Input::default()
        };
        let samples = std::mem::take(&mut file.config.samples);
        let (text, tree) = input.read(file, &mut Vec::new())?;
        let build = input
            .build_from(file, &text, tree.clone(), None, Vec::new())
            .or_else(|_| {
                // The configuration may have a section for what only an earlier probe found.
                let input = Input {
                    is_unobserved: false,
                    ..input.clone()
                };
                input.build_from(file, &text, tree, None, Vec::new())
            });
        file.config.samples = samples;
        build
    }

    /// Each probe starts afresh, so that a fact which no longer holds goes. Reading alone could not
    /// learn them all again, so it adds to them.
    fn start<'d>(&self, api: &'d Api<'d>, build: &Build, before: &File) -> BTreeMap<String, Facts> {
        if self.read_only {
            return before.resources.clone();
        }
        let skipped = build
            .findings
            .skipped
            .iter()
            .filter(|skipped| !skipped.is_filtered());
        let mut seeds = plan::seeds(api, &skipped.map(|skipped| &*skipped.operation).collect());
        for (read, facts) in &before.resources {
            let is_found_by_probe = facts.contains_key("read") && !seeds.contains_key(read);
            // A server that shuffles a list sometimes leaves it as it was sent.
            let mut kept = facts.clone();
            kept.retain(|key, _| {
                key.ends_with(".unordered")
                    || is_found_by_probe && (key == "create" || key == "read")
            });
            seeds.entry(read.clone()).or_default().extend(kept);
        }
        seeds
    }

    /// Writes or checks the file. A resource that was not probed, or failed, keeps its facts.
    fn finish(&self, folder: &Path, before: &File, rows: &[Row]) -> Result<ExitCode> {
        let (path, mut after) = (folder.join(observed::FILE_NAME), before.clone());
        let rows: Vec<_> = rows
            .iter()
            .filter(|row| row.item.is_wanted && row.resource.attachment.is_none())
            .collect();
        for row in &rows {
            let facts = after.resources.entry(row.item.read.clone()).or_default();
            *facts = row.findings.merged_with(facts);
        }
        after.resources.retain(|_, facts| !facts.is_empty());
        if self.check {
            let remedy = "run `tfsmith probe` and `tfsmith gen`, and commit the result";
            let changes = rows.iter().flat_map(|row| changes(before, &after, row));
            Problems::check(
                changes
                    .map(|change| Problem::new(path.display(), change, remedy))
                    .collect(),
            )?;
            let unchecked = rows.iter().filter(|row| row.findings.facts.is_none());
            let unchecked: Vec<_> = unchecked
                .map(|row| format!("`{}`", row.resource.name))
                .collect();
            let limit = match unchecked.is_empty() {
                true => String::new(),
                false => format!(" Not checked: {}.", unchecked.join(", ")),
            };
            return print(&format!("{} is up to date.{limit}\n", path.display()));
        }
        if after == *before {
            return print("\nThe probe learnt nothing new, so it wrote no file.\n");
        }
        write::file(&path, &after.to_text())?;
        let input = Input {
            config: self.config.clone(),
            ..Input::default()
        };
        let waiting = input
            .build(None)
            .map(|build| summary::waiting(&build.findings.waiting));
        print(&format!(
            "\nWrote {}. Run `tfsmith gen` to use it.\n{}",
            path.display(),
            waiting.unwrap_or_default()
        ))
    }
}

/// The journal is always up to date, so a second Ctrl-C can end the process where it is.
fn interrupt() {
    if INTERRUPTED.swap(true, Ordering::SeqCst) {
        eprintln!(
            "Stopped. The next probe will remove the objects that {} lists.",
            journal::FILE_NAME
        );
        std::process::exit(1);
    }
    eprintln!("Interrupted. The probe is removing its objects; press Ctrl-C again to leave them.");
}

/// How this probe of one resource differs from the recorded one.
fn changes(before: &File, after: &File, row: &Row) -> Vec<String> {
    let (name, none) = (&row.resource.name, Facts::new());
    let [old, new] =
        [before, after].map(|file| file.resources.get(&row.item.read).unwrap_or(&none));
    let mut changes = Vec::new();
    if row.findings.facts.is_none() && !old.is_empty() {
        changes.push(format!("`{name}` could be probed before, and now cannot"));
    }
    for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        let [was, is] = [old, new].map(|facts| {
            facts
                .get(key)
                .map_or("not observed".into(), |fact| fact.is.to_string())
        });
        changes
            .extend((was != is).then(|| format!("`{name}`: `{key}` was {was}, and now is {is}")));
    }
    changes
}
