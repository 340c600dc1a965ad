//! Runs the stages from the user's files to the provider code specification.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::base::names;
use crate::base::problem::{Problem, Problems, Result};
use crate::facts::config::{Config, ConfigFile};
use crate::facts::observed;
use crate::facts::{hashicorp, samples};
use crate::history::place::{self, Place};
use crate::history::{self, Difference, DifferenceKind, Lock};
use crate::openapi::load::{Document, Location, Reach, Text};
use crate::openapi::normalise::{self, Api};
use crate::resolve::crate_keys;
use crate::resolve::resolver::inputs::Facts;
use crate::resolve::whole::{self, Findings};
use crate::spec::{self, Spec};

/// The keys of `tfsmith.yaml` that also apply to a provider code specification.
const CRATE_KEYS: [&str; 10] = [
    "version",
    "name",
    "spec",
    "out",
    "address",
    "runtime",
    "workspace_member",
    "workflows",
    "hooks",
    "samples",
];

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
    /// An OpenAPI Overlay to apply to the document; may be repeated
    #[arg(long, value_name = "FILE")]
    pub overlay: Vec<PathBuf>,
    /// Follow $ref to other hosts
    #[arg(long)]
    pub allow_remote_refs: bool,
    /// What to take as published, in place of tfsmith.lock.
    #[arg(skip)]
    pub history: Option<Lock>,
    /// The names after `--adopt`. An empty list stands for all.
    #[arg(skip)]
    pub adopted: Option<Vec<String>>,
    /// Keep every decision, with its origin.
    #[arg(skip)]
    pub is_explaining: bool,
    /// Take no notice of tfsmith.observed.yaml.
    #[arg(skip)]
    pub is_unobserved: bool,
    /// Infer as if this rule had been deleted. Only tests set it.
    #[arg(skip)]
    pub disabled_rule: Option<String>,
}

pub struct Build {
    pub spec: Spec,
    pub(crate) findings: Findings,
    pub(crate) config: Config,
    /// What `probe` has recorded.
    pub(crate) observed: observed::File,
    pub warnings: Vec<Problem>,
    pub source: Location,
    /// None if the input was a provider code specification.
    pub document: Option<Document>,
    /// The input was a provider code specification of tfsmith's.
    pub is_own_format: bool,
    /// What `tfsmith.lock` said before this run.
    pub(crate) published: Lock,
    pub(crate) lock: Place,
    /// The crate's folder.
    pub out: PathBuf,
    /// The files that the specification is made from.
    pub inputs: Vec<PathBuf>,
}

impl Build {
    /// The lock for this specification. With no document, what was recorded of one is carried over.
    pub fn next_lock(&self) -> Lock {
        let (digests, excluded) = match self.document {
            Some(_) => (&self.findings.digests, &self.findings.excluded),
            None => (&self.published.digests, &self.published.excluded),
        };
        Lock {
            digests: digests.clone(),
            excluded: excluded.clone(),
            ..Lock::of(&self.spec)
        }
    }

    /// How this specification differs from what was published.
    pub fn differences(&self, next: &Lock) -> Vec<Difference> {
        match self.published.version {
            0 => Vec::new(),
            _ => history::compare(&self.published, next),
        }
    }

    /// A secret must not stay in the open, nor data at risk, while someone decides on a version number.
    pub fn needs_accepting(&self, change: &Difference) -> bool {
        let name = change
            .name
            .strip_prefix(&format!("{}_", self.spec.provider.name));
        let mut unsafe_updates = self.findings.unsafe_updates.iter();
        match change.kind {
            DifferenceKind::MadeSensitive => false,
            DifferenceKind::ForcesReplacement
                if unsafe_updates.any(|(resource, path)| {
                    name == Some(resource) && *path == change.attribute
                }) =>
            {
                false
            }
            _ => change.breaking,
        }
    }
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
        let is_code_spec = is_code_specification(&tree);
        let is_own_format = is_code_spec && !tree["version"].is_string();
        if !is_code_spec {
            normalise::check_kind(text, &tree)?;
        }
        let name = self.provider_name(file, &tree)?;
        let configured_out = config.out.as_ref().map(|out| folder.join(out));
        let out = out
            .map(Path::to_owned)
            .or(configured_out)
            .unwrap_or_else(|| folder.join(format!("terraform-provider-{name}")));
        let (lock, place) = match &self.history {
            Some(lock) => (lock.clone(), Place::default()),
            None => place::find(file.folder().as_deref(), &out, &name)?,
        };
        let overlays = self.overlays(file);

