//! What all experiments share: the document, the way to the API, and the journal.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tfsmith_runtime::session::Session;

use super::journal::Journal;
use super::tap::Tap;
use crate::base::problem::{Problem, Result};
use crate::facts::config::ConfigFile;
use crate::facts::observed::{Facts, Observation, Observed};
use crate::facts::samples;
use crate::history::Lock;
use crate::openapi::normalise::Api;
use crate::resolve::resolver::decision::Doubt;
use crate::resolve::resolver::inputs;
use crate::resolve::whole;
use crate::spec::Spec;
use crate::tools::serve;

pub struct Lab<'d> {
    pub api: &'d Api<'d>,
    pub file: &'d ConfigFile,
    pub lock: &'d Lock,
    pub provider: &'d str,
    pub tap: Tap,
    pub journal: RefCell<Journal>,
    /// It is in the name of every object of this run.
    pub marker: String,
}

impl Lab<'_> {
    /// The provider's resources under these facts, or only the one with this read.
    pub fn resolve(
        &self,
        facts: &BTreeMap<String, Facts>,
        only: Option<&str>,
    ) -> (Spec, Vec<Doubt>) {
        let observations = facts
            .iter()
            .filter_map(|(read, own)| Some((read.clone(), Observation::of(own).ok()?)));
        // The document's caches tie all that is weighed with it to its own lifetime.
        let observed = Box::leak(Box::new(Observed {
            resources: observations.collect(),
        }));
        let facts = inputs::Facts {
            file: self.file,
            lock: self.lock,
            observed,
            adopted: None,
        };
        let (mut spec, doubts) = whole::resources(self.api, facts, self.provider, only);
        // The configuration was checked whole. What a passing fact makes of it is no error.
        _ = self.file.take_errors();
        samples::apply(self.file, &mut spec);
        if only.is_some() {
            _ = self.file.take_errors();
        }
        (spec, doubts)
    }

    /// Refuses an endpoint or a credential that the provider would refuse.
    pub fn check_settings(&self, spec: &Spec) -> Result<()> {
        let bare = Spec {
            provider: spec.provider.clone(),
            ..Spec::default()
        };
        let session = Session::new(serve::provider(&bare, crate::VERSION));
        let configured =
            session.and_then(|own| own.configure(&serde_json::json!({})).into_result());
        Ok(configured.map_err(|error| {
            Problem::new("the environment", error, "correct the provider's variables")
        })?)
    }

    /// The mistakes that the last whole `resolve` found in `samples`.
    pub fn check_samples(&self) -> Result<()> {
        self.file.take_errors()
    }
}
