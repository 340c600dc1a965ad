use std::process::{Command, ExitCode};

use super::{count, print};
use crate::base::problem::{Problem, Result};
use crate::output::docs::{self, FROM_PROVIDER, FROM_SPEC, Page};
use crate::output::write::{self, Changes};
use crate::project::Choice;

#[derive(clap::Args)]
#[command(
    after_help = "`gen` documents what it generates. This adds what is written by hand, with any example under examples/.\n\nExample:\n  tfsmith docs"
)]
pub struct Docs {
    #[command(flatten)]
    project: Choice,
}

impl Docs {
    pub fn run(self) -> Result<ExitCode> {
        let project = self.project.open()?;
        let binary = project.build(false)?;
        let unreadable = |cause: String| {
            Problem::new(
                binary.display(),
                format!("did not give its schema: {cause}"),
                "run `tfsmith gen`, or `tfsmith new`, to bring its runtime up to date",
            )
        };
        let output = Command::new(&binary)
            .arg("--schema")
            .output()
            .map_err(|error| unreadable(error.to_string()))?;
        let pages: Vec<Page> = serde_json::from_slice(&output.stdout).map_err(|error| {
            unreadable(format!(
                "{error}. {}",
                String::from_utf8_lossy(&output.stderr)
            ))
        })?;

        let names = |page: &Page| {
            page.members
                .iter()
                .map(|member| (member.name.clone(), member.mode))
                .collect::<Vec<_>>()
        };
        let generated: Vec<_> = project.spec.iter().flat_map(docs::pages_of).collect();
        let (mut existing, examples) = (
            write::texts_under(&project.folder, "docs")?,
            write::texts_under(&project.folder, "examples")?,
        );
        let mut changes = Changes::within(&project.folder);
        for page in pages.iter().filter(|page| {
            page.name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        }) {
            let (path, old) = (
                project.folder.join(page.path()),
                existing.remove(&page.path()),
            );
            // A hook may have added settings, or put its own resource in a generated one's place.
            let same = generated.iter().find(|other| {
                (other.kind, &other.name) == (page.kind, &page.name) && names(other) == names(page)
            });
            let (page, mark) = same.map_or((page, FROM_PROVIDER), |page| (page, FROM_SPEC));
            if old.is_some_and(|old| !old.contains(FROM_PROVIDER) && !old.contains(FROM_SPEC)) {
                changes.conflicts.push(Problem::new(
                    path.display(),
                    "is in the way, and tfsmith did not write it",
                    "move it, to docs/guides/ for example",
                ));
            }
            let example = examples.get(&page.example_path(&project.name));
            changes.add(
                path,
                docs::render(&project.name, page, example.map(String::as_str), mark)?,
            )?;
        }
        let stale = existing
            .into_iter()
            .filter(|(_, text)| text.contains(FROM_PROVIDER));
        changes
            .removals
            .extend(stale.map(|(path, _)| project.folder.join(path)));
        changes.apply()?;
        let changed = count(changes.writes.len() + changes.removals.len(), "file");
        print(&format!(
            "{} in {} ({changed} changed).\n",
            count(pages.len(), "page"),
            project.folder.join("docs").display()
        ))
    }
}
