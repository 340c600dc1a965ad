//! Adds one version to a package folder: release assets, a mirror, an OCI layout, a registry and a
//! lock file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use semver::Version;
use serde_json::{Value as Json, json};

use super::archive::sha256;
use super::lock_file::LockFile;
use super::sign::Signer;
use super::{Address, Archive, Constraints, Platform, mirror, oci};
use crate::base::problem::{Problem, Result};
use crate::output::write::Changes;
use crate::spec::to_text;

const PROTOCOL: &str = "6.0";
/// Where OpenTofu's lock file goes. One file cannot serve two addresses, since `init` prunes it.
pub const OPENTOFU_FOLDER: &str = "opentofu";

pub struct Release {
    pub address: Address,
    /// The address that OpenTofu looks for, if the source has no host.
    pub in_opentofu: Option<Address>,
    pub version: Version,
    pub archives: BTreeMap<Platform, Archive>,
}

pub fn manifest() -> String {
    to_text(&json!({ "version": 1, "metadata": { "protocol_versions": [PROTOCOL] } }))
}

/// The CLIs record a hash for the manifest too, when they install from a registry.
pub fn manifest_hash(out: &Path, address: &Address, version: &Version) -> Option<String> {
    let bytes = std::fs::read(
        registry_folder(out, address)
            .join(version.to_string())
            .join(format!("{}_manifest.json", address.stem(version))),
    );
    Some(format!("zh:{}", sha256(&bytes.ok()?)))
}

fn registry_folder(out: &Path, address: &Address) -> PathBuf {
    out.join("registry/v1/providers")
        .join(&address.namespace)
        .join(&address.name)
}

