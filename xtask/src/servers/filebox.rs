use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value as Json;

use super::{Server, free_ports};

const PASSWORD: &str = "loopback-only-password";

/// The example's own server, with the certificate that it made for itself.
pub fn filebox() -> Result<Server> {
    let [port] = free_ports()?;
    let mut server = Server::new(format!("https://127.0.0.1:{port}"))?;
    let program = crate::program("filebox-server")?;
    server.spawn(Command::new(program).args([&port.to_string(), PASSWORD]))?;
    let certificate = server.path("certificate.pem").display().to_string();
    server.credentials = vec!["--cacert".into(), certificate.clone()];

    let form = format!("grant_type=password&username=admin&password={PASSWORD}&scope=documents");
    let sign_in = |server: &Server| server.send("POST", "/oauth/token", &form);
    server.wait_until(|server| sign_in(server).is_ok())?;
    let answer: Json = sign_in(&server)?.1.parse()?;
    let token = answer["access_token"].as_str().context("no token came")?;
    server
        .credentials
        .extend(["--oauth2-bearer", token].map(String::from));
    server.environment = vec![
        ("FILEBOX_ENDPOINT", format!("{}/api", server.url)),
        ("FILEBOX_USERNAME", "admin".into()),
        ("FILEBOX_PASSWORD", PASSWORD.into()),
        ("FILEBOX_CA_CERTIFICATE", certificate),
    ];
    Ok(server)
}
