//! Work that a write starts, and that must be waited for.

use super::body::Body;
use super::envelopes;
use super::family::Op;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{JOB, JOB_ID, PROGRESS, WORK};
use crate::base::words::{Words, is_same_name};
use crate::openapi::normalise::{Api, Method};
use crate::spec::Job;

/// A write, and its response.
struct Started<'a, 'd> {
    inference: &'a Inference<'d>,
    write: Op<'d>,
    body: Body<'d>,
    /// The response is the object that was written.
    is_object: bool,
}

const STARTS: &[Rule<fn(&Started) -> Option<Job>>] = &[
    rule!(
        job_id_in_202,
        "a 202 names a job, and a GET reads such jobs"
    ),
    rule!(
        job_as_answer,
        "the response is a job, and a GET reads such jobs"
    ),
];

pub fn job<'d>(inference: &Inference<'d>, write: Op<'d>, is_object: bool) -> Option<Proposal<Job>> {
    if write.method == Method::Get {
        return None;
    }
    let started = Started {
        inference,
        write,
        body: envelopes::object(inference, write)?.value,
        is_object,
    };
    inference.first(STARTS, |rule| rule(&started))
}

/// Whether a write's response describes the work rather than its result.
pub fn is_job<'d>(api: &Api<'d>, write: Op<'d>, body: &Body<'d>) -> bool {
    let names = body.names(api);
    if !names.iter().any(|name| PROGRESS.is(name)) {
        return false;
    }
    let steps = body.envelope.iter().map(|step| step.as_str());
    let is_named = steps
        .chain(body.schema.name.as_deref())
        .any(|name| JOB.ends(name));
    let sent = Body::request(api, write).map(|sent| sent.names(api));
    let sent = sent.unwrap_or_default();
    let is_its_own = |name: &String| !sent.contains(name) || name == "name" && is_named;
    (is_named || write.answers("202")) && names.iter().all(is_its_own)
}

/// `202 {task_id}`, and `GET /tasks/{id}`.
fn job_id_in_202(started: &Started) -> Option<Job> {
    if !started.write.answers("202") {
        return None;
    }
    let properties = started.inference.api.all_properties(&started.body.schema);
    let (id, word) = properties.keys().find_map(|name| {
        let is_id_of = |word: &&str| is_same_name(name, &format!("{word}_id"));
        Some((name, WORK.0.iter().find(|word| is_id_of(word))?))
    })?;
    started.polled(id, &Words(std::slice::from_ref(word)))
}

/// `{id, status}` whose schema is `Operation`, and `GET /operations/{id}`.
fn job_as_answer(started: &Started) -> Option<Job> {
    let api = started.inference.api;
    if started.is_object || !is_job(api, started.write, &started.body) {
        return None;
    }
    let properties = api.all_properties(&started.body.schema);
    let id = JOB_ID.iter().find(|name| properties.contains_key(name))?;
    started.polled(id, &WORK)
}

impl Started<'_, '_> {
    /// The job at a path that is named by one of `words`, best one that returns the same schema.
    fn polled(&self, id: &str, words: &Words) -> Option<Job> {
        let gets = self.inference.api.operations.iter().filter(|get| {
            get.method == Method::Get
                && get.route.parameter_count() == 1
                && get.route.own_parameter().is_some()
                && words.occurs_in(get.route.last_literal())
        });
        let read = gets.min_by_key(|get| {
            let shown = envelopes::object(self.inference, get);
            shown.is_none_or(|shown| shown.value.schema.identity != self.body.schema.identity)
        })?;
        Some(Job {
            path: read.path.to_owned(),
            id: [self.body.way(), vec![id.to_owned()]].concat(),
            always: !self.write.answers("202"),
            ..Job::default()
        })
    }
}
