use std::process::Command;

use anyhow::{Context, Result};

use super::{Server, free_ports, output};
use crate::pki::Authority;

pub fn gitea() -> Result<Server> {
    let [port] = free_ports()?;
    start(Server::new(format!("http://127.0.0.1:{port}"))?, port, "")
}

/// Gitea for its container registry, which OpenTofu reaches only over TLS.
pub fn oci_registry() -> Result<Server> {
    let [port] = free_ports()?;
    let mut server = Server::new(format!("https://127.0.0.1:{port}"))?;
    let authority = Authority::new()?;
    let (certificate, key) = authority.issue()?;
    let ca = server.write("ca.pem", &authority.certificate().pem())?;
    let tls = format!(
        "PROTOCOL=https\nROOT_URL={}/\nCERT_FILE={}\nKEY_FILE={}",
        server.url,
        server.write("cert.pem", &certificate.pem())?,
        server.write("key.pem", &key.serialize_pem())?
    );
    server.credentials = vec!["--cacert".into(), ca.clone()];
    server.environment = vec![("SSL_CERT_FILE", ca)];
    start(server, port, &tls)
}

/// `more` is further lines of the section `[server]`.
fn start(mut server: Server, port: u16, more: &str) -> Result<Server> {
    let programs = crate::conda::programs(&["gitea=1.25.5", "git"])?;
    let (home, user) = (server.path(""), output(Command::new("id").arg("-un"))?);
    // Nothing here may reach past this machine: no update check, avatars, mail or mirrors.
    let settings = format!(
        "RUN_USER={user}\nI_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true
        [database]\nDB_TYPE=sqlite3\nSQLITE_JOURNAL_MODE=WAL\nSQLITE_TIMEOUT=30000
        [server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\nOFFLINE_MODE=true\nDISABLE_SSH=true\n{more}
        [security]\nINSTALL_LOCK=true\nPASSWORD_HASH_ALGO=pbkdf2_v1
        [cron.update_checker]\nENABLED=false
        [mirror]\nENABLED=false
        [webhook]\nALLOWED_HOST_LIST=loopback
        [log]\nLEVEL=warn\n"
    );
    let settings = server.write("app.ini", &settings)?;
    let path = format!("{}:{}", programs.display(), std::env::var("PATH")?);
    let gitea = |line: &str| {
        let mut command = Command::new(programs.join("gitea"));
        command.args(["--config", &settings]).args(line.split(' '));
        command
            .env("GITEA_WORK_DIR", &home)
            .env("HOME", &home)
            .env("PATH", &path);
        command
    };
    output(&mut gitea("migrate"))?;
    let created = output(&mut gitea(
        "admin user create --admin --username root --email root@example.invalid --random-password --must-change-password=false --access-token --access-token-name test --access-token-scopes all",
    ))?;
    let token = created
        .split_whitespace()
        .find(|word| word.len() == 40)
        .context("Gitea printed no token")?;
    server.spawn(&mut gitea("web"))?;
    server.wait_for("/api/healthz")?;
    server.document = Some("/swagger.v1.json".into());
    server
        .credentials
        .extend(["--header".into(), format!("Authorization: token {token}")]);
    server.environment.extend([
        ("GITEA_ENDPOINT", format!("{}/api/v1", server.url)),
        ("GITEA_TOKEN", token.into()),
    ]);
    Ok(server)
}
