mod config;
mod html;
mod left_out;
mod lines;
mod outline;
mod page;
mod relations;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{output, print};
use crate::base::problem::{Problem, Problems, Result, printable};
use crate::output::write;
use crate::pipeline::Input;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tfsmith explain                     a table of the resources\n  tfsmith explain order               one resource, with the reason for each decision\n  tfsmith explain 'POST /signout'     what became of one operation\n  tfsmith explain --html review.html  everything, on one web page"
)]
pub struct Explain {
    /// A resource, a data source as data.NAME, or an operation as "METHOD /path" or by its operationId
    name: Option<String>,
    /// Print every doubt, the decisions about each resource and data source, and every operation that was left out
    #[arg(long, group = "form")]
    all: bool,
    /// Write a web page for reviewing the provider. The page needs no network
    #[arg(long, group = "form", value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a whole tfsmith.yaml that states every decision
    #[arg(long, group = "form")]
    as_config: bool,
    /// The OpenAPI document [default: `spec` in tfsmith.yaml]
    #[arg(long)]
    spec: Option<PathBuf>,
    /// [default: ./tfsmith.yaml, if it exists]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// An OpenAPI Overlay to apply first; may be repeated
    #[arg(long, value_name = "FILE")]
    overlay: Vec<PathBuf>,
    /// Follow $ref to other hosts
    #[arg(long)]
    allow_remote_refs: bool,
}

impl Explain {
    pub fn run(mut self) -> Result<ExitCode> {
        if self.spec.is_none() {
            self.spec = self
                .name
                .take_if(|name| is_document(name))
                .map(PathBuf::from);
        }
        let name = self.name.as_deref();
        if name.is_some() && (self.all || self.html.is_some()) {
            let flag = if self.all { "--all" } else { "--html" };
            let message = "covers the whole provider, and takes no NAME";
            let remedy = format!("leave out either NAME or {flag}");
            return Err(Problems::usage(Problem::new(flag, message, remedy)));
        }
        let mut input = Input {
            spec: self.spec,
            config: self.config,
            overlay: self.overlay,
            allow_remote_refs: self.allow_remote_refs,
            // The table shows no origins, and recording them is slow for a large document.
            is_explaining: name.is_some() || self.all || self.as_config || self.html.is_some(),
            ..Input::default()
        };
        let out = super::last_gen::complete(&mut input);
        let build = input.build(out.as_deref())?;
        let text = match (&self.html, name) {
            (Some(path), _) => {
                output::check("--html", path, &build.inputs)?;
                write::file(path, &html::page(&build)?)?;
                format!("Wrote {}. Open it in a browser.\n", path.display())
            }
            _ if self.as_config => config::whole(&input, &build, name)?,
            (None, Some(name)) => page::one(&build, name)?,
            (None, None) if self.all => page::all(&build),
            (None, None) => table::table(&build),
        };
        // The process is about to end, which frees a large document far sooner.
        std::mem::forget(build);
        print(&printable(&text))
    }
}

/// Whether the NAME on the command line is the document's file or URL. The name of a resource has
/// no dot or slash, but the path of an operation has.
fn is_document(name: &str) -> bool {
    let has_ending = [".json", ".yaml", ".yml"]
        .iter()
        .any(|ending| name.ends_with(ending));
    let is_operation = name.contains(" /") || name.starts_with('/') && !has_ending;
    let path = Path::new(name);
    let is_file = path.exists() && !path.is_dir();
    name.contains(['.', '/']) && (is_file || !is_operation && !name.starts_with("data."))
}
