//! Create, plan, update and import, and the order of all steps.

mod cleanup;
mod drift;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value as Json;

use super::cases::batches;
use super::cli::{Cli, Diagnostic};
use super::{Case, Step, Verdict};
use crate::base::problem::{Problem, Problems, Result};
use crate::base::words::count;
use crate::output::sample::hcl;
use crate::output::write;
use crate::spec::Spec;

const STATE: &str = "terraform.tfstate";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Gives each case its verdict. The error names whatever could not be removed.
pub fn run<'s>(spec: &'s Spec, cli: &Cli, cases: &mut [Case<'s>]) -> Result<()> {
    // Ctrl-C reaches the CLI too, which stops in good order. This process stays to clean up.
    _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::SeqCst));
    let mut problems = Vec::new();
    for members in batches(cases) {
        if members.is_empty() || INTERRUPTED.load(Ordering::SeqCst) {
            continue;
        }
        let temporary = tempfile::Builder::new().prefix("tfsmith-test-").tempdir();
        let folder = temporary
            .map_err(|error| Problem::io(&std::env::temp_dir(), "be written", &error))?
            .keep();
        let mut batch = Batch {
            spec,
            cli,
            cases,
            members,
            folder,
        };
        problems.extend(
            batch
                .exercise()
                .err()
                .into_iter()
                .flat_map(|failure| failure.all),
        );
        problems.extend(batch.destroy());
    }
    problems.extend(INTERRUPTED.load(Ordering::SeqCst).then(|| {
        Problem::new(
            "tfsmith test",
            "was interrupted",
            "run it again for the full results",
        )
    }));
    Problems::check(problems)
}

struct Batch<'a, 's> {
    spec: &'s Spec,
    cli: &'a Cli,
    cases: &'a mut [Case<'s>],
    members: Vec<usize>,
    folder: PathBuf,
}

impl Batch<'_, '_> {
    fn open(&self) -> Vec<usize> {
        self.members
            .iter()
            .copied()
            .filter(|index| self.cases[*index].verdict == Verdict::Open)
            .collect()
    }

    fn announce(&self, doing: &str) {
        eprintln!("{doing} {}", count(self.open().len(), "resource"));
    }

    /// Writes the module of `members`. Those in `updated` have their update in it.
    fn write_module(&self, folder: &Path, members: &[usize], updated: &[usize]) -> Result<()> {
        let provider = &self.spec.provider;
        let required = format!(
            "terraform {{\n  required_providers {{\n    {} = {{ source = {} }}\n  }}\n}}\n",
            provider.name,
            hcl::quoted(&provider.address)
        );
        let has_own = |text: &String| text.contains("required_providers");
        let examples = members.iter().map(|index| &self.cases[*index].example);
        let required = Some(required).filter(|_| !examples.chain(&self.cli.files).any(has_own));
        write::file(
            &folder.join("tfsmith.tf"),
            &required
                .iter()
                .chain(&self.cli.files)
                .cloned()
                .collect::<Vec<_>>()
                .join("\n"),
        )?;
        for &index in &self.members {
            let (case, is_in) = (&self.cases[index], members.contains(&index));
            let changes = case
                .links
                .iter()
                .chain(case.update.iter().filter(|_| updated.contains(&index)))
                .cloned()
                .collect();
            let lifecycle = match case.attached.join(", ") {
                none if none.is_empty() => none,
                names => format!("  lifecycle {{\n    ignore_changes = [{names}]\n  }}\n"),
            };
            let block = format!(
                "resource \"{}\" \"example\" {{\n{}{lifecycle}}}\n",
                case.type_name,
                hcl::assignments(changes, 1)
            );
            for (ending, text) in [
                ("example.tf", &case.example),
                ("changes_override.tf", &block),
            ] {
                write::file(
                    &folder.join(format!("{}.{ending}", case.type_name)),
                    if is_in { text } else { "" },
                )?;
            }
        }
        Ok(())
    }

