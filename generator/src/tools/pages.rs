//! The pages of a built provider, which knows what was written by hand as well.

use std::path::Path;
use std::process::Command;

use crate::base::problem::{Problem, Result};
use crate::output::docs::{self, FROM_PROVIDER, FROM_SPEC, Page};
use crate::output::write::{self, Changes};
use crate::project::Project;

pub fn of_binary(binary: &Path) -> Result<Vec<Page>, Problem> {
    let unreadable = |cause: String| {
        Problem::new(
            binary.display(),
            format!("did not give its schema: {cause}"),
            "run `tfsmith gen`, or `tfsmith new`, to bring its runtime up to date",
        )
    };
    let output = Command::new(binary).arg("--schema").output();
    let output = output.map_err(|error| unreadable(error.to_string()))?;
    serde_json::from_slice(&output.stdout).map_err(|error| {
        let said = String::from_utf8_lossy(&output.stderr);
        unreadable(format!("{error}. {said}"))
    })
}

/// What has to change in the project's `docs/` for it to hold these pages.
pub fn changes(project: &Project, pages: &[Page]) -> Result<Changes> {
    let generated: Vec<_> = project.spec.iter().flat_map(docs::pages_of).collect();
    let mut existing = write::texts_under(&project.folder, "docs")?;
    let examples = write::texts_under(&project.folder, "examples")?;
    let mut changes = Changes::within(&project.folder);
    let is_in_file_name = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    for page in pages
        .iter()
        .filter(|page| page.name.chars().all(is_in_file_name))
    {
        let path = project.folder.join(page.path());
        let old = existing.remove(&page.path());
        if old.is_some_and(|old| !old.contains(FROM_PROVIDER) && !old.contains(FROM_SPEC)) {
            changes.conflicts.push(Problem::new(
                path.display(),
                "is in the way, and tfsmith did not write it",
                "move it, to docs/guides/ for example",
            ));
        }
        let (page, mark) = match generated.iter().find(|other| is_same(other, page)) {
            Some(same) => (same.clone(), FROM_SPEC),
            None => (with_generated_sections(page, &generated), FROM_PROVIDER),
        };
        let example = examples.get(&page.example_path(&project.name));
        let text = docs::render(&project.name, &page, example.map(String::as_str), mark)?;
        changes.add(path, text)?;
    }
    let stale = existing
        .into_iter()
        .filter(|(_, text)| text.contains(FROM_PROVIDER));
    changes
        .removals
        .extend(stale.map(|(path, _)| project.folder.join(path)));
    Ok(changes)
}

/// A built provider's schema lacks the index page's sections on signing in and on the controls.
fn with_generated_sections(page: &Page, generated: &[Page]) -> Page {
    let mut page = page.clone();
    let is_namesake = |other: &&Page| (other.kind, &other.name) == (page.kind, &page.name);
    if let Some(other) = generated.iter().find(is_namesake) {
        (page.sign_in, page.controls) = (other.sign_in.clone(), other.controls.clone());
    }
    page
}

/// A hook may have added settings, or put its own resource in a generated one's place.
fn is_same(a: &Page, b: &Page) -> bool {
    let [ours, theirs] = [a, b].map(|page| {
        page.members
            .iter()
            .map(|member| (&member.name, member.mode))
    });
    (a.kind, &a.name) == (b.kind, &b.name) && ours.eq(theirs)
}
