use std::process::ExitCode;

use super::print;

use crate::base::problem::{Problem, Result};
use crate::openapi::load::Document;
use crate::pipeline::{Build, Input};
use crate::tools::mock;

#[derive(clap::Args)]
#[command(
    after_help = "The mock keeps objects in memory, and accepts any credentials.\n\nExample:\n  tfsmith mock openapi.json --port 8080"
)]
pub struct Mock {
    #[command(flatten)]
    input: Input,
    /// The port to listen on [default: any free port]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
}

impl Mock {
    pub fn run(mut self) -> Result<ExitCode> {
        let out = super::last_gen::complete(&mut self.input);
        let mut build = self.input.build(out.as_deref())?;
        let document = document_of(&mut build)?;
        let variable = build.spec.provider.variable("endpoint");
        let (address, server) = mock::start(document, build.spec, self.port, true)?;
        eprintln!("Serving until Ctrl-C. Point the provider at the mock with:");
        print(&super::export(&variable, &format!("http://{address}")))?;
        Ok(if server.join().is_ok() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

pub(super) fn document_of(build: &mut Build) -> Result<Document, Problem> {
    build.document.take().ok_or_else(|| {
        Problem::new(
            &build.source,
            "is a provider code specification",
            "a mock needs the OpenAPI document",
        )
    })
}
