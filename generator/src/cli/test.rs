use std::path::PathBuf;
use std::process::ExitCode;

use super::launch::Launch;
use super::{count, mock::document_of, output, print};

use crate::base::problem::{Problem, Problems, Result, printable};
use crate::output::write;
use crate::pipeline::Input;
use crate::spec::{Spec, Type};
use crate::tools::acceptance::{self, Case, Cli, Verdict};
use crate::tools::mock;

#[derive(clap::Args)]
#[command(
    after_help = "The test creates, plans, updates, imports and destroys each resource's example. To change what is\ntested, edit the example under examples/resources/ in the crate.\n\nExamples:\n  tfsmith test\n  tfsmith test order --junit results.xml\n  ACME_TOKEN=... tfsmith test --live"
)]
pub struct Test {
    /// The resources to test, with their parents [default: all]
    names: Vec<String>,
    /// Use the live API, with the endpoint and credentials in the provider's environment variables
    #[arg(long)]
    live: bool,
    /// With --live, do not ask before creating objects
    #[arg(long, requires = "live")]
    yes: bool,
    /// A Terraform file to add, such as one with a provider block; may be repeated
    #[arg(long = "with", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The Terraform or OpenTofu program to run [default: terraform, or else tofu]
    #[arg(long, value_name = "PROGRAM")]
    cli: Option<PathBuf>,
    #[command(flatten)]
    launch: Launch,
    /// The OpenAPI document, for the mock [default: `spec` in tfsmith.yaml]
    #[arg(long, conflicts_with = "live")]
    spec: Option<PathBuf>,
    /// The configuration file [default: ./tfsmith.yaml, if it exists]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Test {
    pub fn run(self) -> Result<ExitCode> {
        if self.live && self.config.is_some() && self.launch.project.folder.is_some() {
            return Err(Problems::usage(Problem::new(
                "--config",
                "has no use with both --live and --crate",
                "leave it out",
            )));
        }
        let project = self.launch.open(self.config.as_deref())?;
        let spec = project.spec.as_ref().ok_or_else(|| {
            Problem::new(
                project.folder.display(),
                "is written by hand",
                "run `cargo test` in the crate",
            )
        })?;
        let mut cases =
            acceptance::cases(spec, &project.folder, &self.names, self.live, &self.files)?;
        let check_junit = |inputs: &[PathBuf]| {
            self.junit
                .iter()
                .try_for_each(|path| output::check("--junit", path, inputs))
        };
        check_junit(&self.files)?;
        check_junit(self.config.as_slice())?;
        let mut cli = Cli::find(self.cli.clone(), &self.files)?;
        if !self.live {
            let mut input = Input {
                spec: self.spec.clone(),
                config: self.config.clone(),
                name: Some(project.name.clone()),
                ..Input::default()
            };
            super::last_gen::complete(&mut input);
            let mut build = input.build(Some(&project.folder))?;
            check_junit(&build.inputs)?;
            let document = document_of(&mut build)?;
            let (address, _) = mock::start(document, spec.clone(), 0, false)?;
            cli.environment
                .extend(mock_settings(spec, &format!("http://{address}")));
        }
        // Not the folder of `dev`, which a shell may be using.
        let folder = tempfile::tempdir()
            .map_err(|error| Problem::io(&std::env::temp_dir(), "be written", &error))?;
        let settings = self.launch.install(&project, folder.path(), false)?;
        cli.environment.push((
            "TF_CLI_CONFIG_FILE".into(),
            settings.to_string_lossy().into(),
        ));
        if self.live {
            self.confirm(spec, &cases)?;
        }

        let leftovers = acceptance::run(spec, &cli, &mut cases);
        print(&printable(&acceptance::table(&cases, self.live)))?;
        if let Some(path) = &self.junit {
            write::file(path, &acceptance::junit(spec, &cases))?;
        }
        leftovers?;
        let has_failed = cases
            .iter()
            .any(|case| matches!(case.verdict, Verdict::Failed(..) | Verdict::Open));
        Ok(if has_failed {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }

    fn confirm(&self, spec: &Spec, cases: &[Case]) -> Result<(), Problem> {
        let endpoint = spec
            .provider
            .endpoint()
            .unwrap_or("the provider's endpoint".into());
        let unless = if self.files.is_empty() {
            ""
        } else {
            ", unless your files name another endpoint"
        };
        let open: Vec<_> = cases
            .iter()
            .filter(|case| case.verdict == Verdict::Open)
            .collect();
        eprintln!(
            "{}",
            printable(&format!(
                "This will create, change and then destroy {} at {endpoint}{unless}:\n",
                count(open.len(), "example")
            ))
        );
        open.iter()
            .for_each(|case| eprintln!("{}", printable(&case.example)));
        match self.yes {
            true => Ok(()),
            false => super::confirm("--live", "nothing was created"),
        }
    }
}

/// Made-up values for the settings, so that no real credential is used or needed.
fn mock_settings(spec: &Spec, endpoint: &str) -> Vec<(String, String)> {
    let settings = spec
        .provider
        .settings
        .iter()
        .filter(|setting| setting.attribute.r#type == Type::String);
    let values = settings.map(|setting| {
        let value = match &*setting.role {
            // No request may leave for the document's own hosts.
            "endpoint" | "token_url" => endpoint,
            role if spec
                .provider
                .other_servers
                .values()
                .any(|other| other == role) =>
            {
                endpoint
            }
            "ca_certificate" | "client_certificate" | "client_key" | "client_id" => "",
            _ => "918273645",
        };
        (spec.provider.variable(&setting.role), value.to_owned())
    });
    values.collect()
}