    /// Fails the cases that errors are about, and says whether there were any errors.
    fn judge(&mut self, step: Step, diagnostics: &[Diagnostic]) -> bool {
        let (open, errors) = (self.open(), || {
            diagnostics.iter().filter(|diagnostic| diagnostic.is_error)
        });
        if INTERRUPTED.load(Ordering::SeqCst) {
            return false;
        }
        for &index in &open {
            let case = &mut self.cases[index];
            for diagnostic in diagnostics
                .iter()
                .filter(|diagnostic| case.is_subject_of(diagnostic))
                .collect::<Vec<_>>()
            {
                diagnostic
                    .is_error
                    .then(|| case.fail(step, &diagnostic.text));
            }
        }
        // An error about none of them, or about a parent that failed earlier, stops them all.
        if let Some(error) = errors().next().filter(|_| self.open() == open) {
            let is_held_up = |case: &Case| self.descends_from_subject(case, error);
            let held_up: Vec<_> = open
                .iter()
                .copied()
                .filter(|index| is_held_up(&self.cases[*index]))
                .collect();
            if held_up.is_empty() { open } else { held_up }
                .into_iter()
                .for_each(|index| self.cases[index].fail(step, &error.text));
        }
        errors().next().is_some()
    }

    fn descends_from_subject(&self, case: &Case, error: &Diagnostic) -> bool {
        case.parents
            .iter()
            .map(|parent| &self.cases[*parent])
            .any(|parent| parent.is_subject_of(error) || self.descends_from_subject(parent, error))
    }

    /// Repeats a command on the open cases until those that remain get through it.
    fn attempt(
        &mut self,
        step: Step,
        folder: &Path,
        command: &[&str],
        prepare: &dyn Fn(&Self) -> Result<()>,
    ) -> Result<()> {
        loop {
            self.skip_orphans();
            if self.open().is_empty() || INTERRUPTED.load(Ordering::SeqCst) {
                return Ok(());
            }
            prepare(self)?;
            // An example that stands alone has more in it than its own resource.
            let is_targeted = command[0] != "validate" && self.members.len() > self.open().len();
            let targets: Vec<_> = self
                .open()
                .into_iter()
                .filter(|_| is_targeted)
                .map(|index| format!("-target={}", self.cases[index].address()))
                .collect();
            let diagnostics = self.cli.run(
                folder,
                &command
                    .iter()
                    .copied()
                    .chain(targets.iter().map(String::as_str))
                    .collect::<Vec<_>>(),
            );
            if !self.judge(step, &diagnostics) {
                return Ok(());
            }
        }
    }

    fn skip_orphans(&mut self) {
        for index in self.open() {
            let is_missing = |parent: &&Case| {
                matches!(
                    parent.verdict,
                    Verdict::Failed(Step::Create, _) | Verdict::Skipped(_)
                )
            };
            if let Some(parent) = self.cases[index]
                .parents
                .iter()
                .map(|parent| &self.cases[*parent])
                .find(is_missing)
            {
                self.cases[index].verdict =
                    Verdict::Skipped(format!("the parent {} was not created", parent.type_name));
            }
        }
    }

    /// Each open case's change in a plan of `folder`.
    fn changes(&mut self, step: Step, folder: &Path) -> Result<Vec<(usize, Json)>> {
        _ = fs::remove_file(folder.join("plan"));
        self.attempt(step, folder, &["plan", "-out=plan"], &|_| Ok(()))?;
        let plan = self.cli.show(folder, "plan");
        let find = |index: usize| {
            plan["resource_changes"]
                .as_array()?
                .iter()
                .find(|change| change["address"] == self.cases[index].address())
        };
        Ok(self
            .open()
            .into_iter()
            .filter_map(|index| Some((index, find(index)?["change"].clone())))
            .collect())
    }

