//! The examples that run against a real server.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::servers::{self, Server};
use crate::{provider_cargo, root, run};

pub const COMMITTED: [&str; 4] = ["hashicups", "postgres", "filebox", "custom-s3"];
/// Those whose document, and so whose crate, is the server's and is not committed.
pub const FETCHED: [&str; 2] = ["gitea", "kubernetes"];

/// Starts the example's server, then generates and builds its provider.
pub fn start(name: &str, tfsmith: &Path) -> Result<Server> {
    let server = match name {
        "gitea" => servers::gitea()?,
        "kubernetes" => servers::kubernetes()?,
        "custom-s3" => servers::seaweedfs()?,
        "filebox" => servers::filebox()?,
        "postgres" => servers::postgres()?,
        _ => bail!("there is no example `{name}` with a server"),
    };
    let folder = root().join("examples").join(name);
    if let Some(path) = &server.document {
        std::fs::write(folder.join("openapi.json"), server.send("GET", path, "")?.1)?;
        // Nothing was published from here, so there is no history to keep.
        _ = std::fs::remove_file(folder.join("tfsmith.lock"));
        _ = std::fs::remove_file(folder.join("provider/provider_code_spec.json"));
        _ = std::fs::remove_file(folder.join("provider/Cargo.lock"));
        run(Command::new(tfsmith).arg("gen").current_dir(&folder))?;
    }
    run(&mut provider_cargo(
        folder.join("provider"),
        &["build", "--quiet", "--locked"],
    ))?;
    Ok(server)
}

/// The name of an example's provider.
pub fn provider(name: &str) -> &str {
    name.trim_start_matches("custom-")
}
