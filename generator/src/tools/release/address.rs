//! The names that become folders and files in a mirror.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

const TERRAFORM_HOST: &str = "registry.terraform.io";
const OPENTOFU_HOST: &str = "registry.opentofu.org";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub host: String,
    pub namespace: String,
    pub name: String,
}

impl Address {
    pub fn under(&self, mirror: &Path) -> PathBuf {
        mirror
            .join(&self.host)
            .join(&self.namespace)
            .join(&self.name)
    }

    /// How the name of each of a version's files starts.
    pub fn stem(&self, version: &semver::Version) -> String {
        format!("terraform-provider-{}_{version}", self.name)
    }
}

/// A provider's `source`, which may leave out the host. Each CLI then supplies its own.
#[derive(Clone, Debug)]
pub struct Source {
    /// As Terraform reads it.
    pub address: Address,
    /// As OpenTofu reads it, if that differs.
    pub in_opentofu: Option<Address>,
}

impl FromStr for Source {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address: Address = text.parse()?;
        let in_opentofu = (text.matches('/').count() == 1).then(|| Address {
            host: OPENTOFU_HOST.into(),
            ..address.clone()
        });
        Ok(Self {
            address,
            in_opentofu,
        })
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let is_label = |part: &str, also: &str| {
            part.starts_with(char::is_alphanumeric)
                && part
                    .chars()
                    .all(|c| c.is_alphanumeric() || also.contains(c))
        };
        let (host, namespace, name) = match lower.split('/').collect::<Vec<_>>()[..] {
            [host, namespace, name] => (host.trim_end_matches(":443"), namespace, name),
            [namespace, name] => (TERRAFORM_HOST, namespace, name),
            _ => ("", "", ""),
        };
        match is_label(host, "-.:") && is_label(namespace, "-") && is_label(name, "-") {
            true => Ok(Self {
                host: host.into(),
                namespace: namespace.into(),
                name: name.into(),
            }),
            false => Err(format!(
                "`{text}` is not a source address, as HOST/NAMESPACE/NAME"
            )),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}

/// In Go's words, as the CLIs have it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    pub os: String,
    pub arch: String,
}

impl Platform {
    /// The one that this program runs on.
    pub fn own() -> Self {
        let arch = match std::env::consts::ARCH {
            "x86_64" => "amd64",
            "aarch64" => "arm64",
            "x86" => "386",
            other => other,
        };
        Self {
            os: std::env::consts::OS.replace("macos", "darwin"),
            arch: arch.into(),
        }
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .chars()
                    .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        };
        let parts = text.split_once('_').filter(|(os, arch)| {
            is_word(os) && is_word(arch) && *os != "macos" && *arch != "aarch64"
        });
        parts
            .map(|(os, arch)| Self {
                os: os.into(),
                arch: arch.into(),
            })
            .ok_or(format!(
                "`{text}` is not a platform, such as linux_amd64 or darwin_arm64"
            ))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}_{}", self.os, self.arch))
    }
}
