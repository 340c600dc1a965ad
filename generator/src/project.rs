//! A provider's crate on disk, generated or written by hand.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};

use crate::base::problem::{Problem, Result};
use crate::facts::config::ConfigFile;
use crate::output::emit::{manifest, templates};
use crate::output::write;
use crate::spec::{self, Spec};

/// Where in a crate tfsmith keeps what is not to be committed.
pub const WORK_FOLDER: &str = "target/tfsmith";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Choice {
    /// The provider's crate [default: `out` in tfsmith.yaml, or the only crate in or directly below this folder]
    #[arg(long = "crate", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

pub struct Project {
    pub folder: PathBuf,
    pub name: String,
    /// None if the crate takes it from a workspace.
    pub version: Option<String>,
    pub address: String,
    /// None for a provider that is written by hand.
    pub spec: Option<Spec>,
}

fn manifest_in(folder: &Path) -> Option<String> {
    std::fs::read_to_string(folder.join("Cargo.toml"))
        .ok()
        .filter(|text| manifest::uses_runtime(text) && text.contains("terraform-provider-"))
}

impl Choice {
    pub fn open(&self) -> Result<Project> {
        self.open_with(None)
    }

    /// `config` is the file to take in place of `tfsmith.yaml`.
    pub fn open_with(&self, config: Option<&Path>) -> Result<Project> {
        let folder = self.folder.clone().map_or_else(|| find(config), Ok)?;
        let manifest: toml_edit::DocumentMut = manifest_in(&folder)
            .ok_or_else(|| no_crate(&folder))?
            .parse()
            .map_err(|error| {
                Problem::new(folder.join("Cargo.toml").display(), error, "correct it")
            })?;
        let text = |steps: &[&str]| {
            steps
                .iter()
                .try_fold(manifest.as_item(), |item, step| item.get(step))?
                .as_str()
        };
        let name =
            text(&["package", "name"]).and_then(|name| name.strip_prefix("terraform-provider-"));
        let name = name
            .filter(|name| crate::base::names::provider_name_fault(name).is_none())
            .ok_or_else(|| no_crate(&folder))?
            .to_owned();
        let path = folder.join(spec::FILE_NAME);
        let spec = path.exists().then(|| spec::load(&path)).transpose()?;
        let address = spec
            .as_ref()
            .map(|spec| &*spec.provider.address)
            .or(text(&["package", "metadata", "tfsmith", "address"]));
        let address =
            address.map_or_else(|| crate::base::names::default_address(&name), str::to_owned);
        Ok(Project {
            version: text(&["package", "version"]).map(str::to_owned),
            folder,
            name,
            address,
            spec,
        })
    }
}

fn find(config: Option<&Path>) -> Result<PathBuf> {
    let file = ConfigFile::find(config, &mut Vec::new())?;
    if let Some(out) = &file.config.out {
        return Ok(file.folder().unwrap_or_default().join(out));
    }
    let below = std::fs::read_dir(".")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let found: Vec<_> = [PathBuf::from(".")]
        .into_iter()
        .chain(below)
        .filter(|folder| manifest_in(folder).is_some())
        .collect();
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(no_crate(Path::new(".")).into()),
        _ => Err(Problem::new(
            ".",
            "holds several providers' crates",
            "choose one with --crate",
        )
        .into()),
    }
}

fn no_crate(folder: &Path) -> Problem {
    Problem::new(
        folder.display(),
        "holds no provider's crate",
        "run `tfsmith gen` or `tfsmith new` first, or name its folder with --crate",
    )
}

impl Project {
    /// `cargo` in the crate's folder.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.folder);
        cargo
    }

    pub fn build(&self, release: bool) -> Result<PathBuf, Problem> {
        self.binary_from(
            self.cargo()
                .arg("build")
                .args(release.then_some("--release")),
        )
    }

    /// Runs a build, with its messages on the terminal, and gives the provider's binary.
    pub fn binary_from(&self, cargo: &mut Command) -> Result<PathBuf, Problem> {
        let output = cargo
            .arg("--message-format=json-render-diagnostics")
            .stderr(Stdio::inherit())
            .output();
        let output = output.map_err(|error| {
            Problem::new(
                "cargo",
                format!("cannot be run: {error}"),
                "install Rust, which building a provider needs",
            )
        })?;
        let messages = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Json>()
            .map_while(Result::ok);
        let mut built = messages.filter(|message| {
            message["target"]["name"] == format!("terraform-provider-{}", self.name)
        });
        let binary = built
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .filter(|_| output.status.success());
        binary.ok_or_else(|| {
            Problem::new(
                self.folder.display(),
                "did not build",
                "cargo's messages are above",
            )
        })
    }

    /// Makes `program` the provider in `folder`. Terraform takes the first file that starts with the
    /// provider's name, which in Cargo's own folder on Windows is the `.d` file.
    pub fn link(&self, program: &Path, folder: &Path) -> Result<()> {
        let link = folder.join(format!("terraform-provider-{}{EXE_SUFFIX}", self.name));
        std::fs::create_dir_all(folder)
            .and_then(|()| put(program, &link))
            .map_err(|error| Problem::io(&link, "be written", &error).into())
    }

    /// Writes, in `folder`, a CLI configuration that prefers the provider there to any installed one.
    pub fn override_with(&self, folder: &Path) -> Result<PathBuf> {
        // The second address serves a configuration that has no `required_providers`.
        let mut addresses = [self.address.clone(), format!("hashicorp/{}", self.name)]
            .map(|address| json!(address).to_string())
            .to_vec();
        addresses.dedup();
        let quoted = json!(folder.to_string_lossy()).to_string();
        let text = templates::render(
            "dev.tfrc",
            &json!({ "addresses": addresses, "folder": quoted }),
        )?;
        let settings = folder.join("dev.tfrc");
        write::if_changed(&settings, &text)?;
        Ok(settings)
    }
}

/// A link, so that it follows the next build or installation. It is replaced in one step, since
/// Terraform may be running.
#[cfg(unix)]
fn put(program: &Path, link: &Path) -> std::io::Result<()> {
    let staged = link.with_file_name(format!(".{}", std::process::id()));
    std::os::unix::fs::symlink(program, &staged)?;
    std::fs::rename(staged, link)
}

/// Links need privileges there.
#[cfg(not(unix))]
fn put(program: &Path, copy: &Path) -> std::io::Result<()> {
    std::fs::copy(program, copy).map(drop)
}
