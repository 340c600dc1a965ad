//! The job that a write starts, and the statuses that end a wait.

use serde_json::Value as Json;

use crate::facts::config::{JobConfig, StatusConfig};
use crate::infer::rule::Proposal;
use crate::resolve::resolver::inputs::{Fault, NONE};
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Job, Status, plain_text};

pub fn decide<C>(
    stated: &Stated<C>,
    pick: fn(&C) -> &Option<JobConfig>,
    proposal: Option<Proposal<Job>>,
) -> Option<Job> {
    let inputs = stated.resolver.inputs;
    let check = |config: &JobConfig| {
        inputs.check_operation(&config.read)?;
        let read = inputs.operation(&config.read);
        Fault::unless(
            read.is_none_or(|read| read.route.parameter_count() == 1),
            format!(
                "`{}` must have exactly one parameter in its path, for the job's id",
                config.read
            ),
            "name the GET that reads one job",
        )?;
        config.status.as_ref().map_or(Ok(()), check_status)
    };
    let question = stated
        .about("job", |config| pick(config).clone())
        .check(check);
    let config = question.or(proposal.map(|own| own.map(as_config)))?.value;
    let read = inputs
        .operation(&config.read)
        .filter(|_| config.read != NONE)?;
    Some(Job {
        path: read.path.to_owned(),
        id: dotted(config.id.as_deref().unwrap_or("id")),
        always: config.always.unwrap_or(true),
        status: config.status.as_ref().map(status),
    })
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
        "this does not say where the status is",
        "give its path as `at`",
    )?;
    Fault::unless(
        !config.done.is_empty(),
        "nothing could end this wait",
        "list the statuses that mean success under `done`",
    )?;
    Fault::unless(
        config
            .done
            .iter()
            .all(|value| !config.failed.contains(value)),
        "a status is under both `done` and `failed`",
        "keep it under one of them",
    )
}

pub fn status(config: &StatusConfig) -> Status {
    let texts = |values: &[Json]| values.iter().map(plain_text).collect();
    Status {
        at: dotted(&config.at),
        done: texts(&config.done),
        failed: texts(&config.failed),
    }
}

fn status_as_config(status: Status) -> StatusConfig {
    let values = |texts: Vec<String>| texts.into_iter().map(Json::from).collect();
    StatusConfig {
        at: spelled(&status.at),
        done: values(status.done),
        failed: values(status.failed),
    }
}
