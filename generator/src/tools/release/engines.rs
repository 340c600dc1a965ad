//! Finds the prebuilt engine for a platform: beside this program, in a folder, or at a URL.

use std::cell::OnceCell;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{env, fs};

use url::{Host, Url};

use super::Platform;
use super::archive::sha256;
use crate::base::problem::Problem;
use crate::base::text::Location;
use crate::output::write::Changes;
use crate::tools::serve::{STAMP, STAMP_START};

const PROGRAM: &str = "tfsmith-engine";
const SUMS: &str = "SHA256SUMS";

/// An engine, and where it came from.
pub struct Engine {
    pub bytes: Vec<u8>,
    pub origin: Location,
    pub is_own: bool,
}

pub struct Engines {
    /// A folder or a URL.
    source: Option<Location>,
    /// The user named the source, so it must be usable.
    is_chosen: bool,
    sums: OnceCell<Result<String, Problem>>,
}

/// Whether `bytes` are an engine of any version.
pub fn is_engine(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, STAMP_START.as_bytes()).is_some()
}

/// Another platform's program cannot be asked for its version, so this looks inside it.
fn is_current(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, STAMP.as_bytes()).is_some()
}

impl Engines {
    /// With no `chosen` folder or URL, they come from the release of this tfsmith.
    pub fn new(chosen: Option<&Path>) -> Result<Self, Problem> {
        let source = match chosen.map(|text| Location::new(text, Path::new(""))) {
            Some(Location::Url(url)) if !is_secure(&url) => {
                let remedy = "use HTTPS, or download the engines to a folder";
                return Err(Problem::new("--engines", "is a plain HTTP URL", remedy));
            }
            Some(Location::StandardInput) => {
                let remedy = "name a folder or a URL";
                return Err(Problem::new(
                    "--engines",
                    "cannot be standard input",
                    remedy,
                ));
            }
            Some(location) => Some(location),
            None => own_release().map(Location::Url),
        };
        Ok(Self {
            source,
            is_chosen: chosen.is_some(),
            sums: OnceCell::new(),
        })
    }

    /// The inner error says why there is no engine, in which case the crate may be compiled. The
    /// outer one is for an engine or a source that is faulty.
    pub fn get(&self, platform: &Platform) -> Result<Result<Engine, String>, Problem> {
        let is_own = *platform == Platform::own();
        // A folder's engine comes first, since a release's is static and this program may not be.
        let found = match &self.source {
            Some(source @ Location::File(_)) => self.fetch(source, platform)?,
            Some(source) if !is_own => self.download(source, platform)?,
            _ => Err("this tfsmith was not built from a repository that has releases".into()),
        };
        match found {
            Err(_) if is_own => own_engine().map(Ok),
            found => Ok(found),
        }
    }

    fn download(
        &self,
        source: &Location,
        platform: &Platform,
    ) -> Result<Result<Engine, String>, Problem> {
        let Some(path) = cache(source).map(|folder| folder.join(file_name(platform))) else {
            return self.fetch(source, platform);
        };
        let digest = path.with_extension("sha256");
        let is_whole =
            |bytes: &Vec<u8>| fs::read(&digest).is_ok_and(|d| d == sha256(bytes).as_bytes());
        if let Some(bytes) = fs::read(&path).ok().filter(is_whole) {
            return Ok(Ok(Engine {
                bytes,
                origin: Location::File(path),
                is_own: false,
            }));
        }
        let found = self.fetch(source, platform)?;
        if let Ok(Engine { bytes, .. }) = &found {
            let mut changes = Changes::within(&path.with_file_name(""));
            changes.add_bytes(digest, sha256(bytes).into());
            changes.add_bytes(path, bytes.clone());
            // A cache that cannot be written costs only another download.
            _ = changes.apply();
        }
        Ok(found)
    }