impl Release {
    fn zip_name(&self, platform: &Platform) -> String {
        format!("{}_{platform}.zip", self.address.stem(&self.version))
    }

    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        std::iter::once(&self.address).chain(&self.in_opentofu)
    }

    pub fn publish(&self, out: &Path, signer: Option<&Signer>) -> Result<()> {
        self.addresses()
            .try_for_each(|address| self.refuse_change(out, address))?;
        let stem = self.address.stem(&self.version);
        let zips = self
            .archives
            .iter()
            .map(|(platform, archive)| (self.zip_name(platform), archive.bytes.clone()));
        let mut assets: BTreeMap<_, _> = zips
            .chain([(format!("{stem}_manifest.json"), manifest().into())])
            .collect();
        let sums: String = assets
            .iter()
            .map(|(name, bytes)| format!("{}  {name}\n", sha256(bytes)))
            .collect();
        let (release, signature) = (
            out.join("release").join(self.version.to_string()),
            format!("{stem}_SHA256SUMS.sig"),
        );
        // A signature differs each time that it is made, and what was published must not.
        let is_signed = manifest_hash(out, &self.address, &self.version).is_some();
        let signer = signer.filter(|_| !is_signed);
        assets.extend(
            signer
                .map(|signer| signer.sign(&sums).map(|bytes| (signature, bytes)))
                .transpose()?,
        );
        assets.insert(format!("{stem}_SHA256SUMS"), sums.into());

        let mut changes = Changes::within(out);
        // The assets' names leave out host and namespace, so another address may have made them.
        for (name, bytes) in &assets {
            let path = release.join(name);
            match std::fs::read(&path) {
                Ok(existing) if existing == *bytes || name.ends_with(".sig") => {}
                Ok(_) => {
                    return Err(Problem::new(
                        path.display(),
                        format!(
                            "belongs to another release of {}, and would change",
                            self.version
                        ),
                        "give each address a package folder of its own, with --out",
                    )
                    .into());
                }
                Err(_) => changes.add_bytes(path, bytes.clone()),
            }
        }
        for address in self.addresses() {
            self.add_to_mirror(&out.join("mirror"), address, &mut changes)?;
        }
        let layout = out.join("oci").join(&self.address.name);
        oci::add(&layout, &self.version, &self.archives, &mut changes)?;
        let mut hashes: BTreeSet<_> = self
            .archives
            .values()
            .flat_map(|archive| [archive.h1.clone(), archive.zh()])
            .collect();
        if let Some(signer) = signer {
            self.add_to_registry(out, signer, assets, &mut changes)?;
        }
        hashes.extend(
            (is_signed || signer.is_some())
                .then(|| format!("zh:{}", sha256(manifest().as_bytes()))),
        );
        for (address, folder) in self.addresses().zip([out, &out.join(OPENTOFU_FOLDER)]) {
            let mut lock = LockFile::read(folder)?;
            lock.set(address, &self.version, &Constraints::default(), &hashes)?;
            changes.add(lock.path, lock.text)?;
        }
        changes.apply()
    }

    fn refuse_change(&self, out: &Path, address: &Address) -> Result<(), Problem> {
        // One registry serves every host, so its folder counts even if the mirror has no such address.
        let in_registry = || {
            self.archives
                .keys()
                .map(|platform| {
                    (
                        platform.clone(),
                        registry_folder(out, &self.address)
                            .join(self.version.to_string())
                            .join(self.zip_name(platform)),
                    )
                })
                .collect()
        };
        let in_mirror = mirror::versions(&out.join("mirror"), address).remove(&self.version);
        let Some(existing) = in_mirror
            .or_else(|| manifest_hash(out, &self.address, &self.version).map(|_| in_registry()))
        else {
            return Ok(());
        };
        let differs = |platform: &&Platform| {
            existing
                .get(platform)
                .and_then(|path| std::fs::read(path).ok())
                .as_ref()
                != self.archives.get(platform).map(|archive| &archive.bytes)
        };
        let changed: BTreeSet<_> = existing
            .keys()
            .chain(self.archives.keys())
            .filter(differs)
            .map(ToString::to_string)
            .collect();
        if changed.is_empty() {
            return Ok(());
        }
        let message = format!(
            "already has version {}, and {} would change",
            self.version,
            Vec::from_iter(changed).join(", ")
        );
        Err(Problem::new(
            out.display(),
            message,
            "users' lock files hold its checksums, so raise the version with --version or in the crate's Cargo.toml; if no one has it yet, use a new --out",
        ))
    }

    /// The layout of a filesystem mirror, with the two indexes that a network mirror needs.
    fn add_to_mirror(&self, mirror: &Path, address: &Address, changes: &mut Changes) -> Result<()> {
        let (folder, mut archives) = (address.under(mirror), json!({}));
        for (platform, archive) in &self.archives {
            changes.add_bytes(folder.join(self.zip_name(platform)), archive.bytes.clone());
            archives[platform.to_string()] =
                json!({ "url": self.zip_name(platform), "hashes": [archive.h1, archive.zh()] });
        }
        changes.add(
            folder.join(format!("{}.json", self.version)),
            to_text(&json!({ "archives": archives })),
        )?;
        let mut versions: BTreeSet<_> = mirror::versions(mirror, address)
            .into_keys()
            .filter(|version| folder.join(format!("{version}.json")).exists())
            .collect();
        versions.insert(self.version.clone());
        let index: Json = versions
            .iter()
            .map(|version| (version.to_string(), json!({})))
            .collect();
        changes.add(
            folder.join("index.json"),
            to_text(&json!({ "versions": index })),
        )
    }

    fn add_to_registry(
        &self,
        out: &Path,
        signer: &Signer,
        assets: BTreeMap<String, Vec<u8>>,
        changes: &mut Changes,
    ) -> Result<()> {
        let (folder, version, stem) = (
            registry_folder(out, &self.address),
            self.version.to_string(),
            self.address.stem(&self.version),
        );
        changes.add(
            out.join("registry/.well-known/terraform.json"),
            to_text(&json!({ "providers.v1": "/v1/providers/" })),
        )?;
        assets
            .into_iter()
            .for_each(|(name, bytes)| changes.add_bytes(folder.join(&version).join(name), bytes));
        let packages = self.archives.iter().map(|(platform, archive)| (platform.to_string(), json!({ "hashes": [archive.zh(), archive.h1], "package_size": archive.bytes.len() })));
        let packages: Json = packages.collect();
        for (platform, archive) in &self.archives {
            let download = json!({
                "protocols": [PROTOCOL],
                "os": platform.os,
                "arch": platform.arch,
                "filename": self.zip_name(platform),
                "shasum": sha256(&archive.bytes),
                "download_url": format!("../../{}", self.zip_name(platform)),
                "shasums_url": format!("../../{stem}_SHA256SUMS"),
                "shasums_signature_url": format!("../../{stem}_SHA256SUMS.sig"),
                "signing_keys": { "gpg_public_keys": [{ "ascii_armor": signer.public_key }] },
                "packages": packages,
            });
            changes.add(
                folder
                    .join(&version)
                    .join("download")
                    .join(&platform.os)
                    .join(&platform.arch),
                to_text(&download),
            )?;
        }
        let path = folder.join("versions");
        let platforms: Json = self
            .archives
            .keys()
            .map(|platform| json!({ "os": platform.os, "arch": platform.arch }))
            .collect();
        let mut versions = mirror::listed(&path, "versions")?;
        versions.retain(|entry| entry["version"] != version);
        versions
            .push(json!({ "version": version, "protocols": [PROTOCOL], "platforms": platforms }));
        versions.sort_by_key(|entry| {
            entry["version"]
                .as_str()
                .and_then(|text| Version::parse(text).ok())
        });
        changes.add(path, to_text(&json!({ "versions": versions })))
    }
}
