//! Finds where the source of this build came from, so that generated workflows can install it too.

use std::path::Path;
use std::process::Command;

/// A git repository, as `cargo install --git` takes it.
#[derive(Debug, PartialEq)]
pub struct Origin {
    pub url: String,
    pub commit: String,
}

pub fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    let output = git.args(arguments).current_dir(folder).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

/// `root` is the workspace's folder. A package has no history, even if it lies in a repository.
pub fn of(root: &Path) -> Option<Origin> {
    if !root.join(".git").exists() || !root.join("generator/build.rs").exists() {
        return None;
    }
    let remote = git(root, &["config", "--get", "remote.origin.url"]);
    let remote = remote.unwrap_or_else(|| root.to_string_lossy().into_owned());
    // `cargo install --git` checks out from a bare copy, in which only the last fetch names the URL.
    let fetched = || {
        let copy = root
            .ancestors()
            .nth(3)?
            .join("db")
            .join(root.parent()?.file_name()?);
        let log = std::fs::read_to_string(copy.join("FETCH_HEAD")).ok()?;
        Some(log.lines().next()?.rsplit(['\t', ' ']).next()?.to_owned())
    };
    let remote = match root.join(".cargo-ok").exists() {
        true => fetched()?,
        false => remote,
    };
    Some(Origin {
        url: for_others(&remote),
        commit: git(root, &["rev-parse", "HEAD"])?,
    })
}

/// A remote's URL with no credentials, and over HTTPS in place of SSH, for which CI has no key.
pub fn for_others(remote: &str) -> String {
    let without_user = |host: &str| host.rsplit('@').next().unwrap_or(host).to_owned();
    match remote.split_once("://") {
        Some(("file", _)) => remote.to_owned(),
        Some((scheme, rest)) => {
            let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
            let host = without_user(host);
            match scheme.contains("ssh") {
                true => format!("https://{}/{path}", host.split(':').next().unwrap_or(&host)),
                false => format!("{scheme}://{host}/{path}"),
            }
        }
        // One letter before the colon is a drive.
        None => match remote.split_once(':') {
            Some((host, path)) if host.len() > 1 && !host.contains('/') => {
                format!("https://{}/{path}", without_user(host))
            }
            _ => format!(
                "file:///{}",
                remote.replace('\\', "/").trim_start_matches('/')
            ),
        },
    }
}
