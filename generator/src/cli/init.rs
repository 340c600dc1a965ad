use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::{count, print};
use crate::base::problem::{Problem, Problems, Result};
use crate::facts::config::{self, Config, ConfigFile};
use crate::history::{Lock, place};
use crate::openapi::load::Location;
use crate::output::emit::templates;
use crate::output::write;
use crate::pipeline::{Build, Input};
use crate::spec::Mode;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tfsmith init openapi.json --name acme --include tag:billing --exclude 'name:legacy_*'"
)]
pub struct Init {
    /// The OpenAPI document: a file or a URL
    spec: PathBuf,
    /// The provider's name [default: from the document's title]
    #[arg(long)]
    name: Option<String>,
    /// Generate only what matches tag:PATTERN, path:PATTERN or name:PATTERN; may be repeated
    #[arg(long, value_name = "KIND:PATTERN", value_parser = selector)]
    include: Vec<(&'static str, String)>,
    /// Leave out what matches tag:PATTERN, path:PATTERN or name:PATTERN; may be repeated
    #[arg(long, value_name = "KIND:PATTERN", value_parser = selector)]
    exclude: Vec<(&'static str, String)>,
    /// Follow $ref to other hosts
    #[arg(long)]
    allow_remote_refs: bool,
}

fn selector(text: &str) -> Result<(&'static str, String), &'static str> {
    match text.split_once(':') {
        Some(("tag", pattern)) => Ok(("tags", pattern.to_owned())),
        Some(("path", pattern)) => Ok(("paths", pattern.to_owned())),
        Some(("name", pattern)) => Ok(("names", pattern.to_owned())),
        _ => Err("start it with `tag:`, `path:` or `name:`"),
    }
}

fn filter(selectors: &[(&str, String)]) -> config::Filter {
    let patterns = |wanted| {
        let chosen = selectors.iter().filter(|(kind, _)| *kind == wanted);
        chosen.map(|(_, pattern)| pattern.clone()).collect()
    };
    config::Filter {
        tags: patterns("tags"),
        paths: patterns("paths"),
        names: patterns("names"),
    }
}

impl Init {
    pub fn run(self) -> Result<ExitCode> {
        if Path::new(config::FILE_NAME).exists() {
            return Err(Problem::new(
                config::FILE_NAME,
                "exists already",
                "edit it, or delete it to start again",
            )
            .into());
        }
        let location = Location::new(&self.spec, Path::new(""));
        if location == Location::StandardInput {
            return Err(Problems::usage(Problem::new(
                location,
                "cannot be named in tfsmith.yaml",
                "save the document, and give its path",
            )));
        }
        let mut file = ConfigFile::default();
        (file.config.include, file.config.exclude) = (filter(&self.include), filter(&self.exclude));
        let input = Input {
            spec: Some(self.spec),
            name: self.name,
            allow_remote_refs: self.allow_remote_refs,
            ..Input::default()
        };
        write_config(input, &file, None)?;
        print(&format!(
            "Wrote {}, and {} for editors. Next:\n  tfsmith gen\n  tfsmith probe\n",
            config::FILE_NAME,
            config::SCHEMA_FILE_NAME
        ))
    }
}

/// Writes a `tfsmith.yaml` that stands for `input`, the filters of `file` and the crate `out`.
pub(super) fn write_config(
    mut input: Input,
    file: &ConfigFile,
    out: Option<PathBuf>,
) -> Result<()> {
    let (text, tree) = input.read(file, &mut Vec::new())?;
    let build = |input: &Input, out: Option<&Path>| {
        input.build_from(file, &text, tree.clone(), out, Vec::new())
    };
    let mut built = build(&input, out.as_deref())?;
    if out.is_none()
        && let Some((out, published)) = earlier_crate(&built, input.name.is_some())?
    {
        input.name = Some(published.provider);
        built = build(&input, Some(&out))?;
    }
    let Build { spec, out, .. } = built;

    // JSON is YAML, and quotes whatever needs it.
    let listed = |filter: &config::Filter| {
        let filter = json!(filter);
        let kinds = filter.as_object().into_iter().flatten();
        Vec::from_iter(kinds.map(|(kind, patterns)| (kind.clone(), patterns.to_string())))
    };
    let scalar = |text: &str| {
        serde_yaml::to_string(text)
            .ok()
            .filter(|plain| plain.lines().count() == 1)
            .map_or(json!(text).to_string(), |plain| plain.trim_end().to_owned())
    };
    let example = spec.resources.first();
    let attribute = example.and_then(|resource| {
        resource
            .attributes
            .iter()
            .find(|attribute| attribute.mode != Mode::Computed)
    });
    let facts = json!({
        "schema": config::SCHEMA_FILE_NAME,
        "version": config::FORMAT_VERSION.to_string(),
        "name": scalar(&spec.provider.name),
        "spec": scalar(&portable(&input.spec.unwrap_or_default())),
        "out": scalar(&portable(&out)),
        "overlays": Vec::from_iter(input.overlay.iter().map(|path| scalar(&portable(path)))),
        "allow_remote_refs": input.allow_remote_refs,
        "resources": count(spec.resources.len(), "resource"),
        "data_sources": count(spec.data_sources.len(), "data source"),
        "resource": example.map_or("NAME", |resource| &resource.name),
        "attribute": attribute.map_or("name", |attribute| &attribute.name),
        "include": listed(&file.config.include),
        "exclude": listed(&file.config.exclude),
    });
    write::file(
        config::FILE_NAME.as_ref(),
        &templates::render(config::FILE_NAME, &facts)?,
    )?;
    write::file(config::SCHEMA_FILE_NAME.as_ref(), &Config::json_schema())?;
    if !Path::new(".gitignore").exists() && out != Path::new(".") {
        let ignored = templates::render("project_gitignore", &facts)?;
        write::file(".gitignore".as_ref(), &ignored)?;
    }
    Ok(())
}

/// The file is committed, and Windows reads `/` too.
fn portable(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// The crate that `gen` has made of this provider already, whose name and history go on.
fn earlier_crate(build: &Build, is_named: bool) -> Result<Option<(PathBuf, Lock)>, Problem> {
    let (fresh, mut crates) = (Lock::of(&build.spec), place::crates_in(Path::new(".")));
    for (folder, _) in &mut crates {
        *folder = folder.file_name().unwrap_or(".".as_ref()).into();
    }
    let (named, others): (Vec<_>, Vec<_>) = crates
        .into_iter()
        .partition(|(_, published)| published.provider == fresh.provider);
    let mut found = named;
    if found.is_empty() && !is_named {
        found = others;
        found.retain(|(_, published)| published.shares_api_with(&fresh));
    }
    if found.iter().any(|(folder, _)| *folder == build.out) {
        return Ok(None);
    }
    match &found[..] {
        [(one, _), (other, _), ..] => Err(Problem::new(
            ".",
            format!(
                "has more than one crate of this API: {} and {}",
                one.display(),
                other.display()
            ),
            "choose one with --name, or write tfsmith.yaml with its `name`, `spec` and `out`",
        )),
        _ => Ok(found.pop()),
    }
}
