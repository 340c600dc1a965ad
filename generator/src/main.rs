//! The `tfsmith` command.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tfsmith::cli::*;

// A document is hundreds of thousands of small values, on which the system allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Generates a Terraform and OpenTofu provider, in Rust, from an OpenAPI document.
#[derive(Parser)]
#[command(version, after_help = "Start with:\n  tfsmith gen openapi.json")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Generate the provider's crate, or bring it up to date
    Gen(Gen),
    /// Write the provider code specification alone
    Spec(Spec),
    /// Write a short tfsmith.yaml to start from
    Init(Init),
    /// Show what was inferred and why, and what was left out
    Explain(Explain),
    /// Learn from the live API what its document gets wrong
    Probe(Probe),
    /// Create a file of hooks and wire it in
    Hook(Hook),
    /// Tell how two versions differ for the provider's users
    Diff(Diff),
    /// Start a provider that is written by hand, with no OpenAPI document
    New(New),
    /// Point Terraform at the provider, which is built only if it has hooks
    Dev(Dev),
    /// Write pages for the parts that are written by hand
    Docs(Docs),
    /// Serve an API on loopback that keeps objects and checks requests against the document
    Mock(Mock),
    /// Take each resource's example through its life, against that mock or a real API
    Test(Test),
    /// Build for several platforms, and write a mirror, a registry and a lock file
    Package(Package),
    /// Add every platform's checksums to Terraform's lock files, from a mirror
    Lock(Lock),
    /// Print a script of completions for a shell
    #[command(after_help = "Example:\n  source <(tfsmith completions bash)")]
    Completions { shell: clap_complete::Shell },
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
