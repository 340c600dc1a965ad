//! Work that the server finishes later: finding its job, and polling that.

use serde_json::Value as Json;

use super::answer::Expected;
use super::client::retry::backoff;
use super::client::url;
use super::table::{Job, Status};
use super::{Client, Request, Response, wire};
use crate::provider::{Error, Result};

const JOB_HEADERS: [&str; 4] = [
    "operation-location",
    "azure-asyncoperation",
    "location",
    "content-location",
];
const STATUS_NAMES: [&str; 5] = [
    "status",
    "state",
    "phase",
    "provisioningState",
    "provisioning_state",
];
const DONE: [&str; 14] = [
    "succeeded",
    "success",
    "successful",
    "completed",
    "complete",
    "done",
    "finished",
    "ok",
    "ready",
    "active",
    "available",
    "created",
    "updated",
    "deleted",
];
const FAILED: [&str; 9] = [
    "failed",
    "failure",
    "error",
    "errored",
    "canceled",
    "cancelled",
    "aborted",
    "rejected",
    "timedout",
];
/// For an object rather than a job, any status but these is an end: "running" is what it is for.
const UNDER_WAY: [&str; 12] = [
    "pending",
    "queued",
    "accepted",
    "new",
    "creating",
    "provisioning",
    "updating",
    "starting",
    "initializing",
    "inprogress",
    "processing",
    "building",
];

pub enum Progress {
    Running,
    Done,
    Failed(String),
    /// A status that says none of these.
    Other,
}

/// What a job or an object says about itself, if anything.
pub fn progress(json: &Json, declared: Option<&Status>) -> Option<Progress> {
    if let Some(Status { at, done, failed }) = declared {
        let status = wire::text(wire::at(json, at)).unwrap_or_default();
        return Some(match &*status {
            word if done.contains(&word) => Progress::Done,
            word if failed.contains(&word) => Progress::Failed(status),
            _ => Progress::Running,
        });
    }
    let has_error = !wire::is_blank(&json["error"]) && json["error"] != false;
    match json["done"].as_bool() {
        Some(false) => return Some(Progress::Running),
        Some(true) if has_error => return Some(Progress::Failed("error".into())),
        Some(true) => return Some(Progress::Done),
        None => {}
    }
    let status = STATUS_NAMES.iter().find_map(|name| json[name].as_str())?;
    let word: String = status
        .chars()
        .filter(char::is_ascii_alphabetic)
        .collect::<String>()
        .to_lowercase();
    Some(match &*word {
        word if FAILED.contains(&word) || DONE.contains(&word) && has_error => {
            Progress::Failed(status.to_owned())
        }
        word if DONE.contains(&word) => Progress::Done,
        word if UNDER_WAY.contains(&word) => Progress::Running,
        _ => Progress::Other,
    })
}

/// A job's properties, which may be in an envelope of their own.
pub fn job_body(body: &Json) -> &Json {
    let own = progress(body, None).map(|_| body);
    let inner = ["job", "task", "operation", "action", "data"]
        .iter()
        .map(|name| &body[name]);
    own.or_else(|| {
        inner
            .into_iter()
            .find(|inner| progress(inner, None).is_some())
    })
    .unwrap_or(body)
}

/// Whether a body is a job's report. Any server may answer with a bare status of "error".
pub fn reports_progress(body: &Json) -> bool {
    let job = job_body(body);
    match progress(job, None) {
        Some(Progress::Failed(status)) => {
            !status.eq_ignore_ascii_case("error") || job["done"] == true || !job["id"].is_null()
        }
        other => other.is_some(),
    }
}

/// Follows the jobs of one resource or action.
pub struct Jobs<'a> {
    pub client: Client<'a>,
    pub declared: Option<&'a Job>,
    /// What messages call the thing being worked on.
    pub subject: &'a str,
    /// Whether a URL is that of an object, and so of no job.
    pub is_object: Box<dyn Fn(&str) -> bool + Send + Sync + 'a>,
}

impl Jobs<'_> {
    /// The request that polls the job which `response` names, if it names one.
    pub fn request(&self, request: &Request, response: &Response) -> Result<Option<Request>> {
        let declared = self.declared;
        if response.status() != 202 && !declared.is_some_and(|job| job.always) {
            return Ok(None);
        }
        let body = response.json().unwrap_or_default();
        let job = job_body(&body);
        let in_body = [
            "status_url",
            "statusUrl",
            "monitor",
            "selfLink",
            "href",
            "self",
        ]
        .into_iter()
        .filter_map(|name| job[name].as_str());
        let mut links = JOB_HEADERS
            .into_iter()
            .filter_map(|name| response.header(name))
            .chain(in_body);
        let is_object = |link: &str| {
            (self.is_object)(link) || url::resolve(&response.url, link) == response.url
        };
        let mut poll = links
            .find(|link| !is_object(link))
            .map(|link| request.follow(response, link));
        if let Some((job, id)) = declared
            .and_then(|job| Some((job, wire::text(wire::at(&body, job.id))?)))
            .filter(|_| poll.is_none())
        {
            let name = job.path.split(['{', '}']).nth(1).unwrap_or_default();
            poll = Some(Request::with_parameters("GET", job.path, &[(name, &id)])?);
        }
        Ok(poll.map(|mut poll| {
            poll.label = format!("Polling the job of {}", request.label);
            poll
        }))
    }

    /// Polls a job. The outer error leaves it running; the inner one says that it failed.
    pub async fn poll(
        &self,
        poll: &Request,
        accepted: Option<&Response>,
    ) -> Result<Result<Response>> {
        let declared = self.declared.and_then(|job| job.status.as_ref());
        let mut asked = accepted.and_then(Response::retry_after);
        let mut told = String::new();
        for tries in 1.. {
            let floor = backoff(tries) / 8;
            let wait = asked.map_or_else(|| backoff(tries), |asked| asked.max(floor));
            self.client
                .pause(wait, &format!("the job on the {}", self.subject))
                .await?;
            let response = self.client.exchange(poll.clone()).await?;
            let expected = Expected {
                status: declared,
                ..Expected::JOB
            };
            let response = expected.judge(self.client, poll, response).await?;
            // Servers forget finished jobs, and a delete's job may go with its object.
            if response.is_missing() || response.is_success() && (self.is_object)(&response.url) {
                return Ok(Ok(response));
            }
            let response = response.or_error()?;
            let body = response.json().unwrap_or_default();
            match progress(
                if declared.is_some() {
                    &body
                } else {
                    job_body(&body)
                },
                declared,
            ) {
                Some(Progress::Failed(status)) => {
                    let summary = format!(
                        "The job on the {} ended with the status {status:?}",
                        self.subject
                    );
                    return Ok(Err(Error::new(summary).detail(response.message())));
                }
                Some(Progress::Done) => return Ok(Ok(response)),
                None if response.status() != 202 => return Ok(Ok(response)),
                _ => asked = response.retry_after(),
            }
            let job = job_body(&body);
            let facts = STATUS_NAMES
                .iter()
                .chain(&["progress", "percent_complete", "percentComplete"])
                .filter_map(|name| wire::text(&job[name]));
            let message = format!(
                "Waiting for the job: {}",
                facts.collect::<Vec<_>>().join(", ")
            );
            if message != told {
                self.client
                    .context()
                    .progress(message.trim_end_matches([':', ' ']));
                told = message;
            }
        }
        Err(Error::new("The job never ended"))
    }
}
