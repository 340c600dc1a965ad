//! A headless Chromium for tests, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};

const PROGRAMS: [&str; 3] = ["chromium", "google-chrome", "chromium-browser"];
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync";
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Browser {
    process: Child,
    commands: ChildStdin,
    messages: Receiver<Json>,
    /// That of the one tab.
    session: Option<String>,
    last_id: u64,
    /// What the tab has reported so far, such as requests and exceptions.
    pub events: Vec<Json>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Starts the browser, and returns once it has loaded `file`.
    pub fn open(file: &Path) -> Result<Self> {
        let profile = tempfile::tempdir()?;
        // The browser reads commands from descriptor 3, and answers on descriptor 4.
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
                "sh",
            ])
            .arg(program()?)
            .args(FLAGS.split_whitespace())
            .args(is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(process.stdout.take().context("no pipe")?);
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            for bytes in answers.split(0).map_while(Result::ok) {
                _ = sender.send(serde_json::from_slice(&bytes).unwrap_or_default());
            }
        });
        let mut browser = Self {
            commands: process.stdin.take().context("no pipe")?,
            process,
            messages,
            session: None,
            last_id: 0,
            events: Vec::new(),
            _profile: profile,
        };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        let attached = browser.call("Target.attachToTarget", attach)?;
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}))?;
        }
        let url = format!("file://{}", file.display());
        browser.call("Page.navigate", json!({ "url": url }))?;
        browser
            .wait_until("location.protocol === 'file:' && document.readyState === 'complete'")?;
        Ok(browser)
    }

    /// The value of a JavaScript expression in the page.
    pub fn evaluate(&mut self, expression: &str) -> Result<Json> {
        let parameters = json!({ "expression": expression, "returnByValue": true });
        let answer = self.call("Runtime.evaluate", parameters)?;
        ensure!(
            answer["exceptionDetails"].is_null(),
            "`{expression}` threw: {answer}"
        );
        Ok(answer["result"]["value"].clone())
    }

    pub fn wait_until(&mut self, condition: &str) -> Result<()> {
        let start = std::time::Instant::now();
        while self.evaluate(condition)? != true {
            ensure!(start.elapsed() < PATIENCE, "`{condition}` never held");
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }

    /// Presses each key in turn. A key is a character, or a name such as `ArrowDown`.
    pub fn press(&mut self, keys: &[&str]) -> Result<()> {
        for key in keys {
            let text = match *key {
                "Enter" => "\r",
                _ if key.len() == 1 => key,
                _ => "",
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "text": text });
                self.call("Input.dispatchKeyEvent", event)?;
            }
        }
        Ok(())
    }

    fn call(&mut self, method: &str, parameters: Json) -> Result<Json> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            command["sessionId"] = json!(session);
        }
        self.commands.write_all(format!("{command}\0").as_bytes())?;
        loop {
            let message = self.messages.recv_timeout(PATIENCE);
            let message =
                message.with_context(|| format!("the browser did not answer {method}"))?;
            if message["id"] == self.last_id {
                ensure!(message["error"].is_null(), "{method} failed: {message}");
                return Ok(message["result"].clone());
            }
            self.events.push(message);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        if self.call("Browser.close", json!({})).is_err() {
            _ = self.process.kill();
        }
        _ = self.process.wait();
    }
}

/// The browser that `CHROMIUM` names, or one on PATH. conda-forge has none, so where there is neither,
/// root installs Debian's package, as in a container.
fn program() -> Result<PathBuf> {
    let find = || {
        let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH")?));
        let mut paths = PROGRAMS
            .iter()
            .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
        paths.find(|path| path.is_file())
    };
    if let Some(path) = std::env::var_os("CHROMIUM")
        .map(PathBuf::from)
        .or_else(find)
    {
        return Ok(path);
    }
    let advice = "no browser was found; put Chromium or Chrome on PATH, or name it in CHROMIUM";
    ensure!(is_root(), advice);
    eprintln!("Installing chromium with apt-get");
    for arguments in ["update", "install --yes --no-install-recommends chromium"] {
        let mut apt = Command::new("apt-get");
        apt.env("DEBIAN_FRONTEND", "noninteractive")
            .stdout(Stdio::null());
        crate::run(apt.args(arguments.split(' '))).context(advice)?;
    }
    find().context(advice)
}

/// Chromium's sandbox does not start as root.
fn is_root() -> bool {
    let user = Command::new("id").arg("-u").output();
    user.is_ok_and(|user| user.stdout.trim_ascii() == b"0")
}
