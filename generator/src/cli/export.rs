use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::launch::Launch;
use super::print;
use crate::base::problem::{Problem, Result, printable};
use crate::base::words::count;
use crate::output::write::Changes;
use crate::tools::export::choice::{Assignment, Choice};
use crate::tools::export::state::Managed;
use crate::tools::export::{self, Row};

/// Of one resource's failures, and of its notes.
const MOST_REMARKS: usize = 5;

#[derive(clap::Args)]
#[command(
    after_help = "The endpoint and credentials come from the provider's environment variables. Nothing in the account is changed.\n\nExamples:\n  tfsmith export\n  tfsmith export team project --set org=acme\n  tfsmith export --parent project=checkout\n  tfsmith export --state terraform.tfstate --out unmanaged"
)]
pub struct Export {
    /// The resource types to export [default: all]
    #[arg(value_name = "NAME")]
    resources: Vec<String>,
    /// The folder for the module. No file in it is overwritten
    #[arg(long, value_name = "DIR", default_value = "exported")]
    out: PathBuf,
    /// A value for a parameter that nothing lists, such as org=acme. Repeat it for several values
    #[arg(long, value_name = "[TYPE.]PARAMETER=VALUE")]
    set: Vec<Assignment>,
    /// Export only this object and those below it, by its name or import id
    #[arg(long, value_name = "TYPE=NAME")]
    parent: Vec<Assignment>,
    /// Export only the objects whose name fits, where * stands for any text
    #[arg(long, value_name = "PATTERN")]
    name: Vec<String>,
    /// Leave out the objects that this state file holds
    #[arg(long, value_name = "FILE")]
    state: Vec<PathBuf>,
    #[command(flatten)]
    launch: Launch,
}

impl Export {
    pub fn run(self) -> Result<ExitCode> {
        if self.out.exists() && !self.out.is_dir() {
            return Err(Problem::new(
                self.out.display(),
                "is not a folder",
                "name another with --out",
            )
            .into());
        }
        let project = self.launch.open(None)?;
        let spec = project.spec.as_ref().ok_or_else(|| {
            let fault = "is written by hand, so nothing says how its objects are related";
            let remedy = "use `terraform query`, or write `import` blocks";
            Problem::new(project.folder.display(), fault, remedy)
        })?;
        let resources = self.resources.iter().map(|name| spec.position_of(name));
        let parents = self.parent.iter().map(|Assignment { name, value }| {
            spec.position_of(name)
                .map(|position| (position, value.clone()))
        });
        let choice = Choice {
            resources: resources.collect::<Result<_, _>>()?,
            parents: parents.collect::<Result<_, _>>()?,
            managed: Managed::read(spec, &self.state)?,
            names: self.name,
            values: self.set,
        };
        let folder = tempfile::tempdir()
            .map_err(|error| Problem::io(&std::env::temp_dir(), "be written", &error))?;
        self.launch.install(&project, folder.path(), false)?;
        let program = folder
            .path()
            .join(format!("terraform-provider-{}{EXE_SUFFIX}", project.name));
        let export = export::run(spec, &program, &choice, &|line| eprintln!("{line}"))?;

        print(&printable(&summary(&export.rows, !self.state.is_empty())))?;
        write(&self.out, export.files)?;
        if !export.variables.is_empty() {
            print(&format!(
                "\nThese variables need values, in a .tfvars file or as TF_VAR_NAME. variables.tf describes them:\n  {}\n",
                export.variables.join("\n  ")
            ))?;
        }
        let exported = export.rows.iter().map(|row| row.exported).sum();
        print(&match exported {
            0 => "\nThere is nothing to export, so no file was written.\n".to_owned(),
            _ => format!(
                "\nWrote {} to {}. Run `terraform plan` there to review the import.\n",
                count(exported, "object"),
                self.out.display()
            ),
        })?;
        let failed = export
            .rows
            .iter()
            .filter(|row| !row.outcome.failures.is_empty());
        match failed.count() {
            0 => Ok(ExitCode::SUCCESS),
            failed => {
                let fault = format!("is incomplete for {}", count(failed, "resource type"));
                let remedy = "mend the failures above, or name only the other types";
                Err(Problem::new("the export", fault, remedy).into())
            }
        }
    }
}

/// Writes all files or none. One that is there already must have the same content.
fn write(folder: &Path, files: BTreeMap<String, String>) -> Result<()> {
    let mut changes = Changes::within(folder);
    for (name, content) in files {
        changes.add_bytes(folder.join(name), content.into());
    }
    let paths = changes.writes.iter().map(|(path, _)| path);
    let existing = paths.filter(|path| path.symlink_metadata().is_ok());
    let conflicts = existing.map(|path| {
        let fault = "exists with other content, so no file was written";
        Problem::new(path.display(), fault, "name another folder with --out")
    });
    changes.conflicts = conflicts.collect();
    changes.apply()
}

fn summary(rows: &[Row], has_state: bool) -> String {
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let width = width.max("resource".len());
    let line = |name: &str, exported: &str, managed: &str, result: &str| match has_state {
        true => format!("{name:width$}  {exported:>8}  {managed:>8}  {result}\n"),
        false => format!("{name:width$}  {exported:>8}  {result}\n"),
    };
    let mut table = format!("\n{}", line("resource", "exported", "in state", "result"));
    let mut remarks = String::new();
    for Row {
        name,
        exported,
        managed,
        outcome,
    } in rows
    {
        let result = match (outcome.failures.is_empty(), &outcome.skipped) {
            (false, _) => "INCOMPLETE",
            (true, Some(_)) => "skipped",
            (true, None) => "complete",
        };
        table += &line(name, &exported.to_string(), &managed.to_string(), result);
        let mut lines = Vec::from_iter(outcome.skipped.clone());
        lines.extend(first_few(outcome.failures.iter(), "more failure"));
        lines.extend(first_few(outcome.notes.iter(), "more note"));
        if !lines.is_empty() {
            _ = writeln!(remarks, "\n{name}:");
        }
        for line in lines {
            _ = writeln!(
                remarks,
                "  {}",
                line.trim().replace("\n\n", "\n").replace('\n', "\n    ")
            );
        }
    }
    table + &remarks
}

fn first_few<'a>(all: impl ExactSizeIterator<Item = &'a String>, noun: &str) -> Vec<String> {
    let more = all.len().saturating_sub(MOST_REMARKS);
    let rest = (more > 0).then(|| format!("There are {}.", count(more, noun)));
    all.take(MOST_REMARKS).cloned().chain(rest).collect()
}
