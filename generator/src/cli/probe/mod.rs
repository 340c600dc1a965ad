mod table;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use super::{print, summary};
use crate::base::names;
use crate::base::problem::{Problem, Problems, Result, printable, suggest};
use crate::facts::config::{self, ConfigFile};
use crate::facts::observed::{self, Facts, File};
use crate::openapi::normalise::Api;
use crate::output::write;
use crate::pipeline::{Build, Input};
use crate::spec::{Provider, Scheme, Spec};
use crate::tools::probe::journal::Journal;
use crate::tools::probe::lab::Lab;
use crate::tools::probe::plan::{self, Plan};
use crate::tools::probe::run::{self, Outcome, Run};
use crate::tools::probe::tap::{INTERRUPTED, Tap};

#[derive(clap::Args)]
#[command(
    after_help = "The endpoint and credentials come from the provider's environment variables.\n\nExamples:\n  ACME_ENDPOINT=https://staging.example.com ACME_TOKEN=... tfsmith probe\n  tfsmith probe order webhook\n  tfsmith probe --check --yes    in a nightly job"
)]
pub struct Probe {
    /// The resources to probe [default: all that can be made and deleted]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Do not ask before making objects
    #[arg(long)]
    yes: bool,
    /// Only read objects that exist
    #[arg(long)]
    read_only: bool,
    /// Write nothing, and fail if the API has changed
    #[arg(long)]
    check: bool,
    /// The most requests in a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
    /// The most requests in all, besides those that clean up
    #[arg(long, value_name = "N", default_value_t = 5_000)]
    max_requests: usize,
    /// [default: ./tfsmith.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Probe {
    pub fn run(self) -> Result<ExitCode> {
        let mut file = ConfigFile::find(self.config.as_deref(), &mut Vec::new())?;
        let folder = file.folder().ok_or_else(|| {
            Problem::new(
                config::FILE_NAME,
                "is not here, and `probe` needs it",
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
        let (api, endpoint) = (Api::new(document), endpoint(&build.spec)?);
        let lab = Lab {
            api: &api,
            file: &file,
            lock: &build.published,
            provider: &build.spec.provider.name,
            tap: Tap::new(self.rate, self.max_requests),
            journal: Journal::open(&folder, &endpoint, &credentials(&build.spec))?.into(),
            marker: format!("tfsmithprobe{:04x}", RandomState::new().hash_one(()) as u16),
        };
        let start = self.start(&api, &build, &before);
        let (spec, _) = lab.resolve(&start, None);
        lab.check_samples()?;
        let plan = plan::plan(&spec, &self.reads(&spec)?, self.read_only);
        lab.check_settings(&spec)?;
        self.confirm(&lab, &endpoint, &spec, &plan)?;

        _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::SeqCst));
        let clean_up = || {
            if self.read_only {
                Vec::new()
            } else {
                run::clean_up(&lab)
            }
        };
        clean_up();
        let run = Run {
            lab: &lab,
            spec: &spec,
            start: &start,
            is_read_only: self.read_only,
        };
        let outcomes = run.all(&plan, |done, name| {
            eprintln!("[{}/{}] {name}", done + 1, plan.items.len())
        });
        let left = clean_up();
        print(&printable(&table::table(&spec, &plan, &outcomes, &left)))?;
        let stop =
            |message: &str, remedy: &str| Err(Problem::new(&endpoint, message, remedy).into());
        if INTERRUPTED.load(Ordering::SeqCst) {
            return stop(
                "the probe was interrupted, so it wrote nothing",
                "run it again",
            );
        }
        if lab.tap.has_failed_to_reach() {
            return stop(
                "the API was not reached, or refused the credentials",
                "check the provider's environment variables, which its docs/index.md lists",
            );
        }
        if let Some(reason) = lab.tap.halt().filter(|_| self.check) {
            return stop(&format!("{reason}, so the check is not whole"), "raise it");
        }
        self.finish(&folder, &before, &outcomes)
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
            .filter(|own| !own.is_filtered());
        let mut seeds = plan::seeds(api, &skipped.map(|own| &*own.operation).collect());
        for (read, facts) in before
            .resources
            .iter()
            .filter(|(_, facts)| facts.contains_key("read"))
        {
            let roles = facts
                .clone()
                .into_iter()
                .filter(|(key, _)| key == "create" || key == "read");
            seeds.entry(read.clone()).or_insert_with(|| roles.collect());
        }
        seeds
    }

    /// The reads of the resources that are named.
    fn reads(&self, spec: &Spec) -> Result<Vec<String>> {
        let read_of = |name: &String| {
            let prefixed = |own: &str| format!("{}_{own}", spec.provider.name);
            let found = spec
                .resources
                .iter()
                .find(|own| own.name == *name || prefixed(&own.name) == *name);
            found
                .and_then(|own| own.read.as_ref())
                .map(ToString::to_string)
                .ok_or_else(|| {
                    let known = spec.resources.iter().map(|own| &own.name);
                    let remedy = suggest(name, known, "`tfsmith explain` lists the resources");
                    Problem::new(
                        "the command line",
                        format!("no resource with a read is named `{name}`"),
                        remedy,
                    )
                    .into()
                })
        };
        self.names.iter().map(read_of).collect()
    }

    fn confirm(&self, lab: &Lab, endpoint: &str, spec: &Spec, plan: &Plan) -> Result<()> {
        eprint!(
            "{}",
            printable(&table::intent(lab, endpoint, spec, plan, self.read_only))
        );
        let variables = sign_in_variables(&spec.provider);
        if !variables.is_empty() && variables.iter().all(|own| std::env::var_os(own).is_none()) {
            eprintln!(
                "It has no credentials. They come from {}.",
                variables.join(", ")
            );
        }
        if self.yes || self.read_only {
            return Ok(());
        }
        eprint!("Type yes to go on: ");
        let mut answer = String::new();
        _ = std::io::stdin().read_line(&mut answer);
        if answer.is_empty() {
            eprintln!();
        }
        match ["yes", "y"].contains(&&*answer.trim().to_lowercase()) {
            true => Ok(()),
            false => Err(Problem::new(
                "tfsmith probe",
                "was not confirmed, so it sent nothing",
                "answer yes, or pass --yes",
            )
            .into()),
        }
    }

    /// Writes or checks the file. A resource that was not probed, or failed, keeps its facts.
    fn finish(&self, folder: &Path, before: &File, outcomes: &[Outcome]) -> Result<ExitCode> {
        let (path, mut after) = (folder.join(observed::FILE_NAME), before.clone());
        for outcome in outcomes.iter().filter(|own| own.is_wanted) {
            if let Some(facts) = &outcome.facts {
                let kept = after.resources.entry(outcome.read.clone()).or_default();
                // A server that shuffles a list sometimes leaves it as it was sent.
                kept.retain(|key, _| key.ends_with(".unordered"));
                kept.extend(facts.clone());
            }
        }
        after.resources.retain(|_, facts| !facts.is_empty());
        if self.check {
            let problem = |change| {
                Problem::new(
                    path.display(),
                    change,
                    "run `tfsmith probe` and `tfsmith gen`, and commit the result",
                )
            };
            Problems::check(
                table::changes(before, &after, outcomes)
                    .into_iter()
                    .map(problem)
                    .collect(),
            )?;
            let unchecked = outcomes
                .iter()
                .filter(|own| own.is_wanted && own.facts.is_none());
            let unchecked: Vec<_> = unchecked.map(|own| format!("`{}`", own.name)).collect();
            let limit = match unchecked.is_empty() {
                true => String::new(),
                false => format!(" Not checked: {}.", unchecked.join(", ")),
            };
            return print(&format!("{} is up to date.{limit}\n", path.display()));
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

/// Where the engine will send its requests.
fn endpoint(spec: &Spec) -> Result<String> {
    let provider = &spec.provider;
    let setting = provider.settings.iter().find(|own| own.role == "endpoint");
    let variable = names::variable(
        &provider.name,
        setting.map_or("endpoint", |own| &own.attribute.name),
    );
    let given = std::env::var(&variable)
        .ok()
        .filter(|url| !url.is_empty() && setting.is_some());
    given.or(provider.default_endpoint.clone()).ok_or_else(|| {
        let remedy = format!("set {variable} to the API's URL, base path included");
        Problem::new("tfsmith probe", "the document names no server", remedy).into()
    })
}

/// The variables that the document's ways of signing in read.
fn sign_in_variables(provider: &Provider) -> Vec<String> {
    let signs_in = |role: &str| {
        provider.schemes.values().any(|scheme| match scheme {
            Scheme::Key { setting, .. } => setting == role,
            Scheme::Basic => ["username", "password"].contains(&role),
            Scheme::Oauth2(_) => ["token", "client_id", "client_secret"].contains(&role),
        })
    };
    let settings = provider.settings.iter().filter(|own| signs_in(&own.role));
    settings
        .map(|own| names::variable(&provider.name, &own.attribute.name))
        .collect()
}

/// The settings that say whose objects the requests are about.
fn credentials(spec: &Spec) -> Vec<String> {
    let provider = &spec.provider;
    let about_the_network = ["endpoint", "ca_certificate", "insecure"];
    let settings = provider.settings.iter();
    settings
        .filter(|own| !about_the_network.contains(&&*own.role))
        .filter_map(|own| std::env::var(names::variable(&provider.name, &own.attribute.name)).ok())
        .collect()
}
