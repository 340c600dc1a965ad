//! From a provider code specification to files in memory. Nothing here knows of OpenAPI.

pub(crate) mod manifest;
mod printer;
mod rust;
mod snapshot;
mod tables;
pub(crate) mod templates;
mod views;

use std::collections::BTreeMap;

use serde_json::json;

use crate::base::names::{self, Taken};
use crate::base::problem::{Problem, Result};
use crate::output::{docs, parallel};
use crate::spec::{self, Spec};

/// By path inside the crate, with `/` between folders.
pub type Files = BTreeMap<String, File>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub owner: Owner,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Rewritten on every run.
    Tfsmith,
    /// Created once.
    User,
    /// `Cargo.toml`, in which only tfsmith's keys change.
    Both,
}

/// Where the hooks of a resource or the like are in the crate.
pub fn hook_file(section: &str, name: &str) -> String {
    let module = names::rust_module(name);
    match section {
        "resources" => format!("src/hooks/{module}.rs"),
        _ => format!("src/hooks/{section}/{module}.rs"),
    }
}

/// `kept` has the examples and pages that the user has taken over.
pub fn emit(spec: &Spec, kept: &docs::Texts) -> Result<Files> {
    let provider = &spec.provider;
    let descriptions = || {
        [
            (spec::FILE_NAME.to_owned(), spec::to_text(spec)),
            (snapshot::PATH.to_owned(), snapshot::snapshot(spec)),
        ]
    };
    let (tables, (pages, descriptions)) = parallel::join(
        || tables::files(spec),
        || parallel::join(|| docs::generate(spec, kept), descriptions),
    );
    let mut generated = tables?;
    generated.extend(descriptions);
    let facts = json!({ "name": provider.name, "address": provider.address });
    let mut created = Vec::new();
    for (path, template) in [
        ("src/main.rs", "main.rs"),
        ("tests/schema.rs", "schema_test.rs"),
        ("README.md", "README.md"),
        (".gitignore", "gitignore"),
    ] {
        created.push((path.to_owned(), templates::render(template, &facts)?));
    }
    if !provider.workspace_member {
        created.push((
            "Cargo.lock".into(),
            templates::render("Cargo.lock", &facts)?,
        ));
    }
    if provider.hooks {
        created.push((
            "src/hooks/provider.rs".into(),
            templates::render("provider_hooks.rs", &facts)?,
        ));
    }

    let mut modules = Vec::from_iter(provider.hooks.then(|| "provider".to_owned()));
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for thing in spec.things().filter(|thing| thing.has_hooks) {
        let (section, name, module) = (
            thing.section.key(),
            thing.name,
            names::rust_module(thing.name),
        );
        generated.push((
            format!("src/generated/{section}/{module}/view.rs"),
            views::view(spec, name, thing.attributes)?,
        ));
        let model = Taken::default().claim_rust_type(name);
        let facts = json!({ "subject": thing.hook_key(), "type_name": format!("{}_{name}", provider.name), "section": section, "module": module, "model": model });
        created.push((
            hook_file(section, name),
            templates::render("hooks.rs", &facts)?,
        ));
        match section {
            "resources" => modules.push(module),
            _ => folders.entry(section).or_default().push(module),
        }
    }
    if let Some(name) = modules
        .iter()
        .find(|name| folders.contains_key(name.as_str()))
    {
        let fault = "would be both a resource's hook file and a folder of hook files";
        let remedy = format!("give the resource `{name}` another name");
        return Err(Problem::new(format!("src/hooks/{name}"), fault, remedy).into());
    }
    let listed =
        json!({ "banner": rust::BANNER, "modules": modules, "folders": Vec::from_iter(folders) });
    generated.push((
        "src/hooks/mod.rs".into(),
        templates::render("hooks_mod.rs", &listed)?,
    ));
    for (path, content) in pages? {
        match kept.get(&path).filter(|text| **text != content) {
            Some(own) => created.push((path, own.clone())),
            None => generated.push((path, content)),
        }
    }
    assemble(provider, generated, created)
}

/// The crate of a provider that is to be written by hand.
pub fn scaffold(name: &str) -> Result<Files> {
    let provider = spec::Provider {
        name: name.to_owned(),
        address: names::default_address(name),
        ..spec::Provider::default()
    };
    let facts = json!({ "name": name, "address": provider.address });
    let own =
        templates::under("new/").map(|path| (path.replace("NAME", name), format!("new/{path}")));
    let shared = [(".gitignore", "gitignore"), ("Cargo.lock", "Cargo.lock")]
        .map(|(path, template)| (path.to_owned(), template.to_owned()));
    let created = own
        .chain(shared)
        .map(|(path, template)| Ok((path, templates::render(&template, &facts)?)));
    let mut files = assemble(&provider, Vec::new(), created.collect::<Result<_>>()?)?;
    if let Some(manifest) = files.get_mut("Cargo.toml") {
        manifest.content = manifest::for_hand_written(&manifest.content, &provider.address);
    }
    Ok(files)
}

/// Adds the manifest and the runtime.
fn assemble(
    provider: &spec::Provider,
    mut generated: Vec<(String, String)>,
    created: Vec<(String, String)>,
) -> Result<Files> {
    if provider.runtime.is_none() {
        generated.extend(
            templates::runtime_files().map(|(path, content)| match path {
                "runtime/Cargo.toml" => (path.to_owned(), manifest::for_vendoring(content)),
                _ => (path.to_owned(), content.replace("\r\n", "\n")),
            }),
        );
    }

    let owned = |owner| move |(path, content)| (path, File { owner, content });
    let mut files: Files = generated
        .into_iter()
        .map(owned(Owner::Tfsmith))
        .chain(created.into_iter().map(owned(Owner::User)))
        .collect();
    files.insert(
        "Cargo.toml".into(),
        File {
            owner: Owner::Both,
            content: manifest::fresh(provider)?,
        },
    );
    Ok(files)
}
