//! Reads a filesystem mirror, packed or unpacked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use semver::Version;
use serde_json::Value as Json;

use super::archive::{self, Archive};
use super::{Address, Platform};
use crate::base::problem::Problem;

/// The zip, or else the unpacked folder, of each platform.
pub type Packages = BTreeMap<Platform, PathBuf>;

fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())))
}

pub fn versions(mirror: &Path, address: &Address) -> BTreeMap<Version, Packages> {
    let (mut found, prefix) = (
        BTreeMap::<_, Packages>::new(),
        format!("terraform-provider-{}_", address.name),
    );
    let unpacked = entries(&address.under(mirror)).flat_map(|(version, path)| {
        entries(&path).map(move |(platform, path)| (version.clone(), platform, path))
    });
    let packed = entries(&address.under(mirror)).filter_map(|(name, path)| {
        let (version, platform) = name
            .strip_prefix(&prefix)?
            .strip_suffix(".zip")?
            .split_once('_')?;
        Some((version.to_owned(), platform.to_owned(), path))
    });
    for (version, platform, path) in unpacked.chain(packed) {
        if let (Ok(version), Ok(platform)) = (version.parse(), platform.parse()) {
            found.entry(version).or_default().insert(platform, path);
        }
    }
    found
}

/// A package's `h1:`, and then its `zh:` if it is a zip.
pub fn hashes(package: &Path) -> Result<Vec<String>, Problem> {
    let hashes = match package.is_dir() {
        true => archive::h1_of_folder(package).map(|h1| vec![h1]),
        false => Archive::read(package).map(|archive| vec![archive.h1.clone(), archive.zh()]),
    };
    hashes.map_err(|error| {
        Problem::new(
            package.display(),
            format!("is not a readable package: {error}"),
            "copy it to the mirror again",
        )
    })
}

/// The entries under `key` in an index of the earlier versions, if there is such a file yet.
pub fn listed(path: &Path, key: &str) -> Result<Vec<Json>, Problem> {
    let earlier =
        std::fs::read(path).map_or(Ok(Json::Null), |bytes| serde_json::from_slice(&bytes));
    let earlier = earlier.map_err(|error| {
        Problem::new(
            path.display(),
            format!("is not valid JSON: {error}"),
            "restore it, since it lists the earlier versions",
        )
    })?;
    Ok(earlier[key].as_array().cloned().unwrap_or_default())
}
