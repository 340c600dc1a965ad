//! A shell in which to try an example against its real server.

use std::process::Command;

use anyhow::Result;
use xtask::tools::TERRAFORM;
use xtask::{examples, root};

pub fn run(name: &str) -> Result<()> {
    let terraform = TERRAFORM.get()?;
    let tfsmith = xtask::program("tfsmith")?;
    let server = examples::start(name, &tfsmith)?;
    let (example, folder) = (root().join("examples").join(name), tempfile::tempdir()?);
    std::fs::copy(
        example.join("terraform/main.tf"),
        folder.path().join("main.tf"),
    )?;
    let mut module = xtask::module::Module::new(
        std::env::var("SHELL").unwrap_or("sh".into()).as_ref(),
        folder.path(),
        &format!("terraform.local/local/{}", examples::provider(name)),
    )?;
    server
        .environment
        .iter()
        .for_each(|(name, value)| module.set(name, value));
    let others = std::env::var_os("PATH").unwrap_or_default();
    let first = [&terraform, &tfsmith]
        .into_iter()
        .filter_map(|program| Some(program.parent()?.to_owned()));
    let mut shell: Command = module.command(&[]);
    shell
        .env(
            "PATH",
            std::env::join_paths(first.chain(std::env::split_paths(&others)))?,
        )
        .env_remove("TF_INPUT");
    println!(
        "The server is at {}. Try `terraform apply` here; `exit` stops the server.",
        server.url
    );
    shell.status()?;
    Ok(())
}
