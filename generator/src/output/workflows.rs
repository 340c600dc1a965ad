//! The GitHub Actions workflows, at the project's root.
//!
//! They may lie outside the crate and outlive it, so its ledger does not list them. Each starts with
//! a digest of the rest instead, and is tfsmith's for as long as that holds.

use std::path::{Component, Path, PathBuf};

use serde_json::{Value as Json, json};

use super::emit::templates;
use super::write::{self, Changes};
use crate::base::problem::Result;
use crate::spec::{Workflow, Workflows};

const MARK: &str = "# tfsmith keeps this up to date until you edit it. Digest: ";
const INSTALLER: &str = ".github/install-tfsmith.sh";
const ALL: [(Workflow, &str); 3] = [
    (Workflow::Test, "test.yml"),
    (Workflow::Release, "release.yml"),
    (Workflow::Update, "update.yml"),
];

/// What the repository's root holds.
#[derive(Clone, Debug)]
pub enum Layout {
    /// A crate that is written by hand.
    ByHand,
    /// A generated crate, with nothing that names its document.
    Crate,
    /// `tfsmith.yaml`, with which a bare `tfsmith gen` makes this crate.
    Project {
        root: PathBuf,
        /// From the root, with `/` between folders.
        folder: String,
        /// The document's path from the root. None if it is a URL.
        document: Option<String>,
    },
}

impl Layout {
    /// The project at `root`, unless the crate is outside it or is a repository of its own.
    pub fn of(root: &Path, out: &Path, document: Option<&str>) -> Self {
        let whole_root = write::resolved(&root.join("."));
        let whole_out = write::resolved(out);
        match whole_out.strip_prefix(whole_root) {
            Ok(inner) if inner == Path::new("") || !out.join(".git").exists() => Self::Project {
                root: root.to_owned(),
                folder: portable(inner),
                document: document.map(str::to_owned),
            },
            _ => Self::Crate,
        }
    }
}

/// A relative path as every system reads it.
fn portable(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let parts: Vec<_> = parts
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    match parts.is_empty() {
        true => ".".into(),
        false => parts.join("/"),
    }
}

/// Adds to `changes`, which must have the crate's already. `wanted` is None for no workflows.
/// It returns the workflows that are new.
pub fn add(
    changes: &mut Changes,
    out: &Path,
    layout: &Layout,
    wanted: Option<&Workflows>,
) -> Result<Vec<PathBuf>> {
    let root = match layout {
        Layout::Project { root, .. } => root,
        _ => out,
    };
    let is_idle = changes.writes.is_empty();
    let mut files = match wanted {
        Some(wanted) => render(layout, wanted)?,
        None => Vec::new(),
    };
    let (mut created, has_two_places) = (Vec::new(), !is_same_folder(root, out));
    let names = ALL.map(|(_, name)| format!(".github/workflows/{name}"));
    for name in names.iter().map(String::as_str).chain([INSTALLER]) {
        changes.examined.extend([root.join(name), out.join(name)]);
        if has_two_places {
            remove(changes, out.join(name))?;
        }
        let path = if has_two_places { root } else { out }.join(name);
        let Some(position) = files.iter().position(|(file, _)| file == name) else {
            remove(changes, path)?;
            continue;
        };
        let (content, existing) = (files.swap_remove(position).1, write::read(&path)?);
        // The ledger of release 0.1.0 listed them, and so removes those that were not edited.
        let was_listed = changes.removals.contains(&path);
        changes.removals.retain(|other| *other != path);
        match existing.as_deref().map(unmarked) {
            None if name != INSTALLER => created.push(path.clone()),
            Some(None) if !was_listed => continue,
            // Any build of this version that makes the same crate will do, so colleagues who have
            // tfsmith from different places agree that nothing is out of date.
            Some(Some(old))
                if name == INSTALLER
                    && is_idle
                    && old.lines().next() == content.lines().next()
                    && wanted.is_some_and(|wanted| wanted.install.is_none()) =>
            {
                continue;
            }
            _ => {}
        }
        changes.add(
            path,
            format!("{MARK}{}\n{content}", write::digest(&content)),
        )?;
    }
    Ok(created)
}

fn is_same_folder(a: &Path, b: &Path) -> bool {
    write::resolved(&a.join(".")) == write::resolved(&b.join("."))
}

fn remove(changes: &mut Changes, path: PathBuf) -> Result<()> {
    if write::read(&path)?.is_some_and(|text| unmarked(&text).is_some()) {
        changes.removals.push(path);
    }
    Ok(())
}

/// What follows the mark, if the file is as tfsmith wrote it.
fn unmarked(text: &str) -> Option<&str> {
    let (digest, rest) = text.strip_prefix(MARK)?.split_once('\n')?;
    (digest.trim_end() == write::digest(rest)).then_some(rest)
}

fn render(layout: &Layout, wanted: &Workflows) -> Result<Vec<(String, String)>> {
    let (kind, folder, document) = match layout {
        Layout::ByHand => ("by_hand", ".", None),
        Layout::Crate => ("crate", ".", None),
        Layout::Project {
            folder, document, ..
        } => ("project", &**folder, document.as_deref()),
    };
    let facts = json!({
        "layout": kind,
        "folder": (folder != ".").then(|| yaml_text(folder)),
        "document": document.map(yaml_text),
    });
    let mut files = Vec::new();
    for (workflow, name) in ALL {
        if !wanted.skip.contains(&workflow) && (workflow != Workflow::Update || kind == "project") {
            let content = templates::render(&format!("workflows/{name}"), &facts)?;
            files.push((format!(".github/workflows/{name}"), content));
        }
    }
    if !files.is_empty() {
        let script = templates::render("workflows/install.sh", &installation(wanted))?;
        files.push((INSTALLER.into(), script));
    }
    Ok(files)
}

/// Quoted for YAML, and with no expression for GitHub to evaluate.
fn yaml_text(text: &str) -> String {
    json!(text.replace("${{", "${{ '${{' }}")).to_string()
}

fn installation(wanted: &Workflows) -> Json {
    let repository = option_env!("TFSMITH_REPOSITORY");
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    json!({
        "version": crate::VERSION,
        "configured": wanted.install.as_deref().map(str::trim_end),
        "is_from_registry": option_env!("TFSMITH_FROM_REGISTRY").is_some(),
        "repository": repository.map(quoted),
        "commit": option_env!("TFSMITH_COMMIT"),
    })
}
