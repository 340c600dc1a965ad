//! The job that a write starts, and the statuses that end a wait.

use serde_json::Value as Json;

use crate::facts::config::{JobConfig, StatusConfig};
use crate::infer::family::Op;
use crate::infer::jobs::{can_poll, job};
use crate::infer::rule::Proposal;
use crate::infer::views::Views;
use crate::resolve::resolver::inputs::{Fault, Inputs, NONE};
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Job, Operation, Resource, Status, plain_text};

pub fn decide<C>(
    stated: &Stated<C>,
    pick: fn(&C) -> &Option<JobConfig>,
    writes: &[Op],
    proposal: Option<Proposal<Job>>,
) -> Option<Job> {
    let inputs = stated.resolver.inputs;
    let check = |config: &JobConfig| {
        inputs.check_operation(&config.read)?;
        let read = inputs.operation(&config.read);
        Fault::unless(
            read.is_none_or(|read| writes.iter().any(|write| can_poll(write, read))),
            format!(
                "the path of `{}` must end in a parameter for the job's id, and its other parameters must also be the write's",
                config.read
            ),
            "name the GET that reads one job",
        )?;
        config.status.as_ref().map_or(Ok(()), check_status)
    };
    let question = stated
        .about("job", |config| pick(config).clone())
        .check(check);
    let config = question
        .or(proposal.map(|proposal| proposal.map(as_config)))?
        .value;
    let read = inputs
        .operation(&config.read)
        .filter(|_| config.read != NONE)?;
    Some(Job {
        path: read.path.to_owned(),
        id: dotted(config.id.as_deref().unwrap_or("id")),
        always: config.always.unwrap_or(true),
        status: config.status.as_ref().map(status),
        ..Job::default()
    })
}

/// Gives a job of its own to each write that names it otherwise than the resource's first does,
/// and marks those that name none.
pub fn add_own<'d>(inputs: &Inputs<'d>, views: &Views<'d>, resource: &mut Resource) {
    let proposed = |write: &Operation| {
        let write = inputs.operation(&write.to_string())?;
        Some(job(&inputs.inference, write, views)?.value)
    };
    let main = [&resource.create, &resource.update, &resource.delete];
    // A configured or observed `job` applies to every write.
    let common = main.into_iter().flatten().find_map(proposed);
    if common != resource.job {
        return;
    }
    for write in resource.operations_mut() {
        let own = proposed(write);
        // Its `id` is the object's, then, and must not be taken for a job's.
        let is_described = write.method != "GET" && write.answers.is_some();
        write.starts_no_job = is_described && own.is_none() && common.is_some();
        write.job = own.filter(|job| Some(job) != common.as_ref());
    }
}

fn as_config(job: Job) -> JobConfig {
    JobConfig {
        read: format!("GET {}", job.path),
        id: Some(spelled(&job.id)),
        always: Some(job.always),
        status: job.status.map(status_as_config),
    }
}

pub fn check_status(config: &StatusConfig) -> Result<(), Fault> {
    Fault::unless(
        !dotted(&config.at).is_empty(),
        "this section does not say where the status is",
        "give the status's location as `at`",
    )?;
    Fault::unless(
        !config.done.is_empty(),
        "nothing could end this wait",
        "list the statuses that mean success under `done`",
    )?;
    Fault::unless(
        (config.done.iter()).all(|value| !config.failed.contains(value))
            && (config.pending.iter())
                .all(|value| !config.done.contains(value) && !config.failed.contains(value)),
        "a status is under more than one of `done`, `failed` and `pending`",
        "keep it under one of them",
    )
}

pub fn status(config: &StatusConfig) -> Status {
    let texts = |values: &[Json]| values.iter().map(plain_text).collect();
    Status {
        at: dotted(&config.at),
        done: texts(&config.done),
        failed: texts(&config.failed),
        pending: texts(&config.pending),
    }
}

pub fn status_as_config(status: Status) -> StatusConfig {
    let values = |texts: Vec<String>| texts.into_iter().map(Json::from).collect();
    StatusConfig {
        at: spelled(&status.at),
        done: values(status.done),
        failed: values(status.failed),
        pending: values(status.pending),
    }
}
