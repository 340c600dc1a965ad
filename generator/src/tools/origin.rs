//! What a crate was last generated from on this machine, so that commands notice when it is stale.

use std::ffi::OsString;
use std::fs;
use std::hash::{BuildHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::problem::Result;
use crate::facts::config::{self, ConfigFile};
use crate::openapi::load::Location;
use crate::output::write::{self, resolved};
use crate::pipeline::{Build, Input};
use crate::project::{Project, WORK_FOLDER};
use crate::spec;

const FILE_NAME: &str = "origin.json";

/// One run of `gen`. Its paths are relative, so that a project can be moved or copied.
#[derive(Default, Serialize, Deserialize)]
struct Origin {
    /// Where it ran, from the crate. The other paths start here.
    folder: PathBuf,
    spec: Option<PathBuf>,
    name: Option<String>,
    config: Option<PathBuf>,
    overlays: Vec<PathBuf>,
    allow_remote_refs: bool,
    inputs: Vec<PathBuf>,
    /// Of those inputs, tfsmith's own files and the code specification, as that run left them.
    digest: Option<u64>,
}

pub enum Freshness {
    Current,
    /// `tfsmith gen` with these arguments, in this folder, would bring the crate up to date.
    Stale(PathBuf, Vec<OsString>),
    /// With the reason.
    Unknown(String),
}

/// Notes the run of `gen` that has just written the crate.
pub fn record(input: &Input, build: &Build) -> Result<()> {
    let (here, out) = (resolved(Path::new(".")), resolved(&build.out));
    let from_here = |path: &PathBuf| match Location::new(path, Path::new("")) {
        Location::File(path) if path.is_absolute() => way(&here, &path),
        _ => path.clone(),
    };
    let mut origin = Origin {
        folder: way(&out, &here),
        spec: input.spec.as_ref().map(from_here),
        name: input.name.clone(),
        config: input.config.as_ref().map(from_here),
        overlays: input.overlay.iter().map(from_here).collect(),
        allow_remote_refs: input.allow_remote_refs,
        inputs: build.inputs.iter().map(from_here).collect(),
        digest: None,
    };
    origin.digest = Some(origin.digest(&here, &out));
    write::if_changed(
        &out.join(WORK_FOLDER).join(FILE_NAME),
        &spec::to_text(&origin),
    )
}

/// The arguments of the last `gen` in the current folder, and its crate, if there is just one such crate.
pub fn last_run_here() -> Option<(Input, PathBuf)> {
    let here = resolved(Path::new("."));
    let below = fs::read_dir(".").ok()?.flatten();
    let crates = below.map(|entry| PathBuf::from(entry.file_name()));
    let mut runs = crates.chain([".".into()]).filter_map(|out| {
        let origin = Origin::recorded(&out)?;
        (resolved(&resolved(&out).join(&origin.folder)) == here).then_some((origin, out))
    });
    let (origin, out) = runs.next().filter(|_| runs.next().is_none())?;
    if origin.document(Path::new(""))? == Location::StandardInput {
        return None;
    }
    let input = Input {
        spec: origin.spec,
        name: origin.name,
        config: origin.config,
        overlay: origin.overlays,
        allow_remote_refs: origin.allow_remote_refs,
        ..Input::default()
    };
    Some((input, out))
}

/// `config` is the file to try in place of `tfsmith.yaml`, if `gen` has not run here yet.
pub fn freshness(project: &Project, config: Option<&Path>) -> Freshness {
    let out = resolved(&project.folder);
    let recorded = Origin::recorded(&out);
    let Some(origin) = recorded.or_else(|| Origin::configured(project, &out, config)) else {
        return Freshness::Unknown(
            "no tfsmith.yaml names its document, and `tfsmith gen` has not run here".into(),
        );
    };
    let folder = resolved(&out.join(&origin.folder));
    if origin.digest == Some(origin.digest(&folder, &out)) {
        return Freshness::Current;
    }
    match origin.document(&folder) {
        Some(Location::StandardInput) => {
            Freshness::Unknown("its document came from standard input".into())
        }
        Some(Location::File(path)) if !path.is_file() => {
            Freshness::Unknown(format!("its document {} is not there", path.display()))
        }
        _ => Freshness::Stale(folder, origin.arguments(&out)),
    }
}

impl Origin {
    fn recorded(out: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(out.join(WORK_FOLDER).join(FILE_NAME)).ok()?).ok()
    }

    /// A bare `gen` with a configuration nearby that has a document and leads to the crate `out`.
    fn configured(project: &Project, out: &Path, named: Option<&Path>) -> Option<Self> {
        let usual =
            [Path::new("."), out, &out.join("..")].map(|folder| folder.join(config::FILE_NAME));
        let path = named
            .map(Path::to_owned)
            .into_iter()
            .chain(usual)
            .find(|path| {
                // One that cannot be read may be the crate's, and then `gen` has to say what is wrong.
                let Ok(file) = ConfigFile::find(Some(path), &mut Vec::new()) else {
                    return path.exists();
                };
                let own = (file.config.out.clone())
                    .unwrap_or_else(|| format!("terraform-provider-{}", project.name));
                file.config.spec.is_some()
                    && resolved(&file.folder().unwrap_or_default().join(own)) == out
            })?;
        Some(Self {
            folder: resolved(&std::path::absolute(&path).ok()?.with_file_name("")),
            config: path.file_name().map(PathBuf::from),
            ..Self::default()
        })
    }

    fn config_in(&self, folder: &Path) -> PathBuf {
        folder.join(
            self.config
                .as_deref()
                .unwrap_or(Path::new(config::FILE_NAME)),
        )
    }

    fn document(&self, folder: &Path) -> Option<Location> {
        if let Some(named) = &self.spec {
            return Some(Location::new(named, folder));
        }
        let file = ConfigFile::salvage(Some(&self.config_in(folder)));
        Some(Location::new(
            Path::new(file.config.spec.as_ref()?),
            &file.folder()?,
        ))
    }

    /// Another build of tfsmith may hash otherwise, which costs one needless `gen`.
    fn digest(&self, folder: &Path, out: &Path) -> u64 {
        let beside = fs::read_dir(self.config_in(folder).with_file_name(""));
        let mut own: Vec<_> = (beside.into_iter().flatten().flatten())
            .filter(|entry| entry.file_name().to_string_lossy().starts_with("tfsmith."))
            .map(|entry| entry.path())
            .collect();
        own.sort();
        let inputs = self.inputs.iter().map(|path| folder.join(path));
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        // A pipe would wait for a writer.
        for path in inputs
            .chain(own)
            .chain([out.join(spec::FILE_NAME)])
            .filter(|path| path.is_file())
        {
            fs::read(path).ok().hash(&mut hasher);
        }
        hasher.finish()
    }

    fn arguments(self, out: &Path) -> Vec<OsString> {
        let flag = |name: &str, value: OsString| [name.into(), value];
        let name = self.name.map(|name| flag("--name", name.into()));
        let config = self.config.map(|path| flag("--config", path.into()));
        let overlays = (self.overlays.into_iter()).map(|path| flag("--overlay", path.into()));
        let flags = name.into_iter().chain(config).chain(overlays);
        (self.spec.map(OsString::from).into_iter())
            .chain(flags.flatten())
            .chain(self.allow_remote_refs.then(|| "--allow-remote-refs".into()))
            .chain(flag(
                "--out",
                way(&resolved(&out.join(self.folder)), out).into(),
            ))
            .collect()
    }
}

/// The path from the folder `from`, which has no links in it, to `to`. Both are absolute.
fn way(from: &Path, to: &Path) -> PathBuf {
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    // On Windows there is no way from one drive to another.
    if shared == 0 {
        return to.to_owned();
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    if way.as_os_str().is_empty() {
        ".".into()
    } else {
        way
    }
}
