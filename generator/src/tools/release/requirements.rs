//! The providers that a root module and the modules that it calls require.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::Body;
use serde_json::{Value as Json, json};

use crate::base::problem::{Problem, Result};
use crate::openapi::load::{Location, Text};

/// The version constraints on each source, as the configuration spells it.
pub type Requirements = BTreeMap<String, Vec<String>>;

pub fn configuration_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let is_configuration = |name: &str| {
        !name.starts_with('.')
            && [".tf", ".tofu"]
                .iter()
                .any(|ending| name.trim_end_matches(".json").ends_with(ending))
    };
    let mut files: Vec<_> = paths
        .filter(|path| {
            path.is_file()
                && is_configuration(&path.file_name().unwrap_or_default().to_string_lossy())
        })
        .collect();
    files.sort_by_key(|path| (is_override(path), path.clone()));
    files
}

fn is_override(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("override.") || name.contains("_override.")
}

pub fn of(root: &Path) -> Result<Requirements> {
    // Modules from elsewhere count once `init` has fetched them.
    let installed: Json = std::fs::read(root.join(".terraform/modules/modules.json"))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let mut waiting: Vec<_> = installed["Modules"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|module| Some(root.join(module["Dir"].as_str()?)))
        .collect();
    waiting.push(root.to_owned());
    let (mut seen, mut all) = (BTreeSet::new(), Requirements::new());
    while let Some(folder) = waiting.pop() {
        if !folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let mut module = Module::default();
        configuration_files(&folder)
            .iter()
            .try_for_each(|path| module.read(path))?;
        waiting.extend(module.calls.iter().map(|source| folder.join(source)));
        module
            .used
            .into_iter()
            .for_each(|name| _ = module.declared.entry(name).or_default());
        for (name, entry) in module.declared {
            let source = entry["source"].as_str().unwrap_or(&name).to_lowercase();
            let source = if source.contains('/') {
                source
            } else {
                format!("hashicorp/{source}")
            };
            all.entry(source).or_default().extend(
                entry["version"]
                    .as_str()
                    .or(entry.as_str())
                    .map(str::to_owned),
            );
        }
    }
    Ok(all)
}

#[derive(Default)]
struct Module {
    /// The entries of `required_providers`.
    declared: BTreeMap<String, Json>,
    /// The local names that blocks imply.
    used: Vec<String>,
    /// The paths of the local modules that it calls.
    calls: Vec<String>,
}

impl Module {
    fn read(&mut self, path: &Path) -> Result<()> {
        let text = Text::read(&Location::File(path.to_owned()))?;
        let tree = if path.extension().is_some_and(|ending| ending == "json") {
            text.parse(&mut Vec::new())?
        } else {
            as_json(&parse(path, &text.content)?)
        };
        let declared = members(&tree["terraform"])
            .filter(|(name, _)| *name == "required_providers")
            .flat_map(|(_, block)| members(block));
        self.declared
            .extend(declared.map(|(name, entry)| (name.clone(), entry.clone())));
        self.used
            .extend(members(&tree["provider"]).map(|(name, _)| name.clone()));
        for (type_name, named) in ["resource", "data", "ephemeral"]
            .iter()
            .flat_map(|kind| members(&tree[kind]))
        {
            let is_implied =
                members(named).any(|(_, body)| members(body).all(|(key, _)| key != "provider"));
            self.used.extend(
                type_name
                    .split('_')
                    .next()
                    .filter(|_| is_implied)
                    .map(str::to_owned),
            );
        }
        let sources = members(&tree["module"])
            .flat_map(|(_, body)| members(body))
            .filter(|(key, _)| *key == "source")
            .filter_map(|(_, source)| source.as_str());
        self.calls.extend(
            sources
                .filter(|source| source.starts_with("./") || source.starts_with("../"))
                .map(str::to_owned),
        );
        Ok(())
    }
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Body, Problem> {
    hcl_edit::parser::parse_body(text).map_err(|error| {
        Problem::new(
            format!(
                "{}:{}:{}",
                path.display(),
                error.location().line(),
                error.location().column()
            ),
            format!("is not valid HCL: {}", error.message()),
            "correct the syntax there",
        )
    })
}

/// The entries of an object, or of each object in an array, which is how JSON repeats a block.
fn members(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_array()
        .map_or(std::slice::from_ref(json), Vec::as_slice)
        .iter()
        .filter_map(Json::as_object)
        .flatten()
}

/// The same configuration in Terraform's JSON syntax, as far as it is literal text.
fn as_json(body: &Body) -> Json {
    fn literal(expression: &Expression) -> Json {
        match expression {
            Expression::String(text) => json!(text.as_str()),
            Expression::Object(entries) => entries
                .iter()
                .filter_map(|(key, value)| {
                    let key = match key {
                        ObjectKey::Ident(name) => name.as_str(),
                        ObjectKey::Expression(text) => text.as_str()?,
                    };
                    Some((key, literal(value.expr())))
                })
                .collect(),
            _ => Json::Null,
        }
    }
    let mut tree: serde_json::Map<_, _> = body
        .attributes()
        .map(|attribute| (attribute.key.as_str().to_owned(), literal(&attribute.value)))
        .collect();
    for block in body.blocks() {
        let labelled = block.labels.iter().rev().fold(
            as_json(&block.body),
            |inner, label| json!({ label.as_str(): inner }),
        );
        tree.entry(block.ident.as_str())
            .or_insert(json!([]))
            .as_array_mut()
            .into_iter()
            .for_each(|all| all.push(labelled.clone()));
    }
    tree.into()
}
