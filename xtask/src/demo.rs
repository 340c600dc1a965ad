//! The whole path, from a document to `terraform destroy`.

use std::fs;

use anyhow::Result;
use hashicups_server::{PASSWORD, Server, USERNAME};
use xtask::module::Module;
use xtask::tools::TERRAFORM;
use xtask::{cargo, provider_cargo, root};

const EXAMPLE: &str = "examples/hashicups";

pub fn run() -> Result<()> {
    let terraform = TERRAFORM.get()?;
    step("Generate the provider from openapi.json");
    xtask::run(&mut cargo(
        EXAMPLE,
        &["run", "--locked", "--package", "tfsmith", "--", "gen"],
    ))?;
    step("Build it");
    xtask::run(&mut provider_cargo(
        format!("{EXAMPLE}/provider"),
        &["build", "--locked"],
    ))?;

    let server = Server::start(0)?;
    step(&format!("The API is at {}", server.url()));
    let folder = xtask::target().join("demo");
    // The server starts empty, so the state of an earlier run would be wrong.
    _ = fs::remove_dir_all(&folder);
    let mut module = Module::new(&terraform, &folder, "example.com/edu/hashicups")?;
    fs::copy(
        root().join(EXAMPLE).join("terraform/main.tf"),
        folder.join("main.tf"),
    )?;
    module.set("HASHICUPS_HOST", &server.url());
    module.set("HASHICUPS_USERNAME", USERNAME);
    module.set("HASHICUPS_PASSWORD", PASSWORD);
    for (title, arguments) in [
        ("Place an order", &["apply", "-auto-approve"][..]),
        (
            "Plan again: nothing is left to do",
            &["plan", "-detailed-exitcode"],
        ),
        (
            "Make it three lattes",
            &["apply", "-auto-approve", "-var=lattes=3"],
        ),
        ("Cancel the order", &["destroy", "-auto-approve"]),
    ] {
        step(&format!("{title}: terraform {}", arguments.join(" ")));
        xtask::run(module.command(arguments).arg("-compact-warnings"))?;
    }
    Ok(())
}

fn step(title: &str) {
    println!("\n==> {title}");
}
