use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::{Server, free_ports, output};

/// PostgreSQL, with the example's REST server in front of it.
pub fn postgres() -> Result<Server> {
    let [database, api] = free_ports()?;
    let mut server = Server::new(format!("http://127.0.0.1:{api}"))?;
    let is_root = output(Command::new("id").arg("-u"))?.trim() == "0";
    // It refuses to run as root, and another user may be unable to reach this checkout.
    let tools = if is_root {
        std::env::temp_dir().join("tfsmith-tools")
    } else {
        crate::root().join(".tools")
    };
    let programs = crate::conda::programs_under(&tools, &["postgresql=18"])?;
    let folder = server.path("");
    if is_root {
        output(Command::new("chown").arg("nobody").arg(&folder))?;
    }
    let program = |name: &str, arguments: &str| {
        let mut command = Command::new(if is_root {
            PathBuf::from("runuser")
        } else {
            programs.join(name)
        });
        if is_root {
            command
                .args(["-u", "nobody", "--"])
                .arg(programs.join(name));
        }
        command.args(arguments.split(' ')).current_dir(&folder);
        command
    };
    output(&mut program(
        "initdb",
        "-D data -U postgres -A trust -E UTF8 --no-locale --no-sync",
    ))?;
    server.stop = Some(program("pg_ctl", "-D data -m immediate stop"));
    server.spawn(&mut program(
        "postgres",
        &format!("-D data -F -h 127.0.0.1 -p {database} --unix_socket_directories="),
    ))?;
    server.wait_until(|_| {
        output(&mut program(
            "pg_isready",
            &format!("-h 127.0.0.1 -p {database}"),
        ))
        .is_ok()
    })?;

    let url = format!("postgres://postgres@127.0.0.1:{database}/postgres");

    server
        .spawn(Command::new(crate::program("postgres-server")?).args([&url, &api.to_string()]))?;
    server.wait_for("/contacts")?;
    server.environment = vec![
        ("POSTGRES_ENDPOINT", server.url.clone()),
        ("DATABASE_URL", url),
        ("PSQL", programs.join("psql").display().to_string()),
    ];
    Ok(server)
}