    fn expect_no_changes(&mut self, step: Step) -> Result<()> {
        for (index, change) in self
            .changes(step, &self.folder.clone())?
            .into_iter()
            .filter(|(_, change)| change["actions"][0] != "no-op")
        {
            self.cases[index].fail(
                step,
                format!("The next plan is not empty: {}", summary(&change)),
            );
        }
        Ok(())
    }

    fn exercise(&mut self) -> Result<()> {
        let (folder, apply) = (
            self.folder.clone(),
            ["apply", "-auto-approve", "-parallelism=4"],
        );
        self.announce("Creating");
        self.attempt(Step::Create, &folder, &["validate"], &|batch| {
            batch.write_module(&folder, &batch.open(), &[])
        })?;
        let valid = self.open();
        self.attempt(Step::Create, &folder, &apply, &|_| Ok(()))?;
        self.announce("Planning");
        self.expect_no_changes(Step::Plan)?;
        self.announce("Updating");
        self.attempt(Step::Update, &folder, &apply, &|batch| {
            batch.write_module(&folder, &valid, &batch.open())
        })?;
        let updated = self.open();
        self.expect_no_changes(Step::Update)?;
        self.import(&valid, &updated)?;
        self.drift(&valid)
    }

    fn import(&mut self, valid: &[usize], updated: &[usize]) -> Result<()> {
        self.announce("Importing");
        // In a module of its own, so that the state which cleaning up needs is never touched.
        let importer = self.folder.join("import");
        self.write_module(&importer, valid, updated)?;
        let state = self.objects();
        let blocks = self
            .members
            .iter()
            .map(|index| &self.cases[*index])
            .filter_map(|case| {
                let (_, attributes) = state
                    .iter()
                    .find(|(address, _)| *address == case.address())?;
                Some((
                    importer.join(format!("{}.import.tf", case.type_name)),
                    format!(
                        "import {{\n  to = {}\n  id = {}\n}}\n",
                        case.address(),
                        hcl::quoted(&case.resource.import_id_of(attributes))
                    ),
                ))
            });
        blocks
            .into_iter()
            .try_for_each(|(path, text)| write::file(&path, &text))?;
        // The rest of an example that stands alone is imported by copying its state.
        let members = || self.members.iter().map(|index| &self.cases[*index]);
        if members().any(Case::stands_alone) {
            let is_member = |other: &Json| {
                other["mode"] == "managed"
                    && other["name"] == "example"
                    && members().any(|case| other["type"] == case.type_name)
            };
            let mut state = self.state();
            if let Some(all) = state["resources"].as_array_mut() {
                all.retain(|other| !is_member(other));
            }
            write::file(&importer.join(STATE), &state.to_string())?;
        }
        for (index, change) in self.changes(Step::Import, &importer)? {
            let case = &mut self.cases[index];
            if change["actions"]
                .as_array()
                .is_some_and(|actions| actions.len() > 1)
            {
                case.fail(
                    Step::Import,
                    format!(
                        "The imported object would be replaced: {}",
                        change["replace_paths"]
                    ),
                );
            }
        }
        Ok(())
    }

    fn state(&self) -> Json {
        fs::read(self.folder.join(STATE))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// The address and attributes of each object in state.
    fn objects(&self) -> Vec<(String, Json)> {
        let state = self.state();
        let managed = state["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|value| value["mode"] == "managed" && value["instances"][0].is_object());
        let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();
        managed
            .map(|value| {
                (
                    format!("{}.{}", text(&value["type"]), text(&value["name"])),
                    value["instances"][0]["attributes"].clone(),
                )
            })
            .collect()
    }
}

/// The attributes that a planned change would alter. Their values are left out, as they may be secret.
fn summary(change: &Json) -> String {
    let after = change["after"].as_object().into_iter().flatten();
    let changed: Vec<_> = after
        .filter(|(name, value)| change["before"][*name] != **value)
        .map(|(name, _)| format!("`{name}`"))
        .collect();
    if change["before"].is_null() {
        "the object would be created again.".into()
    } else {
        format!("it would change {}.", changed.join(", "))
    }
}
