//! All that the resolver weighs.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};

use super::decision::Section;
use super::outputs::SharedOutputs;
use crate::base::problem::suggest;
use crate::facts::config::{Config, ConfigFile, DataSourceConfig};
use crate::facts::observed::Observed;
use crate::history::Lock;
use crate::infer::family::Op;
use crate::infer::rule::{Dialect, Inference};
use crate::openapi::normalise::Api;
use crate::resolve::published::digests::SchemaDigests;
use crate::spec::Names;

/// What is known of an API, besides its document.
#[derive(Clone, Copy)]
pub struct Facts<'d> {
    pub file: &'d ConfigFile,
    pub lock: &'d Lock,
    pub observed: &'d Observed,
    /// The names after `--adopt`. An empty list stands for all.
    pub adopted: Option<&'d [String]>,
}

pub struct Inputs<'d> {
    pub api: &'d Api<'d>,
    pub inference: Inference<'d>,
    pub facts: Facts<'d>,
    pub config: &'d Config,
    /// What `defaults.resources` says for data sources too.
    pub lookup_defaults: DataSourceConfig,
    /// Decisions are kept, which costs time.
    pub is_explaining: bool,
    /// The keys of `tfsmith.yaml` that a decision has consulted.
    pub used_keys: RefCell<HashSet<Names>>,
    /// The `defaults` that were checked, each with its fault for as long as it has fitted nothing.
    pub misfits: RefCell<BTreeMap<Names, Option<Fault>>>,
    /// None if every attribute is to be resolved where it is, as `explain` and the probe need.
    pub outputs: RefCell<Option<SharedOutputs<'d>>>,
    pub digests: SchemaDigests<'d>,
}

/// Why a stated value cannot be taken, and what to do.
pub struct Fault {
    pub message: String,
    pub remedy: String,
}

impl Fault {
    pub fn new(message: impl ToString, remedy: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            remedy: remedy.to_string(),
        }
    }

    pub fn unless(holds: bool, message: impl ToString, remedy: &str) -> Result<(), Self> {
        match holds {
            true => Ok(()),
            false => Err(Self::new(message, remedy)),
        }
    }
}

/// How `tfsmith.yaml` says that a role has no operation.
pub const NONE: &str = "none";

impl<'d> Inputs<'d> {
    pub fn new(api: &'d Api<'d>, facts: Facts<'d>, is_explaining: bool) -> Self {
        let config = &facts.file.config;
        let dialect = match config.hashicorp {
            Some(_) => Dialect::Hashicorp,
            None => Dialect::Tfsmith,
        };
        let defaults = &config.defaults.resources;
        Self {
            api,
            inference: Inference::new(api, dialect),
            facts,
            config,
            lookup_defaults: DataSourceConfig {
                query: defaults.query.clone(),
                headers: defaults.headers.clone(),
                paging: defaults.paging.clone(),
                ..DataSourceConfig::default()
            },
            is_explaining,
            used_keys: RefCell::default(),
            misfits: RefCell::default(),
            outputs: RefCell::default(),
            digests: SchemaDigests::new(api),
        }
    }

    pub fn is_hashicorp(&self) -> bool {
        self.inference.dialect == Dialect::Hashicorp
    }

    /// The operation that `text` names, as `METHOD /path`.
    pub fn operation(&self, text: &str) -> Option<Op<'d>> {
        let (method, path) = text.trim().split_once(' ')?;
        let text = format!("{} {}", method.to_uppercase(), path.trim());
        self.api.find(&text)
    }

    pub fn check_operation(&self, text: &str) -> Result<(), Fault> {
        if text == NONE || self.operation(text).is_some() {
            return Ok(());
        }
        let otherwise =
            "write the operation as `METHOD /path`; an overlay can add one that the document lacks";
        let known = self.api.operations.iter().map(ToString::to_string);
        Err(Fault::new(
            format!("the document has no operation `{text}`"),
            suggest(text, known, otherwise),
        ))
    }

    /// Whether `--adopt` names this.
    pub fn adopts(&self, section: Section, name: &str) -> bool {
        let is_named = |given: &String| section.is_named(&self.facts.lock.provider, name, given);
        let adopted = self.facts.adopted;
        adopted.is_some_and(|names| names.is_empty() || names.iter().any(is_named))
    }
}
