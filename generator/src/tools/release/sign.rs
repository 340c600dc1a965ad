//! Detached signatures, made by the user's own gpg so that tfsmith never holds a private key.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::base::problem::Problem;

pub const PASSPHRASE: &str = "TFSMITH_GPG_PASSPHRASE";

pub struct Signer {
    key: String,
    /// In ASCII armour.
    pub public_key: String,
    /// HashiCorp's registry takes no other kind.
    pub is_rsa_or_dsa: bool,
}

fn gpg(arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Problem> {
    let run = || {
        let mut child = Command::new("gpg")
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // If it ends without reading, its own message says why.
        _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
        child.wait_with_output()
    };
    let output = run().map_err(|error| {
        Problem::new(
            "gpg",
            format!("cannot be run: {error}"),
            "install GnuPG, or leave out --key",
        )
    })?;
    let remedy = format!(
        "`gpg --list-secret-keys` shows the keys; without a terminal, put the passphrase in {PASSPHRASE}"
    );
    output
        .status
        .success()
        .then_some(output.stdout)
        .ok_or_else(|| {
            Problem::new(
                "--key",
                String::from_utf8_lossy(&output.stderr).trim(),
                remedy,
            )
        })
}

impl Signer {
    pub fn new(key: &str) -> Result<Self, Problem> {
        let listing = String::from_utf8_lossy(&gpg(
            &["--batch", "--with-colons", "--list-secret-keys", "--", key],
            b"",
        )?)
        .into_owned();
        let field = |record: &str, index| {
            listing
                .lines()
                .find(|line| line.starts_with(record))
                .and_then(|line| line.split(':').nth(index))
        };
        // A name may fit several keys, and the one that signs must be the one that is published.
        let key = field("fpr:", 9).unwrap_or(key).to_owned();
        let public_key =
            String::from_utf8_lossy(&gpg(&["--batch", "--armor", "--export", "--", &key], b"")?)
                .into_owned();
        Ok(Self {
            key,
            public_key,
            is_rsa_or_dsa: matches!(field("sec:", 3), Some("1" | "3" | "17")),
        })
    }

    pub fn sign(&self, text: &str) -> Result<Vec<u8>, Problem> {
        let mut arguments = vec![
            "--no-armor",
            "--no-textmode",
            "--local-user",
            &self.key,
            "--detach-sign",
        ];
        let Ok(passphrase) = std::env::var(PASSPHRASE) else {
            return gpg(&arguments, text.as_bytes());
        };
        // gpg takes the first line for the passphrase, and signs the rest.
        arguments.extend([
            "--batch",
            "--pinentry-mode",
            "loopback",
            "--passphrase-fd",
            "0",
        ]);
        gpg(
            &arguments,
            format!("{}\n{text}", passphrase.lines().next().unwrap_or_default()).as_bytes(),
        )
    }
}
