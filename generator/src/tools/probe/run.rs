//! Probes the resources side by side, each after those whose objects it needs.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};

use super::engine::context::{Context, Shared};
use super::engine::driver::Driver;
use super::engine::json::at;
use super::engine::limits::lock;
use super::failure::{Attempt, Failure};
use super::marker::Marker;
use super::plan::{self, Item, Plan};
use super::trial::existing;
use super::trial::findings::{Findings, Parent};
use super::trial::new_objects::Trial;
use super::values::arguments::ArgumentMaker;
use super::values::maker::ValueMaker;
use crate::facts::observed::Facts;
use crate::spec::{Flag, Spec};

/// How many resources are probed at once. Most of the time goes to waiting.
const WORKERS: usize = 4;

pub struct Run<'a> {
    pub shared: &'a Shared<'a>,
    pub spec: &'a Spec,
    pub plan: &'a Plan,
    /// The facts that each resource starts from, by its read.
    pub start: &'a BTreeMap<String, Facts>,
    pub is_read_only: bool,
}

#[derive(Default)]
struct Progress {
    /// The positions of the resources in the specification.
    started: foldhash::HashSet<usize>,
    finished: HashMap<usize, Findings>,
}

impl Run<'_> {
    /// Gives the findings in the plan's order. `announce` is told of each resource as it starts.
    pub fn all(&self, announce: impl Fn(usize, &str) + Sync) -> Vec<Findings> {
        let (progress, wake) = (Mutex::new(Progress::default()), Condvar::new());
        let work = |context: Context| {
            while let Some((item, parents)) = self.next(&progress, &wake, &announce) {
                // Whatever goes wrong, the run must reach the point where it cleans up.
                let findings = catch_unwind(AssertUnwindSafe(|| self.one(context, item, &parents)));
                let findings = findings.unwrap_or_else(|_| Findings {
                    failure: Some("the probe crashed, which is a bug in tfsmith".into()),
                    ..Findings::default()
                });
                lock(&progress).finished.insert(item.index, findings);
                wake.notify_all();
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..WORKERS.min(self.plan.items.len()) {
                // Inference recurses as deeply here as on the main thread.
                let worker = std::thread::Builder::new().stack_size(64 << 20);
                if worker
                    .spawn_scoped(scope, || self.shared.with_context(work))
                    .is_err()
                {
                    self.shared.with_context(work);
                }
            }
        });
        let finished = &mut lock(&progress).finished;
        let items = self.plan.items.iter();
        items
            .map(|item| finished.remove(&item.index).unwrap_or_default())
            .collect()
    }

    /// Waits for a resource whose needs are met, and gives it with the objects that it may refer to.
    fn next(
        &self,
        progress: &Mutex<Progress>,
        wake: &Condvar,
        announce: &impl Fn(usize, &str),
    ) -> Option<(&Item, HashMap<usize, Parent>)> {
        let mut progress = lock(progress);
        while progress.started.len() < self.plan.items.len() {
            let is_ready = |item: &&Item| {
                let mut needs = item.references.iter();
                !progress.started.contains(&item.index)
                    && needs.all(|need| progress.finished.contains_key(&need.resource))
            };
            if let Some(item) = self.plan.items.iter().find(is_ready) {
                progress.started.insert(item.index);
                if self.shared.limits.check().is_ok() {
                    announce(
                        progress.started.len(),
                        &self.spec.resources[item.index].name,
                    );
                }
                let parents = item.references.iter().filter_map(|need| {
                    let findings = progress.finished.get(&need.resource)?;
                    Some((need.resource, findings.parent.clone()?))
                });
                return Some((item, parents.collect()));
            }
            progress = wake.wait(progress).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn one(&self, context: Context, item: &Item, parents: &HashMap<usize, Parent>) -> Findings {
        let (resource, mut findings) = (&self.spec.resources[item.index], Findings::default());
        let mut probe = || {
            context.limits().check().map_err(Failure::skipped)?;
            let maker = self.maker(context, item, parents)?;
            let start = self.start.get(&item.read).cloned().unwrap_or_default();
            let mut driver = Driver::open(context, &resource.name, &item.read, start)?;
            let outcome = if self.is_read_only {
                existing::read(&mut driver, &mut findings)
            } else if plan::is_singleton(resource) {
                existing::change_singleton(&mut driver, &maker, &mut findings)
            } else {
                Trial::new(&mut driver, &mut findings).run(&maker, item.is_needed)
            };
            (findings.requests, findings.is_disturbed) =
                (driver.guard.sent(), driver.guard.is_disturbed());
            outcome
        };
        let outcome: Attempt<()> = probe();
        findings.failure = outcome.err();
        findings
    }

    fn maker(
        &self,
        context: Context,
        item: &Item,
        parents: &HashMap<usize, Parent>,
    ) -> Attempt<ArgumentMaker> {
        let mut references = HashMap::new();
        for reference in &item.references {
            let (resource, other) = (
                &self.spec.resources[item.index],
                &self.spec.resources[reference.resource],
            );
            let argument = self
                .spec
                .attribute_at(&resource.attributes, &reference.path);
            // A child's URL takes whatever its parent's URL was seen to take.
            let takes_key = reference.attribute == other.key
                && argument.is_some_and(|found| found.has(Flag::Parameter));
            let value = parents.get(&reference.resource).map(|parent| {
                at(
                    &parent.state,
                    if takes_key {
                        &parent.key
                    } else {
                        &reference.attribute
                    },
                )
            });
            let missing = || {
                Failure::skipped(format!(
                    "this resource needs an object of `{}`, and there is none",
                    other.name
                ))
            };
            let value = value.filter(|value| !value.is_null()).ok_or_else(missing)?;
            references.insert(reference.path.clone(), value.clone());
        }
        let values = ValueMaker {
            nouns: context.nouns(),
            marker: Marker::random(),
        };
        Ok(ArgumentMaker { values, references })
    }
}
