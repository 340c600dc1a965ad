use std::process::Command;

use anyhow::{Context, Result};

use super::{Server, free_ports, output};

pub fn gitea() -> Result<Server> {
    let programs = crate::conda::programs(&["gitea=1.25.5", "git"])?;
    let [port] = free_ports()?;
    let mut server = Server::new(format!("http://127.0.0.1:{port}"))?;
    let (home, user) = (server.path(""), output(Command::new("id").arg("-un"))?);
    // Nothing here may reach past this machine: no update check, avatars, mail or mirrors.
    let settings = format!(
        "RUN_USER={user}\nI_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true
        [database]\nDB_TYPE=sqlite3\nSQLITE_JOURNAL_MODE=WAL\nSQLITE_TIMEOUT=30000
        [server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\nOFFLINE_MODE=true\nDISABLE_SSH=true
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
    server.credentials = vec!["--header".into(), format!("Authorization: token {token}")];
    server.environment = vec![
        ("GITEA_ENDPOINT", format!("{}/api/v1", server.url)),
        ("GITEA_TOKEN", token.into()),
    ];
    Ok(server)
}
