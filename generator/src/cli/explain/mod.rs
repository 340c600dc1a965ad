mod config;
mod lines;
mod page;

use std::path::PathBuf;
use std::process::ExitCode;

use super::print;
use crate::base::problem::{Result, printable};
use crate::pipeline::Input;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tfsmith explain\n  tfsmith explain order --spec openapi.json\n  tfsmith explain --as-config"
)]
pub struct Explain {
    /// A resource or data source, to see its parameters and attributes too
    name: Option<String>,
    /// Print a whole tfsmith.yaml that states every decision
    #[arg(long)]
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
        // No name has a dot or a slash, so that must be a document.
        if self.spec.is_none() {
            self.spec = self
                .name
                .take_if(|name| name.contains(['.', '/']) && !name.starts_with("data."))
                .map(PathBuf::from);
        }
        let mut input = Input {
            spec: self.spec,
            config: self.config,
            overlay: self.overlay,
            allow_remote_refs: self.allow_remote_refs,
            is_explaining: true,
            ..Input::default()
        };
        let out = super::last_gen::complete(&mut input);
        let build = input.build(out.as_deref())?;
        let name = self.name.as_deref();
        let text = match (self.as_config, name) {
            (true, _) => config::whole(&input, &build, name)?,
            (false, Some(name)) => page::one(&build, name)?,
            (false, None) => page::all(&build),
        };
        print(&printable(&text))
    }
}
