use std::process::ExitCode;

use super::{count, print, show_warnings};
use crate::base::problem::Result;
use crate::output::docs;
use crate::project::Choice;
use crate::tools::pages;

#[derive(clap::Args)]
#[command(
    after_help = "`gen` already documents what it generates. This command adds pages for what is written by hand, with any example under examples/.\n\nExample:\n  tfsmith docs"
)]
pub struct Docs {
    #[command(flatten)]
    project: Choice,
}

impl Docs {
    pub fn run(self) -> Result<ExitCode> {
        let project = self.project.open()?;
        let pages = pages::of_binary(&project.build(false)?)?;
        let changes = pages::changes(&project, &pages)?;
        changes.apply()?;
        let written = changes.writes.iter();
        let oversized = written.filter_map(|(path, page)| docs::oversized(path, page.len()));
        show_warnings(&oversized.collect::<Vec<_>>());
        let changed = count(changes.writes.len() + changes.removals.len(), "file");
        print(&format!(
            "{} in {} ({changed} changed).\n",
            count(pages.len(), "page"),
            project.folder.join("docs").display()
        ))
    }
}
