//! The real servers that the examples are tested against, on loopback.

mod filebox;
mod gitea;
mod kubernetes;
mod postgres;
mod seaweedfs;

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;

pub use filebox::filebox;
pub use gitea::{gitea, oci_registry};
pub use kubernetes::kubernetes;
pub use postgres::postgres;
pub use seaweedfs::seaweedfs;

/// A running server. Dropping it stops it and removes its data.
pub struct Server {
    pub url: String,
    /// What points the example's provider at it.
    pub environment: Vec<(&'static str, String)>,
    /// Where it serves its OpenAPI document, if it has one.
    pub document: Option<String>,
    /// The arguments with which curl is let in.
    credentials: Vec<String>,
    processes: Vec<Child>,
    /// What ends it in good order, where killing it would leave something behind.
    stop: Option<Command>,
    folder: tempfile::TempDir,
}

impl Server {
    fn new(url: String) -> Result<Self> {
        Ok(Self {
            url,
            environment: Vec::new(),
            document: None,
            credentials: Vec::new(),
            processes: Vec::new(),
            stop: None,
            folder: tempfile::tempdir()?,
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: &str) -> Result<String> {
        fs::write(self.path(name), content)?;
        Ok(self.path(name).display().to_string())
    }

    pub(crate) fn spawn(&mut self, command: &mut Command) -> Result<()> {
        let log = File::options()
            .create(true)
            .append(true)
            .open(self.path("log"))?;
        command
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        self.processes.push(
            command
                .spawn()
                .with_context(|| format!("cannot run {command:?}"))?,
        );
        Ok(())
    }

    fn wait_until(&mut self, is_ready: impl Fn(&Self) -> bool) -> Result<()> {
        let started = Instant::now();
        while !is_ready(self) {
            let has_ended = self
                .processes
                .iter_mut()
                .any(|process| !matches!(process.try_wait(), Ok(None)));
            if has_ended || started.elapsed() > Duration::from_secs(180) {
                bail!(
                    "{} did not start:\n{}",
                    self.url,
                    fs::read_to_string(self.path("log"))?
                );
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(())
    }

    pub(crate) fn wait_for(&mut self, path: &str) -> Result<()> {
        self.wait_until(|server| {
            server
                .send("GET", path, "")
                .is_ok_and(|(status, _)| status == 200)
        })
    }

    /// The status and body of a request, made with curl so that no code of ours is trusted.
    pub fn send(&self, method: &str, path: &str, body: &str) -> Result<(u16, String)> {
        let mut curl = Command::new("curl");
        curl.args(
            "--silent --show-error --noproxy * --max-time 60 --write-out %{http_code}".split(' '),
        );
        curl.args(&self.credentials)
            .args(["--request", method, &format!("{}{path}", self.url)]);
        if !body.is_empty() {
            let media = match method {
                _ if !body.starts_with(['{', '[']) => "text/plain",
                "PATCH" if self.url.starts_with("https") => "application/merge-patch+json",
                _ => "application/json",
            };
            curl.args([
                "--header",
                &format!("Content-Type: {media}"),
                "--data-binary",
                body,
            ]);
        }
        let mut body = output(&mut curl)?;
        let status = body.split_off(body.len().saturating_sub(3));
        Ok((status.parse()?, body))
    }

    /// A request that must succeed.
    pub fn change(&self, method: &str, path: &str, body: &str) -> Result<()> {
        let (status, answer) = self.send(method, path, body)?;
        ensure!(status < 300, "{method} {path} gave {status}: {answer}");
        Ok(())
    }

    /// The JSON at `path`, or null if there is nothing.
    pub fn get(&self, path: &str) -> Result<Json> {
        match self.send("GET", path, "")? {
            (200, body) => Ok(body.parse()?),
            (404, _) => Ok(Json::Null),
            (status, body) => bail!("GET {path} gave {status}: {body}"),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.iter_mut().for_each(|stop| _ = stop.output());
        // Their data is thrown away, so there is no call for an orderly end.
        for process in self.processes.iter_mut().rev() {
            _ = process.kill();
            _ = process.wait();
        }
    }
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    ensure!(output.status.success(), "{command:?} failed: {out}{error}");
    Ok(out)
}

pub(crate) fn free_ports<const N: usize>() -> Result<[u16; N]> {
    let mut ports = [0; N];
    let mut held = Vec::new();
    for port in &mut ports {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        *port = listener.local_addr()?.port();
        held.push(listener);
    }
    Ok(ports)
}
