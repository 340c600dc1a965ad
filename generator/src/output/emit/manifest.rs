//! `Cargo.toml`, which the user and tfsmith share.

use serde_json::json;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, TomlError};

use super::templates;
use crate::base::problem::Problem;
use crate::spec::{Provider, Runtime};

const RUNTIME: &str = "tfsmith-runtime";
/// The keys of a dependency that say where it comes from. Any others are the user's.
const SOURCE_KEYS: [&str; 7] = ["version", "path", "git", "rev", "tag", "branch", "registry"];

pub fn fresh(provider: &Provider) -> Result<String, Problem> {
    let text = templates::render(
        "Cargo.toml",
        &json!({ "name": provider.name, "workspace_member": provider.workspace_member }),
    )?;
    let mut manifest: DocumentMut = text
        .parse()
        .map_err(|error| templates::own_fault("Cargo.toml", error))?;
    let vendored = Runtime {
        path: Some("runtime".into()),
        ..Runtime::default()
    };
    let source = json!(provider.runtime.as_ref().unwrap_or(&vendored));
    let keys = SOURCE_KEYS
        .into_iter()
        .filter_map(|key| Some((key, source[key].as_str()?)));
    manifest["dependencies"][RUNTIME] = keys.collect::<InlineTable>().into();
    Ok(manifest.to_string())
}

/// `existing` with tfsmith's keys as they are in `fresh`.
pub fn merge(existing: &str, fresh: &str) -> Result<String, TomlError> {
    let (mut manifest, fresh): (DocumentMut, DocumentMut) = (existing.parse()?, fresh.parse()?);
    let before = manifest.to_string();
    let copy = |from: &Item, to: &mut dyn TableLike, key: &str| match from.get(key) {
        wanted if wanted.and_then(Item::as_str) == to.get(key).and_then(Item::as_str) => {}
        Some(wanted) => _ = to.insert(key, wanted.clone()),
        None => _ = to.remove(key),
    };
    for section in ["package", "dependencies"] {
        if !manifest.get(section).is_some_and(Item::is_table_like) {
            manifest[section] = fresh[section].clone();
        }
    }
    manifest["package"]
        .as_table_like_mut()
        .into_iter()
        .for_each(|package| copy(&fresh["package"], package, "name"));
    let wanted = &fresh["dependencies"][RUNTIME];
    match manifest["dependencies"][RUNTIME].as_table_like_mut() {
        Some(dependency) => SOURCE_KEYS
            .iter()
            .for_each(|key| copy(wanted, dependency, key)),
        None => manifest["dependencies"][RUNTIME] = wanted.clone(),
    }
    match fresh.get("workspace") {
        Some(workspace) => _ = manifest.entry("workspace").or_insert(workspace.clone()),
        None => _ = manifest.remove("workspace"),
    }
    // Printing changes line endings, so a manifest that needs no change is left as it is.
    Ok(Some(manifest.to_string())
        .filter(|after| *after != before)
        .unwrap_or_else(|| existing.to_owned()))
}

/// Whether this manifest belongs to a crate that uses the runtime.
pub fn uses_runtime(existing: &str) -> bool {
    existing.contains(RUNTIME)
}

/// Without the REST engine, and with the address that a code specification would otherwise hold.
pub fn for_hand_written(fresh: &str, address: &str) -> String {
    let Ok(mut manifest) = fresh.parse::<DocumentMut>() else {
        return fresh.to_owned();
    };
    manifest["dependencies"][RUNTIME]["default-features"] = toml_edit::value(false);
    manifest["dependencies"][RUNTIME]
        .as_inline_table_mut()
        .into_iter()
        .for_each(InlineTable::fmt);
    let mut metadata = toml_edit::Table::new();
    metadata.set_implicit(true);
    metadata["tfsmith"] = toml_edit::Table::from_iter([("address", address)]).into();
    manifest["package"]["metadata"] = metadata.into();
    manifest.to_string()
}

/// The runtime's manifest without what only its own tests need.
pub fn for_vendoring(text: &str) -> String {
    let Ok(mut manifest) = text.parse::<DocumentMut>() else {
        return text.to_owned();
    };
    manifest.remove("dev-dependencies");
    manifest.to_string()
}
