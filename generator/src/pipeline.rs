//! Runs the stages from the user's files to the provider code specification.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::config::ConfigFile;
use crate::discover::{self, Reasons};
use crate::history::{self, Lock};
use crate::load::{Document, Location, Text};
use crate::normalise::{self, Api};
use crate::problem::{Problem, Problems, Result};
use crate::report::{self, Skipped};
use crate::spec::{self, Spec};
use crate::{hashicorp, lower, names};

/// What the command line says about the input. Each of these wins over `tfsmith.yaml`.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Input {
    /// An OpenAPI document or a provider code specification: a file, a URL, or - for standard input
    pub spec: Option<PathBuf>,
    /// The provider's name [default: from the document's title]
    #[arg(long)]
    pub name: Option<String>,
    /// A tfsmith.yaml, or HashiCorp's generator_config.yml [default: ./tfsmith.yaml, if it exists]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// An OpenAPI Overlay to apply first; may be repeated
    #[arg(long, value_name = "FILE")]
    pub overlay: Vec<PathBuf>,
    /// Follow $ref to other hosts
    #[arg(long)]
    pub allow_remote_refs: bool,
    /// What to take as published, in place of tfsmith.lock.
    #[arg(skip)]
    pub history: Option<Lock>,
}

pub struct Build {
    pub spec: Spec,
    pub skipped: Vec<Skipped>,
    pub reasons: BTreeMap<String, Reasons>,
    pub warnings: Vec<Problem>,
    pub source: Location,
    /// None if the input was a provider code specification.
    pub document: Option<Document>,
    /// What `tfsmith.lock` said before this run.
    pub(crate) published: Lock,
    /// The crate's folder, and the one for `tfsmith.lock`.
    pub out: PathBuf,
    pub lock_folder: PathBuf,
}

impl Input {
    pub fn build(&self, out: Option<&Path>) -> Result<Build> {
        let mut warnings = Vec::new();
        let file = match ConfigFile::find(self.config.as_deref(), &mut warnings) {
            Ok(file) => file,
            Err(mut problems) => {
                // The document may be broken too, and one run should say so.
                let document = self
                    .read(&ConfigFile::salvage(self.config.as_deref()), &mut warnings)
                    .err()
                    .filter(|other| !other.usage);
                problems
                    .all
                    .extend(document.into_iter().flat_map(|other| other.all));
                return Err(problems);
            }
        };
        let (text, tree) = self.read(&file, &mut warnings)?;
        self.build_from(&file, &text, tree, out, warnings)
    }

    pub(crate) fn read(
        &self,
        file: &ConfigFile,
        warnings: &mut Vec<Problem>,
    ) -> Result<(Text, Json)> {
        let location = match (&self.spec, &file.config.spec) {
            (Some(named), _) => Location::new(named, Path::new("")),
            (None, Some(configured)) => {
                Location::new(Path::new(configured), &file.folder().unwrap_or_default())
            }
            (None, None) => {
                let remedy = "give an OpenAPI document, as in `tfsmith gen openapi.json`, or set `spec` in tfsmith.yaml";
                return Err(Problems::usage(Problem::new(
                    "the command line",
                    "no document is named",
                    remedy,
                )));
            }
        };
        let text = Text::read(&location)?;
        let tree = text.parse(warnings)?;
        Ok((text, tree))
    }

    /// The rest of [`Self::build`], for a document that has been read.
    pub fn build_from(
        &self,
        file: &ConfigFile,
        text: &Text,
        tree: Json,
        out: Option<&Path>,
        mut warnings: Vec<Problem>,
    ) -> Result<Build> {
        let (config, folder) = (&file.config, file.folder().unwrap_or_default());
        let is_code_spec =
            tree["provider"].is_object() && tree.get("openapi").or(tree.get("swagger")).is_none();
        if !is_code_spec {
            normalise::check_kind(text, &tree)?;
        }
        let name = self.provider_name(file, &tree)?;
        let configured_out = config.out.as_ref().map(|out| folder.join(out));
        let out = out
            .map(Path::to_owned)
            .or(configured_out)
            .unwrap_or_else(|| folder.join(format!("terraform-provider-{name}")));
        let lock_folder = file.folder().unwrap_or_else(|| out.clone());
        let lock = self
            .history
            .clone()
            .map_or_else(|| Lock::read(&lock_folder, &name), Ok)?;

        let (mut skipped, mut reasons, mut loaded) = (Vec::new(), BTreeMap::new(), None);
        let mut spec = if !is_code_spec {
            let configured = config
                .overlays
                .iter()
                .map(|path| Location::new(Path::new(path), &folder));
            let overlays: Vec<_> = configured
                .chain(
                    self.overlay
                        .iter()
                        .map(|path| Location::new(path, Path::new(""))),
                )
                .collect();
            let mut document = Document::load(
                text,
                tree,
                &overlays,
                self.allow_remote_refs || config.allow_remote_refs,
                &mut warnings,
            )?;
            normalise::upgrade(&mut document.tree);
            let api = Api::new(loaded.insert(document));
            if api.operations.is_empty() {
                return Err(Problem::new(
                    text.place(&["paths"]),
                    "describes no operations",
                    "check that the file is whole, and that it is the root document of its API",
                )
                .into());
            }
            let mut lowered =
                lower::lower(&api, file, &name, discover::discover(&api, file, &lock));
            warnings.extend(api.take_warnings());
            (skipped, reasons) = (
                report::skipped(&api, &mut lowered.spec, &lowered.left_out),
                lowered.reasons,
            );
            lowered.spec
        } else if tree["version"].is_string() {
            let mut spec = hashicorp::import(text, &tree, &name, &mut warnings)?;
            lower::finish(file, &mut spec);
            spec.check(text)?;
            spec
        } else {
            let mut spec = spec::read(text, &tree)?;
            if let Some(prefix) = spec.provider.address.strip_suffix(&spec.provider.name) {
                spec.provider.address = format!("{prefix}{name}");
            }
            spec.provider.name = name;
            spec
        };
        file.take_errors()?;
        history::carry_over(&lock, &mut spec);
        Ok(Build {
            spec,
            skipped,
            reasons,
            warnings,
            source: text.location.clone(),
            document: loaded,
            published: lock,
            out,
            lock_folder,
        })
    }

    fn provider_name(&self, file: &ConfigFile, tree: &Json) -> Result<String> {
        let stated = [
            self.name.as_deref(),
            file.config.name.as_deref(),
            tree["provider"]["name"].as_str(),
        ]
        .into_iter()
        .flatten()
        .next();
        let Some(name) = stated else {
            let unnamed = || {
                Problem::new(
                    "the command line",
                    "the document's title gives the provider no name",
                    "pass --name, such as `--name acme`",
                )
            };
            return Ok(
                names::provider(tree["info"]["title"].as_str().unwrap_or_default())
                    .ok_or_else(unnamed)?,
            );
        };
        let Some(fault) = names::provider_name_fault(name) else {
            return Ok(name.to_owned());
        };
        let remedy = format!(
            "try `{}`",
            names::provider(name.trim_start_matches("terraform-provider-"))
                .unwrap_or("acme".into())
        );
        match self.name {
            Some(_) => Err(Problem::new("--name", fault, remedy).into()),
            None => {
                file.reject(&["name"], fault, remedy);
                file.take_errors().map(|()| name.to_owned())
            }
        }
    }
}
