//! What the experiments on all resources share: the document, the limits and the journal.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use serde_json::Value as Json;

use super::limits::{Limits, lock};
use crate::base::names::{singular, snake};
use crate::base::words::last_word;
use crate::facts::config::{Config, ConfigFile};
use crate::facts::observed::{Facts, Observation, Observed};
use crate::facts::samples;
use crate::history::Lock;
use crate::infer::family::Op;
use crate::infer::vocabulary::{ASIDE, WRAPPER};
use crate::openapi::load::Document;
use crate::openapi::normalise::Api;
use crate::resolve::resolver::decision::Doubt;
use crate::resolve::resolver::inputs;
use crate::resolve::whole::{self, ChosenResource};
use crate::spec::Spec;
use crate::tools::probe::journal::Journal;
use crate::tools::probe::words::{USUAL_ENDING, words_of};

/// What threads can share.
pub struct Shared<'d> {
    pub document: &'d Document,
    pub config: &'d Config,
    pub lock: &'d Lock,
    /// The provider as the document and the configuration alone give it.
    pub unprobed: &'d Spec,
    pub limits: Arc<Limits>,
    pub journal: Mutex<Journal>,
    /// Each word of the document, once one has been asked for.
    pub words: OnceLock<HashSet<String>>,
    /// The result of [`Context::nouns`].
    pub nouns: OnceLock<Arc<HashSet<String>>>,
}

/// One thread's view. The document's model has caches that threads cannot share.
#[derive(Clone, Copy)]
pub struct Context<'d> {
    pub shared: &'d Shared<'d>,
    pub api: &'d Api<'d>,
    pub file: &'d ConfigFile,
    /// The resources that there are with no observations, once they have been asked for.
    pub chosen: &'d OnceCell<Vec<ChosenResource<'d>>>,
}

impl Shared<'_> {
    pub fn with_context<T>(&self, work: impl FnOnce(Context) -> T) -> T {
        let (api, mut file) = (Api::new(self.document), ConfigFile::default());
        file.config = self.config.clone();
        work(Context {
            shared: self,
            api: &api,
            file: &file,
            chosen: &OnceCell::new(),
        })
    }
}

impl<'d> Context<'d> {
    /// The provider's resources under these facts, or only the one with this read.
    pub fn resolve(
        self,
        facts: &BTreeMap<String, Facts>,
        only: Option<&str>,
    ) -> (Spec, Vec<Doubt>) {
        let observation =
            |(read, facts): (&String, _)| Some((read.clone(), Observation::of(facts).ok()?));
        // The document's caches tie all that is weighed with it to its own lifetime.
        let observed = Box::leak(Box::new(Observed {
            resources: facts.iter().filter_map(observation).collect(),
        }));
        let facts = inputs::Facts {
            file: self.file,
            lock: self.shared.lock,
            observed,
            adopted: None,
        };
        let unprobed = self.shared.unprobed;
        let only = only.map(|read| (read, self.chosen_unobserved(facts)));
        let (mut spec, doubts) = whole::resources(self.api, facts, &unprobed.provider.name, only);
        // The configuration was checked whole. What a passing fact makes of it is no error.
        _ = self.file.take_errors();
        if only.is_none() {
            let is_new = |name: &String| spec.resources.iter().all(|known| known.name != *name);
            let held = unprobed.resources.iter();
            let held = held.filter(|resource| resource.is_held() && is_new(&resource.name));
            spec.resources.extend(held.cloned().collect::<Vec<_>>());
            spec.shapes.clone_from(&unprobed.shapes);
        }
        samples::apply(self.file, &mut spec);
        (spec, doubts)
    }

    fn chosen_unobserved(self, facts: inputs::Facts<'d>) -> &'d [ChosenResource<'d>] {
        self.chosen.get_or_init(|| {
            let observed = Box::leak(Box::<Observed>::default());
            whole::choose(self.api, inputs::Facts { observed, ..facts })
        })
    }

    /// The document's operation that is written so, as `METHOD /path`.
    pub fn operation(self, text: &impl ToString) -> Option<Op<'d>> {
        self.api.find(&text.to_string())
    }

    /// What the API has collections of, such as `device` for `/devices/{id}`.
    pub fn nouns(self) -> Arc<HashSet<String>> {
        let nouns = self.shared.nouns.get_or_init(|| {
            let items = self.api.operations.iter();
            let items = items.filter(|operation| operation.route.own_parameter().is_some());
            let collections = items.map(|item| singular(&snake(item.route.last_literal())));
            Arc::new(collections.map(|name| last_word(&name).into()).collect())
        });
        nouns.clone()
    }

    /// Whether the document has this word, which is then no secret of the account's.
    pub fn has_word(self, word: &str) -> bool {
        let words = self.shared.words.get_or_init(|| {
            let mut words = HashSet::new();
            collect_words(&self.shared.document.tree, &mut words);
            words.iter().map(|word| singular(word)).collect()
        });
        words.contains(&singular(&word.to_lowercase()))
    }

    /// Whether a name in a response about the probe's own object is the API's. Any other may be
    /// data, such as an id, or the name of the account or of one of its members.
    pub fn is_api_name(self, name: &str) -> bool {
        let digits = name.bytes().filter(u8::is_ascii_digit).count();
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && digits < name.len().min(4)
            && !name.to_lowercase().contains("tfs");
        let is_usual = USUAL_ENDING.ends(name) || WRAPPER.is(name) || ASIDE.is(name);
        is_plain && (is_usual || snake(name).split('_').all(|word| self.has_word(word)))
    }

    /// The same for each object on the way to a property.
    pub fn is_api_place(self, path: &[String]) -> bool {
        let mut holders = path.iter().rev().skip(1);
        holders.all(|step| step == "0" || self.is_api_name(step))
    }

    pub fn limits(self) -> &'d Limits {
        &self.shared.limits
    }

    pub fn journal(self) -> MutexGuard<'d, Journal> {
        lock(&self.shared.journal)
    }
}

fn collect_words(node: &Json, words: &mut HashSet<String>) {
    let mut add = |text: &str| words.extend(words_of(text));
    match node {
        Json::String(text) => add(text),
        Json::Array(items) => items.iter().for_each(|item| collect_words(item, words)),
        Json::Object(entries) => {
            entries.keys().for_each(|key| add(key));
            entries
                .values()
                .for_each(|value| collect_words(value, words));
        }
        _ => {}
    }
}
