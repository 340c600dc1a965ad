//! A provider straight from its code specification, with no compiler.
//!
//! Terraform looks for a program named `terraform-provider-NAME`. tfsmith is given that name, beside
//! a note of where the specification is, and when started under it tfsmith is that provider. A
//! package has the same files, with `tfsmith-engine`, which can do nothing else, for the program.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tfsmith_runtime::rest::RestProvider;

use crate::base::problem::{Problem, Result};
use crate::openapi::load::{Location, Text};
use crate::output::emit::templates;
use crate::output::tables::Tables;
use crate::output::write;
use crate::project::Project;
use crate::spec::{self, Spec};

/// Every engine has this text inside it: the version, and a digest of the runtime's source.
pub const STAMP: &str = concat!(
    "tfsmith engine, version ",
    env!("CARGO_PKG_VERSION"),
    " (runtime ",
    env!("TFSMITH_RUNTIME_DIGEST"),
    ")"
);
/// The part of [`STAMP`] that all versions share.
pub(crate) const STAMP_START: &str = "tfsmith engine, version ";

#[derive(Serialize, Deserialize)]
struct Note {
    /// Absolute, or from the note's folder.
    spec: PathBuf,
    /// The crate's.
    version: String,
}

/// The provider that the crate of `spec` would be if it had no hooks. A
/// [`tfsmith_runtime::session::Session`] drives it in this process.
pub fn provider(spec: &Spec, version: &str) -> RestProvider {
    RestProvider::new(Tables::of(spec).provider, version.to_owned().leak())
}

/// Why the crate may do something that its specification does not say, if it may.
pub(crate) fn obstacle(project: &Project) -> Result<Option<String>> {
    match &project.spec {
        None => return Ok(Some("it is written by hand".into())),
        Some(spec) if spec.has_hooks() => return Ok(Some("it has hooks".into())),
        Some(_) => {}
    }
    let read = |name| fs::read_to_string(project.folder.join(name)).unwrap_or_default();
    // Comments and layout make no difference.
    let tokens = |code: &str| {
        code.parse()
            .map(|all: proc_macro2::TokenStream| all.to_string())
            .ok()
    };
    if tokens(&read("src/main.rs")) != tokens(&templates::render("main.rs", &json!({}))?) {
        return Ok(Some("src/main.rs has been edited".into()));
    }
    let manifest: toml_edit::DocumentMut = read("Cargo.toml").parse().unwrap_or_default();
    if let Some(key) = ["bin", "patch"]
        .iter()
        .find(|key| manifest.contains_key(key))
    {
        return Ok(Some(format!("Cargo.toml has a `{key}` section")));
    }
    let mut own = write::own_code(&project.folder)?.into_iter();
    let own = own.find(|name| name != "src/main.rs");
    Ok(own.map(|name| format!("{name} was added or edited by hand")))
}

/// Makes `folder` hold the provider, which reads the crate's specification at each start.
pub(crate) fn install(project: &Project, folder: &Path) -> Result<()> {
    let note = Note {
        spec: write::resolved(&project.folder.join(spec::FILE_NAME)),
        version: project.version.clone().unwrap_or("0.0.0".into()),
    };
    write::if_changed(
        &folder.join(note_name(&project.name)),
        &spec::to_text(&note),
    )?;
    let own =
        env::current_exe().map_err(|error| Problem::io("tfsmith".as_ref(), "be found", &error))?;
    project.link(&own, folder)
}

/// The files that go beside an engine in a package, by name.
pub(crate) fn packaged(spec: &Spec, version: String) -> [(String, String); 2] {
    // A compiled provider does not have these either, and they may be private.
    let mut spec = spec.clone();
    spec.provider.workflows = Default::default();
    (spec.resources.iter_mut()).for_each(|resource| resource.samples.clear());
    let note = Note {
        spec: spec::FILE_NAME.into(),
        version,
    };
    [
        (spec::FILE_NAME.into(), spec::to_text(&spec)),
        (note_name(&spec.provider.name), spec::to_text(&note)),
    ]
}

/// It must not start as the program's name does, or Terraform could take it for the program.
fn note_name(provider: &str) -> String {
    format!("served-{provider}.json")
}

/// The note beside this program, if it was started under a provider's name.
pub fn started_as_provider() -> Option<PathBuf> {
    let program = PathBuf::from(env::args_os().next()?);
    let name = program.file_name()?.to_str()?;
    let name = name.strip_prefix("terraform-provider-")?;
    // In a package, the version follows.
    let name = note_name(name.split(['_', '.']).next()?);
    let given = program.with_file_name(&name);
    // A package's program may have been started through a link, or found on PATH.
    let real = env::current_exe().map(|own| own.with_file_name(name));
    Some(
        real.ok()
            .filter(|real| !given.exists() && real.exists())
            .unwrap_or(given),
    )
}

/// Serves the provider of a note until Terraform is done with it.
pub fn run(path: PathBuf) -> Result<ExitCode> {
    let again = "run `tfsmith dev` again";
    let note = Text::read(&Location::File(path.clone()))?;
    let note: Note = serde_json::from_str(&note.content)
        .map_err(|error| Problem::new(&note.location, error, again))?;
    let spec = spec::load(&path.with_file_name("").join(&note.spec))?;
    if spec.has_hooks() {
        let fault = "now has hooks, which only a built provider runs";
        return Err(Problem::new(note.spec.display(), fault, again).into());
    }
    Ok(tfsmith_runtime::serve(provider(&spec, &note.version)))
}
