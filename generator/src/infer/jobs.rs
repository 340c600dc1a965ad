//! Work that a write starts, and that must be waited for.

use super::body::Body;
use super::envelopes;
use super::family::Op;
use super::rule::{Inference, Proposal, Rule, rule};
use super::statuses;
use super::views::Views;
use super::vocabulary::{ID, JOB_ID, MERE_WORK, PROGRESS, WORK};
use super::work::is_job;
use crate::base::words::{Words, is_same_name};
use crate::openapi::normalise::{Api, Form, Method, Route, Schema};
use crate::spec::{Job, Place, Status};

/// How far into a response a job is looked for: `links.actions[].id`.
const DEEPEST: usize = 2;

/// A write, and its response.
struct Started<'a, 'd> {
    inference: &'a Inference<'d>,
    write: Op<'d>,
    body: Body<'d>,
    /// The object as its read shows it. An action has none.
    read: Option<&'a Body<'d>>,
    /// The response is the object that was written.
    is_object: bool,
}

const STARTS: &[Rule<fn(&Started) -> Option<Job>>] = &[
    rule!(
        job_id_in_202,
        "a 202 response identifies a job, and a GET reads such jobs"
    ),
    rule!(
        job_as_answer,
        "the response is a job, and a GET reads such jobs"
    ),
    rule!(
        job_beside_object,
        "the response identifies a job, and a GET returns the outcome of such jobs"
    ),
    rule!(
        action_as_answer,
        "the response is an action, and a GET returns the outcome of such actions"
    ),
];

pub fn job<'d>(
    inference: &Inference<'d>,
    write: Op<'d>,
    views: &Views<'d>,
) -> Option<Proposal<Job>> {
    if write.method == Method::Get {
        return None;
    }
    let started = Started {
        inference,
        write,
        body: envelopes::object(inference, write)?.value,
        read: views.read.as_ref(),
        is_object: views.written(inference, write).is_some(),
    };
    inference.first(STARTS, |rule| rule(&started))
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
    started.polled(&started.body, id, &Words(std::slice::from_ref(word)))
}

/// `{id, status}` whose schema is `Operation`, and `GET /operations/{id}`.
fn job_as_answer(started: &Started) -> Option<Job> {
    let api = started.inference.api;
    if started.is_object || !is_job(api, started.write, &started.body) {
        return None;
    }
    let properties = api.all_properties(&started.body.schema);
    let id = JOB_ID.iter().find(|name| properties.contains_key(name))?;
    let job = started.polled(&started.body, id, &WORK)?;
    // In the JSON of Protocol Buffers, an operation that is still running leaves `done` out.
    let done = started
        .body
        .property(api, "done")
        .filter(|done| matches!(done.schema.form, Form::Boolean));
    let when_done = done.map(|done| Status {
        at: done.way(),
        done: vec!["true".into()],
        ..Status::default()
    });
    Some(Job {
        status: job.status.or(when_done),
        ..job
    })
}

/// `201 {volume, action: {id}}` or `200 {id, task_id}`, and `GET /actions/{id}` with a status that
/// can be a failure. Not a comment's `task_id`, which its read has too.
fn job_beside_object(started: &Started) -> Option<Job> {
    let api = started.inference.api;
    let whole = Body::response(api, started.write)?;
    started.named_in(&whole, DEEPEST)
}

/// `{id, status}` whose schema is `Action`, and `GET /actions/{id}` with a status that can be a failure.
fn action_as_answer(started: &Started) -> Option<Job> {
    let body = &started.body;
    let name = body.schema.name.as_deref()?;
    let word = MERE_WORK.0.iter().find(|word| is_same_name(word, name))?;
    let api = started.inference.api;
    let id = JOB_ID.iter().find(|id| body.property(api, id).is_some())?;
    let job = started.polled(body, id, &Words(std::slice::from_ref(word)));
    job.filter(|job| started.can_be_followed(job))
}