    fn fetch(
        &self,
        source: &Location,
        platform: &Platform,
    ) -> Result<Result<Engine, String>, Problem> {
        let remedy = format!(
            "give --engines a folder or URL that has the {SUMS} and the engines of this tfsmith's release"
        );
        let unusable = |problem: Problem| match self.is_chosen {
            true => Err(Problem::new(problem.place, problem.message, &remedy)),
            false => Ok(Err(format!("{} {}", problem.place, problem.message))),
        };
        let read_sums = || Ok(String::from_utf8_lossy(&within(source, SUMS).bytes()?).into());
        let sums = match self.sums.get_or_init(read_sums) {
            Ok(sums) => sums,
            Err(problem) => return unusable(problem.clone()),
        };
        let name = file_name(platform);
        let mut lines = sums.lines().filter_map(|line| line.split_once(' '));
        let Some((digest, _)) = lines.find(|(_, file)| file.trim_matches([' ', '*']) == name)
        else {
            return Ok(Err(format!(
                "{} does not list {name}",
                within(source, SUMS)
            )));
        };
        let origin = within(source, &name);
        let bytes = match origin.bytes() {
            Ok(bytes) => bytes,
            Err(problem) => return unusable(problem),
        };
        if !sha256(&bytes).eq_ignore_ascii_case(digest) {
            let message = format!("does not have the digest that {SUMS} gives for it");
            return Err(Problem::new(
                origin,
                message,
                "get both files again from the release",
            ));
        }
        if !is_current(&bytes) {
            let message = format!("is another version than this tfsmith needs, which is `{STAMP}`");
            return unusable(Problem::new(origin, message, ""));
        }
        Ok(Ok(Engine {
            bytes,
            origin,
            is_own: false,
        }))
    }
}

fn file_name(platform: &Platform) -> String {
    format!("{PROGRAM}-{platform}")
}

fn within(source: &Location, name: &str) -> Location {
    let mut location = source.clone();
    match &mut location {
        Location::File(folder) => folder.push(name),
        Location::Url(url) => url.set_path(&format!("{}/{name}", url.path().trim_end_matches('/'))),
        Location::StandardInput => {}
    }
    location
}

/// The digests come from the same place as the engines, so only the connection vouches for them.
fn is_secure(url: &Url) -> bool {
    match url.host() {
        _ if url.scheme() == "https" => true,
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// Where tfsmith's release workflow publishes this version.
fn own_release() -> Option<Url> {
    let declared = Some(env!("CARGO_PKG_REPOSITORY")).filter(|url| !url.is_empty());
    let repository = declared.or(option_env!("TFSMITH_REPOSITORY"))?;
    let repository = repository.trim_end_matches('/').trim_end_matches(".git");
    let url = Url::parse(&format!(
        "{repository}/releases/download/v{}",
        crate::VERSION
    ));
    url.ok().filter(|url| url.scheme() == "https")
}

fn cache(source: &Location) -> Option<PathBuf> {
    let variables = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter();
    let mut folders = variables.filter_map(env::var_os).map(PathBuf::from);
    let root = folders.find(|folder| folder.is_absolute());
    let root = root.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    let key = sha256(format!("{source} {STAMP}").as_bytes());
    Some(root.join("tfsmith/engines").join(&key[..16]))
}

/// The engine that was installed with tfsmith, or else tfsmith itself, which is only larger.
fn own_engine() -> Result<Engine, Problem> {
    let own = env::current_exe().and_then(fs::canonicalize);
    let own = own.map_err(|error| Problem::io("tfsmith".as_ref(), "be found", &error))?;
    let beside = own.with_file_name(format!("{PROGRAM}{EXE_SUFFIX}"));
    let (bytes, path) = match fs::read(&beside) {
        Ok(bytes) if is_current(&bytes) => (Ok(bytes), beside),
        _ => (fs::read(&own), own),
    };
    Ok(Engine {
        bytes: bytes.map_err(|error| Problem::io(&path, "be read", &error))?,
        origin: Location::File(path),
        is_own: true,
    })
}
