//! An OCI image layout, in the form that OpenTofu's `oci_mirror` installs from.

use std::collections::BTreeMap;
use std::path::Path;

use semver::Version;
use serde_json::json;

use super::archive::sha256;
use super::{Archive, Platform, mirror};
use crate::base::problem::Result;
use crate::output::write::Changes;
use crate::spec::to_text;

const INDEX: &str = "application/vnd.oci.image.index.v1+json";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const PROVIDER: &str = "application/vnd.opentofu.provider";
const TARGET: &str = "application/vnd.opentofu.provider-target";
const TAG: &str = "org.opencontainers.image.ref.name";

/// A tag cannot have a `+`.
pub fn tag(version: &Version) -> String {
    version.to_string().replace('+', "_")
}

/// Adds one version to the layout in `folder`, beside those that it has.
pub fn add(
    folder: &Path,
    version: &Version,
    archives: &BTreeMap<Platform, Archive>,
    changes: &mut Changes,
) -> Result<()> {
    let mut blobs = BTreeMap::new();
    let mut describe = |media_type: &str, bytes: Vec<u8>| {
        let (digest, size) = (sha256(&bytes), bytes.len());
        blobs.insert(digest.clone(), bytes);
        json!({ "mediaType": media_type, "digest": format!("sha256:{digest}"), "size": size })
    };
    let mut manifests = Vec::new();
    for (platform, archive) in archives {
        let manifest = json!({
            "schemaVersion": 2,
            "mediaType": MANIFEST,
            "artifactType": TARGET,
            "config": describe("application/vnd.oci.empty.v1+json", "{}".into()),
            "layers": [describe("archive/zip", archive.bytes.clone())],
        });
        let mut descriptor = describe(MANIFEST, manifest.to_string().into());
        descriptor["artifactType"] = TARGET.into();
        descriptor["platform"] = json!({ "os": platform.os, "architecture": platform.arch });
        manifests.push(descriptor);
    }
    let index = json!({
        "schemaVersion": 2,
        "mediaType": INDEX,
        "artifactType": PROVIDER,
        "manifests": manifests,
    });
    let mut descriptor = describe(INDEX, index.to_string().into());
    descriptor["artifactType"] = PROVIDER.into();
    descriptor["annotations"] = json!({ TAG: tag(version) });

    for (digest, bytes) in blobs {
        changes.add_bytes(folder.join("blobs/sha256").join(digest), bytes);
    }
    let path = folder.join("index.json");
    let mut tagged = mirror::listed(&path, "manifests")?;
    tagged.retain(|other| other["annotations"][TAG] != tag(version));
    tagged.push(descriptor);
    tagged.sort_by_key(|entry| entry["annotations"][TAG].to_string());
    let all = json!({ "schemaVersion": 2, "mediaType": INDEX, "manifests": tagged });
    changes.add(path, to_text(&all))?;
    let layout = json!({ "imageLayoutVersion": "1.0.0" });
    changes.add(folder.join("oci-layout"), to_text(&layout))
}
