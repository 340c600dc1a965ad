use std::path::PathBuf;
use std::process::ExitCode;

use super::{output, print, show_warnings};
use crate::base::problem::Result;
use crate::facts::hashicorp;
use crate::output::report::report;
use crate::output::write;
use crate::pipeline::Input;
use crate::spec;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tfsmith spec openapi.json --format hashicorp --out provider_code_spec.json"
)]
pub struct Spec {
    #[command(flatten)]
    input: Input,
    /// The format of the specification
    #[arg(long, value_enum, default_value_t = Format::Tfsmith)]
    format: Format,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write a JSON report of how each operation is used, with every doubt
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Everything that `tfsmith gen` needs
    Tfsmith,
    /// Only the schemas, as HashiCorp's Provider Code Specification 0.1
    Hashicorp,
}

impl Spec {
    pub fn run(mut self) -> Result<ExitCode> {
        let out = super::last_gen::complete(&mut self.input);
        let build = self.input.build(out.as_deref())?;
        show_warnings(&build.warnings);
        if let Some(path) = &self.out {
            output::check("--out", path, &build.inputs)?;
        }
        if let Some(path) = &self.report {
            let in_use = Vec::from_iter(build.inputs.iter().chain(&self.out).cloned());
            output::check("--report", path, &in_use)?;
            let report = report(&build.spec, &build.findings, &build.warnings);
            write::file(path, &spec::to_text(&report))?;
        }
        let text = match self.format {
            Format::Tfsmith => spec::to_text(&build.spec),
            Format::Hashicorp => spec::to_text(&hashicorp::export(&build.spec)),
        };
        // The process is about to end, which frees a large document far sooner.
        std::mem::forget(build);
        match &self.out {
            Some(path) => write::file(path, &text).map(|()| ExitCode::SUCCESS),
            None => print(&text),
        }
    }
}