impl<'d> Started<'_, 'd> {
    /// A job that `body` names, down to `depth` objects inside it.
    fn named_in(&self, body: &Body<'d>, depth: usize) -> Option<Job> {
        let api = self.inference.api;
        let sent = Body::request(api, self.write);
        let is_ordinary = |name: &str| {
            let mut own = sent.iter().chain(self.read);
            own.any(|object| object.property(api, name).is_some())
                || (self.write.parameters.iter())
                    .any(|parameter| is_same_name(parameter.name, name))
        };
        let properties = api.all_properties(&body.schema);
        let parts = properties.keys().filter(|name| !is_ordinary(name));
        let parts: Vec<_> = parts
            .filter_map(|name| Some((*name, body.property(api, name)?)))
            .collect();
        let is_the_object = |part: &Body| {
            self.read
                .is_some_and(|read| read.schema.identity == part.schema.identity)
        };
        let named = parts.iter().find_map(|(name, part)| {
            let is_named = |word: &&&str| {
                [word.to_string(), format!("{word}s"), format!("{word}_id")]
                    .iter()
                    .any(|form| is_same_name(form, name))
            };
            let words = Words(std::slice::from_ref(WORK.0.iter().find(is_named)?));
            let job = match part.element(api).unwrap_or(part.clone()) {
                // A job that people manage may run for days.
                job if is_the_object(&job) && !MERE_WORK.is(name) => return None,
                _ if part.schema.is_scalar() && ID.ends(name) => self.polled(body, name, &words),
                job => {
                    let id = JOB_ID.iter().find(|id| job.property(api, id).is_some())?;
                    self.polled(&job, id, &words)
                }
            };
            job.filter(|job| self.can_be_followed(job))
        });
        named.or_else(|| {
            let mut inner = parts
                .iter()
                .filter(|(_, part)| depth > 1 && part.is_object());
            inner.find_map(|(_, part)| self.named_in(part, depth - 1))
        })
    }

    /// Whether its GET tells of success and failure, as an entry in a list of things to do does not.
    fn can_be_followed(&self, job: &Job) -> bool {
        let api = self.inference.api;
        if let Some(status) = &job.status {
            return !status.failed.is_empty();
        }
        let key = Route::new(&job.path).key();
        let shown = api
            .get_at(&key)
            .and_then(|get| envelopes::object(self.inference, get));
        // With no statuses listed, it must be something that only the server can start.
        let parent = Route::new(&job.path).parent_key();
        let is_made_by_people = (api.operations.iter()).any(|other| {
            other.method == Method::Post && other.route.key() == parent && other != self.write
        });
        !is_made_by_people
            && shown.is_some_and(|shown| {
                let properties = api.all_properties(&shown.value.schema);
                let mut statuses = properties.iter().filter(|(name, _)| PROGRESS.is(name));
                statuses.any(|(_, status)| api.schema(status).choices.is_empty())
            })
    }

    /// The job whose `id` is in `holder`, at a path that is named by one of `words`. Best is one
    /// that returns the same schema, and then one with few parameters.
    fn polled(&self, holder: &Body<'d>, id: &str, words: &Words) -> Option<Job> {
        let (inference, api) = (self.inference, self.inference.api);
        let gets = api.operations.iter().filter(|get| {
            get.method == Method::Get
                && get.route.own_parameter().is_some()
                && words.occurs_in(get.route.last_literal())
                && can_poll(self.write, get)
                && (holder.property(api, id)).is_none_or(|id| takes(api, get, &id.schema))
        });
        let shown = |get| Some(envelopes::object(inference, get)?.value);
        let read = gets.min_by_key(|get| {
            let is_same =
                shown(*get).is_some_and(|body| body.schema.identity == holder.schema.identity);
            (!is_same, get.route.parameter_count())
        })?;
        Some(Job {
            path: read.path.to_owned(),
            id: [holder.way(), vec![id.to_owned()]].concat(),
            always: !self.write.answers("202"),
            status: shown(read).and_then(|job| statuses::of_job(api, &job)),
            ..Job::default()
        })
    }
}

/// A GET that counts its jobs knows none by an id that is no number.
fn takes<'d>(api: &Api<'d>, get: Op<'d>, id: &Schema<'d>) -> bool {
    let mut parameters = get.parameters.iter();
    let own = parameters.find(|parameter| Some(parameter.name) == get.route.own_parameter());
    let is_counted =
        own.is_some_and(|parameter| matches!(api.schema(&parameter.schema).form, Form::Integer));
    let example = id.example.and_then(|value| value.as_str());
    let is_text = id.format.as_deref() == Some("uuid")
        || example.is_some_and(|text| text.parse::<u64>().is_err());
    !(is_counted && is_text)
}

/// Whether `write` has a value for each parameter in the path of `get`, but for the job's id.
pub fn can_poll(write: Op, get: Op) -> bool {
    let in_path = get
        .parameters
        .iter()
        .filter(|parameter| parameter.place == Place::Path);
    let mut others = in_path.filter(|parameter| Some(parameter.name) != get.route.own_parameter());
    get.route.parameter_count() == 1
        || get.route.own_parameter().is_some()
            && others.all(|parameter| write.route.position(parameter.name).is_some())
}
