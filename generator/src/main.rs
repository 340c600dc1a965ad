//! The `tfsmith` command.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tfsmith::cli::*;

// A document is hundreds of thousands of small values, on which the system allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FIRST_STEPS: &str = "\
Start with:
  tfsmith init openapi.json --name acme   write tfsmith.yaml
  tfsmith gen                             generate the provider
  tfsmith probe                           check it against the API at $ACME_ENDPOINT
  tfsmith dev -- terraform apply          use it with your main.tf";

/// Generates a Terraform and OpenTofu provider, in Rust, from an OpenAPI document.
#[derive(Parser)]
#[command(version, after_help = FIRST_STEPS)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a short tfsmith.yaml to start from
    Init(Init),
    /// Generate the provider's crate, or bring it up to date
    Gen(Gen),
    /// Test the live API, and record how it differs from its document
    Probe(Probe),
    /// Make Terraform use the provider on this machine, without installing it
    Dev(Dev),
    /// Review the provider: its resources, the doubts about them, and the reason for each decision
    Explain(Explain),
    /// Write the objects that an account already has as a Terraform module
    Export(Export),
    /// Create a Rust file of hooks, and add it to the provider
    Hook(Hook),
    /// List the changes between two versions, and which of them break users
    Diff(Diff),
    /// Start a provider that is written by hand, with no OpenAPI document
    New(New),
    /// Write only the provider code specification, and no crate
    Spec(Spec),
    /// Write documentation for the parts that are written by hand
    Docs(Docs),
    /// Serve a mock API on this machine, which stores objects and checks requests against the document
    Mock(Mock),
    /// Create, update, import and destroy each resource's example, against a mock or the live API
    Test(Test),
    /// Package for several platforms, and write a mirror, an OCI layout, a registry and a lock file
    Package(Package),
    /// Add every platform's checksums to Terraform's lock files, from a mirror
    Lock(Lock),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(tfsmith completions bash)")]
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    if let Some(note) = tfsmith::serve::started_as_provider() {
        return finish(|| tfsmith::serve::run(note));
    }
    let command = Arguments::parse().command;
    tfsmith::cli::finish(|| match command {
        Command::Gen(command) => command.run(),
        Command::Spec(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Probe(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Hook(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Docs(command) => command.run(),
        Command::Mock(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Package(command) => command.run(),
        Command::Lock(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tfsmith", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        Command::Dev(command) => command.run(),
    })
}