        let (mut findings, mut loaded) = (Findings::default(), None);
        let mut seen = observed::File::default();
        let mut spec = if !is_code_spec {
            let allowed = config.allow_refs_in.iter().map(|other| folder.join(other));
            let reach = Reach::new(
                &text.location,
                allowed.chain(file.folder()).collect(),
                self.allow_remote_refs || config.allow_remote_refs,
            );
            let mut document = Document::load(text, tree, &overlays, reach, &mut warnings)?;
            normalise::upgrade(&mut document.tree);
            let api = Api::new(loaded.insert(document));
            if api.operations.is_empty() {
                return Err(Problem::new(
                    text.place(&["paths"]),
                    "describes no operations",
                    "check that the file is complete, and that it is the root document of its API",
                )
                .into());
            }
            if let Some(folder) = file.folder().filter(|_| !self.is_unobserved) {
                seen = observed::File::read(&folder)?;
            }
            let facts = Facts {
                file,
                lock: &lock,
                observed: &seen.observed(),
                adopted: self.adopted.as_deref(),
            };
            let spec;
            (spec, findings) = whole::resolve(
                &api,
                facts,
                &name,
                self.is_explaining,
                self.disabled_rule.clone(),
            );
            warnings.extend(api.take_warnings());
            warnings.append(&mut findings.warnings);
            spec
        } else if !is_own_format {
            let mut spec = hashicorp::import(text, &tree, &name, &mut warnings)?;
            crate_keys::finish(file, &mut spec, Vec::new());
            spec.check(text)?;
            spec
        } else {
            let mut spec = spec::read(text, &tree)?;
            if let Some(prefix) = spec.provider.address.strip_suffix(&spec.provider.name) {
                spec.provider.address = format!("{prefix}{name}");
            }
            spec.provider.name = name;
            crate_keys::apply(file, &mut spec);
            spec
        };
        file.take_errors()?;
        if config.workflows != spec::Workflows::default() {
            if spec.provider.workspace_member {
                let remedy = "remove it; the workspace's own workflows build the crate";
                file.reject(&["workflows"], "has no use with `workspace_member`", remedy);
            }
            spec.provider.workflows.clone_from(&config.workflows);
        }
        history::carry_over(&lock, &mut spec);
        samples::apply(file, &mut spec);
        file.take_errors()?;
        if is_code_spec {
            self.refuse_document_settings(file, text, &spec, &out)?;
        }
        let referred = loaded.iter().flat_map(Document::files);
        let inputs = overlays
            .into_iter()
            .chain([text.location.clone()])
            .filter_map(|location| match location {
                Location::File(path) => Some(path),
                _ => None,
            })
            .chain(referred.map(PathBuf::from))
            .chain(config.spec.iter().map(|spec| folder.join(spec)))
            .chain(file.folder().map(|path| path.join(observed::FILE_NAME)))
            .chain(self.config.clone())
            .collect();
        Ok(Build {
            spec,
            findings,
            config: config.clone(),
            observed: seen,
            warnings,
            source: text.location.clone(),
            document: loaded,
            is_own_format,
            published: lock,
            lock: place,
            out,
            inputs,
        })
    }

    fn overlays(&self, file: &ConfigFile) -> Vec<Location> {
        let folder = file.folder().unwrap_or_default();
        let configured = file.config.overlays.iter();
        let named = self.overlay.iter();
        configured
            .map(|path| Location::new(Path::new(path), &folder))
            .chain(named.map(|path| Location::new(path, Path::new(""))))
            .collect()
    }

    /// A code specification is past the stages that these flags and keys steer.
    fn refuse_document_settings(
        &self,
        file: &ConfigFile,
        text: &Text,
        spec: &Spec,
        out: &Path,
    ) -> Result<()> {
        let message = |what: &str| {
            format!(
                "{what} needs an OpenAPI document, and {} is a provider code specification",
                text.location
            )
        };
        let flags = [
            ("--overlay", !self.overlay.is_empty()),
            ("--allow-remote-refs", self.allow_remote_refs),
            ("--adopt", self.adopted.is_some()),
        ];
        if let Some((flag, _)) = flags.iter().find(|(_, is_given)| *is_given) {
            return Err(Problem::new("the command line", message(flag), "leave it out").into());
        }
        let keys = document_keys(&file.config);
        // The keys are obeyed already if `tfsmith spec` made this input from the configured document.
        let is_made_with_them = || {
            let configured = Self {
                spec: None,
                ..self.clone()
            };
            let build = configured.build(Some(out));
            build.is_ok_and(|build| build.spec == *spec)
        };
        if keys.is_empty() || self.spec.is_some() && is_made_with_them() {
            return Ok(());
        }
        for key in keys {
            let remedy = "make the change in the specification and remove this key, or generate from the document";
            file.reject(&[&key], message(&format!("`{key}`")), remedy);
        }
        file.take_errors()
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
                    "tfsmith cannot derive a provider name from the document's title",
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

/// Whether this is a provider code specification, tfsmith's or HashiCorp's.
pub fn is_code_specification(tree: &Json) -> bool {
    tree["provider"].is_object() && tree.get("openapi").or(tree.get("swagger")).is_none()
}

/// The keys that are set, of those that only mean something for an OpenAPI document.
fn document_keys(config: &Config) -> Vec<String> {
    let set = serde_json::to_value(config).unwrap_or_default();
    let keys = set.as_object().into_iter().flat_map(|all| all.keys());
    keys.filter(|key| !CRATE_KEYS.contains(&key.as_str()))
        .cloned()
        .collect()
}
